"""Hints for a seat of a saved game."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from companion import advice
from companion.advice import plan_wording
from companion.rules import (
    Columns,
    CompanionError,
    Move,
    Square,
    Tile,
    columns,
    low_first,
    problems,
    say,
)
from companion.table import SavedGame
from companion.table.rounds import wants_tile


def hint(game: SavedGame, index: int) -> dict[str, Any]:
    return _HINTS[game.state.seats[index].position.layout](game, index)


def _columns_hint(game: SavedGame, index: int) -> dict[str, Any]:
    position = game.state.seats[index].columns
    plan, reasons = advice.hint(position, game.setup.rules), []
    for k, move in enumerate(plan.moves):
        reasons.append(_reason(position, move, plan.moves[k + 1 :]))
        position = columns.shift(position, move)
    return plan.to_json() | {"reasons": reasons}


def _reason(position: Columns, move: Move, rest: Sequence[Move]) -> str:
    """Say what one move of a plan is for, by the next move that makes use of it."""
    if not rest:
        return plan_wording.reason(position, [move])
    position = columns.shift(position, move)
    column = move.source + 1
    for later in rest:
        tile = position.columns[later.source][-1]
        if later.source == move.source:
            return say("This frees the {tile}, which moves later.", tile=tile)
        if later.target == move.source:
            return say(
                "This makes room in column {column} for the {tile}.", column=column, tile=tile
            )
        if later.target == move.target:
            return say("The {tile} can then go on top of it.", tile=tile)
        if later.source == move.target:
            return say("It waits there, and moves on later.")
        position = columns.shift(position, later)
    return say("It stays there for the rest of the plan.")


def _square_hint(game: SavedGame, index: int) -> dict[str, Any]:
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
        gone = gone_tiles(now.turned, seat.square, list(now.line))
        pick = advice.pick_hint(seat.square, now.line, rules, gone, taken, rivals)
        return {"pick": pick.index, "message": pick.message}
    later = [drawn.tile for drawn in seat.held[1:]]
    return advice.hint(
        seat.square, rules, gone=gone_tiles(now.turned, seat.square, later)
    ).to_json()


_HINTS = {"square": _square_hint, "columns": _columns_hint}


def gone_tiles(turned: Sequence[Tile], square: Square, within_reach: list[Tile]) -> list[Tile]:
    """The tiles that have been turned, and that this square will never get."""
    own = [laid.tile for laid in square.tiles or ()] + ([square.drawn.tile] if square.drawn else [])
    gone = Counter(map(low_first, turned)) - Counter(map(low_first, own + within_reach))
    return list(gone.elements())
