"""How the table looked before pieces came, which a fixed camera can compare with."""

import cv2
import numpy as np

from companion.vision.affine import Array
from companion.vision.pyramid import Pyramid

_SHRINK = 2
"""Pixels a side that are averaged."""
_SAMPLES = np.stack(np.meshgrid(*[np.linspace(-0.36, 0.36, 7)] * 2, 1), -1).reshape(-1, 3)
"""The points of a cell that are compared. They keep clear of a neighbour that lies carelessly."""
_ALIKE = 0.1
"""A change of log brightness, in any colour, that noise and flicker stay under."""
_MOST_CHANGED = 0.3
"""With a larger share of the picture changed, it is the camera or a lamp that has moved."""
_COVERED, _UNCOVERED = 0.15, 0.5
"""Shares of a cell that look as they did. Of 158 new halves in generated games, 153 were under
the first and none over the second. Of 1,705 empty cells, 146 and 1,334 were."""
_CHANGED_YET_EMPTY, _SAME_YET_FILLED = 2.4, 4.0
"""The costs that follow from those counts."""


def _levels(pyramid: Pyramid) -> Array:
    def work() -> Array:
        small = cv2.resize(pyramid.base, None, None, 1 / _SHRINK, 1 / _SHRINK, cv2.INTER_AREA)
        return cv2.log(cv2.blur(small, (3, 3)).astype(np.float32) + 12)

    return pyramid.once("levels", work)


class BareTable:
    def __init__(self) -> None:
        self._before: Array | None = None

    def keep(self, pyramid: Pyramid, has_moved: bool) -> None:
        """Keep the oldest view that still compares, so that a missed tile goes on standing out."""
        if has_moved or self._gain(pyramid) is None:
            self._before = _levels(pyramid)

    def _gain(self, pyramid: Pyramid) -> Array | None:
        """The change of light since that view, if little else has changed."""
        if self._before is None or (now := _levels(pyramid)).shape != self._before.shape:
            return None
        change = now[::8, ::8] - self._before[::8, ::8]
        gain = np.median(change, (0, 1))
        return gain if (np.abs(change - gain).max(2) > _ALIKE).mean() < _MOST_CHANGED else None

    def leanings(self, pyramid: Pyramid, patches: Array) -> Array:
        """For each place that was bare, by how much less a piece now costs there than the table."""
        if self._before is None or (gain := self._gain(pyramid)) is None:
            return np.zeros(len(patches))
        now, points = _levels(pyramid), (_SAMPLES @ patches.swapaxes(1, 2) // _SHRINK).astype(int)
        seen = points.clip(0, np.array(now.shape[1::-1]) - 1)
        at = seen[..., 1], seen[..., 0]
        same = (np.abs(now[at] - self._before[at] - gain).max(2) < _ALIKE).mean(1)
        leanings = _CHANGED_YET_EMPTY * (same < _COVERED) - _SAME_YET_FILLED * (same > _UNCOVERED)
        return np.asarray(leanings * (seen == points).all((1, 2)))
