"""The cameras that follow one server's games: browsers' own, and the one on the laptop."""

import logging
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from companion.live.camera import Camera, Frame, camera_name
from companion.live.saved import CalibrationFile
from companion.live.session import Session, not_following
from companion.rules import CompanionError, say
from companion.table import Table

MOST_SESSIONS = 12


class Sessions:
    """A seat has one camera at a time: the latest to start. Each start is named by a ticket."""

    def __init__(self, table: Table, file: CalibrationFile) -> None:
        self.file = file
        self.laptop: Camera | None = None
        self.laptop_trouble: CompanionError | None = None
        self._table = table
        self._by_ticket: dict[str, Session] = {}
        self._laptop_ticket: str | None = None
        self._lock = threading.Lock()
        self._laptop_wanted = threading.Event()

    def start(self, game_id: str, seat: int, camera: str | None) -> str:
        """`camera` names a browser's. None is the laptop's, which then leaves any other game."""
        name = camera if camera is not None else camera_name(self.laptop_camera().number)
        with self._lock:
            saved = self.file.load()
            session = Session(self._table, game_id, seat, name, saved)
            for other in self._by_ticket.values():
                other.rest_if_idle(saved)
            kept = [
                (ticket, other)
                for ticket, other in self._by_ticket.items()
                if (other.game_id, other.seat) != (game_id, seat)
                and (camera is not None or ticket != self._laptop_ticket)
            ]
            ticket = secrets.token_hex(8)
            self._by_ticket = dict([*kept[1 - MOST_SESSIONS :], (ticket, session)])
            if camera is None:
                self._laptop_ticket, self.laptop_trouble = ticket, None
                self._laptop_wanted.set()
        return ticket

    def stop(self, ticket: str) -> None:
        with self._lock:
            self._by_ticket = {key: s for key, s in self._by_ticket.items() if key != ticket}

    def session(self, game_id: str, seat: int, ticket: str) -> Session:
        sessions = self._by_ticket
        seated = {key: s for key, s in sessions.items() if (s.game_id, s.seat) == (game_id, seat)}
        if ticket in seated:
            return seated[ticket]
        if seated:
            raise CompanionError("conflict", say("Another camera has taken over this game."))
        raise not_following()

    def laptop_ticket(self, game_id: str, seat: int) -> str | None:
        """With this, a phone joins in watching."""
        ticket = self._laptop_ticket
        session = self._by_ticket.get(ticket or "")
        return ticket if session and (session.game_id, session.seat) == (game_id, seat) else None

    def laptop_camera(self) -> Camera:
        if self.laptop is None:
            message = say("To use the laptop’s camera from here, start it with: serve --camera 0")
            raise CompanionError("not-found", message)
        return self.laptop

    def recalibrate(self) -> None:
        saved = self.file.load()
        for session in self._by_ticket.values():
            session.calibrate(saved)

    @contextmanager
    def with_laptop_camera(self, number: int) -> Iterator[Camera]:
        """Follow by that camera in a thread, whether or not any page is open."""
        with Camera(number) as camera:
            self.laptop = camera
            thread = threading.Thread(target=self._follow_laptop, args=(camera,), daemon=True)
            thread.start()
            try:
                yield camera
            finally:
                self.laptop = None
                self._laptop_wanted.set()
        thread.join()

    def _laptop_session(self) -> Session | None:
        return self._by_ticket.get(self._laptop_ticket or "")

    def _follow_laptop(self, camera: Camera) -> None:
        def pause() -> float:
            return session.scene.pause if (session := self._laptop_session()) else 0

        for frame in camera.frames(pause):
            self._laptop_wanted.clear()
            if self.laptop is None:
                return
            if not (session := self._laptop_session()):
                self._laptop_wanted.wait()
            elif isinstance(frame, Frame):
                self._feed(session, frame)

    def _feed(self, session: Session, frame: Frame) -> None:
        try:
            if session.feed(frame.pixels, frame.seconds).verdict:
                self.laptop_trouble = None
        except CompanionError as error:
            self.laptop_trouble = error
            if error.code in ("not-found", "not-following"):
                self.stop(self.laptop_ticket(session.game_id, session.seat) or "")
        except Exception:  # one bad frame must not end the evening
            logging.getLogger(__name__).exception("A frame could not be followed.")
