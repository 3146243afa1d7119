"""What reading a photo gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from companion.rules import Position, Problem

Point = tuple[float, float]
"""Across and down, as fractions of the upright picture."""
Outline = tuple[Point, ...]
Place = tuple[int, int]
"""From 0: row and column of a Domingo grid, or a solitaire's column and the place from its base."""


@dataclass(frozen=True)
class Piece:
    """A tile (two values), a back (none) or a die (one)."""

    kind: Literal["tile", "back", "die"]
    values: tuple[int, ...]
    outline: Outline
    sure: bool


@dataclass(frozen=True)
class Pieces:
    """Everything that lies in a picture, in any arrangement."""

    pieces: tuple[Piece, ...]
    sure: bool
    retake: tuple[str, ...] = ()

    @property
    def tiles(self) -> list[list[int]]:
        return sorted(sorted(piece.values) for piece in self.pieces if piece.kind == "tile")

    @property
    def dice(self) -> list[int]:
        return sorted(piece.values[0] for piece in self.pieces if piece.kind == "die")

    @property
    def face_down(self) -> int:
        return sum(piece.kind == "back" for piece in self.pieces)

    def to_json(self) -> dict[str, Any]:
        return {
            "tiles": self.tiles,
            "face_down": self.face_down,
            "dice": self.dice,
            "sure": self.sure,
            "retake": list(self.retake),
        }


@dataclass(frozen=True)
class Doubt:
    """Something worth a look. Without a place, it is about the drawn tile or the whole picture.

    The other `candidates` come likeliest first. In Domingo each is a cell's value (0 for a bare
    blank, None for an empty cell), in a solitaire a tile such as "3-4" or "#" (None for no tile).
    """

    message: str
    at: Place | None = None
    candidates: tuple[int | str | None, ...] = ()

    def to_json(self) -> dict[str, Any]:
        at = list(self.at) if self.at else None
        return {"at": at, "message": self.message, "candidates": list(self.candidates)}


@dataclass(frozen=True)
class Choice:
    """One answer to a question, and the position if it is the true one."""

    label: str
    position: Position


@dataclass(frozen=True)
class Question:
    """What no picture could tell. The first choice is the guess; with none, it is tapped in."""

    code: str
    message: str
    choices: tuple[Choice, ...] = ()

    def to_json(self) -> dict[str, Any]:
        choices = [{"label": c.label, "position": c.position.to_json()} for c in self.choices]
        return {"code": self.code, "message": self.message, "choices": choices}


@dataclass(frozen=True)
class Reading:
    """A position, what is wrong with it, what is in doubt, and where it lies in the picture.

    `outlines` has every filled place. It also has, for drawing hints, the empty Domingo cells that
    a tile could still cover (rows and columns may be negative), and each column's next free place.
    """

    position: Position
    problems: tuple[Problem, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    questions: tuple[Question, ...] = ()
    retake: tuple[str, ...] = ()
    outlines: Mapping[Place, Outline] = field(default_factory=dict)
    drawn_outline: Outline | None = None

    @property
    def sure(self) -> bool:
        return not self.doubts

    def to_json(self) -> dict[str, Any]:
        return {
            "position": self.position.to_json(),
            "sure": self.sure,
            "doubts": [doubt.to_json() for doubt in self.doubts],
            "problems": [problem.to_json() for problem in self.problems],
            "questions": [question.to_json() for question in self.questions],
            "retake": list(self.retake),
        }
