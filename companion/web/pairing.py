"""The secret that lets a phone in, and the cookie in which the phone keeps it."""

import re
import secrets
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from flask import request
from werkzeug import Response

from companion.rules.errors import CompanionError
from companion.rules.messages import say
from companion.table.folder import replace_file
from companion.web.addresses import lan_addresses
from companion.web.language import A_YEAR

COOKIE = "companion-pairing"
SECURE_COOKIE = "companion-pairing-https"
"""It has a name of its own, as browsers never let plain http replace a secure cookie."""


class Pairing:
    """A token, kept in a file so that phones stay paired over a restart."""

    def __init__(self, folder: Path, names: Collection[str] = ()) -> None:
        self.names = frozenset(name.lower() for name in names)
        self.phone_seen = False
        self._file = folder / "pairing-token"
        self._token = ""
        if not self.token:
            try:
                self.reset()
            except CompanionError:
                # On a full disk the evening can still go on; the code then lasts for this run.
                self._token = secrets.token_urlsafe(16)

    @property
    def token(self) -> str:
        """Read each time, so that a reset by another start takes effect here at once."""
        with suppress(OSError, UnicodeError):
            if re.fullmatch(r"[\w-]{22}", saved := self._file.read_text("ascii").strip()):
                self._token = saved
        return self._token

    def reset(self) -> None:
        """Turn away every phone that has been paired."""
        token = secrets.token_urlsafe(16)
        try:
            replace_file(self._file, token.encode())
        except OSError as error:
            message = say("The new code cannot be saved: {reason}.", reason=error.strerror)
            raise CompanionError("storage", message) from error
        self._token, self.phone_seen = token, False

    def accepts(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(errors="replace"), self.token.encode())

    def links(self, scheme: str, port: int) -> list[str]:
        """What the QR code may hold, the likeliest to work first."""
        return [f"{scheme}://{host}:{port}/pair/{self.token}" for host in lan_addresses()]


def offered_token() -> str:
    secure = request.cookies.get(SECURE_COOKIE) if request.is_secure else None
    return secure or request.cookies.get(COOKIE, "")


def remember(response: Response, token: str) -> None:
    """Under https the phone is left with no cookie that it would send in the clear."""
    secure = request.is_secure
    name = SECURE_COOKIE if secure else COOKIE
    response.set_cookie(name, token, max_age=A_YEAR, httponly=True, samesite="Lax", secure=secure)
    if secure and COOKIE in request.cookies:
        response.delete_cookie(COOKIE)
