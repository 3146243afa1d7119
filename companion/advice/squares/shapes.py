"""Where tiles can go, whatever their values. Sets of cells are bit masks.

A frame is a 5×5 that the finished square may come to fill. The field is 9×9, which holds all 25
frames around its middle cell. A slot is a pair of empty cells that a tile could cover.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

FIELD = 9
FRAME_CELLS = np.array(
    [
        [FIELD * (top + row) + left + column for row in range(5) for column in range(5)]
        for top in range(5)
        for left in range(5)
    ]
)
FRAME_MASKS = tuple(sum(1 << cell for cell in cells) for cells in FRAME_CELLS.tolist())
WHOLE_FRAME = 2**25 - 1
NOT_LEFT = WHOLE_FRAME - 0b00001_00001_00001_00001_00001
NOT_RIGHT = NOT_LEFT >> 1
_EVEN = 0x1555555


def _around(cell: int) -> list[int]:
    row, column = divmod(cell, FIELD)
    steps = ((row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column))
    return [FIELD * r + c for r, c in steps if 0 <= r < FIELD and 0 <= c < FIELD]


AROUND = tuple(_around(cell) for cell in range(FIELD * FIELD))
_SLOTS = tuple(
    (first, second, 1 << first | 1 << second, sum(1 << n for n in AROUND[first] + AROUND[second]))
    for first in range(FIELD * FIELD)
    for second in AROUND[first]
    if first < second
)


@lru_cache(maxsize=100_000)
def tilings(empty: int) -> int:
    """Count the ways in which tiles can fill these cells of a frame."""
    if not empty:
        return 1
    first = empty & -empty
    partners = (first << 1 & NOT_LEFT & empty, first << 5 & empty)
    return sum(tilings(empty - first - partner) for partner in partners if partner)


def beside(cells: int) -> int:
    """Return the cells of a frame that share an edge with one of these."""
    return (cells << 1 & NOT_LEFT | cells >> 1 & NOT_RIGHT | cells << 5 | cells >> 5) & WHOLE_FRAME


class Shape(NamedTuple):
    """The filled cells of the field, and the frames that may still hold the square."""

    filled: int
    frames: tuple[int, ...]

    def plus(self, first: int, second: int) -> "Shape":
        tile = 1 << first | 1 << second
        frames = tuple(frame for frame in self.frames if not tile & ~FRAME_MASKS[frame])
        return Shape(self.filled | tile, frames)

    @property
    def tiles_left(self) -> int:
        return (25 - self.filled.bit_count()) // 2

    def empty_in(self, frame: int) -> int:
        corner = ~self.filled >> (FIELD * (frame // 5) + frame % 5)
        return (
            corner & 31
            | corner >> 4 & 31 << 5
            | corner >> 8 & 31 << 10
            | corner >> 12 & 31 << 15
            | corner >> 16 & 31 << 20
        )


@lru_cache(maxsize=1024)
def slots(shape: Shape) -> tuple[tuple[int, int], ...]:
    """Return the slots that the next tile may take."""
    return tuple(
        (first, second)
        for first, second, tile, border in _SLOTS
        if border & shape.filled
        and not tile & shape.filled
        and any(not tile & ~FRAME_MASKS[frame] for frame in shape.frames)
    )


class Outlook(NamedTuple):
    """The frames worth playing for, which are those that can be filled if there are any."""

    can_finish: bool
    frames: tuple[int, ...]


@lru_cache(maxsize=4096)
def outlook(shape: Shape) -> Outlook:
    fillable = tuple(frame for frame in shape.frames if can_fill(shape.empty_in(frame)))
    return Outlook(bool(fillable), fillable or shape.frames)


def is_balanced(empty: int) -> bool:
    """Tell whether a chessboard's two colours are equally common, as under any set of tiles."""
    return 2 * (empty & _EVEN).bit_count() == empty.bit_count()


def can_fill(empty: int) -> bool:
    return is_balanced(empty) and tilings(empty) > 0
