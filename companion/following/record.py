"""What is known of one player's game before a picture is looked at."""

from dataclasses import dataclass

from companion.reading.results import Choice, Doubt
from companion.rules import AnyGame, Drawn, Place, Position, Rules, game_of


@dataclass(frozen=True)
class Fix:
    """A player's word against the camera's: `true` lies at a place where `seen` was read.

    In a square these are a cell's values, or with no place the drawn tile's names. In columns they
    are entries such as "3-4", or a column's counts of backs. None is nothing at all.
    """

    at: Place | None
    true: int | str | None
    seen: int | str | None


@dataclass(frozen=True)
class Record:
    """Places are those of `position`. A photo and a camera's frame are judged against the same."""

    position: Position
    rules: Rules = frozenset()
    sets: int = 1
    moves: int = 0
    """How many moves have been recorded since the position was first read."""
    earlier: tuple[Position, ...] = ()
    """The positions to which the last few moves could be taken back, the latest first."""
    doubts: tuple[Doubt, ...] = ()
    fixes: tuple[Fix, ...] = ()
    open_choices: tuple[Choice, ...] = ()
    """What was asked about or offered, and may yet turn out to have happened."""
    undone: Position | None = None
    """How the table lay when a move was undone on the page, until it is seen to be put back."""
    held: tuple[Drawn, ...] = ()
    """The tiles that the player is to lay, in order."""
    draws: bool = True
    """Whether a tile beside the square is this player's next, and not stock."""
    is_alone: bool = True
    """Whether nobody else lays the tile that this player draws."""
    is_over: bool = False

    @property
    def game(self) -> AnyGame:
        return game_of(self.position)

    @property
    def is_blank(self) -> bool:
        """Whether nothing of the game has been seen or told yet."""
        return bool(self.position.contents == self.game.opening().contents)
