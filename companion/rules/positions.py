"""What lies where. A position may be impossible: `problems` says whether it is."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, Self

from companion.rules.tiles import ALL_TILES, FACE_DOWN, Cell, Tile

SIDE = 5
TURNS = 12
COLUMNS = 7

Layout = Literal["square", "columns", "stacks", "sideways", "row"]
"""How pieces lie on a table.

Columns lie flat, and of stacks only the tops can be seen. `sideways` is columns of face-up tiles
that lie on their sides, with a reserve apart. A `row` is face-up tiles side by side.
"""
Kind = Literal["square", "piles"]
"""What a position is made of. Code that does not care how piles lie is chosen by this alone."""
Place = tuple[int, int]
"""From 0: row and column of a square's grid, or a pile and the place from its base."""
Placement = tuple[Cell, Cell]
"""The cells that a tile's two halves take, in order."""


@dataclass(frozen=True)
class Laid:
    """A tile in the square, with the cell of each half in order."""

    tile: Tile
    at: Placement

    def to_json(self) -> dict[str, Any]:
        return {"tile": list(self.tile), "at": [list(cell) for cell in self.at]}


@dataclass(frozen=True)
class Drawn:
    """The tile to be laid, and what its halves count: 0 for a blank not yet rolled."""

    tile: Tile
    values: tuple[int, int]

    def to_json(self) -> dict[str, Any]:
        return {"tile": list(self.tile), "values": list(self.values)}


@dataclass(frozen=True)
class Square:
    """A Domingo position.

    `grid` is the smallest box around what is laid: None for an empty cell, 0 for one that waits
    for its die. `tiles` is None where only the values are known.
    """

    game: ClassVar[str] = "domingo"
    kind: ClassVar[Kind] = "square"
    layout: ClassVar[Layout] = "square"

    grid: tuple[tuple[int | None, ...], ...]
    tiles: tuple[Laid, ...] | None = None
    drawn: Drawn | None = None
    sets: int = 1

    @classmethod
    def from_cells(
        cls,
        cells: Mapping[Cell, int],
        tiles: Iterable[Laid] | None = None,
        drawn: Drawn | None = None,
        sets: int = 1,
    ) -> "Square":
        """Box in cells that may lie anywhere, and shift the tiles with them.

        >>> Square.from_cells({(-1, 4): 2, (0, 5): 6}).grid
        ((2, None), (None, 6))
        """
        rows = [row for row, _ in cells] or [0]
        columns = [column for _, column in cells] or [0]
        top, left = min(rows), min(columns)
        grid = tuple(
            tuple(cells.get((row, column)) for column in range(left, max(columns) + 1))
            for row in range(top, max(rows) + 1)
        )

        def shifted(laid: Laid) -> Laid:
            first, second = ((row - top, column - left) for row, column in laid.at)
            return Laid(laid.tile, (first, second))

        boxed = None if tiles is None else tuple(map(shifted, tiles))
        return cls(grid if cells else (), boxed, drawn, sets)

    @property
    def cells(self) -> dict[Cell, int]:
        """The value of each filled cell, row by row."""
        return {
            (row, column): value
            for row, values in enumerate(self.grid)
            for column, value in enumerate(values)
            if value is not None
        }

    @property
    def contents(self) -> dict[Place, str]:
        """What lies at each place, as it is written."""
        return {cell: str(value) for cell, value in self.cells.items()}

    @property
    def start(self) -> Cell | None:
        """The starting die's cell: the only filled one that no tile covers, if there is such."""
        covered = {cell for laid in self.tiles or () for cell in laid.at}
        loose = [cell for cell in self.cells if cell not in covered]
        return loose[0] if len(loose) == 1 else None

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"game": self.game, "grid": [list(row) for row in self.grid]}
        if self.tiles is not None:
            data["tiles"] = [laid.to_json() for laid in self.tiles]
        if self.drawn:
            data["drawn"] = self.drawn.to_json()
        if self.sets != 1:
            data["sets"] = self.sets
        return data


