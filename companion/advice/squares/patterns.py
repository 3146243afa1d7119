"""The classes of a Domingo line, and the layout of the weights that value them.

A pattern is a line's five values, 0 for empty, read as a number in base 7.
"""

from functools import cache
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.rules import LINES, hand_of

Array = NDArray[Any]

LINE_CELLS = np.array([[5 * row + column for row, column in line.cells] for line in LINES])
LINE_KINDS = np.array([0, 1, 2, 1, 0, 0, 1, 2, 1, 0, 3, 3])
"""Outer, inner, middle or diagonal."""
PLACE_VALUES = 7 ** np.arange(5)
HOPELESS = int(PLACE_VALUES @ [1, 1, 2, 3, 4])
"""Stands in for a line through a cell that no tile can reach."""

CLASSES = 19 * 3
WISHES = CLASSES * 5 * 2

# A stage's row of weights has these parts, in this order.
BASE = 0
"""By a line's class: how its values repeat, and how many straights it may still become."""
SPOT = BASE + CLASSES
"""By its class, its kind, and which of its cells are empty."""
SUPPLY = SPOT + 4 * 32 * CLASSES
"""By what a number would do for a line, times how plentiful that number is in the stock."""
WISH = SUPPLY + WISHES
"""The same, summed over the lines through an empty cell, and squared: crossing needs agree."""
RIVAL = WISH + WISHES
"""The same, summed over all lines, and squared as a loss: lines compete for a number."""
BESIDE = RIVAL + WISHES
"""Added to a cell's sum where the number would match."""
RISK = BESIDE + 1
"""Times the chance that the next tile matches nothing."""
TILINGS = RISK + 1
"""By the number of bits in the count of ways to fill the frame."""
CHOICE = TILINGS + 10
"""By the number of frames that are still open."""
REACH = CHOICE + 26
"""By the number of empty cells that touch the layout."""
STAKE = REACH + 25
"""Times a cell's squared wishes: by its open neighbours, and whether it touches the layout."""
CLUSTER = STAKE + 10
"""Times those, and times its neighbours' or its own: a poor tile needs two cells of no account."""
ROW = CLUSTER + 2

STAGES = 13
"""By tiles laid. As many again follow, for squares that can no longer be filled."""
SOFTNESS = 0.6
"""Of the maximum over frames, in points."""


class Patterns(NamedTuple):
    """Each is indexed by pattern; `wishes` then by number, from 0 for a one."""

    points: Array
    classes: Array
    spots: Array
    wishes: Array


@cache
def patterns(ordered_straights: bool) -> Patterns:
    values = np.arange(7**5)[:, None] // PLACE_VALUES % 7
    holds = values[:, :, None] == np.arange(1, 7)
    counts, empty = holds.sum(axis=1), values == 0

    straights = np.zeros(len(values), int)
    continues = np.zeros(counts.shape, bool)
    for run in ([1, 2, 3, 4, 5], [2, 3, 4, 5, 6]):
        wanted = np.isin(np.arange(1, 7), run)
        if ordered_straights:
            possible = (empty | (values == run)).all(1) | (empty | (values == run[::-1])).all(1)
        else:
            possible = (counts <= wanted).all(axis=1)
        straights += possible
        continues |= possible[:, None] & wanted & (counts == 0)

    _, repeats = np.unique(np.sort(counts) @ 6 ** np.arange(6), return_inverse=True)
    classes = repeats * 3 + straights
    by_repeats = np.zeros(CLASSES // 3)
    for line in combinations_with_replacement(range(1, 6), 5):
        if len(set(line)) < 5 and (hand := hand_of(line)):
            by_repeats[repeats[PLACE_VALUES @ line]] = hand.points
    straight = hand_of([1, 2, 3, 4, 5])
    assert straight
    points = by_repeats[repeats] + straight.points * (straights > 0) * ~empty.any(axis=1)

    bits = 2 ** np.arange(5)
    gaps = np.minimum(empty @ bits, empty @ bits[::-1])
    wishes = (classes[:, None] * 5 + np.minimum(counts, 4)) * 2 + continues
    return Patterns(
        points.astype(np.float32),
        classes.astype(np.int16),
        (gaps * CLASSES + classes).astype(np.int16),
        wishes.astype(np.int16),
    )
