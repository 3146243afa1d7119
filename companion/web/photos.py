"""Photos: taken in, read one at a time, and held in memory while their game is played."""

import itertools
import logging
import shutil
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, TYPE_CHECKING, Any, Protocol, TypeVar, cast

from flask import request

from companion import libraries
from companion.following.record import Record
from companion.following.verdict import Verdict
from companion.reading.results import Outline, Pieces, Place, Reading
from companion.rules import CompanionError, Rules, say

if TYPE_CHECKING:
    from companion.vision.photo import Photo

T = TypeVar("T")

MOST_HELD = 24
HELD_SECONDS = 3 * 3600
_SMALL_FILE = 4_000_000
# One thread decodes and reads for all, so that eight large photos cost the memory of one.
_WORKER = ThreadPoolExecutor(1, thread_name_prefix="reader")
_SERIALS = itertools.count(time.time_ns() // 1_000_000)


class PhotoReader(Protocol):
    """What the routes need of `companion.following.photos`."""

    def see(self, photo: "Photo", highest: int, known_set: Any, /) -> Pieces: ...
    def read(
        self, photo: "Photo", game: str | None, rules: Rules, sets: int, known_set: Any, /
    ) -> Reading: ...
    def begin_with(self, reading: Reading, record: Record, /) -> Verdict: ...
    def judge(self, photo: "Photo", record: Record, known_set: Any, /) -> Verdict: ...
    def warm_up(self) -> None: ...


@dataclass(frozen=True)
class Shot:
    """A photo that has been read. `preview` is a small upright JPEG."""

    preview: bytes
    size: tuple[int, int]
    source: bytes
    outlines: Mapping[Place, Outline] = field(default_factory=dict)
    """By table place."""
    contents: Mapping[Place, str] = field(default_factory=dict)
    """What was read at those places."""
    drawn_outline: Outline | None = None
    moves: int = 0
    """How many the seat had made. After more, a solitaire no longer lies as in the photo."""
    player: str = ""
    """The key of the seat, which is another's once a player has left."""
    serial: int = field(default_factory=lambda: next(_SERIALS))
    taken: float = field(default_factory=time.monotonic)

    @classmethod
    def of(cls, photo: "Photo", data: bytes) -> "Shot":
        from companion.vision.photo import CLOSE_LOOK, FIRST_LOOK

        source = data if len(data) <= _SMALL_FILE else as_jpeg(photo, CLOSE_LOOK, 95)
        return cls(as_jpeg(photo, FIRST_LOOK, 80), photo.size, source)


def opened(data: bytes) -> "Photo":
    from companion.vision.photo import open_photo

    return open_photo(data)


class Photos:
    """Reads photos with the set that the player has taught, which is saved in `folder`."""

    def __init__(self, folder: Path, reader: PhotoReader | None = None) -> None:
        self._folder, self._reader = folder, reader
        self._held: OrderedDict[tuple[str, int], Shot] = OrderedDict()
        self._lock = threading.Lock()

    @property
    def reader(self) -> PhotoReader:
        return self._reader or cast(PhotoReader, import_module("companion.following.photos"))

    def read(self, photo: "Photo", game: str | None, rules: Rules, sets: int) -> Reading:
        return self.reader.read(photo, game, rules, sets, self._known_set())

    def see(self, photo: "Photo", highest: int = 6) -> Pieces:
        return self.reader.see(photo, highest, self._known_set())

    def judge(self, photo: "Photo", record: Record) -> Verdict:
        return self.reader.judge(photo, record, self._known_set())

    def _known_set(self) -> Any:
        from companion.live.saved import CalibrationFile

        # Damaged calibration is reported where it is set up, and must not stop photos.
        with suppress(CompanionError):
            return CalibrationFile(self._folder).load().known_set()

    def outdated_set(self) -> str | None:
        """Say so if the set in use was taught to other models, and so has no effect."""
        known_set = self._known_set()
        if not known_set or known_set.adapter is not None:
            return None
        return say("Your set was learnt with older models, so it has no effect. Learn it again.")

    def warm_up(self) -> None:
        """Load the models in the background, so that the first photo does not wait for them."""

        def load() -> None:
            try:
                self.reader.warm_up()
            except ImportError as error:
                logging.getLogger(__name__).error(libraries.explained(error).message)
            except Exception:
                logging.getLogger(__name__).exception("The reader could not be loaded.")

        _WORKER.submit(load)

    def hold(self, game_id: str, seat: int, shot: Shot) -> None:
        with self._lock:
            self._held[game_id, seat] = shot
            self._held.move_to_end((game_id, seat))
            if len(self._held) > MOST_HELD:
                self._held.popitem(last=False)

    def held(self, game_id: str) -> dict[int, Shot]:
        """The latest photo of each seat that has one."""
        oldest = time.monotonic() - HELD_SECONDS
        with self._lock:
            for key in [key for key, shot in self._held.items() if shot.taken < oldest]:
                del self._held[key]
            return {seat: shot for (game, seat), shot in self._held.items() if game == game_id}

    def forget(self, game_id: str, seat: int) -> None:
        with self._lock:
            self._held.pop((game_id, seat), None)


def as_jpeg(photo: "Photo", longest: int, quality: int) -> bytes:
    """Upright, and with no EXIF: pixels alone."""
    import cv2

    settings = [cv2.IMWRITE_JPEG_QUALITY, quality]
    return cv2.imencode(".jpg", photo.pixels(longest), settings)[1].tobytes()


def in_turn(work: Callable[[], T]) -> T:
    return _WORKER.submit(work).result()


def with_upload(work: Callable[[bytes], T]) -> T:
    """Work on this request's file: its raw body, or the first file of its form."""
    try:
        with SpooledTemporaryFile(_SMALL_FILE) as file:
            shutil.copyfileobj(_upload(), file)
            file.seek(0)
            return in_turn(lambda: work(file.read()))
    except OSError as error:
        message = say("The photo did not arrive whole: {reason}.", reason=error.strerror or "")
        raise CompanionError("unreadable", message) from error


def upload_name() -> str:
    files = request.files.values() if request.mimetype == "multipart/form-data" else ()
    return next((file.filename for file in files if file.filename), "-")


def _upload() -> IO[bytes]:
    if request.mimetype != "multipart/form-data":
        return request.stream
    for file in request.files.values():
        return file.stream
    raise CompanionError("bad-request", say("The form holds no file."))
