"""The addresses and names at which a phone may find the laptop, told from its adapters alone."""

import re
import socket
from ipaddress import IPv4Address, IPv4Network
from typing import Any

import psutil

_VIRTUAL_NAME = re.compile(
    r"^(docker|br-|bridge|veth|virbr|lx[cd]|u?tun|tap|wg|zt|ppp|ipsec|feth|vnic)"
    r"|vmnet|vmware|vbox|virtual|vpn|tailscale|zerotier|wireguard|hamachi|bluetooth",
    re.I,
)
_WIRELESS_NAME = re.compile(r"wl|wi-?fi|wireless|en0$|ワイヤレス", re.I)
# Windows calls these adapters "Ethernet 2" and so on, but their hardware addresses tell the maker.
_VIRTUAL_MAKERS = {
    "0a0027": "VirtualBox",
    "005056": "VMware",
    "00155d": "Hyper-V and WSL",
    "001c42": "Parallels",
    "00ff": "OpenVPN's TAP",
    "00059a": "Cisco AnyConnect",
    "025041": "GlobalProtect",
    "00090f": "FortiClient",
}
_VPN_RANGES = (IPv4Network("100.64.0.0/10"), IPv4Network("198.18.0.0/15"))


def lan_addresses() -> list[str]:
    """This machine's IPv4 addresses, the one that a phone is likeliest to reach first."""
    states = psutil.net_if_stats()
    ranked = sorted(
        (_drawbacks(name, entry, entries, states.get(name)), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and (name not in states or states[name].isup)
    )
    return [address for _, address in ranked if not IPv4Address(address).is_loopback]


def _drawbacks(name: str, entry: Any, entries: list[Any], state: Any) -> tuple[bool, ...]:
    """The signs that an address is out of a phone's reach, the surest first."""
    ip = IPv4Address(entry.address)
    hardware = [
        re.sub("[:-]", "", e.address).lower() for e in entries if e.family == psutil.AF_LINK
    ]
    is_virtual = (
        bool(_VIRTUAL_NAME.search(name))
        or any(address.startswith(tuple(_VIRTUAL_MAKERS)) for address in hardware)
        or any(ip in network for network in _VPN_RANGES)
        or "pointopoint" in getattr(state, "flags", "")
        or getattr(entry, "netmask", None) in ("255.255.255.255", "255.255.255.252")
    )
    return (
        ip.is_link_local,
        is_virtual,
        not any(address.strip("0") for address in hardware),  # a tunnel has no hardware
        ip.packed[3] == 1,  # a router's usual address, so the laptop made this network itself
        not _WIRELESS_NAME.match(name),
        not ip.is_private,
        ip.packed[0] != 192,
    )


def own_names() -> list[str]:
    name = socket.gethostname()
    return [name, name.partition(".")[0] + ".local"]
