"""Patience's network and its gradient, compiled.

It mirrors companion/advice/patience/network.py.
"""

import numpy as np

from companion.advice.patience import network as n
from companion.advice.patience.search import FLOOR, UNSEEN
from companion.advice.weights import WIDTH, Array, first_rows
from tuning.fitting import lean, wide
from tuning.learner import Learner
from tuning.vectors import add, dense, dense_back, gate, put, relu, row, total, zeros

TABLE = np.dtype([("tops", "u1", 7), ("on", "u1", 28), ("upper", "u1", 28), ("lower", "u1", 28)])
"""A position: each column's free tile, and what each tile lies on and shows at its two ends."""
FEATURES = np.dtype(
    [
        ("kinds", "u1", 28),
        ("homes", "u1", 28),
        ("columns", "u1", 7),
        ("exposed", "u1", 7),
        ("upper", "u1", 28),
        ("lower", "u1", 28),
        ("unseen", "u1"),
    ]
)
"""What the network is told. `homes` are the columns of the tiles that are not free to wander."""

# The rows of a learner's `units`: the activations, and then the slopes of some of them.
(
    _NUMBERS, _UPPER, _LOWER, _SUMS, _COLUMNS, _NEWS, _OUTLOOKS, _POOLS, _TOP, _CHANCES,
    _UPPER_SLOPES, _LOWER_SLOPES, _COLUMN_SLOPES, _NUMBER_SLOPES, UNITS,
) = first_rows(7, 7, 7, 7, 7, 7, 7, 4, 1, 1, 7, 7, 7, 7)  # fmt: skip

_SALTS = np.random.default_rng(0).integers(1, 2**62, (28, n.TILE_KINDS))


def first_weights(chance: np.random.Generator) -> Array:
    weights = chance.normal(0, 0.1, (n.ROWS, WIDTH))
    weights[n.NUMBER_COLUMN : n.TILE] *= 0.2
    weights[n.TOP_COLUMN : n.OUTPUT] *= 0.2
    weights[n.OUTPUT : n.OUTPUT_STAGE] *= 0.3
    weights[n.OUTPUT_STAGE] = -2
    return weights


@lean
def describe(table: Array, out: Array) -> int:
    """Fill in a table's features, and return their hash."""
    tops, on, upper, lower = table["tops"], table["on"], table["upper"], table["lower"]
    exposed, kinds, unseen, mark = out["exposed"], out["kinds"], 0, 0
    for k in range(7):
        exposed[k] = 0
    for k in range(7):
        if tops[k] < FLOOR:
            exposed[lower[tops[k]]] += 1
    for tile in range(28):
        kinds[tile] = n.FACE_DOWN if on[tile] == UNSEEN else n.WANDERING
        out["upper"][tile], out["lower"][tile] = upper[tile], lower[tile]
        unseen += on[tile] == UNSEEN
    for k in range(7):
        tile, first, length, blockers, seen = wide(tops[k]), FLOOR, 0, 0, 0
        while tile < FLOOR:
            blocked = exposed[upper[tile]] <= (upper[tile] == lower[tile])
            if blocked and not seen >> upper[tile] & 1:
                blockers, seen = min(blockers + 1, 3), seen | 1 << upper[tile]
            if length or blocked or on[tile] >= FLOOR:
                first, length = first if length else tile, length + 1
            tile = wide(on[tile])
        hidden, tile = tile - FLOOR, first
        kind = ((hidden * 2 + (hidden > 0 and not length)) * 4 + min(length, 3)) * 4 + blockers
        out["columns"][k], column = kind, _SALTS[0, 0] * (kind + 1)
        for depth in range(length):
            blocked = exposed[upper[tile]] <= (upper[tile] == lower[tile])
            place = 3 * (depth == length - 1) + min(depth, 2)
            kinds[tile], out["homes"][tile] = (hidden * 6 + place) * 4 + blockers * blocked, k
            column += _SALTS[tile, kinds[tile]]
            tile = wide(on[tile])
        mark += (column ^ column >> 29) * 0x2545F4914F6CDD1D
    for k in range(7):
        exposed[k] = min(exposed[k], 3)
        mark += _SALTS[k, n.WANDERING] * wide(exposed[k])
    out["unseen"] = unseen
    return int(mark)


