"""Which of the tiles in a picture are the row, and how many are left in the stock."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from companion.reading.flat.spots import Spot
from companion.reading.flat.spread import IN_PLACE, PARALLEL, Run, Spread, facing
from companion.reading.flat.views import FlatLayout, Pile, View, turn_cost, way_of
from companion.reading.results import Question
from companion.rules import ALL_TILES, AnyGame, Position, Row, as_row, say
from companion.vision import affine
from companion.vision.affine import Array

_MOST_RUNS = 5
"""Runs that are tried as the row. The others are single tiles of a heap."""
_WIDEST_GAP = 4.6
"""Steps between the tiles on both sides of a gap: three tiles have gone, and some slack."""
_OPEN_GAP = 1.5
"""The cost of a gap that has not been closed yet."""
_MOST_LINES, _FULL_LINE = 4, 9
"""A row may go on in further lines, though hardly before a line has so many tiles."""
_EARLY_BREAK = {False: 6.0, True: 1.5}
"""The cost of a shorter line, by whether the game is known: removals shorten a line."""
_NEXT_LINE, _NEXT_LINE_SLACK = (-2.7, 0.5), (0.8, 2.0)
"""Halves from a line's first tile to the next line's, along the tile and along the row."""
_NEATLY_PARALLEL = 0.98
"""The cosine within which two lines were laid parallel, and are no chance in a heap: 11°."""
_ON_THE_LINE = 1.0
"""Halves by which a row may have shifted off the line on which a camera last saw it."""
_WORTH_IN_LINE = 2.0
"""So many times more is a tile worth on that line, where hardly anything else is put."""
_PUSHED_AWAY, _WORTH_ELSEWHERE = 4.0, 0.25
"""The cost of a row having left its line, and the share of their worth that its tiles keep."""
_ENOUGH, _WORTH_OF_LENGTH = 3, 0.05
"""Beyond so many, tiles keep this share of their worth: removed ones may be lined up as well."""
_MISCOUNTED_BACKS = 3
"""Plain backs that touch are counted no better than to so many."""


class RowLayout(FlatLayout):
    telling, ordered = _ENOUGH, 1

    def __init__(self, game: AnyGame) -> None:
        self.game, self._opening = game, as_row(game.opening())

    def views(self, spread: Spread, side: str | None, marks: Array | None = None) -> list[View]:
        def cost_of(spots: Run) -> float:
            if marks is None:
                return -spread.worth(spots)
            if _is_on_the_line(spots, marks[0]):
                return -_WORTH_IN_LINE * spread.worth(spots)
            return _PUSHED_AWAY - _WORTH_ELSEWHERE * spread.worth(spots)

        is_one_of_two = spread.gone is None and _are_two_lines(spread)
        views: dict[tuple[object, ...], View] = {}
        for run in sorted(spread.runs, key=cost_of)[:_MOST_RUNS]:
            seed = run[len(run) // 2]
            ways = [seed.patch, affine.turned(seed.patch, 2)]
            ways = ways if marks is None else [facing(seed.patch, marks[0])]
            rows = [row for way in ways for row in _rows_through(spread, seed, way)]
            surplus = max(sum(map(spread.gain, row.spots)) for row in rows) - _ENOUGH * IN_PLACE
            for row in rows:
                cost = row.cost + cost_of(row.piles[0])
                if marks is None:
                    cost += turn_cost(row.rightwards, side)
                    cost += (surplus if is_one_of_two else max(surplus, 0)) * (1 - _WORTH_OF_LENGTH)
                tiles = (spot for spot in row.piles[0] if spot.best)
                key = (*tiles, row.rightwards[0] > 0)
                if key not in views or cost < views[key].cost:
                    views[key] = replace(row, cost=cost)
        line = np.zeros((0, 2, 3)) if marks is None else marks
        ends = tuple((0, spread.probe(mark)) for mark in line)
        return [*views.values(), View(0, ((),), line, np.array([1.0, 0]), ends)]

    def position(self, piles: Sequence[Pile], others: Sequence[Spot]) -> Position:
        """Face-up tiles outside the row have been removed. Backs may be the stock, or be not."""
        [row], aside, backs = piles, _aside(others), sum(tile.is_back for tile in others)
        stock = min(len(ALL_TILES) - len(row) - len(aside), self._opening.stock)
        if backs and not aside and len(row) != len(self._opening.row):
            stock = backs if backs <= stock - _MISCOUNTED_BACKS else stock
        removed = {tile.best for tile in aside if tile.best and tile.is_clear} - set(row)
        return Row(self.game.name, row, max(stock, 0), tuple(sorted(removed)))

    def questions(self, position: Position, others: Sequence[Spot]) -> tuple[Question, ...]:
        row, backs = as_row(position), sum(tile.is_back for tile in others)
        is_counted = backs == row.stock and bool(_aside(others))
        is_dealt = len(row.row) == len(self._opening.row) and row.stock == self._opening.stock
        if is_counted or (is_dealt and backs > row.stock - _MISCOUNTED_BACKS):
            return ()
        message = say("The stock was taken to have {count} tiles. Check that.", count=row.stock)
        return (Question("stock", message),)

    def in_play(self, position: Position) -> tuple[Pile, ...]:
        return (as_row(position).row,)

    def has_a_double(self, spread: Spread) -> bool:
        return _are_two_lines(spread)

    def stock(self, position: Position) -> int:
        return as_row(position).stock

    def turned_round(self, position: Position) -> Position:
        return as_row(position).with_pile(0, as_row(position).row[::-1])


def _are_two_lines(spread: Spread) -> bool:
    """Return whether the removed tiles may be lined up, so that even one tile may be the row."""
    firsts = [run[0] for run in spread.runs if not all(spot.is_plain for spot in run)]
    if len(firsts) != 2:
        return False
    local = np.linalg.solve(firsts[0].patch[:, :2], firsts[1].patch[:, 0])
    return bool(abs(local[0]) > _NEATLY_PARALLEL * np.linalg.norm(local))


def _lines_through(spread: Spread, seed: Spot, way: Array) -> list[tuple[float, Run]]:
    """Return the ways in which a line may end on both sides of a tile, the longest last."""
    reaches = (_reaches(spread, each) for each in (affine.turned(way, 2), way))
    return [
        (_OPEN_GAP * (before + after), (*left[::-1], seed, *right))
        for (before, left), (after, right) in product(*reaches)
    ]


def _rows_through(spread: Spread, seed: Spot, way: Array) -> Iterator[View]:
    """Yield the rows whose first line has this tile. Further lines follow as in writing."""
    for cost, line in _lines_through(spread, seed, way):
        spots, ends = line, [(0, line[0]), (0, line[-1])]
        mark = start = facing(next(spot for spot in line if spot.best).patch, way)
        for _ in range(_MOST_LINES):
            yield View(cost, (spots,), mark[None], way_of(way[:, 1]), tuple(ends))
            if not (below := _line_below(spread, start)):
                break
            is_short = sum(bool(spot.best) for spot in line) < _FULL_LINE
            gaps, line = _lines_through(spread, below, start := facing(below.patch, start))[-1]
            cost += gaps + is_short * _EARLY_BREAK[spread.gone is not None]
            spots, ends = spots + line, [*ends, (0, line[0]), (0, line[-1])]


def _line_below(spread: Spread, start: Array) -> Spot | None:
    """Return the first tile of the next line. The patch's x points away from the player."""
    places, cosines = spread.relative_to(start)
    fits = (np.abs(places - _NEXT_LINE) < _NEXT_LINE_SLACK).all(1) & (cosines > _NEATLY_PARALLEL)
    tiles = (spread.tiles[k] for k in np.argsort(places[:, 1]) if fits[k])
    return next((tile for tile in tiles if spread.gain(tile) == IN_PLACE), None)


