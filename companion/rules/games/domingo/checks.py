"""What is impossible in a Domingo position."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from companion.rules.games.domingo.laying import boxes
from companion.rules.messages import say
from companion.rules.options import Rules
from companion.rules.positions import SIDE, Laid, Problem, Square
from companion.rules.tiles import Cell, Tile, low_first, neighbours, tile_name
from companion.rules.tilings import (
    box_cells,
    fits_square,
    joined_groups,
    pairings,
    possible_squares,
    unmatched,
)


def square_problems(square: Square, rules: Rules) -> Iterator[Problem]:
    cells = square.cells
    if not cells:
        yield Problem("no-starting-die", say("The square is empty. Roll a die to start it."))
        return
    yield from _value_problems(square)
    shape = [*_size_problems(cells), *_loose_problems(cells)]
    yield from shape
    if square.tiles is None:
        if not shape:
            yield from _typed_problems(square, rules)
        return
    pieces = [*_tile_problems(square, square.tiles), *_die_problems(square, square.tiles)]
    yield from pieces
    yield from _repeat_problems(square, square.tiles)
    if not shape and not pieces and (start := square.start) is not None:
        yield from _option_problems(square, square.tiles, start, rules)


def _value_problems(square: Square) -> Iterator[Problem]:
    for (row, column), value in square.cells.items():
        if value == 0:
            message = say(
                "Roll a die for row {row}, column {column}.", row=row + 1, column=column + 1
            )
            yield Problem("no-value", message, ((row, column),))
    if drawn := square.drawn:
        halves = zip(drawn.tile, drawn.values, strict=True)
        if any(pips and pips != value for pips, value in halves):
            message = say(
                "The drawn {tile} cannot count as {values}: only a blank takes a die's value.",
                tile=tile_name(drawn.tile),
                values=tile_name(drawn.values),
            )
            yield Problem("wrong-value", message)


def _size_problems(cells: Collection[Cell]) -> Iterator[Problem]:
    if fits_square(cells):
        return
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*cells, strict=True))
    windows = (box_cells((top, left)) for top in rows for left in columns)
    fullest = max(windows, key=lambda window: len(window.intersection(cells)))
    message = say(
        "The layout is {height} cells high and {width} wide, but must fit in 5×5.",
        height=len(rows),
        width=len(columns),
    )
    yield Problem("too-wide", message, tuple(cell for cell in cells if cell not in fullest))


def _loose_problems(cells: Collection[Cell]) -> Iterator[Problem]:
    for group in sorted(joined_groups(cells), key=len, reverse=True)[1:]:
        row, column = min(group)
        message = say(
            "What lies at row {row}, column {column} shares no edge with the rest.",
            row=row + 1,
            column=column + 1,
        )
        yield Problem("not-joined", message, tuple(sorted(group)))


def _tile_problems(square: Square, tiles: tuple[Laid, ...]) -> Iterator[Problem]:
    cells, covered = square.cells, set()
    for laid in tiles:
        name = tile_name(laid.tile)
        if laid.at[1] not in neighbours(laid.at[0]):
            message = say("The halves of the {tile} do not lie side by side.", tile=name)
            yield Problem("split-tile", message, laid.at)
        for pips, cell in zip(laid.tile, laid.at, strict=True):
            row, column = cell[0] + 1, cell[1] + 1
            if cell in covered:
                message = say("Two tiles cover row {row}, column {column}.", row=row, column=column)
                yield Problem("overlap", message, (cell,))
            elif cell not in cells or pips not in (0, cells[cell]):
                message = say(
                    "Row {row}, column {column} does not show what the {tile} has there.",
                    row=row,
                    column=column,
                    tile=name,
                )
                yield Problem("wrong-value", message, (cell,))
            covered.add(cell)


def _missing_die(square: Square) -> Problem:
    """With the gap that the die must have left, where there is only one."""
    filled = frozenset(square.cells)
    gaps = {cell for corner in boxes(square) for cell in box_cells(corner) - filled}
    if len(gaps) != 1:
        return Problem(
            "no-starting-die",
            say("The starting die is missing. Put it back, or give its place and value."),
        )
    row, column = gaps.pop()
    message = say("Roll a die for row {row}, column {column}.", row=row + 1, column=column + 1)
    return Problem("no-starting-die", message, ((row, column),))


def _die_problems(square: Square, tiles: tuple[Laid, ...]) -> Iterator[Problem]:
    covered = {cell for laid in tiles for cell in laid.at}
    loose = tuple(cell for cell in square.cells if cell not in covered)
    if not loose:
        yield _missing_die(square)
    elif len(loose) > 1:
        message = say(
            "{count} cells belong to no tile, but only the starting die may lie alone.",
            count=len(loose),
        )
        yield Problem("extra-dice", message, loose)


def _repeat_problems(square: Square, tiles: tuple[Laid, ...]) -> Iterator[Problem]:
    copies: dict[Tile, list[tuple[Cell, ...]]] = defaultdict(list)
    for laid in tiles:
        copies[low_first(laid.tile)].append(laid.at)
    if square.drawn:
        copies[low_first(square.drawn.tile)].append(())
    for tile, places in copies.items():
        if len(places) > square.sets:
            message = say(
                "The {tile} is there {count} times, but the tiles in play have only {sets} of it.",
                tile=tile_name(tile),
                count=len(places),
                sets=square.sets,
            )
            yield Problem("tile-twice", message, tuple(cell for at in places for cell in at))


def _option_problems(
    square: Square, tiles: tuple[Laid, ...], start: Cell, rules: Rules
) -> Iterator[Problem]:
    cells = square.cells
    if "centre" in rules and not fits_square(cells, start):
        far = tuple(cell for cell in cells if not fits_square([cell], start))
        message = say("The starting die must stay in the centre: lay within two cells of it.")
        yield Problem("off-centre", message, far)
    if "match" in rules:
        for laid in unmatched(cells, tiles, start, rules):
            message = say(
                "The {tile} cannot have been laid beside the starting die or an equal value.",
                tile=tile_name(laid.tile),
            )
            yield Problem("no-match", message, laid.at)


def _typed_problems(square: Square, rules: Rules) -> Iterator[Problem]:
    """With the values alone, a rule is broken only if no way to pair the cells keeps it."""
    if possible_squares(square, rules):
        return
    cells = frozenset(square.cells)
    if len(cells) == SIDE * SIDE - 1:
        yield _missing_die(square)
    elif all(next(pairings(cells - {start}), None) is None for start in cells):
        message = say("These {count} cells cannot be one die and whole tiles.", count=len(cells))
        yield Problem("no-tiling", message, tuple(sorted(cells)))
    elif not possible_squares(square):
        if square.drawn and possible_squares(replace(square, drawn=None)):
            message = say(
                "The drawn {tile} must already be in the square.", tile=tile_name(square.drawn.tile)
            )
        else:
            message = say("However these cells are paired, they need some tile too often.")
        yield Problem("tile-twice", message, tuple(sorted(cells)))
    elif not possible_squares(square, rules - {"match"}):
        message = say("No cell that could be the starting die is in the centre.")
        yield Problem("off-centre", message, tuple(sorted(cells)))
    else:
        message = say("However these cells are paired, some tile matches nothing beside it.")
        yield Problem("no-match", message, tuple(sorted(cells)))
