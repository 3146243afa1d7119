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
    block,
    body,
    chance,
    hsv,
    log_uniform,
    pick,
)
from models.scenes.lookalikes import LOOKALIKES
from models.scenes.tables import clouds, doodle, ornament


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


def _picture(rng: Rng, marks: Marks, colour: Array, relief: bool = False) -> int:
    mask = ornament(rng, DECAL_SIZE) if chance(rng, 0.4) else doodle(rng, DECAL_SIZE, 6)
    if relief:
        cv2.circle(mask, (48, 48), int(rng.integers(28, 46)), 1.0, int(rng.integers(2, 9)))
        return marks.add_decal(colour, mask * clouds(rng, DECAL_SIZE, 6), mask * 1.5)
    return marks.add_decal(colour, mask)


def seeming_die(rng: Rng, marks: Marks, at: complex) -> tuple[list[Array], float]:
    """Return a small brick, cards or a token, and how far they reach from `at`."""
    kind, yaw = pick(rng, brick=5, card=3.5, token=1.5), rng.uniform(0, 2 * np.pi)
    parts = LOOKALIKES[kind](rng, marks, at, yaw)
    while parts[0]["hx"] > 1 or (kind == "brick" and parts[0]["hx"] > 1.1 * parts[0]["hy"]):
        parts = LOOKALIKES[kind](rng, marks, at, yaw)
    return parts, float(np.hypot(parts[0]["hx"], parts[0]["hy"]))


def random_thing(rng: Rng, marks: Marks, at: complex, large: float) -> tuple[list[Array], float]:
    """A thing, and how far it reaches from `at`. `large` weighs those that fill a picture."""
    kind = pick(
        rng,
        coin=2,
        card=3.5,
        gadget=1,
        brick=4,
        token=2.5,
        box=2.5,
        stick=1,
        lump=1.5,
        board=large,
        keyboard=large,
    )
    yaw, colour = rng.uniform(0, 2 * np.pi), any_colour(rng)
    if kind == "coin":
        width = log_uniform(rng, 0.6, 6)
        metal = hsv(rng.uniform(15, 52), rng.uniform(0, 0.7), rng.uniform(0.35, 0.85))
        decal = _picture(rng, marks, metal * rng.uniform(0.4, 1.3), relief=True)
        parts = [
            block(
                at, yaw, (width, width, 0.08 * width), colour=metal, corner=width / 2, decal=decal
            )
        ]
    elif kind in LOOKALIKES:
        parts = LOOKALIKES[kind](rng, marks, at, yaw)
    elif kind == "lump":
        width, parts = log_uniform(rng, 0.4, 2.5), []
        for _ in range(rng.integers(1, 4)):
            size = width * rng.uniform(1, 1.8), width, width * rng.uniform(0.4, 1)
            spot = at + complex(*rng.normal(0, width / 4, 2))
            parts.append(
                block(spot, rng.uniform(0, 7), size, colour=colour, corner=width / 2,
                     edge=size[2] * rng.uniform(0.1, 0.5), vein=any_colour(rng), grain=rng.random())
            )  # fmt: skip
    else:
        # No box has a tile's own size and shape, as nothing could tell it from a back.
        width = log_uniform(rng, 0.15, 0.5) if kind == "stick" else log_uniform(rng, 0.7, 4)
        aspect = rng.uniform(4, 16) if kind == "stick" else rng.choice([1, 1.2, 1.4, 2.9])
        decal = _picture(rng, marks, any_colour(rng)) if chance(rng, 0.65) else -1
        size = width * aspect, width, min(width, 1.5) * rng.uniform(0.05, 0.9)
        corner = max(0.03, width * rng.uniform(0, 0.25))
        parts = [block(at, yaw, size, colour=colour, decal=decal, corner=corner)]
    return parts, float(np.hypot(parts[0]["hx"], parts[0]["hy"]))
