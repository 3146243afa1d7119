"""What a scene is made of: rounded boxes, and the marks on them.

Lengths are in halves (a tile is about 2 by 1), z is up, and colours are BGR from 0 to 1.
"""

from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Rng = np.random.Generator
Array = NDArray[Any]

PLAIN, FACE, DIE, SKIN = range(4)
ROUND, RING, DIAMOND = range(3)
DECAL_SIZE = 96

BODY = np.dtype(
    [
        *((name, "f4") for name in ("x", "y", "z", "hx", "hy", "hz", "yaw")),
        *((name, "f4") for name in ("corner", "edge", "ball", "split", "gloss", "grain", "streak")),
        *((name, "f4") for name in ("bar_width", "bar_length", "bar_paint", "spinner")),
        *((name, "f4", 3) for name in ("colour", "lower", "vein", "bar_colour", "metal")),
        ("kind", "i4"),
        ("on_edge", "i4"),  # stood on its long side, so that its top looks along -y
        ("decal", "i4"),
        ("faces", "i4", 5),
    ],
    align=True,
)
PIPS = np.dtype(
    [
        ("count", "i4"),
        ("shape", "i4"),
        ("spots", "f4", (15, 2)),
        *((name, "f4") for name in ("radius", "depth", "paint", "rim", "shine")),
        ("shine_spot", "f4", 3),  # the middle and radius of a highlight or shadow, in pips' radii
        ("colour", "f4", 3),
    ],
    align=True,
)


def record(dtype: np.dtype[Any], like: Array | None = None, **values: Any) -> Array:
    made = np.zeros((), dtype) if like is None else like.copy()
    for name, value in values.items():
        made[name] = value
    return made


def body(**values: Any) -> Array:
    """A body of one colour unless told otherwise. `corner` rounds the plan, `edge` the profile."""
    defaults = {"decal": -1, "faces": -1, "lower": values["colour"], "vein": values["colour"]}
    return record(BODY, **{**defaults, **values})


def block(
    at: complex, yaw: float, size: tuple[float, float, float], z: float = 0, **look: Any
) -> Array:
    """A box that rests at height `z`."""
    hx, hy, hz = (side / 2 for side in size)
    shape = {"corner": min(0.04, hy), "edge": min(0.03, hz), "gloss": 0.5, "streak": 15}
    return body(x=at.real, y=at.imag, z=z + hz, yaw=yaw, hx=hx, hy=hy, hz=hz, **{**shape, **look})


@dataclass
class Marks:
    """The pip patterns and decals (colour, opacity, relief) that bodies refer to by number."""

    pips: list[Array] = field(default_factory=lambda: [record(PIPS)])
    decals: list[Array] = field(default_factory=list)

    def add_pips(self, spots: Array, **values: Any) -> int:
        pattern = record(PIPS, count=len(spots), **values)
        pattern["spots"][: len(spots)] = spots
        self.pips.append(pattern)
        return len(self.pips) - 1

    def add_decal(self, colour: Array, opacity: Array, relief: Array | None = None) -> int:
        decal = np.zeros((DECAL_SIZE, DECAL_SIZE, 6), np.float32)
        decal[..., :3], decal[..., 3] = colour, opacity
        if relief is not None:
            decal[..., 5], decal[..., 4] = np.gradient(cv2.GaussianBlur(relief, (0, 0), 0.8))
        self.decals.append(decal)
        return len(self.decals) - 1


def chance(rng: Rng, probability: float) -> bool:
    return bool(rng.random() < probability)


def pick(rng: Rng, **weights: float) -> str:
    shares = np.array(list(weights.values()), float)
    return list(weights)[rng.choice(len(shares), p=shares / shares.sum())]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def hsv(hue: float, saturation: float, value: float) -> Array:
    pixel = np.array([[[hue % 360, saturation, value]]], np.float32)
    colour: Array = cv2.cvtColor(pixel, cv2.COLOR_HSV2BGR)[0, 0]
    return colour


def any_colour(rng: Rng) -> Array:
    return hsv(rng.uniform(0, 360), rng.random() ** 1.3, rng.uniform(0.08, 0.97))


def vivid(rng: Rng) -> Array:
    return hsv(rng.uniform(0, 360), rng.uniform(0.55, 1), rng.uniform(0.35, 0.95))


def lightness(colour: Array) -> float:
    return float(np.dot(colour, (0.14, 0.56, 0.3)))
