"""A set, dice and a room, which turn a list of pieces into bodies and labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from companion.vision.classes import BACK, COVERED, HAND, LONE_DIE, MANY
from models.scenes.bodies import BODY, DIE, SKIN, Array, Marks, Rng, chance, record
from models.scenes.camera import Camera
from models.scenes.layouts import Die, Piece, Tile
from models.scenes.render import Room, random_room, render
from models.scenes.sets import Dice, DominoSet, random_dice, random_set

DIE_TOP = -1
LABEL = np.dtype(
    [
        ("patch", "f4", (2, 3)),  # from the square's own coordinates to pixels; a partner is at +x
        ("drop", "f4", 2),  # from its middle to the foot of its stack, or of the die
        ("kind", "i1"),
        ("value", "i1"),  # of the die there, or else the half's pips
        ("level", "i1"),
        ("visible", "f4"),
    ]
)
_LEAST_FACING = 0.4
"""The share of its full area that a half on edge must show to count as a piece."""
_PROBES = np.array([complex(x, y) for x in (-0.3, 0, 0.3) for y in (-0.3, 0, 0.3)])


@dataclass(frozen=True)
class Shot:
    picture: Array
    labels: Array
    hand: Array
    dice: Array
    """Which pixels show a die, as `hand` says which show a hand."""


@dataclass(frozen=True)
class _Square:
    at: complex
    along: complex
    across: complex
    z: float
    foot: float
    kind: int
    value: int
    level: int
    owners: tuple[int, ...]
    rise: float = 0.0
    """How far the square's second axis goes up, which it does only on a tile on edge."""


@dataclass(frozen=True)
class Stage:
    marks: Marks
    tiles: DominoSet
    dice: list[Dice]
    room: Room

    def _body(self, piece: Piece) -> Array:
        # Seeded by the place, so that a piece looks the same in every frame of a film.
        rng = np.random.default_rng(int(abs(piece.at + 50) * 1e6))
        if isinstance(piece, Die):
            made = self.dice[rng.integers(len(self.dice))].showing(rng, piece.value)
            floor = self.tiles.thickness * piece.on_tile
        else:
            made = record(BODY, self.tiles.face if piece.values else self.tiles.back)
            if piece.values:
                made["faces"][:2] = [self.tiles.patterns[value] for value in piece.values]
            made["colour"] *= rng.uniform(0.97, 1.03)
            floor = self.tiles.thickness * piece.level
        x, y = piece.at.real, piece.at.imag
        if isinstance(piece, Tile) and piece.on_edge:
            return record(BODY, made, x=x, y=y, z=made["hy"], yaw=piece.yaw, on_edge=1)
        return record(BODY, made, x=x, y=y, z=floor + made["hz"], yaw=piece.yaw)

    def _squares(self, pieces: Sequence[Piece], bodies: list[Array]) -> list[_Square]:
        squares, thick = [], self.tiles.thickness
        riders = [(k, p) for k, p in enumerate(pieces) if isinstance(p, Die) and p.on_tile]
        for k, (piece, body) in enumerate(zip(pieces, bodies, strict=True)):
            way, top = complex(np.exp(1j * piece.yaw)), float(body["z"] + body["hz"])
            if isinstance(piece, Die):
                side, foot, value = way * 2 * float(body["hx"]), thick * piece.on_tile, piece.value
                squares.append(
                    _Square(piece.at, side, side * -1j, top, foot, DIE_TOP, value, 0, (k,))
                )
                if not piece.on_tile:
                    squares.append(_Square(piece.at, 1, -1j, thick, 0, LONE_DIE, value, 0, (k,)))
            elif not piece.buried:
                for which, inward in enumerate((way, -way)):
                    along = inward * self.tiles.length / 2
                    at = piece.at - along / 2
                    pips = piece.values[which] if piece.values else 0
                    kind = min(pips, MANY) if piece.values else BACK
                    if piece.on_edge:
                        at, rise = at - 0.5j * way * thick, 2 * which - 1
                        squares.append(_Square(at, along, 0j, 0.5, 0, kind, pips, 0, (k,), rise))
                        continue
                    rider, value = next(
                        ((j, die.value) for j, die in riders if abs(die.at - at) < 0.4), (k, 0)
                    )
                    kind, value = (COVERED, value) if value else (kind, pips)
                    squares.append(
                        _Square(
                            at, along, inward * -1j, top, 0, kind, value, piece.level, (k, rider)
                        )
                    )
        return squares

    def shoot(
        self,
        pieces: Sequence[Piece],
        camera: Camera,
        extras: Sequence[Array] = (),
        finer: float = 1.25,
    ) -> Shot:
        bodies = [self._body(piece) for piece in pieces]
        picture, owner = render([*bodies, *extras], self.marks, self.room, camera, finer)
        is_skin = np.array([*(part["kind"] == SKIN for part in [*bodies, *extras]), False])
        labels = _labels(self._squares(pieces, bodies), camera, owner, is_skin)
        is_die = np.array([*(part["kind"] == DIE for part in [*bodies, *extras]), False])
        return Shot(picture, labels, is_skin[owner], is_die[owner])


