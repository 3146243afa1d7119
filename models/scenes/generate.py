"""Training scenes: small views of every kind of layout, many of them hard."""

from dataclasses import dataclass, replace
from typing import Literal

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
    is_free,
    random_habits,
    random_plan,
    random_tiling,
    strew,
)
from models.scenes.stage import bury, random_stage
from models.scenes.variants import varied, with_hard_backs

SIZE = 288
"""A scene's side, in pixels."""
MIX = {
    "square": 24,
    "opening": 11,
    "columns": 11,
    "stacks": 9,
    "scatter": 14,
    "chain": 6,
    "larger": 12,
    "dice": 22,
    "nothing": 13,
}
"""How often each kind of scene is drawn, relative to the others."""
CONFUSING_MIX = {"columns": 58, "scatter": 12, "nothing": 18, "dice": 12}
"""The same for confusing scenes, which have hard backs, and bricks and cards that are no dice."""
LOW_MIX = {"square": 65, "opening": 5, "columns": 22, "stacks": 3, "scatter": 2, "nothing": 3}
"""The same for low scenes, in which dice hide cells and far tiles are a few pixels high."""
Focus = Literal["usual", "confusing", "low"]
_MIXES = {"usual": MIX, "confusing": CONFUSING_MIX, "low": LOW_MIX}
HARD_SHARE = 0.11
"""The share of scenes with undivided sets pushed tight, and low dice turned any way."""
_STEEP = {
    "square": 0.6,
    "opening": 0.65,
    "stacks": 0.6,
    "columns": 0.4,
    "dice": 0.3,
    "scatter": 0.45,
}
"""The share of each kind that is seen from a low camera, such as a laptop's."""
COVER_STEP = 4
"""A scene's maps of hands and dice have one point for this many pixels, each way."""
BY_HAND, BY_DIE = 1, 2


