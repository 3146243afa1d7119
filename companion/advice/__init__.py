"""Hints for every game, from nothing but what the player can know."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple, overload

from companion.advice.castle_rock.hints import castle_rock_hint
from companion.advice.luzon import luzon_hint
from companion.advice.move_reasons import reasons
from companion.advice.patience.plans import PATIENCE
from companion.advice.plans import Planner, planned_hint
from companion.advice.results import (
    ColumnsHint,
    Par,
    PickHint,
    PickValue,
    PlaceValue,
    Review,
    SquareHint,
)
from companion.advice.reviews import (
    Decision,
    GameReview,
    TurnReview,
    review_castle_rock,
    review_luzon,
    review_plans,
    review_square,
)
from companion.advice.squares.draft import pick_hint
from companion.advice.squares.hints import review, square_hint
from companion.advice.squares.lessons import LineNeeds, line_needs, unfillable_places
from companion.advice.stacks.plans import STACKS
from companion.advice.weights import warm_up
from companion.rules import Piles, Position, Rules, Square, Tile, game_named, game_of
from companion.rules.deals import NumberedDeal

__all__ = [
    "ColumnsHint",
    "Decision",
    "GameReview",
    "LineNeeds",
    "Par",
    "PickHint",
    "PickValue",
    "PlaceValue",
    "Review",
    "SquareHint",
    "TurnReview",
    "hint",
    "line_needs",
    "par",
    "pick_hint",
    "reasons",
    "review",
    "review_game",
    "unfillable_places",
    "warm_up",
]

SHORTEST_THINK, LONGEST_THINK = 0.001, 10.0
"""`think` is kept between these many seconds. More would only fill the memory."""

PAR_THINK = 0.1
"""A par is played with this many seconds of thinking a hint, as the published figures are."""


class _Adviser(NamedTuple):
    hint: Callable[[Any, Rules, float, Iterable[Tile]], SquareHint | ColumnsHint]
    review: Callable[[Sequence[Decision], Any, Rules], GameReview]


def _by_plans(planner: Planner) -> _Adviser:
    return _Adviser(partial(planned_hint, planner), partial(review_plans, planner))


_ADVISERS = {
    "domingo": _Adviser(square_hint, review_square),
    "patience": _by_plans(PATIENCE),
    "buccaneer": _by_plans(STACKS),
    "jubilee": _by_plans(STACKS),
    "luzon": _Adviser(luzon_hint, review_luzon),
    "castle-rock": _Adviser(castle_rock_hint, review_castle_rock),
}


@overload
def hint(
    position: Square, rules: Rules = ..., think: float = ..., gone: Iterable[Tile] = ...
) -> SquareHint: ...
@overload
def hint(
    position: Piles, rules: Rules = ..., think: float = ..., gone: Iterable[Tile] = ...
) -> ColumnsHint: ...
@overload
def hint(
    position: Position, rules: Rules = ..., think: float = ..., gone: Iterable[Tile] = ...
) -> SquareHint | ColumnsHint: ...
def hint(
    position: Any, rules: Rules = frozenset(), think: float = 0.5, gone: Iterable[Tile] = ()
) -> SquareHint | ColumnsHint:
    """Say what to play. The same position, rules and `think` give the same hint.

    `think` is turned into an amount of work that takes at most about so many seconds. `gone` are
    Domingo tiles of the same sets that lie elsewhere.
    """
    think = min(think, LONGEST_THINK) if think > SHORTEST_THINK else SHORTEST_THINK
    return _ADVISERS[game_of(position).name].hint(position, rules, think, gone)


def review_game(
    decisions: Sequence[Decision], end: Position, rules: Rules = frozenset()
) -> GameReview:
    """Set each turn of a game beside the hint. `end` is how the game lies now."""
    return _ADVISERS[game_of(end).name].review(decisions, end, rules)


@lru_cache(maxsize=64)
def par(deal: NumberedDeal, rules: Rules = frozenset()) -> Par:
    """Play a numbered deal by the hints, which see no more of it than a player does."""
    game, count = game_named(deal.game), 0
    position = deal.settled(game.opening(), rules)
    while moves := hint(position, rules, PAR_THINK).moves:
        for move in moves:
            position = deal.settled(game.play(position, move, rules), rules)
        count += len(moves)
    return Par(game.score(position, rules), game.status(position, rules) == "won", count)
