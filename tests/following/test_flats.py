import cv2
import numpy as np
import pytest

from companion.following.bumps import bump_between
from companion.following.looks import grey
from companion.rules.games.columns import unseen
from companion.vision.detections import Detections
from companion.vision.nets import READER
from companion.vision.photo import Photo
from models.scenes.films import Film
from tests.following.watching import Watched, settle

TURN = np.vstack([cv2.getRotationMatrix2D((300, 500), 4, 1.02), (0, 0, 1)])


@pytest.fixture(scope="module")
def takes():
    return list(Film("patience", 1, 30, most_moves=2, mishaps=False, size=(960, 720)).takes())


def detections_of(picture):
    return Detections(Photo.from_array(picture))


def bumped(picture):
    return cv2.warpPerspective(picture, TURN, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT)


@pytest.mark.parametrize("camera", [np.copy, bumped])
def test_a_move_is_read_from_a_few_places_even_after_a_bump(takes, camera, monkeypatch):
    follower, asked, run = Watched("patience"), [], READER.run
    settle(follower, Photo.from_array(takes[0].picture))
    monkeypatch.setattr(READER, "run", lambda crops: asked.append(len(crops)) or run(crops))
    settle(follower, Photo.from_array(camera(takes[1].picture)))
    assert follower.position == takes[1].position
    assert sum(asked) < 56, "fewer than the halves on the table"


def test_a_bump_is_measured_to_a_pixel_and_another_scene_is_no_bump(takes):
    detections = detections_of(takes[0].picture)
    before, patches = grey(detections.pyramid), detections.halves.patches
    moved = bump_between(before, bumped(before), patches).seen(patches)[:, :, 2]
    assert np.abs(moved - (patches[:, :, 2] @ TURN[:2, :2].T + TURN[:2, 2])).max() < 1
    assert bump_between(before, np.full_like(before, 90), patches) is None


def test_tiles_outside_the_picture_show_no_bump(takes):
    detections = detections_of(takes[0].picture)
    before, patches = grey(detections.pyramid), detections.halves.patches.copy()
    patches[:, :, 2] += 5000
    assert bump_between(before, before, patches) is None


def test_a_tile_that_the_player_renamed_keeps_its_name(takes):
    follower, photo = Watched("patience"), Photo.from_array(takes[0].picture)
    settle(follower, photo)
    follower.act(type="entry", at=[0, 0], entry="{}-{}".format(*unseen(follower.position)[0]))
    told = follower.position
    assert settle(follower, photo).kind == "unchanged"
    assert follower.position == told
