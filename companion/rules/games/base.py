"""What every game can say of itself. The other layers know a game through this alone."""

from collections.abc import Mapping, Sequence
from typing import Literal, Protocol, TypeVar

from companion.rules.errors import CompanionError
from companion.rules.options import Option, Rules
from companion.rules.positions import Layout, Problem

P = TypeVar("P")
M = TypeVar("M")

Status = Literal["playing", "finished", "won", "lost"]
"""A game for points is `finished`, and a solitaire is `won` or `lost`."""


class Game(Protocol[P, M]):
    """Rules and words for positions of type P and moves of type M. A game holds no state."""

    name: str
    title: str
    aliases: tuple[str, ...]
    """Other words by which a typed position may name the game."""
    layouts: tuple[Layout, ...]
    """The ways in which it may lie on a table. The page draws it in the first."""
    options: tuple[Option, ...] = ()
    modes: tuple[str, ...] = ("solo",)
    """The ways in which one or several people can play it."""

    def opening(self, sets: int = 1) -> P:
        """The position before chance has dealt or rolled anything."""

    def chances(self, position: P, rules: Rules = frozenset()) -> Mapping[M, float]:
        """What chance may do next, and how likely each is. Empty if it is the player's turn."""

    def legal_moves(self, position: P, rules: Rules = frozenset()) -> Sequence[M]:
        """Every move that the player may make."""

    def why_not(self, position: P, move: M, rules: Rules = frozenset()) -> str | None:
        """Why a move of the player or of chance cannot be made, or None if it can."""

    def apply(self, position: P, move: M) -> P:
        """The position after a move, legal or not."""

    def problems(self, position: P, rules: Rules = frozenset()) -> tuple[Problem, ...]:
        """Each rule that a position breaks. A legal one, finished or not, has none."""

    def status(self, position: P, rules: Rules = frozenset()) -> Status:
        """Whether the game goes on. It is `lost` only where that is proved."""

    def describe(self, position: P, move: M) -> str:
        """A sentence that tells of a move which was made in this position."""

    def score(self, position: P, rules: Rules = frozenset()) -> int | None:
        """The points so far, or None in a game without points."""
        return None

    def play(self, position: P, move: M, rules: Rules = frozenset()) -> P:
        """The position after a legal move. An illegal one raises `CompanionError`."""
        if reason := self.why_not(position, move, rules):
            raise CompanionError("illegal-move", reason)
        return self.apply(position, move)
