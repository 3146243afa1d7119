"""When to look: once the table is still, and then not until it has changed."""

import math
from dataclasses import replace
from functools import partial
from typing import Protocol

import cv2
import numpy as np

from companion.following.record import Record
from companion.following.verdict import Verdict
from companion.live.calibration import Calibration, size_of
from companion.live.stillness import Glance, Mask
from companion.vision.photo import Photo, Pixels

STILL_SECONDS = 0.3
"""How long the table must stand still before it is read: longer than a hand pauses in the air."""
BUSY_PAUSE, IDLE_PAUSE = 0.07, 0.25
"""Seconds between frames while something moves, and while nothing does."""
RESTLESS_SECONDS = 3.0
"""How long movement away from the tiles, such as the player's own, may hold up a look."""
MOVING_CELLS = 12
"""Fewer changed cells are no movement, so that one blinking speck cannot hold up the game."""
RECHECK_SECONDS = 1.0
"""How often a still table is searched for a change that small."""
_ROUNDING = 1e-6


class Onlooker(Protocol):
    """What a watcher needs of `companion.following.Follower`."""

    def look(self, photo: Photo, record: Record) -> Verdict: ...

    def disturb(self) -> None: ...


class _Calm:
    """For how long part of the picture has stood still.

    Frames are compared with the first of the still spell, not the last, so a slow drift adds up.
    """

    def __init__(self, glance: Glance, seconds: float) -> None:
        self.glance, self.since = glance, seconds

    def has_lasted(self, seconds: float) -> bool:
        return seconds - self.since >= STILL_SECONDS - _ROUNDING


class Watcher:
    """Feeds a follower the frames that are worth reading. Time is the frames' own."""

    def __init__(self, follower: Onlooker, calibration: Calibration | None = None) -> None:
        self.follower = follower
        self.calibration = calibration or Calibration()
        self.busy = True
        """Whether something moves or awaits a look. If not, fewer frames a second will do."""
        self._seen: Verdict | None = None
        self._tiles_area: Mask | None = None
        self._calm: tuple[_Calm, _Calm] | None = None
        self._latest = self._last_calm = self._last_look = self._last_check = -math.inf
        self._looked_at: Glance | None = None

    def pause(self) -> float:
        """The seconds after which the next frame is wanted."""
        return BUSY_PAUSE if self.busy else IDLE_PAUSE

    def look_again(self) -> None:
        """Have the table read though it has not changed, as after a correction."""
        self._looked_at, self.busy = None, True

    def feed(self, frame: Pixels, seconds: float, record: Record) -> Verdict | None:
        """Take the next BGR frame. A verdict's outlines are fractions of that frame."""
        glance = Glance.of(self.calibration.watched(frame))
        tiles, everything = self._track(glance, seconds)
        self.busy = True
        all_still = everything.has_lasted(seconds)
        if all_still:
            self._last_calm = seconds
        restless = seconds - self._last_calm >= RESTLESS_SECONDS
        if not (all_still or (restless and tiles.has_lasted(seconds))):
            return None
        if not self._is_news(glance, seconds, all_still):
            self.busy = False
            return None

        verdict = self._look(frame, record)
        self._last_look = self._last_check = seconds
        self._looked_at = glance if verdict.settled else None
        return verdict

    def take(self, picture: Pixels, record: Record) -> Verdict:
        """Read a picture that is a settled view by itself, such as one of a folder."""
        self.follower.disturb()
        while not (verdict := self._look(picture, record)).settled:
            pass
        return verdict

    def _track(self, glance: Glance, seconds: float) -> tuple[_Calm, _Calm]:
        """The still spells of the tiles' surroundings, and of the whole watched part."""
        clock_restarted, self._latest = seconds < self._latest, seconds
        if self._calm is None or clock_restarted:
            self._last_calm = self._last_look = seconds
            self._last_check = -math.inf
            tiles = everything = _Calm(glance, seconds)
        else:
            tiles, everything = self._calm
            moved = glance.changes_since(everything.glance)
            if np.count_nonzero(moved) < MOVING_CELLS:
                return self._calm
            if tiles is not everything:
                moved = glance.changes_since(tiles.glance)
            everything = _Calm(glance, seconds)
            if np.count_nonzero(moved & self._around_tiles(glance)) >= MOVING_CELLS:
                tiles = everything
        self._calm = tiles, everything
        # Movement elsewhere must not drop the frames that a look in spite of it is pooling.
        if tiles is everything or seconds - self._last_calm < RESTLESS_SECONDS:
            self.follower.disturb()
        return self._calm

    def _is_news(self, glance: Glance, seconds: float, all_still: bool) -> bool:
        if self._looked_at is None:
            return True
        unmoved = self._calm is not None and self._calm[1].since < self._last_check
        if unmoved and seconds - self._last_check < RECHECK_SECONDS - _ROUNDING:
            return False
        self._last_check = seconds
        changed = glance.changes_since(self._looked_at)
        if not all_still and seconds - self._last_look < RESTLESS_SECONDS:
            changed &= self._around_tiles(glance)
        if not changed.any():
            return False
        self.follower.disturb()
        return True

    def _look(self, frame: Pixels, record: Record) -> Verdict:
        verdict = self.follower.look(Photo.from_array(self.calibration.prepare(frame)), record)
        if not verdict.outlines:
            return verdict
        on_frame = partial(self.calibration.to_frame, size=size_of(frame))
        outlines = {place: on_frame(outline) for place, outline in verdict.outlines.items()}
        drawn = verdict.drawn_outline and on_frame(verdict.drawn_outline)
        self._seen, self._tiles_area = (
            replace(verdict, outlines=outlines, drawn_outline=drawn),
            None,
        )
        return self._seen

    def _around_tiles(self, glance: Glance) -> Mask:
        """The cells on and near the game. Until one is seen, the middle of the watched part."""
        if self._tiles_area is None or self._tiles_area.shape != glance.shape:
            corners = np.array([(0.25, 0.25), (0.75, 0.25), (0.75, 0.75), (0.25, 0.75)])
            if self._seen:
                outlines = [*self._seen.outlines.values(), self._seen.drawn_outline or ()]
                low, high = np.reshape(self.calibration.view.region, (2, 2))
                corners = (np.array([p for line in outlines for p in line]) - low) / (high - low)
            cells = (np.clip(corners, -1, 2) * glance.shape[::-1]).astype(np.int32)
            hull, area = cv2.convexHull(cells), np.zeros(glance.shape, np.uint8)
            cv2.fillConvexPoly(area, hull, 1)
            cv2.polylines(area, [hull], True, 1, thickness=max(glance.shape) // 8 + 1)
            self._tiles_area = area > 0
        return self._tiles_area
