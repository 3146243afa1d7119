"""What the follower needs of the code for one kind of game."""

from typing import Protocol

from companion.following.sightings import Event, Sighting
from companion.rules import Position, say
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.pyramid import Pyramid
from companion.vision.regions import SearchRegion

CLEAR, ENOUGH = 4.0, 1.0
"""By how much an explanation must beat the next: at first sight, and once frames are pooled."""


class Tracker(Protocol):
    patches: Array
    """Where the game's pieces were last seen."""

    @property
    def position(self) -> Position | None: ...

    @property
    def is_crowded(self) -> bool:
        """Whether pieces stand in front of each other, so that every look should be thorough."""

    def adopt(self, position: Position) -> None: ...

    def search_region(self, pyramid: Pyramid) -> SearchRegion:
        """Where to look next, going by `patches`."""

    def forget_frames(self) -> None: ...

    def judge(self, detections: Detections, last: bool) -> Sighting:
        """With `last`, no further frame of this view will come."""


def unchanged() -> Event:
    return Event("unchanged", say("Nothing has changed."))


def started() -> Event:
    return Event("started", say("The game is being followed."))


def hand_in_view() -> Sighting:
    return Sighting(Event("hand", say("Waiting for the hand to leave the table.")))


def unclear(last: bool) -> Sighting:
    message = say(
        "The table is hard to make out. Lay the pieces straight and in full view, or on the page "
        "correct the game or read the table afresh."
    )
    return Sighting(Event("unclear", message), settled=last)
