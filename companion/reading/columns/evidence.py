"""A solitaire's columns as the picture shows them, before it is known which column each is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from companion.reading.stacks.heights import HeightGauge
from companion.rules import FACE_DOWN, tile_of
from companion.rules.positions import COLUMNS
from companion.vision import classes
from companion.vision.affine import Array
from companion.vision.plane import Plane
from companion.vision.reader import Cells

_FLOOR = 2e-5
"""The least chance of any reading of a half, since the reader is never beyond error."""
_UNEVEN = 0.25
"""The share by which the gaps between columns that are laid by hand usually differ."""
_OVERLAP = 0.65
"""The two crops of a tile overlap, so that together they count for this share of two."""
_UNDIVIDED = 5.0
"""The most that it costs for a back to be the 0-0: without a divider they look the same."""


@dataclass(frozen=True)
class Slot:
    """A place for one tile, with the cost of each thing that may lie there.

    `faces[a, b]` is for the tile whose half nearer the base, or further left, has `a` pips.
    """

    patches: Array
    faces: Array
    back: float
    empty: float
    hand: float

    @classmethod
    def of(cls, halves: Cells, hand: Array) -> "Slot":
        kinds = np.exp(halves.kinds)
        unknown = kinds[:, classes.HAND] / 10 + _FLOOR
        pips = kinds[:, :7] + unknown[:, None] + 0.005 * kinds[:, [classes.ASKEW]]
        backs = kinds[:, classes.BACK] + unknown + 0.05 * kinds[:, classes.ASKEW]
        bare = kinds[:, [classes.TABLE, classes.ASKEW, classes.LONE_DIE]] @ (1, 0.3, 1) + unknown
        faces, back, empty = np.outer(*pips), backs.prod(), bare.prod()
        shares = np.array([faces.sum(), back, empty]) ** _OVERLAP
        face_cost, back_cost, empty_cost = -np.log(shares / shares.sum())
        covered = float(np.sqrt(kinds[:, classes.HAND] * hand).max())
        costs = face_cost - np.log(faces / faces.sum())
        costs[0, 0] = min(costs[0, 0], back_cost + _UNDIVIDED)
        return cls(halves.patches, costs, float(back_cost), float(empty_cost), covered)

    def cost(self, entry: str | None, either_way: bool) -> float:
        """The cost of an entry lying here. None is no tile, and "?" any that is face up."""
        if entry is None:
            return self.empty
        if entry == FACE_DOWN:
            return self.back
        if (tile := tile_of(entry)) is None:
            return float(self.faces.min())
        return float(min(self.faces[tile], self.faces[tile[::-1]] if either_way else np.inf))

    @cached_property
    def least(self) -> float:
        return min(self.back, self.empty, float(self.faces.min()))

    @cached_property
    def least_without_blanks(self) -> float:
        return float(self.faces[1:, 1:].min())


@dataclass(frozen=True)
class DetectedColumn:
    """The slots from a column's base to beyond its free tile, or the one top of a stack.

    `x` is its place across the columns, in halves.
    """

    x: float
    slots: tuple[Slot, ...]


@dataclass(frozen=True)
class DetectedColumns:
    """`width` is a tile's across the columns, and `rightwards` their order's way in the picture."""

    columns: tuple[DetectedColumn, ...]
    width: float
    rightwards: Array
    stacked: bool = False
    plane: Plane | None = None
    """The plane of flat columns, which run along its y."""

    @cached_property
    def gauge(self) -> HeightGauge | None:
        if not (self.stacked and self.columns):
            return None
        tops = np.array([column.slots[0].patches for column in self.columns])
        return HeightGauge.of(tops, self.rightwards, np.array([c.x for c in self.columns]))

    def from_behind(self) -> "DetectedColumns":
        """The same stacks, counted from the other end of their row."""
        columns = tuple(replace(column, x=-column.x) for column in reversed(self.columns))
        return replace(self, columns=columns, rightwards=-self.rightwards)


def numberings(xs: Sequence[float], width: float) -> Iterator[tuple[float, tuple[int, ...]]]:
    """Each way to number detected columns, with the cost of their not being evenly spaced.

    >>> min(numberings([0, 1.2, 3.6, 4.8, 6, 7.2], 1))[1]
    (0, 1, 3, 4, 5, 6)
    """
    places = np.array(xs) - np.mean(xs)
    for numbers in combinations(range(COLUMNS), len(xs)):
        steps = np.array(numbers) - np.mean(numbers)
        pitch = max(0.1, float(steps @ places / (steps @ steps))) if len(xs) > 1 else width
        uneven = (np.diff(places) / pitch - np.diff(steps)) / _UNEVEN
        # Columns cannot overlap, and seldom lie more than a half apart.
        cramped, spread = max(0.0, 0.95 - pitch / width), max(0.0, pitch - width - 1)
        yield float(3 * np.log1p(uneven**2).sum() + 60 * cramped + spread), numbers
