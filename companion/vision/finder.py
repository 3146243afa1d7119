"""Where halves, dice and hands may be, by one pass of the finder at one scale."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.nets import FINDER
from companion.vision.plane import Plane
from companion.vision.pyramid import Pyramid
from companion.vision.regions import SearchRegion

_LEAST_SCORE = 0.2
_MOST_CANDIDATES = 160


@dataclass(frozen=True)
class Candidates:
    """Squares, the likeliest first. A drop leads from one's middle to the foot of its pile."""

    patches: Array
    scores: Array
    drops: Array
    levels: Array

    def __len__(self) -> int:
        return len(self.patches)

    def __getitem__(self, which: Array | slice) -> "Candidates":
        return Candidates(
            self.patches[which], self.scores[which], self.drops[which], self.levels[which]
        )

    def joined(self, other: "Candidates") -> "Candidates":
        """Both looks' squares. Of two in one place, the likelier is kept."""
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        both = Candidates(*map(np.concatenate, pairs))
        both = both[np.argsort(-both.scores)]
        same = np.abs(affine.within(both.patches, both.patches[:, :, 2])).max(-1, initial=0) < 0.2
        return both[~np.triu(same, 1).any(0)]


@dataclass(frozen=True)
class FinderOutput:
    halves: Candidates
    dice: Candidates
    hand: Array
    to_base: Plane

    @property
    def shows_hand(self) -> bool:
        """Whether a hand seems to be anywhere, over an area of a few halves."""
        return bool((self.hand > 0).sum() > 2 * (affine.BEST_SIZE / affine.STRIDE) ** 2)

    def joined(self, other: "FinderOutput") -> "FinderOutput":
        halves, dice = self.halves.joined(other.halves), self.dice.joined(other.dice)
        return FinderOutput(halves, dice, self.hand, self.to_base)

    def hand_at(self, points: Array) -> Array:
        """The chance that a hand covers each point."""
        seen = self.to_base.points_of(points) // affine.STRIDE
        x, y = seen.clip(0, np.array(self.hand.shape[::-1]) - 1).astype(int).T
        return _sigmoid(self.hand[y, x])


def _sigmoid(logits: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(-logits.clip(-30, 30)))
    return chances


def candidates_of(maps: Array, heat: int, shape: slice, to_base: Plane) -> Candidates:
    """Gather the points that agree on a square."""
    rows, columns = np.nonzero(maps[..., heat] > np.log(_LEAST_SCORE / (1 - _LEAST_SCORE)))
    order = np.argsort(-maps[rows, columns, heat])[: 25 * _MOST_CANDIDATES]
    rows, columns = rows[order], columns[order]
    values = maps[rows, columns].astype(float)
    scores, shapes = _sigmoid(values[:, heat]), values[:, shape]
    shapes[:, :2] = (np.stack([columns, rows], -1) + 0.5 + shapes[:, :2]) * affine.STRIDE - 0.5
    backs = np.linalg.inv(affine.from_shape(shapes[:, 2:7].clip(-5, 5), shapes[:, :2])[:, :, :2])
    described = np.hstack([shapes, values[:, [classes.LEVEL]]])
    left, found = np.arange(len(scores)), list[Array]()
    while len(left) and len(found) < _MOST_CANDIDATES:
        away = np.abs((shapes[left, :2] - shapes[left[0], :2]) @ backs[left[0]].T).max(1)
        agreeing = left[away < 0.25]
        weights = scores[agreeing] ** 2
        found.append(np.append(weights @ described[agreeing] / weights.sum(), scores[left[0]]))
        left = left[away > 0.5]
    table = np.array(found).reshape(-1, 11)
    patches = affine.from_shape(table[:, 2:7].clip(-5, 5), table[:, :2])
    drops = table[:, 7:9] * affine.sizes(patches)[:, None]
    drops = (to_base.patches_at(table[:, :2])[:, :, :2] @ drops[..., None])[..., 0]
    return Candidates(to_base.seen(patches), table[:, 10], drops, 3 * table[:, 9])


def find(pyramid: Pyramid, region: SearchRegion) -> FinderOutput:
    picture = pyramid.view(region.plane, region.size)
    brightest = float(np.percentile(picture[::4, ::4].max(-1), 99.5))
    picture = cv2.convertScaleAbs(picture, alpha=float(np.clip(190 / (brightest + 1), 1, 5)))
    maps = FINDER.run(picture[None])[0]
    return FinderOutput(
        candidates_of(maps, classes.HALF_HEAT, classes.HALF_SHAPE, region.plane),
        candidates_of(maps, classes.DIE_HEAT, classes.DIE_SHAPE, region.plane),
        maps[..., classes.HAND_MAP],
        region.plane,
    )
