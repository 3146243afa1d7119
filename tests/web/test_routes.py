import io
import json
from pathlib import Path

import pytest
from PIL import Image

from companion import api
from companion.reading.results import Piece, Pieces
from companion.rules import ALL_TILES
from tests.table.positions import columns, full, square
from tests.web.helpers import PICTURE, Phone, reading_of


def test_score_takes_a_raw_body_or_a_form_file_and_answers_as_the_command(client, reader):
    reader.will_read(full())
    expected = json.loads(json.dumps(api.score(reader.reading).to_json()))
    assert client.post("/api/score", data=PICTURE).json == {"input": "-"} | expected
    form = {"photo": (io.BytesIO(PICTURE), "x.jpg", "application/octet-stream")}
    assert client.post("/api/score", data=form).json == {"input": "x.jpg"} | expected
    as_curl_sends_it = {"data": PICTURE, "content_type": "application/x-www-form-urlencoded"}
    assert client.post("/api/score?rule=centre&sets=2", **as_curl_sends_it).json["score"] == 16
    assert reader.asked[-1] == {
        "size": (400, 300),
        "game": "domingo",
        "rules": {"centre"},
        "sets": 2,
    }
    assert client.post("/api/score", data=b"66666\n32342\n32514\n22162\n33362").json["score"] == 26


@pytest.mark.parametrize(
    ("data", "words"), [(b"", "empty"), (b"%PDF-1.4", "PDF"), (PICTURE[:100], "cut off")]
)
def test_a_bad_photo_is_named_and_starts_no_game(client, data, words):
    for path in ("/api/score", "/api/games/from-photo?game=domingo"):
        response = client.post(path, data=data)
        assert (response.status_code, response.json["error"]["code"]) == (422, "unreadable")
        assert words in response.json["error"]["message"]
    assert client.get("/api/games").json["games"] == []


def test_a_repeated_photo_starts_one_game_and_a_sample_sets_no_record(client, reader):
    reader.will_read(full())
    for _ in range(2):
        view = client.post("/api/games/from-photo?game=domingo&sample&request=r").json
    assert (view["sample"], view["seats"][0]["score"]) == (True, 16)
    assert view["seats"][0]["photo"]
    assert (
        client.get("/api/statistics").json["games"],
        client.get("/api/statistics").json["best"],
    ) == (1, [])


def test_a_phone_hears_only_of_changes(client):
    phone = Phone(client)
    waiting = f"{phone.url}?stamp={phone.view['stamp']}"
    assert client.get(waiting).status_code == 204
    phone.act("roll", at=[0, 0])
    assert client.get(waiting).json == phone.view
    assert phone.ask("roll", at=[0, 0], version=1).status_code == 409


def test_outlines_stay_with_their_cells_as_the_grid_grows(client, reader):
    phone = Phone(client)
    reader.will_read(square(3, drawn=(1, 2)))
    phone.photograph()
    photo = phone.act("lay", at=[[-1, 0], [-2, 0]])["seats"][0]["photo"]
    outline = next(each["points"] for each in photo["outlines"] if each["at"] == [2, 0])
    assert tuple(map(tuple, outline)) == reader.reading.outlines[0, 0]


def test_a_photo_reaches_the_disk_only_as_a_misread_and_then_without_exif(
    client, reader, data_folder
):
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x010F], exif[0x0112] = "Secret camera", 6
    Image.new("RGB", (400, 300), "grey").save(file, "JPEG", exif=exif)
    phone = Phone(client)
    reader.will_read(full(t0="6-2 0,0 0,1"))
    phone.photograph(picture=file.getvalue())
    phone.act("cell", at=[0, 1], value=1)
    assert not any(b"\xff\xd8\xff" in path.read_bytes() for path in data_folder.iterdir())
    saved = Path(client.post(f"{phone.url}/seats/0/misread").json["saved"])
    assert b"Secret" not in (saved / "photo.jpg").read_bytes()
    with Image.open(saved / "photo.jpg") as picture:
        assert (picture.size, dict(picture.getexif())) == ((300, 400), {})
    truth = json.loads((saved / "truth.json").read_text())["photo.jpg"]
    assert truth["grid"] == full().to_json()["grid"]
    assert truth["tiles"] == sorted(sorted(laid.tile) for laid in full().tiles)
    assert (truth["score"], truth["dice"], "problem" in truth) == (16, [3, 3], False)