def _aside(others: Sequence[Spot]) -> list[Spot]:
    """Return the face-up tiles. Of several blanks, all are taken for printed backs."""
    blanks = [tile for tile in others if tile.best and tile.is_plain]
    return [tile for tile in others if tile.best and (len(blanks) == 1 or tile not in blanks)]


def _is_on_the_line(spots: Run, mark: Array) -> bool:
    """Return whether a run lies along a mark, judging by its tile that is nearest to that."""
    tiles = np.array([spot.patch for spot in spots if spot.best])
    local = affine.compose(affine.inverse(mark), tiles)
    nearest = local[np.abs(local[:, 1, 2]).argmin()]
    is_parallel = abs(nearest[0, 0]) > PARALLEL * np.linalg.norm(nearest[:, 0])
    return bool(is_parallel and abs(nearest[0, 2]) < _ON_THE_LINE)


def _reaches(spread: Spread, patch: Array) -> Iterator[tuple[int, Run]]:
    """Yield the row from a tile to its end, and on past each gap, with the number of gaps."""
    run, gaps = spread.onward(patch), 0
    while True:
        yield gaps, run
        tiles = tuple(spot for spot in run if spot.best)
        last = facing(tiles[-1].patch, patch) if tiles else patch
        beyond = spread.next_to(last, spread.step, _WIDEST_GAP * spread.step)
        if not beyond or not beyond[0].best or beyond[0] in run or gaps == _MOST_RUNS:
            return
        run = (*tiles, beyond[0], *spread.onward(facing(beyond[0].patch, patch)))
        gaps += 1
