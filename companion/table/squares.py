"""What a Domingo player does to their own square: draw, roll, lay and correct."""

import random
from dataclasses import replace

from companion.rules import (
    ALL_TILES,
    Cell,
    Draw,
    Drawn,
    Lay,
    Mend,
    Placement,
    Position,
    RollCell,
    RollHalf,
    TakeBack,
    Tile,
    domingo,
    low_first,
    say,
    tile_name,
)
from companion.rules.tiles import neighbours
from companion.table.edit import GameEdit, refuse_move
from companion.table.square_edit import SquareEdit
from companion.table.state import Seat, Setup

CHANCE = random.SystemRandom()


def holding(seat: Seat, tiles: tuple[Drawn, ...]) -> Seat:
    """The seat with these tiles to lay, the first of them drawn."""
    position = replace(seat.square, drawn=tiles[0] if tiles else None)
    return replace(seat, position=position, waiting=tiles[1:])


def is_done(setup: Setup, seat: Seat) -> bool:
    if setup.mode == "results":
        return bool(seat.square.tiles)
    return domingo.is_over(seat.square, setup.rules)


def draw(edit: GameEdit, tile: Tile | None, anyway: bool = False) -> None:
    """Draw the given tile, or one at random. Drawing again corrects the drawn tile."""
    seat = edit.seat
    if edit.deal and not anyway:
        used = (each.tile for each in seat.square.tiles or ())
        due = (edit.deal.still_to_come(used, edit.setup.sets) or ALL_TILES)[0]
        if tile and low_first(tile) != due:
            names = tile_name(due), tile_name(tile)
            refuse_move(
                say(
                    "The tile to lay was the {drawn}, not the {tile}.",
                    drawn=names[0],
                    tile=names[1],
                )
            )
        if seat.held and low_first(seat.held[0].tile) == due:
            return
        tile = due
    tile = tile or CHANCE.choice(domingo.stock(replace(seat.square, drawn=None)) or ALL_TILES)
    if not anyway and (reason := edit.game.why_not(seat.position, Draw(tile))):
        refuse_move(reason)
    edit.begin(edit.game.describe(seat.position, Draw(tile)))
    edit.note(Draw(tile))
    names = tile_name(tile), tile_name(tile[::-1])
    fixes = tuple(f for f in seat.fixes if f.at or f.seen not in names)
    edit.seat = replace(holding(seat, (Drawn(tile, tile), *seat.waiting)), fixes=fixes)
    if seat.held and low_first(seat.held[0].tile) != low_first(tile):
        edit.seat = edit.seat.fixed(None, tile_name(tile), tile_name(seat.held[0].tile))


def _lifted(seat: Seat) -> Seat:
    """The seat before its last tile was laid. Tiles that it has got since then wait behind it."""
    square = SquareEdit.of(seat)
    laid = square.tiles.pop()
    first, second = (square.cells.pop(cell) for cell in laid.at)
    return replace(
        holding(square.into(seat), (Drawn(laid.tile, (first, second)), *seat.held)),
        moves=seat.moves - 1,
        vacancies=tuple(n for n in seat.vacancies if n <= len(square.tiles)),
        fixes=tuple(fix for fix in seat.fixes if fix.at not in laid.at),
        doubts=tuple(doubt for doubt in seat.doubts if doubt.at not in laid.at),
    )


def earlier(edit: GameEdit) -> list[Position]:
    seats = [edit.seat]
    while seats[-1].moves and seats[-1].square.tiles:
        seats.append(_lifted(seats[-1]))
    return [seat.position for seat in seats[1:]]


def can_take_back(seat: Seat) -> bool:
    return bool(seat.moves and seat.square.tiles)


def take_back(edit: GameEdit) -> None:
    if not can_take_back(edit.seat):
        refuse_move(say("There is no move to take back."))
    seat = _lifted(edit.seat)
    edit.begin(say("Took back the {tile}.", tile=tile_name(seat.held[0].tile)))
    edit.note(TakeBack())
    edit.seat = seat


def put_back(edit: GameEdit) -> None:
    """Say that what was read as the drawn tile is none."""
    if not (drawn := edit.seat.square.drawn):
        refuse_move(say("Draw a tile first."))
    edit.begin(say("Put the {tile} back.", tile=tile_name(drawn.tile)))
    edit.seat = holding(edit.seat, edit.seat.waiting).fixed(None, None, tile_name(drawn.tile))


def roll_for_drawn(edit: GameEdit, half: int, value: int | None) -> None:
    drawn = edit.seat.square.drawn
    if not drawn or drawn.tile[half]:
        refuse_move(say("Only a blank takes a die."))
    if edit.deal and not value:
        return  # the deal rolls by itself
    value = value or CHANCE.randint(1, 6)
    values = (value, drawn.values[1]) if half == 0 else (drawn.values[0], value)
    edit.begin(say("Rolled {value} for the {tile}.", value=value, tile=tile_name(drawn.tile)))
    edit.note(RollHalf(half, value))
    edit.seat = holding(edit.seat, (Drawn(drawn.tile, values), *edit.seat.waiting))


