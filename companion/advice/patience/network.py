"""The network that gives the log odds of winning Patience, as a tile is about to be turned up.

Moving a tile from one tile to another never changes which numbers are exposed, and can be taken
back. So the network is not told where such wandering tiles lie, only of each column's core: its
first face-up tile, and all up to the last one that is blocked because its upper number is not
exposed. The seven numbers are the nodes of a graph, and the tiles are its edges.
"""

from typing import NamedTuple

import numpy as np

from companion.advice.patience.search import CODES, FLOOR, SALTS, UNSEEN, Tables
from companion.advice.weights import WIDTH, Array, first_rows, relu

WANDERING = 7 * 6 * 4
"""Lower kinds of tile are in a core: by the face-down tiles, the place in it, and its blockers."""
FACE_DOWN = WANDERING + 1
TILE_KINDS = FACE_DOWN + 1
COLUMN_KINDS = 7 * 2 * 4 * 4
"""A column has face-down tiles, is being turned up or not, and has a core's length and blockers."""

# All weights are rows of one matrix. An AS_ or FROM_ part is square; the others are looked up.
(
    HALF, EXPOSED, CHANCE, NUMBER_COLUMN, NUMBER_STAGE, TILE, COLUMN, OUTLOOK,
    TOP_COLUMN, TOP_STAGE, OUTPUT, OUTPUT_STAGE,
    AS_UPPER, AS_LOWER, FROM_TILES, FROM_NUMBER, FROM_POOLS, ROWS,
) = first_rows(
    3 * TILE_KINDS, 4, 1, COLUMN_KINDS, 22, TILE_KINDS, COLUMN_KINDS, 4,
    COLUMN_KINDS, 22, 2, 1,
    WIDTH, WIDTH, WIDTH, WIDTH, 4 * WIDTH,
)  # fmt: skip

POOLING = 0.25
"""Sums over the columns or the numbers are scaled by this, to keep them near 1."""
_CHUNK = 96
"""So many positions are valued at a time, which keeps the layers in the processor's cache."""
_SEVEN = np.arange(7, dtype=np.uint8)
_ONE_HOT = np.eye(8, 7, dtype=np.float32)


class _Cores(NamedTuple):
    """What the network may know. Arrays go by depth from the free tile, column, and position.

    `piles` end in their floors. `exposed` goes by number and position.
    """

    piles: Array
    blocked: Array
    in_core: Array
    exposed: Array

    @classmethod
    def of(cls, tables: Tables) -> "_Cores":
        count, (upper, lower) = len(tables.on), tables.ends
        on = np.hstack([tables.on, np.tile(np.arange(FLOOR, CODES, dtype=np.uint8), (count, 1))])
        starts, levels = CODES * np.arange(count), [tables.tops]
        while levels[-1].min() < FLOOR or len(levels) == 1:
            levels.append(on.take(starts + levels[-1]))
        piles = np.array(levels)
        exposed = (lower[tables.tops] == _SEVEN[:, None, None]).sum(axis=1, dtype=np.uint8)
        # A double exposes its own upper number, which is of no use to it.
        blocked = exposed.T[:, upper % 7] <= (upper == lower)
        is_tile = piles[:-1] < FLOOR
        blocked = blocked.take(starts + piles[:-1]) & is_tile
        in_core = blocked | (piles[1:] >= FLOOR)
        for depth in range(1, len(in_core)):
            in_core[depth] |= in_core[depth - 1]
        return cls(piles, blocked, in_core & is_tile, exposed)


def core_hashes(tables: Tables) -> Array:
    """Return a hash for each position of a turn. Equal hashes mean equal values."""
    piles, _, in_core, exposed = _Cores.of(tables)
    pairs = piles[:-1].astype(np.uint16) * CODES + piles[1:]
    return np.asarray((SALTS.take(pairs) * in_core).sum(axis=(0, 1)) + SALTS[UNSEEN, :7] @ exposed)


