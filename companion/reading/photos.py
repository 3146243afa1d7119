"""Reading a photo of any of the games."""

from collections.abc import Callable

import numpy as np

from companion.reading import refusals, retake
from companion.reading.columns.placing import find_columns, suited_to_columns
from companion.reading.columns.reader import read_columns
from companion.reading.known_sets import KnownSet
from companion.reading.results import RIGHTWARDS, Reading
from companion.reading.square.evidence import ALONE
from companion.reading.square.finding import SeenSquare, find_squares
from companion.reading.square.reader import read_square
from companion.reading.stacks.finding import looks_stacked
from companion.rules import (
    GAMES,
    SOLITAIRES,
    CompanionError,
    Layout,
    Rules,
    problems,
    say,
    solitaire_named,
)
from companion.rules.tilings import fits_square
from companion.vision import affine
from companion.vision.detections import Detections
from companion.vision.photo import Photo

_SOLITAIRE_HALVES = 36
"""A flat solitaire shows 56 halves, and a square 24 at most: from this many, it is the first."""
_FLATTEST_VIEW = 64
"""Degrees from straight down beyond which following has not been measured."""
_OPENING_HALVES = 8
"""Fewer face-up halves beside a die are a square just begun, whose stock may lie beside it."""


def _is_a_square(detections: Detections, squares: list[SeenSquare]) -> bool:
    """A die among tiles says so, but a spare one beside a solitaire does not."""
    if not squares:
        return False
    best = squares[0].best
    starts = (squares[0].evidence[cell] for cell, state in best.states.items() if state > ALONE)
    around_a_die = any(start.die_found > 0.5 for start in starts) and fits_square(best.states)
    if around_a_die and len(best.pairs) > 1:
        return True
    if (detections.half_chances > 0.5).sum() < _SOLITAIRE_HALVES:
        return not looks_stacked(detections)
    return around_a_die and int(detections.face_up.sum()) < _OPENING_HALVES


def _shows_a_solitaire(detections: Detections) -> bool:
    seen = find_columns(detections, [*map(solitaire_named, SOLITAIRES)])
    return bool(seen) and all(seen[0].position().columns) and not problems(seen[0].position())


def _as_square(
    photo: Photo, found: Detections, game: str | None, rules: Rules, sets: int, side: str | None
) -> Reading:
    squares = find_squares(found, sets, np.array(RIGHTWARDS[side], float) if side else None)
    if not _is_a_square(found, squares):
        if game is None:
            return _as_columns(photo, found, game, rules, sets, side)
        if _shows_a_solitaire(found):
            raise refusals.another_game(GAMES[game].title)
    return read_square(photo, found, squares, rules, sets)


def _as_columns(
    photo: Photo, found: Detections, game: str | None, rules: Rules, sets: int, side: str | None
) -> Reading:
    reading, refusal = None, retake.nothing_found(found)
    try:
        reading = read_columns(photo, suited_to_columns(found), game, rules, side)
    except CompanionError as error:
        refusal = error
    if game and (reading is None or reading.problems):
        squares = find_squares(found, sets)
        is_square = _is_a_square(found, squares) and squares[0].best.has_die
        is_stacked = looks_stacked(found) and "stacks" not in GAMES[game].layouts
        if is_stacked or (is_square and len(squares[0].best.pairs) > 1):
            raise refusals.another_game(GAMES[game].title)
    if reading is None:
        raise refusal
    return reading


_READERS: dict[Layout, Callable[..., Reading]] = {"square": _as_square, "columns": _as_columns}
"""By a game's first layout. The reader of columns tells flat ones from stacks."""


def read_detected(
    photo: Photo,
    detections: Detections,
    game: str | None,
    rules: Rules = frozenset(),
    sets: int = 1,
    side: str | None = None,
) -> Reading:
    """The position in a photo whose pieces have been detected. `side` is where the player sits."""
    retake.refuse_if_black(detections)
    retake.refuse_larger_sets(detections)
    reader = _READERS[GAMES[game].layouts[0]] if game else _as_square
    return reader(photo, detections, game, rules, sets, side)


def read(
    photo: Photo,
    game: str | None = None,
    rules: Rules = frozenset(),
    sets: int = 1,
    known_set: KnownSet | None = None,
) -> Reading:
    """The position in a photo. Without `game`, that is told from the picture too."""
    detections = Detections(photo, adapter=known_set.adapter if known_set else None)
    return read_detected(photo, detections, game, rules, sets)


def view_advice(photo: Photo) -> tuple[str, ...]:
    """What to change about a camera that is to follow a game. Nothing, if the view is good."""
    detections = Detections(photo)
    pipped = detections.halves.chance_of(slice(2, 7)) * detections.half_chances > 0.97
    patches = detections.halves.patches[pipped]
    # A laptop's camera cannot be raised, but a game that is brought nearer is seen more steeply.
    advice = retake.advice(photo, detections, patches, most_tilt=90)
    if len(patches) and np.median(affine.tilts(patches)) > _FLATTEST_VIEW:
        advice.append(
            say("The view is too flat. Play nearer to the camera, and tilt it further down.")
        )
    if not len(patches):
        advice.append(say("Lay a few tiles face up in view, so that the camera can be judged."))
    return tuple(advice)


def warm_up() -> None:
    """Load the nets, so that the first photo does not wait for them."""
    blank = Photo.from_array(np.zeros((64, 64, 3), np.uint8))
    Detections(blank).reader.cells(20 * np.eye(2, 3)[None])
