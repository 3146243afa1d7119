"""The real reader on the sample renders, saved in the ways that phones save photos."""

import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

import companion
from companion.cli import companion as command
from companion.samples import FOLDER
from companion.vision.photo import open_photo
from tests.vision.picture_files import STORED, saved, turned

TRUTH = json.loads((FOLDER / "truth.json").read_bytes())
SQUARE = TRUTH["domingo.jpg"]
RGB = np.ascontiguousarray(open_photo(FOLDER / "domingo.jpg").pixels(1000)[..., ::-1])


def answer(*words):
    done = CliRunner().invoke(command, [*map(str, words), "--json"], catch_exceptions=False)
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", ["domingo.jpg", "domingo-black.jpg"])
def test_a_sample_square_is_scored(name):
    got = answer("score", FOLDER / name)
    assert (got["score"], got["problems"]) == (TRUTH[name]["score"], [])


def test_all_eight_orientations_give_one_position_in_one_place():
    first, *others = (companion.read(turned(RGB, "JPEG", k, quality=95)) for k in STORED)
    for reading in others:
        assert reading.position.grid == first.position.grid
        for at in first.position.cells:
            assert np.allclose(reading.outlines[at], first.outlines[at], atol=0.01)


def test_a_24_megapixel_photo_is_scored():
    assert companion.score(saved(cv2.resize(RGB, (5712, 4284)), "JPEG")).total == SQUARE["score"]


def test_an_all_black_photo_is_too_dark_and_not_an_empty_table(tmp_path):
    path = tmp_path / "black.jpg"
    path.write_bytes(saved(np.zeros_like(RGB), "JPEG"))
    assert answer("score", path)["error"]["code"] == "too-dark"


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 2), (40, 30)])
def test_a_picture_of_an_odd_shape_gets_a_plain_message(shape):
    with pytest.raises(companion.CompanionError):
        companion.score(saved(np.full((*shape, 3), 128, np.uint8), "PNG"))


@pytest.mark.parametrize("name", ["patience.jpg", "patience-deal.jpg"])
def test_a_sample_of_patience_gets_a_hint_and_an_overlay(name, tmp_path):
    out = tmp_path / "hint.jpg"
    got = answer("hint", FOLDER / name, "--game", "patience", "--think", 0.01, "--overlay", out)
    assert got["position"]["columns"] == TRUTH[name]["columns"]
    assert open_photo(out).size == open_photo(FOLDER / name).size
