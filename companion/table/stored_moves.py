"""Moves in a saved game: each is its fields, with the name of its kind as `type`."""

from dataclasses import asdict
from typing import Annotated, Any

from pydantic import AfterValidator, PlainValidator

from companion.rules import (
    UNKNOWN,
    AnyMove,
    Draw,
    DrawNext,
    Lay,
    Mend,
    Move,
    Position,
    Remove,
    RollCell,
    RollHalf,
    TakeBack,
    TurnUp,
    position_from_json,
    tile_of,
)
from companion.rules.positions import COLUMNS
from companion.table.forms import Flag, Form, PlaceForm, TileForm, checked, one_of, whole
from companion.table.square_edit import with_tiles

_KINDS: dict[str, Any] = {
    "move": Move,
    "turn-up": TurnUp,
    "remove": Remove,
    "draw-next": DrawNext,
    "draw": Draw,
    "roll-half": RollHalf,
    "roll-cell": RollCell,
    "lay": Lay,
    "take-back": TakeBack,
    "mend": Mend,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}


def _as_entry(entry: str) -> str:
    if entry != UNKNOWN and not tile_of(entry):
        raise ValueError(entry)
    return entry


PositionForm = Annotated[
    Position, PlainValidator(lambda data: with_tiles(position_from_json(data)))
]
_Column = Annotated[int, whole(0, COLUMNS - 1)]
_Entry = Annotated[str, AfterValidator(_as_entry)]


class _Fields(Form):
    """What each field of a move may hold, whichever kind of move has it."""

    type: Annotated[str, one_of(_KINDS)]
    source: _Column | None = None
    target: _Column | None = None
    column: _Column | None = None
    entry: _Entry | None = None
    entries: tuple[_Entry, ...] | None = None
    places: tuple[PlaceForm, ...] | None = None
    tile: TileForm | None = None
    half: Annotated[int, whole(0, 1)] | None = None
    value: Annotated[int, whole(1, 6)] | None = None
    at: PlaceForm | tuple[PlaceForm, PlaceForm] | None = None
    position: PositionForm | None = None
    shift: PlaceForm | None = None
    afresh: Flag | None = None


def write_move(move: AnyMove) -> dict[str, Any]:
    fields = move._asdict() if isinstance(move, Move) else asdict(move)
    if isinstance(move, Mend):
        fields["position"] = move.position.to_json()
    return {"type": _NAMES[type(move)], **fields}


def _read(data: object) -> AnyMove:
    fields = {name: value for name, value in checked(_Fields, data) if value is not None}
    kind = _KINDS[fields.pop("type")]
    try:
        move: AnyMove = kind(**fields)
    except TypeError as error:
        raise ValueError(error) from error
    if "at" in fields and isinstance(fields["at"][0], int) != (kind is RollCell):
        raise ValueError("at")
    return move


MoveForm = Annotated[AnyMove, PlainValidator(_read)]
