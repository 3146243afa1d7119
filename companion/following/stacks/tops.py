"""Where each stack's top was and how it looked, and where it is after a bump."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from companion.following.looks import look_at, still_shows
from companion.reading.stacks.heights import THICKNESS
from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.pyramid import Pyramid

_RECOGNISED = 0.65
"""The correlation from which a top's pips are recognised in a bumped picture."""
_BUMP = 1.6
"""Halves by which a bump may move the picture."""
_LEAST_RECOGNISED = 3
"""Tops that must agree on a bump: two fix it, and a third checks them."""


@dataclass(frozen=True)
class Top:
    """`look` is that of the picture at `patches`, when the stack was `column`."""

    column: tuple[str, ...]
    patches: Array
    look: Array | None = None

    @classmethod
    def seen(cls, column: tuple[str, ...], patches: Array, pyramid: Pyramid) -> "Top":
        return cls(column, patches, look_at(pyramid, patches))

    @cached_property
    def step(self) -> Array:
        """The way in the picture to the top of a stack one tile higher."""
        return THICKNESS * affine.upwards(self.patches)

    def moved(self, way: Array) -> Array:
        patches = self.patches.copy()
        patches[:, :, 2] += way
        return patches

    def expected(self, column: tuple[str, ...]) -> "Top":
        """Where the top of another pile would be. One of the same height has only been renamed."""
        if len(column) == len(self.column):
            return replace(self, column=column)
        levels = max(len(column), 1) - max(len(self.column), 1)
        return Top(column, self.moved(levels * self.step))

    def is_untouched(self, pyramid: Pyramid) -> bool:
        return still_shows(pyramid, self.patches, self.look)


def _way_to_match(top: Top, before: Array, now: Array) -> Array | None:
    # Little but the pips, since every stack has the same outline.
    corners = affine.corners(affine.compose(top.patches, 0.75 * np.eye(2, 3))).reshape(-1, 2)
    reach = _BUMP * affine.spans(top.patches).max()
    low, high = corners.min(0).clip(0).astype(int), corners.max(0).clip(0).astype(int)
    start, end = (low - reach).clip(0).astype(int), (high + reach).astype(int)
    pattern = before[low[1] : high[1], low[0] : high[0]]
    if min(pattern.shape) < 8:
        return None
    scores = cv2.matchTemplate(
        now[start[1] : end[1], start[0] : end[0]], pattern, cv2.TM_CCOEFF_NORMED
    )
    _, score, _, at = cv2.minMaxLoc(scores)
    return np.asarray(start + at - low) if score > _RECOGNISED else None


def after_bump(tops: list[Top], before: Array, now: Array) -> list[Top] | None:
    """The tops where the camera now has them, if enough are recognised in these grey pictures."""
    ways = {k: _way_to_match(top, before, now) for k, top in enumerate(tops) if top.column}
    found = {k: way for k, way in ways.items() if way is not None}
    if len(found) < _LEAST_RECOGNISED:
        return None
    middles = np.array([top.patches[:, :, 2].mean(0) for top in tops], np.float32)
    old = middles[list(found)]
    slack = 0.25 * float(affine.spans(tops[0].patches).max())
    matrix, agree = cv2.estimateAffinePartial2D(
        old, old + np.array(list(found.values()), np.float32), ransacReprojThreshold=slack
    )
    if matrix is None or agree.sum() < _LEAST_RECOGNISED:
        return None
    return [replace(top, patches=affine.compose(matrix, top.patches), look=None) for top in tops]
