"""Patches: where a square (a half, a cell, a die's top) lies in a picture.

A patch is a 2×3 affine matrix from the square's own coordinates, -0.5 to 0.5, to pixels. Training
and reading share this module, so that the nets are shown the same crops in both.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

CROP = 60
"""The side, in pixels, of what the reader sees: enough to tell twelve pips apart."""
CROP_SPAN = 2.6
"""A crop is this many squares wide: at a slant, a die's top lies well outside its cell."""
STRIDE = 4
"""The finder answers once for this many pixels, each way."""
BEST_SIZE = 20.0
"""The side of a square, in pixels, that the finder sees best."""

_QUARTERS = np.array([[[1, 0], [0, 1]], [[0, -1], [1, 0]], [[-1, 0], [0, -1]], [[0, 1], [-1, 0]]])
_CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_SQUASH_GAIN = 4
"""Brings a square's slant into the range of the finder's other outputs, about -1 to 1."""


def _conformal_parts(patches: Array) -> tuple[Array, Array]:
    a = patches[..., 0, 0] + 1j * patches[..., 1, 0]
    b = patches[..., 0, 1] + 1j * patches[..., 1, 1]
    return (a - 1j * b) / 2, (a + 1j * b) / 2


def sizes(patches: Array) -> Array:
    """The side of each square where no slant shortens it."""
    turn, squash = _conformal_parts(patches)
    size: Array = np.abs(turn) + np.abs(squash)
    return size


def spans(patches: Array) -> Array:
    """The width and height in the picture of a disc as wide as each square."""
    span: Array = np.linalg.norm(patches[..., :2], axis=-1)
    return span


def tilts(patches: Array) -> Array:
    """The angle, in degrees from straight down, at which each square is seen."""
    turn, squash = map(np.abs, _conformal_parts(patches))
    tilt: Array = np.degrees(np.arccos(((turn - squash) / (turn + squash)).clip(0, 1)))
    return tilt


def upwards(patches: Array) -> Array:
    """The way in the picture from these level squares to a point one side above them."""
    ways, (width, depth), _ = np.linalg.svd(
        turned(patches, quarters_to_upright(patches))[:, :, :2].mean(0)
    )
    return np.asarray(ways[:, 1] * -np.sign(ways[1, 1]) * np.sqrt(width**2 - depth**2))


def to_shape(patches: Array) -> Array:
    """Five numbers that stay the same when a square is given a quarter turn."""
    turn, squash = _conformal_parts(patches)
    angle, ratio = 4 * np.angle(turn), _SQUASH_GAIN * squash / turn.conj()
    size = 3 * np.log(sizes(patches) / BEST_SIZE)
    return np.stack([size, np.cos(angle), np.sin(angle), ratio.real, ratio.imag], -1)


def from_shape(shapes: Array, centres: Array) -> Array:
    ratio = (shapes[:, 3] + 1j * shapes[:, 4]) / _SQUASH_GAIN
    ratio = ratio / np.maximum(1, np.abs(ratio) / 0.6)
    length = BEST_SIZE * np.exp(shapes[:, 0] / 3) / (1 + np.abs(ratio))
    turn = length * np.exp(0.25j * np.arctan2(shapes[:, 2], shapes[:, 1]))
    a, b = turn + ratio * turn.conj(), 1j * (turn - ratio * turn.conj())
    return np.stack([np.stack([a.real, a.imag], -1), np.stack([b.real, b.imag], -1), centres], -1)


def turned(patches: Array, quarters: Array | int) -> Array:
    """The same squares, with x along what was side number `quarters`."""
    return np.concatenate([patches[..., :2] @ _QUARTERS[quarters % 4], patches[..., 2:]], -1)


def quarters_to_upright(patches: Array) -> Array:
    """The turn that brings each square's own down nearest to the picture's."""
    down = patches[:, 1, :2] / np.linalg.norm(patches[:, :, :2], axis=1)
    quarters: Array = np.stack([down[:, 1], -down[:, 0], -down[:, 1], down[:, 0]]).argmax(0)
    return quarters


def quarters_to_match(relative: Array) -> Array:
    """The turn that best lines each square up with the patch that it is `relative` to."""
    quarters: Array = np.round(-np.angle(_conformal_parts(relative)[0]) / (np.pi / 2)).astype(int)
    return quarters % 4


def compose(outer: Array, inner: Array) -> Array:
    patches: Array = outer[..., :2] @ inner
    patches[..., 2] += outer[..., 2]
    return patches


def inverse(patches: Array) -> Array:
    linear = np.linalg.inv(patches[..., :2])
    return np.concatenate([linear, -linear @ patches[..., 2:]], -1)


def shifted(patches: Array, by: Array | tuple[float, float]) -> Array:
    """Move squares by so many sides, along their own axes."""
    centres = patches[..., 2:] + patches[..., :2] @ np.asarray(by, float)[..., None]
    return np.concatenate(
        [np.broadcast_to(patches[..., :2], (*centres.shape[:-1], 2)), centres], -1
    )


def rescaled(patches: Array, x: float, y: float) -> Array:
    """The same squares in a resized picture."""
    return compose(np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2]]), patches)


def within(patches: Array, points: Array) -> Array:
    """Every point in every patch's own coordinates: patches × points × 2."""
    back = inverse(patches)
    local: Array = points @ back[:, :, :2].transpose(0, 2, 1) + back[:, None, :, 2]
    return local


def corners(patches: Array) -> Array:
    points: Array = _CORNERS @ patches[..., :2].swapaxes(-1, -2) + patches[..., None, :, 2]
    return points


def cut(picture: Array, patch: Array) -> Array:
    """A square with its surroundings, as if seen from straight above."""
    step = CROP_SPAN / CROP
    start = -step * (CROP - 1) / 2
    matrix = patch @ np.array([[step, 0, start], [0, step, start], [0, 0, 1]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(
        picture, matrix, (CROP, CROP), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
