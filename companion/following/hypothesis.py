"""What may have happened between two views, and how likely each thing is before looking.

Every cost in following is minus the natural logarithm of a chance, so that costs add up: 2.3 is
one in ten, and 4.6 one in a hundred. Evidence counts from the best reading of each place.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from companion.following.record import Record
from companion.reading.results import Doubt, Outline, Reading
from companion.rules import AnyMove, Place, Position
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.pyramid import Pyramid
from companion.vision.regions import SearchRegion


class Pace(NamedTuple):
    """The cost of one move between two views, and of each further one."""

    first: float
    further: float


CAMERA = Pace(2.0, 4.5)
"""About eight moves are legal at a time, and a camera misses the pause after one in twelve."""
PHOTOS = Pace(2.0, 2.6)
"""Between two photos, half of all runs of moves go on for another."""
ILLEGAL = 3.0
"""On top of a move's own cost: one move in twenty breaks a rule."""
TAKE_BACK = 3.0
"""Each move that is taken back."""
OPEN_CHOICE = 2.0
"""Play has gone on from a choice that was left unanswered, or from a table that was on offer."""
MISREAD = 5.5
"""The most that one half can say against what is known to lie there, as a speck adds a pip."""
WAS_MISREAD = 7.0
"""A half is wrong in the record. It is above `MISREAD`, so that one view raises only a doubt."""
WAS_DOUBTED = 1.2
"""A place that is in doubt turns out to be one of its other candidates."""
WINDOW = 4.5
"""Accounts that cost this much more than the best decide nothing, and are not looked for."""


@dataclass(frozen=True)
class Hypothesis:
    """One account of a view: the `moves` that lead from the record to `end`."""

    cost: float
    explains: bool
    """Whether it leaves so little of the view unexplained that the view may be of use at all."""
    moves: tuple[AnyMove, ...]
    end: Position
    shape: Hashable
    """Where each piece lies. Two accounts of one shape differ only in what the pieces show."""
    objection: str | None = None
    """The rule that the moves break."""
    is_plain: bool = True
    """Whether each piece that has moved is read where it lies, and not merely not ruled out."""
    view: Any = field(default=None, compare=False, repr=False)
    """The evidence that it was weighed by, which only its own tracker reads."""


@dataclass(frozen=True)
class Sight:
    """What a view shows of a position, once it is settled which position that is."""

    outlines: dict[Place, Outline]
    confirmed: frozenset[Place] = frozenset()
    is_cut_off: bool = False
    draws: tuple[AnyMove, ...] = ()
    """The drawing of a tile that lies beside the square, and the rolls of its dice."""
    doubts: tuple[Doubt, ...] = ()
    drawn_outline: Outline | None = None


class Tracker(Protocol):
    """One layout's share of following: it proposes hypotheses, and remembers where pieces lay."""

    invitation: str
    """What a camera that sees no game yet asks the player to do."""
    patches: Array
    """Where the game's pieces were last seen. Before any view there are none."""

    @property
    def is_crowded(self) -> bool:
        """Whether pieces stand in front of each other, so that every look must be a close one."""
        return False

    def shows_side(self, record: Record) -> bool:
        """Whether the way in which the pieces lie tells where the player sits."""
        return False

    def can_start(self, reading: Reading) -> bool:
        """Whether a camera may start a game from this sound reading."""
        return True

    def search_region(self, pyramid: Pyramid) -> SearchRegion:
        """Where to look next, going by `patches`."""

    def propose(self, detections: Detections, record: Record, pace: Pace) -> list[Hypothesis]:
        """The likely accounts of a view, each with another end."""

    def sight(self, detections: Detections, record: Record, account: Hypothesis) -> Sight:
        """What the view shows, if this account of it is true."""

    def remember(self, detections: Detections, record: Record, account: Hypothesis) -> None:
        """Keep the view as the one that the next is compared with."""

    def doubt(self, position: Position, place: Place, others: Sequence[str | None]) -> Doubt:
        """A doubt about a place, with the other things that may lie there."""

    def as_it_is(self, record: Record, reading: Reading) -> tuple[Reading, bool]:
        """A fresh reading with what the record adds to it, and whether it is of the same game."""
