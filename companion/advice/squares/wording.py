"""Which lines a placement helps, and how to say so."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from companion.advice.squares.lines import LINE_CELLS, PLACE_VALUES, line_tables
from companion.advice.weights import Array
from companion.rules import LINES, Cell, Hand, Line, Rules, hand_of, say

LEAST_GAIN = 0.2
"""A line is named if its prospects rise by this many points. Less is not worth a word."""


class LineChange(NamedTuple):
    """A line's new prospects. `line` is numbered as the player sees it; `cells` are in the grid."""

    gain: float
    line: Line
    hand: Hand | None
    cells: tuple[Cell, ...]


def changed_lines(before: Array, after: Array, corner: Cell, rules: Rules) -> list[LineChange]:
    """Return the lines that a tile lies in, from a frame's values before and after each roll."""
    worth, found = line_tables("ordered-straights" in rules).prospects, []
    top, left = np.argwhere(after[0].reshape(5, 5)).min(axis=0)
    for k, line in enumerate(LINES):
        was, now = before[LINE_CELLS[k]], after[:, LINE_CELLS[k]]
        if was.tolist() == now[0].tolist():
            continue
        gain = float(worth[now @ PLACE_VALUES].mean() - worth[was @ PLACE_VALUES])
        hands = {hand_of(values, rules) for values in now.tolist()}
        hand = hands.pop() if len(hands) == 1 else None
        seen_as = LINES[k - {"row": top, "column": left}.get(line.kind, 0)]
        cells = tuple((corner[0] + row, corner[1] + column) for row, column in line.cells)
        found.append(LineChange(gain, seen_as, hand, cells))
    return found


def most_helped(changes: Sequence[LineChange]) -> list[LineChange]:
    helped = (each for each in changes if each.hand or each.gain >= LEAST_GAIN)
    return sorted(helped, key=lambda each: (each.hand is None, -each.gain))[:3]


def why_worse(
    chosen: Sequence[LineChange], best: Sequence[LineChange]
) -> tuple[str, tuple[Cell, ...]]:
    """Say which line fares worst at the chosen place beside the best one, and give its cells."""
    mine, theirs = ({each.cells: each for each in changes} for changes in (chosen, best))

    def shortfall(cells: tuple[Cell, ...]) -> float:
        return sum(
            sign * side[cells].gain for sign, side in ((1, theirs), (-1, mine)) if cells in side
        )

    cells = max([*mine, *theirs], key=shortfall)
    if shortfall(cells) < LEAST_GAIN:
        return say("The hint leaves the tiles better placed for what may come."), ()
    if cells in theirs and (hand := theirs[cells].hand):
        return say("The hint scores in the marked line ({hand}).", hand=hand.title), cells
    if cells in mine and mine[cells].gain <= -LEAST_GAIN:
        return say("This hurt the chances of the marked line."), cells
    return say("The hint does more for the marked line."), cells


def reason(helps: Sequence[LineChange], can_finish: bool, could_finish: bool) -> str:
    """Say why a place is good. `could_finish` is whether the square could be filled before."""
    if could_finish and not can_finish:
        return say("Careful: after this, the square cannot be finished.")
    if not helps:
        return say("This keeps the other lines open.")
    _, line, hand, _ = helps[0]
    titles = [each.line.title for each in helps]
    if hand and len(helps) > 1:
        return say(
            "This scores in {line} ({hand}), and helps {other}.",
            line=line.title,
            hand=hand.title,
            other=titles[1],
        )
    if hand:
        return say("This scores in {line} ({hand}).", line=line.title, hand=hand.title)
    if len(helps) > 1:
        return say("This helps {line} and {other}.", line=titles[0], other=titles[1])
    return say("This helps {line}.", line=titles[0])
