"""What the solitaires share whose tiles all lie face up, and are removed until none is left."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from companion.rules.games import columns
from companion.rules.games.base import Game
from companion.rules.messages import say
from companion.rules.moves import AnyMove, Remove
from companion.rules.options import Rules
from companion.rules.positions import Piles, Problem
from companion.rules.tiles import FACE_DOWN, UNKNOWN

P = TypeVar("P", bound=Piles)


class FaceUpGame(Game[P, AnyMove]):
    """Chance only says what each "?" is. The way round of a tile is of no account."""

    def chances(self, position: P, rules: Rules = frozenset()) -> Mapping[AnyMove, float]:
        untold = [k for k, pile in enumerate(position.piles) if UNKNOWN in pile]
        return (
            dict(columns.turn_ups(position, untold[0], both_ways=False).items()) if untold else {}
        )


def described(move: Remove) -> str:
    return say("Removed {tiles}.", tiles=", ".join(move.entries))


def tile_problems(position: Piles) -> Iterator[Problem]:
    yield from columns.repeat_problems(position)
    if backs := tuple(place for place, entry in position.contents.items() if entry == FACE_DOWN):
        yield Problem("not-turned-up", say("Turn every tile that is in play face up."), backs)
