"""This machine's addresses, read from its own interfaces, and its limit on connections."""

import socket
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import IPv4Address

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
    return likeliest_first(list(_interfaces()))


def likeliest_first(interfaces: list[tuple[str, str]]) -> list[str]:
    """From each interface's name and address."""
    ranked = sorted(interfaces, key=lambda one: (one[0].startswith(_VIRTUAL), _unassigned(one[1])))
    return [address for _, address in ranked if not IPv4Address(address).is_loopback]


def _unassigned(address: str) -> bool:
    return IPv4Address(address).is_link_local


def _interfaces() -> Iterator[tuple[str, str]]:
    if sys.platform == "win32":  # Which answers for its own name from its adapters.
        yield from (("", address) for address in socket.gethostbyname_ex(socket.gethostname())[2])
    else:
        import fcntl

        get_address = 0x8915 if sys.platform == "linux" else 0xC0206921  # SIOCGIFADDR
        with socket.socket(type=socket.SOCK_DGRAM) as handle:
            for _, name in socket.if_nameindex():
                with suppress(OSError):  # It has no address.
                    answer = fcntl.ioctl(handle, get_address, struct.pack("256s", name.encode()))
                    yield name, socket.inet_ntoa(answer[20:24])
