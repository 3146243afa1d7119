"""Which of the tiles in a picture are the columns, and which the reserve. Lengths are in halves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from companion.reading.flat.spots import Spot
from companion.reading.flat.spread import PARALLEL, Run, Spread, facing
from companion.reading.flat.views import FlatLayout, Pile, View, turn_cost, way_of
from companion.rules import AnyGame, Columns, Position, as_columns
from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.plane import horizon

_MOST_GRIDS, _FAR_BEHIND = 12, 14.0
"""Grids that are read: so many, and none that costs this much more than the best."""
_NEATLY, _A_STEP = 0.35, 0.85
"""A base lies off the line of bases by the first at no cost, and by the second is a whole tile."""
_ASLANT = 0.06
"""By how much the line of bases may slope, against the way in which the tiles lie."""
_MOST_OFF = 8.0
"""The most that a column costs for being out of place, and each tile for making it too high."""
_USUAL_PITCH, _WIDEST_PITCH, _NARROWEST_PITCH = 2.4, 3.2, 1.85
"""From one column to the next. They cannot overlap, and seldom lie more than a half apart."""
_UNEVEN = 0.35
"""By how much the gaps between columns that are laid by hand usually differ."""
_IN_ITS_LANE, _AT_THE_BASE, _BELOW_THE_BASE = 0.9, 0.7, 1.9
"""A column's first tile lies so near to its mark across and along, or at worst so far down."""
_MOST_SPARE = 7
"""Loose tiles that are tried as the reserve, where it is not known where that lies."""
_SPARE_GAINS = 2.5, 1.0, -0.5
"""The log odds of a lone tile being in reserve: parallel to the columns, across them, askew."""
_NEIGHBOURS, _SPLIT = 2.5, 2.5
"""Loose tiles this near belong together. This is the cost of each that the reserve leaves out."""
_LONGEST_RESERVE, _SCATTERED = 6.5, 5.5
"""From one end of the reserve to the other, and the cost of its tiles lying further apart."""
_AT_ITS_MARK, _KNOWN_PLACE, _NEW_PLACE = 1.0, 6.0, -3.0
"""So near, a tile lies where a camera has seen the reserve; the log odds there, and elsewhere."""


