"""A game looked at again, turn by turn, by what the player could know at each turn."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Literal, NamedTuple

from companion.advice.castle_rock.hints import castle_rock_hint, chances
from companion.advice.luzon import luzon_hint
from companion.advice.plans import Planner, forgotten_tiles
from companion.advice.results import ColumnsHint
from companion.advice.squares.hints import review
from companion.rules import (
    FACE_DOWN,
    UNKNOWN,
    Cell,
    Columns,
    DrawNext,
    Lay,
    Move,
    Position,
    Remove,
    Row,
    Rules,
    Square,
    Tile,
    columns,
    game_of,
    say,
    score,
)

THINK = 0.1
"""Each turn is thought about for this many seconds, so that a whole game takes about one."""


class Decision(NamedTuple):
    """A move of the player, and the position as they knew it. `gone` is as for `hint`."""

    position: Any
    move: Any
    gone: Sequence[Tile] = ()


@dataclass(frozen=True)
class TurnReview:
    """One tile laid, or the moves up to one turn-up, beside those of the hint.

    `index` is that of its first decision. `expected` is what the hint's moves promised, and `cost`
    what the player's gave up. `luck` is what chance added afterwards. `marked` are the cells of
    the line that `why` speaks of.
    """

    index: int
    position: Position
    played: tuple[Any, ...]
    best: tuple[Any, ...]
    expected: float
    cost: float
    why: str
    marked: tuple[Cell, ...] = ()
    luck: float = 0.0


@dataclass(frozen=True)
class GameReview:
    """`result` is `expected`, plus `luck`, less `cost`. Moves count as negative: more is better."""

    unit: Literal["points", "chance", "moves"]
    turns: tuple[TurnReview, ...]
    result: float

    @property
    def expected(self) -> float:
        return self.turns[0].expected if self.turns else self.result

    @property
    def cost(self) -> float:
        return sum(turn.cost for turn in self.turns)

    @property
    def luck(self) -> float:
        return sum(turn.luck for turn in self.turns)

    @property
    def worst_first(self) -> tuple[TurnReview, ...]:
        return tuple(sorted(self.turns, key=lambda turn: -turn.cost))


def _with_luck(turns: Iterable[TurnReview], result: float) -> tuple[TurnReview, ...]:
    """Luck is whatever changed between the end of one turn and the start of the next."""
    found = list(turns)
    nexts = [*(turn.expected for turn in found[1:]), result]
    pairs = zip(found, nexts, strict=False)
    return tuple(replace(turn, luck=after - (turn.expected - turn.cost)) for turn, after in pairs)


def review_square(decisions: Sequence[Decision], end: Square, rules: Rules) -> GameReview:
    def turn(index: int) -> TurnReview:
        square, move, gone = decisions[index]
        each = review(square, move.at, rules, THINK, gone)
        best, expected = (Lay(each.best.place),), each.best.expected_score
        return TurnReview(index, square, (move,), best, expected, each.cost, each.why, each.marked)

    total = score(end, rules).total
    return GameReview("points", _with_luck(map(turn, range(len(decisions))), total), total)


def review_luzon(decisions: Sequence[Decision], end: Columns, rules: Rules) -> GameReview:
    """Nothing is left to chance, so at most one move costs anything, and that one costs all."""
    turns = []
    for index, (position, move, _) in enumerate(decisions):
        before = luzon_hint(position, rules, THINK)
        after = luzon_hint(game_of(position).apply(position, move), rules, THINK)
        turns.append(_judged(index, position, (move,), before, after.win_chance))
    result = _last_chance(luzon_hint, end, rules, turns)
    return GameReview("chance", _with_luck(turns, result), result)


def review_castle_rock(decisions: Sequence[Decision], end: Row, rules: Rules) -> GameReview:
    """Only a removal can cost anything, so draws that follow one another are one turn."""
    turns: list[TurnReview] = []
    for index, (position, move, _) in enumerate(decisions):
        if turns and move == turns[-1].played[-1] == DrawNext():
            turns[-1] = replace(turns[-1], played=(*turns[-1].played, move))
            continue
        before = castle_rock_hint(position, rules, THINK)
        best, removals = chances(position)
        taken = set(move.entries if isinstance(move, Remove) else ())
        cost = sum(best - share for each, share in removals.items() if set(each.entries) == taken)
        turns.append(_judged(index, position, (move,), before, max(before.win_chance - cost, 0)))
    result = _last_chance(castle_rock_hint, end, rules, turns)
    return GameReview("chance", _with_luck(turns, result), result)


def _last_chance(
    hint: Callable[..., ColumnsHint], end: Position, rules: Rules, turns: list[TurnReview]
) -> float:
    """Where the game stops at a tile that is not known, its chance is what the last move left."""
    if turns and game_of(end).chances(end, rules):
        return turns[-1].expected - turns[-1].cost
    return hint(end, rules, THINK).win_chance


def _judged(
    index: int, position: Position, played: tuple[Any, ...], hint: ColumnsHint, after: float
) -> TurnReview:
    """Set a move beside a hint that is the best play. `after` is the chance that the move left."""
    why = say("This was as good as the hint.")
    if hint.status == "lost":
        why = say("The game could not be won, whatever you played.")
    elif after < hint.win_chance and hint.moves == (DrawNext(),):
        why = say("Tiles that were still to come might have needed what was removed.")
    elif after < hint.win_chance:
        why = say("After this, the game could no longer be won.")
    best = hint.moves[:1] or played
    return TurnReview(index, position, played, best, hint.win_chance, hint.win_chance - after, why)


def review_plans(
    planner: Planner, decisions: Sequence[Decision], end: Columns, rules: Rules
) -> GameReview:
    move_cost = planner.unit == "moves"

    def worth(position: Columns) -> float:
        """Return the value after a turn, or else that of the hint's turn from here."""
        if game_of(position).status(position, rules) == "won":
            return 0.0 if move_cost else 1.0
        if columns.waiting_columns(position):
            return planner.worth(position, rules)
        if moves := planner.plan(position, rules, THINK).moves:
            return worth(reduce(columns.shift, moves, position)) - move_cost * len(moves)
        return planner.worth(position, rules) if move_cost else 0.0

    turns = []
    for index, played in _turns(decisions):
        start = decisions[index].position
        best = planner.plan(start, rules, THINK).moves
        mine, hinted = (reduce(columns.shift, moves, start) for moves in (played, best))
        got = worth(mine) - move_cost * (index + len(played))
        expected = max(worth(hinted) - move_cost * (index + len(best)), got)
        is_stuck = not forgotten_tiles(mine) and planner.plan(mine, rules, THINK).is_hopeless
        is_close = expected - got < planner.margin
        why = _why(mine, hinted, len(played) - len(best), is_close, is_stuck)
        turns.append(TurnReview(index, start, played, best, expected, expected - got, why))
    result = worth(end) - move_cost * len(decisions)
    return GameReview(planner.unit, _with_luck(turns, result), result)


