"""What a Domingo player does to their own square: draw, roll, lay and correct."""

import random
from dataclasses import replace

from companion.rules import (
    Cell,
    Drawn,
    Placement,
    Tile,
    domingo,
    low_first,
    say,
    tile_name,
)
from companion.rules.tiles import neighbours
from companion.table.board import Board
from companion.table.play import Play, refuse_move
from companion.table.state import Seat

CHANCE = random.SystemRandom()


def holding(seat: Seat, tiles: tuple[Drawn, ...]) -> Seat:
    """The seat with these tiles to lay, the first of them drawn."""
    position = replace(seat.square, drawn=tiles[0] if tiles else None)
    return replace(seat, position=position, waiting=tiles[1:])


def held(seat: Seat) -> tuple[Drawn, ...]:
    return (seat.square.drawn, *seat.waiting) if seat.square.drawn else ()


def draw(play: Play, tile: Tile | None, values: tuple[int, int] | None = None) -> None:
    """Draw the given tile, or one at random. Drawing again corrects the drawn tile."""
    before = play.seat.square.drawn
    stock = domingo.stock(replace(play.seat.square, drawn=None))
    if not stock or domingo.is_full(play.seat.square):
        refuse_move(say("The square is finished."))
    tile = tile or CHANCE.choice(stock)
    if low_first(tile) not in stock:
        refuse_move(say("The {tile} is already in the square.", tile=tile_name(tile)))
    play.begin(say("Drew the {tile}.", tile=tile_name(tile)))
    play.seat = holding(play.seat, (Drawn(tile, values or tile), *play.seat.waiting))
    if before:
        play.seat = play.seat.fixed(None, tile_name(tile), tile_name(before.tile))


def put_back(play: Play) -> None:
    """Say that what was read as the drawn tile is none."""
    if not (drawn := play.seat.square.drawn):
        refuse_move(say("Draw a tile first."))
    play.begin(say("Put the {tile} back.", tile=tile_name(drawn.tile)))
    play.seat = holding(play.seat, play.seat.waiting).fixed(None, None, tile_name(drawn.tile))


def roll_for_drawn(play: Play, half: int, value: int | None) -> None:
    drawn = play.seat.square.drawn
    if not drawn or drawn.tile[half]:
        refuse_move(say("Only a blank takes a die."))
    value = value or CHANCE.randint(1, 6)
    values = (value, drawn.values[1]) if half == 0 else (drawn.values[0], value)
    play.begin(say("Rolled {value} for the {tile}.", value=value, tile=tile_name(drawn.tile)))
    play.seat = holding(play.seat, (Drawn(drawn.tile, values), *play.seat.waiting))
    share_dice(play, Drawn(drawn.tile, values))


def lay(play: Play, at: Placement, anyway: bool = False) -> None:
    """Lay the drawn tile on two table places. `anyway` allows a house rule, but no overlap."""
    seat, board = play.seat, Board.of(play.seat)
    first, second = map(seat.in_position, at)
    reason = domingo.why_not_lay(seat.square, (first, second), play.rules)
    possible = at[1] in neighbours(at[0]) and not board.cells.keys() & set(at)
    if reason and not (anyway and possible and board.drawn):
        refuse_move(reason)
    assert board.drawn
    play.begin(say("Laid the {tile}.", tile=tile_name(board.drawn.tile)))
    board.put(board.drawn, at)
    seat = holding(board.into(seat), seat.waiting)
    fixes = tuple(fix for fix in seat.fixes if fix.at and fix.at not in at)
    doubts = tuple(doubt for doubt in seat.doubts if doubt.at)
    if domingo.can_finish(play.seat.square, play.rules) > domingo.can_finish(
        seat.square, play.rules
    ):
        play.tell(say("Now the square can no longer be filled."), "warning", named=False)
    play.seat = replace(seat, moves=seat.moves + 1, fixes=fixes, doubts=doubts)


def roll_for_cell(play: Play, cell: Cell) -> None:
    board = Board.of(play.seat)
    if cell not in board.cells or not board.takes_die(cell):
        refuse_move(say("Only a blank takes a die."))
    set_cell(play, cell, CHANCE.randint(1, 6), die=True)


