"""The solitaires that lie flat and face up, played out on a table with the removed tiles aside."""

from abc import ABC, abstractmethod
from dataclasses import replace
from itertools import combinations

import numpy as np

from companion.rules import (
    ALL_TILES,
    UNKNOWN,
    AnyMove,
    DrawNext,
    Move,
    Position,
    Remove,
    Row,
    TurnUp,
    as_columns,
    as_row,
    game_named,
    game_of,
    tile_name,
    tile_of,
)
from models.scenes.bodies import Rng, chance
from models.scenes.camera import Camera
from models.scenes.layouts import Habits, Piece, Tile, random_habits, random_plan, strew
from models.scenes.plays import Act, mishaps_due
from models.scenes.stage import random_stage
from models.scenes.trials import Trial, developed, extent_of, framing

_DEALS_TRIED = 300
"""Play at random wins about one deal in thirty, so this many nearly always hold a win."""


def _played(rng: Rng, name: str, laziness: float) -> list[Position]:
    """A deal played at random. `laziness` is the chance of drawing with a removal at hand."""
    game, position = game_named(name), game_named(name).opening()
    tiles = (tile_name(ALL_TILES[k]) for k in rng.permutation(len(ALL_TILES)))
    positions = list[Position]()
    while True:
        for k, pile in enumerate(position.piles):
            for _ in range(pile.count(UNKNOWN)):
                position = game.apply(position, TurnUp(k, next(tiles)))
        positions.append(position)
        moves = [m for m in game.legal_moves(position) if _is_of_use(position, m)]
        removals = [move for move in moves if isinstance(move, Remove)]
        if removals and not (DrawNext() in moves and chance(rng, laziness)):
            most = max(len(move.entries) for move in removals)
            moves = [move for move in removals if len(move.entries) == most]
        elif DrawNext() in moves:
            moves = [DrawNext()]
        if not moves:
            return positions
        position = game.apply(position, moves[rng.integers(len(moves))])


def _is_of_use(position: Position, move: AnyMove) -> bool:
    return not isinstance(move, Move) or len(as_columns(position).columns[move.source]) > 1


class _Table(ABC):
    """Keeps each tile just where it was put. Removed ones go out of view, in a heap or in rows."""

    def __init__(self, rng: Rng, habits: Habits, heap: complex) -> None:
        self._rng, self._habits, self._heap = rng, habits, heap
        self._kept_as = rng.choice(["away", "heap", "backs", "rows"], p=[0.25, 0.4, 0.15, 0.2])
        self._lying: dict[str, Tile] = {}
        self._aside: dict[str, Piece] = {}
        self._turns = {tile_name(tile): int(rng.choice([-1, 1])) for tile in ALL_TILES}

    @abstractmethod
    def _laid(self, position: Position, tidy: bool) -> dict[str, Tile]:
        """The tiles in play."""

    @abstractmethod
    def _room(self) -> list[Piece]:
        """Stand-ins for all the places that play may need."""

    def _stock(self, position: Position) -> list[Piece]:
        return []

    def _values(self, entry: str) -> tuple[int, int]:
        first, second = (tile_of(entry) or ())[:: self._turns[entry]]
        return first, second

    def nudge(self) -> None:
        for entry, tile in list(self._lying.items())[-1:]:
            self._lying[entry] = replace(tile, yaw=tile.yaw + 0.02, at=tile.at + 0.02 - 0.02j)

    def showing(self, position: Position, tidy: bool = True) -> tuple[Piece, ...]:
        before, self._lying = self._lying, self._laid(position, tidy)
        self._aside = {e: piece for e, piece in self._aside.items() if e not in self._lying}
        for entry in before:
            is_drawn_anew = isinstance(position, Row) and entry not in position.removed
            if not (entry in self._lying or is_drawn_anew or self._kept_as == "away"):
                self._aside[entry] = self._set_aside(entry)
        return (*self._lying.values(), *self._aside.values(), *self._stock(position))

    def _set_aside(self, entry: str) -> Piece:
        if self._kept_as == "rows":
            line, number = divmod(len(self._aside), 7)
            at = self._heap + complex(1.25 * (number - 3), 2.3 * line * np.sign(self._heap.imag))
            return self._habits.tile(self._rng, at, np.pi / 2, self._values(entry))
        pieces = [*self._room(), *self._aside.values()]
        values, count = None if self._kept_as == "backs" else self._values(entry), len(pieces)
        while len(pieces) == count:
            strew(self._rng, pieces, [values], self._heap, 0.7, 0.05)
        return pieces[-1]


