"""What the solitaires share whose tiles all lie face up, and are removed until none is left."""

from collections.abc import Iterator, Mapping

from companion.rules.games import columns
from companion.rules.games.piles import P, PileGame
from companion.rules.messages import say
from companion.rules.moves import AnyMove, Remove
from companion.rules.options import Rules
from companion.rules.positions import Piles, Place, Problem
from companion.rules.tiles import FACE_DOWN, UNKNOWN


class FaceUpGame(PileGame[P, AnyMove]):
    """Chance only says what each "?" is. The way round of a tile is of no account."""

    def chances(self, position: P, rules: Rules = frozenset()) -> Mapping[AnyMove, float]:
        untold = [k for k, pile in enumerate(position.piles) if UNKNOWN in pile]
        return (
            dict(columns.turn_ups(position, untold[0], both_ways=False).items()) if untold else {}
        )


def places_of(position: Piles, move: Remove) -> tuple[Place, ...]:
    """Where each tile of a removal lies: at the first place that has it, if any has."""
    places: list[Place] = []
    for entry in move.entries:
        found = (at for at, there in position.contents.items() if there == entry)
        places += [at for at in found if at not in places][:1]
    return tuple(places)


def without(position: P, move: Remove) -> P:
    for k, n in sorted(places_of(position, move), reverse=True):
        position = position.with_pile(k, position.piles[k][:n] + position.piles[k][n + 1 :])
    return position


def put_back(position: P, move: Remove) -> P | None:
    """Undo a removal that knows its `places`."""
    if len(move.places) != len(move.entries):
        return None
    for (k, n), entry in sorted(zip(move.places, move.entries, strict=True)):
        if not 0 <= k < len(position.piles):
            return None
        position = position.with_pile(k, (*position.piles[k][:n], entry, *position.piles[k][n:]))
    return position


def described(move: Remove) -> str:
    return say("Removed {tiles}.", tiles=", ".join(move.entries))


def tile_problems(position: Piles) -> Iterator[Problem]:
    yield from columns.repeat_problems(position)
    if backs := tuple(place for place, entry in position.contents.items() if entry == FACE_DOWN):
        yield Problem("not-turned-up", say("Turn every tile that is in play face up."), backs)
