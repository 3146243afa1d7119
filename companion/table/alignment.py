"""How a photo of a square lies on the square as it is known. It may be taken from any side."""

from collections import Counter
from dataclasses import dataclass

from companion.rules import Cell, Square
from companion.table.board import Board


@dataclass(frozen=True)
class View:
    """Takes a cell of a photo's grid to its table place."""

    quarter_turns: int = 0
    shift: Cell = (0, 0)

    def __call__(self, cell: Cell) -> Cell:
        row, column = cell
        for _ in range(self.quarter_turns):
            row, column = column, -row
        return row + self.shift[0], column + self.shift[1]


def best_view(known: Board, seen: Square, usual_turns: int) -> View:
    """The view under which most cells agree. Of equally good ones, that of the last photo."""
    votes: Counter[View] = Counter()
    pieces = _pieces(known)
    for turns in sorted(range(4), key=lambda turns: turns != usual_turns):
        shown = _pieces(Board.moved(seen, View(turns)))
        for (row, column), (value, partner, blank) in pieces.items():
            for cell, (seen_value, seen_partner, seen_blank) in shown.items():
                equal = value == seen_value or (blank and seen_blank and 0 in (value, seen_value))
                view = View(turns, (row - cell[0], column - cell[1]))
                votes[view] += (
                    1 + 3 * equal + (3 if partner is None else 1) * (partner == seen_partner)
                )
    return max(votes, key=votes.__getitem__, default=View(usual_turns))


def _pieces(board: Board) -> dict[Cell, tuple[int, Cell | None, bool]]:
    """For each cell: its value, the way to its tile's other half, and whether it takes a die."""
    partners = {
        cell: (other[0] - cell[0], other[1] - cell[1])
        for laid in board.tiles
        for cell, other in (laid.at, laid.at[::-1])
    }
    return {c: (value, partners.get(c), board.takes_die(c)) for c, value in board.cells.items()}
