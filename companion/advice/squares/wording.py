"""Which lines a placement helps, and how to say so."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from companion.advice.squares.patterns import PLACE_VALUES, Array, patterns
from companion.rules import LINES, Cell, Hand, Line, Rules, hand_of, say

LEAST_GAIN = 0.2
"""In points that a line would score if chance filled it."""


class Help(NamedTuple):
    """`line` is numbered as the player will see it; `cells` are in the frame."""

    gain: float
    line: Line
    hand: Hand | None
    cells: tuple[Cell, ...]


@cache
def prospects(ordered_straights: bool) -> Array:
    """What each pattern would score, on average, if dice filled its empty cells."""
    means = patterns(ordered_straights).points.reshape([7] * 5).copy()
    for axis in range(5):
        along = np.moveaxis(means, axis, 0)
        along[0] = along[1:].mean(axis=0)
    return means.ravel()


def helped_lines(before: Array, after: Array, rules: Rules) -> list[Help]:
    """Up to three, best first, from a frame's 5×5 values before and after each possible roll."""
    worth, found = prospects("ordered-straights" in rules), []
    top, left = np.argwhere(after[0]).min(axis=0)
    for k, line in enumerate(LINES):
        rows, columns = np.transpose(line.cells)
        was, now = before[rows, columns], after[:, rows, columns]
        gain = float(worth[now @ PLACE_VALUES].mean() - worth[was @ PLACE_VALUES])
        hands = {hand_of(values, rules) for values in now.tolist()}
        hand = hands.pop() if len(hands) == 1 and not was.all() else None
        if hand or gain >= LEAST_GAIN:
            seen_as = LINES[k - {"row": top, "column": left}.get(line.kind, 0)]
            found.append(Help(gain, seen_as, hand, line.cells))
    return sorted(found, key=lambda each: (each.hand is None, -each.gain))[:3]


def reason(helps: Sequence[Help], can_finish: bool, could_finish: bool) -> str:
    """`could_finish` is whether the square could be filled before this tile."""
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
