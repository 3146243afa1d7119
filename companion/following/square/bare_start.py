"""The starting cell of a square whose player has no die to spare for it."""

from collections.abc import Mapping, Sequence

from companion.reading.results import Doubt
from companion.rules import Cell, Laid, Rules, Square, domingo, problems, say
from companion.rules.tiles import neighbours


def likeliest_start(
    cells: Mapping[Cell, int], tiles: Sequence[Laid], rules: Rules
) -> tuple[Cell, bool]:
    """The gap that best serves as the starting cell, and whether others would do too."""

    def faults(cell: Cell) -> tuple[int, bool]:
        square = Square.from_cells({**cells, cell: 1}, tiles)
        return len(problems(square, rules)), not domingo.can_finish(square, rules)

    gaps = {other for cell in cells for other in neighbours(cell)} - cells.keys()
    rated = {cell: faults(cell) for cell in sorted(gaps or {(0, 0)})}
    best = [cell for cell in rated if rated[cell] == min(rated.values())]
    return max(best, key=lambda cell: len(cells.keys() & neighbours(cell))), len(best) > 1


def start_doubt(cell: Cell) -> Doubt:
    return Doubt(say("No die marks the starting cell. If it is elsewhere, tap that place."), cell)
