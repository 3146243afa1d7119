"""Halves that dice partly hide, compared with the halves of the same set that are in full view.

The nets do not know a set's colours, or which way its twos and sixes run. The picture shows both.
"""

from collections.abc import Mapping
from dataclasses import replace

import cv2
import numpy as np

from companion.reading.square.evidence import ALONE, DIE_SIDE, ON_BLANK, SUNK, Evidence
from companion.reading.square.search import Guess
from companion.rules import Cell
from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.reader import normalised

_SIDE, _SPAN = 30, 1.25
"""A half is compared at so many pixels across, over this many of its sides."""
_ON_FACE = np.abs((np.arange(_SIDE) + 0.5) / _SIDE - 0.5) * _SPAN < 0.42
_FACE = np.outer(_ON_FACE, _ON_FACE)
"""The pixels where pips may be, without the divider and the tile's edge."""
_SHIFTS, _SHIFT_COST = np.mgrid[-2:3, -2:3].reshape(2, -1).T, 0.15
"""Pixels by which a hidden half may be off its place, and the misfit of each, squared."""
_SURELY_DIE, _PERHAPS_DIE = 0.8, 1.05
"""Shares of a found die's width: the first is all die, and beyond the second is none of it."""
_HIDDEN, _IN_VIEW = 0.9, 0.93
"""The shares of a face that no die can hide: less is hidden, and more can serve as a model."""
_LEAST_MODELS, _LEAST_PIXELS = 4, 9
"""Fewer clear halves than this, or fewer pixels of a hidden one, tell nothing."""
_BLACK = 10
"""Levels of 255 that are added to every colour, so that the ratios of dark ones are steady."""
_WORST_PIXEL, _DIE_PIXEL = 0.6, 0.1
"""The most that a pixel can misfit, and the most if it may be the die's. A pip for none is 1."""
_NOISY = 6
"""The best model's misfit at which all differences count half, as under a shadow."""
_MOST_COST, _UNSEEN_COST = 4.0, 1.0
"""The most that a value costs by its model, and if the picture has no model of it."""
_BLIND_TRUST = 0.4
"""The weight of the reader's answer about a wholly hidden half. It rises to 1 with the view."""
_PIPS = slice(1, ON_BLANK + 1)


def _dice(
    detections: Detections, evidence: Mapping[Cell, Evidence], guess: Guess
) -> tuple[Array, Array]:
    """Each die's top and the way down from it. Those that the finder missed are reckoned."""
    found, chances, feet = detections.dice
    tops, drops = list(found.patches[chances > 0.5]), list((feet - found.centres)[chances > 0.5])
    for cell, state in guess.states.items():
        if state > ON_BLANK:
            patch = evidence[cell].patch
            top, up = affine.compose(patch, DIE_SIDE * np.eye(2, 3)), affine.upwards(patch[None])
            top[:, 2] += up * (DIE_SIDE - SUNK * (state > ALONE))
            others = np.array(tops).reshape(-1, 2, 3)[:, :, 2]
            if (
                not (np.abs(affine.within(patch[None], others - top[:, 2] + patch[:, 2])) < 0.55)
                .all(-1)
                .any()
            ):
                tops.append(top)
                drops.append(-up * DIE_SIDE)
    return np.array(tops).reshape(-1, 2, 3), np.array(drops).reshape(-1, 2)


def _covered(patches: Array, tops: Array, drops: Array, share: float) -> Array:
    """For each half, the pixels that the dice cover if they are this share of their width."""
    corners = affine.corners(affine.compose(tops, share * np.eye(2, 3)))
    corners = np.concatenate([corners, corners + drops[:, None]], 1)
    local = affine.within(patches, corners.reshape(-1, 2)).reshape(len(patches), -1, 8, 2) / _SPAN
    masks = np.zeros((len(patches), _SIDE, _SIDE), np.uint8)
    for half, die in np.argwhere(((local.min(2) < 0.5) & (local.max(2) > -0.5)).all(-1)):
        sixteenths = (((local[half, die] + 0.5) * _SIDE - 0.5) * 16).round().astype(np.int32)
        cv2.fillConvexPoly(masks[half], cv2.convexHull(sixteenths), (1,), shift=4)
    return masks > 0


