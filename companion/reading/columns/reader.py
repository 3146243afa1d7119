"""A solitaire position from a photo."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from companion.reading import retake
from companion.reading.columns.evidence import DetectedColumns, numberings
from companion.reading.columns.finding import detect_columns, directions
from companion.reading.columns.search import ColumnsGuess, column_guesses, entries_for
from companion.reading.doubts import THRESHOLDS, contested
from companion.reading.results import Choice, Doubt, Outline, Place, Question, Reading
from companion.reading.stacks.finding import detect_stacks, looks_stacked
from companion.rules import (
    ALL_TILES,
    FACE_DOWN,
    GAME_NAMES,
    SOLITAIRES,
    UNKNOWN,
    Columns,
    Rules,
    fitting_games,
    low_first,
    problems,
    say,
    solitaire_named,
    tile_name,
    tile_of,
)
from companion.rules.positions import COLUMNS
from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.pairing import tile_corners
from companion.vision.photo import Photo

_CLOSE_DIRECTION, _CLOSE_NUMBERING, _OVERRULED = 7.0, 2.0, 2.5
_TOO_MANY_BACKS, _WRONG_WAY_ROUND = 5.0, 8.0
_FROM_ELSEWHERE, _LOOSER_GAME = 0.2, 1.0
RIGHTWARDS = {"bottom": (1, 0), "top": (-1, 0), "left": (0, 1), "right": (0, -1)}
"""Where the player's right is in the picture, by the side on which they sit."""


@dataclass(frozen=True)
class SeenColumns:
    """`numberings` are the ways to number the lanes that come close to the best, which is first."""

    game: str
    detected: DetectedColumns
    guesses: list[ColumnsGuess]
    numberings: list[tuple[int, ...]]
    cost: float

    def position(self, numbers: tuple[int, ...] | None = None) -> Columns:
        lanes = dict(zip(numbers or self.numberings[0], self.guesses[0].columns, strict=True))
        columns = [tuple(map(self.named, lanes.get(k, ()))) for k in range(COLUMNS)]
        if self.detected.stacked:
            heights = dict(zip(lanes, (lane.height for lane in self.detected.columns), strict=True))
            columns = _built_up(self.game, columns, [heights.get(k, 0) for k in range(COLUMNS)])
        return Columns(self.game, tuple(columns))

    def named(self, entry: str) -> str:
        tile = tile_of(entry)
        return tile_name(low_first(tile)) if tile and self.game != "patience" else entry


def _built_up(
    game: str, tops: list[tuple[str, ...]], heights: list[float]
) -> list[tuple[str, ...]]:
    """Stacks under their tops: as dealt if they look so, or else as high as they look."""
    counts = list(solitaire_named(game).heights)
    guessed = np.array(heights) * len(ALL_TILES) / max(sum(heights), 1)
    if not all(tops) or np.abs(guessed - counts).mean() > 1.3:
        counts = [len(top) for top in tops]
        for _ in range(len(ALL_TILES) - sum(counts)):
            counts[int(np.argmax(np.where(np.array(counts) > 0, guessed - counts, -np.inf)))] += 1
    columns = []
    for top, count, dealt in zip(tops, counts, solitaire_named(game).heights, strict=True):
        backs = min(count, dealt) - 1
        columns.append(
            (*[FACE_DOWN] * backs, *[UNKNOWN] * (count - 1 - backs), *top) if top else ()
        )
    return columns


