"""What the finder takes for pieces and is not, for the reader to learn to turn down."""

import cv2
import numpy as np

from companion.vision import affine, classes
from companion.vision.finder import candidates_of
from companion.vision.nets import Net
from companion.vision.plane import Plane
from models.scenes.bodies import Array, Rng, log_uniform
from models.scenes.camera import from_jpeg
from models.scenes.generate import SIZE, Scene
from models.scenes.stage import DIE_TOP


def hard_negatives(rng: Rng, scene: Scene, finder: Net) -> tuple[Array, Array]:
    """Return the patches of false halves and of false dice, at a scale that may well be wrong."""
    side = 16 * round(SIZE * log_uniform(rng, 9, 40) / scene.unit / 16)
    picture = cv2.resize(from_jpeg(scene.jpeg), (side, side), interpolation=cv2.INTER_AREA)
    maps, back = (
        finder.run(picture[None])[0],
        affine.rescaled(np.eye(2, 3), SIZE / side, SIZE / side),
    )

    def wrong(heat: int, shape: slice, labels: Array) -> Array:
        patches = candidates_of(maps, heat, shape, Plane(np.vstack([back, (0, 0, 1)]))).patches
        near = np.abs(affine.within(patches, labels["patch"][:, :, 2])).max(-1) < 0.35
        alike = np.abs(np.log(affine.sizes(patches)[:, None] / affine.sizes(labels["patch"]))) < 0.4
        inside = np.abs(patches[:, :, 2] - SIZE / 2).max(1) < SIZE / 2 - 12
        return np.array(patches[inside & ~(near & alike).any(1)][:8], np.float32)

    kind = scene.labels["kind"]
    halves = scene.labels[(kind != DIE_TOP) & (kind != classes.LONE_DIE)]
    return (
        wrong(classes.HALF_HEAT, classes.HALF_SHAPE, halves),
        wrong(classes.DIE_HEAT, classes.DIE_SHAPE, scene.labels[kind == DIE_TOP]),
    )
