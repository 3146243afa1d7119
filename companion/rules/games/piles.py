"""What every solitaire can say of its piles, beyond the protocol of all games."""

from abc import abstractmethod
from typing import TypeVar

from companion.rules.games.base import Game
from companion.rules.messages import say
from companion.rules.moves import AnyMove, Mend, Move, TakeBack, TurnUp
from companion.rules.positions import Piles
from companion.rules.tiles import low_first, tile_name, tile_of

P = TypeVar("P", bound=Piles)
M = TypeVar("M")


class PileGame(Game[P, M]):
    kinds_of_move: tuple[type, ...]
    """What the player can do."""
    end_to_end = False
    """Whether tiles lie upright and keep their way round, so that 3-4 is not 4-3."""

    @abstractmethod
    def written(self, position: P, move: M) -> object:
        """A player's move as JSON, in the form that hints give it."""

    @abstractmethod
    def taken_back(self, position: P, move: M, turned: bool) -> P | None:
        """The position before a player's move, or None if it cannot have led here.

        With `turned`, the move led to a turn-up, which is undone too.
        """

    def can_hold(self, move: AnyMove) -> bool:
        """Whether a move is one of this game's, legal or not. A saved game has no others."""
        opening = self.opening()
        if isinstance(move, Mend):
            return move.position.layout == self.layouts[0]
        if isinstance(move, TurnUp):
            return move.column < len(opening.piles)
        is_within = not isinstance(move, Move) or max(move) < len(getattr(opening, "columns", ()))
        return is_within and isinstance(move, (TakeBack, *self.kinds_of_move))

    def named(self, entry: str) -> str:
        """An entry with its low half first, unless its way round matters."""
        tile = tile_of(entry)
        return tile_name(low_first(tile)) if tile and not self.end_to_end else entry

    def plain(self, position: P) -> P:
        """The position with every entry `named`, so that equal positions compare equal."""
        for k, pile in enumerate(position.piles):
            position = position.with_pile(k, tuple(map(self.named, pile)))
        return position

    def dealt_before(self, position: P, k: int) -> int:
        """How many tiles of the shuffled set come before the first place of a pile."""
        return sum(map(len, self.opening().piles[:k]))

    def corrected(self, k: int) -> str:
        """A sentence that tells of a correction to a pile."""
        return say("Corrected column {column}.", column=k + 1)
