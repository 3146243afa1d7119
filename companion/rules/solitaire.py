"""The solitaires' rules as functions, for callers that do not yet ask the registry."""

from random import Random

from companion.rules.games import solitaire_named
from companion.rules.games.columns import shift, unseen, waiting_columns
from companion.rules.games.solitaire import Deal
from companion.rules.moves import Move
from companion.rules.options import Rules
from companion.rules.positions import Columns
from companion.rules.tiles import Tile

JUBILEE_GOAL = tuple(tuple((low, high) for high in range(low, 7)) for low in range(6, -1, -1))
__all__ = ["Deal", "shift", "unseen", "waiting_columns"]


def height_limit(game: str, rules: Rules = frozenset()) -> int:
    return solitaire_named(game).height_limit(rules)


def goes_onto(game: str, tile: Tile, below: Tile | None) -> bool:
    return solitaire_named(game).goes_onto(tile, below)


def why_not_move(position: Columns, move: Move, rules: Rules = frozenset()) -> str | None:
    return solitaire_named(position.game).why_not(position, move, rules)


def legal_moves(position: Columns, rules: Rules = frozenset()) -> tuple[Move, ...]:
    return solitaire_named(position.game).legal_moves(position, rules)


def play(position: Columns, move: Move, rules: Rules = frozenset()) -> Columns:
    return solitaire_named(position.game).play(position, move, rules)


def is_won(position: Columns) -> bool:
    return solitaire_named(position.game).is_won(position)


def opening(game: str) -> Columns:
    return solitaire_named(game).opening()


def deal(game: str, chance: Random) -> Deal:
    return solitaire_named(game).deal(chance)
