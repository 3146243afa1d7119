"""Format 2 of a saved game, as JSON. Reading it checks everything, since files are imported."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from companion.following.record import Fix
from companion.reading.results import Choice, Doubt, Question
from companion.rules import MAX_SETS, OPTIONS, Drawn, Mend, game_of
from companion.rules.deals import LAST_DEAL
from companion.rules.games.piles import PileGame
from companion.table.dealing import laid
from companion.table.forms import (
    Flag,
    Form,
    GameId,
    PlaceForm,
    SeatNumber,
    TileForm,
    checked,
    one_of,
    refuse,
    text,
    whole,
)
from companion.table.state import (
    MAX_NAME,
    MAX_PLAYERS,
    MAX_ROUNDS,
    MAX_STEPS,
    MODES,
    Offer,
    Played,
    Round,
    Seat,
    Setup,
    State,
    Step,
)
from companion.table.stored_moves import MoveForm, PositionForm, write_move
from companion.table.stored_words import Words, write_words

_Mark = Annotated[int, whole(0, 100)] | Annotated[str, text(3)] | None
_FEW, _MANY = Field(default=(), max_length=100), Field(default=(), max_length=1000)


class _Setup(Form):
    mode: Annotated[str, one_of(MODES)]
    rules: frozenset[Annotated[str, one_of([option.name for option in OPTIONS])]] = frozenset()
    sets: Annotated[int, whole(1, MAX_SETS)]
    sample: Flag = False
    earlier: tuple[GameId, ...] = Field(default=(), max_length=MAX_ROUNDS)
    deal: Annotated[int, whole(1, LAST_DEAL)] | None = None
    guided: Flag = False
    retry: Flag = False
    aided: tuple[Annotated[str, text(MAX_NAME + MAX_PLAYERS)], ...] = _FEW


class _Drawn(Form):
    tile: TileForm
    values: TileForm


class _Fix(Form):
    at: PlaceForm | None = None
    true: _Mark = None
    seen: _Mark = None


class _Doubt(Form):
    message: Words
    at: PlaceForm | None = None
    candidates: tuple[_Mark, ...] = _FEW
    pair: tuple[PlaceForm, PlaceForm] | None = None


class _Choice(Form):
    label: Words
    position: PositionForm
    moves: tuple[MoveForm, ...] = _FEW


class _Question(Form):
    code: Annotated[str, text(100)]
    message: Words
    choices: tuple[_Choice, ...] = _FEW

    def built(self) -> Question:
        return Question(self.code, self.message, tuple(Choice(**dict(c)) for c in self.choices))


class _OfferedSeat(Form):
    position: PositionForm
    name: Annotated[str, text(MAX_NAME)] = ""
    origin: PlaceForm = (0, 0)
    moves: Annotated[int, whole(0, 100 * MAX_STEPS)] = 0
    waiting: tuple[_Drawn, ...] = _FEW
    fixes: tuple[_Fix, ...] = _FEW
    doubts: tuple[_Doubt, ...] = _MANY
    questions: tuple[_Question, ...] = _FEW
    vacancies: tuple[Annotated[int, whole(0, 100)], ...] = _FEW
    undone: PositionForm | None = None
    picked: tuple[TileForm, ...] = _MANY
    brought: Annotated[int, whole(0, 1000)] = 0
    first_name: Annotated[str, text(MAX_NAME + MAX_PLAYERS)] = ""
    points: Annotated[int, whole(-(10**9), 10**9)] = 0

    def built(self, **more: Any) -> Seat:
        parts: dict[str, Any] = {
            "waiting": tuple(Drawn(**dict(each)) for each in self.waiting),
            "fixes": tuple(Fix(**dict(each)) for each in self.fixes),
            "doubts": tuple(Doubt(**dict(each)) for each in self.doubts),
            "questions": tuple(each.built() for each in self.questions),
        }
        return Seat(**dict(self) | parts | more)


class _Offer(Form):
    reason: Words
    seat: _OfferedSeat
    moves: tuple[MoveForm, ...] = _FEW


class _Seat(_OfferedSeat):
    offer: _Offer | None = None

    def built(self, **more: Any) -> Seat:
        if not (offer := self.offer):
            return super().built()
        seat = offer.seat.built()
        shift = seat.origin[0] - self.origin[0], seat.origin[1] - self.origin[1]
        moves = offer.moves or (Mend(seat.position, shift, afresh=True),)
        return super().built(offer=Offer(offer.reason, seat, moves))


class _Round(Form):
    turned: tuple[TileForm, ...] = _MANY
    order: tuple[SeatNumber, ...] = Field(default=(), max_length=MAX_PLAYERS)
    line: tuple[TileForm, ...] = Field(default=(), max_length=MAX_PLAYERS)
    takers: tuple[SeatNumber | None, ...] = _FEW


class _Step(Form):
    event: Words = ""
    seats: tuple[_Seat, ...] = Field(min_length=1, max_length=MAX_PLAYERS)
    round: _Round = _Round()
    ended: Flag = False
    moves: tuple[tuple[SeatNumber, MoveForm], ...] = _MANY


def write_setup(setup: Setup) -> dict[str, Any]:
    written = vars(setup) | {"rules": sorted(setup.rules)}
    return {name: value for name, value in written.items() if value or name in ("rules", "sample")}


def read_setup(data: object) -> Setup:
    return Setup(**dict(checked(_Setup, data, "setup")))


def write_step(step: Step) -> dict[str, Any]:
    return _without_empty(
        event=write_words(step.event),
        seats=[_write_seat(seat) for seat in step.state.seats],
        round=_without_empty(**vars(step.state.round)),
        ended=step.state.ended,
        moves=[[seat, write_move(move)] for seat, move in step.moves],
    )


def read_played(data: object) -> tuple[Played, ...]:
    moves = checked(tuple[tuple[SeatNumber, MoveForm], ...], data, "moves")
    return tuple(map(Played._make, moves))


def read_step(data: object, setup: Setup) -> Step:
    step = checked(_Step, data, "steps")
    seats, now = tuple(seat.built() for seat in step.seats), Round(**dict(step.round))
    moves = tuple(map(Played._make, step.moves))
    positions = [
        *(
            each.position
            for seat in seats
            for each in (seat, seat.offer and seat.offer.seat)
            if each
        ),
        *(c.position for seat in seats for q in seat.questions for c in q.choices),
    ]
    is_one_game = all(position.layout == seats[0].position.layout for position in positions)
    if not is_one_game or setup.mode not in game_of(seats[0].position).modes:
        refuse("seats")
    if isinstance(game := game_of(seats[0].position), PileGame):
        offered = (move for seat in seats if seat.offer for move in seat.offer.moves)
        asked = (m for seat in seats for q in seat.questions for c in q.choices for m in c.moves)
        if not all(map(game.can_hold, (*(move for _, move in moves), *offered, *asked))):
            refuse("moves")
    if setup.mode == "solo" and len(seats) > 1:
        refuse("seats")
    named = (number for number in (*now.order, *now.takers) if number is not None)
    if len(now.takers) != len(now.line) or max(named, default=0) >= len(seats):
        refuse("round")
    if setup.mode == "draft":
        seats = tuple(map(_with_picks, seats))
    return Step(step.event, State(seats, now, step.ended), moves)


def _with_picks(seat: Seat) -> Seat:
    """Format 1 kept no picks: they are the tiles that the player has."""
    if seat.picked or seat.brought:
        return seat
    return replace(seat, picked=(*laid(seat), *(drawn.tile for drawn in seat.held)))


def _without_empty(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _write_seat(seat: Seat) -> dict[str, Any]:
    offer = seat.offer
    return _without_empty(
        position=seat.position.to_json(),
        name=seat.name,
        origin=any(seat.origin) and seat.origin,
        moves=seat.moves,
        waiting=[drawn.to_json() for drawn in seat.waiting],
        fixes=[vars(fix) for fix in seat.fixes],
        doubts=[
            _without_empty(**vars(d) | {"message": write_words(d.message)}) for d in seat.doubts
        ],
        questions=[_write_question(question) for question in seat.questions],
        offer=offer
        and {
            "reason": write_words(offer.reason),
            "seat": _write_seat(offer.seat),
            "moves": [*map(write_move, offer.moves)],
        },
        vacancies=seat.vacancies,
        undone=seat.undone and seat.undone.to_json(),
        picked=seat.picked,
        brought=seat.brought,
        first_name=seat.first_name,
        points=seat.points,
    )


def _write_question(question: Question) -> dict[str, Any]:
    choices = [
        _without_empty(
            label=write_words(choice.label),
            position=choice.position.to_json(),
            moves=[*map(write_move, choice.moves)],
        )
        for choice in question.choices
    ]
    return {"code": question.code, "message": write_words(question.message), "choices": choices}