@dataclass(frozen=True)
class Scene:
    jpeg: bytes
    labels: Array
    cover: Array
    """A small map that has BY_HAND where the picture shows a hand, and BY_DIE for a die."""
    unit: float
    """The size in pixels of a half, or of a die where there are only dice."""

    hard_negatives: tuple[Array, ...] = ()
    """The patches that a finder wrongly took for halves, and those that it took for dice."""

    def cover_at(self, points: Array) -> Array:
        x, y = (points // COVER_STEP).astype(int).clip(0, len(self.cover) - 1).T
        return np.asarray(self.cover[y, x])


def _values(rng: Rng, highest: int = 6, blanks: float = 0.0) -> tuple[int, int]:
    lowest = 7 if highest > 6 and chance(rng, 0.4) else 0
    a, b = (0 if chance(rng, blanks) else int(rng.integers(lowest, highest + 1)) for _ in "ab")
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
        hidden = rng.choice([0, 0, 0.4, 0.8, 1]) if kind == "scatter" else 0
        count = 1 if chance(rng, 0.1) else int(rng.integers(2, 17))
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
    loose = kind in ("scatter", "dice", "larger", "nothing")
    distance = log_uniform(rng, (6.5 if loose else 10) + 1.5 * height, 40)
    stretch = 0j
    if chance(rng, 0.45 if tilt > 38 else 0.15):  # a lid's camera has the table low in its picture
        way = rng.normal(np.pi / 2, 0.6) if chance(rng, 0.7) else rng.uniform(0, np.pi)
        stretch = rng.uniform(0.02, 0.35 if loose else 0.18) * np.exp(1j * way)
    target += (
        1j * np.exp(1j * np.radians(turn)) * np.tan(np.radians(tilt)) * height * rng.random() * 0.7
    )
    aim = target.real, target.imag
    return Camera((SIZE, SIZE), aim, pixels, distance, tilt, turn, roll, stretch)


def _lid_camera(rng: Rng, kind: str, target: complex) -> Camera:
    """Return a laptop's view of a square, or of any part of columns up to their far ends."""
    far = kind == "columns"
    tilt = rng.uniform(52, 75) if far else rng.uniform(43, 66)
    turn = rng.normal(0, 13) + rng.choice([0, 180] if far else [0, 90, 180, 270])
    turn = turn if chance(rng, 0.8) else rng.uniform(0, 360)
    pixels = rng.uniform(22, 46) if far else rng.uniform(34, 54)
    distance = log_uniform(rng, 20, 40) if far else log_uniform(rng, 11, 28)
    stretch = rng.uniform(0, 0.15) * np.exp(1j * rng.normal(np.pi / 2, 0.6))
    aim = target.real, target.imag
    return Camera((SIZE, SIZE), aim, pixels, distance, tilt, turn, rng.normal(0, 9), stretch)


def _on_edge(rng: Rng, pieces: list[Piece], camera: Camera) -> list[Piece]:
    """Return a row of tiles that stand as a player's hand does, roughly facing the camera."""
    yaw = np.radians(camera.turn) + rng.uniform(-1.2, 1.2)
    middle, hidden = complex(*rng.normal(camera.target, 1.6)), chance(rng, 0.3)
    places = middle + np.arange(-2, 3) * rng.uniform(2.1, 2.6) * np.exp(1j * yaw)
    row = [
        Tile(at, yaw + rng.normal(0, 0.08), None if hidden else _values(rng), on_edge=True)
        for at in places.tolist()
    ]
    return [tile for tile in row if is_free(tile, pieces)]


def training_scene(seed: int, number: int, focus: Focus = "usual") -> Scene:
    rng = np.random.default_rng([seed, number])
    hard = chance(rng, HARD_SHARE) and focus == "usual"
    mix, confusing = _MIXES[focus], focus == "confusing"
    kind = pick(rng, square=5.5, columns=3.5, chain=1) if hard else pick(rng, **mix)
    highest = int(rng.choice([9, 12, 12])) if kind == "larger" else 6
    stage = random_stage(rng, highest=highest, mixed=kind == "dice", hard=hard)
    if confusing and kind in ("columns", "scatter"):
        stage = with_hard_backs(rng, stage)
    elif not hard:
        stage = varied(rng, stage, may_be_card=kind == "scatter")
    die_side = max(2 * float(dice.cube["hx"]) for dice in stage.dice)
    habits = random_habits(rng, stage.tiles.length)
    if hard:
        habits = replace(habits, gap=habits.gap / 3, wobble=habits.wobble / 3, dice_askew=1)
    pieces = _layout(rng, kind, habits, highest, die_side)
    places = np.array([piece.at for piece in pieces] or [0j])
    target = (places.mean() + places[rng.integers(len(places))]) / 2 + complex(
        *rng.normal(0, 0.7, 2)
    )
    pixels = rng.uniform(34, 58) if kind == "dice" else rng.uniform(27, 42)
    extras: list[Array] = []
    things = [(piece.at, 0.5 if isinstance(piece, Die) else 1.0) for piece in pieces]
    cluttered = chance(rng, {"nothing": 0.85, "dice": 0.45}.get(kind, 0.25))
    for _ in range(rng.integers(2, 11) if cluttered else 0):
        at = target + complex(*rng.uniform(-3.8, 3.8, 2))
        if confusing:
            parts, reach = clutter.seeming_die(rng, stage.marks, at)
        else:
            parts, reach = clutter.random_thing(rng, stage.marks, at, 2.5 * (kind == "nothing"))
        if all(abs(at - other) > 0.8 * reach + far for other, far in things):
            extras += parts
            things.append((at, 0.5 * reach))
    height = (
        max((p.level for p in pieces if isinstance(p, Tile)), default=0) * stage.tiles.thickness
    )
    if chance(rng, 0.11):
        tip, reach_in = target + complex(*rng.normal(0, 2.2, 2)), np.exp(1j * rng.uniform(0, 7))
        extras += clutter.hand(rng, tip, reach_in, height + rng.uniform(1.2, 3.2))
    if focus == "low":
        camera = _lid_camera(rng, kind, target)
        pixels = camera.pixels_a_half
    else:
        camera = _camera(rng, kind, target, pixels, height)
    if kind == "scatter" and camera.tilt > 35 and stage.tiles.length < 2.07 and chance(rng, 0.4):
        pieces += _on_edge(rng, pieces, camera)
    shot = stage.shoot(pieces, camera, extras)
    unit = pixels * (die_side if kind == "dice" else 1)
    middles = slice(COVER_STEP // 2, None, COVER_STEP)
    cover = (BY_HAND * shot.hand[middles, middles] + BY_DIE * shot.dice[middles, middles]).astype(
        "u1"
    )
    picture = cv2.convertScaleAbs(
        shot.picture, alpha=metered_gain(shot.picture) ** rng.uniform(0.4, 1)
    )
    if focus == "low" and chance(rng, 0.7):  # a webcam's lens is soft
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 1.3))
    # A slant shortens the squares, and a blur to suit their width would leave nothing to read.
    depth = unit * np.cos(np.radians(camera.tilt)) ** 0.8
    jpeg = to_jpeg(degrade(rng, picture, depth), int(rng.integers(70, 97)))
    return Scene(jpeg, shot.labels, cover, unit)
