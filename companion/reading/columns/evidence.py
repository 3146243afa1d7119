"""A solitaire's columns as the picture shows them, before it is known which column each is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from companion.rules import FACE_DOWN, tile_of
from companion.rules.positions import COLUMNS
from companion.vision import classes
from companion.vision.affine import Array
from companion.vision.plane import Plane
from companion.vision.reader import Cells

EVEN_SPOTS = np.arange(COLUMNS, dtype=float)
_FLOOR = 2e-5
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
        # The two crops overlap, so together they say less of what kind of thing this is than twice.
        shares = np.array([faces.sum(), back, empty]) ** 0.65
        face_cost, back_cost, empty_cost = -np.log(shares / shares.sum())
        covered = float(np.sqrt(kinds[:, classes.HAND] * hand).max())
        costs = face_cost - np.log(faces / faces.sum())
        costs[0, 0] = min(costs[0, 0], back_cost + _UNDIVIDED)
        return cls(halves.patches, costs, float(back_cost), float(empty_cost), covered)

    def cost(self, entry: str | None, either_way: bool) -> float:
        """Of a column's entry lying here. None is no tile, and "?" any that is face up."""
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
    """Slots from the base to beyond the free tile. A stack has one, and a guess at its height."""

    x: float
    slots: tuple[Slot, ...]
    height: float = 0.0


@dataclass(frozen=True)
class DetectedColumns:
    """`width` is a tile's across the lanes, and `rightwards` their order's way in the picture."""

    columns: tuple[DetectedColumn, ...]
    width: float
    rightwards: Array
    stacked: bool = False
    plane: Plane | None = None
    """That of flat columns, which run along its y."""


def numberings(
    xs: Sequence[float], width: float, spots: Array = EVEN_SPOTS
) -> Iterator[tuple[float, tuple[int, ...]]]:
    """Each way to number lanes as columns, with the cost of their not lying at those `spots`.

    >>> min(numberings([0, 1.2, 3.6, 4.8, 6, 7.2], 1))[1]
    (0, 1, 3, 4, 5, 6)
    """
    places = np.array(xs) - np.mean(xs)
    for numbers in combinations(range(COLUMNS), len(xs)):
        steps = spots[list(numbers)] - spots[list(numbers)].mean()
        pitch = max(0.1, float(steps @ places / (steps @ steps))) if len(xs) > 1 else width
        uneven = (np.diff(places) / pitch - np.diff(steps)) / 0.25
        cramped, spread = max(0.0, 0.95 - pitch / width), max(0.0, pitch - width - 1)
        yield float(3 * np.log1p(uneven**2).sum() + 60 * cramped + spread), numbers


def spots_after(spots: Array, xs: Sequence[float], numbers: Sequence[int]) -> Array:
    """Where the columns lie, moved towards where these lanes were seen. Few space them evenly."""
    spots, seen = spots.copy(), list(numbers)
    if len(seen) > 2:
        fitted = np.polyval(np.polyfit(xs, spots[seen], 1), xs)
        spots[seen] += (fitted - spots[seen]) / 2
    return np.asarray(spots.clip(EVEN_SPOTS - 0.45, EVEN_SPOTS + 0.45))
