"""How good a picture is to read, measured where the pieces are."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.pyramid import Pyramid

_SAMPLE = 12
"""The most squares that are measured, which is enough for a steady median."""
_WHITE = 249
"""The level of 255 above which a colour is clipped, allowing for a JPEG's noise."""
_INSIDE = np.mgrid[-2:3, -2:3].reshape(2, -1).T * 0.15
_AROUND = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]) * 1.15
"""Points on a square and on its eight neighbours, in sides."""


@dataclass(frozen=True)
class Quality:
    pixels_a_half: float
    tilt: float
    sharpness: float
    """The steepest edges of a square against its contrast: near 1 when crisp."""
    glare: float
    """The share of the squares that are burnt out to white."""


def brightest_level(picture: Array) -> int:
    """The level, out of 255, that the brightest two-hundredth of the pixels reach."""
    levels = np.maximum(np.maximum(picture[..., 0], picture[..., 1]), picture[..., 2])
    return int(np.searchsorted(np.bincount(levels.ravel()).cumsum(), 0.995 * levels.size))


def brightness(pyramid: Pyramid) -> float:
    return brightest_level(pyramid.base[::8, ::8])


def burnt_out(pyramid: Pyramid, patches: Array) -> Array:
    """Tell which squares are clipped to white where most of their surroundings are not."""

    def white_share(points: Array) -> Array:
        seen = points @ patches[:, :, :2].swapaxes(1, 2) + patches[:, None, :, 2]
        x, y = seen.round().astype(int).clip(0, (pyramid.width - 1, pyramid.height - 1)).T
        return np.asarray((pyramid.base[y, x].min(-1) > _WHITE).mean(0))

    return np.asarray((white_share(_INSIDE) > 0.7) & (white_share(_AROUND) < 0.5))


def quality(pyramid: Pyramid, patches: Array, full_size: tuple[int, int]) -> Quality:
    sample = patches[:: len(patches) // _SAMPLE + 1]
    middle = slice(affine.CROP // 4, -affine.CROP // 4)
    greys = pyramid.crops(sample)[:, middle, middle] @ np.full(3, 1 / 3, np.float32)
    edges = [cv2.morphologyEx(g, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) for g in greys]
    low, high = np.percentile(greys, (1, 99), (1, 2))
    ratios = np.percentile(np.array(edges), 98, (1, 2)) / (high - low + 8)
    return Quality(
        float(np.median(affine.sizes(patches))) * max(full_size) / pyramid.longest,
        float(np.median(affine.tilts(patches))),
        float(np.median(ratios)),
        float(((greys > 252).mean((1, 2)) > 0.85).mean()),
    )
