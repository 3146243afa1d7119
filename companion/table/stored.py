"""Format 1 of a saved game, as JSON. Reading it checks everything, since files are imported."""

import re
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

from companion.reading.results import Choice, Doubt, Question
from companion.rules import (
    MAX_SETS,
    OPTIONS,
    Drawn,
    Message,
    Position,
    Square,
    position_from_json,
)
from companion.table.board import with_tiles
from companion.table.fields import Field
from companion.table.state import (
    MAX_NAME,
    MAX_PLAYERS,
    MAX_STEPS,
    MODES,
    Fix,
    Offer,
    Round,
    Seat,
    Setup,
    State,
    Step,
)

_LONGEST_TEMPLATE = 2000
_LONGEST_SENTENCE = 20_000
"""Characters, with room for a message that joins one sentence for every place on the table."""
_PLACEHOLDER = re.compile(r"\{([a-z_][a-z_0-9]*)(?::\+?\.?\d?[dfg%])?\}")


def write_words(text: object) -> Any:
    """A message keeps its template, so that it can be shown in another language later."""
    if isinstance(text, Message):
        values = {name: write_words(value) for name, value in text.values.items()}
        return {"say": text.template, "values": values}
    if isinstance(text, Real) and not isinstance(text, bool):
        return int(text) if isinstance(text, Integral) else float(text)
    return str(text)


def read_words(field: Field) -> str:
    if not isinstance(field.value, dict):
        return field.text(_LONGEST_SENTENCE)
    template = field["say"].text(_LONGEST_TEMPLATE)
    if set("{}") & set(_PLACEHOLDER.sub("", template)):
        field.refuse()
    given = {name: field["values"][name] for name in _PLACEHOLDER.findall(template)}
    values = {
        n: f.value if type(f.value) in (int, float) else read_words(f) for n, f in given.items()
    }
    try:
        message = Message(template, values)
    except (ValueError, OverflowError):
        field.refuse()
    return message if len(message) <= _LONGEST_SENTENCE else field.refuse()


def write_setup(setup: Setup) -> dict[str, Any]:
    rules = sorted(setup.rules)
    return {"mode": setup.mode, "rules": rules, "sets": setup.sets, "sample": setup.sample}


def read_setup(field: Field) -> Setup:
    known = [option.name for option in OPTIONS]
    return Setup(
        field["mode"].one_of(MODES),
        frozenset(rule.one_of(known) for rule in field["rules"].items(len(known))),
        field["sets"].whole(1, MAX_SETS),
        field["sample"].flag(),
    )


def write_step(step: Step) -> dict[str, Any]:
    now = step.state.round
    shared = {"turned": now.turned, "order": now.order, "line": now.line, "takers": now.takers}
    return _without_empty(
        event=write_words(step.event),
        seats=[_write_seat(seat) for seat in step.state.seats],
        round=_without_empty(**shared),
        ended=step.state.ended,
    )


def read_step(field: Field, setup: Setup) -> Step:
    most = 1 if setup.mode == "solo" else MAX_PLAYERS
    seats = tuple(_read_seat(seat) for seat in field["seats"].items(most, 1))
    if setup.mode != "solo" and any(seat.position.game != "domingo" for seat in seats):
        field["seats"].refuse()
    shared, last = field["round"].otherwise({}), len(seats) - 1
    line = tuple(tile.tile() for tile in shared["line"].items(MAX_PLAYERS))
    takers = shared["takers"].items(len(line), len(line))
    now = Round(
        tuple(tile.tile() for tile in shared["turned"].items(1000)),
        tuple(index.whole(0, last) for index in shared["order"].items(MAX_PLAYERS)),
        line,
        tuple(taker.whole(0, last) if taker else None for taker in takers),
    )
    return Step(read_words(field["event"].otherwise("")), State(seats, now, field["ended"].flag()))


def _without_empty(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _write_seat(seat: Seat) -> dict[str, Any]:
    offer = seat.offer
    return _without_empty(
        position=seat.position.to_json(),
        name=seat.name,
        origin=any(seat.origin) and seat.origin,
        quarter_turns=seat.quarter_turns,
        moves=seat.moves,
        waiting=[drawn.to_json() for drawn in seat.waiting],
        fixes=[{"at": fix.at, "true": fix.true, "seen": fix.seen} for fix in seat.fixes],
        doubts=[
            {"message": write_words(doubt.message), "at": doubt.at, "candidates": doubt.candidates}
            for doubt in seat.doubts
        ],
        questions=[_write_question(question) for question in seat.questions],
        offer=offer and {"reason": write_words(offer.reason), "seat": _write_seat(offer.seat)},
    )


def _write_question(question: Question) -> dict[str, Any]:
    choices = [
        {"label": write_words(choice.label), "position": choice.position.to_json()}
        for choice in question.choices
    ]
    return {"code": question.code, "message": write_words(question.message), "choices": choices}


def _read_position(field: Field, like: Position | None = None) -> Position:
    position = position_from_json(field.value)
    if like and type(position) is not type(like):
        field.refuse()
    return with_tiles(position) if isinstance(position, Square) else position


def _read_mark(field: Field) -> int | str | None:
    if type(field.value) is int:
        return field.whole(0, 100)
    return field.text(3) if field else None


def _read_seat(field: Field, like: Position | None = None) -> Seat:
    position = _read_position(field["position"], like)
    seat = Seat(
        position,
        field["name"].otherwise("").text(MAX_NAME),
        field["origin"].otherwise([0, 0]).cell(),
        field["quarter_turns"].otherwise(0).whole(0, 3),
        field["moves"].otherwise(0).whole(0, 100 * MAX_STEPS),
        tuple(Drawn(d["tile"].tile(), d["values"].tile()) for d in field["waiting"].items(100)),
        tuple(
            Fix(
                f["at"].cell(1000) if f["at"] else None,
                _read_mark(f["true"]),
                _read_mark(f["seen"]),
            )
            for f in field["fixes"].items(100)
        ),
        tuple(
            Doubt(
                read_words(doubt["message"]),
                doubt["at"].cell(1000) if doubt["at"] else None,
                tuple(map(_read_mark, doubt["candidates"].items(100))),
            )
            for doubt in field["doubts"].items(500)
        ),
        tuple(_read_question(question, position) for question in field["questions"].items(20)),
    )
    if (offer := field["offer"]) and not like:
        offered = Offer(read_words(offer["reason"]), _read_seat(offer["seat"], position))
        return replace(seat, offer=offered)
    return seat


def _read_question(field: Field, like: Position) -> Question:
    choices = tuple(
        Choice(read_words(choice["label"]), _read_position(choice["position"], like))
        for choice in field["choices"].items(100)
    )
    return Question(field["code"].text(100), read_words(field["message"]), choices)
