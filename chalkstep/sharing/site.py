"""Where a link should point, so that other machines can follow it."""

import os
from html import escape
from ipaddress import ip_address
from urllib.parse import urlsplit


def site_of(page: str) -> str:
    """The home page's address, given a lesson's as the teacher's browser has it."""
    site, network = page.rstrip("/").rpartition("/")[0], os.environ.get("CHALKSTEP_ADDRESS")
    if network and is_local(site):
        return urlsplit(network)._replace(path=urlsplit(site).path).geturl()
    return site


def is_local(address: str) -> bool:
    """Whether it leads every machine to itself."""
    host = urlsplit(address).hostname or ""
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def iframe(link: str, title: str) -> str:
    return (
        f'<iframe src="{escape(link)}" title="{escape(title)}" '
        'style="width: 100%; aspect-ratio: 16 / 10; border: 0"></iframe>'
    )