def _judged(detected: DetectedColumns, game: str, cost: float) -> SeenColumns:
    guesses = column_guesses(detected, game)
    filled = tuple(
        lane for lane, own in zip(detected.columns, guesses[0].columns, strict=True) if own
    )
    if 0 < len(filled) < len(detected.columns):
        return _judged(replace(detected, columns=filled), game, cost)
    backs = [lane.count(FACE_DOWN) for lane in guesses[0].columns]
    ways = []
    for uneven, numbers in numberings([lane.x for lane in detected.columns], detected.width):
        dealt = [solitaire_named(game).heights[k] for k in numbers]
        uneven += _TOO_MANY_BACKS * sum(n >= size for n, size in zip(backs, dealt, strict=True))
        if detected.stacked:
            uneven += (
                0.3 * np.abs(np.array([lane.height for lane in detected.columns]) - dealt).sum()
            )
        ways.append((uneven, numbers))
    ways.sort(key=lambda way: (round(way[0], 6), way[1]))
    close = [numbers for uneven, numbers in ways if uneven < ways[0][0] + _CLOSE_NUMBERING]
    cost += (
        guesses[0].cost
        + min(ways[0][0], 12)
        + _WRONG_WAY_ROUND * (game == "patience" and detected.width > 1)
    )
    # Patience is the strictest, so that what it allows is more likely its own than another's.
    return SeenColumns(game, detected, guesses, close, cost + _LOOSER_GAME * (game != "patience"))


def suited_to_columns(detections: Detections) -> Detections:
    """A first detections, made good for the way in which its tiles lie."""
    return detections.thorough() if looks_stacked(detections) else detections.levelled()


def find_columns(
    detections: Detections, games: Sequence[str], side: str | None = None
) -> list[SeenColumns]:
    """Readings for each way that the columns may run and each of the games, the best first."""
    rightwards = np.array(RIGHTWARDS[side or "bottom"], float)
    arrangements = []
    if looks_stacked(detections) and (stacked := [game for game in games if game != "patience"]):
        detected, games = detect_stacks(detections, rightwards if side else None), stacked
        arrangements.append((detected, 0.0))
        if side is None and "jubilee" in games:
            # Only the Jubilee's deal, low to high, can tell that the camera faces the player.
            arrangements.append((detect_stacks(detections, -detected.rightwards), 2.5))
    else:
        found = directions(detections)
        for direction in found[:3]:
            if direction.cost < found[0].cost + _CLOSE_DIRECTION:
                turned = (1 - direction.rightwards @ rightwards) * (2 if side else _FROM_ELSEWHERE)
                arrangements.append(
                    (detect_columns(detections, direction), direction.cost + turned)
                )
    seen = [
        _judged(detected, game, cost)
        for detected, cost in arrangements
        if detected.columns
        for game in games
    ]
    return sorted(
        (each for each in seen if any(each.guesses[0].columns)), key=lambda each: each.cost
    )


def column_outlines(
    detections: Detections, detected: DetectedColumns, numbers: Sequence[int], position: Columns
) -> dict[Place, Outline]:
    """Every tile's place and each next free one. All of a stack's are at its top."""
    slots = {
        k: [slot.patches for slot in lane.slots]
        for k, lane in zip(numbers, detected.columns, strict=True)
    }
    if not slots:
        return {}
    firsts = np.array([patches[0] for patches in slots.values()])
    outlines = {}
    for k, column in enumerate(position.columns):
        patches = slots.get(k) or [_empty_place(k, list(slots), firsts, detected)]
        for depth in range(len(column) + 1):
            past = 0 if detected.stacked else max(0, depth - len(patches) + 1)
            place = affine.shifted(
                patches[min(depth, len(patches) - 1)], (0, past * 2.1 / detected.width)
            )
            outlines[k, depth] = detections.outline(tile_corners(place))
    return outlines


def _empty_place(
    column: int, numbers: list[int], firsts: Array, detected: DetectedColumns
) -> Array:
    nearest = int(np.abs(np.array(numbers) - column).argmin())
    middles, place = firsts[..., 2].mean(1), firsts[nearest].copy()
    pitch = detected.rightwards * affine.sizes(place).mean() * (detected.width + 0.3)
    if len(numbers) > 1:
        pitch = np.polyfit(numbers, middles, 1)[0]
    place[..., 2] += pitch * (column - numbers[nearest])
    return np.asarray(place)


