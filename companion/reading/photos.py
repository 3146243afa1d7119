"""Reading a photo of any of the games."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from companion.reading import refusals, retake
from companion.reading.columns.placing import find_columns, suited_to_columns
from companion.reading.columns.reader import read_columns
from companion.reading.flat.layouts import (
    FLAT_LAYOUTS,
    flat_layout,
    is_convincing,
    read_closely,
    recognised,
)
from companion.reading.known_sets import KnownSet
from companion.reading.results import RIGHTWARDS, Choice, Doubt, Question, Reading
from companion.reading.square.evidence import ON_BLANK
from companion.reading.square.finding import SeenSquare, find_squares
from companion.reading.square.reader import read_square
from companion.reading.stacks.finding import looks_stacked
from companion.rules import (
    GAMES,
    SOLITAIRES,
    CompanionError,
    Layout,
    Rules,
    Square,
    game_named,
    game_of,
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
_TOUCHING = 1.25
"""Halves between the middles of two halves that all but touch. In a row each has five such."""
_LEAST_TOP_HALVES = 10
"""Fewer halves are a short row, since stacks hardly ever leave three columns empty."""
_CLEAR_DIE = 0.9
"""The chance from which a die shows that a picture is of a square."""
_STACK_LEVEL = 1.8
"""Tiles that seem to lie under a top, on average. Under those of a whole set there are three."""
_OPENING_HALVES = 8
"""Fewer face-up halves beside a die are a square just begun, whose stock may lie beside it."""


def _is_a_square(detections: Detections, squares: list[SeenSquare]) -> bool:
    """A die among tiles says so, but a spare one beside a solitaire does not."""
    if not squares:
        return False
    best = squares[0].best
    # The starting die is sunk among the tiles, where it is missed more easily than one on a blank.
    dice = (squares[0].evidence[cell] for cell, state in best.states.items() if state > ON_BLANK)
    has_dice = best.has_die and any(die.die_found > 0.5 for die in dice)
    around_a_die = has_dice and fits_square(best.states)
    if around_a_die and len(best.pairs) > 1:
        return True
    if (detections.half_chances > 0.5).sum() < _SOLITAIRE_HALVES:
        return not looks_stacked(detections)
    return around_a_die and int(detections.face_up.sum()) < _OPENING_HALVES


def _has_a_square(detections: Detections, sets: int) -> bool:
    """Whether a square with its die and some tiles is in view, whichever game was chosen."""
    squares = find_squares(detections, sets)
    return (
        _is_a_square(detections, squares)
        and squares[0].best.has_die
        and len(squares[0].best.pairs) > 1
    )


def _shows_a_solitaire(detections: Detections) -> bool:
    seen = find_columns(detections, [*map(solitaire_named, SOLITAIRES)])
    if not seen or problems(seen[0].position()):
        return False
    return all(seen[0].position().columns) or not seen[0].detected.stacked


def _as_square(
    photo: Photo, found: Detections, game: str | None, rules: Rules, sets: int, side: str | None
) -> Reading:
    squares = find_squares(found, sets, np.array(RIGHTWARDS[side], float) if side else None)
    if not _is_a_square(found, squares):
        if game is None:
            return _as_columns(photo, found, game, rules, sets, side)
        if _shows_a_solitaire(found) or _flat_game(found, rules, side):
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
        is_stacked = looks_stacked(found) and "stacks" not in GAMES[game].layouts
        is_far_off = reading is None or len(reading.problems) > 1
        if (
            is_stacked
            or _has_a_square(found, sets)
            or (is_far_off and _flat_game(found, rules, side))
        ):
            raise refusals.another_game(GAMES[game].title)
    if reading is None:
        raise refusal
    return reading


def _stands_in_stacks(detections: Detections) -> bool:
    """Tiles side by side can look as high as a stack, but stacks stand apart."""
    if not looks_stacked(detections) or detections.face_up.sum() < _LEAST_TOP_HALVES:
        return False
    halves = detections.halves[detections.face_up]
    beside = np.abs(affine.within(halves.patches, halves.centres)).max(-1) < _TOUCHING
    is_raised = detections.half_candidates.levels[detections.face_up].mean() > _STACK_LEVEL
    return bool(is_raised and np.median(beside.sum(1)) < 4)


def _flat_game(
    found: Detections, rules: Rules, side: str | None, beyond_doubt: bool = True
) -> Reading | None:
    """The reading of a game that lies flat and face up, if the picture plainly shows one."""
    return (
        None
        if _stands_in_stacks(found)
        else recognised(found.levelled(), rules, side, beyond_doubt)
    )


def _as_flat(
    photo: Photo, found: Detections, game: str, rules: Rules, sets: int, side: str | None
) -> Reading:
    reading, refusal, chosen = None, retake.nothing_found(found), game_named(game)
    try:
        reading = read_closely(chosen, found.levelled(), rules, side)
    except CompanionError as error:
        refusal = error
    # Tiles side by side make a fair square, if a printed back passes for its die.
    has_die = reading is None or bool((found.dice[1] > _CLEAR_DIE).any())
    if has_die and _has_a_square(found, sets):
        raise refusals.another_game(chosen.title)
    own = len(reading.outlines) if reading else 0
    is_plain = reading and is_convincing(flat_layout(chosen), reading)
    if not is_plain or found.face_up.sum() > 4 * own:
        other = _flat_game(found, rules, side)
        is_other = other and other.position.game != game and len(other.outlines) >= own
        if is_other or _shows_a_solitaire(found):
            raise refusals.another_game(chosen.title)
    if reading is None:
        raise refusals.another_game(chosen.title) if _stands_in_stacks(found) else refusal
    if _stands_in_stacks(found):
        doubt = Doubt(say("Check that these are the tiles in play."))
        return replace(reading, doubts=tuple(dict.fromkeys((*reading.doubts, doubt))))
    return reading


def _as_any_game(
    photo: Photo, found: Detections, game: None, rules: Rules, sets: int, side: str | None
) -> Reading:
    """The flat games are tried only where the others leave something to be desired."""
    try:
        reading = _as_square(photo, found, game, rules, sets, side)
    except CompanionError:
        if flat := _flat_game(found, rules, side, beyond_doubt=False):
            return flat
        raise
    is_square = isinstance(reading.position, Square)
    if (reading.sure and not reading.problems) or (is_square and _has_a_square(found, sets)):
        return reading
    is_stacked = any(question.code == "stacks" for question in reading.questions)
    if not (reading.problems or is_square or is_stacked):
        return reading
    if not (flat := _flat_game(found, rules, side, beyond_doubt=len(reading.problems) < 2)):
        return reading
    if is_stacked and not reading.problems:
        games = (Choice(game_of(r.position).title, r.position) for r in (flat, reading))
        question = Question("which-game", say("Which game is this?"), tuple(games))
        return replace(flat, questions=(question, *flat.questions))
    return flat


_READERS: dict[Layout | None, Callable[..., Reading]] = {
    None: _as_any_game,
    "square": _as_square,
    "columns": _as_columns,
    **dict.fromkeys(FLAT_LAYOUTS, _as_flat),
}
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
    reader = _READERS[game_named(game).layouts[0] if game else None]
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
