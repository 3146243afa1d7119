"""What cameras and lamps do to a picture, so that no scene is seen twice alike."""

import cv2
import numpy as np

from models.scenes.bodies import Array, Rng, chance, log_uniform, pick
from models.scenes.camera import add_noise, from_jpeg, to_jpeg

_LEVELS = np.linspace(0, 1, 256)[:, None]
_BURNT = 0.78
"""The share of white that glare must add before a pip can no longer be told from its ground."""


def recolour(rng: Rng, picture: Array) -> Array:
    """Return the picture with another colour balance, exposure and tone curve."""
    if chance(rng, 0.5):
        mixing = np.eye(3)[rng.permutation(3)] if chance(rng, 0.4) else np.eye(3)
        saturation = 0 if chance(rng, 0.08) else rng.uniform(0.5, 1.5)
        picture = cv2.transform(picture, saturation * mixing + (1 - saturation) / 3)
    gains = np.exp(rng.normal(0, 0.15) + rng.normal(0, 0.05, 3))
    if chance(rng, 0.09):  # a camera that meters for a dark table burns pale pieces out
        gains *= rng.uniform(1.15, 1.6)
    curve = _LEVELS ** np.exp(rng.normal(0, 0.22))
    if chance(rng, 0.3):  # a phone deepens the contrast of the middle tones
        curve += rng.uniform(0.2, 1) * (curve**2 * (3 - 2 * curve) - curve)
    curve = curve * gains + rng.normal(0, 0.03)
    return cv2.LUT(picture, (curve.clip(0, 1) * 255).astype(np.uint8)[None])


def _whitened(picture: Array, share: Array) -> Array:
    veil = cv2.merge([share.astype(np.float32)] * 3)
    return cv2.add(picture, cv2.multiply(~picture, veil, dtype=cv2.CV_8U))


def glare(rng: Rng, picture: Array, unit: float) -> tuple[Array, Array]:
    """Add a lamp's reflection near the middle, and return too which pixels it burns out.

    `unit` is a half's width in pixels.
    """
    side = len(picture)
    steps = (np.arange(side) - side / 2) / unit
    middle = complex(*rng.normal(0, 0.2 * side / unit, 2))
    places = (steps + 1j * steps[:, None] - middle) * np.exp(1j * rng.uniform(0, np.pi))
    width = log_uniform(rng, 0.35, 1.3)
    away = (places.real / (width * rng.uniform(1, 2))) ** 2 + (places.imag / width) ** 2
    share = (log_uniform(rng, 0.4, 3) * np.exp(-(away ** rng.uniform(0.8, 1.8)))).clip(0, 1)
    if chance(rng, 0.5):
        return _whitened(picture, share), share > _BURNT
    return cv2.add(picture, cv2.merge([(255 * share).astype(np.uint8)] * 3)), share > _BURNT


def _sparkle(rng: Rng, picture: Array) -> Array:
    """Add the thin, bent highlights that polished plastic gets from windows and lamps."""
    mask = np.zeros(picture.shape[:2], np.uint8)
    for _ in range(rng.integers(1, 6)):
        start = rng.uniform(0.2, 0.8, 2) * len(picture)
        path = start + rng.normal(0, rng.uniform(0.7, 3.5), (4, 2)).cumsum(0)
        cv2.polylines(mask, [path.astype(np.int32)], False, int(rng.integers(90, 256)))
    return _whitened(picture, cv2.GaussianBlur(mask, (0, 0), rng.uniform(0.4, 1)) / 255)


def _uneven_light(rng: Rng, picture: Array) -> Array:
    cells = int(rng.integers(2, 6))
    gains = np.exp(rng.normal(0, 0.17, (cells, cells, 1)) + rng.normal(0, 0.04, (cells, cells, 3)))
    field = cv2.resize(gains.astype(np.float32), picture.shape[:2])
    return cv2.multiply(picture, field, dtype=cv2.CV_8U)


def _sharpened(picture: Array, radius: float, amount: float) -> Array:
    return cv2.addWeighted(
        picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), radius), -amount, 0
    )


def _lens_fault(rng: Rng, picture: Array) -> Array:
    fault = pick(rng, sharpen=4, tone=2, jpeg=2, noise=1.5, smear=1, blur=1, fringe=1.5, bleed=1)
    if fault == "sharpen":
        return _sharpened(picture, rng.uniform(0.6, 1.3), rng.uniform(0.4, 1.6))
    if fault == "tone":  # local tone mapping leaves wide halos
        return _sharpened(picture, rng.uniform(2, 4), rng.uniform(0.3, 0.9))
    if fault == "jpeg":
        return from_jpeg(to_jpeg(picture, int(rng.integers(35, 85))))
    if fault == "noise":
        return add_noise(rng, picture, rng.uniform(2, 9))
    if fault == "smear":  # as noise reduction does
        return cv2.addWeighted(picture, 0.3, cv2.medianBlur(picture, 3), 0.7, 0)
    if fault == "blur":
        across, down = rng.uniform(0.3, 1, 2)
        return cv2.GaussianBlur(picture, (5, 5), across, sigmaY=down)
    if fault == "bleed":  # light spreads into the dark, or ink into the light
        spread = (cv2.dilate if chance(rng, 0.6) else cv2.erode)(picture, np.ones((3, 3), np.uint8))
        share = rng.uniform(0.2, 0.5)
        return cv2.addWeighted(picture, 1 - share, spread, share, 0)
    kernels = rng.normal(0, 0.1, (3, 3, 3))  # each colour gets edges of its own
    kernels[:, 1, 1] += 1 - kernels.sum((1, 2))
    planes = zip(cv2.split(picture), kernels, strict=True)
    return cv2.merge([cv2.filter2D(plane, -1, kernel) for plane, kernel in planes])


def with_faults(rng: Rng, crop: Array) -> Array:
    """Return a square crop with, by chance, highlights, uneven light and a camera's faults."""
    if chance(rng, 0.12):
        crop = _sparkle(rng, crop)
    if chance(rng, 0.25):
        crop = _uneven_light(rng, crop)
    return _lens_fault(rng, crop) if chance(rng, 0.45) else crop
