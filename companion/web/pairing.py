"""The secret that lets a phone in, and the addresses at which a phone may find the laptop."""

import re
import secrets
import socket
from collections.abc import Collection
from ipaddress import IPv4Address
from pathlib import Path

import psutil

from companion.rules.errors import CompanionError
from companion.rules.messages import say
from companion.table.folder import replace_file

COOKIE = "companion-pairing"
_VIRTUAL_INTERFACE = re.compile(
    r"docker|br-|bridge|veth|virbr|vmnet|vmware|vbox|virtualbox|u?tun|tap|wg|tailscale|zt", re.I
)


class Pairing:
    """A token, kept in a file so that phones stay paired over a restart."""

    def __init__(self, folder: Path, names: Collection[str] = ()) -> None:
        self.names = frozenset(name.lower() for name in names)
        self.phone_seen = False
        self._file = folder / "pairing-token"
        try:
            self.token = self._file.read_text("ascii").strip()
        except (OSError, UnicodeError):
            self.token = ""
        if not re.fullmatch(r"[\w-]{22}", self.token):
            try:
                self.reset()
            except CompanionError:
                # On a full disk the evening can still go on; the code then lasts for this run.
                self.token = secrets.token_urlsafe(16)

    def reset(self) -> None:
        """Turn away every phone that has been paired."""
        token = secrets.token_urlsafe(16)
        try:
            replace_file(self._file, token.encode())
        except OSError as error:
            message = say("The new code cannot be saved: {reason}.", reason=error.strerror)
            raise CompanionError("storage", message) from error
        self.token, self.phone_seen = token, False

    def accepts(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(errors="replace"), self.token.encode())

    def links(self, scheme: str, port: int) -> list[str]:
        """What the QR code may hold, the likeliest to work first."""
        return [f"{scheme}://{host}:{port}/pair/{self.token}" for host in lan_addresses()]


def lan_addresses() -> list[str]:
    """This machine's IPv4 addresses: home networks before VPNs and virtual machines."""
    states = psutil.net_if_stats()
    found = [
        (bool(_VIRTUAL_INTERFACE.match(name)), IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and (name not in states or states[name].isup)
    ]
    ranked = sorted(
        (virtual, ip.is_link_local, not ip.is_private, ip.packed[0] != 192, str(ip))
        for virtual, ip in found
        if not ip.is_loopback
    )
    return [address for *_, address in ranked]


def own_names() -> list[str]:
    name = socket.gethostname()
    return [name, name.partition(".")[0] + ".local"]
