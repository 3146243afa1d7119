"""What is impossible in a solitaire position."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from companion.rules.messages import say
from companion.rules.options import Rules
from companion.rules.positions import COLUMNS, Columns, Problem
from companion.rules.solitaire import DEALS, goes_onto, height_limit
from companion.rules.tiles import ALL_TILES, FACE_DOWN, Tile, low_first, tile_name, tile_of


def columns_problems(position: Columns, rules: Rules) -> Iterator[Problem]:
    if len(position.columns) != COLUMNS:
        message = say("There are {count} columns, but the game has 7.", count=len(position.columns))
        yield Problem("column-count", message)
        return
    if (count := sum(map(len, position.columns))) != len(ALL_TILES):
        yield Problem("tile-count", say("There are {count} tiles, but a set has 28.", count=count))
    yield from _repeat_problems(position)
    for k, column in enumerate(position.columns):
        yield from _back_problems(k, column, DEALS[position.game][k] - 1)
        yield from _fit_problems(k, column, position.game)
        limit = height_limit(position.game, rules)
        if limit < min(len(column), len(ALL_TILES)):
            message = say("Column {column} is more than seven tiles high.", column=k + 1)
            yield Problem("too-high", message, tuple((k, n) for n in range(limit, len(column))))


def _repeat_problems(position: Columns) -> Iterator[Problem]:
    places: dict[Tile, list[tuple[int, int]]] = defaultdict(list)
    for k, column in enumerate(position.columns):
        for n, entry in enumerate(column):
            if tile := tile_of(entry):
                places[low_first(tile)].append((k, n))
    for tile, found in places.items():
        if len(found) > 1:
            message = say(
                "The {tile} is there {count} times, but a set has only one.",
                tile=tile_name(tile),
                count=len(found),
            )
            yield Problem("tile-twice", message, tuple(found))


def _back_problems(k: int, column: tuple[str, ...], dealt: int) -> Iterator[Problem]:
    backs = [(k, n) for n, entry in enumerate(column) if entry == FACE_DOWN]
    if column and column[-1] == FACE_DOWN:
        message = say("Turn up the free tile of column {column}.", column=k + 1)
        yield Problem("not-turned-up", message, (backs[-1],))
    if stray := tuple(place for below, place in enumerate(backs) if place[1] != below):
        message = say(
            "In column {column}, a face-down tile comes after a face-up one.", column=k + 1
        )
        yield Problem("back-out-of-place", message, stray)
    if len(backs) > dealt:
        message = say(
            "Column {column} has {count} face down, but is dealt only {dealt}.",
            column=k + 1,
            count=len(backs),
            dealt=dealt,
        )
        yield Problem("too-many-backs", message, tuple(backs[dealt:]))


def _fit_problems(k: int, column: tuple[str, ...], game: str) -> Iterator[Problem]:
    # A face-up tile on another got there by a move, so the two must fit.
    for n, (below, tile) in enumerate(pairwise(map(tile_of, column))):
        if below and tile and not goes_onto(game, tile, below):
            message = say(
                "In column {column}, the {tile} cannot have gone onto the {other}.",
                column=k + 1,
                tile=tile_name(tile),
                other=tile_name(below),
            )
            yield Problem("no-fit", message, ((k, n), (k, n + 1)))
