"""Who may ask, for how much and how often. Every request passes here first."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Flask, Response, current_app, request
from werkzeug.exceptions import HTTPException

from companion.rules.errors import CompanionError
from companion.rules.messages import say
from companion.vision.formats import MAX_BYTES, check_bytes
from companion.web.pairing import COOKIE, offered_token, remember
from companion.web.services import services

MAX_REQUEST_BYTES = MAX_BYTES + 100_000
"""A photo, and the wrapping of a form."""
REQUESTS_A_MINUTE = 3000
"""For each device. A phone asks 60 times; one that serves as the camera, about 700."""

_OPEN_TO_ALL = {"static", "phones.pair", "language.switch", "language.words"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class RateLimit:
    """Counts each device's requests, minute by minute."""

    def __init__(self, limit: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._limit, self._clock = limit, clock
        self._minute = 0
        self._counts: Counter[str] = Counter()
        self._lock = threading.Lock()

    def allows(self, device: str) -> bool:
        with self._lock:
            if (minute := int(self._clock() // 60)) != self._minute:
                self._minute, self._counts = minute, Counter()
            self._counts[device] += 1
            return self._counts[device] <= self._limit


def install(app: Flask) -> None:
    app.extensions["rate"] = RateLimit(REQUESTS_A_MINUTE)
    app.before_request(_admit)
    app.after_request(_finish)
    app.add_template_global(from_laptop)


def from_laptop() -> bool:
    """Whether the request comes from the machine that serves it, which needs no pairing."""
    return _is_loopback(request.remote_addr or "") and _is_loopback(_host_name())


def _admit() -> None:
    if (request.content_length or 0) > MAX_REQUEST_BYTES:
        check_bytes(request.content_length or 0)
    if not current_app.extensions["rate"].allows(request.remote_addr or ""):
        raise CompanionError("too-often", say("Too many requests. Wait a minute, and try again."))
    if not _known_host():
        message = say("The companion does not go by this name. Use the address that it printed.")
        raise CompanionError("bad-host", message)
    if request.method not in ("GET", "HEAD") and not _from_own_page():
        raise CompanionError("bad-origin", say("Other websites may not change the games."))
    if from_laptop() or request.endpoint in _OPEN_TO_ALL:
        return
    pairing = services().pairing
    if not pairing or not pairing.accepts(offered_token()):
        raise unpaired()
    pairing.phone_seen = True


def unpaired() -> CompanionError:
    message = say("This device is not paired. Scan the QR code on the laptop’s screen.")
    return CompanionError("unpaired", message)


def _host_name() -> str:
    try:
        return urlsplit("//" + request.host).hostname or ""
    except ValueError:
        return ""


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _known_host() -> bool:
    """A stranger's site can point its own name at this machine, but cannot pose as a number."""
    host, pairing = _host_name(), services().pairing
    if _is_loopback(host) or not pairing:
        return _is_loopback(host)
    try:
        ip_address(host)
    except ValueError:
        return host in pairing.names
    return True


def _from_own_page() -> bool:
    """Programs such as curl send neither header; browsers send at least one."""
    own = f"{request.scheme}://{request.host}"
    site = request.headers.get("Sec-Fetch-Site", "none")
    return request.headers.get("Origin", own) == own and site in ("same-origin", "none")


def _finish(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    if request.is_secure and COOKIE in request.cookies and request.endpoint != "phones.pair":
        remember(response, offered_token())  # a phone that was paired over plain http
    if request.content_length and response.status_code != 413:
        # Cheroot would swallow an unread body in one piece, to keep the connection.
        with suppress(OSError, HTTPException):
            while request.stream.read(1 << 16):
                pass
    return response
