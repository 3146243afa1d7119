"""One seat of a saved game, kept up with a camera while phones may change it too."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field

from companion import following
from companion.following.sightings import Event, Sighting
from companion.live.calibration import Calibration, Size, size_of
from companion.live.saved import Saved
from companion.live.watcher import Watcher
from companion.reading.results import Outline, Place, Question
from companion.rules import (
    UNKNOWN,
    Columns,
    CompanionError,
    Drawn,
    Position,
    Square,
    problems,
    say,
    solitaire,
)
from companion.table import News, Seat, Table, outcome
from companion.vision.photo import Photo, Pixels

OVER_PAUSE = 1.0
_COMPLAINTS = ("illegal", "unclear")
_COMMITTING = ("started", "unchanged", "drawn", "moved", "taken-back", "asked")


@dataclass(frozen=True)
class Scene:
    """What there is to draw over the live picture. Places are those of the seat's position."""

    version: int
    calibration: Calibration
    event: Event | None = None
    size: Size | None = None
    outlines: Mapping[Place, Outline] = field(default_factory=dict)
    drawn_outline: Outline | None = None
    over: bool = False
    pause: float = 0.0


class Session:
    """Frames may come from any thread. `scene` can be read at any time, without waiting."""

    def __init__(self, table: Table, game_id: str, seat: int, camera: str, saved: Saved) -> None:
        self.game_id, self.seat, self.camera = game_id, seat, camera
        self._table, self._game = table, table.game(game_id)
        if seat >= len(self._game.state.seats):
            raise CompanionError("not-found", say("There is no such player."))
        self._lock = threading.Lock()
        self._frame: Pixels | None = None
        self._complaint: Event | None = None
        self._complaint_questions: tuple[Question, ...] = ()
        self.calibrate(saved)

    def calibrate(self, saved: Saved) -> None:
        """Go on from the game as it stands, with this camera's calibration and the set in use."""
        with self._lock:
            self._calibration, self._known_set = saved.camera(self.camera), saved.known_set()
            self._start()
            self._publish()

    def feed(self, frame: Pixels, seconds: float) -> Scene:
        with self._lock:
            self._catch_up()
            self._frame = frame
            if not self._is_over() and (sighting := self._watcher.feed(frame, seconds)):
                try:
                    if self._catch_up():  # during the look, which so judged an old position
                        self._watcher.look_again()
                    else:
                        self._record(sighting)
                except CompanionError:
                    # What could not be saved must be seen again, or the game would lose it.
                    self._start()
                    self._publish()
                    raise
            self._publish()
            return self.scene

    def picture(self) -> Photo:
        """The latest frame as the reader gets it, to be read afresh, like any photo."""
        with self._lock:
            if self._frame is None:
                raise CompanionError("not-found", say("Waiting for the camera’s picture…"))
            return Photo.from_array(self._calibration.prepare(self._frame))

    @property
    def _seat(self) -> Seat:
        return self._game.state.seats[self.seat]

    def _start(self) -> None:
        setup, position = self._game.setup, self._seat.position
        self._follower = following.Follower(
            position.game,
            setup.rules,
            position=None if _is_blank(position) else position,
            sets=setup.sets,
            side=self._calibration.side,
            known_set=self._known_set,
        )
        self._watcher = Watcher(self._follower, self._calibration)
        self._followed = self._follower.position
        self._event: Event | None = None
        self._outlines: Mapping[Place, Outline] = {}
        self._drawn_outline: Outline | None = None

    def _catch_up(self) -> bool:
        """Take in corrections, undos and answers. Tells whether there were any."""
        if self._table.version(self.game_id) == self._game.version:
            return False
        before, game = self._seat, self._table.game(self.game_id)
        if self.seat >= len(game.state.seats):
            raise CompanionError("not-found", say("There is no such player."))
        self._game, now = game, game.state.seats[self.seat]
        if (now.position, now.questions) == (before.position, before.questions):
            return False
        if _is_blank(now.position):
            self._start()
            return True
        self._adopt(now.position)
        # After an undo the table still shows the move: only a change to it is worth a look.
        if not (self._event and self._event.kind in _COMMITTING and self._outlines):
            self._watcher.look_again()
        return True

    def _adopt(self, position: Position) -> None:
        self._follower.adopt(position)
        self._followed = position

    def _is_over(self) -> bool:
        """Clearing the table afterwards must not take the game apart."""
        setup, seat = self._game.setup, self._seat
        if self._game.state.ended:
            return True
        if isinstance(seat.position, Columns):
            return solitaire.is_won(seat.position)
        complete = setup.mode != "results" or len(seat.square.cells) == 25
        waits_for_a_die = any(p.code == "no-value" for p in problems(seat.position, setup.rules))
        return complete and outcome.is_done(setup, seat) and not waits_for_a_die

    def _record(self, sighting: Sighting) -> None:
        event, reading = sighting.event, sighting.reading
        if not (sighting.settled or sighting.steps):
            return
        self._event = event
        if event.kind in _COMPLAINTS:
            self._complain(sighting)
        if event.kind not in _COMMITTING or reading is None:
            return
        seen = sighting.steps or (() if reading.position == self._followed else (reading.position,))
        positions = [position for position in seen if self._counts(position)]
        self._followed = reading.position
        questions = sighting.questions or (() if self._complaint_questions else None)
        news = News((event.message,)) if event.kind in ("started", "asked") else None
        if self._complaint and not positions:
            news = news or News((say("The table matches the game again."),), "good")
        if event.kind == "taken-back" and positions:
            self._game = self._table.take_back(self.game_id, positions.pop(), self.seat)
            positions = []
        if positions or news or questions not in (None, self._seat.questions):
            self._game = self._table.follow(self.game_id, positions, self.seat, news, questions)
        self._complaint, self._complaint_questions = None, ()
        known = self._seat.position
        if _drawn(known) != _drawn(reading.position):  # it is called or picked, not seen
            self._adopt(known)
        if reading.outlines:
            self._outlines = {self._seat.on_table(at): o for at, o in reading.outlines.items()}
            self._drawn_outline = reading.drawn_outline

    def _complain(self, sighting: Sighting) -> None:
        """An unclear view comes and goes, and is not worth every phone's attention."""
        event, questions = sighting.event, sighting.questions
        is_new = (event, questions) != (self._complaint, self._complaint_questions)
        if is_new and (event.kind == "illegal" or questions):
            news = News((event.message,), "warning")
            asked = questions or (() if self._complaint_questions else None)
            self._game = self._table.follow(self.game_id, [], self.seat, news, asked)
            self._complaint, self._complaint_questions = event, questions

    def _counts(self, position: Position) -> bool:
        """Among several players, a tile beside the square is stock, unless it is being called."""
        mode, known = self._game.setup.mode, self._seat.position
        if not (isinstance(position, Square) and isinstance(known, Square)) or mode == "solo":
            return True
        is_called = mode == "same-tile" and self.seat == 0 and known.drawn is None
        return is_called or position.cells != known.cells

    def _publish(self) -> None:
        over = self._is_over()
        self.scene = Scene(
            self._game.version,
            self._calibration,
            self._event,
            None if self._frame is None else size_of(self._frame),
            {self._seat.in_position(at): outline for at, outline in self._outlines.items()},
            self._drawn_outline,
            over,
            OVER_PAUSE if over else self._watcher.pause(),
        )


def _drawn(position: Position) -> Drawn | None:
    return position.drawn if isinstance(position, Square) else None


def _is_blank(position: Position) -> bool:
    """As in a new game, of which nothing has been seen or told."""
    if isinstance(position, Columns):
        return all(column[-1:] == (UNKNOWN,) for column in position.columns)
    return not any(position.cells.values()) and not position.tiles
