"""The starting cell of a square whose player has no die to spare for it."""

from companion.reading.results import Doubt
from companion.rules import Cell, Rules, Square, domingo, problems, say
from companion.rules.tiles import neighbours
from companion.table.board import Board
from companion.table.state import Seat


def likeliest_start(board: Board, rules: Rules) -> tuple[Cell, bool]:
    """The gap that best serves as the starting cell, and whether others would do too."""

    def faults(cell: Cell) -> tuple[int, bool]:
        square = Square.from_cells({**board.cells, cell: 1}, board.tiles)
        return len(problems(square, rules)), not domingo.can_finish(square, rules)

    gaps = {other for cell in board.cells for other in neighbours(cell)} - board.cells.keys()
    rated = {cell: faults(cell) for cell in sorted(gaps or {(0, 0)})}
    best = [cell for cell in rated if rated[cell] == min(rated.values())]
    return max(best, key=lambda cell: len(board.cells.keys() & neighbours(cell))), len(best) > 1


def start_doubt(cell: Cell) -> Doubt:
    message = say("No die marks the starting cell. If it is elsewhere, tap that place.")
    return Doubt(message, cell)


def place_bare_start(seat: Seat, known: Board, seen: Board, rules: Rules) -> tuple[Doubt, ...]:
    """A starting cell without a die shows in no photo: keep it where it is known, or guess."""
    if seen.loose or len(known.loose) != 1:
        return ()
    start = known.loose[0]
    was_guessed = any(doubt.at == start for doubt in seat.doubts)
    guessed = False
    if not known.tiles or was_guessed or start in seen.cells:
        cell, guessed = likeliest_start(seen, rules)
        known.cells[cell] = known.cells.pop(start)
        start = cell
    seen.cells.setdefault(start, known.cells[start])
    return (start_doubt(start),) if guessed else ()
