"""What the network is told about a Domingo line, looked up by the line's pattern.

A pattern is a line's five values, 0 for an empty cell, read as a number in base 7.
"""

from functools import cache
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from companion.advice.weights import Array
from companion.rules import LINES, hand_of

LINE_CELLS = np.array([[5 * row + column for row, column in line.cells] for line in LINES])
PLACE_VALUES = 7 ** np.arange(5)
HOPELESS = int(PLACE_VALUES @ [1, 1, 2, 3, 4])
"""This pattern, which scores nothing, stands in for a line through a cell that is walled in."""

_REPEATS = 13
"""Up to four values can repeat in twelve ways, and all full lines count as a thirteenth."""
LINE_CLASSES = _REPEATS + 5 * 3
NEED_CLASSES = 2 * (_REPEATS * 5 + 5 * 3 * 4)


class LineTables(NamedTuple):
    """Each table is indexed by pattern.

    `prospects` are the points that a line would average if dice filled it. `classes` tell how its
    values repeat, or how near it is to a straight. `needs` are indexed further by a cell of the
    line and a number, and tell what that number would do there; they are odd beside an empty cell.
    """

    points: Array
    prospects: Array
    classes: Array
    needs: Array


@cache
def line_tables(ordered_straights: bool) -> LineTables:
    values = np.arange(7**5)[:, None] // PLACE_VALUES % 7
    numbers, empty = np.arange(1, 7), values == 0
    counts, filled = (values[:, :, None] == numbers).sum(axis=1), 5 - empty.sum(axis=1)

    straights, continues = np.zeros(len(values), int), np.zeros((len(values), 5, 6), np.uint8)
    for run in ([1, 2, 3, 4, 5], [2, 3, 4, 5, 6]):
        for order in (run, run[::-1]) if ordered_straights else (run,):
            if ordered_straights:
                wanted = np.array(order)[:, None] == numbers
                possible = (empty | (values == order)).all(axis=1)
            else:
                wanted = np.isin(numbers, run)
                possible = (counts <= wanted).all(axis=1)
            straights += possible
            continues[possible] += wanted

    shapes = np.sort(counts) @ 6 ** np.arange(6)
    points = np.zeros(len(values), np.float32)
    full_lines = combinations_with_replacement(range(1, 6), 5)
    for shape, line in {shapes[PLACE_VALUES @ line]: line for line in full_lines}.items():
        if hand := hand_of(line):
            points[(shapes == shape) & ((straights > 0) | (len(set(line)) < 5))] = hand.points
    prospects = points.reshape([7] * 5).copy()
    for axis in range(5):
        along = np.moveaxis(prospects, axis, 0)
        along[0] = along[1:].mean(axis=0)

    repeats = np.unique(np.where(filled < 5, shapes, -1), return_inverse=True)[1]
    hopeful = (straights > 0) & (filled < 5)
    nearness = 3 * filled + (2 if ordered_straights else straights - 1)
    for_repeats = (5 * repeats[:, None] + np.minimum(counts, 4)).astype(np.uint8)[:, None]
    for_straight = np.where(counts[:, None] > 0, 3, np.minimum(continues, 2))
    for_straight += (5 * _REPEATS + 4 * nearness).astype(np.uint8)[:, None, None]
    gaps = np.pad(empty, ((0, 0), (1, 1)))
    needs = 2 * np.where(hopeful[:, None, None], for_straight, for_repeats)
    needs += (gaps[:, :-2] | gaps[:, 2:])[:, :, None]
    classes = np.where(hopeful, _REPEATS + nearness, repeats).astype(np.uint8)
    return LineTables(points, prospects.ravel(), classes, needs)
