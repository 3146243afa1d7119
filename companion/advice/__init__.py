"""Hints for all four games, from nothing but what the player can know."""

from collections.abc import Iterable
from typing import overload

from companion.advice.columns.hints import columns_hint
from companion.advice.results import (
    ColumnsHint,
    PickHint,
    PickValue,
    PlaceValue,
    Review,
    SquareHint,
)
from companion.advice.squares.hints import pick_hint, review, square_hint
from companion.advice.weights import warm_up
from companion.rules import Columns, Position, Rules, Square, Tile

__all__ = [
    "ColumnsHint",
    "PickHint",
    "PickValue",
    "PlaceValue",
    "Review",
    "SquareHint",
    "hint",
    "pick_hint",
    "review",
    "warm_up",
]

LONGEST_THINK = 10.0
"""Seconds. More would only fill the memory."""


@overload
def hint(
    position: Square, rules: Rules = ..., think: float = ..., gone: Iterable[Tile] = ...
) -> SquareHint: ...
@overload
def hint(
    position: Columns, rules: Rules = ..., think: float = ..., gone: Iterable[Tile] = ...
) -> ColumnsHint: ...
def hint(
    position: Position, rules: Rules = frozenset(), think: float = 0.5, gone: Iterable[Tile] = ()
) -> SquareHint | ColumnsHint:
    """What to play. The same position, rules and `think` give the same hint.

    `think` is turned into an amount of work that takes at most about so many seconds. `gone` are
    Domingo tiles of the same sets that lie elsewhere.
    """
    think = min(think, LONGEST_THINK) if think > 0.001 else 0.001
    if isinstance(position, Square):
        return square_hint(position, rules, think, gone)
    return columns_hint(position, rules, think)
