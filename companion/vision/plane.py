"""The plane of the tiles' faces: a homography from lengths in halves to pixels."""

from dataclasses import dataclass

import numpy as np

from companion.vision import affine
from companion.vision.affine import Array

_ARMS = np.array([(0, 0), (0, 0), (0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5)])
_LEVEL_PRIOR, _HORIZON_PRIOR = 0.6, 2.0
"""These hold the perspective near none while there are too few squares to show it."""
_LENS, _LENS_PRIOR = 0.85, 50.0
"""A webcam's or a phone's usual focal length in picture widths, and the weight of the perspective
that follows from it: that of about eight halves."""


def _mapped(matrix: Array, points: Array) -> Array:
    moved = points @ matrix[:, :2].T + matrix[:, 2]
    mapped: Array = moved[..., :2] / np.maximum(moved[..., 2:], 1e-3)
    return mapped


def _mapped_patches(matrix: Array, patches: Array) -> Array:
    centres = patches[:, :, 2]
    arms = patches[:, :, :2].transpose(2, 0, 1) / 2
    axes = [_mapped(matrix, centres + arm) - _mapped(matrix, centres - arm) for arm in arms]
    return np.stack([*axes, _mapped(matrix, centres)], -1)


def _usual_perspective(cell: Array, size: Array) -> Array:
    """The share by which the distance grows for a step along each of a cell's axes.

    A usual lens is supposed, and that the picture's top is further off than its bottom.
    """
    axes, off_centre, patch = cell[:, :2], cell[:, 2] - size / 2, cell[None]
    ray_squared, up = (_LENS * size.max()) ** 2 + off_centre @ off_centre, affine.upwards(patch)
    # Of a slant to the side, the picture does not tell which end is further off.
    up = up * abs(up[1]) / (np.linalg.norm(up) + 1e-9)
    depth = np.cos(np.radians(affine.tilts(patch))) * affine.sizes(patch) / np.sqrt(ray_squared)
    return np.asarray(np.linalg.solve(axes, up) * depth - off_centre @ axes / ray_squared)


