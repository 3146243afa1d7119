"""The stacked games' network and its training step, compiled.

It mirrors companion/advice/stacks/network.py. A table is a 7×29 array: each column's codes, with
its height in the last place.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from companion.advice.stacks import features
from companion.advice.stacks.features import JUBILEE, MOST_FEATURES, SUBJECTS, TABLE
from companion.advice.stacks.network import GRAIN
from companion.advice.weights import WIDTH, Array, Weights
from tuning.fitting import lean
from tuning.learner import BATCH, Learner, adam_step, new_learner

SIZE = 28
LARGEST_ERROR = 3
"""An error of more moves than this counts no more, so that dead ends do not swamp the rest."""

buccaneer_features = lean(features.buccaneer_features)
jubilee_features = lean(features.jubilee_features)
least_moves = lean(features.least_moves)


class Network(NamedTuple):
    """The weights have a row for each kind of feature, the middle layer, its bias, and the last.

    The last row holds the output's bias. The rest is scratch space.
    """

    game: int
    learner: Learner
    found: Array
    sums: Array
    layers: Array


def new_network(game: int, chance: np.random.Generator, start: Weights | None) -> Network:
    kinds = features.JUBILEE_KINDS if game == JUBILEE else features.BUCCANEER_KINDS
    weights = chance.normal(0, 0.05, (kinds + WIDTH + 3, WIDTH))
    weights[kinds:] *= 2
    if start:
        parts = [start[part] for part in ("first", "middle", "middle_bias", "last")]
        weights = np.vstack([*parts, np.resize(start["last_bias"], WIDTH)]) / GRAIN
    found = np.zeros(7 * MOST_FEATURES + 1, np.int64)
    sums, layers = np.zeros((SUBJECTS, WIDTH), np.float32), np.zeros((3, WIDTH), np.float32)
    return Network(game, new_learner(weights, 0), found, sums, layers)


def export(network: Network) -> dict[str, Array]:
    whole = np.round(network.learner.weights * GRAIN).astype(np.int16)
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
    """Return the number of moves that a table should still take."""
    game, learner, found, sums, layers = network
    weights = learner.weights
    count = 0
    for place in range(7):
        column = table[place, : table[place, SIZE]]
        if game == JUBILEE:
            count += jubilee_features(place, column, found[count:])
        else:
            count += buccaneer_features(place, column, found[count:])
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
    return float(value + moves_left(game, table))


@lean
def backpropagate(network: Network, error: float) -> None:
    """Add to the gradient, for the table that was evaluated last."""
    _, learner, found, sums, layers = network
    weights, gradient = learner.weights, learner.gradient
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
    """Take so many steps on random batches, by the Huber loss."""
    for _ in range(steps):
        for k in np.random.randint(0, len(tables), BATCH):
            error = evaluate(network, tables[k]) - targets[k]
            backpropagate(network, min(max(error, -LARGEST_ERROR), LARGEST_ERROR))
        adam_step(network.learner, rate)
