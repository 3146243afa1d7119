"""How the picture of tiles that lie flat has moved when the camera was bumped."""

import cv2
import numpy as np

from companion.vision import frames as fr
from companion.vision.frames import Array
from companion.vision.plane import Plane

_MOST_FEATURES, _LEAST_AGREEING, _SLACK_PIXELS = 1500, 12, 2.0
_AROUND_TILES = 1.5
"""In halves. The table further off lies lower than the faces, and so moves otherwise."""


def bump_between(before: Array, now: Array, frames: Array) -> Plane | None:
    """From one grey picture to the next, by what lay about these halves in the first."""
    if before.shape != now.shape:
        return None
    near = np.zeros_like(before)
    for corners in fr.corners(fr.compose(frames, 2 * _AROUND_TILES * np.eye(2, 3))):
        cv2.fillConvexPoly(near, corners.astype(np.int32), 255)
    sift = cv2.SIFT.create(_MOST_FEATURES, contrastThreshold=0.02)
    old, old_looks = sift.detectAndCompute(before, near)
    reach = cv2.blur(near, (len(near) // 4,) * 2)
    new, new_looks = sift.detectAndCompute(now, reach)
    if min(len(old), len(new)) < _LEAST_AGREEING:
        return None
    pairs = cv2.BFMatcher().knnMatch(old_looks, new_looks, k=2)
    matches = [best for best, second in pairs if best.distance < 0.8 * second.distance]
    if len(matches) < _LEAST_AGREEING:
        return None
    points = np.array([(old[m.queryIdx].pt, new[m.trainIdx].pt) for m in matches], np.float32)
    matrix, agree = cv2.findHomography(points[:, 0], points[:, 1], cv2.RANSAC, _SLACK_PIXELS)
    return None if matrix is None or agree.sum() < _LEAST_AGREEING else Plane(matrix)
