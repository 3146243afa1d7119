"""A stand-in for what OpenCV opens, so that no test touches a real camera."""

import queue
import threading

import numpy as np

from companion.live import camera as cameras
from companion.live.camera import why_not_open

PATIENCE = 90


class QueueingCapture:
    """Like a driver: frames wait in a queue, and each grab takes the oldest.

    With none waiting it takes `scene`: a frame, a shade of grey, or None once it is unplugged.
    """

    def __init__(self, *waiting):
        self.waiting, self.scene = queue.SimpleQueue(), 200
        for frame in waiting:
            self.waiting.put(frame)
        self.emptied, self.released = threading.Event(), threading.Event()
        self.decoded = 0

    def grab(self):
        if self.waiting.empty():
            self.emptied.set()
        try:
            self.grabbed = self.waiting.get(timeout=0.01)
        except queue.Empty:
            self.grabbed = self.scene
        return self.grabbed is not None

    def retrieve(self):
        self.decoded += 1
        return True, np.full((4, 4, 3), self.grabbed, np.uint8) if np.isscalar(
            self.grabbed
        ) else self.grabbed

    def release(self):
        self.released.set()


def fake_socket(monkeypatch):
    """What is put here is plugged in."""
    plugged = queue.SimpleQueue()

    def open_capture(number):
        if plugged.empty():
            raise why_not_open(number, None)
        return plugged.get()

    monkeypatch.setattr(cameras, "open_capture", open_capture)
    monkeypatch.setattr(cameras, "RETRY_SECONDS", 0.002)
    monkeypatch.setattr(cameras, "SILENT_SECONDS", PATIENCE)
    return plugged