def lay(edit: GameEdit, at: Placement, anyway: bool = False) -> None:
    """Lay the drawn tile on two table places. `anyway` allows a house rule, but no overlap."""
    seat, square = edit.seat, SquareEdit.of(edit.seat)
    first, second = map(seat.in_position, at)
    reason = domingo.why_not_lay(seat.square, (first, second), edit.rules)
    possible = at[1] in neighbours(at[0]) and not square.cells.keys() & set(at)
    if reason and not (anyway and possible and square.drawn):
        refuse_move(reason)
    assert square.drawn
    edit.begin(say("Laid the {tile}.", tile=tile_name(square.drawn.tile)))
    edit.note(Lay((first, second)))
    names = tile_name(square.drawn.tile), tile_name(square.drawn.tile[::-1])
    square.put(square.drawn, at)
    seat = holding(square.into(seat), seat.waiting)
    # That a tile beside the square is a spare one holds on. How the laid one was misread does not.
    spares = (f for f in seat.fixes if not f.at and f.true is None and f.seen not in names)
    fixes = (*spares, *(fix for fix in seat.fixes if fix.at and fix.at not in at))
    doubts = tuple(doubt for doubt in seat.doubts if doubt.at and doubt.at not in at)
    # A tile that is laid after a removal is that turn played again.
    vacancies = tuple(n for n in seat.vacancies if n < len(square.tiles) - 1)
    if domingo.can_finish(edit.seat.square, edit.rules) > domingo.can_finish(
        seat.square, edit.rules
    ):
        from companion.advice import unfillable_places

        edit.tell(say("Now the square can no longer be filled."), "warning", named=False)
        if why := unfillable_places(edit.seat.square, edit.rules).get((first, second)):
            edit.tell(why, named=False)
    edit.seat = replace(seat, moves=seat.moves + 1, fixes=fixes, doubts=doubts, vacancies=vacancies)


def roll_for_cell(edit: GameEdit, cell: Cell) -> None:
    square = SquareEdit.of(edit.seat)
    if cell not in square.cells or not square.takes_die(cell):
        refuse_move(say("Only a blank takes a die."))
    if not edit.deal:
        set_cell(edit, cell, CHANCE.randint(1, 6), die=True)


def set_cell(edit: GameEdit, cell: Cell, value: int | None, die: bool) -> None:
    """Correct a cell, empty it, or give the value of the die that it waits for."""
    square = SquareEdit.of(edit.seat)
    seen = square.cells.get(cell)
    if value is None:
        square.remove(cell)
    else:
        square.set(cell, value, die)
    partners = [other for other in neighbours(cell) if other in square.loose]
    if value is not None and seen is None and partners and len(square.loose) > 2:
        # The second half of a missing tile. What was corrected last is the likeliest first half.
        order = [fix.at for fix in edit.seat.fixes]
        partner = max(partners, key=lambda other: order.index(other) if other in order else -1)
        square.join(partner, cell)
        square.set(cell, value, die)
    seat = square.corrected(edit.seat).fixed(cell, value, seen)
    row, column = (n + 1 for n in (edit.seat if value is None else seat).in_position(cell))
    if value is None:
        edit.begin(say("Emptied row {row}, column {column}.", row=row, column=column))
    elif square.loose == [cell]:
        edit.begin(say("The starting die is {value}.", value=value))
    else:
        edit.begin(
            say("Row {row}, column {column} is {value}.", row=row, column=column, value=value)
        )
    if value and seen == 0 and die:
        edit.note(RollCell(seat.in_position(cell), value))
        edit.seat = seat
    else:
        _correct(edit, seat)


def add_tile(edit: GameEdit, tile: Tile, at: Placement) -> None:
    """Put in a tile that the reading lacks."""
    if at[1] not in neighbours(at[0]):
        refuse_move(say("A tile covers two cells that lie side by side."))
    square = SquareEdit.of(edit.seat)
    before = dict(square.cells)
    square.put(Drawn(tile, tile), at)
    edit.begin(say("Added the {tile}.", tile=tile_name(tile)))
    seat = square.corrected(edit.seat)
    for cell, value in zip(at, tile, strict=True):
        seat = seat.fixed(cell, value, before.get(cell))
    _correct(edit, seat)


def change_tile(edit: GameEdit, cell: Cell, remove: bool) -> None:
    """Take the tile on a cell out of the square, or turn it round."""
    square = SquareEdit.of(edit.seat)
    if not (laid := square.tile_at(cell)):
        refuse_move(say("No tile lies there."))
    name, before, seat = tile_name(laid.tile), dict(square.cells), edit.seat
    if remove:
        edit.begin(say("Removed the {tile}.", tile=name))
        for half in laid.at:
            square.remove(half)
    else:
        edit.begin(say("Turned the {tile} round.", tile=name))
        first, second = laid.at
        square.cells |= {first: before[second], second: before[first]}
        square.tiles[square.tiles.index(laid)] = replace(laid, at=(second, first))
    for half in laid.at:
        seat = seat.fixed(half, square.cells.get(half), before[half])
    _correct(edit, square.corrected(seat))


def join(edit: GameEdit, at: Placement) -> None:
    """Say that two cells are the halves of one tile."""
    square = SquareEdit.of(edit.seat)
    if at[1] not in neighbours(at[0]) or not square.cells.keys() >= set(at):
        refuse_move(say("A tile covers two cells that lie side by side."))
    square.join(*at)
    edit.begin(say("Joined two cells into one tile."))
    doubts = tuple(d for d in edit.seat.doubts if not {*at} & {*(d.pair or ())})
    _correct(edit, replace(square.corrected(edit.seat), doubts=doubts))


def move_start(edit: GameEdit, cell: Cell) -> None:
    """Say where the starting cell is, when no die marks it."""
    square = SquareEdit.of(edit.seat)
    if len(square.loose) != 1 or cell in square.cells:
        refuse_move(say("Something already lies there."))
    old = square.loose[0]
    square.cells[cell] = value = square.cells.pop(old)
    edit.begin(say("Moved the starting cell."))
    _correct(edit, square.into(edit.seat).fixed(old, None, value).fixed(cell, value, None))


def _correct(edit: GameEdit, seat: Seat) -> None:
    edit.note(Mend(seat.position, edit.seat.in_position(seat.origin)))
    edit.seat = seat
