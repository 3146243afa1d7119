"""A Domingo position, set out on the 9×9 field of the search."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from companion.advice.squares.search import Boards, SquareSearch
from companion.advice.squares.shapes import FIELD, Shape
from companion.rules import (
    ALL_TILES,
    Cell,
    CompanionError,
    Placement,
    Rules,
    Square,
    Tile,
    domingo,
    low_first,
    problems,
)
from companion.rules.tilings import possible_squares

# A house rule or a mixed set may lead to these, and play can go on from them.
_PLAYABLE = ("not-joined", "no-match", "off-centre", "tile-twice")


class Field:
    """A square ready to be searched. `gone` are tiles of its sets that lie elsewhere."""

    def __init__(self, square: Square, rules: Rules, gone: Iterable[Tile] = ()) -> None:
        for problem in problems(square, rules):
            if problem.code == "off-centre":
                rules -= {"centre"}
            elif problem.code not in _PLAYABLE:
                code = "needs-value" if problem.code == "no-value" else "bad-position"
                raise CompanionError(code, problem.message)
        guesses = possible_squares(square, rules) or possible_squares(square, rules - {"match"})
        if not guesses:
            rules -= {"centre"}
        self.square, self.rules = square, rules
        self._guesses = guesses or (square,)
        likeliest = min(self._guesses, key=_blanks)

        cells = square.cells
        self._origin = min(cells)
        self.values = np.zeros(FIELD * FIELD, np.int8)
        self.values[[self.index(cell) for cell in cells]] = list(cells.values())
        corners = (self.index(corner) for corner in domingo.boxes(likeliest, rules))
        self.shape = Shape(
            sum(1 << self.index(cell) for cell in cells),
            tuple(5 * (corner // FIELD) + corner % FIELD for corner in corners),
        )
        die = likeliest.start
        self.search = SquareSearch(rules, None if die is None else self.index(die))

        left = Counter(domingo.stock(likeliest)) - Counter(map(low_first, gone))
        stock = np.array([[left[tile] if left else 1 for tile in ALL_TILES]], np.float32)
        self.boards = Boards(self.shape, self.values[None], stock)
        self._likeliest = likeliest

    def index(self, cell: Cell) -> int:
        return FIELD * (cell[0] - self._origin[0] + 4) + cell[1] - self._origin[1] + 4

    def cell(self, index: int) -> Cell:
        return index // FIELD + self._origin[0] - 4, index % FIELD + self._origin[1] - 4

    def placements(self) -> list[Placement]:
        """Return the legal places, which must suit every guess if the die's cell is unknown."""
        legal = list(domingo.placements(self._likeliest, self.rules))
        if self.rules & {"centre", "match"} and len(self._guesses) > 1:
            always = set(legal).intersection(
                *(domingo.placements(guess, self.rules) for guess in self._guesses)
            )
            return sorted(always) or legal
        return legal


def _blanks(square: Square) -> int:
    return sum(laid.tile.count(0) for laid in square.tiles or ())
