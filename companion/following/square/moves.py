"""The moves that lead from the known square to one reading of its grid."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from companion.following.record import Record
from companion.following.square.bare_start import likeliest_start
from companion.following.square.memory import SquareMemory
from companion.reading.square.reader import corner_of
from companion.reading.square.search import Guess
from companion.rules import (
    AnyMove,
    Cell,
    Draw,
    Drawn,
    Laid,
    Lay,
    Mend,
    RollCell,
    RollHalf,
    Square,
    TakeBack,
    domingo,
    low_first,
    say,
    tile_name,
)

_MOST_IN_ORDER = 3
"""More tiles in a game's first picture of play are a game joined late, and not its moves."""


@dataclass(frozen=True)
class Change:
    """`corner` is where the grid of `end` begins on the memory's grid."""

    moves: tuple[AnyMove, ...]
    end: Square
    corner: Cell
    new: tuple[Laid, ...]
    objection: str | None = None
    start_is_guessed: bool = False


def drawing(drawn: Drawn) -> Iterator[AnyMove]:
    """The moves of chance that give a player this tile, with these dice on its blanks."""
    yield Draw(drawn.tile)
    yield from (RollHalf(h, v) for h, v in enumerate(drawn.values) if v and not drawn.tile[h])


def _name(laid: Laid) -> str:
    return tile_name(low_first(laid.tile))


def _pips(laid: Laid) -> dict[Cell, int]:
    return dict(zip(laid.at, laid.tile, strict=True))


class _Comparison:
    """Sorts a reading's tiles into those that were known, those that are gone and the new ones."""

    def __init__(self, memory: SquareMemory, record: Record, now: Guess) -> None:
        self.memory, self.record, self.values = memory, record, now.values
        self.was = {memory.on_grid(place): value for place, value in memory.square.cells.items()}
        self.doubted = {memory.on_grid(doubt.at) for doubt in record.doubts if doubt.at}
        self.moved: Laid | None = None
        """A tile that was turned or swapped long after it was laid."""
        seen = {frozenset(laid.at): laid for laid in now.tiles}
        covered = {cell for laid in memory.tiles for cell in laid.at}
        own = {cell for at in seen for cell in at}
        self.loose = {cell: value for cell, value in self.values.items() if cell not in own}
        # Where known cells only pair up otherwise, those tiles take the turns of the old ones.
        again = [
            t
            for at, t in seen.items()
            if at <= covered and (min(at), max(at)) not in memory.known.pairs
        ]
        regrouped = {cell for laid in again for cell in laid.at}
        if any(0 < len(regrouped & set(laid.at)) < 2 for laid in memory.tiles):
            again, regrouped = [], set()
        self.kept, self.gone = list[Laid](), list[Laid]()
        for laid in memory.tiles:
            twin = again.pop(0) if laid.at[0] in regrouped else seen.get(frozenset(laid.at))
            if twin and not self._is_swapped(laid, twin):
                same_cells = set(twin.at) == set(laid.at)
                self.kept.append(
                    Laid((_pips(twin)[laid.at[0]], _pips(twin)[laid.at[1]]), laid.at)
                    if same_cells
                    else twin
                )
                del seen[frozenset(twin.at)]
            elif twin or not self.doubted >= set(laid.at):
                self.gone.append(laid)
        self.new = list(seen.values())

    def _is_swapped(self, laid: Laid, twin: Laid) -> bool:
        """Whether the last tile was lifted and put down otherwise, and not merely misread."""
        if set(twin.at) != set(laid.at) or _pips(laid).items() & _pips(twin).items():
            return False
        if self.doubted & set(laid.at):
            return False
        if laid != self.memory.tiles[-1] or not self.record.moves:
            self.moved = laid if self.record.moves else None
            return False
        return True

    @property
    def is_taken_back(self) -> bool:
        """Whether the tiles that are gone are the last ones laid."""
        count = len(self.gone)
        return (
            count <= self.record.moves
            and self.memory.tiles[len(self.memory.tiles) - count :] == self.gone
        )

    def start(self) -> tuple[dict[Cell, int], bool]:
        """The starting cell with its value, and whether its place is a guess."""
        cell = self.memory.start
        if self.loose or cell is None:
            return self.loose, False
        if cell in self.values or (self.new and (cell in self.doubted or not self.memory.tiles)):
            gap, is_guess = likeliest_start(self.values, self.kept + self.new, self.record.rules)
            return {gap: self.was[cell]}, is_guess
        return {cell: self.was[cell]}, False


