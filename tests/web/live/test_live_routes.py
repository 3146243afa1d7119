import io
import threading
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion import reading
from companion.live.saved import CalibrationFile
from companion.rules import say
from companion.web.live.shared import sessions
from tests.live.fake_camera import PATIENCE, QueueingCapture, fake_socket
from tests.live.helpers import DIE, jpeg, scene
from tests.live.sheet_views import sheet_views
from tests.web.helpers import IdealCamera, Phone

FRAME = jpeg(scene(0))
VIEW = {"side": "top", "mirrored": True, "region": [0, 0, 0.5, 1]}


@pytest.fixture
def follower(monkeypatch):
    return IdealCamera(monkeypatch, DIE)


@pytest.fixture
def phone(client, follower):
    return Phone(client)


def start(phone, **asked):
    url = f"{phone.url}/seats/0/live"
    return f"{url}/{phone.client.post(url, json=asked or {'camera': 'webcam'}).json['ticket']}"


def code(response):
    return response.json["error"]["code"]


def test_frames_move_the_saved_game_on(client, phone):
    url = start(phone)
    assert client.post(f"{url}?ms=0", data=FRAME).json["event"] is None
    shown = client.post(f"{url}?ms=400", data=FRAME).json
    assert (shown["event"]["kind"], shown["size"]) == ("started", [320, 180])
    assert phone.get()["seats"][0]["position"]["grid"] == [[3]]
    assert phone.get()["version"] == shown["version"]


def test_a_new_view_reaches_a_game_that_is_being_followed(client, phone, follower):
    url = start(phone)
    assert client.put("/api/calibration/view?camera=webcam", json=VIEW).status_code == 200
    client.post(f"{url}?ms=0", data=FRAME)
    shown = client.post(f"{url}?ms=400", data=FRAME).json
    assert (follower.made[-1]["side"], follower.photos[0].size) == ("top", (160, 180))
    [die] = [each for each in shown["outlines"] if each["at"] == [0, 0]]
    assert die["points"][0] == [0.35, 0.3]


def test_a_second_camera_takes_over_and_a_stopped_one_is_forgotten(client, phone):
    first, second = start(phone), start(phone)
    assert code(client.post(f"{first}?ms=0", data=FRAME)) == "conflict"
    client.delete(first)
    assert client.post(f"{second}?ms=0", data=FRAME).status_code == 200
    client.delete(second)
    assert code(client.post(f"{second}?ms=0", data=FRAME)) == "not-following"


def test_bad_frames_and_calls_are_refused(client, phone):
    url = start(phone)
    assert code(client.post(f"{url}?ms=0", data=FRAME[:200])) == "unreadable"
    assert code(client.post(f"{url}?ms=nan", data=FRAME)) == "bad-request"
    assert code(client.post(f"{url}?ms=0", data=bytes(9_000_000))) == "too-large"
    assert code(client.post(f"{phone.url}/seats/5/live", json={"camera": ""})) == "not-found"
    assert "--camera 0" in client.get("/api/laptop-camera").json["error"]["message"]
    client.delete(phone.url)
    assert code(client.post(f"{url}?ms=0", data=FRAME)) == "not-found"


def test_the_laptops_camera_follows_with_no_page_open(app, client, phone, monkeypatch):
    socket, recorded = fake_socket(monkeypatch), threading.Event()
    table = app.extensions["companion"].table
    take = table.take
    monkeypatch.setattr(table, "take", lambda *args: (take(*args), recorded.set())[0])
    with sessions(app).with_laptop_camera(2):
        url = start(phone, laptop=True)
        assert code(client.get("/api/laptop-camera")) == "camera-unavailable"
        socket.put(QueueingCapture())
        assert recorded.wait(PATIENCE)
        assert client.get("/api/laptop-camera").mimetype == "image/jpeg"
        assert url.endswith(phone.get("/seats/0/live")["ticket"])
        start(Phone(client), laptop=True)
        assert code(client.get(url)) == "not-following"
    assert phone.get()["seats"][0]["position"]["grid"] == [[3]]


def test_advice_is_about_the_watched_part(client, monkeypatch):
    monkeypatch.setattr(reading, "view_advice", lambda photo: (str(photo.size),))
    client.put("/api/calibration/view?camera=webcam", json=VIEW)
    answer = client.post("/api/calibration/advice?camera=webcam", data=FRAME)
    assert answer.json == {"advice": ["(160, 180)"]}


def test_a_lens_is_measured_frame_by_frame(client):
    assert client.get("/calibrate/lens-sheet-letter.pdf").data.startswith(b"%PDF")
    url = "/api/calibration/lens?camera=webcam"
    answers = (client.post(f"{url}&survey=1", data=jpeg(view)).json for view in sheet_views())
    assert all(next(answer for answer in answers if answer["done"])["covered"])
    assert CalibrationFile().load().camera("webcam").lens.radial[0] == pytest.approx(
        -0.25, abs=0.03
    )
    assert client.delete(url).json["cameras"][0]["lens"] is None


def test_a_learnt_set_is_used_until_it_is_put_away(client, phone, follower, monkeypatch):
    known = reading.KnownSet.from_json({"reader": "another", "weights": [[0.5]]})
    report = SimpleNamespace(message=say("Good."), right=28, known_set=known)
    monkeypatch.setattr(reading, "learn_set", lambda faces, backs: report)
    form = {"faces": (io.BytesIO(FRAME), "faces.jpg")}
    assert client.post("/api/calibration/sets?name=<b>黒", data=form).json["learnt"]
    start(phone)
    assert follower.made[-1]["known_set"].to_json() == known.to_json()
    client.put("/api/calibration/set-in-use", json={"name": None})
    assert follower.made[-1]["known_set"] is None
    assert client.delete("/api/calibration/sets?name=<b>黒").json["sets"] == []
    assert code(client.delete("/api/calibration/sets?name=<b>黒")) == "not-found"


def test_the_page_says_when_a_taught_set_has_no_effect(client, phone):
    pages = ("/", f"/games/{phone.view['id']}/live", "/api/calibration")
    assert not any("older models" in client.get(page).text for page in pages)
    with CalibrationFile().editing() as calibration:
        calibration.sets["bone"] = {"reader": "older", "weights": [[0.5]]}
        calibration.use_set("bone")
    assert all("older models" in client.get(page).text for page in pages)


def test_a_damaged_calibration_can_be_set_aside(client, phone):
    CalibrationFile().path.write_text("{")
    refused = client.post(f"{phone.url}/seats/0/live", json={"camera": "webcam"})
    assert code(refused) == "damaged-calibration"
    assert client.delete("/api/calibration").json["cameras"] == []
    assert start(phone)


SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "top", "\ud800"])
)
VALUES = SCALARS | st.lists(SCALARS, max_size=5) | st.sampled_from([*VIEW.values()])


@given(st.dictionaries(st.sampled_from([*VIEW, "name", "camera", "laptop"]), VALUES) | VALUES)
def test_no_body_gives_a_500(client, phone, body):
    assert client.put("/api/calibration/view?camera=x", json=body).status_code < 500
    assert client.put("/api/calibration/set-in-use", json=body).status_code < 500
    assert client.post(f"{phone.url}/seats/0/live", json=body).status_code < 500
