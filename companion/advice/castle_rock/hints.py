"""Castle Rock's hint, which knows the row and which tiles are unseen, but never their order.

A new tile joins at the right end and spoils no removal, so whatever can be played early can be
played once the stock is drawn. Drawing it all first therefore wins every deal that could be won by
looking at the stock, and the chance of winning is the share of its orders that can be cleared.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
from itertools import permutations

import numpy as np

from companion.advice import face_up, plan_wording
from companion.advice.castle_rock.clearing import Clearing
from companion.advice.results import ColumnsHint, MoveValue
from companion.advice.weights import Array
from companion.rules import (
    AnyMove,
    DrawNext,
    Remove,
    Row,
    Rules,
    Tile,
    columns,
    pile_game,
    say,
    tile_of,
)

MOST_ORDERS = 5040
"""So many orders of the stock are tried: all for seven tiles, and else enough for ±0.7 points."""


@lru_cache(maxsize=32)
def _orders(unseen: int, stock: int) -> Array:
    """List the ways in which so many of the unseen tiles can come, or a fixed sample of them."""
    if math.perm(unseen, stock) <= MOST_ORDERS:
        return np.array([*permutations(range(unseen), stock)], np.uint8)
    # NumPy promises never to change this generator's numbers.
    keys = np.random.RandomState(0).random_sample((MOST_ORDERS, unseen))
    return keys.argsort(axis=1)[:, :stock].astype(np.uint8)


def _as_bits(tiles: Iterable[Tile]) -> Array:
    return np.array([1 << first | 1 << second for first, second in tiles], np.uint8)


def chances(position: Row) -> tuple[float, dict[Remove, float]]:
    """Give the chance of winning by the best play, and that after each removal at hand."""
    unseen = _as_bits(columns.unseen(position))
    coming = unseen[_orders(len(unseen), position.stock)]
    row = _as_bits(filter(None, map(tile_of, position.row)))
    clearing = Clearing(np.hstack([np.tile(row, (len(coming), 1)), coming]))
    removals = [m for m in pile_game(position).legal_moves(position) if isinstance(m, Remove)]
    after = clearing.cleared_after([[*map(position.row.index, m.entries)] for m in removals])
    shares = (count / len(coming) for count in after)
    return clearing.cleared / len(coming), dict(zip(removals, shares, strict=True))


def castle_rock_hint(position: Row, rules: Rules, think: float, gone: object = ()) -> ColumnsHint:
    """The work is fixed and small, so `think` is not needed."""
    face_up.check(position, rules)
    if not (position.row or position.stock):
        return face_up.WON
    chance, removals = chances(position)
    is_exact = math.perm(len(columns.unseen(position)), position.stock) <= MOST_ORDERS
    if is_exact and not chance:
        return face_up.LOST
    if not position.stock:
        return face_up.winning(position, _solution(position))

    def shown(share: float) -> float:
        """A sample proves neither a win nor a loss."""
        return round(share, 4) if is_exact else min(max(round(share, 3), 0.001), 0.999)

    game = pile_game(position)
    options = tuple(
        MoveValue(game.written(position, move), plan_wording.step(position, move), shown(share))
        for move, share in sorted(removals.items(), key=lambda each: -each[1])
    )
    reason = say("Every removal stays possible, so it is best to draw the whole stock first.")
    if not removals:
        reason = say("No tile can be removed yet.")
    return face_up.plan(position, [DrawNext()], shown(chance), reason, options)


def _solution(position: Row) -> list[AnyMove]:
    """Clear a row that can be cleared, three tiles at a time where that keeps the win."""
    moves: list[AnyMove] = []
    while position.row:
        removals = chances(position)[1]
        move = max(removals, key=lambda each: (removals[each], len(each.entries)))
        position = pile_game(position).apply(position, move)
        moves.append(move)
    return moves