def log_odds(weights: Array, tables: Tables) -> Array:
    """Value positions of one turn, in each of which a tile is being turned up."""
    piles, blocked, in_core, exposed = _Cores.of(tables)
    count, is_up = piles.shape[2], tables.on[0] != UNSEEN
    hidden, length = np.minimum(piles[-1] - FLOOR, 6).astype(int), in_core.sum(axis=0)
    numbers = np.bitwise_or.reduce(blocked << tables.ends[0, piles[:-1]], axis=0)
    blockers = np.minimum(np.bitwise_count(numbers), 3)
    turning = (hidden > 0) & (length == 0)
    columns = ((hidden * 2 + turning) * 4 + np.minimum(length, 3)) * 4 + blockers

    place = 3 * (piles[1:] >= FLOOR) + np.minimum(in_core.cumsum(axis=0) - 1, 2)
    _, column, position = where = np.nonzero(in_core)
    kinds, homes = np.full((FLOOR, count), WANDERING), np.full((FLOOR, count), 7)
    kinds[piles[where], position] = ((hidden * 6 + place) * 4 + blockers * blocked)[where]
    homes[piles[where], position] = column
    inputs = (kinds[is_up], homes[is_up], columns, np.minimum(exposed, 3).astype(int))
    ends = tables.ends[:, :FLOOR]
    return np.concatenate(
        [
            _forward(
                weights, ends[:, is_up], ends[:, ~is_up], *(a[:, k : k + _CHUNK] for a in inputs)
            )
            for k in range(0, count, _CHUNK)
        ]
    )


def _forward(
    weights: Array,
    face_up: Array,
    face_down: Array,
    kinds: Array,
    homes: Array,
    columns: Array,
    exposed: Array,
) -> Array:
    """Run the layers. Arrays go by tile, column or number, then by position, then by unit."""

    def rows(indices: Array) -> Array:
        return weights.take(indices, axis=0)

    def dense(units: Array, matrix: int) -> Array:
        return (units.reshape(-1, WIDTH) @ weights[matrix : matrix + WIDTH]).reshape(units.shape)

    def gathered(shares: Array, units: Array) -> Array:
        return (shares.T @ units.reshape(len(units), -1)).reshape(
            *shares.shape[1:], *units.shape[1:]
        )

    stage = min(face_down.shape[1], 21)
    chances = _ONE_HOT[face_down].mean(axis=(0, 1))
    numbers = rows(EXPOSED + exposed) + rows(NUMBER_COLUMN + columns).sum(axis=0)
    fixed = weights[NUMBER_STAGE + stage] + np.outer(7 * chances, weights[CHANCE])
    for half in range(2):
        roles = np.where(face_up[0] == face_up[1], 2, half)[:, None]
        numbers += gathered(_ONE_HOT[face_up[half]], rows(HALF + 3 * kinds + roles))
        roles = 2 * (face_down[0] == face_down[1])
        fixed += gathered(_ONE_HOT[face_down[half]], rows(HALF + 3 * FACE_DOWN + roles))
    numbers = relu(numbers + fixed[:, None])
    upper, lower = dense(numbers, AS_UPPER), dense(numbers, AS_LOWER)

    tiles = relu(rows(TILE + kinds) + upper[face_up[0]] + lower[face_up[1]])
    coming = (upper + weights[TILE + FACE_DOWN])[face_down.ravel()]
    coming += lower[face_down[::-1].ravel()]
    membership = _ONE_HOT[homes.T]
    sums = (membership.transpose(0, 2, 1) @ tiles.transpose(1, 0, 2)).transpose(1, 0, 2)
    piles = relu(dense(sums, FROM_TILES) + rows(COLUMN + columns))

    # A number learns which wandering tiles and which columns wait for it.
    waiting = (membership @ piles.transpose(1, 0, 2)).transpose(1, 0, 2).copy()
    waiting[homes == 7] = tiles[homes == 7]
    news = numbers + gathered(_ONE_HOT[face_up[0]], waiting)
    outlooks = relu(dense(news, FROM_NUMBER) + rows(OUTLOOK + exposed))

    pools = (
        relu(coming).mean(axis=0),
        POOLING * piles.sum(axis=0),
        POOLING * outlooks.sum(axis=0),
        gathered(chances, outlooks),
    )
    top = np.hstack(pools) @ weights[FROM_POOLS:] + weights[TOP_STAGE + stage]
    top += rows(TOP_COLUMN + columns).sum(axis=0)
    plain = top @ weights[OUTPUT]
    return np.asarray(plain + relu(top) @ weights[OUTPUT + 1] + weights[OUTPUT_STAGE, stage])
