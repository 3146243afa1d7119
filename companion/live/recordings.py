"""Games that were recorded: a video file, or a folder with a picture of each position."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import cv2
import numpy as np

from companion.live.camera import Frame
from companion.rules.errors import CompanionError
from companion.rules.messages import say
from companion.vision.containers import is_cut_off
from companion.vision.formats import picture_format
from companion.vision.photo import Photo, Pixels

FRAME_SECONDS = 0.1
"""Frames that come closer together than this are skipped."""
LONGEST_SIDE = 1920
"""Pixels to which a larger frame is shrunk, since the reader gains nothing from more."""
_HELD_SECONDS = 0.45
"""A frame that is shown this long is a still view by itself, as in a slide show."""
_LEAST_SHARE, _SLACK_SECONDS = 0.8, 2.0
"""A whole video may end this much before its stated length, which sound or a trim can stretch."""
_PICTURE_ENDINGS = {".jpg", ".jpeg", ".png", ".heic", ".heif", ".avif", ".webp", ".tif", ".tiff"}


def is_picture(path: Path) -> bool:
    """By content, or by name, so that a damaged picture is reported and not passed over."""
    if path.suffix.lower() in _PICTURE_ENDINGS:
        return True
    try:
        with path.open("rb") as file:
            return picture_format(file.read(256)) is not None
    except OSError:
        return False


def pictures_in(folder: Path) -> list[Path]:
    """In name order, with numbers as people count: 9 comes before 10."""
    try:
        files = [path for path in folder.iterdir() if path.is_file() and path.name[0] != "."]
    except OSError as error:
        raise cannot_open(error) from error
    pictures = sorted(filter(is_picture, files), key=_name_order)
    if not pictures:
        raise CompanionError("unreadable", say("There are no pictures in this folder."))
    return pictures


def cannot_open(error: OSError) -> CompanionError:
    return CompanionError(
        "unreadable", say("It cannot be opened: {reason}.", reason=error.strerror)
    )


def _name_order(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


class Video:
    """A video file's frames, about ten a second, with the times at which it shows them."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            message = say("There is no such video or folder. A camera is a number, such as 0.")
            raise CompanionError("unreadable", message)
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        try:
            with path.open("rb") as file:
                self._is_cut_off = is_cut_off(file)
        except OSError as error:
            raise cannot_open(error) from error
        self._has_ffmpeg = cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG)
        backend = cv2.CAP_FFMPEG if self._has_ffmpeg else cv2.CAP_ANY
        # An absolute path is never taken for an address. As text, a name that is not Unicode
        # would crash OpenCV.
        self._capture = cv2.VideoCapture(cast(str, os.fsencode(path.resolve())), backend)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._interval = 1 / rate if 0.01 <= rate <= 1000 else FRAME_SECONDS
        self.seconds = max(self._capture.get(cv2.CAP_PROP_FRAME_COUNT), 0) * self._interval

    def __iter__(self) -> Iterator[Frame]:
        last: Frame | None = None
        for frame in self._frames():
            if last and frame.seconds - last.seconds >= _HELD_SECONDS:
                yield from _held(last, frame.seconds)
            yield (last := frame)
        if last and self._interval >= _HELD_SECONDS:
            yield from _held(last, last.seconds + self._interval)
        self._check_end(last)

    def _check_end(self, last: Frame | None) -> None:
        reached = last.seconds + self._interval if last else 0
        if self._is_cut_off or (last and reached < _LEAST_SHARE * self.seconds - _SLACK_SECONDS):
            message = say(
                "This video is cut off or damaged after {seconds} seconds, so the game may have "
                "gone on. Copy or send it again.",
                seconds=round(reached),
            )
        elif last:
            return
        elif self._has_ffmpeg:
            message = say("This is not a video that can be read. Save it as MP4 (H.264).")
        else:
            message = say(
                "OpenCV for this system, such as Windows on ARM, has no FFmpeg to decode videos. "
                "Set up again with Python for x64, or follow a camera or a folder of pictures."
            )
            raise CompanionError("missing-library", message)
        raise CompanionError("unreadable", message)

    def _frames(self) -> Iterator[Frame]:
        seconds, due = -self._interval, 0.0
        try:
            while self._capture.grab():
                stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                seconds = stamp if stamp > seconds else seconds + self._interval
                if seconds >= due - 0.01:
                    decoded, pixels = self._capture.retrieve()
                    if decoded:
                        due = seconds + FRAME_SECONDS
                        yield Frame(fitted(np.asarray(pixels, np.uint8)), seconds)
        finally:
            self._capture.release()


def _held(frame: Frame, until: float) -> Iterator[Frame]:
    for tenth in range(1, 10):
        if (seconds := frame.seconds + tenth * FRAME_SECONDS) < until - 0.01:
            yield Frame(frame.pixels, seconds)


def as_frame(photo: Photo) -> Pixels:
    return fitted(photo.pixels(LONGEST_SIDE))


def fitted(pixels: Pixels) -> Pixels:
    """A frame no larger than the reader has use for."""
    scale = LONGEST_SIDE / max(pixels.shape[:2])
    if scale >= 1:
        return pixels
    size = [max(round(side * scale), 1) for side in pixels.shape[1::-1]]
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)
