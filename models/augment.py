"""Changes of colour and exposure, so that no scene is seen twice alike."""

import cv2
import numpy as np

from models.scenes.bodies import Array, Rng, chance

_LEVELS = np.linspace(0, 1, 256)[:, None]


def recolour(rng: Rng, picture: Array) -> Array:
    if chance(rng, 0.5):
        mixing = np.eye(3)[rng.permutation(3)] if chance(rng, 0.4) else np.eye(3)
        saturation = 0 if chance(rng, 0.08) else rng.uniform(0.5, 1.4)
        picture = cv2.transform(picture, saturation * mixing + (1 - saturation) / 3)
    gains = np.exp(rng.normal(0, 0.15) + rng.normal(0, 0.05, 3))
    if chance(rng, 0.07):  # a camera that meters for a dark table burns pale pieces out
        gains *= rng.uniform(1.15, 1.6)
    curve = _LEVELS ** np.exp(rng.normal(0, 0.22)) * gains + rng.normal(0, 0.03)
    return cv2.LUT(picture, (curve.clip(0, 1) * 255).astype(np.uint8)[None])
