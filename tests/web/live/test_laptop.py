"""A new user at a laptop, whose webcam is a video file."""

from pathlib import Path

import cv2
import pytest
from playwright.sync_api import expect

from companion import reading
from companion.live.calibration import View
from companion.live.saved import CalibrationFile
from companion.web.live.shared import sessions
from tests.live.helpers import LAID, scene
from tests.web.helpers import Phone

FIRST_FRAME = str(Path(__file__).parent / "film" / "0.jpg")


@pytest.fixture
def laptop(new_phone, webcam):
    webcam.show(scene(0))
    screen = {"width": 1280, "height": 760}
    return new_phone(laptop=True, permissions=["camera"], has_touch=False, viewport=screen)


def test_a_new_user_is_shown_where_to_play_and_asked_for_their_side_once(
    laptop, webcam, app, client, monkeypatch
):
    monkeypatch.setattr(reading, "view_advice", lambda _: ("Play nearer.",), raising=False)
    game = Phone(client)
    laptop.goto(f"/games/{game.view['id']}/live")
    laptop.get_by_role("button", name="Start").click()
    expect(laptop.get_by_text("Play here")).to_be_visible()
    expect(laptop.locator("#aiming")).to_contain_text("Play nearer.")
    webcam.show(cv2.imread(FIRST_FRAME))
    expect(laptop.get_by_text("Where do you sit in this picture?")).to_be_visible()
    laptop.get_by_role("button", name="At the top").click()
    expect(laptop.get_by_text("Where do you sit in this picture?")).to_be_hidden()
    expect(laptop.locator("#camera-status")).to_contain_text("Following the game.")
    assert [camera.view.side for camera in sessions(app).file.load().cameras.values()] == ["top"]
    size = laptop.locator("#camera-status .notice").evaluate("e => getComputedStyle(e).fontSize")
    assert float(size.removesuffix("px")) >= 24


def test_a_photo_is_taken_with_the_webcam(laptop, reader):
    reader.will_read(LAID)
    laptop.get_by_role("button", name="Take a photo").click()
    expect(laptop.get_by_role("button", name="Take the photo")).to_be_enabled()
    laptop.get_by_role("button", name="Take the photo").click()
    laptop.wait_for_url("**/games/*")


def test_what_is_saved_is_shown_before_start(laptop, app):
    with CalibrationFile(app.extensions["companion"].folder).editing() as saved:
        saved.set_view("Lid", View("top", True, (0.1, 0.2, 0.9, 1)))
    laptop.goto("/calibrate")
    expect(laptop.locator("#saved-for")).to_contain_text("This is saved for Lid.")
    expect(laptop.locator("#side")).to_have_value("top")
    expect(laptop.locator("#mirrored")).to_be_checked()