def _why_not(square: Square, drawn: Drawn, lay: Lay, record: Record) -> str | None:
    rules = record.rules
    if 0 in drawn.values and "roll-after" not in rules:
        rules -= {"match"}  # the die that is still to be put on it may match
    holding = domingo.draw(square, drawn.tile, drawn.values)
    return record.game.why_not(square, Draw(drawn.tile)) or record.game.why_not(holding, lay, rules)


def change_to(now: Guess, memory: SquareMemory, record: Record) -> Change | None:
    """None if no play and no misreading could have led there, as when an early tile is gone."""
    seen, sets = _Comparison(memory, record, now), memory.square.sets
    if not seen.is_taken_back:
        return None
    start, is_guessed = seen.start()
    if len(start) > max(1, len(memory.square.cells) - 2 * len(memory.tiles)):
        return None  # no play adds a second starting die, but a die's front can pass for one
    cells = start | {cell: seen.values[cell] for laid in seen.kept for cell in laid.at}
    if not cells:
        return None
    rolled = [cell for cell, value in cells.items() if value and seen.was.get(cell) == 0]
    lifted = {cell: seen.was[cell] for laid in seen.gone for cell in laid.at}
    before = lifted | cells | dict.fromkeys(rolled, 0)
    mended = Square.from_cells(before, seen.kept + seen.gone, None, sets)
    moves: list[AnyMove] = []
    if mended != memory.square or corner_of(before) != memory.corner:
        held = record.held[0] if record.held else None
        moves.append(Mend(replace(mended, drawn=held), memory.in_record(corner_of(before))))
    moves += [TakeBack()] * len(seen.gone)

    def placed(cell: Cell) -> Cell:
        top, left = corner_of(cells)
        return cell[0] - top, cell[1] - left

    moves += (RollCell(placed(cell), cells[cell]) for cell in rolled)
    objection: str | None = None
    if seen.moved:
        objection = say("The {tile} has been moved. A laid tile stays put.", tile=_name(seen.moved))
    expected = [low_first(drawn.tile) for drawn in record.held]
    waiting = sorted(
        seen.new, key=lambda t: [*expected, low_first(t.tile)].index(low_first(t.tile))
    )
    tiles = list(seen.kept)
    while waiting:
        square, turns = Square.from_cells(cells, tiles, None, sets), []
        for laid in waiting:
            drawn = Drawn(laid.tile, (seen.values[laid.at[0]], seen.values[laid.at[1]]))
            lay = Lay((placed(laid.at[0]), placed(laid.at[1])))
            turns.append((_why_not(square, drawn, lay, record), laid, drawn, lay))
        # Laying one tile never makes another illegal that could have been laid in any order.
        reason, laid, drawn, lay = min(turns, key=lambda turn: turn[0] is not None)
        if reason and not objection:
            objection = say(
                "The {tile} may not lie there. {reason} Take it off again.",
                tile=_name(laid),
                reason=reason,
            )
        moves += [*drawing(drawn), lay]
        cells |= dict(zip(laid.at, drawn.values, strict=True))
        tiles.append(laid)
        waiting.remove(laid)
    end, corner = Square.from_cells(cells, tiles, None, sets), corner_of(cells)
    if len(seen.new) > max(_MOST_IN_ORDER, len(expected)) and not record.moves:
        moves = [Mend(end, memory.in_record(corner), afresh=True)]
    return Change(tuple(moves), end, corner, tuple(seen.new), objection, is_guessed)
