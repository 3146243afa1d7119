from contextlib import closing
from types import SimpleNamespace

import pytest

from companion.live import camera as cameras
from companion.live.camera import Camera, why_not_open
from companion.live.sources import Source
from companion.rules.errors import CompanionError
from tests.live.fake_camera import PATIENCE, QueueingCapture, fake_socket


@pytest.fixture
def socket(monkeypatch):
    return fake_socket(monkeypatch)


def trouble(camera):
    with pytest.raises(CompanionError) as caught:
        camera.newest()
    return caught.value.code


def test_a_camera_that_queues_four_frames_gives_the_newest_scene(socket):
    socket.put(capture := QueueingCapture(1, 2, 3, 4))
    with Camera(0) as camera:
        assert capture.emptied.wait(PATIENCE)
        assert camera.newest().pixels[0, 0, 0] == 200
    assert capture.decoded == 1
    assert capture.released.is_set()


def test_an_unplugged_camera_is_reported_and_taken_up_again(socket):
    socket.put(first := QueueingCapture(1, None))
    with Camera(0) as camera:
        assert first.released.wait(PATIENCE)
        assert trouble(camera) == "camera-lost"
        socket.put(second := QueueingCapture(1))
        assert second.emptied.wait(PATIENCE)
        assert camera.newest().pixels[0, 0, 0] == 200
        assert camera.trouble is None


def test_a_camera_that_opens_but_gives_nothing_is_busy(socket):
    socket.put(QueueingCapture(None))
    with Camera(0) as camera:
        assert trouble(camera) == "camera-busy"


def test_a_camera_may_be_plugged_in_late(socket):
    with Camera(0) as camera:
        assert trouble(camera) == "camera-unavailable"
        socket.put(capture := QueueingCapture(1))
        assert capture.emptied.wait(PATIENCE)
        assert camera.newest().pixels.shape == (4, 4, 3)


def test_a_device_file_tells_why_a_camera_does_not_open(tmp_path, monkeypatch):
    device = tmp_path / "video3"
    assert why_not_open(3, device).message.startswith("There is no camera 3.")
    device.touch()
    assert why_not_open(3, device).code == "camera-busy"
    monkeypatch.setattr(cameras.os, "access", lambda *_: False)
    assert why_not_open(3, device).code == "camera-refused"


class DirectShow(QueueingCapture):
    """Its grab returns at once and never fails. Only retrieve waits, or tells of a stall."""

    grabs, stalled = 0, False

    def grab(self):
        self.grabs += 1
        return True

    def retrieve(self):
        return (False, None) if self.stalled else super().grab() and super().retrieve()


def test_directshow_is_not_polled_in_a_spin_and_is_opened_again_after_a_stall(socket, monkeypatch):
    monkeypatch.setattr(cameras, "sys", SimpleNamespace(platform="win32"))
    socket.put(first := DirectShow(1, 2, 3))
    with Camera(0) as camera:
        assert first.emptied.wait(PATIENCE)
        assert first.grabs <= first.decoded + 1
        monkeypatch.setattr(cameras, "SILENT_SECONDS", 0.05)
        first.stalled = True
        assert first.released.wait(PATIENCE)
        monkeypatch.setattr(cameras, "SILENT_SECONDS", PATIENCE)
        socket.put(second := DirectShow(1))
        assert second.emptied.wait(PATIENCE)
        assert camera.newest().pixels[0, 0, 0] == 200


def test_macos_is_given_time_to_ask_for_permission(socket, monkeypatch):
    monkeypatch.setattr(cameras, "sys", SimpleNamespace(platform="darwin"))
    with closing(Source("0").shots(lambda: 0)) as shots:
        assert "allow it" in next(shots).content.message
        socket.put(QueueingCapture())
        assert next(shots).content[0, 0, 0] == 200
    monkeypatch.setattr(cameras, "PERMISSION_SECONDS", 0)
    with pytest.raises(CompanionError, match="privacy settings"):
        list(Source("0").shots(lambda: 0))
