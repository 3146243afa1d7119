"""The game as known, kept up with the table."""

from dataclasses import replace

from companion.following.columns import ColumnsTracker
from companion.following.hands import hand_covers, overlook_table, shades
from companion.following.sightings import Event, Sighting
from companion.following.squares import SquareTracker
from companion.following.tracker import Tracker, hand_in_view
from companion.reading import retake
from companion.reading.columns.reader import suited_to_columns
from companion.reading.known_sets import KnownSet
from companion.reading.results import Reading
from companion.rules import CompanionError, Position, Rules, problems, say
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.photo import Photo

MOST_LOOKS = 3
"""Frames of one still table that are pooled before a close call is made, or given up."""


class Follower:
    """`side` is where the player sits in the picture: "bottom", "top", "left" or "right"."""

    def __init__(
        self,
        game: str,
        rules: Rules = frozenset(),
        *,
        position: Position | None = None,
        sets: int = 1,
        side: str | None = None,
        known_set: KnownSet | None = None,
    ) -> None:
        self._game, self._rules = game, rules
        self._tracker: Tracker = (
            SquareTracker(rules, sets, side)
            if game == "domingo"
            else ColumnsTracker(game, rules, side)
        )
        self._adapter = known_set.adapter if known_set else None
        self._reading: Reading | None = None
        self._picture_size: tuple[int, int] | None = None
        self._shades: Array | None = None
        self._looks, self._lost = 0, True
        if position is not None:
            self.adopt(position)

    @property
    def position(self) -> Position | None:
        return self._tracker.position

    def adopt(self, position: Position) -> None:
        """Take the player's word for the game: a correction, an undo or an answer."""
        self._tracker.adopt(position)
        self._reading = Reading(position, problems(position, self._rules))
        self.disturb()

    def disturb(self) -> None:
        """The picture has moved, so that earlier frames say nothing of the next."""
        self._looks = 0
        self._tracker.forget_frames()

    def look(self, photo: Photo) -> Sighting:
        """Judge a still view. While the answer is not `settled`, another frame may change it."""
        if photo.size != self._picture_size:
            self._picture_size, self._lost = photo.size, True
        self._looks += 1
        detections = self._detections(photo)
        overlook_table(detections, self._shades)
        sighting = self._judge(detections)
        if sighting.reading:
            self._shades = shades(detections)
        if sighting.event.kind != "hand":
            # The second look of an unclear view is a closer one, and only the third starts anew.
            unclear = sighting.event.kind == "unclear" and self._looks > 1
            self._lost = unclear or sighting.event.kind == "waiting"
        if sighting.settled:
            self.disturb()
        self._reading = sighting.reading or self._reading
        return replace(sighting, reading=self._reading)

    def _detections(self, photo: Photo) -> Detections:
        thorough = self._tracker.is_crowded or self._looks > 1
        if not self._lost and len(self._tracker.patches):
            return Detections(photo, self._tracker.search_region, self._adapter, thorough)
        if self._game == "domingo":
            return Detections(photo, None, self._adapter, thorough)
        return suited_to_columns(Detections(photo, adapter=self._adapter))

    def _judge(self, detections: Detections) -> Sighting:
        try:
            retake.refuse_if_black(detections)
            if self.position is None:
                retake.refuse_larger_sets(detections)
        except CompanionError as error:
            return Sighting(Event("unclear" if self.position else "waiting", error.message))
        if hand_covers(detections, self._tracker.patches):
            return hand_in_view()
        sighting = self._tracker.judge(detections, last=self._looks >= MOST_LOOKS)
        if self.position is None and sighting.event.kind == "unclear":
            message = say("The pieces are hard to make out. Try more light, or a higher camera.")
            return replace(sighting, event=Event("waiting", message))
        return sighting
