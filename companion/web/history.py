"""The JSON routes of saved games."""

from flask import Blueprint, Response, jsonify, make_response, request

from companion.rules import GAMES, game_of
from companion.table import Seat, archive, history
from companion.web import inputs
from companion.web.services import services

blueprint = Blueprint("history", __name__, url_prefix="/api")

_TITLES = {name: game.title for name, game in GAMES.items()}
MAX_IMPORT_BYTES = 16_000_000
"""The page sends a larger export in several parts."""


@blueprint.get("/games")
def listing() -> Response:
    page = inputs.query_number("page", 0, 10**6, 0)
    found = history.listing(services().table.database, page, playing="playing" in request.args)
    return jsonify(found | {"titles": _TITLES})


@blueprint.get("/statistics")
def statistics() -> Response:
    with services().table.database.transaction() as db:
        return jsonify(history.statistics(db) | {"titles": _TITLES})


@blueprint.get("/players")
def players() -> Response:
    with services().table.database.transaction() as db:
        return jsonify(names=history.names(db))


@blueprint.get("/games/<game_id>/steps")
def steps(game_id: str) -> Response:
    table = services().table
    game = table.game(game_id)

    def shown(seat: Seat) -> dict[str, object]:
        points = game_of(seat.position).score(seat.position, game.setup.rules)
        view: dict[str, object] = {"name": seat.name, "position": seat.position.to_json()}
        return view if points is None else view | {"score": points}

    played = table.steps(game)
    return jsonify(
        steps=[{"event": s.event, "seats": [*map(shown, s.state.seats)]} for s in played]
    )


@blueprint.delete("/games/<game_id>")
def delete(game_id: str) -> Response:
    shared = services()
    shared.table.delete(game_id)
    for seat in shared.photos.held(game_id):
        shared.photos.forget(game_id, seat)
    return make_response("", 204)


@blueprint.get("/export")
@blueprint.get("/games/<game_id>/export")
def export(game_id: str | None = None) -> Response:
    pieces = archive.export(services().table.database, game_id)
    response = Response(pieces, mimetype="application/json")
    name = f"domino-game-{game_id}.json" if game_id else "domino-games.json"
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


@blueprint.post("/import")
def restore() -> Response:
    database, file = services().table.database, inputs.body(object, MAX_IMPORT_BYTES)
    first = inputs.query_number("first", 1, 10**8, 1)
    return jsonify(archive.restore(database, file, first, check_only="check" in request.args))


@blueprint.post("/set-aside")
def set_aside() -> Response:
    return jsonify(archive.set_aside(services().table.database))
