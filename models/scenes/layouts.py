"""Where tiles and dice lie. Places on the table are complex numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.scenes.bodies import Rng, chance

Cell = tuple[int, int]


@dataclass(frozen=True)
class Tile:
    """`values` is None face down. The second half lies towards `yaw`."""

    at: complex
    yaw: float
    values: tuple[int, int] | None
    level: int = 0
    buried: bool = False
    on_edge: bool = False

    def half(self, which: int) -> complex:
        return self.at + (which - 0.5) * complex(np.exp(1j * self.yaw))


@dataclass(frozen=True)
class Die:
    at: complex
    yaw: float
    value: int
    on_tile: bool = False


Piece = Tile | Die


@dataclass(frozen=True)
class Habits:
    """How a player lays things: the gap left between tiles, and how carelessly."""

    gap: float
    wobble: float
    dice_askew: float
    length: float

    @property
    def pitch(self) -> float:
        return max(1.0, self.length / 2) + self.gap

    def tile(
        self, rng: Rng, at: complex, yaw: float, values: tuple[int, int] | None, level: int = 0
    ) -> Tile:
        slip = complex(*rng.normal(0, self.wobble, 2))
        return Tile(at + slip, yaw + rng.normal(0, self.wobble), values, level)

    def die(self, rng: Rng, at: complex, value: int, on_tile: bool) -> Die:
        slip = complex(*rng.normal(0, 0.06, 2))
        return Die(at + slip, rng.normal(0, self.dice_askew), value, on_tile)

    def cell(self, cell: Cell) -> complex:
        return complex(cell[1], -cell[0]) * self.pitch

    def laid(
        self, rng: Rng, tile: tuple[int, int], at: tuple[Cell, Cell], values: Sequence[int]
    ) -> list[Piece]:
        """A Domingo tile, with a die on each blank that has a value."""
        first, second = self.cell(at[0]), self.cell(at[1])
        piece = self.tile(rng, (first + second) / 2, float(np.angle(second - first)), tile)
        return [piece, *self.dice_on(rng, piece, values)]

    def dice_on(self, rng: Rng, tile: Tile, values: Sequence[int]) -> list[Piece]:
        blanks = [k for k in (0, 1) if tile.values and tile.values[k] == 0 and values[k]]
        return [self.die(rng, tile.half(k), values[k], True) for k in blanks]


def random_habits(rng: Rng, length: float) -> Habits:
    gap = rng.uniform(0.003, 0.03) if chance(rng, 0.55) else rng.uniform(0.03, 0.13)
    return Habits(gap, gap * rng.uniform(0.1, 0.35), rng.choice([0.08, 0.25, 1.0]), length)


@dataclass(frozen=True)
class ColumnPlan:
    """Seven columns side by side, which run towards the player from y = 0, or stand as stacks."""

    habits: Habits
    stacked: bool
    sideways: bool
    lefts: tuple[complex, ...]
    drifts: tuple[float, ...]

    def tile(self, rng: Rng, column: int, depth: int, values: tuple[int, int] | None) -> Tile:
        yaw = 0.0 if self.sideways else -np.pi / 2
        if self.stacked:
            slip = complex(*rng.normal(0, 0.025, 2))
            return Tile(self.lefts[column] + slip, yaw + rng.normal(0, 0.03), values, depth)
        step = (1 if self.sideways else self.habits.length) + self.habits.gap
        down = -1j * np.exp(1j * self.drifts[column]) * step * (depth + 0.5)
        return self.habits.tile(rng, self.lefts[column] + down, yaw + self.drifts[column], values)


def random_plan(rng: Rng, habits: Habits, stacked: bool, sideways: bool) -> ColumnPlan:
    touching = chance(rng, 0.4) and not stacked
    gap = habits.gap if touching else rng.uniform(0.3 if stacked else 0.12, 1.0)
    pitch = (habits.length if sideways else 1) + gap
    slips = rng.normal(0, 0.12 * gap, 7) + 1j * rng.normal(0, rng.uniform(0.01, 0.12), 7)
    drifts = rng.normal(0, 0.012 * gap, 7) + rng.normal(0, 0.015)
    return ColumnPlan(habits, stacked, sideways, tuple(np.arange(7) * pitch + slips), tuple(drifts))


def _footprint(
    piece: Piece, margin: float
) -> tuple[tuple[float, float], tuple[float, float], float]:
    size = (2.04 + margin, 1 + margin) if isinstance(piece, Tile) else (0.8 + margin, 0.8 + margin)
    return (piece.at.real, piece.at.imag), size, float(np.degrees(piece.yaw))


def is_free(piece: Piece, others: Sequence[Piece], margin: float = 0.0) -> bool:
    mine = _footprint(piece, 2 * margin)
    near = (other for other in others if abs(other.at - piece.at) < 2.4 + 2 * margin)
    return not any(cv2.rotatedRectangleIntersection(mine, _footprint(o, 0))[0] for o in near)


def strew(
    rng: Rng,
    pieces: list[Piece],
    things: Sequence[tuple[int, int] | int | None],
    centre: complex,
    spread: float,
    margin: float = 0.0,
) -> None:
    """Add tiles, backs (None) and dice (a number), as near to `centre` as there is room."""
    for thing in things:
        for attempt in range(60):
            at = centre + complex(*rng.normal(0, spread + attempt * 0.08, 2))
            yaw = rng.uniform(0, 2 * np.pi)
            piece = Die(at, yaw, thing) if isinstance(thing, int) else Tile(at, yaw, thing)
            if is_free(piece, pieces, margin):
                pieces.append(piece)
                break


def chain(rng: Rng, habits: Habits, tiles: Sequence[tuple[int, int] | None]) -> list[Piece]:
    """Tiles as in the common game: end to end, round corners, and some crosswise."""
    pieces: list[Piece] = []
    end, heading = 0j, 1 + 0j
    for values in tiles:
        for _ in range(6):
            turn = complex(rng.choice([1, 1, 1, 1j, -1j])) * np.exp(1j * rng.normal(0, 0.03))
            way, pitch = heading * turn, habits.pitch + 0.035
            if chance(rng, 0.15):
                at, yaw, last = end + heading * pitch, np.angle(heading * 1j), end + heading * pitch
                way = heading
            else:
                first = end + (heading if chance(rng, 0.5) else way) * pitch
                at, yaw, last = first + way / 2, np.angle(way), first + way
            piece = Tile(at, float(yaw), values)
            if is_free(piece, pieces, -0.03):
                pieces.append(piece)
                end, heading = last, way
                break
    return pieces


def random_tiling(rng: Rng, count: int) -> tuple[Cell, list[tuple[Cell, Cell]]]:
    """A starting cell, and `count` tiles of a full square in an order in which they can be laid."""
    steps = (0, 1), (1, 0), (0, -1), (-1, 0)

    def beside(cell: Cell) -> list[Cell]:
        return [(cell[0] + r, cell[1] + c) for r, c in steps]

    while True:
        start = divmod(2 * int(rng.integers(13)), 5)
        free, pairs = {divmod(k, 5) for k in range(25)} - {start}, []
        while free and (partners := [c for c in beside(min(free)) if c in free]):
            pairs.append((min(free), partners[rng.integers(len(partners))]))
            free -= set(pairs[-1])
        if not free:
            break
    filled, order = {start}, list[tuple[Cell, Cell]]()
    while len(order) < count:
        touching = [p for p in pairs if p not in order and filled & {*beside(p[0]), *beside(p[1])}]
        order.append(touching[rng.integers(len(touching))])
        filled |= set(order[-1])
    return start, order
