"""Hints for every game, from nothing but what the player can know."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, overload

from companion.advice.luzon import luzon_hint
from companion.advice.patience import plans as patience
from companion.advice.plans import planned_hint
from companion.advice.results import (
    ColumnsHint,
    PickHint,
    PickValue,
    PlaceValue,
    Review,
    SquareHint,
)
from companion.advice.squares.draft import pick_hint
from companion.advice.squares.hints import review, square_hint
from companion.advice.stacks import plans as stacks
from companion.advice.weights import warm_up
from companion.rules import Columns, Position, Rules, Square, Tile, game_of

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

SHORTEST_THINK, LONGEST_THINK = 0.001, 10.0
"""`think` is kept between these many seconds. More would only fill the memory."""

_ADVISERS: dict[str, Callable[[Any, Rules, float, Iterable[Tile]], SquareHint | ColumnsHint]] = {
    "domingo": square_hint,
    "patience": partial(planned_hint, patience.plan),
    "buccaneer": partial(planned_hint, stacks.plan),
    "jubilee": partial(planned_hint, stacks.plan),
    "luzon": luzon_hint,
}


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
    """Say what to play. The same position, rules and `think` give the same hint.

    `think` is turned into an amount of work that takes at most about so many seconds. `gone` are
    Domingo tiles of the same sets that lie elsewhere.
    """
    think = min(think, LONGEST_THINK) if think > SHORTEST_THINK else SHORTEST_THINK
    return _ADVISERS[game_of(position).name](position, rules, think, gone)
