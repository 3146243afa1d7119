"""One seat of a saved game, kept up with a camera while phones may change it too."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from time import monotonic

from companion import following
from companion.following.verdict import Verdict
from companion.live.calibration import Calibration, Size, size_of
from companion.live.saved import Saved
from companion.live.watcher import Watcher
from companion.reading.results import Outline
from companion.rules import CompanionError, Place, say
from companion.table import SavedGame, Table, outcome
from companion.vision.photo import Photo, Pixels

OVER_PAUSE = 1.0
"""Seconds between frames once the game is over."""
IDLE_SECONDS = 15.0
"""A camera that sends no frame for so long has gone. If it comes back, it finds the game anew."""


def not_following() -> CompanionError:
    return CompanionError("not-following", say("The camera was stopped. Press Start to go on."))


@dataclass(frozen=True)
class Scene:
    """What there is to draw over the live picture. Places are those of the seat's position."""

    version: int
    calibration: Calibration
    verdict: Verdict | None = None
    size: Size | None = None
    outlines: Mapping[Place, Outline] = field(default_factory=dict)
    drawn_outline: Outline | None = None
    over: bool = False
    pause: float = 0.0


class Session:
    """Frames may come from any thread. `scene` can be read at any time, without waiting."""

    def __init__(self, table: Table, game_id: str, seat: int, camera: str, saved: Saved) -> None:
        self.game_id, self.seat, self.camera = game_id, seat, camera
        self._table = table
        game = table.game(game_id)
        if seat >= len(game.state.seats):
            raise CompanionError("not-found", say("There is no such player."))
        self._player = game.state.seats[seat].key
        self._hold(game)
        self._lock = threading.Lock()
        self._frame: Pixels | None = None
        self._fed_at = monotonic()
        self.calibrate(saved)

    def calibrate(self, saved: Saved) -> None:
        """Go on from the game as it stands, with this camera's calibration and the set in use."""
        with self._lock:
            calibration = saved.camera(self.camera)
            follower = following.Follower(self._record.game, calibration.side, saved.known_set())
            self._watcher = Watcher(follower, calibration)
            self._verdict: Verdict | None = None
            self._outlines: Mapping[Place, Outline] = {}
            self._drawn_outline: Outline | None = None
            self._publish()

    def rest_if_idle(self, saved: Saved) -> None:
        """Let go of the pictures of a camera that has gone without a word, as in a closed tab."""
        if self._frame is not None and monotonic() - self._fed_at > IDLE_SECONDS:
            self._frame = None
            self.calibrate(saved)

    def feed(self, frame: Pixels, seconds: float) -> Scene:
        with self._lock:
            self._catch_up()
            self._frame, self._fed_at = frame, monotonic()
            # Clearing the table afterwards must not take the game apart.
            verdict = None if self._is_over else self._watcher.feed(frame, seconds, self._record)
            if verdict and verdict.settled:
                self._take(verdict)
            self._publish()
            return self.scene

    def picture(self) -> Photo:
        """The latest frame as the reader gets it, to be read afresh, like any photo."""
        with self._lock:
            if self._frame is None:
                raise CompanionError("not-found", say("Waiting for the camera’s picture…"))
            return Photo.from_array(self._watcher.calibration.prepare(self._frame))

    def _hold(self, game: SavedGame) -> None:
        # When a player leaves, the seats after theirs move up.
        if self._player not in (seat.key for seat in game.state.seats[self.seat :][:1]):
            raise not_following()
        self._game, self._record = game, self._table.record(game, self.seat)
        self._is_over = game.state.ended or outcome.is_settled(
            game.setup, game.state.seats[self.seat]
        )

    def _catch_up(self) -> None:
        """Take in what was tapped on a page, and look again if that has changed the position."""
        if self._table.version(self.game_id) != self._game.version:
            before = self._record.position
            self._hold(self._table.game(self.game_id))
            if self._record.position != before:
                self._watcher.look_again()

    def _take(self, verdict: Verdict) -> None:
        shown = None
        try:
            shown = self._table.take(self.game_id, self.seat, self._record, verdict)
        finally:
            # What was judged on an old record, or could not be saved, must be seen again.
            if shown is None:
                self._watcher.look_again()
        if shown is None:
            return
        self._hold(shown.game)
        offer = shown.game.state.seats[self.seat].offer
        # The round may have refused moves that the picture and the rules allow.
        self._verdict = Verdict("illegal", offer.reason) if offer and verdict.matches else verdict
        if shown.outlines and not offer:
            self._outlines, self._drawn_outline = shown.outlines, verdict.drawn_outline

    def _publish(self) -> None:
        seat = self._game.state.seats[self.seat]
        self.scene = Scene(
            self._game.version,
            self._watcher.calibration,
            self._verdict,
            None if self._frame is None else size_of(self._frame),
            {seat.in_position(at): outline for at, outline in self._outlines.items()},
            self._drawn_outline,
            self._is_over,
            OVER_PAUSE if self._is_over else self._watcher.pause(),
        )
