"""What a command line's SOURCE names: a camera, a video, a folder of pictures, or one picture."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from pathlib import Path

from companion.live.camera import Camera, Frame, camera_name
from companion.live.recordings import Video, as_frame, cannot_open, is_picture, pictures_in
from companion.rules.errors import CompanionError
from companion.vision.photo import Pixels, open_photo


@dataclass(frozen=True)
class Shot:
    """A frame with its time, a picture that stands by itself (no time), or why there is neither."""

    name: str
    content: Pixels | CompanionError
    seconds: float | None = None


class Source:
    def __init__(self, text: str) -> None:
        """A short number is a camera. A folder of that name can be given as ./0."""
        self.text = text
        self.camera = int(text) if text.isdecimal() and len(text) <= 2 else None
        self.share_done: float | None = None
        """From 0 to 1, once it is known how long a recording is."""

    @property
    def calibration_name(self) -> str | None:
        return None if self.camera is None else camera_name(self.camera)

    def shots(self, pause: Callable[[], float]) -> Generator[Shot, None, None]:
        """A camera's come `pause()` seconds apart, for ever.

        Raises `CompanionError` if the source cannot be opened at all.
        """
        path = Path(self.text)
        if self.camera is not None:
            return self._from_camera(self.camera, pause)
        try:
            if path.is_dir():
                return self._from_pictures(pictures_in(path))
            if path.is_file() and is_picture(path):
                return self._from_pictures([path])
        except OSError as error:
            raise cannot_open(error) from error
        return self._from_video(Video(path))

    def _from_camera(self, number: int, pause: Callable[[], float]) -> Generator[Shot, None, None]:
        with Camera(number) as camera:
            yield from (Shot(self.text, notice) for notice in camera.starting())
            for frame in camera.frames(pause):
                if isinstance(frame, Frame):
                    yield Shot(self.text, frame.pixels, frame.seconds)
                else:
                    yield Shot(self.text, frame)

    def _from_pictures(self, paths: list[Path]) -> Generator[Shot, None, None]:
        for done, path in enumerate(paths):
            self.share_done = done / len(paths)
            try:
                yield Shot(str(path), as_frame(open_photo(path)))
            except CompanionError as error:
                yield Shot(str(path), error)

    def _from_video(self, video: Video) -> Generator[Shot, None, None]:
        for frame in video:
            self.share_done = min(frame.seconds / video.seconds, 1) if video.seconds else None
            yield Shot(self.text, frame.pixels, frame.seconds)
