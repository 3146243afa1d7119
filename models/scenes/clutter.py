"""Hands, and things on a table that are neither tiles nor dice."""

import cv2
import numpy as np

from models.scenes.bodies import (
    DECAL_SIZE,
    SKIN,
    Array,
    Marks,
    Rng,
    any_colour,
    body,
    chance,
    hsv,
    log_uniform,
    pick,
    vivid,
)
from models.scenes.tables import clouds, doodle, ornament, write


def _limb(
    start: complex, end: complex, z: float, width: float, depth: float, colour: Array
) -> Array:
    middle = (start + end) / 2
    return body(
        kind=SKIN,
        x=middle.real,
        y=middle.imag,
        z=z,
        yaw=np.angle(end - start),
        hx=abs(end - start) / 2 + width / 2,
        hy=width / 2,
        hz=depth / 2,
        corner=width / 2,
        edge=min(width, depth) / 2,
        colour=colour,
        vein=colour * (0.75, 0.75, 0.9),
        grain=0.4,
        streak=12,
        gloss=0.15,
    )


def hand(rng: Rng, tip: complex, reach: complex, z: float) -> list[Array]:
    """A hand whose fingers end near `tip`, on an arm that comes in along `reach`."""
    skin = hsv(rng.uniform(10, 32), rng.uniform(0.18, 0.62), rng.uniform(0.35, 1))
    unit, side = reach / abs(reach) * rng.uniform(0.65, 1.2), rng.choice([-1j, 1j])
    size, fingers, fan = abs(unit), rng.uniform(1, 3.2), rng.uniform(0, 0.22)
    knuckles = tip - unit * fingers
    palm, wrist = knuckles - unit * 1.4, knuckles - unit * 3.4
    parts = [
        _limb(
            palm,
            palm - unit * rng.uniform(0.05, 0.9),
            z + 0.6,
            3.2 * size,
            rng.uniform(1.2, 2.8),
            skin,
        )
    ]
    for k in (-1.5, -0.5, 0.5, 1.5):
        root = knuckles + unit * (side * k * 0.75 - 0.5)
        length = fingers * rng.uniform(0.65, 1.05) + 0.5
        end = root + unit * length * np.exp(side * k * fan)
        parts.append(_limb(root, end, z + rng.uniform(0.2, 0.5), 0.74 * size, 0.7, skin))
    if chance(rng, 0.8):
        thumb = palm + unit * (side * rng.uniform(1.8, 3) + rng.uniform(0.6, 2))
        parts.append(_limb(palm + unit * (side - 0.7), thumb, z + 0.2, 0.9 * size, 0.8, skin))
    elbow = wrist - unit * 16 * np.exp(1j * rng.normal(0, 0.2))
    parts.append(_limb(wrist, elbow, z + 0.9, 2.3 * size, 1.9, skin))
    if chance(rng, 0.35):
        cuff = wrist + (elbow - wrist) * rng.uniform(0.1, 0.3)
        parts.append(_limb(cuff, elbow, z + 1, 3 * size, 2.4, any_colour(rng)))
    return parts


def _box(
    at: complex, yaw: float, size: tuple[float, float, float], z: float = 0, **look: object
) -> Array:
    hx, hy, hz = (side / 2 for side in size)
    shape = {"corner": min(0.04, hy), "edge": min(0.03, hz), "gloss": 0.5, "streak": 15}
    return body(x=at.real, y=at.imag, z=z + hz, yaw=yaw, hx=hx, hy=hy, hz=hz, **{**shape, **look})


def _card_print(rng: Rng, marks: Marks) -> int:
    mask = np.zeros((DECAL_SIZE * 2,) * 2, np.uint8)
    layouts = [(x, y) for x in np.linspace(38, 154, rng.integers(2, 5)) for y in (58, 134)]
    spots = [*layouts[: len(layouts) * chance(rng, 0.8)], *[(96, 96)] * chance(rng, 0.6)]
    lobes = int(rng.integers(2, 5))
    for x, y in spots:
        turns = np.linspace(0, 2 * np.pi, 24)
        outline = (1 + 0.3 * np.cos(lobes * turns)) * np.exp(1j * turns)
        points = np.stack([x + 13 * outline.real, y + 17 * outline.imag], -1)
        cv2.fillPoly(mask, [points.astype(np.int32)], 255)
    corner = np.zeros_like(mask)
    write(rng, corner, (6, 26), 1, 0.9)
    mask |= corner.T | corner.T[::-1, ::-1]
    ink = hsv(0, 0.9, 0.8) if chance(rng, 0.5) else np.full(3, 0.1)
    return marks.add_decal(ink, cv2.resize(mask, None, fx=0.5, fy=0.5) / 255)


def _picture(rng: Rng, marks: Marks, colour: Array, relief: bool = False) -> int:
    mask = ornament(rng, DECAL_SIZE) if chance(rng, 0.4) else doodle(rng, DECAL_SIZE, 6)
    if relief:
        cv2.circle(mask, (48, 48), int(rng.integers(28, 46)), 1.0, int(rng.integers(2, 9)))
        return marks.add_decal(colour, mask * clouds(rng, DECAL_SIZE, 6), mask * 1.5)
    return marks.add_decal(colour, mask)


