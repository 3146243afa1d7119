"""How a tile's place looks, so that a place that nobody has touched need not be read again."""

import cv2
import numpy as np

from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.pyramid import Pyramid

_STILL = 0.4
"""The share of its strongest pip or edge by which a place may change, and still be untouched."""
_LEAST_CHANGE, _MOST_CHANGE = 0.04, 0.12
"""Bounds on that in log brightness: noise on a plain back, and a faint pip beside a bold edge."""


def look_at(pyramid: Pyramid, patches: Array) -> Array:
    """The pips and edges of a tile's two halves, whatever the light and the noise."""
    return pyramid.once(("look", patches.tobytes()), lambda: _look(pyramid, patches))


def _look(pyramid: Pyramid, patches: Array) -> Array:
    middle = slice(affine.CROP // 5, -(affine.CROP // 5))
    crops = pyramid.crops(patches).astype(np.float32)
    crops = np.log(crops + 0.1 * crops[:, middle, middle].mean() + 4)
    bands = [cv2.GaussianBlur(c, (0, 0), 1.8) - cv2.GaussianBlur(c, (0, 0), 5) for c in crops]
    return np.array(bands)[:, middle, middle]


def grey(pyramid: Pyramid) -> Array:
    return cv2.cvtColor(pyramid.base, cv2.COLOR_BGR2GRAY)


def still_shows(pyramid: Pyramid, patches: Array, look: Array | None) -> bool:
    if look is None:
        return False
    allowed = np.clip(_STILL * np.abs(look).max(), _LEAST_CHANGE, _MOST_CHANGE)
    return bool(np.abs(look_at(pyramid, patches) - look).max() < allowed)
