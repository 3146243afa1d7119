"""Which lines a placement helps, and how to say so."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from companion.advice.squares.lines import LINE_CELLS, PLACE_VALUES, line_tables
from companion.advice.weights import Array
from companion.rules import LINES, Cell, Hand, Line, Rules, hand_of, say

LEAST_GAIN = 0.2
"""A line is named if its prospects rise by this many points. Less is not worth a word."""


class Help(NamedTuple):
    """A line that gains. `line` is numbered as the player sees it; `cells` are in the frame."""

    gain: float
    line: Line
    hand: Hand | None
    cells: tuple[Cell, ...]


def helped_lines(before: Array, after: Array, rules: Rules) -> list[Help]:
    """Return the three lines that gain most, from a frame's values before and after each roll."""
    worth, found = line_tables("ordered-straights" in rules).prospects, []
    top, left = np.argwhere(after[0].reshape(5, 5)).min(axis=0)
    for k, line in enumerate(LINES):
        was, now = before[LINE_CELLS[k]], after[:, LINE_CELLS[k]]
        if was.tolist() == now[0].tolist():
            continue
        gain = float(worth[now @ PLACE_VALUES].mean() - worth[was @ PLACE_VALUES])
        hands = {hand_of(values, rules) for values in now.tolist()}
        hand = hands.pop() if len(hands) == 1 else None
        if hand or gain >= LEAST_GAIN:
            seen_as = LINES[k - {"row": top, "column": left}.get(line.kind, 0)]
            found.append(Help(gain, seen_as, hand, line.cells))
    return sorted(found, key=lambda each: (each.hand is None, -each.gain))[:3]


def reason(helps: Sequence[Help], can_finish: bool, could_finish: bool) -> str:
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
