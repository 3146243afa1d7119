"""A solitaire position from a photo, with its doubts and its questions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from companion.reading import refusals, retake
from companion.reading.columns.evidence import DetectedColumns
from companion.reading.columns.placing import SeenColumns, find_columns
from companion.reading.columns.search import ColumnsGuess, entries_for
from companion.reading.doubts import THRESHOLDS, contested
from companion.reading.results import Choice, Doubt, Outline, Question, Reading
from companion.rules import (
    ALL_TILES,
    FACE_DOWN,
    GAMES,
    SOLITAIRES,
    Columns,
    Place,
    Problem,
    Rules,
    fitting_games,
    problems,
    say,
    solitaire_named,
    tile_of,
)
from companion.rules.positions import COLUMNS
from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.pairing import tile_corners
from companion.vision.photo import Photo

_OVERRULED = 2.5
"""A tile that is read against its own evidence by this cost is in doubt, whatever the rules say."""
_CLOSE_DIRECTION = 3.0
"""A reading from another end that costs less than this more is right one time in twenty."""
_CLOSE_HEIGHTS = 1.0
"""Heights that fit better than the deal's by less than this cost are only noise."""
_LEAST_TOPS = 4
"""Fewer tiles with pips, in a row or in columns, are more likely some other things."""
_TELLING_JOINTS = 3
"""So many tiles that match end to end are hardly chance, though a looser game allows them too."""
_TILE_STEP = 2.1
"""Halves from one upright tile of a column to the next."""


def column_outlines(
    detections: Detections, detected: DetectedColumns, numbers: Sequence[int], position: Columns
) -> dict[Place, Outline]:
    """The outline of every tile and each next free place. All of a stack's are at its top."""
    columns = zip(numbers, detected.columns, strict=True)
    slots = {k: [slot.patches for slot in column.slots] for k, column in columns}
    firsts = np.array([patches[0] for patches in slots.values()])
    outlines = {}
    for k, column in enumerate(position.columns):
        patches = slots.get(k) or [_empty_place(k, list(slots), firsts, detected)]
        for depth in range(len(column) + 1):
            past = 0 if detected.stacked else max(0, depth - len(patches) + 1)
            last = patches[min(depth, len(patches) - 1)]
            place = affine.shifted(last, (0, past * _TILE_STEP / detected.width))
            outlines[k, depth] = detections.outline(tile_corners(place))
    return outlines


def _empty_place(column: int, numbers: list[int], firsts: Array, like: DetectedColumns) -> Array:
    """Where a column that was not detected would begin, in line with the others."""
    nearest = int(np.abs(np.array(numbers) - column).argmin())
    middles, place = firsts[..., 2].mean(1), firsts[nearest].copy()
    pitch = like.rightwards * affine.sizes(place).mean() * (like.width + 0.3)
    if len(numbers) > 1:
        pitch = np.polyfit(numbers, middles, 1)[0]
    place[..., 2] += pitch * (column - numbers[nearest])
    return np.asarray(place)


def tile_doubt(position: Columns, place: Place, candidates: Sequence[str | None]) -> Doubt:
    number, column = place[1] + 1, place[0] + 1
    if not tile_of(entry := position.contents.get(place, "")):
        message = say("Check tile {number} of column {column}.", number=number, column=column)
    else:
        message = say(
            "Check tile {number} of column {column}: it was read as the {tile}.",
            number=number,
            column=column,
            tile=entry,
        )
    return Doubt(message, place, tuple(candidates))


def _doubts(seen: SeenColumns, position: Columns, suspect: set[Place]) -> Iterator[Doubt]:
    numbers, named = seen.numberings[0], seen.game.named

    def place(column: int, depth: int) -> Place:
        return column, max(0, len(position.columns[column]) - 1) if seen.detected.stacked else depth

    def by_place(guess: ColumnsGuess) -> dict[Place, str]:
        columns = zip(numbers, guess.columns, strict=True)
        return {place(k, n): named(e) for k, entries in columns for n, e in enumerate(entries)}

    found = contested([(g.cost, by_place(g)) for g in seen.guesses], THRESHOLDS["columns"])
    read = zip(numbers, seen.detected.columns, seen.guesses[0].columns, strict=True)
    for k, column, entries in read:
        for n, slot in enumerate(column.slots):
            entry = entries[n] if n < len(entries) else None
            if slot.cost(entry, False) > _OVERRULED or slot.hand > 0.5 or place(k, n) in suspect:
                others = dict.fromkeys(named(other) for _, other in entries_for(slot))
                others.pop(named(entry or ""), None)
                found.setdefault(place(k, n), tuple(others)[:3])
    return (tile_doubt(position, at, candidates) for at, candidates in sorted(found.items()))


