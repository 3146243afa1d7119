"""What the hints of the solitaires in seven columns share: a plan, and its chance of winning."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Literal, NamedTuple

from companion.advice import plan_wording
from companion.advice.results import ColumnsHint
from companion.advice.weights import Array
from companion.rules import (
    UNKNOWN,
    Columns,
    CompanionError,
    Move,
    Rules,
    columns,
    problems,
    say,
    solitaire_named,
)

# A house rule may lead to these, and play can go on from them.
_PLAYABLE = ("no-fit", "too-high", "too-many-backs")


class Plan(NamedTuple):
    """Moves up to a turn-up or the win. `is_hopeless` means that there are provably none."""

    moves: tuple[Move, ...] = ()
    win_chance: float = 0.0
    is_hopeless: bool = False


class Planner(NamedTuple):
    """How a solitaire is advised. `worth` values a position in `unit`s, more being better.

    A review calls a turn as good as the hint's if it is within `margin` of it.
    """

    plan: Callable[[Columns, Rules, float], Plan]
    worth: Callable[[Columns, Rules], float]
    unit: Literal["chance", "moves"]
    margin: float


def forgotten_tiles(position: Columns) -> int:
    """Count the buried tiles that are face up but not known."""
    return sum(column.count(UNKNOWN) for column in position.columns)


def chance_terms(value: float, face_down: float) -> list[float]:
    """Return the terms in which the log odds of winning are fitted, each scaled to be about 1."""
    value, early = value / 4, face_down / 21
    return [1, value, early, value * early, early * early, math.tanh(2 * value)]


def win_chance(fit: Array, value: float, face_down: int) -> float:
    """Turn a network's value for the end of a plan into the chance of winning by the hints."""
    return (1 + math.tanh(float(fit @ chance_terms(value, face_down)) / 2)) / 2


def planned_hint(
    planner: Planner,
    position: Columns,
    rules: Rules,
    think: float,
    gone: object = (),
) -> ColumnsHint:
    """Check a position, and put its plan into words. A solitaire has no tiles that are `gone`."""
    game = solitaire_named(position.game)
    for problem in problems(position, rules):
        if problem.code not in _PLAYABLE:
            raise CompanionError("bad-position", problem.message)
    if game.is_won(position):
        return ColumnsHint("won", 1.0, say("The game is won."))
    if waiting := columns.waiting_columns(position):
        message = say("First say which tile is free in column {column}.", column=waiting[0] + 1)
        raise CompanionError("needs-tile", message)

    moves, chance, is_hopeless = planner.plan(position, rules, think)
    if is_hopeless and not forgotten_tiles(position):
        message = say("The game is lost: no moves can turn another tile up or reach the goal.")
        return ColumnsHint("lost", 0.0, message)
    if not moves:
        return ColumnsHint("playing", 0.0, say("No way forward was found, but there may be one."))
    wins = game.is_won(reduce(columns.shift, moves, position))
    chance = 1.0 if wins else min(max(round(chance, 3), 0.001), 0.999)
    reason, steps = plan_wording.reason(position, moves), plan_wording.steps(position, moves)
    return ColumnsHint("playing", chance, reason, moves, steps)
