"""A small network that values solitaire positions from what is visible.

Each of the seven numbers sums its own features and the table's; the seven results are pooled and
go through one more layer. Weights are whole multiples of 1 / GRAIN and sums are exact, so a state
has the same value in any batch on any machine. The searches rely on that not to circle.
"""

import math
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from companion.advice import weights
from companion.advice.columns import features
from companion.advice.columns.features import JUBILEE, MOST_FEATURES, PATIENCE, SUBJECTS, TABLE
from companion.advice.columns.space import State
from companion.advice.weights import Floats
from companion.rules import SOLITAIRES, Rules

GRAIN = 1024
_BATCH = 512
# A feature counts for its own number, or for all seven.
_REACH = np.vstack([np.eye(TABLE), np.ones(TABLE)]).astype(np.float32)


def chance_terms(value: float, face_down: float) -> list[float]:
    """What the fitted chance of winning is linear in, as log odds."""
    value, early = value / 4, face_down / 21
    return [1, value, early, value * early, early * early, math.tanh(2 * value)]


class Evaluator:
    def __init__(self, game: str, tables: weights.Tables) -> None:
        self._game, self._tables = SOLITAIRES.index(game), tables
        self._middle = tables["middle"].astype(np.float64) / GRAIN**2
        self._middle_bias = tables["middle_bias"].astype(np.float64) / GRAIN
        self._last = tables["last"].astype(np.float64) / GRAIN
        self._column = lru_cache(maxsize=20_000)(self._sum_column)

    def _sum_column(self, place: int, column: bytes) -> Floats:
        """A column's share of the first layer, followed by its least number of moves."""
        describe = features.jubilee_features if self._game == JUBILEE else features.chain_features
        found = [0] * MOST_FEATURES
        kinds, subjects = np.divmod(found[: describe(self._game, place, column, found)], SUBJECTS)
        sums = _REACH[subjects].T @ self._tables["first"][kinds]
        least = 0 if self._game == PATIENCE else features.least_moves(self._game, place, column)
        return np.concatenate([sums.ravel(), [least]], dtype=np.float32)

    def values(self, states: Sequence[State]) -> list[float]:
        """Patience: the log odds of winning. The others: the moves still to be made."""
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

    def win_chance(self, value: float, face_down: int) -> float:
        """The chance of winning by the hints, from a plan that ends in a state of this value."""
        log_odds = float(self._tables["chance"] @ chance_terms(value, face_down))
        return (1 + math.tanh(log_odds / 2)) / 2


def table_name(game: str, rules: Rules) -> str:
    return "jubilee-no-limit" if game == "jubilee" and "no-limit" in rules else game


@cache
def evaluator(game: str, name: str) -> Evaluator:
    return Evaluator(game, weights.load(name))
