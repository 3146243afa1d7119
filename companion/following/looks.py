"""How a tile's place looks, so that a place that nobody has touched need not be read again."""

import cv2
import numpy as np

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
    # At half the size and side by side, both halves are filtered in one go.
    crops = cv2.resize(
        np.hstack(list(pyramid.crops(patches))), None, None, 0.5, 0.5, cv2.INTER_AREA
    )
    levels = cv2.log(crops.astype(np.float32) + np.float32(0.1 * crops.mean() + 4))
    bands = cv2.GaussianBlur(levels, (5, 5), 0.9) - cv2.GaussianBlur(levels, (13, 13), 2.5)
    middle = slice(len(bands) // 5, -(len(bands) // 5))
    return np.asarray(bands.reshape(len(bands), len(patches), -1, 3)[middle, :, middle])


def grey(pyramid: Pyramid) -> Array:
    return cv2.cvtColor(pyramid.base, cv2.COLOR_BGR2GRAY)


def still_shows(pyramid: Pyramid, patches: Array, look: Array | None) -> bool:
    if look is None:
        return False
    allowed = np.clip(_STILL * np.abs(look).max(), _LEAST_CHANGE, _MOST_CHANGE)
    return bool(np.abs(look_at(pyramid, patches) - look).max() < allowed)
