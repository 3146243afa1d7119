"""The final score to expect of a Domingo square: learned tables, with a look at the next draws."""

import numpy as np

from companion.advice import weights
from companion.advice.squares import patterns as p
from companion.advice.squares.patterns import Array
from companion.advice.squares.shapes import (
    AROUND,
    FRAME_CELLS,
    Outlook,
    Shape,
    beside,
    outlook,
    slots,
)
from companion.rules import ALL_TILES, Rules

PLAY_OPTIONS = ("centre", "match", "ordered-straights", "roll-after")

NUMBERS = np.arange(1, 7, dtype=np.int8)
_HALF = np.vstack([np.full(6, 1 / 6), np.eye(6)]).astype(np.float32)
ROLLS = np.array([np.outer(_HALF[low], _HALF[high]) for low, high in ALL_TILES])
"""For each tile, the chance of each pair of values that its halves count."""
SHARES = np.array([(_HALF[low] + _HALF[high]) / 2 for low, high in ALL_TILES])
"""For each tile, the chance of each value for one of its halves."""
TOUCHING = np.array(
    [[beside(1 << cell) >> n & 1 for n in range(25)] for cell in range(25)], np.float32
)

_CROSSING = np.array([[cell in line for line in p.LINE_CELLS] for cell in range(25)], np.float32)
_TO_PATTERNS = _CROSSING.copy()
_TO_PATTERNS[p.LINE_CELLS, np.arange(12)[:, None]] = p.PLACE_VALUES
_ALL_LINES = np.ones(12, np.float32)
_PIPS = np.array(ALL_TILES)
_EITHER_WAY = (ROLLS + ROLLS.transpose(0, 2, 1)).reshape(len(ALL_TILES), 36)


def table_name(rules: Rules) -> str:
    return "+".join(["domingo", *(option for option in PLAY_OPTIONS if option in rules)])


def _worth_of_stakes(row: Array, view: Outlook, stakes: Array) -> Array:
    room = (view.open_cells @ TOUCHING + 5 * view.in_reach).astype(np.intp)
    crowding = row[p.CLUSTER] * (stakes @ TOUCHING) + row[p.CLUSTER + 1] * stakes
    return np.asarray(1 + row[p.STAKE + room] + crowding)


