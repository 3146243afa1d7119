"""Where halves, dice and hands may be, by one pass of the finder at one scale."""

from dataclasses import dataclass, replace
from functools import reduce

import cv2
import numpy as np

from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.nets import FINDER
from companion.vision.plane import Plane
from companion.vision.pyramid import Pyramid
from companion.vision.quality import brightest_level
from companion.vision.reader import sigmoid
from companion.vision.regions import SearchRegion

_LEAST_SCORE = 0.2
"""The finder's chance from which a place is worth the reader's time."""
_MOST_CANDIDATES = 160
"""Nearly thrice a set's 56 halves. It bounds the time that a busy picture takes."""
_SAME_PLACE = 0.3
"""Two looks mean the same square if its middles are nearer than this, in sides."""
_AGREES, _COVERED = 0.25, 0.5
"""In sides from the likeliest point: other points vote on its square, or are merely dropped."""
_EXPOSURE, _MOST_GAIN = 190, 5
"""A dim picture is brightened towards this level of 255, as in training, by at most this factor."""


@dataclass(frozen=True)
class Candidates:
    """The squares that the finder proposes, the likeliest first.

    A drop leads from a square's middle to the table below it, and a level counts the tiles between.
    """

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
        """Return the squares of both looks. Of two in one place, the likelier is kept."""
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        both = Candidates(*map(np.concatenate, pairs))
        both = both[np.argsort(-both.scores)]
        same = np.abs(affine.within(both.patches, both.patches[:, :, 2])).max(-1, initial=0) < 0.2
        return both[~np.triu(same, 1).any(0)]

    def averaged(self, *others: "Candidates") -> "Candidates":
        """Return the squares of all the looks, each with its mean score in the best two."""
        every = reduce(Candidates.joined, others, self)
        scores = [
            (
                look.scores
                * (
                    np.abs(affine.within(every.patches, look.patches[:, :, 2])).max(-1)
                    < _SAME_PLACE
                )
            ).max(1, initial=_LEAST_SCORE / 2)
            for look in (self, *others)
        ]
        return replace(every, scores=np.sort(scores, 0)[-2:].mean(0))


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

    def averaged(self, *others: "FinderOutput") -> "FinderOutput":
        halves = self.halves.averaged(*(other.halves for other in others))
        return replace(self, halves=halves, dice=self.dice.averaged(*(o.dice for o in others)))

    def hand_at(self, points: Array) -> Array:
        """Return the chance that a hand covers each point."""
        seen = self.to_base.points_of(points) // affine.STRIDE
        x, y = seen.clip(0, np.array(self.hand.shape[::-1]) - 1).astype(int).T
        return sigmoid(self.hand[y, x])


def _agreeing(patches: Array) -> tuple[list[int], Array]:
    """Return the squares that no earlier one covers, and for each which squares agree with it."""
    left, leaders, groups = np.ones(len(patches), bool), list[int](), []
    centres = np.ascontiguousarray(patches[:, :, 2].T)
    backs = np.linalg.inv(patches[:, :, :2])
    while left.any() and len(leaders) < _MOST_CANDIDATES:
        leaders.append(first := int(left.argmax()))
        away = np.maximum(*np.abs(backs[first] @ (centres - centres[:, first, None])))
        groups.append(left & (away < _AGREES))
        left &= away > _COVERED
    return leaders, np.array(groups).reshape(len(leaders), len(patches))


def candidates_of(maps: Array, heat: int, shape: slice, to_base: Plane) -> Candidates:
    """Gather the points that agree on a square."""
    rows, columns = np.nonzero(maps[..., heat] > np.log(_LEAST_SCORE / (1 - _LEAST_SCORE)))
    order = np.argsort(-maps[rows, columns, heat])[: 25 * _MOST_CANDIDATES]
    rows, columns = rows[order], columns[order]
    values = maps[rows, columns].astype(float)
    scores, shapes = sigmoid(values[:, heat]), values[:, shape]
    shapes[:, :2] = (np.stack([columns, rows], -1) + 0.5 + shapes[:, :2]) * affine.STRIDE - 0.5
    leaders, weights = _agreeing(affine.from_shape(shapes[:, 2:7].clip(-5, 5), shapes[:, :2]))
    weights = weights * scores**2
    table = weights @ np.c_[shapes, values[:, classes.LEVEL]] / weights.sum(1, keepdims=True)
    patches = affine.from_shape(table[:, 2:7].clip(-5, 5), table[:, :2])
    drops = table[:, 7:9] * affine.sizes(patches)[:, None]
    drops = (to_base.patches_at(table[:, :2])[:, :, :2] @ drops[..., None])[..., 0]
    return Candidates(to_base.seen(patches), scores[leaders], drops, 3 * table[:, 9])


def find(pyramid: Pyramid, region: SearchRegion) -> FinderOutput:
    picture = pyramid.view(region.plane, region.size)
    brightest = brightest_level(picture[::4, ::4])
    picture = cv2.convertScaleAbs(
        picture, alpha=float(np.clip(_EXPOSURE / (brightest + 1), 1, _MOST_GAIN))
    )
    maps = FINDER.run(picture[None])[0]
    return FinderOutput(
        candidates_of(maps, classes.HALF_HEAT, classes.HALF_SHAPE, region.plane),
        candidates_of(maps, classes.DIE_HEAT, classes.DIE_SHAPE, region.plane),
        maps[..., classes.HAND_MAP],
        region.plane,
    )
