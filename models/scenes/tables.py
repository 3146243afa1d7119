"""Table tops: woods, cloths, stone and prints, drawn or taken from a folder of textures."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from models.scenes.bodies import Array, Rng, any_colour, chance, hsv, log_uniform, pick

SIZE = 320
TEXTURES = "COMPANION_TABLE_TEXTURES"
_LETTERS = list("ABCDEFGHIKLMNOPRSTUWXYZabdegko0123456789")


def clouds(rng: Rng, size: int, across: int, down: int | None = None) -> Array:
    """Smooth noise from 0 to 1, with so many blobs across and down."""
    shape = down or across, across
    coarse = cv2.resize(rng.random(shape, np.float32), (size, size), interpolation=cv2.INTER_CUBIC)
    fine = cv2.resize(rng.random((shape[0] * 3, shape[1] * 3), np.float32), (size, size))
    return 0.7 * coarse + 0.3 * fine


def write(rng: Rng, mask: Array, at: tuple[int, int], letters: int, scale: float) -> None:
    text = "".join(rng.choice(_LETTERS, letters))
    weight = max(1, round(scale * rng.uniform(1, 4)))
    cv2.putText(mask, text, at, int(rng.integers(0, 8)), scale, 255, weight, cv2.LINE_AA)


def doodle(rng: Rng, size: int, strokes: int) -> Array:
    """A mask of random curves, blobs, boxes and letters."""
    mask = np.zeros((size, size), np.uint8)
    for _ in range(strokes):
        at = int(rng.integers(size)), int(rng.integers(size))
        reach = (rng.uniform(0.03, 0.3, 2) * size + 1).astype(int)
        weight = int(rng.choice([-1, 1, 2, 3, 4]))
        shape = pick(rng, arc=4, line=2, box=1, blob=1, text=1)
        if shape == "arc":
            turn, sweep = rng.uniform(0, 360), rng.uniform(120, 420)
            cv2.ellipse(mask, at, reach.tolist(), turn, 0, sweep, 255, weight, cv2.LINE_AA)
        elif shape == "line":
            cv2.line(mask, at, rng.integers(0, size, 2).tolist(), 255, abs(weight), cv2.LINE_AA)
        elif shape == "box":
            cv2.rectangle(mask, at, (at + reach).tolist(), 255, abs(weight))
        elif shape == "blob":
            cv2.circle(mask, at, int(reach[0] // 3 + 1), 255, weight, cv2.LINE_AA)
        else:
            write(rng, mask, at, int(rng.integers(1, 5)), size / 90 * rng.uniform(0.4, 1.2))
    return mask.astype(np.float32) / 255


def ornament(rng: Rng, size: int) -> Array:
    quarter = doodle(rng, size // 2, int(rng.integers(2, 10)))
    if chance(rng, 0.5):
        quarter = np.maximum(quarter, quarter.T)
    top = np.hstack([quarter, quarter[:, ::-1]])
    return np.vstack([top, top[::-1]])


@cache
def _photographed() -> list[Array]:
    folder = os.environ.get(TEXTURES)
    pictures = [cv2.imread(str(p)) for p in sorted(Path(folder).glob("*.jpg"))] if folder else []
    return [
        cv2.resize(p, (768, 768), interpolation=cv2.INTER_AREA) for p in pictures if p is not None
    ]


def _repeat(motif: Array) -> Array:
    return np.tile(motif, (SIZE // motif.shape[0] + 1, SIZE // motif.shape[1] + 1))[:SIZE, :SIZE]


def _pattern(rng: Rng, kind: str) -> Any:
    step = int(log_uniform(rng, 8, 90))
    if kind == "wood":
        rings = clouds(rng, SIZE, 2, int(rng.integers(3, 9))) * rng.uniform(3, 14) % 1
        return rng.uniform(0, 0.6) * rings + 0.7 * clouds(rng, SIZE, int(rng.integers(3, 14)), 70)
    if kind == "blocks":
        planks = rng.random((SIZE // step + 1, max(1, SIZE // step // int(rng.integers(1, 6)))))
        blocks = cv2.resize(planks, (SIZE, SIZE), interpolation=cv2.INTER_NEAREST)
        joints = np.abs(cv2.Laplacian(blocks, cv2.CV_64F)) > 0
        return 0.6 * blocks + 0.4 * clouds(rng, SIZE, 6, 70) + rng.normal(0, 0.6) * joints
    if kind == "stone":
        veins = np.abs(clouds(rng, SIZE, int(rng.integers(3, 14))) - 0.5) * rng.uniform(3, 20)
        return 0.6 * np.exp(-veins) + 0.5 * clouds(rng, SIZE, 50)
    if kind == "carpet":
        return (clouds(rng, SIZE, int(rng.integers(25, 105))) - 0.5) * rng.uniform(1, 4) + 0.5
    if kind == "weave":
        wave = np.sin(np.arange(SIZE) * rng.uniform(0.3, 2))
        cross = np.sin(np.arange(SIZE) * rng.uniform(0.1, 2))[:, None]
        threads = 0.3 * wave * cross + 0.2 * wave + 0.15 * cross + clouds(rng, SIZE, 60) - 0.5
        return 0.5 + threads * rng.uniform(1, 3)
    if kind == "litter":
        litter = np.full((SIZE, SIZE), 0.5, np.float32)
        long = rng.uniform(1, 3)
        for x, y, reach, tone, turn in rng.random((min(900, 40000 // step), 5)).tolist():
            axes = (
                round(step * (0.06 + 0.25 * reach**3) * long),
                round(step * (0.06 + 0.25 * reach**3)),
            )
            cv2.ellipse(litter, (int(x * SIZE), int(y * SIZE)), axes, turn * 180, 0, 360, tone, -1)
        return litter
    if kind == "checks":
        band = (np.arange(SIZE) % step < step * rng.choice([0.06, 0.15, 0.5])).astype(float)
        other = band[:, None] * rng.choice([0, 1, 1])
        return np.abs(band - other) if chance(rng, 0.3) else (band + other) / 2
    if kind == "dots":
        motif, radius = np.zeros((step, step), np.uint8), int(step * rng.uniform(0.08, 0.35)) + 1
        cv2.circle(motif, (step // 2, step // 2), radius, 255, -1, cv2.LINE_AA)
        return _repeat(motif) / 255
    if kind == "ornament":
        return _repeat(ornament(rng, int(rng.integers(40, 150))))
    return 0.3 * clouds(rng, SIZE, 3) + rng.uniform(0, 0.15) * clouds(rng, SIZE, 90)


def _blend(under: Array, colour: Array, mask: Array) -> Array:
    share = cv2.merge([mask.astype(np.float32).clip(0, 1)] * 3)
    blended: Array = under + (colour - under) * share
    return blended


def table_texture(rng: Rng) -> Array:
    photos = _photographed()
    if photos and chance(rng, 0.25):
        top, left = rng.integers(0, 768 - SIZE, 2)
        patch = photos[rng.integers(len(photos))][top : top + SIZE, left : left + SIZE]
        contrast, gains = log_uniform(rng, 0.8, 2.5), rng.uniform(0.75, 1.2, 3) / 255
        table = ((patch - patch.mean()) * contrast + patch.mean()) * gains * rng.uniform(0.5, 1.2)
    else:
        kind = pick(rng, plain=6, wood=3, blocks=2, stone=2, carpet=2, weave=2, checks=1, litter=2,
                    dots=1, ornament=2.5)  # fmt: skip
        ground = any_colour(rng)
        if kind in ("wood", "blocks") and chance(rng, 0.8):
            ground = hsv(rng.uniform(12, 42), rng.uniform(0.25, 0.85), rng.uniform(0.25, 0.95))
        elif chance(rng, 0.4):
            ground = hsv(rng.uniform(20, 60), rng.uniform(0, 0.2), rng.choice([0.12, 0.7, 0.9]))
        printed = chance(rng, 0.8 if kind in ("checks", "dots", "ornament") else 0.15)
        figure = any_colour(rng) if printed else ground * rng.uniform(0.3, 0.85)
        if kind in ("carpet", "weave", "litter") and chance(rng, 0.5):
            ground, figure = ground / ground.max() * rng.uniform(0.6, 1), figure * 0.3
        table = _blend(np.broadcast_to(ground, (SIZE, SIZE, 3)), figure, _pattern(rng, kind))
    if chance(rng, 0.15):
        table = _blend(table, any_colour(rng), doodle(rng, SIZE, int(rng.integers(1, 9))))
    if chance(rng, 0.2):
        edge = np.zeros((SIZE, SIZE), np.uint8)
        cv2.fillPoly(edge, [rng.integers(-100, SIZE + 100, (3, 2), np.int32)], 255, cv2.LINE_AA)
        table = _blend(table, any_colour(rng), edge / 255)
    return np.ascontiguousarray(table.clip(0.02, 1), np.float32)
