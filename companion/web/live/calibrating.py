"""The calibration page: a camera's view and lens, and the player's set."""

import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from typing import Annotated

from flask import Blueprint, Response, abort, jsonify, render_template, request

from companion import reading
from companion.live.lens import LEAST_VIEWS, LensSurvey
from companion.live.saved import LONGEST_NAME, Saved, view_from_json
from companion.live.sets import learn
from companion.live.sheet import PAPERS, sheet_pdf
from companion.rules import CompanionError, say
from companion.table.forms import Form, text
from companion.vision.photo import Photo, open_photo
from companion.web import inputs
from companion.web.live.shared import posted_frame, sessions
from companion.web.photos import in_turn
from companion.web.services import services

blueprint = Blueprint("calibrating", __name__)

_API = "/api/calibration"
_MOST_SURVEYS = 4
_surveys: dict[str, LensSurvey] = {}
_surveying = threading.Lock()
_Name = Annotated[str, text(LONGEST_NAME)]


class _SetInUse(Form):
    name: _Name | None = None


@blueprint.get("/calibrate")
def page() -> str:
    return render_template("calibrate.html")


@blueprint.get("/calibrate/lens-sheet-<paper>.pdf")
def sheet(paper: str) -> Response:
    if paper not in PAPERS:
        abort(404)
    return Response(sheet_pdf(paper), mimetype="application/pdf")


@blueprint.get(_API)
def saved() -> Response:
    now = sessions().file.load()
    cameras = [{"name": name, **asdict(camera)} for name, camera in now.cameras.items()]
    sets = {"sets": list(now.sets), "set_in_use": now.set_in_use}
    return jsonify(cameras=cameras, **sets, outdated=services().photos.outdated_set())


@blueprint.delete(_API)
def reset() -> Response:
    sessions().file.set_aside()
    sessions().recalibrate()
    return saved()


@blueprint.put(f"{_API}/view")
def set_view() -> Response:
    view = view_from_json(inputs.body(object))
    with _editing() as now:
        now.set_view(_name("camera"), view)
    return saved()


@blueprint.post(f"{_API}/advice")
def advise() -> Response:
    picture = sessions().file.load().camera(_name("camera")).prepare(posted_frame())
    return jsonify(advice=in_turn(lambda: reading.view_advice(Photo.from_array(picture))))


@blueprint.post(f"{_API}/lens")
def survey_lens() -> Response:
    """Add a frame to the survey of that name. Once it has enough, the lens is fitted and saved."""
    camera, name, frame = _name("camera"), _name("survey"), posted_frame()
    with _surveying:
        survey = _surveys.pop(name, None) or LensSurvey()
        advice = survey.add(frame)
        progress = {"views": survey.views, "least": LEAST_VIEWS, "covered": survey.covered}
        if not survey.enough:
            _surveys[name] = survey
            if len(_surveys) > _MOST_SURVEYS:
                del _surveys[next(iter(_surveys))]
            return jsonify(progress | {"advice": advice, "done": False})
    lens = survey.fit()
    with _editing() as now:
        now.set_lens(camera, lens)
    return jsonify(progress | {"advice": say("The lens is measured."), "done": True})


@blueprint.delete(f"{_API}/lens")
def forget_lens() -> Response:
    with _editing() as now:
        now.set_lens(_name("camera"), None)
    return saved()


@blueprint.post(f"{_API}/sets")
def learn_set() -> Response:
    """A form with the photo `faces`, and perhaps `backs`."""
    name, file = _name("name").strip(), sessions().file
    faces, backs = request.files.get("faces"), request.files.get("backs")
    if faces is None:
        raise CompanionError("bad-request", say("The form holds no file."))
    report = in_turn(
        lambda: learn(
            file, name, open_photo(faces.read()), open_photo(backs.read()) if backs else None
        )
    )
    _recalibrate()
    return jsonify(message=report.message, right=report.right, learnt=bool(report.known_set))


@blueprint.delete(f"{_API}/sets")
def forget_set() -> Response:
    with _editing() as now:
        now.forget_set(_name("name"))
    return saved()


@blueprint.put(f"{_API}/set-in-use")
def use_set() -> Response:
    name = inputs.body(_SetInUse).name
    with _editing() as now:
        now.use_set(name)
    return saved()


def _name(key: str) -> str:
    return unicodedata.normalize("NFC", inputs.query(key, _Name))


@contextmanager
def _editing() -> Iterator[Saved]:
    with sessions().file.editing() as now:
        yield now
    _recalibrate()


def _recalibrate() -> None:
    # A set that cannot be used is reported at the next Start; this change is saved all the same.
    with suppress(CompanionError):
        sessions().recalibrate()
