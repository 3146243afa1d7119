"""How high stacks are, told from where their tops lie and how large they look."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from companion.rules import ALL_TILES
from companion.vision import affine
from companion.vision.affine import Array

THICKNESS = 0.36
"""A tile's usual thickness, in halves."""
_OUT_OF_LINE = 0.13
"""Halves by which a top usually lies off the line of its row, since stacks are built by hand."""
_ROW_SLANT = 0.04
"""Radians by which the row may run off the direction that the tiles' edges give."""
_GROWTH, _SIZE_NOISE = 0.02, 0.014
"""A top looks this share larger for each tile under it, and its size is measured to this share."""
_SIZE_TREND, _SIZE_BOW = 0.004, 0.0015
"""Perspective changes a size by this share for each half along the row, and for its square."""
_OTHER_SET = 0.25
"""The share by which another set or camera changes what one tile of height does."""
_TAILS = 6
"""Degrees of freedom of the errors: few, since now and then a top is found far from its place."""


@dataclass(frozen=True)
class HeightGauge:
    """Two measures of each stack's height in tiles, and the inverse covariance of their errors.

    Both know only differences: their level, and part of their slope, are unknown.
    """

    measures: tuple[tuple[Array, Array], ...]

    @classmethod
    def of(cls, tops: Array, rightwards: Array, along: Array) -> "HeightGauge":
        """`tops` holds two patches for each stack, and `along` its place in the row in halves."""
        patches, x = tops.reshape(-1, 2, 3), along - along.mean()
        across = np.array([-rightwards[1], rightwards[0]])
        rise = THICKNESS * float(affine.upwards(patches) @ across)
        # From straight above or from the row's end, height moves a top along the row or nowhere.
        rise = np.copysign(max(abs(rise), 0.01), rise)
        half = float(np.linalg.norm(across @ patches[:, :, :2], axis=1).mean())
        offsets = tops[..., 2].mean(1) @ across / rise
        by_place = _OUT_OF_LINE * half / rise, [_ROW_SLANT * half / rise * x]
        growths = np.log(affine.sizes(tops)).mean(1) / _GROWTH
        # A row that runs away from the camera shrinks along its length.
        recedes = abs(affine.upwards(patches) @ rightwards) / affine.sizes(patches).mean()
        trend = _SIZE_TREND + 0.05 * recedes
        by_size = _SIZE_NOISE / _GROWTH, [trend / _GROWTH * x, _SIZE_BOW / _GROWTH * x**2]
        return cls((_measure(offsets, *by_place), _measure(growths, *by_size)))

    def cost(self, heights: Sequence[int]) -> float:
        """Minus the logarithm of how well these heights fit, up to a constant."""
        tiles, cost = np.array(heights) - np.mean(heights), 0.0
        for values, weights in self.measures:
            # Part of an error that grows with the heights is put down to the set or the camera.
            error, slack = values - tiles, 1 + _OTHER_SET**2 * tiles @ weights @ tiles
            square = error @ weights @ error - (_OTHER_SET * error @ weights @ tiles) ** 2 / slack
            cost += (_TAILS + len(tiles) - 1) / 2 * np.log1p(square / _TAILS) + np.log(slack) / 2
        return float(cost)

    @cached_property
    def least(self) -> float:
        return self.cost(self.likeliest())

    def likeliest(self) -> tuple[int, ...]:
        """The heights that fit best, of those that use up the set."""
        count = len(self.measures[0][0])
        starts = (
            _shared_out(values) for values in (np.zeros(count), *(v for v, _ in self.measures))
        )
        best, steps = min(starts, key=self.cost), np.eye(count, dtype=int)
        while True:
            near = (tuple((best + up - down).tolist()) for up in steps for down in steps)
            better = min((heights for heights in near if min(heights) > 0), key=self.cost)
            if self.cost(better) >= self.cost(best):
                return best
            best = better


def _measure(values: Array, noise: float, drifts: list[Array]) -> tuple[Array, Array]:
    values = values - values.mean()
    unknowns = np.array([*drifts, np.full(len(values), 100.0)])
    return values, np.linalg.inv(noise**2 * np.eye(len(values)) + unknowns.T @ unknowns)


def _shared_out(differences: Array) -> tuple[int, ...]:
    """Whole heights of one tile or more that use up the set, and differ about so."""
    heights, wanted = (
        np.ones(len(differences), int),
        differences + len(ALL_TILES) / len(differences),
    )
    for _ in range(len(ALL_TILES) - len(heights)):
        heights[(wanted - heights).argmax()] += 1
    return tuple(heights.tolist())
