from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.following.hands import overlook_table, shades
from companion.vision.detections import Detections
from companion.vision.photo import Photo
from models.scenes.films import Film
from tests.following.watching import Watched, settle


@pytest.fixture(scope="module")
def takes():
    film = Film("buccaneer", 1, 35, "stacked", most_moves=5, mishaps=False, size=(640, 360))
    return list(film.takes())


def taken_for_skin(picture):
    detections = Detections(Photo.from_array(picture))
    detections.found = replace(detections.found, hand=np.full_like(detections.found.hand, 5))
    return detections


def test_a_table_of_the_colour_of_skin_is_no_hand_even_in_other_light(takes):
    before = shades(taken_for_skin(takes[0].picture))
    dimmer = taken_for_skin(cv2.convertScaleAbs(takes[0].picture, alpha=0.85))
    reached_into = taken_for_skin(takes[1].with_hand)
    overlook_table(dimmer, before)
    overlook_table(reached_into, before)
    assert not dimmer.found.shows_hand
    assert reached_into.found.shows_hand


def test_nothing_is_committed_while_the_hand_hovers_with_the_tile(takes):
    follower = Watched("buccaneer")
    settle(follower, Photo.from_array(takes[0].picture))
    for take in takes[1:]:
        assert settle(follower, Photo.from_array(take.with_hand)).moves == ()
        settle(follower, Photo.from_array(take.picture))
        assert follower.position == take.position
