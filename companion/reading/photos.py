"""Reading a photo of any of the games."""

import numpy as np

from companion.reading import retake
from companion.reading.columns.reader import find_columns, read_columns, suited_to_columns
from companion.reading.results import Reading
from companion.reading.square.evidence import ALONE
from companion.reading.square.finding import SeenSquare, find_squares
from companion.reading.square.reader import read_square
from companion.reading.stacks.finding import looks_stacked
from companion.rules import SOLITAIRES, CompanionError, Rules, problems, say
from companion.rules.tilings import fits_square
from companion.vision.detections import Detections
from companion.vision.photo import Photo

_SOLITAIRE_HALVES = 36


def _is_domingo(detections: Detections, squares: list[SeenSquare]) -> bool:
    """A die among tiles says so, but a spare one beside a solitaire does not."""
    best = squares[0].best
    starts = (squares[0].evidence[cell] for cell, state in best.states.items() if state > ALONE)
    has_die = any(start.die_found > 0.5 for start in starts)
    if has_die and len(best.pairs) > 1 and fits_square(best.states):
        return True
    if (detections.half_chances > 0.5).sum() < _SOLITAIRE_HALVES:
        return not looks_stacked(detections)
    # A game just begun has few tiles face up, and its stock may lie beside it.
    return fits_square(best.states) and has_die and int(detections.face_up.sum()) < 8


def _refuse_a_solitaire(detections: Detections) -> None:
    seen = find_columns(detections, SOLITAIRES)
    if seen and not seen[0].detected.stacked and not problems(seen[0].position()):
        message = say(
            "This looks like a solitaire, not a Domingo square. Choose that game instead."
        )
        raise CompanionError("nothing-found", message)


def read(
    photo: Photo, game: str | None = None, rules: Rules = frozenset(), sets: int = 1
) -> Reading:
    """The position in a photo. Without `game`, that is told from the picture too."""
    detections = Detections(photo)
    retake.refuse_if_black(detections)
    retake.refuse_larger_sets(detections)
    if game in (None, "domingo"):
        squares = find_squares(detections, sets)
        if squares and _is_domingo(detections, squares):
            return read_square(photo, detections, squares, rules, sets)
        if game:
            _refuse_a_solitaire(detections)
            if not squares:
                raise retake.nothing_found(detections)
            return read_square(photo, detections, squares, rules, sets)
    return read_columns(photo, suited_to_columns(detections), game, rules)


def view_advice(photo: Photo) -> tuple[str, ...]:
    """What to change about a camera that is to follow a game. Nothing, if the view is good."""
    detections = Detections(photo)
    pipped = detections.halves.chance_of(slice(2, 7)) * detections.half_chances > 0.97
    patches = detections.halves.patches[pipped]
    advice = retake.advice(photo, detections, patches)
    if not len(patches):
        advice.append(say("Lay a few tiles face up in view, so that the camera can be judged."))
    return tuple(advice)


def warm_up() -> None:
    """Load the nets, so that the first photo does not wait for them."""
    Detections(Photo.from_array(np.zeros((64, 64, 3), np.uint8))).reader.cells(
        20 * np.eye(2, 3)[None]
    )