class Piles(ABC):
    """A solitaire's position: piles of entries, each "3-4", "#" face down, or "?" not known."""

    kind: ClassVar[Kind] = "piles"
    game: str

    @property
    @abstractmethod
    def piles(self) -> tuple[tuple[str, ...], ...]:
        """Every pile, each from its base."""

    @abstractmethod
    def with_pile(self, k: int, pile: tuple[str, ...]) -> Self:
        """The position with another pile in the place of this one."""

    @property
    def contents(self) -> dict[Place, str]:
        """What lies at each place."""
        return {(k, n): entry for k, pile in enumerate(self.piles) for n, entry in enumerate(pile)}

    @property
    def in_play(self) -> int:
        """How many of the piles are in play. Any after them have left the game."""
        return len(self.piles)

    @property
    def tiles_in_play(self) -> tuple[str, ...]:
        return tuple(entry for pile in self.piles[: self.in_play] for entry in pile)

    def corrected(self, k: int, pile: tuple[str, ...]) -> Self:
        """The position with a pile as it really is, and whatever follows from that."""
        return self.with_pile(k, pile)

    def with_entry(self, place: Place, entry: str) -> Self:
        k, n = place
        return self.with_pile(k, (*self.piles[k][:n], entry, *self.piles[k][n + 1 :]))


@dataclass(frozen=True)
class Columns(Piles):
    """Columns from the left. `reserve` holds the tiles that lie apart, in a game that has such."""

    game: str
    columns: tuple[tuple[str, ...], ...]
    reserve: tuple[str, ...] | None = None

    @property
    def layout(self) -> Layout:
        return "columns" if self.reserve is None else "sideways"

    @property
    def piles(self) -> tuple[tuple[str, ...], ...]:
        """The columns, and after them the reserve as one more."""
        return self.columns if self.reserve is None else (*self.columns, self.reserve)

    @property
    def face_down(self) -> int:
        return sum(column.count(FACE_DOWN) for column in self.columns)

    def with_pile(self, k: int, pile: tuple[str, ...]) -> Self:
        if k == len(self.columns):
            return replace(self, reserve=pile)
        columns = (*self.columns[:k], pile, *self.columns[k + 1 :])
        return type(self)(self.game, columns, self.reserve)

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"game": self.game, "columns": [*map(list, self.columns)]}
        return data if self.reserve is None else data | {"reserve": list(self.reserve)}


@dataclass(frozen=True)
class Row(Piles):
    """A row of tiles from the left, and how many lie face down in the `stock`.

    `removed` has the tiles that are known to have left the game. Where the three do not add up to
    a set, others left unseen, as in a game that was first photographed halfway.
    """

    layout: ClassVar[Layout] = "row"

    game: str
    row: tuple[str, ...]
    stock: int
    removed: tuple[str, ...] = ()

    @property
    def piles(self) -> tuple[tuple[str, ...], ...]:
        return self.row, self.removed

    def with_pile(self, k: int, pile: tuple[str, ...]) -> Self:
        return replace(self, removed=pile) if k else replace(self, row=pile)

    @property
    def in_play(self) -> int:
        return 1

    def corrected(self, k: int, pile: tuple[str, ...]) -> Self:
        """Where the whole set was accounted for, a tile more or less is one of the stock's."""
        changed = self.with_pile(k, pile)
        if self.unaccounted:
            return changed
        return replace(changed, stock=max(self.stock + changed.unaccounted, 0))

    @property
    def unaccounted(self) -> int:
        """How many tiles left the game unseen. Below 0, there are more tiles than a set has."""
        return len(ALL_TILES) - len(self.row) - len(self.removed) - self.stock

    def to_json(self) -> dict[str, Any]:
        piles = {"row": list(self.row), "stock": self.stock, "removed": list(self.removed)}
        return {"game": self.game, **piles}


Position = Square | Columns | Row


def as_square(position: Position) -> Square:
    """For the code of one layout, which is only ever handed its own kind of position."""
    assert isinstance(position, Square)
    return position


def as_columns(position: Position) -> Columns:
    """For the code of one layout, which is only ever handed its own kind of position."""
    assert isinstance(position, Columns)
    return position


def as_piles(position: Position) -> Columns | Row:
    """For the code of solitaires, which is only ever handed a position of one."""
    assert isinstance(position, Piles)
    return position


def as_row(position: Position) -> Row:
    """For the code of one layout, which is only ever handed its own kind of position."""
    assert isinstance(position, Row)
    return position


@dataclass(frozen=True)
class Problem:
    """A broken rule, and the places at which it is broken."""

    code: str
    message: str
    places: tuple[Place, ...] = ()

    def to_json(self) -> dict[str, Any]:
        places = [list(place) for place in self.places]
        return {"code": self.code, "message": self.message, "places": places}
