"""A Domingo square in table places, open to editing cell by cell."""

from dataclasses import dataclass, replace
from typing import Self

from companion.rules import Cell, CompanionError, Drawn, Laid, Placement, Position, Square, say
from companion.rules.json_form import MAX_SIDE
from companion.rules.tiles import neighbours
from companion.rules.tilings import possible_squares
from companion.table.forms import REACH
from companion.table.state import Seat


def with_tiles(position: Position) -> Position:
    """The position, with a guess at the tiles of a square that came without."""
    if not isinstance(position, Square):
        return position
    return next(iter(possible_squares(position)), replace(position, tiles=()))


@dataclass
class SquareEdit:
    cells: dict[Cell, int]
    tiles: list[Laid]
    drawn: Drawn | None

    @classmethod
    def of(cls, seat: Seat) -> Self:
        square, move = seat.square, seat.on_table
        cells = {move(cell): value for cell, value in square.cells.items()}
        tiles = [Laid(t.tile, (move(t.at[0]), move(t.at[1]))) for t in square.tiles or ()]
        return cls(cells, tiles, square.drawn)

    def corrected(self, seat: Seat) -> Seat:
        """The seat with this as its square. A tile put in takes the turn of one taken out."""
        turns: list[Laid | None] = [*self.of(seat).tiles]
        for number in seat.vacancies:
            turns.insert(number, None)
        first = len(turns) - seat.moves - len(seat.vacancies)
        now = {frozenset(laid.at): laid for laid in self.tiles if self.cells.keys() >= {*laid.at}}
        was = [frozenset(laid.at if laid else ()) for laid in turns]
        turns = [now.pop(cells, None) for cells in was]
        unknown = []
        for cells, laid in now.items():
            free = [n for n, other in enumerate(turns) if other is None]
            if free:
                turns[max(free, key=lambda n: len(was[n] & cells))] = laid
            else:
                unknown.append(laid)
        unknown += filter(None, turns[: max(first, 0)])
        recorded = turns[max(first, 0) :]
        self.tiles = [*unknown, *filter(None, recorded)]
        vacancies = tuple(n for n, laid in enumerate(recorded, len(unknown)) if laid is None)
        return replace(self.into(seat), moves=len(recorded) - len(vacancies), vacancies=vacancies)

    def into(self, seat: Seat) -> Seat:
        """The seat with this as its square."""
        rows, columns = zip(*self.cells or [(0, 0)], strict=True)
        extent = max(max(rows) - min(rows), max(columns) - min(columns))
        if extent >= MAX_SIDE or max(map(abs, rows + columns)) > REACH // 2:
            raise CompanionError("bad-request", say("That is too far from the square."))
        tiles = [laid for laid in self.tiles if self.cells.keys() >= set(laid.at)]
        square = Square.from_cells(self.cells, tiles, self.drawn, seat.square.sets)
        return replace(seat, position=square, origin=(min(rows), min(columns)))

    @property
    def loose(self) -> list[Cell]:
        """The filled cells that no tile covers. In a legal square, the starting die's alone."""
        return [cell for cell in self.cells if not self.tile_at(cell)]

    def tile_at(self, cell: Cell) -> Laid | None:
        return next((laid for laid in self.tiles if cell in laid.at), None)

    def takes_die(self, cell: Cell) -> bool:
        laid = self.tile_at(cell)
        return laid is None or laid.tile[laid.at.index(cell)] == 0

    def set(self, cell: Cell, value: int, die: bool) -> None:
        """Give a cell a value: a die's on a blank, or the pips of the half itself."""
        self.cells[cell] = value
        if laid := self.tile_at(cell):
            pips = 0 if die else value
            tile = (pips, laid.tile[1]) if cell == laid.at[0] else (laid.tile[0], pips)
            self.tiles[self.tiles.index(laid)] = Laid(tile, laid.at)

    def remove(self, cell: Cell) -> None:
        """Empty a cell. The other half of its tile stays, as a loose cell."""
        self.cells.pop(cell, None)
        self.tiles = [laid for laid in self.tiles if cell not in laid.at]

    def put(self, drawn: Drawn, at: Placement) -> None:
        for cell, value in zip(at, drawn.values, strict=True):
            self.remove(cell)
            self.cells[cell] = value
        self.tiles.append(Laid(drawn.tile, at))

    def join(self, first: Cell, second: Cell) -> None:
        """Make two cells one tile, and their former other halves too if those are neighbours."""
        pips = {c: half for laid in self.tiles for c, half in zip(laid.at, laid.tile, strict=True)}
        broken = [laid for laid in self.tiles if first in laid.at or second in laid.at]
        left = [cell for laid in broken for cell in laid.at if cell not in (first, second)]
        pairs = [(first, second)]
        if len(left) == 2 and left[1] in neighbours(left[0]):
            pairs.append((left[0], left[1]))
        self.tiles = [laid for laid in self.tiles if laid not in broken]
        for one, other in pairs:
            tile = pips.get(one, self.cells[one]), pips.get(other, self.cells[other])
            self.tiles.append(Laid(tile, (one, other)))
