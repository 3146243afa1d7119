"""A photo, decoded no larger than it is needed."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.rules.errors import CompanionError
from companion.rules.messages import say
from companion.vision.formats import read_file

Pixels = NDArray[np.uint8]

FIRST_LOOK = 1000
"""The longer side, in pixels, that the reader asks for first."""
CLOSE_LOOK = 2000
"""What it asks for when the pieces are small."""


class Photo:
    """An upright picture. `size` is its full width and height."""

    def __init__(
        self, size: tuple[int, int], decode: Callable[[int], Pixels], least_decode: int = 1
    ) -> None:
        """`decode` takes a power of two to shrink by, which leaves at least `least_decode` px."""
        self.size = size
        self._decode, self._least_decode = decode, least_decode
        self._by_shrink: dict[int, Pixels] = {}
        self._lock = threading.Lock()

    @classmethod
    def from_array(cls, bgr: NDArray[np.generic]) -> Self:
        """Wrap a frame as OpenCV gives it, without copying it."""
        if bgr.dtype != np.uint8 or bgr.ndim != 3 or bgr.shape[2] != 3 or not bgr.size:
            message = say("A frame must have rows and columns of 8-bit blue, green and red.")
            raise CompanionError("unreadable", message)
        frame = np.ascontiguousarray(bgr).view(np.uint8)
        height, width = frame.shape[:2]
        return cls((width, height), lambda _: frame, least_decode=max(width, height))

    def pixels(self, longest: int) -> Pixels:
        """Read-only BGR pixels, whose longer side is at least `longest` and less than twice that.

        A smaller picture comes at its full size. Damage past a file's header is found here, and
        raises `CompanionError`.

        >>> Photo.from_array(np.zeros((300, 400, 3), np.uint8)).pixels(90).shape
        (75, 100, 3)
        """
        shrink = self._shrink_for(longest)
        with self._lock:
            if all(known > shrink for known in self._by_shrink):
                first = min(shrink, self._shrink_for(self._least_decode))
                self._by_shrink[first] = self._decode(first)
            if shrink not in self._by_shrink:
                nearest = max(known for known in self._by_shrink if known < shrink)
                size = [-(-side // shrink) for side in self.size]
                smaller = cv2.resize(self._by_shrink[nearest], size, interpolation=cv2.INTER_AREA)
                self._by_shrink[shrink] = np.asarray(smaller, np.uint8)
            pixels = self._by_shrink[shrink]
        pixels.flags.writeable = False
        return pixels

    def _shrink_for(self, longest: int) -> int:
        shrink = 1
        while -(-max(self.size) // shrink) >= 2 * max(longest, 1):
            shrink *= 2
        return shrink


def open_photo(source: bytes | Path) -> Photo:
    """Check a picture's header and the limits. Its pixels are decoded when they are asked for."""
    from companion.vision.decoding import PictureFile  # a camera's frames need no Pillow

    file = PictureFile(source if isinstance(source, bytes) else read_file(Path(source)))
    # Where a small decode costs as much as a large one, one decode serves both looks.
    return Photo(file.size, file.decode, least_decode=1 if file.shrinks_cheaply else CLOSE_LOOK)
