from dataclasses import replace

import cv2
import numpy as np
import pytest
from companion.following.column_fit import ColumnFit
from companion.following.column_stories import stories
from companion.following.flats import Flats
from companion.following.marks import grey

from companion.following import Follower
from companion.following.bumps import bump_between
from companion.reading.columns.reader import find_columns
from companion.vision.detections import Detections
from companion.vision.nets import READER
from companion.vision.photo import Photo
from models.scenes.films import Film
from tests.following.looks import settle

TURN = np.vstack([cv2.getRotationMatrix2D((300, 500), 4, 1.02), (0, 0, 1)])


@pytest.fixture(scope="module")
def takes():
    return list(Film("patience", 1, 30, most_moves=2, mishaps=False, size=(960, 720)).takes())


def detections_of(picture):
    return Detections(Photo.from_array(picture))


def bumped(picture):
    return cv2.warpPerspective(picture, TURN, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT)


def placed(take, columns=slice(None)):
    detections = detections_of(take.picture)
    detected = find_columns(detections, ["patience"])[0].detected
    fitter = ColumnFit(replace(detected, columns=detected.columns[columns]), "patience", ())
    return Flats.placed(detections, fitter, range(7)[columns], take.position)


@pytest.mark.parametrize("camera", [np.copy, bumped])
def test_the_held_places_alone_settle_a_move(takes, camera):
    start, after = takes[0].position, takes[1].position
    held = placed(takes[0]).with_looks(detections_of(takes[0].picture).pyramid)
    fitter = held.fitter(detections_of(camera(takes[1].picture)), start)
    best = stories([start], fitter, frozenset())[0]
    assert best.end == after
    assert fitter.settles(start, after, best.fit)


def test_a_column_that_was_not_found_is_read_in_line_with_the_others(takes):
    flats = placed(takes[0], slice(1, None))
    first = (
        flats.fitter(detections_of(takes[0].picture), takes[0].position)
        .detected.columns[0]
        .slots[0]
    )
    assert first.cost(takes[0].position.columns[0][0], either_way=False) < 0.5


def test_a_second_story_of_one_picture_asks_the_net_nothing_new(takes, monkeypatch):
    flats, detections = placed(takes[0]), detections_of(takes[1].picture)
    asked, run = [], READER.run
    monkeypatch.setattr(READER, "run", lambda crops: asked.append(len(crops)) or run(crops))
    flats.fitter(detections, takes[0].position)
    first = len(asked)
    flats.fitter(detections, takes[0].position)
    assert len(asked) == first > 0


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
    follower, photo = Follower("patience"), Photo.from_array(takes[0].picture)
    settle(follower, photo)
    first, second, *rest = takes[0].position.columns
    told = replace(follower.position, columns=(second[-1:], (*second[:-1], *first), *rest))
    follower.adopt(told)
    assert settle(follower, photo).event.kind == "unchanged"
    assert follower.position == told
