"""What a phone may ask for, as JSON, and which function does it. docs/routes.md lists them."""

from collections.abc import Callable
from dataclasses import replace

from companion.rules import (
    FACE_DOWN,
    UNKNOWN,
    Cell,
    Columns,
    Move,
    Placement,
    low_first,
    say,
    tile_name,
    tile_of,
)
from companion.table import columns, rounds, squares
from companion.table.alignment import best_view
from companion.table.board import Board
from companion.table.column_photos import plain
from companion.table.fields import Field
from companion.table.play import Play, refuse_move
from companion.table.questions import carried, shift_between
from companion.table.square_photos import take_as_it_is
from companion.table.state import MAX_PLAYERS

Action = Callable[[Play, Field], None]

SHARED = frozenset({"call", "line", "pick"})
"""These depend on the round, and the others on the acting seat alone."""


def perform(play: Play, action: Field) -> None:
    if isinstance(play.seat.position, Columns):
        allowed = _ANY_GAME | _SOLITAIRE
    else:
        allowed = _ANY_GAME | _DOMINGO | _BY_MODE[play.setup.mode]
    allowed[action["type"].one_of(allowed)](play, action)
    rounds.close_line(play)


def _cell(play: Play, field: Field) -> Cell:
    return play.seat.on_table(field.cell(30))


def _cells(play: Play, field: Field) -> Placement:
    first, second = field.items(2, 2)
    return _cell(play, first), _cell(play, second)


def _tile(field: Field) -> tuple[int, int] | None:
    return field.tile() if field else None


def _cell_value(play: Play, action: Field) -> None:
    value = action["value"].whole(0, 6) if action["value"] else None
    squares.set_cell(play, _cell(play, action["at"]), value, action["die"].flag())


def _roll(play: Play, action: Field) -> None:
    if action["at"]:
        squares.roll_for_cell(play, _cell(play, action["at"]))
    else:
        value = action["value"].whole(1, 6) if action["value"] else None
        squares.roll_for_drawn(play, action["half"].whole(0, 1), value)


def _line(play: Play, action: Field) -> None:
    tiles = [tile.tile() for tile in action["tiles"].items(MAX_PLAYERS)]
    rounds.turn_line(play, tiles if action["tiles"] else None)


def _move(play: Play, action: Field) -> None:
    move = Move(action["from"].whole(1, 7) - 1, action["to"].whole(1, 7) - 1)
    columns.move(play, move, action["anyway"].flag())


def _entry(play: Play, action: Field) -> None:
    column, place = action["at"].items(2, 2)
    entry = action["entry"].text(3) if action["entry"] else None
    if tile := tile_of(entry or ""):
        entry = tile_name(tile if play.state.game == "patience" else low_first(tile))
    elif entry not in (None, FACE_DOWN, UNKNOWN):
        action["entry"].refuse()
    at = column.whole(0, 6), place.whole(0, 100)
    columns.set_entry(play, at, entry, action["insert"].flag())


def _adopt(play: Play, _: Field) -> None:
    if not (offer := play.seat.offer):
        refuse_move(say("That has been settled already."))
    play.seat = replace(play.seat, offer=None)
    play.begin(say("Took the table as it is."))
    take_as_it_is(play, offer.seat)


def _dismiss(play: Play, _: Field) -> None:
    play.seat = replace(play.seat, offer=None)


def _confirm(play: Play, action: Field) -> None:
    """What was read is right: at one place, or wherever no place was named."""
    at = _cell(play, action["at"]) if action["at"] else None
    play.seat = replace(play.seat, doubts=tuple(d for d in play.seat.doubts if d.at != at))


def _answer(play: Play, action: Field) -> None:
    seat = play.seat
    number = action["question"].whole(0, len(seat.questions) - 1)
    question = seat.questions[number]
    seat = replace(seat, questions=seat.questions[:number] + seat.questions[number + 1 :])
    if not question.choices:
        play.seat = seat
        return
    choice = question.choices[action["choice"].whole(0, len(question.choices) - 1)]
    if isinstance(choice.position, Columns):
        by = shift_between(seat.columns, choice.position) or 0
        chosen = replace(seat, position=plain(choice.position), origin=seat.on_table((-by, 0)))
    else:
        view = best_view(Board.of(seat), choice.position, 0)
        origin = seat.origin if view.quarter_turns else view.shift
        chosen = replace(seat, position=choice.position, origin=origin)
    play.begin(say("Answered: {choice}", choice=choice.label))
    play.seat = replace(chosen, questions=carried(seat, chosen, play.rules))


def _end(play: Play, _: Field) -> None:
    play.begin(say("The game was ended."), named=False)
    play.state = replace(play.state, ended=True)


_ANY_GAME: dict[str, Action] = {
    "adopt": _adopt,
    "dismiss": _dismiss,
    "confirm": _confirm,
    "answer": _answer,
    "end": _end,
}
_SOLITAIRE: dict[str, Action] = {
    "move": _move,
    "entry": _entry,
    "backs": lambda p, a: columns.set_backs(p, a["column"].whole(1, 7) - 1, a["count"].whole(0, 6)),
}
_DOMINGO: dict[str, Action] = {
    "lay": lambda p, a: squares.lay(p, _cells(p, a["at"]), a["anyway"].flag()),
    "roll": _roll,
    "cell": _cell_value,
    "add-tile": lambda p, a: squares.add_tile(p, a["tile"].tile(), _cells(p, a["at"])),
    "remove-tile": lambda p, a: squares.change_tile(p, _cell(p, a["at"]), remove=True),
    "turn-tile": lambda p, a: squares.change_tile(p, _cell(p, a["at"]), remove=False),
    "join": lambda p, a: squares.join(p, _cells(p, a["at"])),
    "move-start": lambda p, a: squares.move_start(p, _cell(p, a["at"])),
}
_BY_MODE: dict[str, dict[str, Action]] = {
    "solo": {
        "draw": lambda p, a: squares.draw(p, _tile(a["tile"])),
        "put-back": lambda p, _: squares.put_back(p),
    },
    "same-tile": {"call": lambda p, a: rounds.call(p, _tile(a["tile"]))},
    "draft": {"line": _line, "pick": lambda p, a: rounds.pick(p, a["place"].whole(0, 7))},
    "results": {"add-player": lambda p, a: rounds.add_player(p, a["name"].name())},
}
