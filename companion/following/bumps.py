"""How the picture of tiles that lie flat has moved when the camera was bumped."""

import math

import cv2
import numpy as np

from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.plane import Plane

_MOST_FEATURES = 1500
"""More than 28 tiles have pips and corners."""
_LEAST_AGREEING, _SLACK_PIXELS = 12, 2.0
"""Three times the four points that fix a homography must agree on it, within so many pixels."""
_AROUND_TILES = 1.5
"""Halves around the tiles that are matched. The table lies lower, and so moves otherwise."""
_LEAST_SIDE, _MOST_PIXELS = 16, 200_000
"""Pixels of the part that is matched. SIFT takes about 250 bytes a pixel, and time to match."""


def _features(picture: Array, where: Array) -> tuple[Array, Array]:
    """The points and looks of what stands out in that part of a picture."""
    left, top, width, height = cv2.boundingRect(where)
    if min(width, height) < _LEAST_SIDE:
        return np.zeros((0, 2)), np.zeros((0, 128))
    scale = min(1.0, math.sqrt(_MOST_PIXELS / (width * height)))
    part, mask = (
        cv2.resize(
            each[top : top + height, left : left + width], None, None, scale, scale, cv2.INTER_AREA
        )
        for each in (picture, where)
    )
    sift = cv2.SIFT.create(_MOST_FEATURES, contrastThreshold=0.02)
    points, looks = sift.detectAndCompute(part, mask)
    in_part = np.reshape([point.pt for point in points], (-1, 2))
    return (in_part + 0.5) / scale - 0.5 + (left, top), looks


def bump_between(before: Array, now: Array, patches: Array) -> Plane | None:
    """The map from one grey picture to the next, by what lay about these halves in the first."""
    if before.shape != now.shape:
        return None
    near = np.zeros_like(before)
    for corners in affine.corners(affine.compose(patches, 2 * _AROUND_TILES * np.eye(2, 3))):
        cv2.fillConvexPoly(near, corners.astype(np.int32), 255)
    old, old_looks = _features(before, near)
    new, new_looks = _features(now, cv2.blur(near, (len(near) // 4,) * 2))
    if min(len(old), len(new)) < _LEAST_AGREEING:
        return None
    pairs = cv2.BFMatcher().knnMatch(old_looks, new_looks, k=2)
    matches = [best for best, second in pairs if best.distance < 0.8 * second.distance]
    if len(matches) < _LEAST_AGREEING:
        return None
    points = np.array([(old[m.queryIdx], new[m.trainIdx]) for m in matches], np.float32)
    matrix, agree = cv2.findHomography(points[:, 0], points[:, 1], cv2.RANSAC, _SLACK_PIXELS)
    return None if matrix is None or agree.sum() < _LEAST_AGREEING else Plane(matrix)
