"""The live page under the habits of Android, Safari and iOS, acted out in Chromium."""

from playwright.sync_api import expect

from tests.live.helpers import DIE, scene
from tests.web.helpers import STARTED, IdealCamera, Phone

# No camera is listed until one is open, the front one comes first, and ids change with each page.
TWO_CAMERAS = """
const media = navigator.mediaDevices, open = media.getUserMedia.bind(media), salt = Math.random();
const cameras = ["Front", "Back"].map((label) => ({ kind: "videoinput", label, deviceId: label + salt }));
let listed = [{ kind: "videoinput", label: "", deviceId: "" }];
media.enumerateDevices = async () => listed;
media.getUserMedia = async ({ video }) => {
  const camera = video.deviceId ? cameras.find((each) => each.deviceId === video.deviceId.exact) : cameras[1];
  if (!camera) throw new DOMException("", "OverconstrainedError");
  const stream = await open({ video: true });
  Object.defineProperties(stream.getVideoTracks()[0], { label: { value: camera.label }, getSettings: { value: () => camera } });
  listed = cameras;
  return stream;
};
if (localStorage.allowed) listed = cameras;
"""  # noqa: E501
# A page may speak, or keep the screen awake, only once it has done so during a tap.
ONLY_AFTER_A_TAP = """
let tapping = false, maySpeak = false;
window.heard = [];
addEventListener("click", () => { tapping = true; setTimeout(() => (tapping = false)); }, true);
speechSynthesis.getVoices = () => [];
speechSynthesis.speak = ({ text }) => (maySpeak ||= tapping) && heard.push(text);
navigator.wakeLock.request = async () => (window.lock = tapping ? { released: false, release() { this.released = true; } } : null);
"""  # noqa: E501


def start_a_game(page, client):
    game = Phone(client)
    page.goto(f"/games/{game.view['id']}/live")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#news")).to_have_text(STARTED)
    return game


def test_the_camera_that_was_chosen_opens_next_time(new_phone, webcam, client, monkeypatch):
    def opens(label):
        shown = page.locator("#video")
        expect(shown).to_be_visible()
        assert shown.evaluate("video => video.srcObject.getVideoTracks()[0].label") == label

    IdealCamera(monkeypatch, DIE)
    webcam.show(scene(0))
    page = new_phone(laptop=True, permissions=["camera"])
    page.add_init_script(TWO_CAMERAS)
    page.evaluate("localStorage.allowed = 1")
    start_a_game(page, client)
    opens("Back")
    page.select_option("#cameras", label="Front")
    opens("Front")
    page.evaluate("delete localStorage.allowed")
    start_a_game(page, client)
    opens("Front")


def test_an_iphone_speaks_and_stays_awake_in_later_games(new_phone, webcam, client, monkeypatch):
    IdealCamera(monkeypatch, DIE)
    webcam.show(scene(0))
    page = new_phone(laptop=True, permissions=["camera"])
    page.add_init_script(ONLY_AFTER_A_TAP)
    page.evaluate("localStorage.speak = true")
    game = start_a_game(page, client)
    assert STARTED in page.evaluate("heard.splice(0)")
    game.view = game.get()
    game.act("end")
    page.get_by_role("button", name="Play again").click()
    expect(page.locator("#news")).to_have_text(STARTED)
    assert game.view["id"] not in page.url
    assert STARTED in page.evaluate("heard")
    assert page.evaluate("lock.released") is False