@dataclass(frozen=True)
class Plane:
    matrix: Array

    def patches_at(self, points: Array, side: float = 1.0) -> Array:
        """Squares that lie along the plane's axes, as the picture shows them."""
        points = np.asarray(points, float).reshape(-1, 2)
        axes = np.broadcast_to(np.eye(2) * side, (len(points), 2, 2))
        return self.seen(np.concatenate([axes, points[..., None]], -1))

    def flattened(self, patches: Array) -> Array:
        """Squares of the picture, in the plane's coordinates."""
        return _mapped_patches(np.linalg.inv(self.matrix), patches)

    def seen(self, patches: Array) -> Array:
        """Squares of the plane, in the picture."""
        return _mapped_patches(self.matrix, patches)

    def points_of(self, pixels: Array) -> Array:
        return _mapped(np.linalg.inv(self.matrix), pixels)

    def moved(self, quarters: int = 0, origin: tuple[float, float] = (0, 0)) -> "Plane":
        """The same plane, with its origin at `origin` and then its axes turned."""
        change = affine.turned(affine.shifted(np.eye(2, 3), origin), quarters)
        return Plane(self.matrix @ np.vstack([change, (0, 0, 1)]))

    @classmethod
    def through(
        cls,
        points: Array,
        patches: Array,
        side: float = 1.0,
        weights: Array | None = None,
        size: Array | None = None,
    ) -> "Plane":
        """Fit to squares whose places on the plane are known, and whose axes agree with it.

        With the picture's `size`, a few squares are enough to tell the perspective.
        """
        middle, centre, unit = (
            points.mean(0),
            patches[:, :, 2].mean(0),
            affine.sizes(patches).mean(),
        )
        flat = ((points - middle)[:, None] + _ARMS * side).reshape(-1, 2)
        seen = _ARMS @ patches[:, :, :2].transpose(0, 2, 1) + patches[:, None, :, 2]
        seen = (seen.reshape(-1, 2) - centre) / unit
        rows: Array = np.zeros((2, len(flat), 8))
        rows[0, :, 0:2], rows[0, :, 2], rows[1, :, 3:5], rows[1, :, 5] = flat, 1, flat, 1
        rows[:, :, 6:] = -seen.T[:, :, None] * flat
        rows = rows.reshape(-1, 8)
        weights = np.ones(len(points)) if weights is None else weights
        weighted, usual = rows.T * np.tile(weights.repeat(len(_ARMS)), 2), np.zeros(8)
        prior = np.diag([1e-9] * 6 + [_LEVEL_PRIOR if size is None else _LENS_PRIOR] * 2)
        if size is not None:
            axes = np.average(patches[:, :, :2], 0, weights) / side
            usual[6:] = _usual_perspective(np.c_[axes, centre], size)
        terms = np.linalg.solve(weighted @ rows + prior, weighted @ seen.T.ravel() + prior @ usual)
        fitted = np.append(terms, 1).reshape(3, 3)
        to_pixels = np.array([[unit, 0, centre[0]], [0, unit, centre[1]], [0, 0, 1]])
        return cls(to_pixels @ fitted).moved(origin=tuple(-middle))

    @classmethod
    def under(cls, patches: Array, size: Array | None = None) -> "Plane":
        """Fit to squares of one size that mostly lie parallel, wherever they are."""
        plane = horizon(patches, size)
        shapes = affine.to_shape(plane.flattened(patches))
        typical = np.median(shapes, 0)
        typical = shapes[np.argsort(np.abs(shapes - typical).sum(1))[: len(shapes) * 3 // 4 + 1]]
        axes = affine.from_shape(typical.mean(0)[None], np.zeros((1, 2)))
        upright = affine.turned(axes, affine.quarters_to_upright(axes))[0]
        return cls(plane.matrix @ np.vstack([upright, (0, 0, 1)]))

    def align(self, patches: Array) -> tuple[Array, Array, Array]:
        """Each square's place, the turn that lines it up, and how far off it then is."""
        flat = self.flattened(patches)
        quarters = affine.quarters_to_match(flat)
        askew = np.abs(affine.turned(flat, quarters)[:, :, :2] - np.eye(2)).max((1, 2), initial=0)
        return flat[:, :, 2], quarters, askew


def horizon(patches: Array, size: Array | None = None) -> Plane:
    """The plane in which these squares are all of one size: that which they have in the middle.

    With the picture's `size`, even squares that lie along one line tell it.
    """
    centre, unit = patches[:, :, 2].mean(0), affine.sizes(patches).mean()
    places = np.hstack([(patches[:, :, 2] - centre) / unit, np.ones((len(patches), 1))])
    # The cube root of a square's area is proportional to its distance from the horizon.
    nearness = np.cbrt(np.abs(np.linalg.det(patches[:, :, :2])))
    weights, usual = np.ones(len(patches)), np.zeros(3)
    prior = np.diag([_HORIZON_PRIOR if size is None else _LENS_PRIOR] * 2 + [0])
    if size is not None:
        middle = patches[[np.abs(places[:, :2]).sum(1).argmin()]]
        growth = _usual_perspective(middle[0], size) @ affine.inverse(middle)[0, :, :2]
        usual[:2] = -growth * unit * np.median(nearness)
    for _ in range(3):
        normal = (places.T * weights) @ places + prior
        slope = np.linalg.solve(normal, places.T @ (weights * nearness) + prior @ usual)
        weights = 1 / (1 + ((places @ slope / nearness - 1) / 0.04) ** 2)
    perspective = np.vstack([np.eye(2, 3), np.append(-slope[:2] / slope[2] / unit, 1)])
    return Plane(np.vstack([np.c_[np.eye(2), centre], (0, 0, 1)]) @ perspective)
