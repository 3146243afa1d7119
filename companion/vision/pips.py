"""How plainly a die's top shows painted pips: a measure that owes nothing to the nets."""

from functools import cache
from itertools import product

import cv2
import numpy as np

from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.pyramid import Pyramid

_SIDE, _SPAN = 30, 1.1
"""A top is measured at so many pixels across, over this many of its sides."""
_PAIR, _CROSS = [(-1, -1), (1, 1)], [(-1, 1), (1, -1)]
_SPOTS = (
    *([(0, 0)], _PAIR, [*_PAIR, (0, 0)], _PAIR + _CROSS),
    *([*_PAIR, *_CROSS, (0, 0)], [*_PAIR, *_CROSS, (-1, 0), (1, 0)]),
)
_SPREADS, _SHIFTS = (0.19, 0.23, 0.27, 0.31), (-0.05, 0, 0.05)
"""In sides: how far makers put pips from the middle, and how far off a top may be found."""
_NARROW_SIX = 0.65
"""The share of the usual gap that some makers leave between a six's two rows."""
_PIP, _CLEAR_OF_PIP, _FACE = 0.06, 0.15, 0.4
"""In sides: the radius that any pip fills, the one that none reaches, and the flat face's."""
_NOISE = 6
"""Levels of 255 that are added to a face's unevenness, so that a faint mark counts for little."""


@cache
def _masks(value: int) -> Array:
    """For each way that the pips may lie, the weights that average each pip and then the face."""
    axis = (np.arange(_SIDE) + 0.5) / _SIDE * _SPAN - _SPAN / 2
    points, found = np.add.outer(1j * axis, axis).ravel(), []
    spots = np.array([complex(*spot) for spot in _SPOTS[value - 1]])
    layouts = [spots, *[spots.real * _NARROW_SIX + 1j * spots.imag] * (value == 6)]
    for spots, turn, spread, x, y in product(layouts, (1, 1j), _SPREADS, _SHIFTS, _SHIFTS):
        middle = complex(x, y)
        away = np.abs(points - middle - (spots * turn * spread)[:, None])
        face = (away.min(0) > _CLEAR_OF_PIP) & (np.abs(points - middle) < _FACE)
        found.append([*(away < _PIP), face])
    masks = np.array(found, np.float32)
    return np.asarray(masks / masks.sum(-1, keepdims=True))


def pip_contrast(pyramid: Pyramid, top: Array, value: int) -> float:
    """How far the faintest pip of this value stands out, in units of the face's own unevenness."""
    crop = pyramid.crops(affine.compose(top, np.eye(2, 3) * _SPAN / affine.CROP_SPAN)[None])[0]
    pixels = cv2.resize(crop, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    pixels, masks = pixels.reshape(-1, 3).astype(np.float32), _masks(value)
    pixels -= pixels.mean(0)
    colours = (masks.reshape(-1, len(pixels)) @ pixels).reshape(len(masks), -1, 3)
    pips, face = colours[:, :-1] - colours[:, -1:], colours[:, -1]
    ink = pips.sum(1)
    ink /= np.linalg.norm(ink, axis=1, keepdims=True) + 1e-6
    variances = (masks[:, -1] * (ink @ pixels.T) ** 2).sum(1) - (face * ink).sum(1) ** 2
    return float(
        ((pips @ ink[..., None]).min((1, 2)) / (np.sqrt(variances.clip(0)) + _NOISE)).max()
    )
