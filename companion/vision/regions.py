"""What part of a picture the finder is shown, and how it is warped."""

from dataclasses import dataclass

import numpy as np

from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.plane import Plane, horizon
from companion.vision.pyramid import Pyramid

_MOST_PIXELS = 1_300_000
"""The largest picture that the finder gets, which bounds its time and memory."""
_BLOCK = 16
"""The finder halves a picture four times, so its sides must be multiples of this many pixels."""
_SLANTED = 30
"""Degrees from straight down from which the halves' sizes show which side is the far one."""
_UNSLANT = 0.75
"""The share of a slant that is undone. Part of it keeps far pieces within the finder's range; all
of it would make the tiles' sides look like faces."""


@dataclass(frozen=True)
class SearchRegion:
    """`plane` leads from the finder's pixels to the base's."""

    plane: Plane
    size: tuple[int, int]

    @classmethod
    def of(cls, level: Plane, low: Array, high: Array, scale: Array) -> "SearchRegion":
        extent = np.maximum(high - low, 1)
        scale = scale * min(1, np.sqrt(_MOST_PIXELS / (extent * scale).prod()))
        width, height = (np.ceil(extent * scale / _BLOCK).astype(int) * _BLOCK).tolist()
        to_level = np.vstack([np.c_[np.diag(1 / scale), low + 0.5 / scale - 0.5], (0, 0, 1)])
        return cls(Plane(level.matrix @ to_level), (width, height))

    def enlarged(self, times: float) -> "SearchRegion":
        return SearchRegion.of(self.plane, np.zeros(2), np.array(self.size), np.full(2, times))


def _scale_for(span: Array) -> Array:
    return np.asarray(affine.BEST_SIZE / (span**_UNSLANT * span[::-1] ** (1 - _UNSLANT)))


def whole(pyramid: Pyramid, span: Array) -> SearchRegion:
    """Return all of the picture, scaled for halves of this width and height."""
    return SearchRegion.of(Plane(np.eye(3)), np.zeros(2), pyramid.size, _scale_for(span))


def upright_size(pyramid: Pyramid, patches: Array) -> Array | None:
    """Return the picture's size, for telling the horizon by the lens, if its top is the far side.

    That is not so in a picture that is upside down, and cannot be told in one from above.
    """
    downwards, sizes = patches[:, 1, 2] - patches[:, 1, 2].mean(), affine.sizes(patches)
    is_upright = np.median(affine.tilts(patches)) > _SLANTED and downwards @ np.log(sizes) > 0
    return pyramid.size if is_upright else None


def around(pyramid: Pyramid, patches: Array, margin: float, flat: bool) -> SearchRegion:
    """Return the region within `margin` halves of these patches.

    If they lie `flat`, far ones are made as large as near ones.
    """
    level = horizon(patches, upright_size(pyramid, patches)) if flat else Plane(np.eye(3))
    patches = level.flattened(patches)
    span, centres = np.median(affine.spans(patches), 0), patches[:, :, 2]
    low, high = centres.min(0) - margin * span, centres.max(0) + margin * span
    if not flat:
        low, high = low.clip(0), np.minimum(high, pyramid.size)
    return SearchRegion.of(level, low, high, _scale_for(span))
