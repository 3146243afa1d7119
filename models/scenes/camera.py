"""A pinhole camera over the table, and what its lens and sensor do to a picture."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from models.scenes.bodies import Array, Rng, chance, log_uniform


@dataclass(frozen=True)
class Camera:
    """Angles are in degrees. With no `turn`, x runs to the right and y away from the camera."""

    size: tuple[int, int]
    target: tuple[float, float]
    pixels_a_half: float
    distance: float
    tilt: float
    turn: float = 0.0
    roll: float = 0.0
    stretch: complex = 0j
    """By what share, and which way, the picture is drawn out, as it is near a wide lens's edge."""

    @property
    def axes(self) -> Array:
        """Rows: the picture's right, its down, and the line of sight."""
        tilt, turn, roll = np.radians([self.tilt, self.turn, self.roll])
        right = np.array([np.cos(turn), np.sin(turn), 0])
        sight = np.array([-np.sin(turn) * np.sin(tilt), np.cos(turn) * np.sin(tilt), -np.cos(tilt)])
        down = np.cross(sight, right)
        c, s = np.cos(roll), np.sin(roll)
        return np.array([c * right + s * down, c * down - s * right, sight])

    @property
    def eye(self) -> Array:
        eye: Array = np.array([*self.target, 0.3]) - self.distance * self.axes[2]
        return eye

    @property
    def matrix(self) -> Array:
        """From directions to pixels."""
        focal, (width, height) = self.pixels_a_half * self.distance, self.size
        lens = np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])
        if self.stretch:
            way = np.array([self.stretch.real, self.stretch.imag])
            lens[:2, :2] += focal * np.outer(way, way) / abs(self.stretch)
        matrix: Array = lens @ self.axes
        return matrix

    def project(self, points: Array) -> Array:
        seen = (points - self.eye) @ self.matrix.T
        pixels: Array = seen[..., :2] / np.maximum(seen[..., 2:], 0.05)
        return pixels


@cache
def _grain() -> Array:
    return np.random.default_rng(0).standard_normal((1600, 2000, 3), np.float32)


def add_noise(rng: Rng, picture: Array, sigma: float) -> Array:
    height, width = picture.shape[:2]
    top, left = rng.integers(1601 - height), rng.integers(2001 - width)
    grain = _grain()[top : top + height, left : left + width]
    return cv2.addWeighted(picture, 1, grain, sigma, 0, dtype=cv2.CV_8U)


def metered_gain(picture: Array) -> float:
    """The gain that a camera's own metering would give a dull picture."""
    return float(np.clip(215 / (np.percentile(picture[::4, ::4].max(-1), 99) + 1), 1, 3))


def degrade(rng: Rng, picture: Array, pixels_a_half: float) -> Array:
    """Blur, a coarse sensor, noise and sharpening, in proportion to the pieces' size."""
    height, width = picture.shape[:2]
    if chance(rng, 0.3):
        picture = cv2.GaussianBlur(picture, (0, 0), pixels_a_half * log_uniform(rng, 0.012, 0.04))
    elif chance(rng, 0.1):
        streak, end = np.zeros((7, 7), np.float32), rng.integers(-2, 3, 2)
        cv2.line(streak, (3 - end).tolist(), (3 + end // 2).tolist(), 1.0)
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    coarse = min(1.0, rng.uniform(14, 26) / pixels_a_half) if chance(rng, 0.25) else 1.0
    picture = cv2.resize(picture, None, fx=coarse, fy=coarse, interpolation=cv2.INTER_AREA)
    picture = add_noise(rng, picture, log_uniform(rng, 0.5, 7))
    if chance(rng, 0.3):
        soft, amount = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.8, 2)), rng.uniform(0.2, 1)
        picture = cv2.addWeighted(picture, 1 + amount, soft, -amount, 0)
    if coarse < 1:
        picture = from_jpeg(to_jpeg(picture, int(rng.integers(60, 95))))
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_LINEAR)


def to_jpeg(picture: Array, quality: int) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def from_jpeg(data: bytes, halved: bool = False) -> Array:
    flag = cv2.IMREAD_REDUCED_COLOR_2 if halved else cv2.IMREAD_COLOR
    picture = cv2.imdecode(np.frombuffer(data, np.uint8), flag)
    assert picture is not None
    return picture
