"""The likeliest positions in the views of one picture. A broken rule only has a cost."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from companion.reading.columns.search import MISCOUNT, TILE_TWICE
from companion.reading.flat.spots import Spot
from companion.reading.flat.spread import Spread
from companion.reading.flat.views import FlatLayout, View
from companion.rules import Place, Position, Rules

_WINDOW = 11.0
"""Readings that cost this much more than the best are dropped: one in 60,000."""
_BEAM, _MOST_NAMES, _MOST_VIEWS = 40, 5, 60
"""So many readings are kept at each step, so many tiles tried at a spot, and so many views."""
_WORTH_READING = 5.0
"""A reading that costs this much more than the best so far could not even raise a doubt."""


@dataclass(frozen=True)
class Guess:
    """`read` has what was taken to lie at each spot of the view, and None for no tile."""

    cost: float
    view: View
    read: dict[Spot, str | None]
    position: Position
    others: list[Spot]

    @property
    def shown(self) -> dict[Place, Spot]:
        piles = ([spot for spot in pile if self.read[spot]] for pile in self.view.piles)
        return {(k, n): spot for k, pile in enumerate(piles) for n, spot in enumerate(pile)}


def _namings(spots: Sequence[Spot]) -> list[tuple[float, tuple[str | None, ...]]]:
    paths: list[tuple[float, tuple[str | None, ...]]] = [(0.0, ())]
    for spot in spots:
        options = [(n, c) for n, c in islice(spot.costs.items(), _MOST_NAMES) if c < _WINDOW]
        paths = sorted(
            (
                (cost + own + TILE_TWICE * bool(name and name in names), (*names, name))
                for cost, names in paths
                for name, own in options
            ),
            key=lambda path: path[0],
        )
        paths = [path for path in paths[:_BEAM] if path[0] < paths[0][0] + _WINDOW]
    return paths


def _guesses_in(
    layout: FlatLayout, spread: Spread, view: View, rules: Rules, most: float
) -> Iterator[Guess]:
    spots = [spot for pile in view.piles for spot in pile]
    others = spread.others(view.spots)
    for cost, names in _namings(spots):
        if view.cost + cost > most:
            return
        read = dict(zip(spots, names, strict=True))
        piles = [tuple(name for spot in pile if (name := read[spot])) for pile in view.piles]
        position = layout.position(piles, others)
        # A view must not gain by a tile that is then read as none.
        cost += sum(spread.gain(spot) for spot in spots if not (read[spot] or spot.is_plain))
        cost += MISCOUNT * any(
            p.code != "tile-twice" for p in layout.game.problems(position, rules)
        )
        cost += MISCOUNT * (len({*names} - {None}) < sum(map(bool, names)))
        if any(names):
            most = min(most, view.cost + cost + _WORTH_READING)
            yield Guess(view.cost + cost, view, read, position, others)


def guesses(layout: FlatLayout, spread: Spread, side: str | None, rules: Rules) -> list[Guess]:
    """Return the readings that have any tile in play, the best first."""
    found: list[Guess] = []
    for view in sorted(layout.views(spread, side), key=lambda view: view.cost)[:_MOST_VIEWS]:
        most = min((guess.cost for guess in found), default=math.inf) + _WORTH_READING
        if view.cost > most:
            break
        found += _guesses_in(layout, spread, view, rules, most)
    return sorted(found, key=lambda guess: guess.cost)