def _block(low: complex, high: complex) -> list[Piece]:
    xs, ys = np.arange(low.real, high.real + 1, 2), np.arange(low.imag, high.imag + 0.5)
    return [Tile(complex(x, y), 0, None) for x in xs for y in ys]


class _Columns(_Table):
    """The reserve lies at either side, before or behind the columns, and not always straight."""

    def __init__(self, rng: Rng, habits: Habits, positions: list[Position]) -> None:
        self._plan = random_plan(rng, habits, stacked=False, sideways=True)
        width, apart = self._plan.lefts[4].real, rng.uniform(0.9, 2.2)
        down, along = -1j * rng.uniform(1.1, 1.7), rng.uniform(2.2, 3)
        first, step = [
            (complex(width + 2 + apart, -rng.uniform(0.5, 2)), down),
            (complex(-2 - apart, -rng.uniform(0.5, 2)), down),
            (complex(rng.uniform(0, 4), -6 - apart), along),
            (complex(rng.uniform(0, 4), 0.6 + apart), along),
        ][rng.choice(4, p=[0.4, 0.2, 0.3, 0.1])]
        askew = rng.choice([0.02, 0.04, 0.12]) * (abs(step) > 1.35)
        self._reserve = [(first + n * step, rng.normal(0, askew)) for n in range(3)]
        self._dealt, self._places = as_columns(positions[0]), dict[str, tuple[int, int]]()
        super().__init__(rng, habits, complex(width / 2, 3.5 if first.imag < -5 else -9))

    def _laid(self, position: Position, tidy: bool) -> dict[str, Tile]:
        lying = {}
        for (k, n), entry in position.contents.items():
            if k == len(self._dealt.columns):
                at, yaw = self._reserve[self._dealt.piles[k].index(entry)]
                lying[entry] = self._lying.get(entry, Tile(at, yaw, self._values(entry)))
            elif entry in self._lying and self._places[entry] == (k, n):
                lying[entry] = self._lying[entry]
            else:
                lying[entry] = self._plan.tile(self._rng, k, n, self._values(entry))
            self._places[entry] = k, n
        return lying

    def _room(self) -> list[Piece]:
        corners = [(-1 - 7j, self._plan.lefts[4].real + 1 + 1j)]
        corners += [(at - 1.5 - 1.5j, at + 1.5 + 1.5j) for at, _ in self._reserve]
        return [piece for low, high in corners for piece in _block(low, high)]


