"""What a camera keeps of a flat layout: where its piles begin, and how each tile looked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from companion.following.bumps import bump_between
from companion.following.hands import shades
from companion.following.looks import grey, look_at, still_shows
from companion.reading.flat.spots import Spot
from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.pyramid import Pyramid

_ENOUGH_STILL = 3
"""So many untouched tiles with pips show that the camera has not moved."""
_AROUND = np.array([(x, y) for x in (-2, 0, 2) for y in (-1.5, 0, 1.5) if x or y])
"""Points on the table about a tile, in halves."""
_AS_BEFORE, _MOSTLY = 0.15, 0.6
"""The table is the same if its log brightness has changed by less at this share of the points."""
_MOST_METERED = 1.2
"""The log of the factor by which a camera's metering may change when the last tiles leave."""


@dataclass(frozen=True)
class Memory:
    """`tiles` has the empty places at the ends of the piles too."""

    marks: Array
    tiles: Sequence[tuple[Spot, Array]]
    picture: Array
    shades: Array

    @classmethod
    def of(cls, detections: Detections, marks: Array, tiles: Sequence[Spot]) -> "Memory":
        pyramid = detections.pyramid
        looks = [(replace(t, is_fresh=False), look_at(pyramid, t.halves)) for t in tiles]
        return cls(marks, looks, grey(pyramid), shades(detections))

    def recall(self, pyramid: Pyramid) -> tuple[Array, list[Spot]] | None:
        """Return the marks in this picture and the untouched tiles, if the table can be placed."""
        if pyramid.base.shape[:2] != self.picture.shape or not self.tiles:
            return None
        if still := _untouched(pyramid, self.tiles):
            return self.marks, still
        halves = np.concatenate([tile.halves for tile, _ in self.tiles])
        if not (bump := bump_between(self.picture, grey(pyramid), halves)):
            return None
        moved = [(replace(t, patch=bump.seen(t.patch[None])[0]), look) for t, look in self.tiles]
        still = _untouched(pyramid, moved)
        return (bump.seen(self.marks), still) if still else None

    def shows_same_table(self, detections: Detections) -> bool:
        """Return whether the table about the piles looks as it did, though the tiles have gone."""
        if (now := shades(detections)).shape != self.shades.shape:
            return False
        around = affine.shifted(self.marks[:, None], _AROUND)[..., 2].reshape(-1, 2)
        spots = detections.pyramid.fractions(around).clip(0, 0.999) * now.shape[1::-1]
        x, y = spots.astype(int).T
        change = now - self.shades
        light = np.median(change, (0, 1))
        is_same = np.abs(change - light).max(2) < _AS_BEFORE
        is_alike = np.abs(light).max() < _MOST_METERED and np.ptp(light) < _AS_BEFORE
        return bool(is_alike and min(is_same.mean(), is_same[y, x].mean()) >= _MOSTLY)


def _untouched(pyramid: Pyramid, places: Sequence[tuple[Spot, Array]]) -> list[Spot]:
    """Return the places that look as they did, unless too few of them are tiles to go by."""
    still = [spot for spot, look in places if still_shows(pyramid, spot.halves, look)]
    now, before = (sum(spot.is_tile for spot in each) for each in (still, dict(places)))
    is_enough = sum(spot.is_tile and not spot.is_plain for spot in still) >= _ENOUGH_STILL
    return still if is_enough or 4 * now >= before > 0 else []
