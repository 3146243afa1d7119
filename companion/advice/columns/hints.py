"""A plan for a solitaire, from what the player can see."""

from collections.abc import Sequence
from typing import NamedTuple

from companion.advice.columns import wording
from companion.advice.columns.evaluator import Evaluator, evaluator, table_name
from companion.advice.columns.features import PATIENCE, least_moves
from companion.advice.columns.search import NEAR_WORK, Allowance, flood, path_to, survey
from companion.advice.columns.space import Space, State
from companion.advice.results import ColumnsHint
from companion.rules import UNKNOWN, Columns, CompanionError, Rules, problems, say, solitaire

FAR_WORK = 60_000
"""Moves that `flood` may try for each second of thinking."""
LEAST_FAR_WORK = 6000
STACKED_SHARE = 0.25
"""Of NEAR_WORK. The stacked games gain little from looking further."""
MOVE_COST = 1 / 32
"""In Patience's log odds: a longer plan must be better by so much for each further move."""

# A house rule may lead to these, and play can go on from them.
_PLAYABLE = ("no-fit", "too-high", "too-many-backs")


class _Plan(NamedTuple):
    path: list[State]
    exhausted: bool = False


def columns_hint(position: Columns, rules: Rules, think: float) -> ColumnsHint:
    for problem in problems(position, rules):
        if problem.code not in _PLAYABLE:
            raise CompanionError("bad-position", problem.message)
    if solitaire.is_won(position):
        return ColumnsHint("won", 1.0, say("The game is won."))
    if waiting := solitaire.waiting_columns(position):
        message = say("First say which tile is free in column {column}.", column=waiting[0] + 1)
        raise CompanionError("needs-tile", message)

    space = Space(position.game, rules)
    judge = evaluator(position.game, table_name(position.game, rules))
    start = space.encode(position)
    forgotten = sum(column.count(UNKNOWN) for column in position.columns)
    plan = _plan(space, judge, space.key(start), position.face_down + forgotten, think)
    if not plan.path:
        if plan.exhausted and not forgotten:
            message = say("The game is lost: no moves can turn another tile up or reach the goal.")
            return ColumnsHint("lost", 0.0, message)
        return ColumnsHint("playing", 0.0, say("No way forward was found, but there may be one."))

    moves = space.moves_along(start, plan.path)
    end = position
    for move in moves:
        end = solitaire.shift(end, move)
    chance = 1.0
    if not solitaire.is_won(end):
        estimate = judge.win_chance(judge.values(plan.path[-1:])[0], position.face_down)
        chance = min(max(round(estimate, 3), 0.001), 0.999)
    reason, steps = wording.reason(position, moves), wording.steps(position, moves)
    return ColumnsHint("playing", chance, reason, moves, steps)


def _plan(space: Space, judge: Evaluator, root: State, unknown: int, think: float) -> _Plan:
    """The best turn-up among those near, or else the first that can be found further off."""
    patience = space.game == PATIENCE
    near = Allowance(NEAR_WORK * think * (1 if patience else STACKED_SHARE), think)
    found = survey(space, root, near, can_win=not patience)
    if found.win:
        return _Plan(path_to(found.win, found.parents))
    if found.turn_ups:
        ends = list(found.turn_ups)
        if patience and unknown == 1:
            return _Plan(path_to(ends[0], found.parents))
        costs = {
            end: MOVE_COST * moves - value if patience else moves + value
            for (end, moves), value in zip(found.turn_ups.items(), judge.values(ends), strict=True)
        }
        return _Plan(path_to(min(ends, key=costs.__getitem__), found.parents))
    if found.complete:
        return _Plan([], exhausted=True)
    far = Allowance(max(FAR_WORK * think, LEAST_FAR_WORK), think)
    flooded = flood(space, root, _cover if patience else judge.values, far)
    # Getting nearer is advice only once all is face up: before, a plan must end in a turn-up.
    useful = flooded.arrived or not (unknown or flooded.complete)
    return _Plan(flooded.path if useful else [], flooded.complete)


def _cover(states: Sequence[State]) -> list[float]:
    """How deeply Patience's face-down tiles lie, the shallowest above all, and how little room."""
    heights = []
    for state in states:
        covers = [cover for column in state if (cover := least_moves(PATIENCE, 0, column))]
        heights.append(3.0 * min(covers, default=0) + sum(covers) - 2 * state.count(b""))
    return heights
