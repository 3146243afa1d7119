"""The JSON routes of a game in play."""

from base64 import b64encode
from dataclasses import replace
from datetime import date
from functools import partial
from statistics import fmean, pvariance
from typing import Annotated, Any, Literal

from flask import Blueprint, Response, jsonify, make_response, request

from companion import api, samples
from companion.reading.results import Pieces
from companion.rules import GAMES, MAX_SETS, CompanionError, Square, checked_rules, say
from companion.rules.deals import LAST_DEAL, deal_of_the_day
from companion.table import SavedGame, Setup, history, numbered, outcome
from companion.table.forms import Flag, Form, Name, Request, one_of, refuse, text, whole
from companion.table.state import MAX_STEPS, MODES
from companion.table.table import Shown
from companion.web import hints, inputs, misreads, picture, reviews, views
from companion.web.photos import Shot, as_jpeg, in_turn, opened, upload_name, with_upload
from companion.web.services import services

blueprint = Blueprint("games", __name__, url_prefix="/api")

_FIRST_DEAL = 1
"""The guided game is this deal, and so is the sample of a game that has no render."""
_GameName = Annotated[str, one_of(GAMES)]
_SetName = Annotated[str, one_of(("6", "9", "12"))]
_PREVIEW_PIXELS = 1280


class _Start(Form):
    game: _GameName
    mode: Annotated[str, one_of(MODES)] = "solo"
    rules: tuple[Annotated[str, text(40)], ...] = ()
    players: tuple[Name, ...] = ()
    sets: Annotated[int, whole(1, MAX_SETS)] | None = None
    deal: Annotated[int, whole(1, LAST_DEAL)] | Literal["today", "any"] | None = None
    guided: Flag = False
    request: Request = ""


class _Retry(Form):
    index: Annotated[int, whole(0, 100 * MAX_STEPS)]
    request: Request = ""


def answer(game: SavedGame) -> Response:
    shared = services()
    return jsonify(views.game_view(game, shared.photos.held(game.id), shared.table.evening(game)))


@blueprint.post("/score")
def score() -> Response:
    rules, sets, photos = inputs.query_rules(Square.game), inputs.query_sets(), services().photos

    def work(data: bytes) -> api.Scored:
        from companion.vision.photo import Photo

        source = api.photo_or_position(data, Square.game, rules)
        if isinstance(source, Photo):
            return api.score(photos.read(source, Square.game, rules, sets or 1), rules=rules)
        return api.score(source, rules=rules, sets=sets)

    return jsonify({"input": upload_name()} | with_upload(work).to_json())


@blueprint.post("/games")
def start() -> Response:
    asked = inputs.body(_Start)
    rules = checked_rules(asked.rules, asked.game)
    usual_sets = min(max(len(asked.players), 1), MAX_SETS) if asked.mode == "draft" else 1
    setup = Setup(asked.mode, rules, 1 if asked.mode == "same-tile" else asked.sets or usual_sets)
    named: dict[Any, Any] = {"today": deal_of_the_day(date.today()), "any": numbered.any_deal()}
    setup = replace(setup, deal=named.get(asked.deal, asked.deal))
    if asked.guided:
        setup = Setup(sample=True, deal=_FIRST_DEAL, guided=True)
    return answer(
        services().table.start(asked.game, setup, asked.players, request=asked.request).game
    )


@blueprint.post("/games/from-photo")
def start_from_photo() -> Response:
    """The body is the photo, unless `sample` asks for one of the renders."""
    game = inputs.query("game", _GameName | None)
    rules, sets, shared = inputs.query_rules(game), inputs.query_sets() or 1, services()
    setup, name = Setup("solo", rules, sets, "sample" in request.args), inputs.query_request()

    def work(data: bytes) -> tuple[Shown, Shot]:
        photo = opened(data)
        reading = shared.photos.read(photo, game, rules, sets)
        games = {c.position.game: c.position.layout for q in reading.questions for c in q.choices}
        if len(set(games.values())) > 1:  # a saved game cannot change its layout
            message = say(
                "The photo does not tell which game this is. Choose one: {games}.",
                games=", ".join(games),
            )
            raise CompanionError("which-game", message)
        judge = partial(shared.photos.reader.begin_with, reading)
        shown = shared.table.start(reading.position.game, setup, judge=judge, request=name)
        return shown, Shot.of(photo, data)

    if setup.sample:
        render = samples.FOLDER / f"{game or refuse('game')}.jpg"
        if render.is_file():
            return _with_photo(*in_turn(lambda: work(render.read_bytes())), 0)
        return answer(shared.table.start(game, replace(setup, deal=_FIRST_DEAL), request=name).game)
    return _with_photo(*with_upload(work), 0)


