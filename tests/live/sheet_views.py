"""The lens sheet as a wide-angle camera of known make would see it, by OpenCV's own model."""

from functools import cache

import cv2
import numpy as np

from companion.live.sheet import sheet_picture

SIZE = (960, 540)
MATRIX = np.array([[560.0, 0, 488], [0, 560, 262], [0, 0, 1]])
DISTORTION = np.array([-0.25, 0.06, 0, 0, 0])


def project(points):
    """From the camera's space to pixels."""
    return cv2.projectPoints(points, np.zeros(3), np.zeros(3), MATRIX, DISTORTION)[0].reshape(-1, 2)


@cache
def sheet_views():
    sheet = cv2.resize(np.array(sheet_picture("a4")), (594, 420), interpolation=cv2.INTER_AREA)
    flat = np.array([[400.0, 0, 640], [0, 400, 360], [0, 0, 1]])
    pixels = np.stack(np.meshgrid(*map(np.arange, SIZE)), axis=-1).astype(np.float32)
    precise = (cv2.TERM_CRITERIA_COUNT, 20, 0)
    source = cv2.undistortPoints(
        pixels.reshape(-1, 1, 2), MATRIX, DISTORTION, P=flat, criteria=precise
    )
    source = source.reshape(pixels.shape)
    rng, views = np.random.default_rng(5), []
    for x in (-250, -90, 90, 250):
        for y in (-105, 0, 105):
            turn = cv2.Rodrigues(rng.uniform(-0.4, 0.4, 3))[0]
            plane = np.column_stack([turn[:, 0], turn[:, 1], (x, y, 420)])
            millimetres = np.array([[0.5, 0, -148], [0, 0.5, -105], [0, 0, 1]])
            rays = cv2.convertPointsToHomogeneous(source.reshape(-1, 2)).reshape(-1, 3)
            on_sheet = rays @ np.linalg.inv(flat @ plane @ millimetres).T
            where = (on_sheet[:, :2] / on_sheet[:, 2:]).astype(np.float32).reshape(pixels.shape)
            grey = cv2.remap(sheet, where, None, cv2.INTER_LINEAR, borderValue=120)
            views.append(cv2.cvtColor(cv2.GaussianBlur(grey, (3, 3), 0.6), cv2.COLOR_GRAY2BGR))
    return views
