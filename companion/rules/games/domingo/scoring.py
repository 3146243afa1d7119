"""Domingo's hands, lines, score and tie-break."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from companion.rules.messages import say
from companion.rules.options import Rules
from companion.rules.positions import SIDE, Square
from companion.rules.tiles import Cell


@dataclass(frozen=True)
class Hand:
    name: str
    title: str
    points: int


HANDS = (
    Hand("quintet", say("quintet"), 6),
    Hand("straight", say("straight"), 5),
    Hand("full-house", say("full house"), 4),
    Hand("quartet", say("quartet"), 3),
    Hand("two-pair", say("two pair"), 2),
    Hand("trio", say("trio"), 1),
)
"""Best first, which is also the order of the tie-break."""

_QUINTET, _STRAIGHT, _FULL_HOUSE, _QUARTET, _TWO_PAIR, _TRIO = HANDS
_BY_SHAPE: dict[tuple[int, ...], Hand] = {
    (5,): _QUINTET,
    (2, 3): _FULL_HOUSE,
    (1, 4): _QUARTET,
    (1, 2, 2): _TWO_PAIR,
    (1, 1, 3): _TRIO,
}
_RUNS = ([1, 2, 3, 4, 5], [2, 3, 4, 5, 6])


@dataclass(frozen=True)
class Line:
    """`kind` is row, column or diagonal. Numbers count from 1; diagonal 1 starts top left."""

    kind: str
    number: int
    title: str
    cells: tuple[Cell, ...]


_ALONG = range(SIDE)
LINES = (
    *(
        Line("row", k + 1, say("row {number}", number=k + 1), tuple((k, n) for n in _ALONG))
        for k in _ALONG
    ),
    *(
        Line("column", k + 1, say("column {number}", number=k + 1), tuple((n, k) for n in _ALONG))
        for k in _ALONG
    ),
    Line("diagonal", 1, say("diagonal from top left"), tuple((n, n) for n in _ALONG)),
    Line("diagonal", 2, say("diagonal from top right"), tuple((n, SIDE - 1 - n) for n in _ALONG)),
)


def hand_of(values: Sequence[int | None], rules: Rules = frozenset()) -> Hand | None:
    """The hand of a line's five values. An empty cell or a bare blank leaves it without one.

    >>> hand_of([2, 6, 2, 6, 2]).name
    'full-house'
    """
    known = [value for value in values if value]
    if len(known) != SIDE:
        return None
    if sorted(known) in _RUNS:
        in_order = known in _RUNS or known[::-1] in _RUNS
        return _STRAIGHT if in_order or "ordered-straights" not in rules else None
    return _BY_SHAPE.get(tuple(sorted(Counter(known).values())))


@dataclass(frozen=True)
class ScoredLine:
    line: Line
    values: tuple[int | None, ...]
    hand: Hand | None

    @property
    def points(self) -> int:
        return self.hand.points if self.hand else 0

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.line.kind,
            "number": self.line.number,
            "cells": [list(cell) for cell in self.line.cells],
            "values": list(self.values),
            "hand": self.hand.name if self.hand else None,
            "points": self.points,
        }


@dataclass(frozen=True)
class Score:
    """All twelve lines, scoring or not."""

    lines: tuple[ScoredLine, ...]

    @property
    def total(self) -> int:
        return sum(line.points for line in self.lines)

    @property
    def counts(self) -> tuple[int, ...]:
        """How often each of HANDS was made."""
        return tuple(sum(line.hand == hand for line in self.lines) for hand in HANDS)

    def to_json(self) -> dict[str, Any]:
        return {"score": self.total, "lines": [line.to_json() for line in self.lines]}


def score(square: Square, rules: Rules = frozenset()) -> Score:
    """Score a square, finished or not. Lines count from the top left of its grid."""
    cells = square.cells
    values = [tuple(cells.get(cell) for cell in line.cells) for line in LINES]
    return Score(
        tuple(
            ScoredLine(line, along, hand_of(along, rules))
            for line, along in zip(LINES, values, strict=True)
        )
    )


@dataclass(frozen=True)
class Standing:
    """`player` indexes the scores given. `decided_by` is the hand that broke a tie on points."""

    player: int
    place: int
    decided_by: Hand | None = None
    shared: bool = False


def standings(scores: Sequence[Score]) -> tuple[Standing, ...]:
    """The players, best first. Equal on points and on every hand, they share a place."""
    keys = [(each.total, each.counts) for each in scores]
    ranked = sorted(set(keys), reverse=True)

    def standing(player: int) -> Standing:
        key = total, counts = keys[player]
        rank = ranked.index(key)
        # Name what keeps a player ahead of the next, or else what put them behind.
        beside = ranked[rank + 1 : rank + 2] + ranked[max(rank - 1, 0) : rank]
        deciding = (
            hand
            for other_total, other_counts in beside
            for hand, mine, theirs in zip(HANDS, counts, other_counts, strict=True)
            if other_total == total and mine != theirs
        )
        place = 1 + sum(other > key for other in keys)
        return Standing(player, place, next(deciding, None), keys.count(key) > 1)

    return tuple(sorted(map(standing, range(len(keys))), key=lambda each: each.place))
