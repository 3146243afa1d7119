"""A solitaire that is read by itself, with no earlier view to go by."""

from companion.following.sightings import Event
from companion.reading.columns.reader import (
    SeenColumns,
    find_columns,
    numbering_question,
    stacks_question,
)
from companion.reading.results import Question
from companion.rules import Columns, Rules, problems, say, solitaire
from companion.vision.detections import Detections


def read_afresh(
    detections: Detections, game: str, rules: Rules, side: str | None, margin: float
) -> SeenColumns | None:
    """The table, if it is legal and beats its rivals by `margin`."""
    seen = next(iter(find_columns(detections, [game], side)), None)
    if seen is None or problems(seen.position(), rules):
        return None
    best, *rivals = seen.guesses
    named = [[list(map(seen.named, lane)) for lane in guess.columns] for guess in seen.guesses]
    close = any(
        r.cost < best.cost + margin and n != named[0]
        for r, n in zip(rivals, named[1:], strict=True)
    )
    return None if close else seen


def first_position(seen: SeenColumns) -> tuple[Columns, list[Question]]:
    """Stacks show only their tops, so they are taken to be as dealt."""
    position = seen.position()
    if seen.detected.stacked:
        tops = zip(solitaire.opening(position.game).columns, position.columns, strict=True)
        dealt = Columns(position.game, tuple((*pile[:-1], column[-1]) for pile, column in tops))
        return dealt, [stacks_question()] * (dealt != position)
    if len(seen.numberings) > 1:
        return position, [numbering_question([seen.position(n) for n in seen.numberings[:4]])]
    return position, []


def waiting_for_deal() -> Event:
    message = say("Deal the seven columns in full view, and turn up each free tile.")
    return Event("waiting", message)