class Evaluator:
    """Values many boards of one shape at once.

    A board is the field's 81 values. A stock is how many of each tile are left; looking ahead it
    has fractions, where one pair of values may have come from several tiles.
    """

    def __init__(self, rules: Rules, die: int | None) -> None:
        self._rules = rules
        self._weights = weights.load(table_name(rules))["stages"]
        self._patterns = p.patterns("ordered-straights" in rules)
        self._by_die = np.zeros(len(AROUND), bool)
        self._by_die[[] if die is None else AROUND[die]] = True

    def worth(self, shape: Shape, boards: Array, stocks: Array, draws: int) -> Array:
        """The final score to expect of each board, trying every outcome of so many draws."""
        if draws and slots(shape):
            chances = stocks / np.maximum(stocks.sum(axis=1, keepdims=True), 1e-9)
            by_tile = self.by_tile(shape, boards, stocks, draws - 1)
            return np.asarray((by_tile * chances).sum(axis=1))
        if draws or not outlook(shape).open_cells.any():
            return self._score(shape, boards)
        return self._estimate(shape, boards, stocks)

    def by_tile(self, shape: Shape, boards: Array, stocks: Array, draws: int) -> Array:
        """For each board and each tile, what to expect if that tile comes next and is laid well."""
        now = self._score(shape, boards)
        origins = stocks[:, None, :] * _EITHER_WAY.T
        origins /= np.maximum(origins.sum(axis=2, keepdims=True), 1e-9)
        left = np.maximum(stocks[:, None, :] - origins, 0).reshape(-1, len(ALL_TILES))
        rolled_after = "roll-after" in self._rules
        best = np.full((len(boards), len(ALL_TILES) if rolled_after else 36), -np.inf)
        for first, second in slots(shape):
            after = np.repeat(boards, 36, axis=0).reshape(len(boards), 6, 6, -1)
            after[..., first], after[..., second] = NUMBERS[:, None], NUMBERS
            values = self.worth(
                shape.plus(first, second), after.reshape(len(left), -1), left, draws
            )
            values = values.reshape(-1, 6, 6)
            takes = [self._takes(boards, cell) for cell in (first, second)]
            for way, (one, other) in ((values, takes), (values.transpose(0, 2, 1), takes[::-1])):
                options = way.reshape(-1, 36)
                if rolled_after:
                    options = options @ ROLLS.reshape(-1, 36).T
                    allowed = one[:, _PIPS[:, 0]] | other[:, _PIPS[:, 1]]
                else:
                    allowed = (one[:, 1:, None] | other[:, None, 1:]).reshape(-1, 36)
                np.maximum(best, options, out=best, where=allowed)
        best = np.where(np.isinf(best), now[:, None], best)
        return best if rolled_after else best @ ROLLS.reshape(-1, 36).T

    def _takes(self, boards: Array, cell: int) -> Array:
        """Which values, from 0 for a blank not yet rolled, would count as a match on a cell."""
        if "match" not in self._rules or self._by_die[cell]:
            return np.ones((len(boards), 7), bool)
        takes = (boards[:, AROUND[cell], None] == np.arange(7)).any(axis=1)
        takes[:, 0] = False
        return np.asarray(takes)

    def _score(self, shape: Shape, boards: Array) -> Array:
        lines = boards[:, FRAME_CELLS[shape.frames[0]]] @ _TO_PATTERNS
        return np.asarray(self._patterns.points[lines.astype(np.intp)].sum(axis=1))

    def _estimate(self, shape: Shape, boards: Array, stocks: Array) -> Array:
        view, known = outlook(shape), self._patterns
        row = self._weights[shape.filled.bit_count() // 2 + p.STAGES * (not view.can_finish)]
        cells = boards[:, FRAME_CELLS[view.frames]]
        lines = (cells @ _TO_PATTERNS).astype(np.intp)
        lines[:, view.lost_cells @ _CROSSING > 0] = p.HOPELESS
        plenty = 6 * (stocks @ SHARES) / np.maximum(stocks.sum(axis=1, keepdims=True), 1e-9)

        spots = p.SPOT + p.LINE_KINDS * 32 * p.CLASSES + known.spots[lines]
        values = (known.points[lines] + row[known.classes[lines]] + row[spots]).sum(axis=2)
        values += row[p.TILINGS + view.tiling_bits]
        values += row[p.REACH + view.in_reach.sum(axis=1).astype(np.intp)]
        wishes = known.wishes.take(lines, axis=0).astype(np.intp)
        supply = _ALL_LINES @ row[p.SUPPLY :].take(wishes)
        values += (supply * (plenty[:, None] - 1)).sum(axis=2)
        values -= ((_ALL_LINES @ row[p.RIVAL :].take(wishes)) ** 2).sum(axis=2)
        needs = _CROSSING @ row[p.WISH :].take(wishes)
        if "match" in self._rules:
            matching = TOUCHING @ (cells[..., None] == NUMBERS).astype(np.float32) > 0
            matching |= self._by_die[FRAME_CELLS[view.frames], None]
            needs += row[p.BESIDE] * matching
            anywhere = (view.open_cells[:, None] @ matching)[:, :, 0] > 0
            values += row[p.RISK] * (1 - (anywhere * plenty[:, None]).sum(axis=2) / 6) ** 2
        stakes = (np.maximum(needs, 0) ** 2 @ plenty[:, None, :, None])[..., 0] * view.open_cells
        values += (stakes * _worth_of_stakes(row, view, stakes)).sum(axis=2)

        softest = p.SOFTNESS * np.logaddexp.reduce(values / p.SOFTNESS, axis=1)
        return np.asarray(softest + row[p.CHOICE + len(view.frames)])
