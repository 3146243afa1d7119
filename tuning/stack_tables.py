"""Dealing and moving in the stacked games, compiled. A table is as in `stack_network`."""

import numpy as np
from numba import njit

from companion.advice.stacks.features import BACK, BUCCANEER, JUBILEE
from companion.advice.weights import Array
from tuning.fitting import lean
from tuning.stack_network import SIZE

_SALT = np.random.default_rng(0).integers(1, 2**62, (SIZE, BACK + 1))


@njit
def deal(game: int, table: Array) -> Array:
    """Deal onto `table`, and return the face-down tiles in the order that they will come up."""
    tiles = np.array([7 * low + high for low in range(7) for high in range(low, 7)])
    np.random.shuffle(tiles)
    table[:] = BACK
    for place in range(7):
        table[place, SIZE] = 4 if game == BUCCANEER else place + 1
        table[place, table[place, SIZE] - 1] = tiles[place]
    return tiles[7:]


@lean
def list_moves(table: Array, fits: Array, limit: int, out: Array) -> int:
    count = 0
    for source in range(7):
        if table[source, SIZE]:
            tile = table[source, table[source, SIZE] - 1]
            for target in range(7):
                size = table[target, SIZE]
                below = table[target, size - 1] if size else BACK
                if target != source and size < limit and fits[tile, below]:
                    out[count, 0], out[count, 1] = source, target
                    count += 1
    return count


@lean
def move(table: Array, source: int, target: int) -> bool:
    """Move a tile, and say whether that uncovers a face-down one. Moving back undoes it."""
    table[source, SIZE] -= 1
    size = table[source, SIZE]
    table[target, table[target, SIZE]] = table[source, size]
    table[target, SIZE] += 1
    return bool(size > 0 and table[source, size - 1] == BACK)


@lean
def turn_up(table: Array, tile: int) -> None:
    for place in range(7):
        if table[place, SIZE] and table[place, table[place, SIZE] - 1] == BACK:
            table[place, table[place, SIZE] - 1] = tile


@lean
def copy(table: Array, into: Array) -> None:
    for place in range(7):
        for height in range(SIZE + 1):
            into[place, height] = table[place, height]


@lean
def fingerprint(game: int, table: Array) -> int:
    """Return a hash that, but for The Jubilee, ignores the order of the columns."""
    total = 0
    for place in range(7):
        column = place if game == JUBILEE else 0
        for height in range(table[place, SIZE]):
            column += _SALT[height, table[place, height]]
        column = (column ^ (column >> 29)) * 0x2545F4914F6CDD1D
        total += column ^ (column >> 32)
    return total