def _labels(squares: list[_Square], camera: Camera, owner: Array, is_skin: Array) -> Array:
    labels = np.zeros(len(squares), LABEL)
    if not squares:
        return labels
    offsets = np.array([0, 0.5, -0.5, 0.5j, -0.5j, 0, *_PROBES])
    flat = np.array([s.at + offsets.real * s.along + offsets.imag * s.across for s in squares])
    heights = np.array([[s.z] * 5 + [s.foot] + [s.z] * len(_PROBES) for s in squares])
    heights = heights + np.outer([s.rise for s in squares], offsets.imag)
    seen = camera.project(np.stack([flat.real, flat.imag, heights], -1))
    labels["patch"] = np.stack([seen[:, 1] - seen[:, 2], seen[:, 3] - seen[:, 4], seen[:, 0]], -1)
    labels["drop"] = seen[:, 5] - seen[:, 0]
    probes = seen[:, 6:].round().astype(int)
    inside = ((probes >= 0) & (probes < camera.size)).all(-1)
    probes = probes.clip(0, np.array(camera.size) - 1)
    shown = np.where(inside, owner[probes[..., 1], probes[..., 0]], -1)
    for k, square in enumerate(squares):
        handed = is_skin[shown[k]].mean() > 0.5
        labels["kind"][k] = HAND if handed else square.kind
        labels["value"][k], labels["level"][k] = square.value, square.level
        labels["visible"][k] = sum(body in square.owners for body in shown[k].tolist()) / len(
            _PROBES
        )
    lying = np.array([not square.rise for square in squares])
    facing = np.linalg.det(labels["patch"][:, :, :2]) > _LEAST_FACING * camera.pixels_a_half**2
    return np.asarray(labels[inside.any(-1) & (lying | facing)])


def random_stage(
    rng: Rng,
    *,
    gentle: bool = False,
    highest: int = 6,
    shape: int | None = None,
    mixed: bool = False,
    hard: bool = False,
) -> Stage:
    """With `mixed`, dice of several kinds and sizes."""
    marks = Marks()
    tiles = random_set(rng, marks, highest, shape, hard)
    side, squat = rng.uniform(0.55, 0.86), chance(rng, 0.5 if hard else 0.1) and not gentle
    kinds = int(rng.integers(1, 6)) if mixed else 1 + chance(rng, 0.25)
    sides = [side * (rng.uniform(0.8, 1.1) if mixed else 1) for _ in range(kinds)]
    dice = [random_dice(rng, marks, min(side, 0.86), squat) for side in sides]
    return Stage(marks, tiles, dice, random_room(rng, gentle))


def bury(tiles: Sequence[Tile]) -> list[Tile]:
    """Mark all but the top of a stack as out of sight."""
    return [Tile(t.at, t.yaw, t.values, t.level, t is not tiles[-1]) for t in tiles]
