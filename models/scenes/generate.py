"""Training scenes: small views of every kind of layout, many of them hard."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from models.scenes import clutter
from models.scenes.bodies import Array, Rng, chance, log_uniform, pick
from models.scenes.camera import Camera, degrade, metered_gain, to_jpeg
from models.scenes.layouts import (
    Die,
    Habits,
    Piece,
    Tile,
    chain,
    random_habits,
    random_plan,
    random_tiling,
    strew,
)
from models.scenes.stage import bury, random_stage

SIZE = 288
MIX = {
    "square": 29,
    "opening": 13,
    "columns": 12,
    "stacks": 11,
    "scatter": 8,
    "chain": 7,
    "larger": 2.5,
    "dice": 19,
    "nothing": 17,
}
HARD_SHARE = 0.15
"""Of scenes with what is misread most: undivided sets pushed tight, and low dice turned any way."""
_STEEP = {"square": 0.5, "opening": 0.6, "stacks": 0.6, "columns": 0.35, "dice": 0.25}
"""The share of each kind that is seen from a low camera, such as a laptop's."""


@dataclass(frozen=True)
class Scene:
    jpeg: bytes
    labels: Array
    hand: Array
    """Which pixels are a hand's, at a quarter of the size, as packed bits."""
    unit: float
    """The size in pixels of a half, or of a die where there are only dice."""

    def hand_mask(self) -> Array:
        return np.unpackbits(self.hand).reshape(SIZE // 4, SIZE // 4)


def _values(rng: Rng, highest: int = 6, blanks: float = 0.0) -> tuple[int, int]:
    a, b = (0 if chance(rng, blanks) else int(rng.integers(highest + 1)) for _ in "ab")
    return a, b


def _rolls(rng: Rng, count: int | np.integer) -> list[int]:
    return [int(value) for value in rng.integers(1, 7, count)]


def _laid(rng: Rng, habits: Habits, count: int, blanks: float) -> list[Piece]:
    start, pairs = random_tiling(rng, count)
    pieces: list[Piece] = [habits.die(rng, habits.cell(start), _rolls(rng, 1)[0], False)]
    for at in pairs:
        values = [value * chance(rng, 0.86) for value in _rolls(rng, 2)]
        pieces += habits.laid(rng, _values(rng, blanks=blanks), at, values)
    return pieces


def _opening(rng: Rng, habits: Habits) -> list[Piece]:
    """The first turns of Domingo, with tiles beside the square that have their dice on."""
    pieces = _laid(rng, habits, int(rng.integers(1, 4)), 0.35)
    count, middle = len(pieces), pieces[0].at
    spare = [*[None] * rng.integers(3), *(_values(rng, blanks=0.45) for _ in "ab")]
    strew(rng, pieces, spare, middle, 1.5, 0.35)
    for tile in pieces[count:]:
        if isinstance(tile, Tile) and chance(rng, 0.8):
            pieces += habits.dice_on(rng, tile, _rolls(rng, 2))
    return pieces


def _square(rng: Rng, habits: Habits) -> list[Piece]:
    pieces = _laid(rng, habits, 12 if chance(rng, 0.5) else int(rng.integers(3, 12)), 0.17)
    if chance(rng, 0.4):
        spare = [*_rolls(rng, rng.integers(3)), *[None] * rng.integers(4), _values(rng)]
        strew(rng, pieces, spare, habits.cell((2, 2)), 2.5, 0.15)
    return pieces


def _columns(rng: Rng, habits: Habits, stacked: bool) -> list[Piece]:
    plan = random_plan(rng, habits, stacked, chance(rng, 0.3))
    pieces: list[Piece] = []
    for column in range(7):
        backs = int(rng.integers(0, 5))
        faces = int(rng.integers(1, 5)) if backs or chance(rng, 0.7) else 0
        if stacked and chance(rng, 0.18):  # Buccaneer has no limit
            faces += int(rng.integers(3, 11))
        stack = [None] * backs + [_values(rng, blanks=0.06) for _ in range(faces)]
        if stacked and stack and chance(rng, 0.15):
            stack[-1] = None
        tiles = [plan.tile(rng, column, depth, values) for depth, values in enumerate(stack)]
        pieces += bury(tiles) if stacked else tiles
    return pieces


def _layout(rng: Rng, kind: str, habits: Habits, highest: int, die_side: float) -> list[Piece]:
    if kind == "square":
        return _square(rng, habits)
    if kind == "opening":
        return _opening(rng, habits)
    if kind in ("columns", "stacks"):
        return _columns(rng, habits, kind == "stacks")
    pieces: list[Piece] = []
    if kind == "dice":
        if chance(rng, 0.3):  # pushed together, two of them look much like a tile
            for k, value in enumerate(_rolls(rng, rng.integers(2, 6))):
                at = complex(*divmod(k, 3)) * die_side * rng.uniform(1.01, 1.04)
                pieces.append(Die(at, rng.normal(0, 0.03), value))
        strew(rng, pieces, _rolls(rng, rng.integers(1, 13)), 0j, log_uniform(rng, 0.3, 2.2))
    elif kind != "nothing":
        hidden = rng.choice([0, 0, 0.3, 0.8]) if kind == "scatter" else 0
        count = int(rng.integers(1, 17))
        tiles = [None if chance(rng, hidden) else _values(rng, highest) for _ in range(count)]
        if kind == "chain" or (kind == "larger" and chance(rng, 0.5)):
            return chain(rng, habits, [*tiles, _values(rng), _values(rng)])
        strew(
            rng, pieces, [*tiles, *_rolls(rng, int(chance(rng, 0.2)))], 0j, log_uniform(rng, 0.4, 3)
        )
    return pieces


def _camera(rng: Rng, kind: str, target: complex, pixels: float, height: float) -> Camera:
    tilt = rng.uniform(38, 65) if chance(rng, _STEEP.get(kind, 0.12)) else rng.uniform(0, 42)
    turn = rng.uniform(0, 360)
    if chance(rng, 0.8 if kind == "stacks" else 0.4):
        turn = rng.normal(0, 14) + rng.choice([0, 180])
    upright = chance(rng, 0.88 if tilt > 35 else 0.5)
    roll = rng.normal(0, 8) if upright else rng.uniform(0, 360)
    distance = log_uniform(rng, 11 + 1.5 * height, 45)
    target += (
        1j * np.exp(1j * np.radians(turn)) * np.tan(np.radians(tilt)) * height * rng.random() * 0.7
    )
    return Camera((SIZE, SIZE), (target.real, target.imag), pixels, distance, tilt, turn, roll)


def training_scene(seed: int, number: int) -> Scene:
    rng = np.random.default_rng([seed, number])
    hard = chance(rng, HARD_SHARE)
    kind = pick(rng, square=5.5, columns=3.5, chain=1) if hard else pick(rng, **MIX)
    highest = int(rng.choice([9, 12])) if kind == "larger" else 6
    stage = random_stage(rng, highest=highest, mixed=kind == "dice", hard=hard)
    die_side = max(2 * float(dice.cube["hx"]) for dice in stage.dice)
    habits = random_habits(rng, stage.tiles.length)
    if hard:
        habits = replace(habits, gap=habits.gap / 3, wobble=habits.wobble / 3, dice_askew=1)
    pieces = _layout(rng, kind, habits, highest, die_side)
    places = np.array([piece.at for piece in pieces] or [0j])
    target = (places.mean() + places[rng.integers(len(places))]) / 2 + complex(
        *rng.normal(0, 0.7, 2)
    )
    pixels = rng.uniform(34, 52) if kind == "dice" else rng.uniform(27, 40)
    extras: list[Array] = []
    things = [(piece.at, 0.5 if isinstance(piece, Die) else 1.0) for piece in pieces]
    cluttered = chance(rng, {"nothing": 0.8, "dice": 0.45}.get(kind, 0.25))
    for _ in range(rng.integers(2, 11) if cluttered else 0):
        at = target + complex(*rng.uniform(-3.8, 3.8, 2))
        parts, reach = clutter.random_thing(rng, stage.marks, at, 2.5 * (kind == "nothing"))
        if all(abs(at - other) > 0.8 * reach + far for other, far in things):
            extras += parts
            things.append((at, 0.5 * reach))
    height = (
        max((p.level for p in pieces if isinstance(p, Tile)), default=0) * stage.tiles.thickness
    )
    if chance(rng, 0.1):
        tip, reach_in = target + complex(*rng.normal(0, 2.2, 2)), np.exp(1j * rng.uniform(0, 7))
        extras += clutter.hand(rng, tip, reach_in, height + rng.uniform(1.2, 3.2))
    shot = stage.shoot(pieces, _camera(rng, kind, target, pixels, height), extras)
    unit = pixels * (die_side if kind == "dice" else 1)
    hand = cv2.resize(shot.hand.astype(np.uint8), (SIZE // 4,) * 2, interpolation=cv2.INTER_AREA)
    picture = cv2.convertScaleAbs(
        shot.picture, alpha=metered_gain(shot.picture) ** rng.uniform(0.4, 1)
    )
    jpeg = to_jpeg(degrade(rng, picture, unit), int(rng.integers(70, 97)))
    return Scene(jpeg, shot.labels, np.packbits(hand > 0), unit)