def _brick(rng: Rng, at: complex, yaw: float) -> list[Array]:
    pitch, colour = log_uniform(rng, 0.3, 0.8), vivid(rng) if chance(rng, 0.7) else any_colour(rng)
    along, across, height = int(rng.choice([2, 2, 3, 4, 4, 6])), int(rng.choice([1, 2, 2])), pitch
    height *= rng.choice([0.4, 1.2])
    parts = [_box(at, yaw, (along * pitch, across * pitch, height), colour=colour)]
    for i, j in np.ndindex(along, across):
        spot = at + complex(i - (along - 1) / 2, j - (across - 1) / 2) * pitch * np.exp(1j * yaw)
        size = 0.6 * pitch, 0.6 * pitch, 0.22 * pitch
        parts.append(_box(spot, yaw, size, height, colour=colour, corner=0.3 * pitch))
    return parts


def _grid_of(rng: Rng, marks: Marks, at: complex, yaw: float, stones: bool) -> list[Array]:
    """Go stones on a ruled board, or the keys of a keyboard."""
    pitch, count = log_uniform(rng, 0.25 if stones else 0.6, 1.3), int(rng.integers(4, 11))
    colour = hsv(38, rng.uniform(0.3, 0.7), 0.85) if stones else np.full(3, rng.choice([0.12, 0.8]))
    lines = np.zeros((DECAL_SIZE, DECAL_SIZE), np.float32)
    ticks = ((np.arange(count) + 0.5) * DECAL_SIZE / count).astype(int)
    lines[ticks], lines[:, ticks] = 0.6, 0.6
    ruled = marks.add_decal(np.zeros(3) if stones else any_colour(rng), lines * stones)
    parts = [_box(at, yaw, (count * pitch, count * pitch, 0.1), colour=colour, decal=ruled)]
    legends, legend = [], 1 - colour if chance(rng, 0.6) else vivid(rng)
    for _ in range(0 if stones else 4):
        mask = np.zeros((DECAL_SIZE, DECAL_SIZE), np.uint8)
        write(rng, mask, (20, 55), 1, rng.uniform(1, 2))
        legends.append(marks.add_decal(legend, mask / 255))
    for i, j in np.ndindex(count, count):
        shift = 0 if stones else j * 0.3 % 1 - 0.5
        spot = at + (complex(i + shift, j) - (count - 1) * (0.5 + 0.5j)) * pitch * np.exp(1j * yaw)
        if not stones:
            size, key = (0.85 * pitch, 0.85 * pitch, 0.2 * pitch), rng.choice(legends)
            parts.append(_box(spot, yaw, size, 0.1, colour=colour, decal=key, corner=0.1 * pitch))
        elif chance(rng, 0.4):
            size, tone = (0.96 * pitch, 0.96 * pitch, 0.4 * pitch), rng.choice([0.1, 0.93])
            round_off = {"corner": 0.48 * pitch, "edge": 0.2 * pitch}
            parts.append(_box(spot, yaw, size, 0.1, colour=np.full(3, tone), **round_off))
    return parts


def random_thing(rng: Rng, marks: Marks, at: complex, large: bool) -> tuple[list[Array], float]:
    """A thing, and how far it reaches from `at`."""
    kind = pick(rng, coin=3, card=2, brick=2.5, box=3, stick=1.5, lump=2, stones=large, keys=large)
    yaw, colour = rng.uniform(0, 2 * np.pi), any_colour(rng)
    if kind == "coin":
        width = log_uniform(rng, 0.6, 3)
        metal = hsv(rng.uniform(15, 52), rng.uniform(0, 0.7), rng.uniform(0.35, 0.85))
        decal = _picture(rng, marks, metal * rng.uniform(0.4, 1.3), relief=True)
        parts = [
            _box(at, yaw, (width, width, 0.08 * width), colour=metal, corner=width / 2, decal=decal)
        ]
    elif kind == "card":
        width = log_uniform(rng, 0.9, 4.5)
        decal = _card_print(rng, marks) if chance(rng, 0.8) else _picture(rng, marks, vivid(rng))
        paper = np.full(3, rng.uniform(0.8, 0.97))
        size = 1.42 * width, width, rng.uniform(0.01, 0.03)
        parts = [_box(at, yaw, size, colour=paper, corner=0.06 * width, decal=decal)]
    elif kind == "brick":
        parts = _brick(rng, at, yaw)
    elif kind in ("stones", "keys"):
        parts = _grid_of(rng, marks, at, yaw, kind == "stones")
    elif kind == "lump":
        width, parts = log_uniform(rng, 0.4, 2.5), []
        for _ in range(rng.integers(1, 4)):
            size = width * rng.uniform(1, 1.8), width, width * rng.uniform(0.4, 1)
            spot = at + complex(*rng.normal(0, width / 4, 2))
            parts.append(
                _box(spot, rng.uniform(0, 7), size, colour=colour, corner=width / 2,
                     edge=size[2] * rng.uniform(0.1, 0.5), vein=any_colour(rng), grain=rng.random())
            )  # fmt: skip
    else:
        # No box has a tile's own size and shape, as nothing could tell it from a back.
        width = log_uniform(rng, 0.15, 0.5) if kind == "stick" else log_uniform(rng, 0.7, 4)
        aspect = rng.uniform(4, 16) if kind == "stick" else rng.choice([1, 1.2, 1.4, 2.9])
        decal = _picture(rng, marks, any_colour(rng)) if chance(rng, 0.65) else -1
        size = width * aspect, width, min(width, 1.5) * rng.uniform(0.05, 0.9)
        corner = max(0.03, width * rng.uniform(0, 0.25))
        parts = [_box(at, yaw, size, colour=colour, decal=decal, corner=corner)]
    return parts, float(np.hypot(parts[0]["hx"], parts[0]["hy"]))
