"""Hints for a seat of a saved game."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from companion import advice
from companion.rules import CompanionError, Square, Tile, game_of, low_first, problems, say
from companion.table import SavedGame
from companion.table.rounds import wants_tile


def hint(game: SavedGame, index: int) -> dict[str, Any]:
    return _HINTS[game.state.seats[index].position.kind](game, index)


def _piles_hint(game: SavedGame, index: int) -> dict[str, Any]:
    """With the position `after` each move, the page can tell that a plan is being followed."""
    position = game.state.seats[index].piles
    plan = advice.hint(position, game.setup.rules)
    _, *afters = accumulate(plan.moves, game_of(position).apply, initial=position)
    told = {"reasons": advice.reasons(position, plan), "after": [each.to_json() for each in afters]}
    return plan.to_json() | told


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


_HINTS = {"square": _square_hint, "piles": _piles_hint}


def gone_tiles(turned: Sequence[Tile], square: Square, within_reach: list[Tile]) -> list[Tile]:
    """The tiles that have been turned, and that this square will never get."""
    own = [laid.tile for laid in square.tiles or ()] + ([square.drawn.tile] if square.drawn else [])
    gone = Counter(map(low_first, turned)) - Counter(map(low_first, own + within_reach))
    return list(gone.elements())
