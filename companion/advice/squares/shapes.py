"""Where tiles can go, whatever their values. Sets of cells are bit masks.

The field is 9×9, which holds every 5×5 frame around its middle cell.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from companion.advice.squares.patterns import Array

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
    """In how many ways tiles can fill these cells of a frame."""
    if not empty:
        return 1
    first = empty & -empty
    partners = (first << 1 & NOT_LEFT & empty, first << 5 & empty)
    return sum(tilings(empty - first - partner) for partner in partners if partner)


def beside(cells: int) -> int:
    """The cells of a frame that share an edge with one of these."""
    return (cells << 1 & NOT_LEFT | cells >> 1 & NOT_RIGHT | cells << 5 | cells >> 5) & WHOLE_FRAME


class Shape(NamedTuple):
    """The filled cells of the field, and the frames that may still hold the square."""

    filled: int
    frames: tuple[int, ...]

    def plus(self, first: int, second: int) -> "Shape":
        tile = 1 << first | 1 << second
        frames = tuple(frame for frame in self.frames if not tile & ~FRAME_MASKS[frame])
        return Shape(self.filled | tile, frames)

    def empty_in(self, frame: int) -> int:
        corner = ~self.filled >> (FIELD * (frame // 5) + frame % 5)
        return sum((corner >> FIELD * row & 31) << 5 * row for row in range(5))


@lru_cache(maxsize=1024)
def slots(shape: Shape) -> tuple[tuple[int, int], ...]:
    """The pairs of cells that the next tile may take, each once."""
    return tuple(
        (first, second)
        for first, second, tile, border in _SLOTS
        if border & shape.filled
        and not tile & shape.filled
        and any(not tile & ~FRAME_MASKS[frame] for frame in shape.frames)
    )


class Outlook(NamedTuple):
    """The frames worth playing for, and for each: which empty cells a tile could still cover,
    which it could not, how many tilings there are, and which cells touch the layout.
    """

    can_finish: bool
    frames: list[int]
    open_cells: Array
    lost_cells: Array
    tiling_bits: Array
    in_reach: Array


@lru_cache(maxsize=1024)
def outlook(shape: Shape) -> Outlook:
    empties = {frame: shape.empty_in(frame) for frame in shape.frames}
    # A tile covers one cell of each colour of a chessboard.
    even = 0x1555555
    counts = {
        frame: tilings(empty) if 2 * (empty & even).bit_count() == empty.bit_count() else 0
        for frame, empty in empties.items()
    }
    fillable = [frame for frame in shape.frames if counts[frame]]
    frames = fillable or list(shape.frames)
    masks = [
        (empty & beside(empty), empty & ~beside(empty), empty & beside(WHOLE_FRAME - empty))
        for empty in map(empties.__getitem__, frames)
    ]
    cells = (np.array(masks)[:, :, None] >> np.arange(25) & 1).astype(np.float32)
    bits = np.array([min(counts[frame].bit_length(), 9) for frame in frames])
    return Outlook(bool(fillable), frames, cells[:, 0], cells[:, 1], bits, cells[:, 2])
