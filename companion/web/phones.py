"""Bringing a phone in: the QR code, and what happens when it is scanned."""

from contextlib import suppress
from urllib.parse import urlsplit

import segno
from flask import Blueprint, Response, jsonify, redirect, render_template, request, url_for
from werkzeug import Response as BaseResponse

from companion.rules.errors import CompanionError
from companion.rules.messages import say
from companion.web.guard import from_laptop, unpaired
from companion.web.pairing import Pairing, remember
from companion.web.services import services

blueprint = Blueprint("phones", __name__)


@blueprint.get("/pair/<token>")
def pair(token: str) -> BaseResponse:
    """Exchange the token for a cookie, so that it does not stay in the address bar."""
    pairing = services().pairing
    if not pairing or not pairing.accepts(token):
        raise unpaired()
    response = redirect(url_for("pages.home"))
    remember(response, token)
    return response


@blueprint.get("/phones")
def page() -> str:
    return render_template("phones.html")


@blueprint.get("/api/pairing")
def status() -> Response:
    return jsonify(phone_seen=_laptops_pairing().phone_seen)


@blueprint.post("/api/pairing")
def let_in() -> Response:
    """From now until the server stops, paired phones can reach it."""
    if not from_laptop():
        raise _laptop_only()
    shared = services()
    shared.listen()
    shared.pairing = shared.pairing or Pairing(shared.folder, shared.names)
    return status()


@blueprint.delete("/api/pairing")
def reset() -> Response:
    _laptops_pairing().reset()
    return status()


@blueprint.app_template_global()
def invitations() -> list[dict[str, str]] | None:
    """A link and its QR code for each network. None unless this is the laptop, open to phones."""
    pairing = services().pairing
    if not pairing or not from_laptop():
        return None
    with suppress(CompanionError):
        services().listen()  # the laptop may have joined another network
    port = urlsplit(request.host_url).port or (443 if request.is_secure else 80)
    return [
        {"link": link, "code": segno.make_qr(link).svg_data_uri(scale=6, light="white")}
        for link in pairing.links(request.scheme, port)
    ]


def _laptops_pairing() -> Pairing:
    pairing = services().pairing
    if not pairing or not from_laptop():
        raise _laptop_only()
    return pairing


def _laptop_only() -> CompanionError:
    return CompanionError(
        "laptop-only", say("This is done on the laptop, under “Bring in a phone”.")
    )
