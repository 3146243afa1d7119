"""A Chromium whose camera is a video file."""

import cv2
import pytest


class VideoFile:
    """Chromium plays the file round and round, reading each frame from disk as it comes to it.

    So the test decides when the picture changes, and nothing depends on how fast the machine is.
    """

    SIZE = (1280, 720)
    FRAMES = 2

    def __init__(self, path):
        self.path = path
        path.touch()

    def show(self, frame):
        """Every frame is the same, so it does not matter which of them are looked at."""
        planes = cv2.cvtColor(cv2.resize(frame, self.SIZE), cv2.COLOR_BGR2YUV_I420)
        header = b"YUV4MPEG2 W%d H%d F10:1 Ip A1:1 C420jpeg\n" % self.SIZE
        bodies = [planes.tobytes()] * self.FRAMES
        with self.path.open("r+b") as file:
            file.write(b"FRAME\n".join([header, *bodies]))


@pytest.fixture(scope="module")
def webcam(tmp_path_factory):
    return VideoFile(tmp_path_factory.mktemp("webcam") / "table.y4m")


@pytest.fixture(scope="module")
def browser(launch_browser, webcam):
    flags = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={webcam.path}",
    ]
    with launch_browser(*flags) as running:
        yield running
