"""Telling a hand from a table of the colour of skin: a hand was not there before."""

from dataclasses import replace

import cv2
import numpy as np

from companion.vision import classes
from companion.vision import frames as fr
from companion.vision.frames import Array
from companion.vision.survey import Survey

_SHRINK = 8
_AS_BEFORE = 0.07
_NO_HAND = -10.0


def shades(survey: Survey) -> Array:
    """A small picture in logarithms, in which a change of light is one number for all of it."""
    small = cv2.resize(
        survey.pyramid.base, None, fx=1 / _SHRINK, fy=1 / _SHRINK, interpolation=cv2.INTER_AREA
    )
    return np.log(small.astype(np.float32) + 8)


def overlook_table(survey: Survey, before: Array | None) -> None:
    """Take back what the finder says of a hand wherever the picture has its `shades` of before."""
    finds = survey.finds
    ys, xs = np.nonzero(finds.hand > -2)
    if before is None or not len(xs) or (now := shades(survey)).shape != before.shape:
        return
    change = now - before
    change = cv2.blur(np.abs(change - np.median(change, (0, 1))).max(2), (3, 3))
    points = finds.to_base.frames_at((np.c_[xs, ys] + 0.5) * fr.STRIDE)[:, :, 2] // _SHRINK
    x, y = points.clip(0, np.array(change.shape[::-1]) - 1).astype(int).T
    hand, same = finds.hand.copy(), change[y, x] < _AS_BEFORE
    hand[ys[same], xs[same]] = _NO_HAND
    survey.finds = replace(finds, hand=hand)


def hand_covers(survey: Survey, known: Array) -> bool:
    """Any of the `known` places or of the face-up halves. Both nets must see it."""
    frames = np.concatenate([known, survey.halves.frames[survey.face_up]])
    found = survey.finds.hand_at(frames[:, :, 2])
    likeliest = np.argsort(-found)[: min(6, int((found > 0.3).sum()))]
    read = survey.reader.cells(frames[likeliest]).chance_of(classes.HAND)
    return bool((read * found[likeliest] > 0.3).any())
