"""The final score to expect of a Domingo square, with a look at the tiles that may come next."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from companion.advice import weights
from companion.advice.squares.network import SquareNetwork
from companion.advice.squares.shapes import AROUND, FRAME_CELLS, Shape, outlook, slots
from companion.advice.weights import Array
from companion.rules import ALL_TILES, Rules

SOLVED = 2
"""With at most this many tiles to come, every outcome is tried to the end of the game."""

_HALF = np.vstack([np.full(6, 1 / 6), np.eye(6)]).astype(np.float32)
ROLLS = np.array([np.outer(_HALF[low], _HALF[high]).ravel() for low, high in ALL_TILES])
"""For each tile, this has the chance of each of the 36 pairs of values that its halves count."""
SUPPLIES = np.hstack([[(_HALF[low] + _HALF[high]) / 2 for low, high in ALL_TILES], ROLLS[:, ::7]])
"""For each tile, this has each number's chance for one of its halves, and then each double's."""

_PAIRS = np.indices((6, 6), np.int8).reshape(2, 36).T + 1
_TURNED = np.arange(36).reshape(6, 6).T.ravel()
_EITHER_WAY = ROLLS + ROLLS[:, _TURNED]
_PIPS = np.array(ALL_TILES)

Slot = tuple[int, int]


class Boards(NamedTuple):
    """Squares of one shape, each a row of the field's 81 values, and how many of each tile is left.

    `stocks` has one row for all squares, or one for each.
    """

    shape: Shape
    values: Array
    stocks: Array

    def plus(self, slot: Slot, pairs: Array) -> "Boards":
        """Return every square with every pair of values laid in a slot."""
        values = np.repeat(self.values[:, None], len(pairs), axis=1)
        values[:, :, slot] = pairs
        return Boards(self.shape.plus(*slot), values.reshape(-1, values.shape[2]), self.stocks)


def _chances(stocks: Array) -> Array:
    return np.asarray(stocks / np.maximum(stocks.sum(axis=-1, keepdims=True), 1e-9))


class SquareSearch:
    def __init__(self, rules: Rules, die: int | None) -> None:
        self._rules = rules
        self.network = SquareNetwork(weights.load("domingo")["weights"], rules)
        self._by_die = np.zeros(len(AROUND), bool)
        self._by_die[[] if die is None else AROUND[die]] = True

    def useful_slots(self, shape: Shape) -> Sequence[Slot]:
        """Return the slots that leave a square that can be filled, or all if others may be best."""
        if "match" in self._rules or shape.tiles_left <= SOLVED + 1:
            return slots(shape)
        found = [slot for slot in slots(shape) if outlook(shape.plus(*slot)).can_finish]
        return found or slots(shape)

    def estimates(self, groups: Sequence[Boards]) -> list[Array]:
        """Return the network's values for squares with equally many tiles, or exact ones."""
        if not groups or groups[0].shape.tiles_left <= SOLVED:
            return [self.looking_ahead(boards) for boards in groups]
        values = self.frame_values(groups)
        return [self.network.over_frames(each) for each in values]

    def frame_values(self, groups: Sequence[Boards]) -> list[Array]:
        """Return, for each group, a row for each square with a value for each of its frames."""
        frames, by_die, supplies = [], [], []
        for shape, values, stocks in groups:
            cells = FRAME_CELLS[list(outlook(shape).frames)]
            frames.append(values[:, cells].reshape(-1, 25))
            by_die += [self._by_die[cells]] * len(values)
            supplies.append(stocks.repeat(len(frames[-1]) // len(stocks), axis=0))
        found = self.network.values(
            np.concatenate(frames),
            np.concatenate(by_die),
            _chances(np.concatenate(supplies)) @ SUPPLIES,
        )
        parts = np.split(found, np.cumsum([len(each) for each in frames[:-1]]))
        return [part.reshape(len(g.values), -1) for part, g in zip(parts, groups, strict=True)]

    def looking_ahead(self, boards: Boards) -> Array:
        """Return the value of squares with one stock, trying every tile and roll that may come."""
        return np.asarray(self.by_tile(boards) @ _chances(boards.stocks[0]))

    def by_tile(self, boards: Boards, tiles: Sequence[int] = range(len(ALL_TILES))) -> Array:
        """Return, for each square, what to expect if each of these tiles comes and is laid well."""
        count, stock, choices = len(boards.values), boards.stocks[0], {}
        if boards.shape.tiles_left <= SOLVED:
            left = _chances(np.maximum(stock - np.eye(len(ALL_TILES), dtype=np.float32), 0))
            for slot in slots(boards.shape):
                after = boards.plus(slot, _PAIRS)
                values = self.by_tile(after) @ left.T if slots(after.shape) else self._score(after)
                choices[slot] = values.reshape(count, 36, -1)
            return self._best(boards, choices)[:, tiles]

        # A pair of values may come from several tiles, so a share of each leaves the stock.
        pairs = np.flatnonzero(_EITHER_WAY[tiles].any(axis=0))
        left = np.tile(np.maximum(stock - _chances(stock * _EITHER_WAY.T[pairs]), 0), (count, 1))
        useful = self.useful_slots(boards.shape)
        groups = [boards.plus(slot, _PAIRS[pairs])._replace(stocks=left) for slot in useful]
        for slot, values in zip(useful, self.frame_values(groups) if groups else (), strict=True):
            choices[slot] = np.zeros((count, 36, 1), np.float32)
            choices[slot][:, pairs, 0] = self.network.over_frames(values).reshape(count, -1)
        return self._best(boards, choices)[:, tiles]

    def _best(self, boards: Boards, choices: Mapping[Slot, Array]) -> Array:
        """Lay each tile in its best slot, given values by square, pair, and the tile if it matters.

        A tile that fits nowhere ends the game.
        """
        rolled_after, best = "roll-after" in self._rules, np.full((1, 1, 1), -np.inf, np.float32)
        for slot, values in choices.items():
            takes = [self._takes(boards.values, cell) for cell in slot]
            for way, (one, other) in ((values, takes), (values[:, _TURNED], takes[::-1])):
                if rolled_after:
                    way = (way * ROLLS.T).sum(axis=1, keepdims=True)
                    allowed = (one[:, _PIPS[:, 0]] | other[:, _PIPS[:, 1]])[:, None]
                else:
                    allowed = (one[:, _PAIRS[:, 0]] | other[:, _PAIRS[:, 1]])[:, :, None]
                best = np.maximum(best, np.where(allowed, way, -np.inf))
        best = np.where(np.isinf(best), self._score(boards)[:, None, None], best)
        return np.asarray((best * ROLLS.T).sum(axis=1))

    def _takes(self, values: Array, cell: int) -> Array:
        """Tell which values, from 0 for a blank not yet rolled, would be a match on a cell."""
        if "match" not in self._rules or self._by_die[cell]:
            return np.ones((1, 7), bool)
        takes = (values[:, AROUND[cell], None] == np.arange(7)).any(axis=1)
        takes[:, 0] = False
        return np.asarray(takes)

    def _score(self, boards: Boards) -> Array:
        return self.network.points(boards.values[:, FRAME_CELLS[boards.shape.frames[0]]])
