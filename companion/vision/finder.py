"""Where halves, dice and hands may be, by one pass of the finder at one scale."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision import classes
from companion.vision import frames as fr
from companion.vision.frames import Array
from companion.vision.nets import FINDER
from companion.vision.plane import Plane
from companion.vision.pyramid import Pyramid
from companion.vision.sights import Sight

_LEAST_SCORE = 0.2
_MOST_SPOTS = 160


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

    def joined(self, other: "Spots") -> "Spots":
        """Both looks' squares. Of two in one place, the likelier is kept."""
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        both = Spots(*map(np.concatenate, pairs))
        both = both[np.argsort(-both.scores)]
        same = np.abs(fr.within(both.frames, both.frames[:, :, 2])).max(-1, initial=0) < 0.2
        return both[~np.triu(same, 1).any(0)]


@dataclass(frozen=True)
class Finds:
    halves: Spots
    dice: Spots
    hand: Array
    to_base: Plane

    @property
    def shows_hand(self) -> bool:
        """Whether a hand seems to be anywhere, over an area of a few halves."""
        return bool((self.hand > 0).sum() > 2 * (fr.BEST_SIZE / fr.STRIDE) ** 2)

    def joined(self, other: "Finds") -> "Finds":
        halves, dice = self.halves.joined(other.halves), self.dice.joined(other.dice)
        return Finds(halves, dice, self.hand, self.to_base)

    def hand_at(self, points: Array) -> Array:
        """The chance that a hand covers each point."""
        seen = self.to_base.points_of(points) // fr.STRIDE
        x, y = seen.clip(0, np.array(self.hand.shape[::-1]) - 1).astype(int).T
        return _sigmoid(self.hand[y, x])


def _sigmoid(logits: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(-logits.clip(-30, 30)))
    return chances


def spots_of(maps: Array, heat: int, shape: slice, to_base: Plane) -> Spots:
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
    drops = table[:, 7:9] * fr.sizes(frames)[:, None]
    drops = (to_base.frames_at(table[:, :2])[:, :, :2] @ drops[..., None])[..., 0]
    return Spots(to_base.seen(frames), table[:, 10], drops, 3 * table[:, 9])


def find(pyramid: Pyramid, sight: Sight) -> Finds:
    picture = pyramid.view(sight.plane, sight.size)
    brightest = float(np.percentile(picture[::4, ::4].max(-1), 99.5))
    picture = cv2.convertScaleAbs(picture, alpha=float(np.clip(190 / (brightest + 1), 1, 5)))
    maps = FINDER.run(picture[None])[0]
    return Finds(
        spots_of(maps, classes.HALF_HEAT, classes.HALF_SHAPE, sight.plane),
        spots_of(maps, classes.DIE_HEAT, classes.DIE_SHAPE, sight.plane),
        maps[..., classes.HAND_MAP],
        sight.plane,
    )
