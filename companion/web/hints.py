"""Hints for a seat of a saved game, and a finished square's turns beside the hints."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from companion.rules import CompanionError, Drawn, Square, Tile, game_of, low_first, problems, say
from companion.table import SavedGame
from companion.table.rounds import wants_tile


def hint(game: SavedGame, index: int) -> dict[str, Any]:
    return _HINTS[game.state.seats[index].position.layout](game, index)


def _columns_hint(game: SavedGame, index: int) -> dict[str, Any]:
    from companion import advice

    return advice.hint(game.state.seats[index].position, game.setup.rules).to_json()


def _square_hint(game: SavedGame, index: int) -> dict[str, Any]:
    from companion import advice

    rules, now = game.setup.rules, game.state.round
    seat = game.state.seats[index]
    if any(problem.code == "too-wide" for problem in problems(seat.square, rules)):
        message = say("There are no hints until the square fits in 5×5. Correct it, or undo.")
        raise CompanionError("bad-position", message)
    free = [place for place, taker in enumerate(now.takers) if taker is None]
    if free and not seat.square.drawn and index not in now.takers:
        waiting = (game.state.seats[k] for k in now.order if k != index and k not in now.takers)
        rivals = [each.square for each in waiting if wants_tile(each, rules)]
        taken = [place for place in range(len(now.line)) if place not in free]
        gone = _gone(now.turned, seat.square, list(now.line))
        pick = advice.pick_hint(seat.square, now.line, rules, gone, taken, rivals)
        return {"pick": pick.index, "message": pick.message}
    later = [drawn.tile for drawn in seat.held[1:]]
    return advice.hint(seat.square, rules, gone=_gone(now.turned, seat.square, later)).to_json()


_HINTS = {"square": _square_hint, "columns": _columns_hint}


def _gone(turned: Sequence[Tile], square: Square, within_reach: list[Tile]) -> list[Tile]:
    """The tiles that have been turned, and that this square will never get."""
    own = [laid.tile for laid in square.tiles or ()] + ([square.drawn.tile] if square.drawn else [])
    gone = Counter(map(low_first, turned)) - Counter(map(low_first, own + within_reach))
    return list(gone.elements())


def review(game: SavedGame, index: int) -> dict[str, Any]:
    """The turns are taken from the square as it lies now, so they include every correction."""
    seat, rules = game.state.seats[index], game.setup.rules
    if (points := game_of(seat.position).score(seat.position, rules)) is None:
        return {"name": seat.name, "score": 0, "turns": []}
    count = len(seat.square.tiles or ())
    turns = [_turn(game, seat.square, n) for n in range(max(count - seat.moves, 0), count)]
    return {"name": seat.name, "score": points, "turns": turns}


def _turn(game: SavedGame, final: Square, number: int) -> dict[str, Any]:
    from companion import advice

    tiles, cells = final.tiles or (), final.cells
    laid = tiles[number]
    later = {cell for each in tiles[number:] for cell in each.at}
    earlier = {cell: value for cell, value in cells.items() if cell not in later}
    values = cells.get(laid.at[0], 0), cells.get(laid.at[1], 0)
    before = Square.from_cells(earlier, tiles[:number], Drawn(laid.tile, values), final.sets)
    top, left = map(min, zip(*earlier or [(0, 0)], strict=True))
    first, second = ((row - top, column - left) for row, column in laid.at)
    turn = {"number": number + 1, "position": before.to_json()}
    seen = game.state.round.turned[: (number + 1) * len(game.state.seats)]
    gone = _gone(seen, before, []) if game.setup.mode == "draft" else []
    try:
        return turn | advice.review(before, (first, second), game.setup.rules, gone=gone).to_json()
    except CompanionError:
        return turn | {"chosen": {"place": [first, second]}, "best": None, "cost": None}
