"""The pages. Each is a frame that its script fills from the JSON routes."""

from functools import cache
from typing import Any

from flask import Blueprint, abort, render_template, request

from companion.rules import GAMES, Lay, Square
from companion.rules.deals import NumberedDeal
from companion.table.state import MAX_NAME, MAX_PLAYERS
from companion.web.services import services

blueprint = Blueprint("pages", __name__)


@cache
def _example() -> dict[str, Any]:
    """Lay a deal's tiles out as a whole square: down its side, and then in rows."""
    game, deal = GAMES[Square.game], NumberedDeal(Square.game, 2)
    places = [((row, 0), (row + 1, 0)) for row in (1, 3)]
    places += [((row, column), (row, column + 1)) for row in range(5) for column in (1, 3)]
    square = deal.settled(game.opening())
    for place in places:
        square = deal.settled(game.apply(square, Lay(place)))
    return dict(square.to_json())


@blueprint.get("/")
def home() -> str:
    return render_template("home.html", example=_example())


@blueprint.get("/new")
def new() -> str:
    chosen = request.args.get("game", "")
    game = chosen if chosen in GAMES else next(iter(GAMES))
    return render_template("new.html", game=game, most_players=MAX_PLAYERS, longest_name=MAX_NAME)


@blueprint.get("/games/<game_id>")
@blueprint.get("/games/<game_id>/<any(replay, review):page>")
def game(game_id: str, page: str = "game") -> str:
    name = services().table.game(game_id).state.game
    return render_template(f"{page}.html", game_id=game_id, game=name)


@blueprint.get("/count")
def count() -> str:
    return render_template("count.html")


@blueprint.get("/history")
def history() -> str:
    return render_template("history.html")


@blueprint.get("/rules/<game>")
def rules(game: str) -> str:
    if game not in GAMES:
        abort(404)
    return render_template(f"rules/{game}.html", game=game)
