"""What a phone may ask for, and which function does it. docs/routes.md lists the actions.

An action's keys are the parameters of its function, and pydantic checks them by their types.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field, SkipValidation, ValidationError, validate_call

from companion.rules import (
    FACE_DOWN,
    UNKNOWN,
    DrawNext,
    Layout,
    Mend,
    Move,
    Placement,
    Remove,
    pile_game,
    say,
    tile_of,
)
from companion.table import pictures, piles, players, rounds, squares
from companion.table.edit import GameEdit
from companion.table.forms import Flag, Name, Pips, TileForm, refuse, refuse_by, text, whole
from companion.table.kinds import handling_of
from companion.table.questions import SHIFTS, carried
from companion.table.state import MAX_PLAYERS

Action = Callable[..., None]
Edit = Annotated[Any, SkipValidation]
_Axis = Annotated[int, whole(-30, 30)]
_Cell = tuple[_Axis, _Axis]
_Column = Annotated[int, whole(1, 7)]
_Count = Annotated[int, whole(0, 100)]

SHARED = frozenset({"call", "line", "pick"})
"""These depend on the round, and the others on the acting seat alone."""

_ACTIONS: dict[str | None, dict[str, Action]] = {}
"""By the kind, layout or mode that has them. Those under None belong to every game."""


def _action(name: str, *within: Layout | str) -> Callable[[Action], Action]:
    def register(function: Action) -> Action:
        function.__annotations__["edit"] = Edit
        for scope in within or [None]:
            _ACTIONS.setdefault(scope, {})[name] = validate_call(function)
        return function

    return register


def perform(edit: GameEdit, action: Mapping[str, object]) -> None:
    position = edit.seat.position
    allowed = _ACTIONS[None] | _ACTIONS[position.kind] | _ACTIONS.get(position.layout, {})
    allowed |= _ACTIONS[edit.setup.mode] if len(edit.game.modes) > 1 else {}
    if not (function := allowed.get(str(action.get("type")))):
        refuse("type")
    before = edit.state
    try:
        function(edit, **{k: v for k, v in action.items() if v is not None and k != "edit"})
    except ValidationError as error:
        refuse_by(error)
    rounds.settle(edit, before)


def _cells(edit: GameEdit, at: tuple[_Cell, _Cell]) -> Placement:
    return edit.seat.on_table(at[0]), edit.seat.on_table(at[1])


@_action("adopt")
def _adopt(edit: GameEdit, **_: object) -> None:
    pictures.adopt(edit)


@_action("dismiss")
def _dismiss(edit: GameEdit, **_: object) -> None:
    edit.seat = replace(edit.seat, offer=None)


@_action("take-back")
def _take_back(edit: GameEdit, **_: object) -> None:
    table = edit.seat.undone or edit.seat.position
    handling_of(edit.seat).take_back(edit)
    edit.seat = replace(edit.seat, undone=table)


@_action("confirm")
def _confirm(edit: GameEdit, at: _Cell | None = None, **_: object) -> None:
    """What was read is right: at one place, or wherever no place was named."""
    seat, place = edit.seat, at and edit.seat.on_table(at)
    if at and (doubt := next((d for d in seat.doubts if d.at == place and d.candidates), None)):
        # So that a picture which shows the other candidate again does not raise the doubt anew.
        entry = seat.position.contents.get(at)
        seat = seat.fixed(
            place, int(entry) if entry and entry.isdigit() else entry, doubt.candidates[0]
        )
    edit.seat = replace(seat, doubts=tuple(each for each in seat.doubts if each.at != place))


@_action("answer")
def _answer(edit: GameEdit, question: _Count, choice: _Count | None = None, **_: object) -> None:
    questions = list(edit.seat.questions)
    asked = questions.pop(question) if question < len(questions) else refuse("question")
    seat = replace(edit.seat, questions=tuple(questions))
    if not asked.choices:
        edit.seat = seat
        return
    if choice is None or choice >= len(asked.choices):
        refuse("choice")
    picked = asked.choices[choice]
    # The step before keeps the question, so that an undo asks it again.
    edit.begin(say("Answered: {choice}", choice=picked.label))
    edit.seat = seat
    if picked.moves:
        return pictures.answer(edit, picked)
    shift = SHIFTS.get(seat.position.layout)
    by = (shift(seat.position, picked.position) if shift else None) or 0
    chosen = replace(seat, position=picked.position, origin=seat.on_table((-by, 0)))
    if chosen != seat:
        edit.note(Mend(picked.position, (-by, 0), afresh=bool(by)))
    edit.seat = replace(chosen, questions=carried(seat, chosen, edit.rules))


@_action("end")
def _end(edit: GameEdit, **_: object) -> None:
    edit.begin(say("The game was ended."), named=False)
    edit.state = replace(edit.state, ended=True)


@_action("move", "columns", "sideways")
def _move(
    edit: GameEdit,
    *,
    source: Annotated[_Column, Field(alias="from")],
    to: _Column,
    anyway: Flag = False,
    **_: object,
) -> None:
    piles.play(edit, Move(source - 1, to - 1), anyway)


@_action("remove", "sideways", "row")
def _remove(
    edit: GameEdit,
    tiles: Annotated[list[Annotated[str, text(3)]], Field(min_length=1, max_length=3)],
    anyway: Flag = False,
    **_: object,
) -> None:
    if not all(map(tile_of, tiles)):
        refuse("tiles")
    named = pile_game(edit.seat.position).named
    as_it_lies = {named(entry): entry for entry in edit.seat.position.contents.values()}
    piles.play(edit, Remove(tuple(as_it_lies.get(named(tile), tile) for tile in tiles)), anyway)


@_action("draw", "row")
def _draw_next(edit: GameEdit, anyway: Flag = False, **_: object) -> None:
    piles.play(edit, DrawNext(), anyway)


@_action("stock", "row")
def _stock(edit: GameEdit, count: Annotated[int, whole(0, 25)], **_: object) -> None:
    piles.set_stock(edit, count)


@_action("entry", "piles")
def _entry(
    edit: GameEdit,
    at: tuple[Pips, _Count],
    entry: Annotated[str, text(3)] | None = None,
    insert: Flag = False,
    **_: object,
) -> None:
    if entry not in (None, FACE_DOWN, UNKNOWN) and not tile_of(entry or ""):
        refuse("entry")
    if entry in (FACE_DOWN, UNKNOWN) and at[0] >= edit.seat.piles.in_play:
        refuse("entry")
    piles.set_entry(edit, at, entry and pile_game(edit.seat.position).named(entry), insert)


@_action("backs", "columns")
def _backs(edit: GameEdit, column: _Column, count: Pips, **_: object) -> None:
    piles.set_backs(edit, column - 1, count)


@_action("lay", "square")
def _lay(edit: GameEdit, at: tuple[_Cell, _Cell], anyway: Flag = False, **_: object) -> None:
    squares.lay(edit, _cells(edit, at), anyway)


@_action("roll", "square")
def _roll(
    edit: GameEdit,
    at: _Cell | None = None,
    half: Annotated[int, whole(0, 1)] | None = None,
    value: Annotated[int, whole(1, 6)] | None = None,
    **_: object,
) -> None:
    if at:
        squares.roll_for_cell(edit, edit.seat.on_table(at))
    else:
        squares.roll_for_drawn(edit, refuse("half") if half is None else half, value)


@_action("cell", "square")
def _cell(
    edit: GameEdit, at: _Cell, value: Pips | None = None, die: Flag = False, **_: object
) -> None:
    squares.set_cell(edit, edit.seat.on_table(at), value, die)


@_action("add-tile", "square")
def _add_tile(edit: GameEdit, tile: TileForm, at: tuple[_Cell, _Cell], **_: object) -> None:
    squares.add_tile(edit, tile, _cells(edit, at))


@_action("remove-tile", "square")
def _remove_tile(edit: GameEdit, at: _Cell, **_: object) -> None:
    squares.change_tile(edit, edit.seat.on_table(at), remove=True)


@_action("turn-tile", "square")
def _turn_tile(edit: GameEdit, at: _Cell, **_: object) -> None:
    squares.change_tile(edit, edit.seat.on_table(at), remove=False)


@_action("join", "square")
def _join(edit: GameEdit, at: tuple[_Cell, _Cell], **_: object) -> None:
    squares.join(edit, _cells(edit, at))


@_action("move-start", "square")
def _move_start(edit: GameEdit, at: _Cell, **_: object) -> None:
    squares.move_start(edit, edit.seat.on_table(at))


@_action("draw", "solo")
def _draw(edit: GameEdit, tile: TileForm | None = None, **_: object) -> None:
    squares.draw(edit, tile)


@_action("put-back", "solo")
def _put_back(edit: GameEdit, **_: object) -> None:
    squares.put_back(edit)


@_action("call", "same-tile")
def _call(edit: GameEdit, tile: TileForm | None = None, instead: Flag = False, **_: object) -> None:
    rounds.call(edit, tile, instead)


@_action("line", "draft")
def _line(
    edit: GameEdit,
    tiles: Annotated[list[TileForm], Field(max_length=MAX_PLAYERS)] | None = None,
    **_: object,
) -> None:
    rounds.turn_line(edit, tiles)


@_action("pick", "draft")
def _pick(edit: GameEdit, place: Annotated[int, whole(0, MAX_PLAYERS - 1)], **_: object) -> None:
    rounds.pick(edit, place)


@_action("add-player", "same-tile", "draft", "results")
def _add_player(edit: GameEdit, name: Name, **_: object) -> None:
    players.add(edit, name)


@_action("remove-player", "same-tile", "draft", "results")
def _remove_player(edit: GameEdit, **_: object) -> None:
    players.remove(edit)


@_action("rename")
def _rename(edit: GameEdit, name: Name, **_: object) -> None:
    players.rename(edit, name)


@_action("add-points", "square")
def _add_points(edit: GameEdit, points: Annotated[int, whole(-9999, 9999)], **_: object) -> None:
    players.add_points(edit, points)
