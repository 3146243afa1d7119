"""The routes with the real reader, on the sample renders."""

import io
import json

import numpy as np
import pillow_heif
import pytest
from click.testing import CliRunner
from PIL import Image, ImageOps

from companion.cli import companion
from companion.rules import position_from_json
from companion.samples import FOLDER
from tests.web.helpers import TRUTH

START = "/api/games/from-photo?game=domingo"


@pytest.fixture
def reader():
    return None


@pytest.fixture
def render():
    with Image.open(FOLDER / "domingo.jpg") as picture:
        return picture.convert("RGB")


def as_file(picture, **settings):
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=95, **settings)
    return file.getvalue()


def test_the_samples_are_read(client):
    domingo = client.post(f"{START}&sample").json["seats"][0]
    assert domingo["score"] == TRUTH["domingo.jpg"]["score"]
    patience = client.post("/api/games/from-photo?game=patience&sample").json["seats"][0]
    assert patience["position"]["columns"] == TRUTH["patience.jpg"]["columns"]


@pytest.mark.parametrize("game", ["luzon", "castle-rock"])
def test_a_sample_that_is_turned_round_keeps_each_outline_on_its_tile(client, game):
    def outlines(view):
        [seat] = view["seats"]
        contents = position_from_json(seat["position"]).contents
        found = ((contents.get(tuple(each["at"])), each) for each in seat["photo"]["outlines"])
        return {entry: each["points"] for entry, each in found if entry}

    view = client.post(f"/api/games/from-photo?game={game}&sample").json
    truth = json.loads((FOLDER / "generated.json").read_text())[f"{game}.jpg"]
    read = position_from_json(view["seats"][0]["position"])
    assert read == position_from_json(truth)
    answer = {"type": "answer", "question": 0, "choice": 1}
    turned = client.post(f"/api/games/{view['id']}/actions", json=answer).json
    assert position_from_json(turned["seats"][0]["position"]) != read
    assert outlines(turned) == outlines(view)
    assert len(outlines(view)) == len(read.contents)


@pytest.mark.parametrize("part", [1, 0.6], ids=["whole", "a corner out of frame"])
def test_page_and_command_give_the_same_answer(client, render, tmp_path, part):
    file = tmp_path / "photo.jpg"
    file.write_bytes(as_file(render.crop((0, 0, int(part * render.width), render.height))))
    printed = json.loads(CliRunner().invoke(companion, ["score", "--json", str(file)]).stdout)
    served = client.post("/api/score", data=file.read_bytes()).json
    assert served | {"input": ""} == printed | {"input": ""}


def test_a_black_upload_is_too_dark(client):
    response = client.post(START, data=as_file(Image.new("RGB", (1200, 900))))
    assert "too dark" in response.json["error"]["message"]


def test_heic_bytes_named_jpg_are_read_by_content(client, render):
    file = io.BytesIO()
    pillow_heif.from_pillow(render).save(file, quality=90, enc_params={"preset": "ultrafast"})
    form = {"photo": (io.BytesIO(file.getvalue()), "photo.jpg", "application/octet-stream")}
    assert client.post("/api/score", data=form).json["score"] == TRUTH["domingo.jpg"]["score"]


def test_the_overlay_lines_up_with_a_photo_that_exif_turns(client, render):
    def shown(data):
        photo = client.post(START, data=data).json["seats"][0]["photo"]
        corners = {tuple(each["at"]): each["points"] for each in photo["outlines"]}
        with Image.open(io.BytesIO(client.get(photo["url"]).data)) as preview:
            pixels = np.asarray(ImageOps.exif_transpose(preview).resize((64, 48)), float)
        return np.mean(corners[0, 4], axis=0), pixels

    exif = Image.Exif()
    exif[0x0112] = 6
    middle, pixels = shown(as_file(render))
    turned_middle, turned_pixels = shown(as_file(render.rotate(90, expand=True), exif=exif))
    assert turned_middle == pytest.approx(middle, abs=0.02)
    assert np.abs(turned_pixels - pixels).mean() < 3


def test_the_pips_of_a_photo_are_counted(client, render):
    counted = client.post("/api/pips", data=as_file(render)).json
    assert counted["pips"] == sum(map(sum, TRUTH["domingo.jpg"]["tiles"]))
    assert counted["picture"].startswith("data:image/jpeg;base64,")
