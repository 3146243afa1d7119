"""The live page: a game's own page, with a camera that plays it."""

import unicodedata
from dataclasses import asdict
from functools import partial
from typing import Annotated

from flask import Blueprint, Response, jsonify, make_response, render_template, request

from companion.live.camera import camera_name
from companion.live.saved import LONGEST_NAME
from companion.live.session import Scene
from companion.table.forms import Flag, Form, refuse, text
from companion.vision.photo import FIRST_LOOK, Photo
from companion.web import games, inputs
from companion.web.live.shared import posted_frame, sessions
from companion.web.photos import as_jpeg, in_turn
from companion.web.services import services

blueprint = Blueprint("following", __name__)

_LIVE = "/api/games/<game_id>/seats/<int:seat>/live"


class _Start(Form):
    camera: Annotated[str, text(LONGEST_NAME)] | None = None
    laptop: Flag = False


@blueprint.app_template_global()
def laptop_camera() -> str:
    """Its name, if the server was started with one."""
    camera = sessions().laptop
    return camera_name(camera.number) if camera else ""


@blueprint.get("/games/<game_id>/live")
def page(game_id: str) -> str:
    name = services().table.game(game_id).state.game
    return render_template("live.html", game_id=game_id, game=name)


@blueprint.get(_LIVE)
def laptop_ticket(game_id: str, seat: int) -> Response:
    return jsonify(ticket=sessions().laptop_ticket(game_id, seat))


@blueprint.post(_LIVE)
def start(game_id: str, seat: int) -> Response:
    asked = inputs.body(_Start)
    if asked.camera is None and not asked.laptop:
        refuse("camera")
    camera = None if asked.laptop else unicodedata.normalize("NFC", asked.camera or "")
    return jsonify(ticket=sessions().start(game_id, seat, camera))


@blueprint.delete(f"{_LIVE}/<ticket>")
def stop(game_id: str, seat: int, ticket: str) -> Response:
    sessions().stop(ticket)
    return make_response("", 204)


@blueprint.post(f"{_LIVE}/<ticket>")
def feed(game_id: str, seat: int, ticket: str) -> Response:
    """The body is a frame, taken at `ms` by the sender's own clock."""
    session = sessions().session(game_id, seat, ticket)
    seconds = inputs.query_number("ms", 0, 10**9) / 1000
    return _answer(session.feed(posted_frame(), seconds))


@blueprint.get(f"{_LIVE}/<ticket>")
def scene(game_id: str, seat: int, ticket: str) -> Response:
    live = sessions()
    session = live.session(game_id, seat, ticket)
    trouble = live.laptop_trouble if ticket == live.laptop_ticket(game_id, seat) else None
    return _answer(session.scene, trouble.message if trouble else None)


@blueprint.post(f"{_LIVE}/<ticket>/photo")
def read_afresh(game_id: str, seat: int, ticket: str) -> Response:
    """The way on from a house rule, or from more missed moves than can be followed."""
    picture, shared = sessions().session(game_id, seat, ticket).picture(), services()
    judge, name = partial(shared.photos.judge, picture), inputs.query_request()
    return games.answer(in_turn(lambda: shared.table.show(game_id, judge, seat, name)).game)


@blueprint.get("/api/laptop-camera")
def picture() -> Response:
    """The next frame. With `full`, good enough to calibrate by."""
    photo = Photo.from_array(sessions().laptop_camera().newest().pixels)
    longest, quality = (FIRST_LOOK, 92) if "full" in request.args else (FIRST_LOOK * 2 // 3, 70)
    return Response(as_jpeg(photo, longest, quality), mimetype="image/jpeg")


def _answer(scene: Scene, trouble: str | None = None) -> Response:
    outlines = [
        {"at": at, "points": [(round(x, 4), round(y, 4)) for x, y in outline]}
        for at, outline in scene.outlines.items()
    ]
    event = scene.verdict
    return jsonify(
        version=scene.version,
        event=event and {"kind": event.kind, "message": event.message},
        size=scene.size,
        outlines=outlines,
        drawn_outline=scene.drawn_outline,
        view=asdict(scene.calibration.view),
        needs_side=bool(event and event.needs_side),
        over=scene.over,
        pause_ms=round(1000 * scene.pause),
        trouble=trouble,
    )
