"""A camera on this computer, through OpenCV, that only ever hands out its newest frame."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, Self

import cv2

from companion.rules.errors import CompanionError
from companion.rules.messages import say
from companion.vision.photo import Pixels

RETRY_SECONDS = 1.0
"""How long to wait before a busy or unplugged camera is tried again."""
SILENT_SECONDS = 5.0
"""A camera that gives no picture for this long has stalled, and is opened again."""
PERMISSION_SECONDS = 60.0
"""How long a player has to answer macOS's question whether the camera may be used."""
_FRAME_SECONDS = 1 / 30


@dataclass(frozen=True)
class Frame:
    pixels: Pixels
    seconds: float


class Capture(Protocol):
    """The part of `cv2.VideoCapture` that is used."""

    def grab(self) -> bool: ...

    def retrieve(self) -> tuple[bool, Any]: ...

    def release(self) -> None: ...


def open_capture(number: int) -> Capture:
    """Open a camera at 720p, or say why it cannot be."""
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    # Windows' default backend can take half a minute to open a camera.
    capture = cv2.VideoCapture(number, cv2.CAP_DSHOW if sys.platform == "win32" else cv2.CAP_ANY)
    if not capture.isOpened():
        device = Path(f"/dev/video{number}") if sys.platform == "linux" else None
        raise why_not_open(number, device)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
    # Uncompressed, USB 2 carries only about ten such frames a second.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    return capture


def why_not_open(number: int, device: Path | None) -> CompanionError:
    """OpenCV gives no reason. Where a camera is a device file, that tells."""
    if device is None:
        message = say(
            "Camera {number} cannot be opened. Check that it is plugged in, that no other program "
            "is using it, and that the system's privacy settings allow the camera.",
            number=number,
        )
        return CompanionError("camera-unavailable", message)
    if not device.exists():
        message = say(
            "There is no camera {number}. Plug it in, or try another number.", number=number
        )
        return CompanionError("camera-missing", message)
    if not os.access(device, os.R_OK | os.W_OK):
        message = say(
            "You are not allowed to use camera {number}. Join the system's video group, and log "
            "in again.",
            number=number,
        )
        return CompanionError("camera-refused", message)
    return _busy(number)


def _busy(number: int) -> CompanionError:
    message = say(
        "Camera {number} gives no picture. Close any other program that is using it, or try "
        "another number.",
        number=number,
    )
    return CompanionError("camera-busy", message)


def _is_on(system: str) -> bool:
    """Asked this way, the type checker reads the code for every system."""
    return sys.platform == system


def camera_name(number: int) -> str:
    """What its calibration is saved under."""
    return f"camera {number}"


class Camera:
    """A thread empties the driver's queue, and decodes only the frames that are asked for.

    Enter it on the main thread: macOS asks for permission only there. A camera that is missing or
    goes away is tried again until it is back.
    """

    def __init__(self, number: int) -> None:
        self.number = number
        self._changed = threading.Condition()
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None
        self._frame: Frame | None = None
        self._trouble: CompanionError | None = None
        self._wanted = False

    def __enter__(self) -> Self:
        self._thread = threading.Thread(target=self._run, args=(self._open(),), daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        if self._thread:
            self._thread.join(SILENT_SECONDS)

    @property
    def trouble(self) -> CompanionError | None:
        return self._trouble

    def newest(self) -> Frame:
        """Wait for the next frame that the camera takes. Raises `CompanionError` if it has none."""
        with self._changed:
            last, self._wanted = self._frame, True
            self._changed.wait_for(lambda: self._frame is not last or self._trouble, SILENT_SECONDS)
            if self._frame and self._frame is not last:
                return self._frame
            trouble = self._trouble or _busy(self.number)
        # A new one each time: an error that is raised again keeps all its tracebacks.
        raise CompanionError(trouble.code, trouble.message)

    def starting(self) -> Iterator[CompanionError]:
        """Wait for the first frame, and give what the player should be told meanwhile.

        On macOS the open that raises the permission prompt always fails, so it gets more time.
        """
        if self._trouble and _is_on("darwin"):
            message = say(
                "Waiting for camera {number}. If macOS asks, allow it.", number=self.number
            )
            yield CompanionError("camera-unavailable", message)
            deadline = time.monotonic() + PERMISSION_SECONDS
            while self._trouble and time.monotonic() < deadline:
                time.sleep(_FRAME_SECONDS)
        self.newest()

    def frames(self, pause: Callable[[], float]) -> Iterator[Frame | CompanionError]:
        """Until it is closed: frames `pause()` seconds apart, or why there are none."""
        while not self._closing.is_set():
            due = time.monotonic() + pause()
            try:
                yield self.newest()
            except CompanionError as trouble:
                due += RETRY_SECONDS / 2
                yield trouble
            self._closing.wait(due - time.monotonic())

    def _open(self) -> Capture | None:
        try:
            return open_capture(self.number)
        except CompanionError as error:
            self._report(self._trouble or error)
            return None

    def _report(self, trouble: CompanionError) -> None:
        with self._changed:
            self._trouble = trouble
            self._changed.notify_all()

    def _run(self, capture: Capture | None) -> None:
        while True:
            if capture:
                worked = self._drain(capture)
                capture.release()
                self._report(self._lost() if worked else _busy(self.number))
            if self._closing.wait(RETRY_SECONDS):
                return
            capture = self._open()

    def _drain(self, capture: Capture) -> bool:
        """Grab frames until the camera fails or is closed. Tells whether any came."""
        worked, last_good = False, time.monotonic()
        # DirectShow's grab neither waits for a frame nor fails on a stall. Only its retrieve does.
        must_retrieve = _is_on("win32")
        try:
            while not self._closing.is_set() and capture.grab():
                if not (self._wanted or must_retrieve) or self._decode(capture):
                    worked, self._trouble, last_good = True, None, time.monotonic()
                elif time.monotonic() - last_good > SILENT_SECONDS:
                    break
                else:
                    self._closing.wait(_FRAME_SECONDS)
        except cv2.error:
            pass  # Some drivers raise when the cable is pulled, where others return False.
        return worked

    def _decode(self, capture: Capture) -> bool:
        decoded, pixels = capture.retrieve()
        if not decoded or pixels is None or not pixels.size:
            return False
        if pixels.ndim == 2:
            pixels = cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR)
        with self._changed:
            self._frame, self._wanted = Frame(pixels, time.monotonic()), False
            self._changed.notify_all()
        return True

    def _lost(self) -> CompanionError:
        message = say(
            "Camera {number} has stopped. Plug it in again: the game goes on when it is back.",
            number=self.number,
        )
        return CompanionError("camera-lost", message)
