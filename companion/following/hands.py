"""Telling a hand from a table of the colour of skin: a hand was not there before."""

from dataclasses import replace

import cv2
import numpy as np

from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.detections import Detections

_SHRINK = 8
_AS_BEFORE = 0.07
_NO_HAND = -10.0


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


def hand_covers(detections: Detections, known: Array) -> bool:
    """Any of the `known` places or of the face-up halves. Both nets must see it."""
    patches = np.concatenate([known, detections.halves.patches[detections.face_up]])
    found = detections.found.hand_at(patches[:, :, 2])
    likeliest = np.argsort(-found)[: min(6, int((found > 0.3).sum()))]
    read = detections.reader.cells(patches[likeliest]).chance_of(classes.HAND)
    return bool((read * found[likeliest] > 0.3).any())
