"""Laying tiles in Domingo. Cells count from the grid's top left corner, and may lie outside it."""

from collections import Counter
from dataclasses import replace
from itertools import product

from companion.rules.errors import CompanionError
from companion.rules.messages import say
from companion.rules.options import Rules
from companion.rules.positions import SIDE, Drawn, Laid, Placement, Square
from companion.rules.tiles import ALL_TILES, Cell, Tile, low_first, neighbours
from companion.rules.tilings import box_cells, fits_square, pairings, possible_squares


def new_square(die: int, sets: int = 1) -> Square:
    """The starting die alone: 0 if it is still to be rolled."""
    return Square(((die,),), (), None, sets)


def draw(square: Square, tile: Tile, values: tuple[int, int] | None = None) -> Square:
    """The square with a tile to be laid. Without `values`, its blanks are not yet rolled."""
    return replace(square, drawn=Drawn(tile, values or tile))


def stock(square: Square) -> tuple[Tile, ...]:
    """The tiles not known to be laid or drawn, each as often as it is left."""
    gone = Counter(low_first(laid.tile) for laid in square.tiles or ())
    if square.drawn:
        gone[low_first(square.drawn.tile)] += 1
    return tuple(tile for tile in ALL_TILES for _ in range(square.sets - gone[tile]))


def starts(square: Square, rules: Rules = frozenset()) -> tuple[Cell, ...]:
    """Where the starting die may be: one cell, unless the tiles are not known."""
    found = (each.start for each in possible_squares(square, rules))
    return tuple(cell for cell in found if cell is not None)


def boxes(square: Square, rules: Rules = frozenset()) -> tuple[Cell, ...]:
    """The top left cell of each 5×5 box that the finished square may still fill."""
    cells = square.cells
    if not cells or not fits_square(cells):
        return ()
    if "centre" in rules:
        middles = [cell for cell in starts(square, rules) if fits_square(cells, cell)]
        return tuple((row - SIDE // 2, column - SIDE // 2) for row, column in middles)
    tops, lefts = (range(max(axis) - SIDE + 1, min(axis) + 1) for axis in zip(*cells, strict=True))
    return tuple(product(tops, lefts))


def _matches(square: Square, drawn: Drawn, at: Placement, rules: Rules) -> bool:
    cells, dice = square.cells, starts(square, rules)
    values = drawn.tile if "roll-after" in rules else drawn.values
    return any(
        other in dice or (value and cells.get(other) == value)
        for value, cell in zip(values, at, strict=True)
        for other in neighbours(cell)
    )


def placements(square: Square, rules: Rules = frozenset()) -> tuple[Placement, ...]:
    """Every legal place for the drawn tile, both ways round; with none drawn, for some tile.

    >>> len(placements(draw(new_square(3), (1, 2))))
    24
    """
    cells = square.cells
    beside = {other for cell in cells for other in neighbours(cell)} - cells.keys()
    room = [box_cells(corner) for corner in boxes(square, rules)]
    found = {
        at
        for first in beside
        for second in neighbours(first)
        if second not in cells and any(first in box and second in box for box in room)
        for at in ((first, second), (second, first))
    }
    if square.drawn and "match" in rules:
        found = {at for at in found if _matches(square, square.drawn, at, rules)}
    return tuple(sorted(found))


def why_not_lay(square: Square, at: Placement, rules: Rules = frozenset()) -> str | None:
    """Why the drawn tile may not take these cells, or None if it may."""
    cells = square.cells
    if square.drawn is None:
        return say("Draw a tile first.")
    if at[1] not in neighbours(at[0]):
        return say("A tile covers two cells that lie side by side.")
    if any(cell in cells for cell in at):
        return say("Something already lies there.")
    if not any(other in cells for cell in at for other in neighbours(cell)):
        return say("A tile must share an edge with what is already laid.")
    if not fits_square([*cells, *at]):
        return say("The square would no longer fit in 5×5.")
    if not any(box_cells(corner).issuperset(at) for corner in boxes(square, rules)):
        return say("The starting die must stay in the centre: lay within two cells of it.")
    if "match" in rules and not _matches(square, square.drawn, at, rules):
        return say("A tile must touch the starting die, or have a half beside an equal value.")
    return None


def put(square: Square, at: Placement) -> Square:
    """Put the drawn tile on two cells, legal or not. The grid is boxed in anew."""
    if square.drawn is None:
        raise CompanionError("illegal-move", say("Draw a tile first."))
    cells = square.cells | dict(zip(at, square.drawn.values, strict=True))
    tiles = None if square.tiles is None else (*square.tiles, Laid(square.drawn.tile, at))
    return Square.from_cells(cells, tiles, None, square.sets)


def lay(square: Square, at: Placement, rules: Rules = frozenset()) -> Square:
    """Lay the drawn tile, or raise CompanionError("illegal-move") with the reason.

    >>> lay(draw(new_square(3), (0, 5), (2, 5)), ((-1, 0), (-1, 1))).grid
    ((2, 5), (3, None))
    """
    if reason := why_not_lay(square, at, rules):
        raise CompanionError("illegal-move", reason)
    return put(square, at)


def is_full(square: Square) -> bool:
    cells = square.cells
    return len(cells) == SIDE * SIDE and fits_square(cells)


def is_over(square: Square, rules: Rules = frozenset()) -> bool:
    """Whether the square is full, has no room for a tile, or cannot take the drawn one."""
    if square.drawn and 0 in square.drawn.values and "roll-after" not in rules:
        # The die that is still to be rolled may yet match.
        square = replace(square, drawn=None)
    return bool(square.cells) and not placements(square, rules)


def can_finish(square: Square, rules: Rules = frozenset()) -> bool:
    """Whether tiles could still fill the 5×5. Under `match` that also takes the right draws."""
    filled = frozenset(square.cells)
    return any(
        next(pairings(box_cells(corner) - filled), None) is not None
        for corner in boxes(square, rules)
    )
