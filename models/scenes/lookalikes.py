"""Things that a net could take for tiles or dice: cards, bricks, keys, go stones, lettered dice."""

from typing import Any

import cv2
import numpy as np

from models.scenes.bodies import (
    DECAL_SIZE,
    Array,
    Marks,
    Rng,
    any_colour,
    block,
    chance,
    hsv,
    log_uniform,
    vivid,
)
from models.scenes.tables import doodle, write


def _canvas(scale: int = 1) -> Array:
    return np.zeros((DECAL_SIZE * scale,) * 2, np.uint8)


def _opacity(canvas: Array) -> Array:
    return cv2.resize(canvas, (DECAL_SIZE,) * 2, interpolation=cv2.INTER_AREA) / np.float32(255)


def card(rng: Rng, marks: Marks, at: complex, yaw: float) -> list[Array]:
    mask, corner, lobes = _canvas(2), _canvas(2), int(rng.integers(2, 5))
    rails = [(x, y) for x in np.linspace(38, 154, rng.integers(2, 5)) for y in (58, 134)]
    spots = [*rails * chance(rng, 0.7), *[(96, 96)] * chance(rng, 0.65)]
    turns = np.linspace(0, 2 * np.pi, 24)
    suit = (1 + rng.uniform(0.12, 0.3) * np.cos(lobes * turns)) * np.exp(1j * turns)
    for x, y in spots:
        points = np.stack([x + 14 * suit.real, y + 18 * suit.imag], -1)
        cv2.fillPoly(mask, [points.astype(np.int32)], 255)
    if not spots:
        mask[30:162, 22:170] = doodle(rng, 148, 25)[:132] * 255
    write(rng, corner, (4, 26), 1, 1.0)
    cv2.circle(corner, (16, 38), 7, 255, -1)
    ink = hsv(0, 0.9, 0.8) if chance(rng, 0.5) else np.full(3, 0.1)
    decal = marks.add_decal(ink, _opacity(mask | corner.T | corner.T[::-1, ::-1]))
    width, paper = log_uniform(rng, 0.6, 3), np.full(3, rng.uniform(0.8, 0.97))
    size = 1.42 * width, width, rng.uniform(0.01, 0.03)
    return [block(at, yaw, size, colour=paper, corner=0.06 * width, decal=decal)]


def brick(rng: Rng, marks: Marks, at: complex, yaw: float) -> list[Array]:
    pitch, colour = log_uniform(rng, 0.3, 0.7), vivid(rng) if chance(rng, 0.7) else any_colour(rng)
    along, across = int(rng.choice([2, 2, 3, 4, 4, 4, 6])), int(rng.choice([1, 2, 2, 2]))
    height, way = pitch * rng.choice([0.4, 1.2]), pitch * np.exp(1j * yaw)
    size = along * pitch, across * pitch, height
    if chance(rng, 0.3):  # upside down, it shows a rim and tubes
        walls = np.zeros((across * 32, along * 32), np.uint8)
        cv2.rectangle(walls, (0, 0), (along * 32, across * 32), 255, 11)
        for k in range(1, along):
            cv2.circle(walls, (32 * k, 16 * across), 6 * across, 255, 4)
        hollow = 1 - _opacity(walls)
        decal = marks.add_decal(colour * rng.uniform(0.25, 0.8), hollow, -hollow)
        return [block(at, yaw, size, colour=colour, decal=decal)]
    parts = [block(at, yaw, size, colour=colour)]
    for i, j in np.ndindex(along, across):
        spot = at + complex(i - (along - 1) / 2, j - (across - 1) / 2) * way
        stud = 0.6 * pitch, 0.6 * pitch, 0.22 * pitch
        parts.append(block(spot, yaw, stud, height, colour=colour, corner=0.3 * pitch))
    return parts


def _legend(rng: Rng, marks: Marks, ink: Array) -> int:
    mask, letters = _canvas(), int(rng.choice([1, 1, 2, 2, 3, 4]))
    scale = rng.uniform(1.0, 2.4) / letters**0.5
    write(rng, mask, (int(rng.integers(8, 30)), int(rng.integers(35, 70))), letters, scale)
    if chance(rng, 0.4):
        write(rng, mask, (int(rng.integers(20, 60)), 84), int(rng.integers(1, 3)), 0.7)
    return marks.add_decal(ink, _opacity(mask))


