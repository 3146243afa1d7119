"""What a hint says."""

from dataclasses import dataclass, field
from typing import Any, Literal

from companion.rules import Cell, Lay, Line, Placement, Tile


@dataclass(frozen=True)
class PlaceValue:
    """A place for the drawn tile: cells for its values in order, in the grid's frame.

    `helps` are the lines that gain most, numbered as in the grid once the tile is laid.
    `helped_cells` has each one's cells in the grid's frame, where they may lie outside it.
    """

    place: Placement
    expected_score: float
    helps: tuple[Line, ...]
    helped_cells: tuple[tuple[tuple[int, int], ...], ...]
    can_finish: bool
    message: str

    def to_json(self) -> dict[str, Any]:
        helps = [
            {"kind": line.kind, "number": line.number, "cells": [list(cell) for cell in cells]}
            for line, cells in zip(self.helps, self.helped_cells, strict=True)
        ]
        return {
            "place": [list(cell) for cell in self.place],
            "expected_score": self.expected_score,
            "helps": helps,
            "can_finish": self.can_finish,
            "message": self.message,
        }


@dataclass(frozen=True)
class SquareHint:
    """The best few places, best first. With none, `expected_score` is the final score."""

    options: tuple[PlaceValue, ...]
    expected_score: float
    message: str

    @property
    def place(self) -> Placement | None:
        return self.options[0].place if self.options else None

    @property
    def moves(self) -> tuple[Lay, ...]:
        return tuple(Lay(option.place) for option in self.options[:1])

    def to_json(self) -> dict[str, Any]:
        return {
            "place": [list(cell) for cell in self.place] if self.place else None,
            "expected_score": self.expected_score,
            "options": [option.to_json() for option in self.options],
            "message": self.message,
        }


@dataclass(frozen=True)
class Review:
    """A placement beside the best one. `marked` are the cells of the line that `why` speaks of."""

    chosen: PlaceValue
    best: PlaceValue
    why: str
    marked: tuple[Cell, ...] = ()

    @property
    def cost(self) -> float:
        """The chosen place loses this many points of the expected final score."""
        return round(self.best.expected_score - self.chosen.expected_score, 2)

    def to_json(self) -> dict[str, Any]:
        return {
            "chosen": self.chosen.to_json(),
            "best": self.best.to_json(),
            "cost": self.cost,
            "why": self.why,
            "marked": [list(cell) for cell in self.marked],
        }


@dataclass(frozen=True)
class PickValue:
    tile: Tile
    expected_score: float

    def to_json(self) -> dict[str, Any]:
        return {"tile": list(self.tile), "expected_score": self.expected_score}


@dataclass(frozen=True)
class PickHint:
    """`index` is the place in the line to take. `options` are the free tiles, in order."""

    index: int
    options: tuple[PickValue, ...]
    message: str

    def to_json(self) -> dict[str, Any]:
        options = [option.to_json() for option in self.options]
        return {"index": self.index, "options": options, "message": self.message}


@dataclass(frozen=True)
class MoveValue:
    """A move other than the hint's, as JSON and in words, and the chance of winning after it."""

    move: Any
    step: str
    win_chance: float


@dataclass(frozen=True)
class ColumnsHint:
    """A solitaire's plan up to the next turn-up or the win, its reason, and each move in words.

    The moves are the game's own: a `Move`, a `Remove` or a `DrawNext`. "lost" is proved. No moves
    while "playing" means only that no way was found. `options` are other moves, the best first.
    """

    status: Literal["playing", "won", "lost"]
    win_chance: float
    message: str
    moves: tuple[Any, ...] = ()
    steps: tuple[str, ...] = ()
    written_moves: tuple[Any, ...] = field(default=(), compare=False, repr=False)
    """These are the moves as JSON, in a game whose moves cannot write that by themselves."""
    options: tuple[MoveValue, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "moves": list(self.written_moves) or [move.to_json() for move in self.moves],
            "win_chance": self.win_chance,
            "message": self.message,
            "steps": list(self.steps),
            **({"options": [vars(option) for option in self.options]} if self.options else {}),
        }


@dataclass(frozen=True)
class Par:
    """How a numbered deal goes by the hints. `score` is None in a game without points."""

    score: int | None
    won: bool
    moves: int
