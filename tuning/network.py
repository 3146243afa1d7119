"""The solitaires' evaluator and its training step, compiled.

It mirrors companion/advice/columns/evaluator.py. A table is a 7×29 array: each column's codes,
with its height in the last place.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from companion.advice.columns import features
from companion.advice.columns.evaluator import GRAIN
from companion.advice.columns.features import JUBILEE, MOST_FEATURES, PATIENCE, SUBJECTS, TABLE
from tuning.fitting import lean

Array = NDArray[Any]

WIDTH = 32
SIZE = 28

chain_features = lean(features.chain_features)
jubilee_features = lean(features.jubilee_features)
least_moves = lean(features.least_moves)


class Network(NamedTuple):
    """`weights` has a row for each kind of feature, then the middle layer, its bias, and the last.

    The last row holds the output's bias. The rest is Adam's state and scratch space.
    """

    game: int
    weights: Array
    gradient: Array
    mean: Array
    spread: Array
    found: Array
    sums: Array
    layers: Array


def new_network(game: int, chance: np.random.Generator) -> Network:
    kinds = features.JUBILEE_KINDS if game == JUBILEE else features.CHAIN_KINDS
    weights = chance.normal(0, 0.05, (kinds + WIDTH + 3, WIDTH)).astype(np.float32)
    weights[kinds:] *= 2
    gradient, mean, spread = (np.zeros_like(weights) for _ in range(3))
    found = np.zeros(7 * MOST_FEATURES + 1, np.int64)
    sums, layers = np.zeros((SUBJECTS, WIDTH), np.float32), np.zeros((3, WIDTH), np.float32)
    return Network(game, weights, gradient, mean, spread, found, sums, layers)


def export(network: Network) -> dict[str, Array]:
    whole = np.round(network.weights * GRAIN).astype(np.int16)
    return {
        "first": whole[: -WIDTH - 3],
        "middle": whole[-WIDTH - 3 : -3],
        "middle_bias": whole[-3],
        "last": whole[-2],
        "last_bias": whole[-1, :1],
    }


@lean
def moves_left(game: int, table: Array) -> int:
    total = 0
    for place in range(7):
        total += least_moves(game, place, table[place, : table[place, SIZE]])
    return total


@lean
def evaluate(network: Network, table: Array) -> float:
    """Patience: the log odds of winning. The others: the moves still to be made."""
    game, weights, _, _, _, found, sums, layers = network
    count = 0
    for place in range(7):
        column = table[place, : table[place, SIZE]]
        if game == JUBILEE:
            count += jubilee_features(game, place, column, found[count:])
        else:
            count += chain_features(game, place, column, found[count:])
    found[-1] = count
    sums[:] = 0
    for k in range(count):
        into, row = sums[found[k] & 7], weights[found[k] >> 3]
        for unit in range(len(row)):
            into[unit] += row[unit]
    pooled, middle, first = layers[0], layers[1], len(weights) - WIDTH - 3
    for unit in range(len(pooled)):
        pooled[unit], middle[unit] = 0, weights[-3, unit]
    for number in range(7):
        for unit in range(len(pooled)):
            pooled[unit] += max(sums[number, unit] + sums[TABLE, unit], np.float32(0))
    for source in range(WIDTH):
        row, strength = weights[first + source], pooled[source]
        for unit in range(len(row)):
            middle[unit] += strength * row[unit]
    value = weights[-1, 0]
    for unit in range(WIDTH):
        value += max(middle[unit], np.float32(0)) * weights[-2, unit]
    return float(value) + (0 if game == PATIENCE else moves_left(game, table))


@lean
def blame(network: Network, error: float) -> None:
    """Add to the gradient, for the table that was evaluated last."""
    _, weights, gradient, _, _, found, sums, layers = network
    pooled, middle, back, first = layers[0], layers[1], layers[2], len(weights) - WIDTH - 3
    gradient[-1, 0] += error
    for unit in range(WIDTH):
        gradient[-2, unit] += error * max(middle[unit], 0)
        middle[unit] = error * weights[-2, unit] * (middle[unit] > 0)
        gradient[-3, unit] += middle[unit]
    for source in range(WIDTH):
        total = np.float32(0)
        for unit in range(len(middle)):
            gradient[first + source, unit] += pooled[source] * middle[unit]
            total += weights[first + source, unit] * middle[unit]
        back[source] = total
    for unit in range(WIDTH):
        shared, total = sums[TABLE, unit], np.float32(0)
        for number in range(7):
            sums[number, unit] = back[unit] * (sums[number, unit] + shared > 0)
            total += sums[number, unit]
        sums[TABLE, unit] = total
    for k in range(found[-1]):
        into, row = gradient[found[k] >> 3], sums[found[k] & 7]
        for unit in range(len(row)):
            into[unit] += row[unit]


@njit(fastmath=True, error_model="numpy")
def fit(network: Network, tables: Array, targets: Array, steps: int, rate: float) -> None:
    """Adam on random batches: cross-entropy for Patience, Huber loss for the others."""
    weights, gradient = network.weights.ravel(), network.gradient.ravel()
    mean, spread = network.mean.ravel(), network.spread.ravel()
    for _ in range(steps):
        for _ in range(256):
            k = np.random.randint(len(tables))
            value = evaluate(network, tables[k])
            if network.game == PATIENCE:
                blame(network, 1 / (1 + np.exp(-value)) - targets[k])
            else:
                blame(network, min(max(value - targets[k], -3), 3))
        for k in range(len(weights)):
            # The small constant keeps unused weights' averages out of the slow subnormal range.
            slope = gradient[k] + np.float32(1e-12)
            mean[k] += np.float32(0.1) * (slope - mean[k])
            spread[k] += np.float32(0.01) * (slope * slope - spread[k])
            weights[k] -= np.float32(rate) * mean[k] / (np.sqrt(spread[k]) + np.float32(0.01))
            gradient[k] = 0


@njit
def seed(number: int) -> None:
    np.random.seed(number)