def keyboard(rng: Rng, marks: Marks, at: complex, yaw: float) -> list[Array]:
    """Or a remote control, if it is narrow and its keys are small."""
    remote = chance(rng, 0.3)
    pitch = log_uniform(rng, 0.22, 0.5) if remote else log_uniform(rng, 0.7, 1.4)
    along, across = int(rng.integers(7, 14)), int(rng.integers(3, 5 if remote else 7))
    colour, share = np.full(3, rng.choice([0.08, 0.15, 0.8])), rng.uniform(0.78, 0.95)
    base = colour * rng.uniform(0.3, 1) if chance(rng, 0.75) else vivid(rng)
    parts = [block(at, yaw, ((along + 0.6) * pitch, (across + 0.6) * pitch, 0.15), colour=base)]
    ink, stagger = (
        1 - colour if chance(rng, 0.7) else vivid(rng),
        rng.choice([0, 0.3]) * (not remote),
    )
    legends, height = [_legend(rng, marks, ink) for _ in range(6)], rng.uniform(0.08, 0.4) * pitch
    for i, j in np.ndindex(along, across):
        offset = complex(i + j * stagger % 1 - (along - 1) / 2, j - (across - 1) / 2)
        side = pitch * (0.6 if remote else share)
        look: dict[str, Any] = {
            "colour": ink if remote and chance(rng, 0.7) else colour,
            "corner": 0.12 * pitch,
        }
        spot = at + offset * pitch * np.exp(1j * yaw)
        parts.append(
            block(spot, yaw, (side, side, height), 0.15, decal=rng.choice(legends), **look)
        )
    return parts


def ruled_board(rng: Rng, marks: Marks, at: complex, yaw: float) -> list[Array]:
    """With go stones on it, or rows of peg holes."""
    pitch, count = log_uniform(rng, 0.2, 1.1), int(rng.integers(5, 14))
    colour, lines = hsv(rng.uniform(22, 45), rng.uniform(0.3, 0.7), 0.85), _canvas(2)
    ticks = ((np.arange(count) + 0.5) * len(lines) / count).astype(int).tolist()
    if chance(rng, 0.3):
        for x in ticks:
            for y in ticks[:: int(1 + count % 2)]:
                cv2.circle(lines, (x, y), max(1, 25 // count), 255, -1)
        decal = marks.add_decal(colour * 0.15, _opacity(lines))
        parts = [block(at, yaw, (count * pitch, count * pitch, 0.2), colour=colour)]
        for k in range(-1, 2):
            strip, size = vivid(rng) * 0.8, (count * pitch, count * pitch / 3.3, 0.02)
            spot = at + 1j * k * count * pitch / 3 * np.exp(1j * yaw)
            parts.append(block(spot, yaw, size, 0.2, colour=strip, decal=decal))
        return parts
    lines[ticks], lines[:, ticks] = 255, 255
    ruled, crowd = marks.add_decal(np.zeros(3), _opacity(lines)), rng.uniform(0.1, 0.55)
    parts = [block(at, yaw, (count * pitch, count * pitch, 0.2), colour=colour, decal=ruled)]
    for i, j in np.argwhere(rng.random((count, count)) < crowd):
        spot = at + (complex(i, j) - (count - 1) * (0.5 + 0.5j)) * pitch * np.exp(1j * yaw)
        size, tone = (0.96 * pitch, 0.96 * pitch, 0.4 * pitch), np.full(3, rng.choice([0.1, 0.93]))
        parts.append(
            block(spot, yaw, size, 0.2, colour=tone, corner=0.48 * pitch, edge=0.2 * pitch)
        )
    return parts


def token(rng: Rng, marks: Marks, at: complex, yaw: float) -> list[Array]:
    """A lump of a die's size with letters or figures on it, or with nothing."""
    side, colour = rng.uniform(0.55, 1.1), any_colour(rng) if chance(rng, 0.5) else vivid(rng)
    ink = np.full(3, 0.95 if colour.mean() < 0.55 else 0.1) if chance(rng, 0.7) else vivid(rng)
    decal = _legend(rng, marks, ink) if chance(rng, 0.8) else -1
    size, edge = (side * rng.uniform(1, 1.3), side, side * rng.uniform(0.4, 1)), side * 0.06
    look: dict[str, Any] = {
        "vein": any_colour(rng),
        "grain": rng.random() ** 2,
        "decal": decal,
        "edge": edge,
    }
    return [block(at, yaw, size, colour=colour, corner=side * rng.uniform(0.06, 0.5), **look)]


LOOKALIKES = {
    "card": card,
    "brick": brick,
    "token": token,
    "keyboard": keyboard,
    "board": ruled_board,
}
