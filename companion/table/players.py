"""Who plays: joining, leaving, and names."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from companion.rules import CompanionError, say
from companion.table.edit import GameEdit, refuse_move
from companion.table.state import MAX_PLAYERS, Seat, Setup


def person(name: str) -> str:
    """What stays the same however a name is typed: in capitals, wide letters or with spaces.

    >>> person("Mary Ann") == person("ＭＡＲＹＡＮＮ")
    True
    """
    letters = unicodedata.normalize("NFKC", name).casefold()
    return "".join(each for each in letters if unicodedata.category(each) not in ("Zs", "Cf"))


def check_name(name: str, others: Sequence[Seat]) -> None:
    if any(person(name) == person(other.name) for other in others):
        message = say("Two players are called {name}. Give one another name.", name=name)
        raise CompanionError("bad-request", message)


def seated(newcomer: Seat, others: tuple[Seat, ...], setup: Setup) -> tuple[Seat, ...]:
    """The seats with one more, if there is room for it."""
    check_name(newcomer.name, others)
    if len(others) >= MAX_PLAYERS:
        message = say("A game takes at most {limit} players.", limit=MAX_PLAYERS)
        raise CompanionError("bad-request", message)
    if setup.mode == "draft" and len(others) >= 2 * setup.sets:
        raise CompanionError("bad-request", say("At most two players can share a set."))
    while any(newcomer.key == other.key for other in others):
        newcomer = replace(newcomer, first_name=f"{newcomer.key}+")
    return (*others, newcomer)


def add(edit: GameEdit, name: str) -> None:
    """A latecomer gets every tile that has been called, or in a draft picks last."""
    state = edit.state
    seats = seated(Seat(edit.game.opening(edit.setup.sets), name), state.seats, edit.setup)
    order = (*state.round.order, len(state.seats)) if state.round.order else ()
    edit.begin(say("{name} joined.", name=name), named=False)
    edit.state = replace(state, seats=seats, round=replace(state.round, order=order))


def rename(edit: GameEdit, name: str) -> None:
    seat = edit.seat
    check_name(name, [other for other in edit.state.seats if other is not seat])
    edit.begin(say("{old} is now called {new}.", old=seat.name or "?", new=name), named=False)
    edit.seat = replace(seat, name=name, first_name=seat.key)


def remove(edit: GameEdit) -> None:
    """A tile that the player has taken from the open line goes back into it."""
    state, gone = edit.state, edit.index
    if len(state.seats) == 1:
        refuse_move(say("The last player cannot leave. End or delete the game instead."))
    order = tuple(k - (k > gone) for k in state.round.order if k != gone)
    takers = tuple(None if k is None or k == gone else k - (k > gone) for k in state.round.takers)
    edit.begin(say("{name} left.", name=edit.seat.name), named=False)
    seats = state.seats[:gone] + state.seats[gone + 1 :]
    edit.state = replace(state, seats=seats, round=replace(state.round, order=order, takers=takers))
    edit.index = 0


def add_points(edit: GameEdit, points: int) -> None:
    """Put points that no square shows, such as a hand's pips, on the player's running total."""
    many = say("{points} points were added to the total.", points=points)
    edit.begin(say("1 point was added to the total.") if points == 1 else many)
    edit.seat = replace(edit.seat, points=edit.seat.points + points)
