"""Where halves, dice and hands may be, by one pass of the finder at one scale."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision import classes
from companion.vision import frames as fr
from companion.vision.frames import Array
from companion.vision.nets import FINDER
from companion.vision.pyramid import Pyramid

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

_LEAST_SCORE = 0.2
_MOST_SPOTS = 160
_MOST_PIXELS = 1_300_000
_BLOCK = 16


@dataclass(frozen=True)
class Spots:
    """Squares, the likeliest first. A drop leads from one's middle to the foot of its pile."""

    frames: Array
    scores: Array
    drops: Array
    levels: Array

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, which: Array | slice) -> "Spots":
        return Spots(self.frames[which], self.scores[which], self.drops[which], self.levels[which])


@dataclass(frozen=True)
class Finds:
    halves: Spots
    dice: Spots
    hand: Array
    to_base: Array

    def hand_at(self, points: Array) -> Array:
        """The chance that a hand covers each point."""
        seen = fr.within(self.to_base[None], points)[0] // fr.STRIDE
        x, y = seen.clip(0, np.array(self.hand.shape[::-1]) - 1).astype(int).T
        return _sigmoid(self.hand[y, x])


def _sigmoid(logits: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(-logits.clip(-30, 30)))
    return chances


def spots_of(maps: Array, heat: int, shape: slice, to_base: Array) -> Spots:
    """Gather the points that agree on a square."""
    rows, columns = np.nonzero(maps[..., heat] > np.log(_LEAST_SCORE / (1 - _LEAST_SCORE)))
    order = np.argsort(-maps[rows, columns, heat])[: 25 * _MOST_SPOTS]
    rows, columns = rows[order], columns[order]
    values = maps[rows, columns].astype(float)
    scores, shapes = _sigmoid(values[:, heat]), values[:, shape]
    shapes[:, :2] = (np.stack([columns, rows], -1) + 0.5 + shapes[:, :2]) * fr.STRIDE - 0.5
    backs = np.linalg.inv(fr.from_shape(shapes[:, 2:7].clip(-5, 5), shapes[:, :2])[:, :, :2])
    described = np.hstack([shapes, values[:, [classes.LEVEL]]])
    left, found = np.arange(len(scores)), list[Array]()
    while len(left) and len(found) < _MOST_SPOTS:
        away = np.abs((shapes[left, :2] - shapes[left[0], :2]) @ backs[left[0]].T).max(1)
        agreeing = left[away < 0.25]
        weights = scores[agreeing] ** 2
        found.append(np.append(weights @ described[agreeing] / weights.sum(), scores[left[0]]))
        left = left[away > 0.5]
    table = np.array(found).reshape(-1, 11)
    frames = fr.from_shape(table[:, 2:7].clip(-5, 5), table[:, :2])
    drops = table[:, 7:9] * fr.sizes(frames)[:, None] @ to_base[:, :2].T
    return Spots(fr.compose(to_base, frames), table[:, 10], drops, 3 * table[:, 9])


def find(pyramid: Pyramid, scale: Array, box: Box | None = None) -> Finds:
    """Look at the picture, or the part in `box`, at `scale` times the base's width and height."""
    limits = np.array([pyramid.width, pyramid.height])
    low, high = np.reshape(box or (0, 0, *limits), (2, 2)).clip(0, limits)
    extent = np.maximum(high - low, 1)
    scale = scale * min(1, np.sqrt(_MOST_PIXELS / (extent * scale).prod()))
    width, height = (np.ceil(extent * scale / _BLOCK).astype(int) * _BLOCK).tolist()
    to_base = np.c_[np.diag(1 / scale), low + 0.5 / scale - 0.5]
    picture = pyramid.view(to_base, (width, height))
    brightest = float(np.percentile(picture[::4, ::4].max(-1), 99.5))
    picture = cv2.convertScaleAbs(picture, alpha=float(np.clip(190 / (brightest + 1), 1, 5)))
    maps = FINDER.run(picture[None])[0]
    return Finds(
        spots_of(maps, classes.HALF_HEAT, classes.HALF_SHAPE, to_base),
        spots_of(maps, classes.DIE_HEAT, classes.DIE_SHAPE, to_base),
        maps[..., classes.HAND_MAP],
        to_base,
    )
