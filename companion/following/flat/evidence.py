"""How well any position fits a picture of a flat layout, by the view that suits it best."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import permutations

from companion.following.hypothesis import MISREAD
from companion.following.record import Record
from companion.reading.flat.spots import Spot
from companion.reading.flat.spread import Run, Spread
from companion.reading.flat.views import FlatLayout, Pile, View
from companion.rules import UNKNOWN, Place, Position, tile_of

_MOST_AGAINST = 10.0
"""The most that one place can say against what is known to lie there."""
_EACH_FURTHER_PIP = 1.2
"""The cost of a misreading being off by one more pip."""
_NOT_FOUND = 10.0
"""The cost of a tile in play being found nowhere."""
_OUT_OF_VIEW = 2.8
"""The cost of a photo leaving out all the tiles that lie apart. A move costs nearly as much."""
_FAR_BEHIND, _MOST_VIEWS = 16.0, 150
"""Views are weighed up to this cost over the best, and so many."""

_Match = tuple[float, dict[int, Spot]]
"""A pile's cost, and the spot that shows each of its tiles."""


@cache
def unlikeness(name: str, other: str) -> float:
    """Return how much less likely than one speck it is that a tile is taken for another."""
    tiles = tile_of(name) or (), tile_of(other) or ()
    pips = min(
        sum(abs(a - b) for a, b in zip(tiles[0], t, strict=True)) for t in permutations(tiles[1])
    )
    return min(_EACH_FURTHER_PIP * max(pips - 1, 0), _MOST_AGAINST - MISREAD)


class Evidence:
    """With `is_placed`, it is known where the piles lie, so that none can be out of view."""

    def __init__(
        self,
        layout: FlatLayout,
        spread: Spread,
        views: Sequence[View],
        record: Record,
        is_placed: bool,
    ) -> None:
        self.layout, self.spread, self.is_placed = layout, spread, is_placed
        ranked = sorted(views, key=lambda view: view.cost)[:_MOST_VIEWS]
        self.least = ranked[0].cost
        self.views = [view for view in ranked if view.cost < self.least + _FAR_BEHIND]
        runs: dict[tuple[int, Run], dict[Pile, _Match]] = {}
        self._matches = [
            [runs.setdefault(key, {}) for key in enumerate(v.piles)] for v in self.views
        ]
        self._fits: dict[tuple[Pile, ...], tuple[float, int]] = {}
        # A correction holds for as long as its tile lies at its place.
        contents = record.position.contents
        fixes = [fix for fix in record.fixes if not isinstance(fix.true, int) and fix.at]
        self._seen_as = {
            f.true: f.seen for f in fixes if f.true and contents.get(f.at or (-1, -1)) == f.true
        }
        self._phantoms = {fix.seen for fix in fixes if fix.true is None}

    @cached_property
    def names(self) -> frozenset[str]:
        """The tiles that are clearly read anywhere in the picture."""
        return frozenset(tile.best for tile in self.spread.tiles if tile.best and tile.is_clear)

    def cost_at(self, spot: Spot, entry: str | None) -> float:
        """Return the cost of an entry at a spot, with the chance of a misreading allowed for."""
        if entry == UNKNOWN:
            entry = next(name for name in spot.costs if name)
        cost = min(spot.costs[entry], _MOST_AGAINST)
        if entry is None:
            # The view has gained by this tile lying in place, which it must then give back.
            cost += 0 if spot.is_plain else self.spread.gain(spot)
            return 0.0 if spot.best in self._phantoms else min(cost, _MOST_AGAINST)
        if spot.best:
            cost = min(cost, MISREAD + unlikeness(spot.best, entry))
        if entry in self._seen_as:
            seen = self._seen_as[entry]
            cost = min(cost, spot.costs.get(seen if seen is None else str(seen), cost))
        return cost

    def _missed(self, entry: str) -> float:
        return 0.0 if self._seen_as.get(entry, entry) is None else _NOT_FOUND

    def _in_order(self, run: Run, pile: Pile) -> _Match:
        """Align tiles with spots, as two texts are aligned to find their edit distance."""
        spots = [s for s in run if s.best or self.cost_at(s, UNKNOWN) < _NOT_FOUND]
        same = 0
        while same < min(len(spots), len(pile)) and spots[same].best == pile[same]:
            same += 1
        best: list[_Match] = [(0.0, dict(enumerate(spots[:same])))]
        for entry in pile[same:]:
            best.append((best[-1][0] + self._missed(entry), best[-1][1]))
        for spot in spots[same:]:
            unused, above = self.cost_at(spot, None), best
            best = [(above[0][0] + unused, above[0][1])]
            for n, entry in enumerate(pile[same:]):
                cost = above[n][0] + self.cost_at(spot, entry)
                other = min(
                    (above[n + 1][0] + unused, above[n + 1][1]),
                    (best[n][0] + self._missed(entry), best[n][1]),
                    key=lambda match: match[0],
                )
                best.append((cost, above[n][1] | {same + n: spot}) if cost < other[0] else other)
        return best[-1]

    def _in_any_order(self, run: Run, pile: Pile) -> _Match:
        if pile and not (run or self.is_placed or self.names.intersection(pile)):
            return _OUT_OF_VIEW, {}
        return min((self._in_order(spots, pile) for spots in permutations(run)), key=lambda m: m[0])

    def _match(self, number: int, k: int, pile: Pile) -> _Match:
        if pile not in (known := self._matches[number][k]):
            match = self._in_order if k < self.layout.ordered else self._in_any_order
            known[pile] = match(self.views[number].piles[k], pile)
        return known[pile]

    def fit(self, position: Position) -> tuple[float, int]:
        """Return the least cost of a position, and the number of the view that gives it."""
        if (piles := self.layout.in_play(position)) not in self._fits:
            self._fits[piles] = self._best_view(piles)
        return self._fits[piles]

    def _best_view(self, piles: tuple[Pile, ...]) -> tuple[float, int]:
        best = float("inf"), 0
        for number, view in enumerate(self.views):
            if (cost := view.cost - self.least) >= best[0]:
                break
            for k, pile in enumerate(piles):
                if (cost := cost + self._match(number, k, pile)[0]) >= best[0]:
                    break
            best = min(best, (cost, number))
        return best

    def shown(self, position: Position, number: int) -> dict[Place, Spot]:
        """Return the spot of a view that shows each tile in play."""
        piles = enumerate(self.layout.in_play(position))
        return {(k, n): s for k, pile in piles for n, s in self._match(number, k, pile)[1].items()}
