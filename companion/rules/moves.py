"""What can happen in a game: the player's moves, and those of chance. All count from 0."""

from dataclasses import dataclass, field
from typing import NamedTuple

from companion.rules.positions import Place, Placement, Position
from companion.rules.tiles import Cell, Tile


class Move(NamedTuple):
    """The free tile of one column goes to another."""

    source: int
    target: int

    def to_json(self) -> list[int]:
        """The two columns counted from 1, as players count them."""
        return [self.source + 1, self.target + 1]


@dataclass(frozen=True)
class TurnUp:
    """The last "?" of a pile turns out to be this tile. "?" is a tile that nobody told."""

    column: int
    entry: str


@dataclass(frozen=True)
class Remove:
    """These tiles leave the game together. A saved game adds their `places`, to put them back."""

    entries: tuple[str, ...]
    places: tuple[Place, ...] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True)
class DrawNext:
    """The player adds a tile from the stock to the row. It is "?" until it is turned up."""


@dataclass(frozen=True)
class Draw:
    """A tile comes from the stock, to be laid next."""

    tile: Tile


@dataclass(frozen=True)
class RollHalf:
    """A die is rolled for a blank half of the drawn tile."""

    half: int
    value: int


@dataclass(frozen=True)
class RollCell:
    """A die is rolled for the starting cell, or for a blank that lies in the square."""

    at: Cell
    value: int


@dataclass(frozen=True)
class Lay:
    """The drawn tile takes two cells, which may lie outside the grid as it was."""

    at: Placement


@dataclass(frozen=True)
class TakeBack:
    """The player's last move is lifted again, with whatever it turned up."""


@dataclass(frozen=True)
class Mend:
    """The record was wrong, and should have been this position.

    `shift` is where the corner of its grid lies in the old one. With `afresh`, it did not come
    about by the moves so far, so that none of them can be taken back.
    """

    position: Position
    shift: Place = (0, 0)
    afresh: bool = False


PLAYERS_MOVES = (Move, Remove, DrawNext, Lay)
"""The kinds of move that a player chooses, and can take back."""
AnyMove = Move | TurnUp | Remove | DrawNext | Draw | RollHalf | RollCell | Lay | TakeBack | Mend
