"""Which game's position the detected columns are: their tiles, their numbers and their heights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from companion.reading.columns.evidence import DetectedColumns, numberings
from companion.reading.columns.finding import detect_columns, directions
from companion.reading.columns.search import ColumnsGuess, column_guesses
from companion.reading.results import RIGHTWARDS
from companion.reading.stacks.finding import detect_stacks, looks_stacked
from companion.rules import FACE_DOWN, UNKNOWN, Columns, Solitaire
from companion.rules.positions import COLUMNS
from companion.vision.detections import Detections

# Each of these is a cost: minus the natural logarithm of a chance.
_CLOSE_DIRECTION = 7.0
"""A direction for the columns that is further behind the best is not worth reading."""
_CLOSE_NUMBERING = 2.0
"""A numbering this close to the best is right one time in eight, and so is asked about."""
_TOO_MANY_BACKS = 5.0
"""A column has more backs than it was dealt, as when far backs are miscounted."""
_WORST_NUMBERING = 12.0
"""However unevenly columns lie, that alone does not rule a game out."""
_NOT_END_TO_END = 8.0
"""Tiles lie sideways in a game that is played end to end."""
_LOOSER_GAME = 1.0
"""A game of looser rules allows the position too, which makes it less likely to be its own."""
_FROM_ELSEWHERE, _AGAINST_THE_SIDE = 0.2, 2.0
"""For each quarter turn from the picture's bottom, and from a side that the player has named."""
_FROM_THE_FAR_SIDE = 2.5
"""Stacks are seen from behind, which only a deal that rises from left to right can show."""
_JOINED_LATE, _FURTHER_FROM_THE_DEAL = 3.0, 2.0
"""Stacks are first seen after some moves; and for each doubling of those, as the ways multiply."""


@dataclass(frozen=True)
class SeenColumns:
    """`numberings` are the ways to number the detected columns that come close, the best first."""

    game: Solitaire
    detected: DetectedColumns
    guesses: list[ColumnsGuess]
    numberings: list[tuple[int, ...]]
    cost: float

    def position(
        self, numbers: tuple[int, ...] | None = None, heights: tuple[int, ...] = ()
    ) -> Columns:
        shown = self.guesses[0].columns
        numbers = numbers or self.numberings[0]
        if self.detected.gauge:
            dealt = [self.game.heights[k] for k in numbers]
            shown = tuple(
                map(_built_up, shown, heights or _heights(self.game, self.detected)[1], dealt)
            )
        by_number = dict(zip(numbers, shown, strict=True))
        columns = tuple(by_number.get(k, ()) for k in range(COLUMNS))
        return self.game.plain(Columns(self.game.name, columns))


def _built_up(top: tuple[str, ...], height: int, dealt: int) -> tuple[str, ...]:
    backs = min(height, dealt) - 1
    return (*[FACE_DOWN] * backs, *[UNKNOWN] * (height - 1 - backs), *top)


def _heights(game: Solitaire, stacks: DetectedColumns) -> tuple[float, tuple[int, ...]]:
    """The stacks' heights with their cost: as dealt if they look so, or as high as they look."""
    assert stacks.gauge
    looks = stacks.gauge.likeliest()
    if len(stacks.columns) < COLUMNS:
        return stacks.gauge.least + _JOINED_LATE, looks
    moves = np.abs(np.subtract(looks, game.heights)).sum() / 2
    late = stacks.gauge.least + _JOINED_LATE + _FURTHER_FROM_THE_DEAL * np.log2(1 + moves)
    return min((late, looks), (stacks.gauge.cost(game.heights), game.heights))


def _judged(detected: DetectedColumns, game: Solitaire, cost: float) -> SeenColumns:
    guesses = column_guesses(detected, game)
    read = zip(detected.columns, guesses[0].columns, strict=True)
    filled = tuple(column for column, entries in read if entries)
    if 0 < len(filled) < len(detected.columns):
        return _judged(replace(detected, columns=filled), game, cost)
    backs = [entries.count(FACE_DOWN) for entries in guesses[0].columns]
    ways = []
    for uneven, numbers in numberings([column.x for column in detected.columns], detected.width):
        too_many = sum(count >= game.heights[k] for count, k in zip(backs, numbers, strict=True))
        ways.append((round(uneven + _TOO_MANY_BACKS * too_many, 6), numbers))
    ways.sort()
    close = [numbers for uneven, numbers in ways if uneven < ways[0][0] + _CLOSE_NUMBERING]
    cost += guesses[0].cost + min(ways[0][0], _WORST_NUMBERING)
    cost += _NOT_END_TO_END * (detected.width > 1) if game.end_to_end else _LOOSER_GAME
    cost += _heights(game, detected)[0] if detected.stacked else 0
    return SeenColumns(game, detected, guesses, close, cost)


def suited_to_columns(detections: Detections) -> Detections:
    """A second look where the first does not suit the way in which the tiles lie."""
    return detections.thorough() if looks_stacked(detections) else detections.levelled()


def find_columns(
    detections: Detections, games: Sequence[Solitaire], side: str | None = None
) -> list[SeenColumns]:
    """Readings for each way that the columns may run and each of the games, the best first."""
    rightwards = np.array(RIGHTWARDS[side or "bottom"], float)
    ways: list[tuple[DetectedColumns, float]] = []
    if looks_stacked(detections) and (stacked := [g for g in games if "stacks" in g.layouts]):
        games = stacked
        ways.append((detect_stacks(detections, rightwards if side else None), 0.0))
        if side is None:
            ways.append((ways[0][0].from_behind(), _FROM_THE_FAR_SIDE))
    else:
        found = directions(detections)
        for direction in found[:4]:
            if direction.cost < found[0].cost + _CLOSE_DIRECTION:
                turned = 1 - direction.rightwards @ rightwards
                cost = direction.cost + turned * (_AGAINST_THE_SIDE if side else _FROM_ELSEWHERE)
                ways.append((detect_columns(detections, direction), cost))
    seen = (_judged(way, game, cost) for way, cost in ways if way.columns for game in games)
    return sorted((each for each in seen if any(each.guesses[0].columns)), key=lambda s: s.cost)
