"""Crops of scenes, and the maps that the finder should make of them."""

from collections.abc import Sequence

import cv2
import numpy as np

from companion.vision import affine
from companion.vision.classes import (
    DIE_HEAT,
    DIE_SHAPE,
    FINDER_OUTPUTS,
    HALF_HEAT,
    HALF_SHAPE,
    HAND,
    HAND_MAP,
    LEVEL,
    LONE_DIE,
)
from models.augment import glare, recolour, with_faults
from models.scenes.bodies import Array, Rng, chance, log_uniform
from models.scenes.camera import from_jpeg
from models.scenes.generate import BY_HAND, SIZE, Scene
from models.scenes.stage import DIE_TOP

SIDE = 128
_GRID = SIDE // affine.STRIDE
_POINTS = (np.mgrid[:_GRID, :_GRID][::-1].reshape(2, -1).T + 0.5) * affine.STRIDE - 0.5


def _view(rng: Rng, scene: Scene) -> tuple[Array, Array]:
    """Return a crop, at times far too near or too far, and the matrix from the scene to it."""
    unit = log_uniform(rng, 11, 31) if chance(rng, 0.92) else log_uniform(rng, 7, 90)
    width, height = (round(SIZE * unit / scene.unit * rng.uniform(0.96, 1.04)) for _ in "xy")
    picture = cv2.resize(from_jpeg(scene.jpeg, halved=width < 0.53 * SIZE), (width, height))
    shift = (SIDE - np.array([width, height])) * rng.uniform(0.05, 0.95, 2)
    move = np.hstack([np.eye(2), shift.round()[:, None]])
    if chance(rng, 0.5):
        move = affine.compose(np.array([[-1.0, 0, SIDE - 1], [0, 1, 0]]), move)
    if chance(rng, 0.08):
        move = move[::-1].copy()
    crop = cv2.warpAffine(
        picture, move, (SIDE, SIDE), flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE
    )
    crop = recolour(rng, crop)
    if chance(rng, 0.05):
        crop = glare(rng, crop, unit)[0]
    return with_faults(rng, crop), affine.compose(
        move, affine.rescaled(np.eye(2, 3), width / SIZE, height / SIZE)
    )


def _paint(
    labels: Array, view: Array, heat: int, shape: slice, maps: Array, weights: Array
) -> None:
    patches = affine.compose(view, labels["patch"])
    if np.linalg.det(view[:, :2]) < 0:
        patches[:, :, 1] *= -1
    size = affine.sizes(patches)
    near = (
        (np.abs(patches[:, :, 2] - SIDE / 2).max(1) < SIDE / 2 + size / 2)
        & (size > 6)
        & (size < 50)
    )
    labels, patches, size = labels[near], patches[near], size[near]
    if not len(labels):
        return
    local = affine.within(patches.astype(np.float32), _POINTS.astype(np.float32))
    away = np.sqrt(local[..., 0] ** 2 + local[..., 1] ** 2)
    inside = np.abs(patches[:, :, 2] - SIDE / 2).max(1) < SIDE / 2
    away[inside, away.argmin(1)[inside]] = 0
    owner, away = away.argmin(0), away.min(0)
    hidden = labels["visible"] < np.where((labels["level"] > 0) | (heat == DIE_HEAT), 0.35, 0)
    fair = (inside & ~hidden & (size > 8) & (size < 38))[owner]
    maps[:, heat] = ((0.42 - away) / 0.2).clip(0, 1)
    weights[~fair & (away < 0.6), heat] = 0
    at = np.flatnonzero(fair & (away < 0.36))
    who = owner[at]
    drops = labels["drop"] @ view[:, :2].T / size[:, None]
    offsets = (patches[who, :, 2] - _POINTS[at]) / affine.STRIDE
    maps[at, shape] = np.hstack([offsets, affine.to_shape(patches)[who], drops[who]])
    weights[at, shape] = (maps[at, heat] * (affine.BEST_SIZE / size[who]))[:, None]
    if heat == HALF_HEAT:
        maps[at, LEVEL] = labels["level"][who] / 3
        # Stacks are rare among tiles, and their heights would otherwise go unlearnt.
        weights[at, LEVEL] = weights[at, shape.start] * np.where(labels["level"][who] > 0, 3, 0.7)


def finder_batch(rng: Rng, scenes: Sequence[Scene], count: int) -> tuple[Array, Array, Array]:
    crops = np.empty((count, SIDE, SIDE, 3), np.uint8)
    maps, weights = np.zeros((2, count, _GRID * _GRID, FINDER_OUTPUTS), np.float32)
    weights[..., [HALF_HEAT, DIE_HEAT, HAND_MAP]] = 1
    for k in range(count):
        scene = scenes[int(rng.integers(len(scenes)))]
        crops[k], view = _view(rng, scene)
        kind = scene.labels["kind"]
        halves = scene.labels[~np.isin(kind, (DIE_TOP, LONE_DIE, HAND))]
        _paint(halves, view, HALF_HEAT, HALF_SHAPE, maps[k], weights[k])
        _paint(scene.labels[kind == DIE_TOP], view, DIE_HEAT, DIE_SHAPE, maps[k], weights[k])
        hands = scene.cover_at(affine.within(view[None], _POINTS)[0]) == BY_HAND
        maps[k, :, HAND_MAP] = hands
    shape = count, _GRID, _GRID, FINDER_OUTPUTS
    return crops, maps.reshape(shape), weights.reshape(shape)
