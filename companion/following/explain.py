"""The one policy: commit what is clear, ask about what is close, and refuse the rest."""

from collections.abc import Sequence
from dataclasses import replace

from companion.following.hypothesis import Hypothesis, Tracker
from companion.following.record import Record
from companion.following.verdict import Kind, Verdict
from companion.following.wording import account_of, choices_of, put_back
from companion.reading.doubts import contested
from companion.reading.results import Choice, Doubt, Question, Reading
from companion.rules import FACE_DOWN, UNKNOWN, Mend, Place, Position, TakeBack, say
from companion.rules.moves import PLAYERS_MOVES

CLEAR = 4.0
"""A lead in cost at which the first look decides: the next account is right one time in fifty."""
ENOUGH = 2.2
"""The lead that a second look needs. With less, one time in ten would be wrong, so it asks."""
NO_NEWS = 1.0
"""The lead that "nothing has changed" needs, since the next view can still mend that mistake."""
SURE_OF_A_PLACE = 0.93
"""The chance below which a recorded value is marked as a doubt."""
_MOST_DOUBTS = 4
"""A fresh reading with more places in doubt is not fit to stand against a game."""
_PARDONED = ("no-value", "no-starting-die")
"""Problems that a legal table has while a die is still to be rolled."""


def plays(account: Hypothesis) -> bool:
    """Whether an account has the player moving a piece."""
    return any(isinstance(move, (*PLAYERS_MOVES, TakeBack)) for move in account.moves)


def lead(ranked: Sequence[Hypothesis]) -> float:
    """By how much the first account beats the next one that would record something else."""
    best = ranked[0]
    rivals = (e for e in ranked if e.shape != best.shape or _told(e, best) != best.end.contents)
    return next((rival.cost - best.cost for rival in rivals), float("inf"))


def _told(account: Hypothesis, best: Hypothesis) -> dict[Place, str]:
    """An account's contents. Where it leaves a tile unread, it does not speak against the best."""
    shown, contents = best.end.contents, account.end.contents.items()
    return {at: shown[at] if entry in (UNKNOWN, FACE_DOWN) else entry for at, entry in contents}


def decide(record: Record, ranked: Sequence[Hypothesis], tracker: Tracker) -> Verdict:
    """The verdict on a view that the first of these accounts explains."""
    best = ranked[0]
    margin = ENOUGH if plays(best) else NO_NEWS
    shapes = {each.shape: each for each in reversed(ranked) if each.cost < best.cost + margin}
    if len(shapes) > 1:
        close = sorted(shapes.values(), key=lambda each: each.cost)
        message = say("More than one play would look like this. Which was it?")
        question = Question("which-move", message, choices_of(record, close))
        return Verdict("asked", message, questions=(question,))
    if best.objection:
        return Verdict(
            "illegal", best.objection, offer=Choice(best.objection, best.end, best.moves)
        )
    if record.undone and plays(best) and _lies_as(best, record):
        return Verdict("unclear", put_back(record, best))
    kind: Kind = "moved" if best.moves else "unchanged"
    if any(isinstance(move, TakeBack) for move in best.moves[-1:]):
        kind = "taken-back"
    doubts = _doubts(ranked, tracker)
    return Verdict(kind, account_of(record, best.moves), best.moves, matches=True, doubts=doubts)


def _lies_as(account: Hypothesis, record: Record) -> bool:
    """Whether the table still shows the move that was undone on the page."""
    assert record.undone
    seen, undone = account.end.contents, record.undone.contents
    unread = (UNKNOWN, "0")
    return seen.keys() == undone.keys() and all(
        entry == undone[place] or entry in unread or undone[place] in unread
        for place, entry in seen.items()
    )


def _doubts(ranked: Sequence[Hypothesis], tracker: Tracker) -> tuple[Doubt, ...]:
    best = ranked[0]
    shown = best.end.contents
    alike = [(each.cost, _told(each, best)) for each in ranked if each.shape == best.shape]
    found = contested(alike, SURE_OF_A_PLACE).items()
    return tuple(
        tracker.doubt(best.end, at, others) for at, others in found if shown[at] != UNKNOWN
    )


def is_sound(reading: Reading) -> bool:
    """Whether a position that was read by itself could be a real table's."""
    legal = all(problem.code in _PARDONED for problem in reading.problems)
    return legal and sum(doubt.at is not None for doubt in reading.doubts) <= _MOST_DOUBTS


def begin(reading: Reading, kind: Kind, message: str) -> Verdict:
    """The verdict that takes a reading as the game, with no moves that led to it."""
    return Verdict(
        kind,
        message,
        (Mend(reading.position, afresh=True),),
        matches=True,
        doubts=reading.doubts,
        questions=reading.questions,
        outlines=reading.outlines,
        drawn_outline=reading.drawn_outline,
    )


def decide_afresh(record: Record, reading: Reading, is_same_game: bool) -> Verdict:
    """The verdict on a sound reading to which no legal play was found."""
    was_shaky = bool(record.game.problems(record.position, record.rules)) or any(
        doubt.at for doubt in record.doubts
    )
    if not record.moves and not record.fixes and was_shaky and (is_same_game or not record.is_over):
        return begin(reading, "moved", say("This picture takes the place of the first one."))
    is_new_deal = _is_as_dealt(reading.position, record.game.opening())
    is_next = not is_same_game and (record.is_over or (is_new_deal and record.moves > 0))
    if is_same_game:
        reason = say("No legal moves were found that lead to this position.")
    else:
        reason = say("This does not look like the same game.")
    taken = begin(reading, "unclear", reason)
    offer = Choice(reason, reading.position, taken.moves)
    return replace(taken, moves=(), matches=False, offer=offer, is_next_game=is_next)


def _is_as_dealt(position: Position, opening: Position) -> bool:
    """Whether no back has been turned up or, in a deal without backs, no tile has gone."""
    now, dealt = ([*each.contents.values()].count(FACE_DOWN) for each in (position, opening))
    return now == dealt if dealt else position.contents.keys() == opening.contents.keys()