class _Row(_Table):
    """A long row may go on in further lines. The stock is strewn, in a block, or out of view."""

    def __init__(self, rng: Rng, habits: Habits, positions: list[Position]) -> None:
        self._step = 1 + (habits.gap if chance(rng, 0.6) else rng.uniform(0.1, 0.5))
        longest = max(len(as_row(each).row) for each in positions)
        self._width = int(rng.integers(10, 16)) if chance(rng, 0.35) else longest
        self._length, self._leading = self._step * min(longest, self._width), rng.uniform(2.2, 3)
        self._depth = self._leading * ((longest - 1) // self._width)
        ys = {1: 4, -1: -4 - self._depth}
        self._wobble, side = rng.uniform(0.01, 0.09), rng.choice([-1, 1])
        super().__init__(rng, habits, complex(rng.uniform(2, self._length), ys[side]))
        middle, stock = complex(rng.uniform(2, self._length), ys[-side]), as_row(positions[0]).stock
        self._backs, kind = list[Piece](), rng.choice(["strewn", "block", "away"])
        if kind == "block":
            for line, number in (divmod(n, 9) for n in range(stock)):
                at = middle + complex((number - 4) * habits.pitch, -2 * habits.pitch * line * side)
                self._backs.append(habits.tile(rng, at, np.pi / 2, None))
        elif kind == "strewn":
            pieces = self._room() + _block(self._heap - 7 - 2j, self._heap + 7 + 2j)
            while len(self._backs) < stock:
                count = len(pieces)
                strew(rng, pieces, [None], middle, 1, 0.02)
                self._backs += pieces[count:]

    def _laid(self, position: Position, tidy: bool) -> dict[str, Tile]:
        lying = {}
        for n, entry in enumerate(as_row(position).row):
            line, number = divmod(n, self._width)
            at, tile = complex(number * self._step, -line * self._leading), self._lying.get(entry)
            if tile is None or (tidy and abs(tile.at - at) > 0.6):
                at += 1j * self._rng.normal(0, self._wobble)
                tile = self._habits.tile(self._rng, at, np.pi / 2, self._values(entry))
            lying[entry] = tile
        return lying

    def _room(self) -> list[Piece]:
        return _block(complex(-3, -1.5 - self._depth), self._length + 3 + 1.5j)

    def _stock(self, position: Position) -> list[Piece]:
        return self._backs[: as_row(position).stock]


TABLES = {"luzon": _Columns, "castle-rock": _Row}


def _illegal(rng: Rng, position: Position) -> Position | None:
    """A slip that a player could make: a pair that is none, or a tile that may not go."""
    game, piles = game_of(position), position.piles  # type: ignore[union-attr]
    if position.layout == "row":
        moves = [Remove((entry,)) for entry in piles[0][1:-1]]
    else:
        moves = [Remove(pair) for pair in combinations((p[-1] for p in piles if p), 2)]
    moves = [move for move in moves if game.why_not(position, move)]
    return game.apply(position, moves[rng.integers(len(moves))]) if moves else None


def face_up_acts(rng: Rng, habits: Habits, game: str, most_moves: int, mishaps: bool) -> list[Act]:
    """Every second game is won. A gap in a row is often closed by an act of its own, "tidied"."""
    tries, laziness = _DEALS_TRIED if chance(rng, 0.5) else 1, rng.choice([0.15, 0.15, 1])
    for _ in range(tries):
        positions = _played(rng, game, laziness)
        if game_named(game).status(positions[-1]) == "won":
            break
    first, *later = positions[: most_moves + 1]
    table = TABLES[game](rng, habits, [first, *later])
    acts, due = [Act("start", first, table.showing(first))], mishaps_due(rng, len(later), mishaps)
    take_back = rng.integers(len(later)) if mishaps and later else None
    for turn, position in enumerate(later):
        if turn == take_back:
            acts.append(Act("move", position, table.showing(position)))
            acts.append(Act("taken-back", positions[turn], table.showing(positions[turn])))
        acts.append(Act("move", position, table.showing(position, tidy=chance(rng, 0.7))))
        if (tidied := table.showing(position)) != acts[-1].pieces:
            acts.append(Act("tidied", position, tidied))
        if (kind := due.get(turn)) == "illegal":
            if wrong := _illegal(rng, position):
                acts.append(Act(kind, position, table.showing(wrong)))
                acts.append(Act("mended", position, table.showing(position)))
        elif kind:
            if kind == "put-back":
                table.nudge()
            acts.append(Act(kind, position, table.showing(position)))
    return acts


def hand_held(rng: Rng, points: np.ndarray, turn: float) -> Camera:
    """A phone's view of these points, from about this many degrees round the table."""
    tilt, fill = rng.uniform(0, 40), rng.uniform(0.72, 0.9)
    return framing(points, (1024, 768), tilt, turn + rng.normal(0, 10), fill)


def face_up_trial(seed: int, game: str, turn: float = 0, moves: int | None = None) -> Trial:
    """One picture of a deal or, four times in five, of a game under way."""
    rng = np.random.default_rng([seed, 0, 3])  # apart from the training scenes' seeds
    stage = random_stage(rng, gentle=True)
    habits = random_habits(rng, stage.tiles.length)
    positions = _played(rng, game, rng.choice([0, 0.3, 0.8, 1]))
    if moves is None:
        moves = int(rng.integers(len(positions))) * chance(rng, 0.8)
    positions = positions[: moves + 1]
    while game_named(game).status(positions[-1]) == "won" or not any(positions[-1].piles[:-1]):  # type: ignore[union-attr]
        positions.pop()
    table = TABLES[game](rng, habits, positions)
    *_, pieces = (list(table.showing(position)) for position in positions)
    camera = hand_held(rng, extent_of([*pieces, *_block(-1 + 0j, 5 + 0j)], stage), turn)
    shot = stage.shoot(pieces, camera, finer=max(1, 32 / camera.pixels_a_half))
    return Trial(developed(rng, shot.picture), positions[-1], pieces)
