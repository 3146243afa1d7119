"""Between a seat and its pictures: the record that they are judged by, and taking a verdict in."""

from collections.abc import Sequence
from dataclasses import replace

from companion.following.record import Record
from companion.following.verdict import Verdict
from companion.reading.results import Choice, Doubt
from companion.rules import AnyMove, CompanionError, Place, say
from companion.table import outcome, piles, rounds
from companion.table.edit import GameEdit, refuse_move
from companion.table.kinds import handling_of
from companion.table.questions import is_rereading, worth_asking
from companion.table.state import Offer, Seat

_MOST_TAKEN_BACK = 3
"""Moves that one picture can show to have been taken back."""


def record_of(edit: GameEdit) -> Record:
    seat, mode = edit.seat, edit.setup.mode
    choices = [choice for question in seat.questions for choice in question.choices]
    if (offer := seat.offer) and not edit.game.problems(offer.seat.position, edit.rules):
        choices.append(Choice(offer.reason, offer.seat.position, offer.moves))
    is_caller = mode == "same-tile" and edit.index == 0 and not seat.held
    return Record(
        seat.position,
        edit.rules,
        edit.setup.sets,
        seat.moves,
        tuple(handling_of(seat).earlier(edit)[:_MOST_TAKEN_BACK]),
        tuple(doubt.moved(seat.in_position) for doubt in seat.doubts),
        tuple(replace(fix, at=fix.at and seat.in_position(fix.at)) for fix in seat.fixes),
        tuple(choices),
        seat.undone,
        seat.held,
        draws=(mode == "solo" or is_caller) and not edit.deal,
        is_alone=mode == "solo",
        is_over=outcome.is_played_out(edit.setup, edit.state),
    )


def make(edit: GameEdit, moves: Sequence[AnyMove], anyway: bool = False) -> None:
    before = edit.state
    handling_of(edit.seat).make(edit, moves, anyway)
    rounds.settle(edit, before, is_tapped=False)


def take(edit: GameEdit, verdict: Verdict, is_photo: bool) -> Seat:
    """Act on a verdict. Gives the seat as the picture shows it, which may only be on offer."""
    if verdict.matches:
        trial = edit.trial()
        try:
            make(trial, verdict.moves)
        except CompanionError as error:  # the round has a rule of its own against it
            return _offer(edit, error.message, verdict.moves, verdict)
        _commit(edit, trial, verdict, is_photo)
    elif verdict.offer and not verdict.is_next_game:
        return _offer(edit, verdict.message, verdict.offer.moves, verdict)
    elif verdict.is_next_game:
        edit.tell(say("This looks like the next game. Start a new one to follow it."), "warning")
    elif verdict.questions and not set(verdict.questions) <= set(edit.seat.questions):
        others = [q for q in edit.seat.questions if q.code != verdict.questions[0].code]
        edit.seat = replace(edit.seat, questions=(*verdict.questions, *others))
        edit.tell(verdict.message, "warning")
    elif not verdict.refusal:
        edit.tell(verdict.message, "warning")
    return edit.seat


def _commit(edit: GameEdit, trial: GameEdit, verdict: Verdict, is_photo: bool) -> None:
    before = edit.seat
    edit.accept(trial)
    seat = edit.seat
    has_moved = seat.moves > before.moves
    confirmed = set(map(seat.on_table, verdict.confirmed))
    new = [doubt.moved(seat.on_table) for doubt in verdict.doubts]
    settled: set[Place | None] = {*confirmed, *(doubt.at for doubt in new)}
    settled |= {None} if is_photo or has_moved else set()
    doubts = [doubt for doubt in seat.doubts if doubt.at not in settled or _stands(doubt, new)]
    # A question that offers moves is answered by the table, and one with no choices by play.
    asked = (q for q in seat.questions if not any(choice.moves for choice in q.choices))
    questions = [q for q in asked if q.choices or not has_moved]
    questions += worth_asking(verdict.questions, edit.rules)
    edit.seat = replace(
        seat, doubts=(*doubts, *new), questions=tuple(questions), offer=None, undone=None
    )
    if has_moved:
        edit.tell(say("That is legal."), "good", named=False)
    elif not edit.lines and (before.offer or before.undone):
        edit.tell(say("The table matches the game again."), "good")
    elif not edit.lines and is_photo:
        edit.tell(say("Nothing has changed."))


def _stands(doubt: Doubt, new: list[Doubt]) -> bool:
    """A clear view of a cell's pips says nothing of which cells are one tile."""
    return doubt.pair is not None and doubt.at not in (each.at for each in new)


def _offer(edit: GameEdit, reason: str, moves: Sequence[AnyMove], verdict: Verdict) -> Seat:
    trial = edit.trial()
    make(trial, moves, anyway=True)
    doubts = tuple(doubt.moved(trial.seat.on_table) for doubt in verdict.doubts)
    table = replace(
        trial.seat, offer=None, questions=verdict.questions, doubts=doubts or trial.seat.doubts
    )
    if edit.seat.offer != (offer := Offer(reason, table, tuple(moves))):
        edit.seat = replace(edit.seat, offer=offer)
        edit.tell(
            reason
            if verdict.kind == "illegal"
            else say("The picture does not follow from the game so far."),
            "warning",
        )
    return table


def adopt(edit: GameEdit) -> None:
    """Take the table that is on offer as it is."""
    if not (offer := edit.seat.offer):
        refuse_move(say("That has been settled already."))
    edit.seat = replace(edit.seat, offer=None)
    edit.begin(say("Took the table as it is."))
    make(trial := edit.trial(), offer.moves, anyway=True)
    edit.accept_as_one(trial)
    edit.seat = replace(
        edit.seat, moves=offer.seat.moves, doubts=offer.seat.doubts, questions=offer.seat.questions
    )


def answer(edit: GameEdit, choice: Choice) -> None:
    """Make the moves of an answer, whatever rule they break: the player has vouched for them."""
    if is_rereading(choice):
        return piles.read_again(edit, choice.position)
    make(trial := edit.trial(), choice.moves, anyway=True)
    edit.accept_as_one(trial)
