"""Domingo for several players: calling one tile for all, or drafting from a line."""

from collections.abc import Sequence
from dataclasses import replace

from companion.rules import (
    ALL_TILES,
    Drawn,
    Rules,
    Tile,
    domingo,
    low_first,
    say,
    tile_name,
)
from companion.rules.positions import TURNS
from companion.table import dealing
from companion.table.dealing import laid, without
from companion.table.edit import GameEdit, refuse_move
from companion.table.squares import CHANCE, holding
from companion.table.state import Round, Seat, Setup, State


def wants_tile(seat: Seat, rules: Rules) -> bool:
    """A player is finished with twelve tiles, or with one that fits nowhere."""
    taken = len(seat.square.tiles or ()) + len(seat.held)
    return taken < TURNS and not domingo.is_over(seat.square, rules)


def stock(setup: Setup, state: State) -> tuple[Tile, ...]:
    """The tiles that may still be called or turned, each as often as it is left."""
    every = [tile for tile in ALL_TILES for _ in range(setup.sets)]
    left = without(every, state.round.turned)
    if setup.mode != "draft":
        return tuple(left)
    taken = [t for seat in state.seats for t in (*seat.picked, *without(laid(seat), seat.picked))]
    left = without(left, without(taken, state.round.turned))
    # When a draft runs long, the tiles that nobody took go back into the stock.
    return tuple(left if len(left) >= len(state.seats) else without(every, taken))


def _by_chance(edit: GameEdit, left: Sequence[Tile], count: int) -> Sequence[Tile]:
    if not edit.deal:
        return CHANCE.sample(left, count)
    gone = without(ALL_TILES * edit.setup.sets, left)
    return edit.deal.still_to_come(gone, edit.setup.sets)[:count]


def call(edit: GameEdit, tile: Tile | None, instead: bool = False) -> None:
    """Call the given tile, or one at random. With `instead`, it corrects the last call."""
    called, seats = edit.state.round.turned, edit.state.seats
    if instead and not can_correct_call(edit.state):
        refuse_move(say("That tile has been laid. Take it back first."))
    kept = called[:-1] if instead else called
    left = stock(edit.setup, replace(edit.state, round=Round(kept)))
    if not left or not (instead or any(wants_tile(seat, edit.rules) for seat in seats)):
        refuse_move(say("Nobody needs another tile."))
    tile = tile or _by_chance(edit, left, 1)[0]
    if low_first(tile) not in left:
        refuse_move(say("The {tile} has been called already.", tile=tile_name(tile)))
    edit.begin(say("The {tile} is called.", tile=tile_name(tile)), named=False)
    edit.state = replace(edit.state, round=Round((*kept, tile)))
    dealing.deal_calls(edit)


def can_correct_call(state: State) -> bool:
    return bool(without(state.round.turned[-1:], (t for seat in state.seats for t in laid(seat))))


def picker(state: State, rules: Rules) -> int | None:
    """Whose pick it is, or who will pick first once the line has been turned."""
    if state.round.line and None not in state.round.takers:
        return None
    waiting = (index for index in state.round.order if index not in state.round.takers)
    return next((index for index in waiting if wants_tile(state.seats[index], rules)), None)


def turn_line(edit: GameEdit, tiles: Sequence[Tile] | None) -> None:
    """Turn a tile for each player. Until the first pick, turning again corrects the line."""
    old = edit.state.round
    if any(taker is not None for taker in old.takers):
        refuse_move(say("Finish picking from this line first."))
    old = Round(old.turned[: len(old.turned) - len(old.line)], old.order)
    left = stock(edit.setup, replace(edit.state, round=old))
    size = len(edit.state.seats)
    needed = sum(wants_tile(edit.state.seats[index], edit.rules) for index in old.order)
    if not needed or len(left) < needed:
        refuse_move(say("Nobody needs another tile."))
    line = tuple(_by_chance(edit, left, min(size, len(left))) if tiles is None else tiles)
    if not needed <= len(line) <= size:
        refuse_move(
            say(
                "The line needs {size} tiles, one for each player, but has {count}.",
                size=size,
                count=len(line),
            )
        )
    for tile in without(map(low_first, line), left):
        refuse_move(say("There is no {tile} left in the stock.", tile=tile_name(tile)))
    edit.begin(say("The line is {tiles}.", tiles=", ".join(map(tile_name, line))), named=False)
    turned = Round(old.turned + line, old.order, line, (None,) * len(line))
    edit.state = replace(edit.state, round=turned)


def pick(edit: GameEdit, place: int) -> None:
    now, whose = edit.state.round, picker(edit.state, edit.rules)
    if place >= len(now.line) or now.takers[place] is not None or whose is None:
        refuse_move(say("That tile is not in the line any more."))
    if whose != edit.index:
        refuse_move(say("It is {name}’s pick.", name=edit.state.seats[whose].name))
    edit.begin(say("Picked the {tile}.", tile=tile_name(now.line[place])))
    put_marker(edit, place)
    _close_line(edit)


def put_marker(edit: GameEdit, place: int) -> None:
    """Take a tile from the line. One that was taken from it before, and is not laid, goes back."""
    now, seat = edit.state.round, edit.seat
    tile, picked, held = now.line[place], seat.picked, seat.held
    takers = [None if taker == edit.index else taker for taker in now.takers]
    if edit.index in now.takers:
        picked, held = picked[:-1], held[:-1]
    takers[place] = edit.index
    edit.state = replace(edit.state, round=replace(now, takers=tuple(takers)))
    edit.seat = holding(replace(seat, picked=(*picked, tile)), (*held, Drawn(tile, tile)))


def settle(edit: GameEdit, before: State, is_tapped: bool = True) -> None:
    """Every change to a game ends with this."""
    dealing.settle(edit, before, is_tapped)
    _close_line(edit)


def _close_line(edit: GameEdit) -> None:
    """Once nobody is left to pick, the markers along the line give the next order."""
    now = edit.state.round
    if now.line and picker(edit.state, edit.rules) is None:
        order = [taker for taker in now.takers if taker is not None]
        # A finished player keeps a marker at the end, in case a correction brings them back.
        order += [index for index in now.order if index not in order]
        edit.state = replace(edit.state, round=Round(now.turned, tuple(order)))