def test_a_solitaires_photo_is_dropped_once_the_tiles_have_moved(client, reader):
    phone = Phone(client, game="patience")
    reader.will_read(columns("patience", "1-3 | 1 3-5 | 2 5-2 | 3 2-6 | 4 0-0 | 5 4-4 | 6 6-1"))
    assert phone.photograph()["seats"][0]["photo"]
    assert phone.act("move", **{"from": 2, "to": 1})["seats"][0]["photo"] is None
    assert client.post(f"{phone.url}/seats/0/misread").status_code == 409
    assert phone.act("undo")["seats"][0]["photo"]


def test_a_line_is_read_in_the_order_in_which_it_lies(client, reader):
    def lying(values, x, y):
        return Piece("tile", values, ((x, y), (x + 0.2, y), (x + 0.2, y + 0.1), (x, y + 0.1)), True)

    reader.pieces = Pieces(
        (lying((5, 6), 0.4, 0.7), lying((1, 2), 0.42, 0.1), lying((3, 3), 0.39, 0.4)), True
    )
    assert client.post("/api/tiles", data=PICTURE).json["tiles"] == [[1, 2], [3, 3], [5, 6]]


def test_the_hint_for_a_pick_is_a_free_tile_and_the_reader_is_told_of_the_sets(client, reader):
    phone = Phone(client, mode="draft", players=["Ann", "Ben", "Cy"])
    reader.will_read(square(3, sets=3))
    for seat in range(3):
        phone.photograph(seat)
    assert reader.asked[-1]["sets"] == 3
    phone.act("line", tiles=[[3, 3], [1, 5], [2, 6]])
    phone.act("pick", place=0)
    assert phone.get("/seats/1/hint")["pick"] in (1, 2)
    assert phone.get("/seats/0/hint")["place"]


def test_the_review_has_each_followed_turn_with_its_cost(client, reader):
    phone = Phone(client)
    reader.reading = reading_of(square(3, "1-2 0,1 0,2"))
    phone.photograph()
    for tile in ALL_TILES[-3:]:
        phone.act("draw", tile=tile)
        phone.act("lay", at=phone.view["seats"][0]["placements"][0])
    turns = phone.get("/seats/0/review")["turns"]
    assert [(turn["number"], tuple(turn["position"]["drawn"]["tile"])) for turn in turns] == [
        *enumerate(ALL_TILES[-3:], 2)
    ]
    for turn in turns:
        lost = turn["best"]["expected_score"] - turn["chosen"]["expected_score"]
        assert turn["cost"] == pytest.approx(lost, abs=0.01)
    assert max(turn["cost"] for turn in turns) > 0
    assert len(phone.get("/steps")["steps"]) == 8


def test_a_damaged_database_gets_a_message_on_the_page_and_scoring_goes_on(client, data_folder):
    phone = Phone(client)
    (data_folder / "games.sqlite3").write_bytes(b"junk" * 999)
    page = client.get(f"/games/{phone.view['id']}")
    assert (page.status_code, "left as it is" in page.text) == (503, True)
    assert client.post("/api/score", data=b"3 3 3").status_code == 200
    assert client.post("/api/set-aside").status_code == 200
    assert client.get("/api/games").json["games"] == []


@pytest.mark.parametrize("depth", [25, 20_000])
def test_deep_nesting_is_refused_by_name(client, depth):
    response = client.post("/api/import", data="[" * depth + "]" * depth)
    assert "nested more than 24" in response.json["error"]["message"]


def test_every_api_route_is_documented(app):
    manual = (Path(__file__).parents[2] / "docs" / "routes.md").read_text("utf-8")
    short = {"<game_id>": "ID", "<int:seat>": "N"}
    for rule in app.url_map.iter_rules():
        path = "/".join(short.get(part, part) for part in rule.rule.split("/"))
        if rule.endpoint.partition(".")[0] in ("games", "history", "phones") and "/api/" in path:
            assert f"{(rule.methods - {'HEAD', 'OPTIONS'}).pop()} {path}" in manual