@lean
def _half_rows(kind: int, upper: int, lower: int) -> tuple[int, int]:
    """Return the rows that a tile adds to its upper and lower number."""
    first = n.HALF + 3 * kind
    if upper == lower:
        return first + 2, first + 2
    return first, first + (kind != n.FACE_DOWN)


@lean
def evaluate(learner: Learner, features: Array) -> float:
    """Return the log odds of winning from a table in which a tile is being turned up."""
    weights, units = learner.weights, learner.units
    kinds, homes, columns = features["kinds"], features["homes"], features["columns"]
    uppers, lowers, unseen = features["upper"], features["lower"], wide(features["unseen"])
    context, top = row(weights, n.NUMBER_STAGE + unseen), row(weights, n.TOP_STAGE + unseen)
    for k in range(7):
        context += row(weights, n.NUMBER_COLUMN + columns[k])
        top += row(weights, n.TOP_COLUMN + columns[k])
    for k in range(7):
        put(units, _NUMBERS + k, context + row(weights, n.EXPOSED + features["exposed"][k]))
        put(units, _SUMS + k, 0)
        units[_CHANCES, k] = 0
    share = np.float32(0.5 / unseen)
    for tile in range(28):
        kind, upper, lower = kinds[tile], uppers[tile], lowers[tile]
        first, second = _half_rows(kind, upper, lower)
        add(units, _NUMBERS + upper, row(weights, first))
        add(units, _NUMBERS + lower, row(weights, second))
        if kind == n.FACE_DOWN:
            units[_CHANCES, upper] += share
            units[_CHANCES, lower] += share
    for k in range(7):
        number = relu(row(units, _NUMBERS + k) + row(weights, n.CHANCE) * (7 * units[_CHANCES, k]))
        put(units, _NUMBERS + k, number)
        put(units, _NEWS + k, number)
    for k in range(7):
        put(units, _UPPER + k, dense(weights, n.AS_UPPER, units, _NUMBERS + k))
        put(units, _LOWER + k, dense(weights, n.AS_LOWER, units, _NUMBERS + k))

    unseen_pool = column_pool = number_pool = chance_pool = zeros()
    for tile in range(28):
        kind, upper, lower = kinds[tile], uppers[tile], lowers[tile]
        own = row(weights, n.TILE + kind)
        lying = relu(own + row(units, _UPPER + upper) + row(units, _LOWER + lower))
        if kind == n.FACE_DOWN:
            unseen_pool += lying + relu(
                own + row(units, _UPPER + lower) + row(units, _LOWER + upper)
            )
        else:
            add(units, _NEWS + upper if kind == n.WANDERING else _SUMS + homes[tile], lying)
    for k in range(7):
        column = dense(weights, n.FROM_TILES, units, _SUMS + k) + row(
            weights, n.COLUMN + columns[k]
        )
        put(units, _COLUMNS + k, relu(column))
        column_pool += relu(column)
    for tile in range(28):
        if kinds[tile] < n.WANDERING:
            add(units, _NEWS + uppers[tile], row(units, _COLUMNS + homes[tile]))
    for k in range(7):
        outlook = dense(weights, n.FROM_NUMBER, units, _NEWS + k)
        outlook = relu(outlook + row(weights, n.OUTLOOK + features["exposed"][k]))
        put(units, _OUTLOOKS + k, outlook)
        number_pool += outlook
        chance_pool += outlook * units[_CHANCES, k]

    put(units, _POOLS, unseen_pool * share)
    put(units, _POOLS + 1, column_pool * n.POOLING)
    put(units, _POOLS + 2, number_pool * n.POOLING)
    put(units, _POOLS + 3, chance_pool)
    for pool in range(4):
        top += dense(weights, n.FROM_POOLS + WIDTH * pool, units, _POOLS + pool)
    put(units, _TOP, top)
    out = top * row(weights, n.OUTPUT) + relu(top) * row(weights, n.OUTPUT + 1)
    return float(total(out) + weights[n.OUTPUT_STAGE, unseen])


