"""One photo at any size. Patches everywhere are in the pixels of its `base`."""

import math
from collections.abc import Callable, Hashable
from typing import TypeVar, cast

import cv2
import numpy as np

from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.photo import FIRST_LOOK, Photo
from companion.vision.plane import Plane

_LEAST_SQUARE = 21
"""Crops are cut from the smallest copy in which a square still has this many pixels."""
_LEAST_LOW_SQUARE = 32
"""The same in a low view, which leaves a square only about half as high as it is wide."""

_Result = TypeVar("_Result")


class Pyramid:
    def __init__(self, photo: Photo) -> None:
        self._photo = photo
        self.base: Array = photo.pixels(FIRST_LOOK)
        self.height, self.width = self.base.shape[:2]
        self.size = np.array([self.width, self.height])
        self.longest = max(self.height, self.width)
        self._octaves: dict[int, Array] = {0: self.base}
        self._most_detail = min(2, round(math.log2(max(photo.size) / self.longest)))
        self._results: dict[Hashable, object] = {}

    def once(self, question: Hashable, work: Callable[[], _Result]) -> _Result:
        """Keep an answer with this picture: each rival story of a move asks the same of it."""
        if question not in self._results:
            self._results[question] = work()
        return cast("_Result", self._results[question])

    def _octave(self, number: int) -> Array:
        """The picture at 2 ** `number` times the base, as far as the photo has the pixels."""
        number = min(number, self._most_detail)
        if number not in self._octaves:
            if number > 0:
                self._octaves[number] = self._photo.pixels(FIRST_LOOK << number)
            else:
                larger = self._octave(number + 1)
                size = [max(1, side // 2) for side in larger.shape[1::-1]]
                self._octaves[number] = cv2.resize(larger, size, interpolation=cv2.INTER_AREA)
        return self._octaves[number]

    def _from_base(self, picture: Array, patches: Array) -> Array:
        return affine.rescaled(
            patches, picture.shape[1] / self.width, picture.shape[0] / self.height
        )

    def view(self, plane: Plane, size: tuple[int, int]) -> Array:
        """A picture of `size`, whose pixels the plane leads to the base's."""
        step = affine.spans(plane.patches_at(np.array(size) / 2)).min()
        picture = self._octave(math.ceil(-math.log2(step) - 0.15))
        matrix = np.vstack([self._from_base(picture, np.eye(2, 3)), (0, 0, 1)]) @ plane.matrix
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(
            picture, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE
        )

    def crops(self, patches: Array, low: bool = False) -> Array:
        least = _LEAST_LOW_SQUARE if low else _LEAST_SQUARE
        octaves = np.ceil(np.log2(least / affine.sizes(patches))).astype(int).clip(-6, 2)
        crops = np.empty((len(patches), affine.CROP, affine.CROP, 3), np.uint8)
        for octave in set(octaves.tolist()):
            picture = self._octave(octave)
            there = self._from_base(picture, patches)
            for k in np.flatnonzero(octaves == octave):
                crops[k] = affine.cut(picture, there[k])
        return crops

    def fractions(self, points: Array) -> Array:
        shares: Array = (points + 0.5) / (self.width, self.height)
        return shares