def _turns(decisions: Sequence[Decision]) -> Iterator[tuple[int, tuple[Move, ...]]]:
    """Yield each run of moves with nothing between them, such as a turn-up or a correction."""
    first = 0
    for index, (position, move, _) in enumerate(decisions, 1):
        if index == len(decisions) or decisions[index].position != columns.shift(position, move):
            yield first, tuple(each.move for each in decisions[first:index])
            first = index


def _why(mine: Columns, hinted: Columns, detour: int, is_close: bool, is_stuck: bool) -> str:
    """Name a plain difference between where the player's moves led and where the hint's do."""

    def covering(position: Columns) -> int:
        hiding = (pile for pile in position.columns if FACE_DOWN in pile)
        return sum(entry not in (FACE_DOWN, UNKNOWN) for pile in hiding for entry in pile)

    turned = columns.waiting_columns(hinted)
    if is_close:
        return say("This was as good as the hint.")
    if is_stuck:
        return say("After this, the game could no longer be won.")
    if turned and turned != columns.waiting_columns(mine):
        return say("It was better to turn up a tile in column {column}.", column=turned[0] + 1)
    if hinted.columns.count(()) > mine.columns.count(()):
        return say("The hint leaves a column empty, to be used later.")
    if covering(hinted) < covering(mine):
        return say("The hint leaves fewer tiles on top of the face-down ones.")
    if detour > 0:
        return say("The hint gets as far in fewer moves.")
    return say("The hint leaves the tiles better placed for what may come.")
