"""What a learner should see in a square: the places that spoil it, and what its lines need."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import product
from typing import Any

from companion.advice.squares.shapes import WHOLE_FRAME, beside, can_fill, is_balanced
from companion.rules import (
    HANDS,
    LINES,
    Cell,
    Hand,
    Placement,
    Rules,
    Square,
    domingo,
    hand_of,
    say,
)

MOST_MISSING = 2
"""A line that lacks more values than this could still become nearly anything."""


def _empties(cells: Collection[Cell], corners: Collection[Cell]) -> list[int]:
    """Return the empty cells of each 5×5 that holds all these cells, as bit masks."""
    return [
        WHOLE_FRAME - sum(1 << 5 * (row - top) + column - left for row, column in cells)
        for top, left in corners
        if all(0 <= row - top < 5 and 0 <= column - left < 5 for row, column in cells)
    ]


def unfillable_places(square: Square, rules: Rules = frozenset()) -> dict[Placement, str]:
    """Return the legal places after which the square could no longer be filled, with the reason.

    There are none once it is too late.
    """
    cells, corners = square.cells, domingo.boxes(square, rules)
    found: dict[Placement, str] = {}
    if not any(map(can_fill, _empties(cells, corners))):
        return {}
    for at in domingo.placements(square, rules):
        empties = _empties([*cells, *at], corners)
        if any(map(can_fill, empties)):
            continue
        balanced = list(filter(is_balanced, empties))
        if not balanced:
            found[at] = say(
                "The starting die would end up where tiles cannot fill the rest. "
                "Its row and column must add up to an even number."
            )
        elif all(empty & ~beside(empty) for empty in balanced):
            found[at] = say("This would wall in a single cell, which no tile can fill.")
        else:
            found[at] = say("This would leave a gap of a shape that tiles cannot fill.")
    return found


@dataclass(frozen=True)
class LineNeeds:
    """An open line's filled cells, and each hand that it can still make, best first.

    With a hand come the sets of values that would make it, each in rising order.
    """

    kind: str
    cells: tuple[Cell, ...]
    hands: tuple[tuple[Hand, tuple[tuple[int, ...], ...]], ...]

    def to_json(self) -> dict[str, Any]:
        hands = [
            {"hand": hand.name, "points": hand.points, "values": list(map(list, values))}
            for hand, values in self.hands
        ]
        return {"kind": self.kind, "cells": list(map(list, self.cells)), "hands": hands}


def line_needs(square: Square, rules: Rules = frozenset()) -> tuple[LineNeeds, ...]:
    """Say what each nearly full line needs. Diagonals count once the 5×5 is settled."""
    cells, corners = square.cells, domingo.boxes(square, rules)
    corners = tuple(c for c in corners if can_fill(*_empties(cells, [c]))) or corners
    found: dict[tuple[str, tuple[Cell, ...]], set[tuple[Hand | None, tuple[int, ...]]]] = {}
    for (top, left), line in product(corners, LINES):
        along = [(top + row, left + column) for row, column in line.cells]
        missing = [cell for cell in along if not cells.get(cell)]
        if not 0 < len(missing) <= MOST_MISSING or (line.kind == "diagonal" and corners[1:]):
            continue
        ways = found.setdefault((line.kind, tuple(c for c in along if c not in missing)), set())
        [empty] = _empties(cells, [(top, left)])
        if not any((empty & ~beside(empty)) >> 5 * row + column & 1 for row, column in line.cells):
            for values in product(range(1, 7), repeat=len(missing)):
                filled = cells | dict(zip(missing, values, strict=True))
                ways.add((hand_of([filled[cell] for cell in along], rules), tuple(sorted(values))))

    def by_hand(ways: set[Any]) -> tuple[Any, ...]:
        made = ((hand, tuple(sorted(v for each, v in ways if each == hand))) for hand in HANDS)
        return tuple((hand, values) for hand, values in made if values)

    return tuple(LineNeeds(kind, filled, by_hand(ways)) for (kind, filled), ways in found.items())