def _questions(seen: SeenColumns, game: str | None, rules: Rules) -> Iterator[Question]:
    position = seen.position()
    if game is None:
        upright = seen.detected.width == 1 and not seen.detected.stacked
        fitting = fitting_games(position.columns, rules)
        names = [name for name in fitting if upright or not solitaire_named(name).end_to_end]
        joints = sum(max(0, len(c) - c.count(FACE_DOWN) - 1) for c in position.columns)
        if len(names) > 1 and not (seen.game.end_to_end and joints >= _TELLING_JOINTS):
            names.sort(key=lambda name: name != seen.game.name)
            choices = tuple(Choice(GAMES[n].title, replace(position, game=n)) for n in names)
            yield Question("which-game", say("Which game is this?"), choices)
    if len(seen.numberings) > 1:
        choices = tuple(_numbered(seen.position(numbers)) for numbers in seen.numberings[:4])
        yield Question("empty-columns", say("Which columns are empty?"), choices)
    if seen.detected.stacked:
        yield _stacks_question(seen, position)


def _numbered(position: Columns) -> Choice:
    empty = ", ".join(str(k + 1) for k, column in enumerate(position.columns) if not column)
    return Choice(say("Empty: {columns}", columns=empty), position)


def _stacks_question(seen: SeenColumns, position: Columns) -> Question:
    """Where the stacks could be as dealt or not, the choices are both."""
    gauge, dealt = seen.detected.gauge, seen.game.heights
    assert gauge
    if is_as_dealt := tuple(map(len, position.columns)) == dealt:
        message = say(
            "Only the tops of the stacks can be seen. They look as they were dealt. If moves have "
            "been made, check their heights, or lay the game out flat."
        )
    else:
        message = say(
            "Only the tops of the stacks can be seen, and play seems to have begun. Check their "
            "heights and what lies in them, or lay the game out flat."
        )
    if not all(position.columns) or gauge.cost(dealt) < gauge.least + _CLOSE_HEIGHTS:
        return Question("stacks", message)
    begun = Choice(say("Play has begun"), seen.position(heights=gauge.likeliest()))
    fresh = Choice(say("No move has been made"), seen.position(heights=dealt))
    return Question("stacks", message, (fresh, begun) if is_as_dealt else (begun, fresh))


def _is_a_game(seen: SeenColumns) -> bool:
    """Backs and blanks alone are more likely a pattern of the table than a game."""
    read = [entry for entries in seen.guesses[0].columns for entry in entries]
    pipped = sum(any(tile_of(entry) or ()) for entry in read)
    return pipped >= _LEAST_TOPS and (seen.detected.stacked or 2 * len(read) >= len(ALL_TILES))


def _runs_off_the_picture(detections: Detections, reading: Reading) -> bool:
    """Whether the place of a column that was not found lies beyond the edge."""
    empty = (k for k in range(COLUMNS) if (k, 0) not in reading.position.contents)
    return any(not 0 < axis < 1 for k in empty for axis in np.mean(reading.outlines[k, 0], 0))


def _is_another_game(seen: SeenColumns, broken: Sequence[Problem]) -> bool:
    """One broken rule is the player's mistake, and several that another game allows are not."""
    return len(broken) > 2 and bool(fitting_games(seen.position().columns))


def _is_counted_otherwise(found: list[SeenColumns]) -> bool:
    """Whether the same columns, measured on another plane, nearly as well have other heights."""
    best, heights = found[0], [list(map(len, each.guesses[0].columns)) for each in found]
    return any(
        each.cost < best.cost + _CLOSE_DIRECTION
        and each.detected.rightwards @ best.detected.rightwards > 0.9
        and own != heights[0]
        for each, own in zip(found, heights, strict=True)
    )


def read_columns(
    photo: Photo, detections: Detections, game: str | None, rules: Rules, side: str | None = None
) -> Reading:
    games = [solitaire_named(name) for name in ([game] if game else SOLITAIRES)]
    if not (found := find_columns(detections, games, side)):
        raise retake.nothing_found(detections)
    seen, position = found[0], found[0].position()
    broken = problems(position, rules)
    read = zip(seen.detected.columns, seen.guesses[0].columns, strict=True)
    patches = np.concatenate([slot.patches for c, own in read for slot in c.slots[: len(own)]])
    advice = retake.advice(photo, detections, patches)
    doubts = [*_doubts(seen, position, {place for each in broken for place in each.places})]
    miscounted = any(problem.code == "tile-count" for problem in broken)
    is_short = miscounted or (seen.detected.stacked and not all(position.columns))
    if (is_short or len(doubts) > 3) and (cause := refusals.cause(photo, detections, patches)):
        raise cause
    if not _is_a_game(seen):
        raise retake.nothing_found(detections)
    if game and _is_another_game(seen, broken):
        raise refusals.another_game(seen.game.title)
    doubts += map(Doubt, advice)
    others = (each for each in found if each.detected.rightwards @ seen.detected.rightwards < 0.9)
    if seen.detected.stacked or miscounted or _is_counted_otherwise(found):
        doubts.append(Doubt(say("Check how many tiles each column has.")))
    elif any(other.cost < seen.cost + _CLOSE_DIRECTION for other in others):
        doubts.append(Doubt(say("Check that the columns were read from the right end.")))
    reading = Reading(
        position,
        broken,
        tuple(doubts),
        tuple(_questions(seen, game, rules)),
        tuple(advice),
        column_outlines(detections, seen.detected, seen.numberings[0], position),
    )
    if is_short and len(seen.numberings) == 1 and _runs_off_the_picture(detections, reading):
        raise refusals.cut_off()
    return reading
