"""This machine's addresses, read from its own interfaces, and its limit on connections."""

import sys
from ipaddress import IPv4Address

import ifaddr

_DESCRIPTORS = 10_240  # The most that macOS gives.
# How the names begin of interfaces that lead to containers, virtual machines and tunnels.
_VIRTUAL = (
    "docker",
    "br-",
    "bridge",
    "veth",
    "virbr",
    "vbox",
    "vmnet",
    "tun",
    "utun",
    "tail",
    "wg",
)


def allow_a_crowd() -> None:
    """Each visitor holds several file descriptors, and the usual limit is 256 or 1,024 in all."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _DESCRIPTORS if hard == resource.RLIM_INFINITY else min(_DESCRIPTORS, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def own_addresses() -> list[str]:
    """Those that others might reach, the likeliest first."""
    adapters = ifaddr.get_adapters()
    return likeliest_first(
        [(one.name, str(at.ip)) for one in adapters for at in one.ips if at.is_IPv4]
    )


def likeliest_first(interfaces: list[tuple[str, str]]) -> list[str]:
    """From each interface's name and address."""
    ranked = sorted(interfaces, key=lambda one: (one[0].startswith(_VIRTUAL), _unassigned(one[1])))
    return [address for _, address in ranked if not IPv4Address(address).is_loopback]


def _unassigned(address: str) -> bool:
    return IPv4Address(address).is_link_local
