"""What the hints of Luzon and Castle Rock share: their checks, and a plan put into words."""

from collections.abc import Sequence
from itertools import accumulate

from companion.advice import plan_wording
from companion.advice.results import ColumnsHint, MoveValue
from companion.rules import (
    UNKNOWN,
    AnyMove,
    Columns,
    CompanionError,
    Row,
    Rules,
    pile_game,
    problems,
    say,
)

WON = ColumnsHint("won", 1.0, say("The game is won."))
LOST = ColumnsHint("lost", 0.0, say("The game is lost: no moves can remove every tile."))


def check(position: Columns | Row, rules: Rules) -> None:
    """Refuse a position that cannot be, so that a misreading is never called a loss."""
    if found := problems(position, rules):
        raise CompanionError("bad-position", found[0].message)
    if UNKNOWN in position.contents.values():
        raise CompanionError("needs-tile", say("First say what each tile marked ? is."))


def plan(
    position: Columns | Row,
    moves: Sequence[AnyMove],
    chance: float,
    message: str,
    options: tuple[MoveValue, ...] = (),
) -> ColumnsHint:
    game = pile_game(position)
    befores = list(accumulate(moves, game.apply, initial=position))
    steps = tuple(map(plan_wording.step, befores, moves))
    written = tuple(map(game.written, befores, moves))
    return ColumnsHint("playing", chance, message, tuple(moves), steps, written, options)


def winning(position: Columns | Row, moves: Sequence[AnyMove]) -> ColumnsHint:
    return plan(position, moves, 1.0, plan_wording.winning(len(moves)))
