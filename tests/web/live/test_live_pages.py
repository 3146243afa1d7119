import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from companion import reading
from companion.following.verdict import Verdict
from companion.live.calibration import View
from companion.live.saved import CalibrationFile
from companion.reading.results import Choice, Question
from companion.rules import Move, TurnUp, say
from companion.web.live.shared import sessions
from tests.live.fake_camera import QueueingCapture, fake_socket
from tests.live.helpers import DIE, LAID, noisy, scene
from tests.table.positions import columns, square
from tests.web.helpers import STARTED, IdealCamera, Phone

FILM = Path(__file__).parent / "film"
LISTENING = """
window.said = [];
speechSynthesis.getVoices = () => [];
speechSynthesis.speak = (utterance) => utterance.text && said.push(utterance.text);
navigator.wakeLock.request = async () => {
  window.lock = { released: false, release() { this.released = true; } };
  return lock;
};
"""
BOXES_AT_WIDTH = """async (width) => {
  while (innerWidth !== width) await new Promise(requestAnimationFrame);
  return [video, drawing].map((each) => each.getBoundingClientRect().toJSON());
}"""
FAILING_WHEN_TOLD = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = (wish) =>
  window.failure ? Promise.reject(new DOMException("", failure)) : open(wish);
"""


@pytest.fixture
def game(client):
    return Phone(client)


@pytest.fixture
def laptop(new_phone, webcam):
    webcam.show(scene(0))
    return new_phone(laptop=True, permissions=["camera"])


def start(page, game):
    page.goto(f"/games/{game.view['id']}/live")
    page.get_by_role("button", name="Start").click()


def assert_accessible(page):
    found = Axe().run(page).response["violations"]
    assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_filmed_game_is_followed_on_the_page_and_on_a_paired_phone(
    laptop, new_phone, webcam, game
):
    takes = json.loads((FILM / "truth.json").read_text())["takes"]
    assert [take["kind"] for take in takes] == ["start", "drawn", "move", "drawn", "move"]
    for take in takes:
        picture = cv2.imread(str(FILM / take["picture"]))
        webcam.show(noisy(picture, 1, 3))
        if take["kind"] == "start":
            start(laptop, game)
            expect(laptop.locator("#auto-hint")).not_to_be_checked()
            laptop.check("#auto-hint")
        news = {"start": STARTED, "drawn": "Drew the", "move": "Laid the"}[take["kind"]]
        expect(laptop.locator("#news")).to_contain_text(news)
        true, saved = take["position"], game.get()["seats"][0]["position"]
        assert saved["grid"] in [np.rot90(true["grid"], k).tolist() for k in range(4)]
        if take["kind"] == "drawn":
            assert sorted(saved["drawn"]["tile"]) == sorted(true["drawn"]["tile"])
            expect(laptop.locator("#drawing .hinted")).to_have_count(2)
    expect(laptop.locator("#drawing .label")).to_have_count(5)
    laptop.get_by_role("button", name="Stop").click()
    phone = new_phone()
    phone.goto(f"/games/{game.view['id']}")
    expect(phone.locator("#news")).to_have_text(laptop.locator("#news").text_content())


def test_an_illegal_move_is_called_out_and_the_screen_stays_awake(
    laptop, webcam, game, monkeypatch
):
    follower = IdealCamera(monkeypatch, DIE)
    laptop.add_init_script(LISTENING)
    start(laptop, game)
    expect(laptop.locator("#news")).to_have_text(STARTED)
    laptop.get_by_label("Spoken calls").check()
    follower.table = Verdict("unclear", "Take the 2-5 back.")
    webcam.show(scene(1))
    expect(laptop.locator("#news .warning")).to_have_text("Take the 2-5 back.")
    assert laptop.evaluate("said.at(-1)") == "Take the 2, 5 back."
    assert laptop.evaluate("lock.released") is False
    for width, height in [(1280, 720), (640, 320), (320, 640)]:
        laptop.set_viewport_size({"width": width, "height": height})
        picture, drawing = laptop.evaluate(BOXES_AT_WIDTH, width)
        assert drawing == pytest.approx(picture, abs=1)
        assert picture["width"] / picture["height"] == pytest.approx(16 / 9, abs=0.02)
    assert_accessible(laptop)
    laptop.get_by_role("button", name="Stop").click()
    assert laptop.evaluate("lock.released") is True


def test_following_goes_on_past_a_house_rule_and_into_the_next_game(
    laptop, webcam, game, monkeypatch
):
    follower = IdealCamera(monkeypatch, DIE)
    start(laptop, game)
    expect(laptop.locator("#news")).to_have_text(STARTED)
    follower.table = square(3, "2-5 0,-2 0,-1", "2-5 1,0 2,0")
    webcam.show(scene(1))
    laptop.get_by_role("button", name="Take the table as it is").click()
    expect(laptop.locator("#camera-status")).to_have_text("Following the game.")
    assert game.get()["seats"][0]["position"]["grid"] == [
        [2, 5, 3],
        [None, None, 2],
        [None, None, 5],
    ]

    game.view = game.get()
    game.act("end")
    follower.table = DIE
    laptop.get_by_role("button", name="Play again").click()
    expect(laptop.locator("#news")).to_have_text(STARTED)
    assert game.view["id"] not in laptop.url


def test_following_goes_on_from_an_answer(laptop, webcam, client, monkeypatch):
    deal = "{} | {} | 2 5-2 | 3 2-6 | 4 2-2 | 5 4-4 | 6 6-1"
    dealt = columns("patience", deal.format("1-3", "1 3-5"))
    blank = columns("patience", deal.format("1-3 3-5", "0-0"))
    follower = IdealCamera(monkeypatch, dealt)
    start(laptop, Phone(client, game="patience"))
    expect(laptop.locator("#news")).to_have_text(STARTED)
    choice = Choice("It is the 0-0", blank, (Move(1, 0), TurnUp(1, "0-0")))
    follower.table = Verdict("asked", "?", questions=(Question("which-move", "Which?", (choice,)),))
    webcam.show(scene(1))
    expect(laptop.locator("#checks")).to_contain_text("Which?")
    follower.table = blank
    laptop.get_by_role("button", name="It is the 0-0").click()
    expect(laptop.get_by_role("button", name="Column 2: 0-0")).to_be_visible()
    expect(laptop.locator("#camera-status")).to_have_text("Following the game.")
    expect(laptop.locator("#checks")).to_be_empty()


def test_the_game_goes_on_after_the_camera_or_the_laptop_was_away(
    app, laptop, webcam, game, monkeypatch
):
    follower = IdealCamera(monkeypatch, DIE)
    laptop.add_init_script(FAILING_WHEN_TOLD)
    start(laptop, game)
    expect(laptop.locator("#news")).to_have_text(STARTED)
    laptop.evaluate("failure = 'NotFoundError'; video.srcObject.getTracks()[0].stop()")
    expect(laptop.locator("#camera-status")).to_contain_text("Plug it in")
    laptop.evaluate("failure = 'NotReadableError'")
    expect(laptop.locator("#camera-status")).to_contain_text("busy")
    del app.extensions["live"]  # as a restart would
    follower.table = LAID
    laptop.evaluate("failure = null")
    expect(laptop.locator("#news")).to_contain_text("Laid the 2-5.")
    laptop.evaluate("failure = 'NotAllowedError'; video.srcObject.getTracks()[0].stop()")
    expect(laptop.locator("#camera-status")).to_contain_text("Allow it")
    expect(laptop.locator("#start")).to_have_text("Start")


def test_a_phone_on_plain_http_watches_through_the_laptops_camera(
    app, new_phone, game, monkeypatch
):
    IdealCamera(monkeypatch, DIE)
    phone = new_phone()
    start(phone, game)
    expect(phone.locator("#camera-status")).to_contain_text("--https")
    capture = QueueingCapture()
    capture.scene = scene(0)
    fake_socket(monkeypatch).put(capture)
    with sessions(app).with_laptop_camera(0):
        start(phone, game)
        expect(phone.locator("#news")).to_have_text(STARTED)
        phone.reload()
        expect(phone.locator("#drawing .label")).to_have_text("3")
        expect(phone.get_by_alt_text("The live picture")).to_be_visible()


def test_the_view_is_calibrated_with_live_advice(laptop, monkeypatch):
    def advice(photo):
        return (say("Move the lamp."),) if photo.size == (1280, 720) else ()

    monkeypatch.setattr(reading, "view_advice", advice)
    laptop.goto("/calibrate")
    laptop.get_by_role("button", name="Start").click()
    expect(laptop.locator("#camera-status")).to_have_text("Move the lamp.")
    box = laptop.locator("#video").bounding_box()
    corner, size = np.array([box["x"], box["y"]]), np.array([box["width"], box["height"]])
    laptop.mouse.move(*(corner + size * 0.2).tolist())
    laptop.mouse.down()
    laptop.mouse.move(*(corner + size * 0.9).tolist())
    laptop.mouse.up()
    expect(laptop.locator("#camera-status")).to_have_text("The view is good.")
    with laptop.expect_response(lambda r: "/view" in r.url and "top" in r.request.post_data):
        laptop.get_by_label("Where you sit").select_option("top")
    [calibration] = CalibrationFile().load().cameras.values()
    assert calibration.view == View("top", False, (0.2, 0.2, 0.9, 0.9))
    assert_accessible(laptop)


def test_a_set_is_learnt_from_the_live_picture(laptop, monkeypatch):
    known = reading.KnownSet.from_json({"reader": "another", "weights": [[0.5]]})
    report = reading.SetReport("All 28 were read right.", 28, (), (), known)
    monkeypatch.setattr(reading, "view_advice", lambda _: ())
    monkeypatch.setattr(reading, "learn_set", lambda faces, backs: report)
    CalibrationFile().path.write_text("{")
    laptop.goto("/calibrate")
    laptop.get_by_role("button", name="Set it aside").click()
    expect(laptop.locator("#damaged")).to_be_empty()
    laptop.get_by_role("button", name="Start").click()
    laptop.get_by_role("button", name="Use this picture").first.click()
    laptop.get_by_label("Name of the set").fill("<script>")
    laptop.get_by_role("button", name="Check and learn").click()
    expect(laptop.locator("#set-report")).to_have_text("All 28 were read right.")
    expect(laptop.get_by_role("radio", name="<script>")).to_be_checked()