class SidewaysLayout(FlatLayout):
    telling = 8

    def __init__(self, game: AnyGame) -> None:
        self.game, self._opening = game, as_columns(game.opening())
        self.ordered = len(self._opening.columns)

    def views(self, spread: Spread, side: str | None, marks: Array | None = None) -> list[View]:
        if marks is not None:
            return list(self._views_at(spread, 0, marks))
        grids = sorted(self._grids(spread, side), key=lambda grid: grid[0])[:_MOST_GRIDS]
        close = (grid for grid in grids if grid[0] < grids[0][0] + _FAR_BEHIND)
        found = [(v, cost) for _, cost, bases in close for v in self._views_at(spread, cost, bases)]
        views = [view for view, _ in found]
        if found:
            views += self._from_behind(spread, side, *min(found, key=lambda each: each[0].cost))
        no_columns = View(0, ((),) * self.ordered, np.zeros((0, 2, 3)), np.array([1.0, 0]))
        return [*views, *self._with_reserves(spread, no_columns)]

    def _from_behind(
        self, spread: Spread, side: str | None, view: View, cost: float
    ) -> Iterator[View]:
        """Yield the views from the other end of even columns, where missed tiles hid that grid."""
        columns = [[spot for spot in pile if spot.best] for pile in view.piles[: self.ordered]]
        if len(heights := {len(column) for column in columns if column}) == 1:
            far = affine.shifted(view.marks, (0, (heights.pop() - 1) * spread.step))
            ends = [
                facing(c[-1].patch, end) if c else end for c, end in zip(columns, far, strict=True)
            ]
            cost += turn_cost(-view.rightwards, side) - turn_cost(view.rightwards, side)
            yield from self._views_at(spread, cost, affine.turned(np.array(ends[::-1]), 2))

    def _grids(self, spread: Spread, side: str | None) -> Iterator[tuple[float, float, Array]]:
        """Yield each likely set of marks, with a guess of its view's cost and its own cost."""
        if not spread.runs:
            return
        level, tried = horizon(spread.patches), set()
        ends = [(run, _pointing_down(run, k)) for run in spread.runs for k in (0, -1)[: len(run)]]
        ends += [(run, affine.turned(run[0].patch, 2)) for run in spread.runs if len(run) == 1]
        starts = level.flattened(np.array([patch for _, patch in ends]))
        for seed in starts:
            local = affine.compose(affine.inverse(seed), starts)
            alike = local[:, 0, 0] > PARALLEL * np.linalg.norm(local[:, :, 0], axis=1)
            axes = np.c_[np.median(starts[alike, :, :2], 0), seed[:, 2]]
            xs, ys = affine.within(axes[None], starts[:, :, 2])[0].T
            in_line = np.flatnonzero(alike & (np.abs(ys) < _AT_THE_BASE + _ASLANT * np.abs(xs)))
            order = in_line[np.argsort(xs[in_line])].tolist()
            for first, last in combinations(range(len(order) + 1), 2):
                own = tuple(order[first:last])
                if len(own) > self.ordered or own in tried:
                    continue
                tried.add(own)
                worth = spread.worth([spot for k in own for spot in ends[k][0]])
                worth -= sum(self._too_high(ends[k][0]) for k in own)
                for cost, bases in self._bases(xs[[*own]], ys[[*own]]):
                    marks = level.seen(affine.shifted(axes, bases))
                    cost += turn_cost(way_of(marks[:, :, 0].mean(0)), side)
                    yield cost - worth, cost, marks

    def _too_high(self, column: Run) -> float:
        """One tile too many may be a slip in play. More are removed tiles, laid in a line."""
        extra = sum(bool(spot.best) for spot in column) - len(self._opening.columns[0]) - 1
        return 3 * _MOST_OFF * max(extra, 0)

    def _bases(self, xs: Array, ys: Array) -> Iterator[tuple[float, Array]]:
        """Yield where all columns begin, for each way to number these, with how uneven that is."""
        away = xs - xs.mean()
        slope = away @ ys / (away @ away + (_NEATLY / 2 / _ASLANT) ** 2)
        for numbers in map(np.array, combinations(range(self.ordered), len(xs))):
            steps = np.diff(xs) / np.diff(numbers)
            pitch = float(np.median(steps)) if len(steps) else _USUAL_PITCH
            pitch = min(max(pitch, _NARROWEST_PITCH), _WIDEST_PITCH)
            uneven = ((steps - pitch) * np.sqrt(np.diff(numbers)) / _UNEVEN) ** 2 / 2
            if uneven.max(initial=0) < 2 * _MOST_OFF:
                every = np.arange(self.ordered)
                at = np.interp(every, numbers, xs - pitch * numbers) + pitch * every
                cost = uneven.clip(max=_MOST_OFF).sum() + abs(pitch - _USUAL_PITCH)
                cost += (slope / _ASLANT) ** 2 / 2
                yield (
                    float(cost),
                    np.c_[at, np.median(ys - slope * away) + slope * (at - xs.mean())],
                )

    def _views_at(self, spread: Spread, cost: float, marks: Array) -> Iterator[View]:
        columns, marks = list[Run](), marks.copy()
        for k, mark in enumerate(marks[: self.ordered]):
            found = spread.next_to(mark, -_AT_THE_BASE, _AT_THE_BASE, _IN_ITS_LANE)
            first, off = found or (spread.probe(mark), 0.0)
            first = spread.in_line(first, facing(first.patch, mark))
            if not first.best:
                lower = spread.next_to(mark, _AT_THE_BASE, _BELOW_THE_BASE, _IN_ITS_LANE)
                first, off = lower if lower and lower[0].best else (first, 0.0)
            cost += float(np.interp(abs(off), (_NEATLY, _A_STEP), (0, _MOST_OFF)))
            columns.append(
                (first, *(spread.onward(facing(first.patch, mark)) if first.best else ()))
            )
            cost += self._too_high(columns[-1])
            marks[k] = facing(first.patch, mark) if found else mark
        cost -= spread.worth([spot for column in columns for spot in column])
        ends = tuple((k, column[-1]) for k, column in enumerate(columns))
        rightwards = way_of(marks[: self.ordered, :, 0].mean(0))
        yield from self._with_reserves(spread, View(cost, tuple(columns), marks, rightwards, ends))

    def _with_reserves(self, spread: Spread, view: View) -> Iterator[View]:
        """Yield the view with each likely handful of the loose tiles as its reserve."""
        loose = np.flatnonzero(spread.are_loose(view.spots)).tolist()
        known = view.marks[self.ordered :]
        near = {k: {j for j in loose if spread.distances[k, j] < _NEIGHBOURS} for k in loose}
        gains = {k: _spare_gain(spread, k, view.marks[:1], known) for k in loose}
        split = 0 if len(known) else _SPLIT
        loose.sort(key=lambda k: split * max(len(near[k]) - 3, 0) - gains[k])
        most = len(self._opening.reserve or ())
        for size in range(most + 1):
            for own in combinations(loose[: most + 1 if len(known) else _MOST_SPARE], size):
                cost = split * min(len({j for k in own for j in near[k]}.difference(own)), 3)
                is_scattered = any(
                    spread.distances[pair] > _LONGEST_RESERVE - 1 for pair in combinations(own, 2)
                )
                cost += _SCATTERED * (is_scattered and not len(known)) - sum(gains[k] for k in own)
                reserve = tuple(sorted((spread.tiles[k] for k in own), key=_reading_order))
                yield replace(view, cost=view.cost + cost, piles=(*view.piles, reserve))

    def position(self, piles: Sequence[Pile], others: Sequence[Spot]) -> Position:
        return Columns(self.game.name, tuple(piles[: self.ordered]), piles[self.ordered])

    def in_play(self, position: Position) -> tuple[Pile, ...]:
        return as_columns(position).piles

    def turned_round(self, position: Position) -> Position:
        columns = as_columns(position)
        return replace(columns, columns=tuple(column[::-1] for column in columns.columns[::-1]))


def _pointing_down(run: Run, end: int) -> Array:
    """Return the patch of the tile at one end of a run, with its y towards the others."""
    patch = run[end].patch
    inwards = affine.within(patch[None], run[-1 - end].patch[None, :, 2])[0, 0, 1]
    return affine.turned(patch, 2) if inwards < 0 else patch


def _reading_order(tile: Spot) -> float:
    return float(tile.patch[:, 2].sum())


def _spare_gain(spread: Spread, k: int, base: Array, known: Array) -> float:
    """Return the log odds of a loose tile being in reserve, by where and how it lies."""
    tile = spread.tiles[k]
    if len(known):
        away = np.linalg.norm(affine.within(known, tile.patch[None, :, 2]), axis=-1).min()
        return _KNOWN_PLACE * bool(spread.gain(tile)) if away < _AT_ITS_MARK else _NEW_PLACE
    cosine = spread.relative_to(base[0])[1][k] if len(base) else 1
    kind = 0 if cosine > PARALLEL else 1 if cosine**2 < 1 - PARALLEL**2 else 2
    return _SPARE_GAINS[kind] if spread.gain(tile) else -1.0
