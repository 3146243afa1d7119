"""The JSON routes of a game in play."""

from dataclasses import replace
from statistics import fmean, pvariance

from flask import Blueprint, Response, jsonify, make_response, request

from companion import api, samples
from companion.reading.results import Pieces
from companion.rules import GAMES, MAX_SETS, CompanionError, checked_rules, say
from companion.table import Game, Setup
from companion.table.state import MODES
from companion.table.table import Shown
from companion.web import hints, inputs, misreads, views
from companion.web.photos import Shot, in_turn, upload_name, with_upload
from companion.web.services import services

blueprint = Blueprint("games", __name__, url_prefix="/api")

_SAMPLES = {"domingo": "domingo.jpg", "patience": "patience.jpg"}


def answer(game: Game) -> Response:
    return jsonify(views.game_view(game, services().photos.held(game.id)))


@blueprint.post("/score")
def score() -> Response:
    rules, sets, photos = inputs.query_rules("domingo"), inputs.query_sets(), services().photos

    def work(data: bytes) -> api.Scored:
        from companion.vision.photo import Photo

        source = api.photo_or_position(data, "domingo", rules)
        if isinstance(source, Photo):
            return api.score(photos.reader.read(source, "domingo", rules, sets or 1), rules=rules)
        return api.score(source, rules=rules, sets=sets)

    return jsonify({"input": upload_name()} | with_upload(work).to_json())


@blueprint.post("/games")
def start() -> Response:
    asked = inputs.body()
    game, mode = asked["game"].one_of(GAMES), asked["mode"].otherwise("solo").one_of(MODES)
    rules = checked_rules((rule.text(40) for rule in asked["rules"].items(20)), game)
    players = [player.name() for player in asked["players"].items(1000)]
    usual_sets = min(max(len(players), 1), MAX_SETS) if mode == "draft" else 1
    sets = 1 if mode == "same-tile" else asked["sets"].otherwise(usual_sets).whole(1, MAX_SETS)
    setup, name = Setup(mode, rules, sets), asked["request"].otherwise("").text(100)
    return answer(services().table.start(game, setup, players, request=name).game)


@blueprint.post("/games/from-photo")
def start_from_photo() -> Response:
    """The body is the photo, unless `sample` asks for one of the renders."""
    game = inputs.query("game").one_of(GAMES) if inputs.query("game") else None
    rules, sets, photos = inputs.query_rules(game), inputs.query_sets() or 1, services().photos
    if sample := "sample" in request.args:
        data = (samples.FOLDER / _SAMPLES[inputs.query("game").one_of(_SAMPLES)]).read_bytes()
        shot = in_turn(lambda: photos.shoot(data, game, rules, sets))
    else:
        shot = with_upload(lambda data: photos.shoot(data, game, rules, sets))
    shown = services().table.start(
        shot.reading.position.game,
        Setup("solo", rules, sets, sample),
        reading=shot.reading,
        request=inputs.query_request(),
    )
    return _with_photo(shown, 0, shot)


@blueprint.get("/games/<game_id>")
def view(game_id: str) -> Response:
    """With the `stamp` of the last view, 204 for as long as nothing has changed."""
    shared = services()
    now = views.stamp(shared.table.version(game_id), shared.photos.held(game_id))
    if request.args.get("stamp") == now:
        return make_response("", 204)
    return answer(shared.table.game(game_id))


@blueprint.post("/games/<game_id>/actions")
def act(game_id: str) -> Response:
    asked = inputs.body()
    kind = asked["type"].value
    assert isinstance(asked.value, dict)
    game = services().table.act(game_id, asked.value)
    if kind == "dismiss":
        services().photos.forget(game_id, asked.value.get("seat") or 0)
    return answer(game)


@blueprint.post("/games/<game_id>/seats/<int:seat>/photo")
def show(game_id: str, seat: int) -> Response:
    game, photos = _game_with(game_id, seat), services().photos
    setup, name = game.setup, inputs.query_request()
    shot = with_upload(lambda data: photos.shoot(data, game.state.game, setup.rules, setup.sets))
    return _with_photo(services().table.show(game_id, shot.reading, seat, name), seat, shot)


@blueprint.get("/games/<game_id>/seats/<int:seat>/photo")
def photo(game_id: str, seat: int) -> Response:
    headers = {"Cache-Control": "private, max-age=3600"} if "n" in request.args else {}
    return Response(_shot(game_id, seat).preview, mimetype="image/jpeg", headers=headers)


@blueprint.post("/games/<game_id>/seats/<int:seat>/misread")
def save_misread(game_id: str, seat: int) -> Response:
    game, shot, folder = _game_with(game_id, seat), _shot(game_id, seat), services().folder
    file = in_turn(lambda: misreads.save(folder, shot, game.state.seats[seat], game.setup))
    return jsonify(saved=str(file))


@blueprint.get("/games/<game_id>/seats/<int:seat>/hint")
def hint(game_id: str, seat: int) -> Response:
    return jsonify(hints.hint(_game_with(game_id, seat), seat))


@blueprint.get("/games/<game_id>/seats/<int:seat>/review")
def review(game_id: str, seat: int) -> Response:
    return jsonify(hints.review(_game_with(game_id, seat), seat))


@blueprint.post("/tiles")
def tiles() -> Response:
    """The face-up tiles of a photo, in the order in which they lie: a called tile, or a line."""
    photos = services().photos

    def work(data: bytes) -> Pieces:
        from companion.vision.photo import open_photo

        return photos.reader.see(open_photo(data))

    pieces = with_upload(work)
    found = [piece for piece in pieces.pieces if piece.kind == "tile"]
    if not found:
        raise CompanionError(
            "nothing-found", say("No face-up tile was found. Take it from closer.")
        )
    middles = {piece: [fmean(axis) for axis in zip(*piece.outline, strict=True)] for piece in found}
    along = max((0, 1), key=lambda axis: pvariance([middle[axis] for middle in middles.values()]))
    found.sort(key=lambda piece: middles[piece][along])
    return jsonify(tiles=[piece.values for piece in found], sure=all(p.sure for p in found))


def _game_with(game_id: str, seat: int) -> Game:
    game = services().table.game(game_id)
    if seat >= len(game.state.seats):
        raise CompanionError("not-found", say("There is no such player."))
    return game


def _shot(game_id: str, seat: int) -> Shot:
    if shot := services().photos.held(game_id).get(seat):
        return shot
    raise CompanionError("not-found", say("Photos are not kept for long. Take it again."))


def _with_photo(shown: Shown, index: int, shot: Shot) -> Response:
    if shown.outlines is not None:
        seat = shown.game.state.seats[index]
        moves = (seat.offer.seat if seat.offer else seat).moves
        services().photos.hold(
            shown.game.id, index, replace(shot, outlines=shown.outlines, moves=moves)
        )
    return answer(shown.game)
