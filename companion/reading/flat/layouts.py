"""The flat layouts by name, and reading a photo as one of them."""

from collections.abc import Callable
from contextlib import suppress

from companion.reading.flat.reader import WHICH_TILES, read_flat
from companion.reading.flat.spread import Spread
from companion.reading.flat.views import FlatLayout
from companion.reading.results import Reading
from companion.reading.row.finding import RowLayout
from companion.reading.sideways.finding import SidewaysLayout
from companion.rules import GAMES, AnyGame, CompanionError, Layout, Rules
from companion.vision.detections import Detections

FLAT_LAYOUTS: dict[Layout, Callable[[AnyGame], FlatLayout]] = {
    "sideways": SidewaysLayout,
    "row": RowLayout,
}
"""In the order in which they are tried on a picture: one column by itself would pass for a row."""


def flat_layout(game: AnyGame) -> FlatLayout:
    return FLAT_LAYOUTS[game.layouts[0]](game)


def read_closely(game: AnyGame, detections: Detections, rules: Rules, side: str | None) -> Reading:
    """Read a game, and look again from closer if a tile seems to have been missed."""
    layout, first = flat_layout(game), None
    with suppress(CompanionError):
        first = read_flat(layout, Spread(detections), rules, side)
    if first and first.sure and not first.problems:
        return first
    try:
        second = read_flat(layout, Spread(detections.thorough()), rules, side)
    except CompanionError:
        if first is None:
            raise
        return first
    # Two looks that disagree must not end in a sure reading, unless the rules settle it.
    is_better = first is None or len(second.problems) < len(first.problems)
    return second if is_better or (first and first.position == second.position) else first or second


def is_convincing(layout: FlatLayout, reading: Reading, beyond_doubt: bool = True) -> bool:
    """Return whether a reading could hardly have come from anything but its game."""
    is_contested = any(question.code == WHICH_TILES for question in reading.questions)
    tiles = sum(map(len, layout.in_play(reading.position)))
    return tiles >= layout.telling and not (reading.problems or (is_contested and beyond_doubt))


def recognised(
    detections: Detections, rules: Rules, side: str | None, beyond_doubt: bool
) -> Reading | None:
    """Return the reading of the flat game that a picture shows, if there is one."""
    spread = Spread(detections)
    for name in FLAT_LAYOUTS:
        for layout in (flat_layout(game) for game in GAMES.values() if game.layouts[0] == name):
            with suppress(CompanionError):
                reading = read_flat(layout, spread, rules, side)
                if is_convincing(layout, reading, beyond_doubt):
                    return reading
    return None
