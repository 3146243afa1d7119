"""What the table does for each kind of position: the one place where it picks between them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from companion.rules import AnyMove, Kind, Position
from companion.table import piles, square_moves, squares
from companion.table.edit import GameEdit
from companion.table.state import Seat, Setup


@dataclass(frozen=True)
class Handling:
    make: Callable[[GameEdit, Sequence[AnyMove], bool], None]
    """Makes moves that a picture has shown, as taps would; with True, even against the rules."""
    earlier: Callable[[GameEdit], list[Position]]
    """The positions to which the seat's last moves could be taken back, the latest first."""
    take_back: Callable[[GameEdit], None]
    is_done: Callable[[Setup, Seat], bool]
    """Whether the seat has nothing left to play."""


_BY_KIND: dict[Kind, Handling] = {
    "square": Handling(square_moves.make, squares.earlier, squares.take_back, squares.is_done),
    "piles": Handling(piles.make, piles.earlier, piles.take_back, piles.is_done),
}


def handling_of(seat: Seat) -> Handling:
    return _BY_KIND[seat.position.kind]
