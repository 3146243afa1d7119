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


def _suit(rng: Rng) -> Array:
    """Return the outline of a diamond, a heart, a spade or a club, about two units across."""
    turns = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    heart = np.sin(turns) ** 3 - 1j * (np.cos(np.outer(turns, [1, 2, 3])) @ (0.8, -0.3, -0.13))
    club = (0.8 + 0.25 * np.cos(3 * turns)) * np.exp(1j * turns)
    return [np.array([1.1, 1j, -1.1, -1j]), 1j * heart, -1j * heart, club][rng.integers(4)]


def _card_face(rng: Rng, marks: Marks) -> int:
    mask, corner, suit = _canvas(2), _canvas(2), _suit(rng)
    rails = [(x, y) for x in np.linspace(38, 154, rng.integers(2, 5)) for y in (58, 134)]
    middles = [[], [96], [96], [38, 154], [38, 96, 154]][rng.integers(5)]
    spots = [*rails * chance(rng, 0.55), *((x, 96) for x in middles)]
    size = rng.uniform(1, 2.2) if len(spots) == 1 else 1
    for x, y in spots:
        points = np.stack([x + 15 * size * suit.real, y + 18 * size * suit.imag], -1)
        cv2.fillPoly(mask, [points.astype(np.int32)], 255)
    if not spots:
        mask[30:162, 22:170] = doodle(rng, 148, 25)[:132] * 255
    write(rng, corner, (4, 26), 1, 1.0)
    cv2.circle(corner, (16, 38), 7, 255, -1)
    ink = hsv(0, 0.9, 0.8) if chance(rng, 0.5) else np.full(3, 0.1)
    return marks.add_decal(ink, _opacity(mask | corner.T | corner.T[::-1, ::-1]))


def cards(rng: Rng, marks: Marks, at: complex, yaw: float) -> list[Array]:
    """Return one playing card, or a few that overlap."""
    width, paper = log_uniform(rng, 0.6, 3), np.full(3, rng.uniform(0.8, 0.97))
    size, step = (1.42 * width, width, rng.uniform(0.01, 0.02)), 0.25j * width * np.exp(1j * yaw)
    look: dict[str, Any] = {"colour": paper, "corner": 0.06 * width}
    return [
        block(at + k * step, yaw - 0.15 * k, size, 0.02 * k, decal=_card_face(rng, marks), **look)
        for k in range(rng.choice([1, 1, 2, 3]))
    ]


def gadget(rng: Rng, marks: Marks, at: complex, yaw: float) -> list[Array]:
    """Return a labelled case with a slotted metal end, such as a memory stick or a lighter."""
    width, way = log_uniform(rng, 0.6, 1.6), np.exp(1j * yaw)
    length, label, slots = width * rng.uniform(2.5, 3.6), _canvas(2), _canvas()
    cv2.rectangle(label, (int(rng.integers(10, 70)), 25), (180, 167), int(rng.integers(130)), -1)
    for row in range(60, 170, int(rng.integers(35, 70))):
        write(rng, label, (70, row), 6, 0.8)
    for x in (28, 62)[: rng.integers(1, 3)]:
        slots[20:38, x : x + 14] = slots[58:76, x : x + 14] = 255
    case = np.full(3, 0.12) if chance(rng, 0.5) else any_colour(rng)
    printed = marks.add_decal(any_colour(rng), _opacity(label))
    plug, slotted = (0.7 * width, 0.7 * width, 0.25 * width), marks.add_decal(case, _opacity(slots))
    end = at + way * (length + plug[0]) / 2
    return [
        block(at, yaw, (length, width, 0.4 * width), colour=case, decal=printed),
        block(end, yaw, plug, colour=np.full(3, 0.8), decal=slotted),
    ]


def brick(rng: Rng, marks: Marks, at: complex, yaw: float) -> list[Array]:
    pitch, colour = log_uniform(rng, 0.3, 0.7), vivid(rng) if chance(rng, 0.7) else any_colour(rng)
    along, across = int(rng.choice([1, 2, 2, 2, 3, 4, 4, 4, 6])), int(rng.choice([1, 2, 2, 2]))
    along, across = max(along, across), min(along, across)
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
    if chance(rng, 0.45):
        for x in ticks:
            for y in ticks[:: int(1 + count % 2)]:
                cv2.circle(lines, (x, y), max(1, 25 // count), 255, -1)
        if chance(rng, 0.5):  # a cribbage board rules its holes off in lanes and groups
            gap = len(lines) // count // 2
            lines[[max(0, x - gap) for x in ticks[:: rng.integers(1, 6)]]] = 255
            lines[:, [max(0, y - gap) for y in ticks]] = 255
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
    "card": cards,
    "gadget": gadget,
    "brick": brick,
    "token": token,
    "keyboard": keyboard,
    "board": ruled_board,
}
