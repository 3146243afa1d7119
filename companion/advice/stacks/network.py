"""A small network that gives the moves still needed in a stacked game, from what is visible.

Each of the seven numbers sums its own features and the table's; the seven results are pooled and
go through one more layer. Weights are whole multiples of 1 / GRAIN and sums are exact, so a state
has the same value in any batch on any machine. The searches rely on that not to circle.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from companion.advice import weights
from companion.advice.stacks import features
from companion.advice.stacks.features import GAME_CODES, JUBILEE, MOST_FEATURES, SUBJECTS, TABLE
from companion.advice.stacks.space import State
from companion.advice.weights import Array
from companion.rules import Rules, game_named

GRAIN = 1024
"""A weight of 1 is stored as this whole number. Sums then stay exact in 32-bit floats."""
_BATCH = 512
"""So many states are valued at a time, which bounds the memory."""
# A feature counts for its own number, or for all seven.
_REACH = np.vstack([np.eye(TABLE), np.ones(TABLE)]).astype(np.float32)


class StackNetwork:
    def __init__(self, game: str, tables: weights.Weights) -> None:
        self._game, self._tables, self.chance_fit = GAME_CODES[game], tables, tables["chance"]
        self._middle = tables["middle"].astype(np.float64) / GRAIN**2
        self._middle_bias = tables["middle_bias"].astype(np.float64) / GRAIN
        self._last = tables["last"].astype(np.float64) / GRAIN
        self._column = lru_cache(maxsize=20_000)(self._sum_column)

    def _sum_column(self, place: int, column: bytes) -> Array:
        """Return a column's share of the first layer, followed by its least number of moves."""
        describe = (
            features.jubilee_features if self._game == JUBILEE else features.buccaneer_features
        )
        found = [0] * MOST_FEATURES
        kinds, subjects = np.divmod(found[: describe(place, column, found)], SUBJECTS)
        sums = _REACH[subjects].T @ self._tables["first"][kinds]
        least = features.least_moves(self._game, place, column)
        return np.concatenate([sums.ravel(), [least]], dtype=np.float32)

    def values(self, states: Sequence[State]) -> list[float]:
        """Return the number of moves that each state should still take."""
        placed = self._game == JUBILEE
        values: list[float] = []
        for start in range(0, len(states), _BATCH):
            batch = states[start : start + _BATCH]
            columns = [self._column(k * placed, c) for state in batch for k, c in enumerate(state)]
            sums = np.concatenate(columns).reshape(len(batch), 7, -1).sum(axis=1)
            pooled = np.maximum(sums[:, :-1], 0).reshape(len(batch), TABLE, -1).sum(axis=1)
            middle = np.maximum(pooled @ self._middle + self._middle_bias, 0)
            values += (
                middle @ self._last + self._tables["last_bias"] / GRAIN + sums[:, -1]
            ).tolist()
        return values


def weights_name(game: str, rules: Rules) -> str:
    return "-".join([game, *(each.name for each in game_named(game).options if each.name in rules)])


@cache
def network_for(game: str, rules: Rules) -> StackNetwork:
    return StackNetwork(game, weights.load(weights_name(game, rules)))
