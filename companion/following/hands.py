"""Telling a hand from a table of the colour of skin: a hand was not there before."""

from dataclasses import replace

import cv2
import numpy as np

from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.detections import Detections

_SHRINK = 8
"""Pixels a side that are averaged: a finger is still several such cells wide."""
_AS_BEFORE = 0.07
"""A change of log brightness that noise and flicker stay under."""
_NO_HAND = -10.0
"""The finder's log odds for what is certainly no hand."""


def shades(detections: Detections) -> Array:
    """A small picture in logarithms, in which a change of light is one number for all of it."""
    small = cv2.resize(
        detections.pyramid.base, None, fx=1 / _SHRINK, fy=1 / _SHRINK, interpolation=cv2.INTER_AREA
    )
    return np.log(small.astype(np.float32) + 8)


def overlook_table(detections: Detections, before: Array | None) -> None:
    """Take back what the finder says of a hand wherever the picture has its `shades` of before."""
    finds = detections.found
    ys, xs = np.nonzero(finds.hand > -2)
    if before is None or not len(xs) or (now := shades(detections)).shape != before.shape:
        return
    change = now - before
    change = cv2.blur(np.abs(change - np.median(change, (0, 1))).max(2), (3, 3))
    points = finds.to_base.patches_at((np.c_[xs, ys] + 0.5) * affine.STRIDE)[:, :, 2] // _SHRINK
    x, y = points.clip(0, np.array(change.shape[::-1]) - 1).astype(int).T
    hand, same = finds.hand.copy(), change[y, x] < _AS_BEFORE
    hand[ys[same], xs[same]] = _NO_HAND
    detections.found = replace(finds, hand=hand)