@blueprint.post("/games/<game_id>/again")
def again(game_id: str) -> Response:
    return answer(services().table.again(game_id))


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
    asked, shared = inputs.body(dict[str, Any]), services()
    game = shared.table.act(game_id, asked)
    if asked["type"] == "dismiss":
        shared.photos.forget(game_id, asked.get("seat") or 0)
    return answer(game)


@blueprint.post("/games/<game_id>/seats/<int:seat>/photo")
def show(game_id: str, seat: int) -> Response:
    _game_with(game_id, seat)
    shared, name = services(), inputs.query_request()

    def work(data: bytes) -> tuple[Shown, Shot]:
        judge = partial(shared.photos.judge, photo := opened(data))
        return shared.table.show(game_id, judge, seat, name), Shot.of(photo, data)

    return _with_photo(*with_upload(work), seat)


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
    found = hints.hint(game := _game_with(game_id, seat), seat)
    services().table.note_hint(game, seat)
    return jsonify(found)


@blueprint.get("/games/<game_id>/seats/<int:seat>/review")
def review(game_id: str, seat: int) -> Response:
    game, table = _game_with(game_id, seat), services().table
    found = reviews.review(table, game, seat)
    if outcome.status(game.setup, game.state) == "finished":
        history.keep_cost(table.database, game, seat, found["cost"])
    return jsonify(found)


@blueprint.post("/games/<game_id>/seats/<int:seat>/retry")
def retry(game_id: str, seat: int) -> Response:
    """A new game, on the page, from a turn of the review. A numbered deal brings the same tiles."""
    game, table, asked = _game_with(game_id, seat), services().table, inputs.body(_Retry)
    made, old = reviews.decisions(table, game, seat), game.setup
    position = made[asked.index].position if asked.index < len(made) else refuse("index")
    deal = old.deal or numbered.any_deal()
    setup = Setup("solo", old.rules, old.sets, old.sample, deal=deal, retry=True)
    names = [game.state.seats[seat].name]
    shown = table.start(position.game, setup, names, request=asked.request, position=position)
    return answer(shown.game)


@blueprint.get("/games/<game_id>/par")
def par(game_id: str) -> Response:
    return jsonify(reviews.par(services().table.game(game_id)))


@blueprint.get("/games/<game_id>/picture")
def drawn_picture(game_id: str) -> Response:
    seat = inputs.query_number("seat", 0, 99, 0)
    drawn = picture.png(services().table, _game_with(game_id, seat), seat)
    return Response(drawn, mimetype="image/png")


@blueprint.post("/tiles")
def tiles() -> Response:
    """The face-up tiles of a photo, in the order in which they lie: a called tile, or a line."""
    photos = services().photos

    def work(data: bytes) -> Pieces:
        return photos.see(opened(data))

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


@blueprint.post("/pips")
def pips() -> Response:
    """What `see` makes of a hand, with a small copy of the photo to draw it on."""
    highest, photos = int(inputs.query("set", _SetName, "6")), services().photos

    def work(data: bytes) -> dict[str, Any]:
        photo = opened(data)
        seen = photos.see(photo, highest).to_json()
        preview = b64encode(as_jpeg(photo, _PREVIEW_PIXELS, 80)).decode()
        return seen | {"size": photo.size, "picture": f"data:image/jpeg;base64,{preview}"}

    return jsonify(with_upload(work))


def _game_with(game_id: str, seat: int) -> SavedGame:
    game = services().table.game(game_id)
    if seat >= len(game.state.seats):
        raise CompanionError("not-found", say("There is no such player."))
    return game


def _shot(game_id: str, seat: int) -> Shot:
    shot = services().photos.held(game_id).get(seat)
    if shot and shot.player == _game_with(game_id, seat).state.seats[seat].key:
        return shot
    raise CompanionError("not-found", say("Photos are not kept for long. Take it again."))


def _with_photo(shown: Shown, shot: Shot, index: int) -> Response:
    if shown.outlines is not None:
        seat = shown.game.state.seats[index]
        read = seat.offer.seat if seat.offer else seat
        services().photos.hold(
            shown.game.id,
            index,
            replace(
                shot,
                outlines=shown.outlines,
                drawn_outline=shown.drawn_outline,
                contents={read.on_table(at): e for at, e in read.position.contents.items()},
                moves=read.moves,
                player=seat.key,
            ),
        )
    return answer(shown.game)