def _doubts(seen: SeenColumns, position: Columns, suspect: set[Place]) -> Iterator[Doubt]:
    numbers = seen.numberings[0]

    def place(column: int, depth: int) -> Place:
        return column, max(0, len(position.columns[column]) - 1) if seen.detected.stacked else depth

    def by_place(guess: ColumnsGuess) -> dict[Place, str]:
        lanes = zip(numbers, guess.columns, strict=True)
        return {place(k, n): seen.named(entry) for k, lane in lanes for n, entry in enumerate(lane)}

    found = contested([(g.cost, by_place(g)) for g in seen.guesses], THRESHOLDS["columns"])
    for k, lane, entries in zip(
        numbers, seen.detected.columns, seen.guesses[0].columns, strict=True
    ):
        for n, slot in enumerate(lane.slots):
            entry = entries[n] if n < len(entries) else None
            if slot.cost(entry, False) > _OVERRULED or slot.hand > 0.5 or place(k, n) in suspect:
                others = dict.fromkeys(seen.named(other) for _, other in entries_for(slot))
                others.pop(seen.named(entry or ""), None)
                found.setdefault(place(k, n), tuple(others)[:3])
    for (k, n), candidates in sorted(found.items()):
        message = say("Check tile {number} of column {column}.", number=n + 1, column=k + 1)
        yield Doubt(message, (k, n), candidates)


def numbering_question(positions: Sequence[Columns]) -> Question:
    def label(position: Columns) -> str:
        empty = ", ".join(str(k + 1) for k, column in enumerate(position.columns) if not column)
        return say("Empty: {columns}", columns=empty)

    choices = tuple(Choice(label(position), position) for position in positions)
    return Question("empty-columns", say("Which columns are empty?"), choices)


def stacks_question() -> Question:
    message = say(
        "Only the tops of the stacks can be seen. Check their heights and what lies in them, "
        "or lay the game out flat."
    )
    return Question("stacks", message)


def _questions(
    seen: SeenColumns, position: Columns, game: str | None, rules: Rules
) -> Iterator[Question]:
    if game is None:
        flat_upright = seen.detected.width == 1 and not seen.detected.stacked
        games = [
            g for g in fitting_games(position.columns, rules) if g != "patience" or flat_upright
        ]
        # Several tiles that match end to end are Patience, though the Jubilee allows them too.
        joints = sum(max(0, len(c) - c.count(FACE_DOWN) - 1) for c in position.columns)
        if len(games) > 1 and (seen.game != "patience" or joints < 3):
            games.sort(key=lambda name: name != seen.game)
            choices = tuple(Choice(GAME_NAMES[g], replace(position, game=g)) for g in games)
            yield Question("which-game", say("Which game is this?"), choices)
    if len(seen.numberings) > 1:
        yield numbering_question([seen.position(numbers) for numbers in seen.numberings[:4]])
    if seen.detected.stacked:
        yield stacks_question()


def _has_pips(lane: tuple[str, ...]) -> bool:
    """Backs and blanks alone are more likely a pattern of the table than a game."""
    return any(any(tile_of(entry) or ()) for entry in lane)


def read_columns(photo: Photo, detections: Detections, game: str | None, rules: Rules) -> Reading:
    found = find_columns(detections, [game] if game else SOLITAIRES)
    if not found or not any(map(_has_pips, found[0].guesses[0].columns)):
        raise retake.nothing_found(detections)
    seen, position = found[0], found[0].position()
    broken = problems(position, rules)
    lanes = zip(seen.detected.columns, seen.guesses[0].columns, strict=True)
    patches = np.concatenate(
        [slot.patches for lane, own in lanes for slot in lane.slots[: len(own)]]
    )
    advice = retake.advice(photo, detections, patches)
    suspect = {place for problem in broken for place in problem.places}
    doubts = [*_doubts(seen, position, suspect), *map(Doubt, advice)]
    if seen.detected.stacked or any(problem.code == "tile-count" for problem in broken):
        doubts.append(Doubt(say("Check how many tiles each column has.")))
    elif any(
        each.detected.rightwards @ seen.detected.rightwards < 0.9 and each.cost < seen.cost + 3
        for each in found
    ):
        doubts.append(Doubt(say("Check that the columns were read from the right end.")))
    return Reading(
        position,
        broken,
        tuple(doubts),
        tuple(_questions(seen, position, game, rules)),
        tuple(advice),
        column_outlines(detections, seen.detected, seen.numberings[0], position),
    )
