"""A breadth-first search for Patience's turn-ups, a whole level of positions at a time.

A level is searched whole or not at all. So, one move along a plan, the same work reaches the same
turn-up again: the hints cannot send a player in a circle, though they remember nothing.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from companion.advice.weights import Array
from companion.rules import ALL_TILES, Columns, Move, low_first, tile_of

FLOOR = len(ALL_TILES)
"""Tiles are numbered from 0. FLOOR + n stands for n unknown tiles, or with n = 0 for the table."""
CODES = 2 * FLOOR
UNSEEN = CODES - 1
"""An unknown tile is said to lie on this."""
SALTS = np.random.default_rng(1).integers(1, 2**62, (CODES, CODES))
"""A position's hash combines these for each tile and what it lies on, in whichever column."""

_TURN_UP_WORK = 10
"""Valuing a turn-up takes, on average, as long as trying this many moves."""
_OTHERS = ~np.eye(7, dtype=bool)[:, :, None]
_EARLIER = np.tri(7, k=-1, dtype=np.float32)


class Tables(NamedTuple):
    """Positions of one deal, along the last axis of `tops` and the first of `on`.

    `tops` has each column's free tile, and `on` what each tile lies on. `ends` has every tile's
    upper and lower number, the same in all positions; for a floor they are 8 and 7.
    """

    tops: Array
    on: Array
    ends: Array

    @classmethod
    def of(cls, position: Columns) -> "Tables":
        tops, on = np.zeros((7, 1), np.uint8), np.full((1, FLOOR), UNSEEN, np.uint8)
        ends = np.array([*ALL_TILES, *[(8, 7)] * FLOOR], np.uint8)
        for k, column in enumerate(position.columns):
            tiles = list(map(tile_of, column))
            unknown = max((n + 1 for n, tile in enumerate(tiles) if tile is None), default=0)
            tops[k] = FLOOR + unknown
            for tile in filter(None, tiles[unknown:]):
                code = ALL_TILES.index(low_first(tile))
                on[0, code], ends[code] = tops[k, 0], tile
                tops[k] = code
        return cls(tops, on, ends.T.copy())

    def only(self, chosen: Array) -> "Tables":
        return Tables(self.tops.take(chosen, 1), self.on.take(chosen, 0), self.ends)


class _Steps(NamedTuple):
    """Moves, each with the index of the position in its level from which it is made."""

    parents: Array
    sources: Array
    targets: Array

    def only(self, chosen: Array) -> "_Steps":
        return _Steps(*(each[chosen] for each in self))


def firsts(hashes: Array) -> Array:
    """Return the index of each hash's first appearance. This is faster than `np.unique`."""
    order = hashes.argsort()
    ordered = hashes[order]
    starts = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]]))
    return np.minimum.reduceat(order, starts)


def _legal_steps(tables: Tables) -> _Steps:
    upper, lower = tables.ends.take(tables.tops, axis=1)
    empty = tables.tops == FLOOR
    # One empty column is as good as another.
    first_empty = empty & (_EARLIER @ empty.astype(np.float32) == 0)
    fits = (upper[:, None] == lower) & _OTHERS | ~empty[:, None] & first_empty
    moves, parents = np.divmod(np.flatnonzero(fits), len(tables.on))
    return _Steps(parents, *np.divmod(moves, 7))


def _after(tables: Tables, steps: _Steps) -> Tables:
    after = tables.only(steps.parents)
    tops, on, each = after.tops, after.on, np.arange(len(steps.parents))
    tiles = tops[steps.sources, each]
    tops[steps.sources, each] = on[each, tiles]
    on[each, tiles] = tops[steps.targets, each]
    tops[steps.targets, each] = tiles
    return after


class TurnUpSearch:
    """`is_complete` tells whether every position that can be reached was tried."""

    def __init__(self, position: Columns) -> None:
        self._root = Tables.of(position)
        self._onward: list[_Steps] = []
        self._turning: list[_Steps] = []
        self.is_complete = False

    def levels(self, work: float, most_work: float) -> Iterator[Tables]:
        """Yield the turn-ups that take one move, then two, and so on.

        At most `work` moves are tried, or `most_work` until the first turn-up is found.
        """
        tables, hashes, seen, tried = self._root, np.zeros(1, int), np.zeros(1, int), 0
        while len(hashes):
            steps = _legal_steps(tables)
            tiles = tables.tops[steps.sources, steps.parents].astype(int)
            left, onto = tables.on[steps.parents, tiles], tables.tops[steps.targets, steps.parents]
            tried += len(tiles) + _TURN_UP_WORK * int((left > FLOOR).sum())
            if tried > most_work:
                return
            hashes = hashes[steps.parents] ^ SALTS[tiles, left] ^ SALTS[tiles, onto]
            new = firsts(np.concatenate([seen, hashes])) - len(seen)
            new = new[new >= 0]
            seen, turns = np.concatenate([seen, hashes[new]]), left[new] > FLOOR
            self._turning.append(steps.only(new[turns]))
            self._onward.append(steps.only(new[~turns]))
            yield _after(tables, self._turning[-1])
            hashes, most_work = hashes[new[~turns]], work if turns.any() else most_work
            tables = _after(tables, self._onward[-1])
        self.is_complete = True

    def moves_to(self, level: int, index: int) -> tuple[Move, ...]:
        """Return the moves that lead to one of a level's turn-ups."""
        moves = []
        for steps in (self._turning[level], *reversed(self._onward[:level])):
            moves.append(Move(int(steps.sources[index]), int(steps.targets[index])))
            index = steps.parents[index]
        return tuple(reversed(moves))
