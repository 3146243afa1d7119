"""What reading a photo gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from companion.rules import AnyMove, Place, Placement, Position, Problem

__all__ = [
    "RIGHTWARDS",
    "Choice",
    "Doubt",
    "Outline",
    "Piece",
    "Pieces",
    "Place",
    "Point",
    "Question",
    "Reading",
]

Point = tuple[float, float]
"""Across and down, as fractions of the upright picture."""
Outline = tuple[Point, ...]
RIGHTWARDS = {"bottom": (1, 0), "top": (-1, 0), "left": (0, 1), "right": (0, -1)}
"""Where the player's right is in the picture, by the side on which they sit."""


@dataclass(frozen=True)
class Piece:
    """A tile (two values), a back (none) or a die (one)."""

    kind: Literal["tile", "back", "die"]
    values: tuple[int, ...]
    outline: Outline
    sure: bool

    def to_json(self) -> dict[str, Any]:
        outline = [list(corner) for corner in self.outline]
        return {
            "kind": self.kind,
            "values": list(self.values),
            "outline": outline,
            "sure": self.sure,
        }


@dataclass(frozen=True)
class Pieces:
    """Everything that lies in a picture, in any arrangement.

    `left_out` has the things that may be pieces but more likely are not. They count for nothing.
    """

    pieces: tuple[Piece, ...]
    sure: bool
    retake: tuple[str, ...] = ()
    left_out: tuple[Piece, ...] = ()

    @property
    def pips(self) -> int:
        """The sum of the pips on the face-up tiles."""
        return sum(map(sum, self.tiles))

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
            "pips": self.pips,
            "pieces": [piece.to_json() for piece in self.pieces],
            "left_out": [piece.to_json() for piece in self.left_out],
            "sure": self.sure,
            "retake": list(self.retake),
        }


@dataclass(frozen=True)
class Doubt:
    """Something worth a look. Without a place, it is about the drawn tile or the whole picture.

    The other `candidates` come likeliest first. In Domingo each is a cell's value (0 for a bare
    blank, None for an empty cell), in a solitaire a tile such as "3-4" or "#" (None for no tile).
    `pair` is two cells that may be one tile, though they were read as parts of two.
    """

    message: str
    at: Place | None = None
    candidates: tuple[int | str | None, ...] = ()
    pair: Placement | None = None

    def moved(self, to: Callable[[Place], Place]) -> "Doubt":
        """The same doubt, with its places counted from another corner."""
        pair = self.pair and (to(self.pair[0]), to(self.pair[1]))
        return replace(self, at=self.at and to(self.at), pair=pair)

    def to_json(self) -> dict[str, Any]:
        at = list(self.at) if self.at else None
        data = {"at": at, "message": self.message, "candidates": list(self.candidates)}
        return data | {"pair": [list(cell) for cell in self.pair]} if self.pair else data


@dataclass(frozen=True)
class Choice:
    """One answer to a question, the position if it is the true one, and any moves to it."""

    label: str
    position: Position
    moves: tuple[AnyMove, ...] = ()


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
