"""Where two frames differ, told in about a millisecond, whatever the noise and the flicker."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.vision.photo import Pixels

Mask = NDArray[np.bool_]
Levels = NDArray[np.float32]

CELL = 4
"""Pixels a side: enough to average noise away, while a pip of a 25 px half-tile still fills one."""
LEAST_CHANGE = 7.0
"""Levels out of 255. A smaller change is a webcam's noise or its compression."""
NOISE_MARGIN = 10.0
"""In median absolute differences, which makes it nearly seven standard deviations."""
MOST_NOISE = 30.0
"""Beyond this the "noise" is a textured table sliding by."""
TREMBLE = 0.09
"""The share of an edge's contrast that a shake of half a pixel moves."""
NEW_LIGHT = 1.35
"""A gain beyond this is a lamp switched, which can make an unreadable table readable."""


@dataclass(frozen=True)
class Glance:
    """A frame, small and smooth. It keeps its colour: a red back on green felt has no grey edge."""

    levels: Levels
    edges: Levels

    @classmethod
    def of(cls, frame: Pixels) -> "Glance":
        # Halving is OpenCV's fast path, several times quicker than any other ratio.
        for _ in range(CELL.bit_length() - 1):
            if min(frame.shape[:2]) < 2:
                break
            height, width = frame.shape[0] // 2, frame.shape[1] // 2
            even = frame[: 2 * height, : 2 * width]
            halved = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
            frame = np.asarray(halved, np.uint8)
        levels = cv2.GaussianBlur(frame.astype(np.float32), (5, 5), 1.0)
        edges = cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        return cls(np.asarray(levels, np.float32), np.asarray(edges, np.float32))

    @property
    def shape(self) -> tuple[int, int]:
        return self.levels.shape[0], self.levels.shape[1]

    def changes_since(self, earlier: "Glance") -> Mask:
        """The cells that show something else than they did."""
        if self.shape != earlier.shape:
            return np.ones(self.shape, bool)
        now, before = self.levels, earlier.levels
        # A gain a row: mains flicker rolls through the picture in bands.
        gain = _middle((now[:, ::8] + 4) / (before[:, ::8] + 4))
        overall = float(np.median(gain))
        if not 1 / NEW_LIGHT < overall < NEW_LIGHT:
            return np.ones(self.shape, bool)
        rows = np.tile(gain, (1, self.shape[1])).reshape(now.shape)
        # What either exposure burns out to white is left out of both.
        difference = np.abs(np.minimum(now, 255 * rows) - np.minimum(before * rows, 255))
        noise = min(NOISE_MARGIN * float(np.median(difference[::5, ::7])), MOST_NOISE)
        excess = difference - (TREMBLE + np.abs(rows - 1)) * earlier.edges
        over = excess > max(LEAST_CHANGE, noise)
        return np.asarray(over[..., 0] | over[..., 1] | over[..., 2])


def _middle(ratios: Levels) -> Levels:
    """Each row's median for each colour."""
    return np.sort(ratios, axis=1)[:, ratios.shape[1] // 2]