def _misfits(seen: Array, surely: Array, perhaps: Array, models: Array, scale: Array) -> Array:
    """How badly each model fits what shows of a half. A pip differs from the face by `scale`."""
    ground, contrast = scale[:3], scale[3]
    rows, columns = np.nonzero(_FACE & ~surely)
    pixels, near = seen[rows, columns], perhaps[rows, columns]
    most = np.full(len(pixels), _WORST_PIXEL)
    if surely.any():
        unlike = (((pixels[near, None] - seen[surely][::3]) / ground) ** 2).sum(-1).min(1)
        most[near] = np.minimum(_WORST_PIXEL, _DIE_PIXEL + 2 * unlike / contrast)
    expected = models[:, rows + _SHIFTS[:, :1], columns + _SHIFTS[:, 1:]]
    light = np.median((pixels / expected)[:, :, most >= np.median(most)], 2, keepdims=True)
    misfits = np.minimum(((pixels / light - expected) ** 2).sum(-1) / contrast, most).sum(-1)
    return np.asarray((misfits + _SHIFT_COST * (_SHIFTS**2).sum(1)).min(1))


def _halves(evidence: Mapping[Cell, Evidence], guess: Guess) -> dict[Cell, Array]:
    """The patch of each half without a die, turned so that its partner is on the right."""
    return {
        cell: affine.turned(
            evidence[cell].patch, classes.SIDES.index((other[1] - cell[1], other[0] - cell[0]))
        )
        for pair in guess.pairs
        for cell, other in (pair, pair[::-1])
        if guess.states[cell] <= ON_BLANK
    }


def past_the_dice(
    detections: Detections, evidence: Mapping[Cell, Evidence], guess: Guess
) -> dict[Cell, Evidence]:
    """Better evidence for the hidden halves of a square, whose tiles lie as in `guess`."""
    halves, dice = _halves(evidence, guess), _dice(detections, evidence, guess)
    if not halves or not len(dice[0]):
        return {}
    cells, patches = list(halves), np.array(list(halves.values()))
    perhaps = _covered(patches, *dice, _PERHAPS_DIE)
    in_view = 1 - perhaps[:, _FACE].mean(1)
    costs = np.array([evidence[cell].costs[_PIPS] for cell in cells])
    hidden = np.flatnonzero((in_view < _HIDDEN) & ((costs.min(1) > 0.02) | (in_view < 0.6)))
    if not len(hidden):
        return {}
    own = costs * (_BLIND_TRUST + (1 - _BLIND_TRUST) * in_view[:, None])
    clear = (in_view > _IN_VIEW) & (costs.min(1) < 0.1)
    if clear.sum() >= _LEAST_MODELS:
        zoomed = affine.compose(patches, np.eye(2, 3) * _SPAN / affine.CROP_SPAN)
        crops = detections.pyramid.crops(zoomed, low=True)
        seen = np.array(
            [cv2.resize(c, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA) for c in crops]
        )
        seen = seen.astype(np.float32) + _BLACK
        grounds = np.median(seen[clear][:, _FACE], 1)
        ratios, values = seen[clear] / grounds[:, None, None], costs[clear].argmin(1)
        contrast = np.percentile(((ratios[:, _FACE] - 1) ** 2).sum(-1), 95, axis=1).mean() + 1e-3
        models = np.array([ratios[values == value].mean(0) for value in np.unique(values)])
        scale = np.append(np.median(grounds, 0), contrast)
        for k, surely in zip(hidden, _covered(patches[hidden], *dice, _SURELY_DIE), strict=True):
            if (_FACE & ~surely).sum() >= _LEAST_PIXELS:
                misfits = _misfits(seen[k], surely, perhaps[k], models, scale)
                found = ((misfits - misfits.min()) / (1 + misfits.min() / _NOISY)).clip(
                    max=_MOST_COST
                )
                extra = np.full(ON_BLANK, min(_UNSEEN_COST, found.mean()))
                extra[np.unique(values)] = found
                own[k] += extra
    better = {}
    for k in hidden:
        whole = evidence[cells[k]].costs.copy()
        whole[_PIPS] = -normalised(-own[k]) - np.logaddexp.reduce(-costs[k])
        better[cells[k]] = replace(evidence[cells[k]], costs=whole)
    return better