@lean
def backpropagate(learner: Learner, features: Array, error: float) -> None:
    """Add `error` times the gradient of the value that was worked out last."""
    weights, gradient, _, _, units = learner
    kinds, homes, columns = features["kinds"], features["homes"], features["columns"]
    uppers, lowers, unseen = features["upper"], features["lower"], wide(features["unseen"])
    top = row(units, _TOP)
    gradient[n.OUTPUT_STAGE, unseen] += error
    add(gradient, n.OUTPUT, top * error)
    add(gradient, n.OUTPUT + 1, relu(top) * error)
    top = (row(weights, n.OUTPUT) + gate(row(weights, n.OUTPUT + 1), top)) * error
    add(gradient, n.TOP_STAGE + unseen, top)
    for pool, scale in enumerate((0.5 / unseen, n.POOLING, n.POOLING, 1.0)):
        slope = dense_back(
            weights, gradient, n.FROM_POOLS + WIDTH * pool, units, _POOLS + pool, top
        )
        put(units, _POOLS + pool, slope * scale)

    for k in range(7):
        slope = row(units, _POOLS + 2) + row(units, _POOLS + 3) * units[_CHANCES, k]
        slope = gate(slope, row(units, _OUTLOOKS + k))
        add(gradient, n.OUTLOOK + features["exposed"][k], slope)
        slope = dense_back(weights, gradient, n.FROM_NUMBER, units, _NEWS + k, slope)
        put(units, _NUMBER_SLOPES + k, slope)
        put(units, _COLUMN_SLOPES + k, row(units, _POOLS + 1))
        put(units, _UPPER_SLOPES + k, 0)
        put(units, _LOWER_SLOPES + k, 0)
    for tile in range(28):
        if kinds[tile] < n.WANDERING:
            add(units, _COLUMN_SLOPES + homes[tile], row(units, _NUMBER_SLOPES + uppers[tile]))
    for k in range(7):
        slope = gate(row(units, _COLUMN_SLOPES + k), row(units, _COLUMNS + k))
        add(gradient, n.COLUMN + columns[k], slope)
        add(gradient, n.TOP_COLUMN + columns[k], top)
        put(
            units,
            _COLUMN_SLOPES + k,
            dense_back(weights, gradient, n.FROM_TILES, units, _SUMS + k, slope),
        )
    for tile in range(28):
        kind, upper, lower = kinds[tile], uppers[tile], lowers[tile]
        source = _NUMBER_SLOPES + upper if kind == n.WANDERING else _COLUMN_SLOPES + homes[tile]
        for _ in range(1 + (kind == n.FACE_DOWN)):
            lying = row(weights, n.TILE + kind) + row(units, _UPPER + upper)
            lying += row(units, _LOWER + lower)
            slope = gate(row(units, _POOLS if kind == n.FACE_DOWN else source), lying)
            add(gradient, n.TILE + kind, slope)
            add(units, _UPPER_SLOPES + upper, slope)
            add(units, _LOWER_SLOPES + lower, slope)
            upper, lower = lower, upper

    context = zeros()
    for k in range(7):
        slope = row(units, _NUMBER_SLOPES + k)
        for matrix, slopes in ((n.AS_UPPER, _UPPER_SLOPES), (n.AS_LOWER, _LOWER_SLOPES)):
            slope += dense_back(
                weights, gradient, matrix, units, _NUMBERS + k, row(units, slopes + k)
            )
        slope = gate(slope, row(units, _NUMBERS + k))
        put(units, _NUMBER_SLOPES + k, slope)
        add(gradient, n.EXPOSED + features["exposed"][k], slope)
        add(gradient, n.CHANCE, slope * (7 * units[_CHANCES, k]))
        context += slope
    for tile in range(28):
        first, second = _half_rows(kinds[tile], uppers[tile], lowers[tile])
        add(gradient, first, row(units, _NUMBER_SLOPES + uppers[tile]))
        add(gradient, second, row(units, _NUMBER_SLOPES + lowers[tile]))
    add(gradient, n.NUMBER_STAGE + unseen, context)
    for k in range(7):
        add(gradient, n.NUMBER_COLUMN + columns[k], context)
