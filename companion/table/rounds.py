"""Domingo for several players: calling one tile for all, or drafting from a line."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from companion.rules import (
    ALL_TILES,
    CompanionError,
    Drawn,
    Rules,
    Tile,
    domingo,
    low_first,
    say,
    tile_name,
)
from companion.rules.positions import TURNS
from companion.table.edit import GameEdit, refuse_move
from companion.table.squares import CHANCE, holding, share_dice
from companion.table.state import MAX_PLAYERS, Round, Seat, Setup, State


def check_players(names: Sequence[str]) -> None:
    if len(names) > MAX_PLAYERS:
        message = say("A game takes at most {limit} players.", limit=MAX_PLAYERS)
        raise CompanionError("bad-request", message)
    for name, count in Counter(names).items():
        if count > 1:
            message = say("Two players are called {name}. Give one another name.", name=name)
            raise CompanionError("bad-request", message)


def add_player(edit: GameEdit, name: str) -> None:
    check_players([*(seat.name for seat in edit.state.seats), name])
    edit.begin(say("{name} joined.", name=name), named=False)
    seat = Seat(domingo.new_square(0, edit.setup.sets), name)
    edit.state = replace(edit.state, seats=(*edit.state.seats, seat))


def wants_tile(seat: Seat, rules: Rules) -> bool:
    """A player is finished with twelve tiles, or with one that fits nowhere."""
    taken = len(seat.square.tiles or ()) + len(seat.held)
    return taken < TURNS and not domingo.is_over(seat.square, rules)


def stock(setup: Setup, state: State) -> tuple[Tile, ...]:
    """The tiles that may still be called or turned, each as often as it is left."""
    gone = Counter(map(low_first, state.round.turned))
    return tuple(tile for tile in ALL_TILES for _ in range(setup.sets - gone[tile]))


def call(edit: GameEdit, tile: Tile | None, values: tuple[int, int] | None = None) -> None:
    """Call the given tile, or one at random. `values` are the dice of the player who acts."""
    left = stock(edit.setup, edit.state)
    players = [k for k, seat in enumerate(edit.state.seats) if wants_tile(seat, edit.rules)]
    if not players or not left:
        refuse_move(say("Nobody needs another tile."))
    tile = tile or CHANCE.choice(left)
    if low_first(tile) not in left:
        refuse_move(say("The {tile} has been called already.", tile=tile_name(tile)))
    edit.begin(say("The {tile} is called.", tile=tile_name(tile)), named=False)
    edit.state = replace(edit.state, round=Round((*edit.state.round.turned, tile)))
    for index in players:
        seat = edit.state.seats[index]
        drawn = Drawn(tile, values if values and index == edit.index else tile)
        edit.update(index, holding(seat, (*seat.held, drawn)))
    share_dice(edit, Drawn(tile, values or tile))


def picker(state: State, rules: Rules) -> int | None:
    """Whose pick it is, or who will pick first once the line has been turned."""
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
    line = tuple(CHANCE.sample(left, min(size, len(left))) if tiles is None else tiles)
    if not needed <= len(line) <= size:
        refuse_move(
            say(
                "The line needs {size} tiles, one for each player, but has {count}.",
                size=size,
                count=len(line),
            )
        )
    for tile in Counter(map(low_first, line)) - Counter(left):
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
    tile = now.line[place]
    edit.begin(say("Picked the {tile}.", tile=tile_name(tile)))
    takers = (*now.takers[:place], whose, *now.takers[place + 1 :])
    edit.state = replace(edit.state, round=replace(now, takers=takers))
    edit.seat = holding(edit.seat, (*edit.seat.held, Drawn(tile, tile)))
    close_line(edit)


def close_line(edit: GameEdit) -> None:
    """Once nobody is left to pick, the markers along the line give the next order."""
    now = edit.state.round
    if now.line and picker(edit.state, edit.rules) is None:
        order = [taker for taker in now.takers if taker is not None]
        # A finished player keeps a marker at the end, in case a correction brings them back.
        order += [index for index in now.order if index not in order]
        edit.state = replace(edit.state, round=Round(now.turned, tuple(order)))