def set_cell(play: Play, cell: Cell, value: int | None, die: bool) -> None:
    """Correct a cell, empty it, or give the value of the die that it waits for."""
    board = Board.of(play.seat)
    seen = board.cells.get(cell)
    if value is None:
        board.remove(cell)
    else:
        board.set(cell, value, die)
    partners = [other for other in neighbours(cell) if other in board.loose]
    if value is not None and seen is None and partners and len(board.loose) > 2:
        # The second half of a missing tile. What was corrected last is the likeliest first half.
        order = [fix.at for fix in play.seat.fixes]
        partner = max(partners, key=lambda other: order.index(other) if other in order else -1)
        board.join(partner, cell)
        board.set(cell, value, die)
    seat = board.into(play.seat).fixed(cell, value, seen)
    row, column = (n + 1 for n in (play.seat if value is None else seat).in_position(cell))
    if value is None:
        play.begin(say("Emptied row {row}, column {column}.", row=row, column=column))
    elif board.loose == [cell]:
        play.begin(say("The starting die is {value}.", value=value))
    else:
        play.begin(
            say("Row {row}, column {column} is {value}.", row=row, column=column, value=value)
        )
    play.seat = seat
    if laid := board.tile_at(cell):
        share_dice(play, Drawn(laid.tile, (board.cells[laid.at[0]], board.cells[laid.at[1]])))
    elif value:
        _share_start(play, value)


def add_tile(play: Play, tile: Tile, at: Placement) -> None:
    """Put in a tile that the reading lacks."""
    if at[1] not in neighbours(at[0]):
        refuse_move(say("A tile covers two cells that lie side by side."))
    board = Board.of(play.seat)
    before = dict(board.cells)
    board.put(Drawn(tile, tile), at)
    board.tiles.insert(0, board.tiles.pop())  # its turn is not known
    play.begin(say("Added the {tile}.", tile=tile_name(tile)))
    seat = board.into(play.seat)
    for cell, value in zip(at, tile, strict=True):
        seat = seat.fixed(cell, value, before.get(cell))
    play.seat = seat


def change_tile(play: Play, cell: Cell, remove: bool) -> None:
    """Take the tile on a cell out of the square, or turn it round."""
    board = Board.of(play.seat)
    if not (laid := board.tile_at(cell)):
        refuse_move(say("No tile lies there."))
    name, before, seat = tile_name(laid.tile), dict(board.cells), play.seat
    if remove:
        play.begin(say("Removed the {tile}.", tile=name))
        if laid in board.tiles[len(board.tiles) - seat.moves :]:
            seat = replace(seat, moves=max(seat.moves - 1, 0))
        for half in laid.at:
            board.remove(half)
    else:
        play.begin(say("Turned the {tile} round.", tile=name))
        first, second = laid.at
        board.cells |= {first: before[second], second: before[first]}
        board.tiles[board.tiles.index(laid)] = replace(laid, at=(second, first))
    for half in laid.at:
        seat = seat.fixed(half, board.cells.get(half), before[half])
    play.seat = board.into(seat)


def join(play: Play, at: Placement) -> None:
    """Say that two cells are the halves of one tile."""
    board = Board.of(play.seat)
    if at[1] not in neighbours(at[0]) or not board.cells.keys() >= set(at):
        refuse_move(say("A tile covers two cells that lie side by side."))
    board.join(*at)
    play.begin(say("Joined two cells into one tile."))
    play.seat = replace(board.into(play.seat), moves=0)


def move_start(play: Play, cell: Cell) -> None:
    """Say where the starting cell is, when no die marks it."""
    board = Board.of(play.seat)
    if len(board.loose) != 1 or cell in board.cells:
        refuse_move(say("Something already lies there."))
    old = board.loose[0]
    board.cells[cell] = value = board.cells.pop(old)
    play.begin(say("Moved the starting cell."))
    play.seat = board.into(play.seat).fixed(old, None, value).fixed(cell, value, None)


def _shares_dice(play: Play) -> bool:
    return play.setup.mode == "same-tile" and "shared-dice" in play.rules


def _share_start(play: Play, value: int) -> None:
    for index, seat in enumerate(play.state.seats if _shares_dice(play) else ()):
        board = Board.of(seat)
        if len(board.loose) == 1 and not board.cells[board.loose[0]]:
            board.cells[board.loose[0]] = value
            play.update(index, board.into(seat))


def share_dice(play: Play, rolled: Drawn) -> None:
    """With shared dice, give a tile's blanks their value for all who have not got one yet."""

    def filled(own: Drawn) -> Drawn:
        if low_first(own.tile) != low_first(rolled.tile):
            return own
        first, second = rolled.values if own.tile == rolled.tile else rolled.values[::-1]
        return Drawn(own.tile, (own.values[0] or first, own.values[1] or second))

    for index, seat in enumerate(play.state.seats if _shares_dice(play) else ()):
        board = Board.of(seat)
        for laid in board.tiles:
            own = Drawn(laid.tile, (board.cells[laid.at[0]], board.cells[laid.at[1]]))
            board.cells.update(zip(laid.at, filled(own).values, strict=True))
        play.update(index, holding(board.into(seat), tuple(map(filled, held(seat)))))
