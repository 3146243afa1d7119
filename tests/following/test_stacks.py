from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from companion.following import Follower
from companion.following.stack_memory import Top
from companion.reading.stack_layout import stack_layout
from companion.rules import solitaire
from companion.vision.photo import Photo
from companion.vision.pyramid import Pyramid
from companion.vision.survey import Survey
from models.scenes.camera import add_noise
from tests.following.looks import settle
from tests.reading.tables import camera_for, column_pieces, picture_of

DEAL = solitaire.deal("jubilee", Random(2))
MOVE = solitaire.legal_moves(DEAL.position)[0]
AFTER = DEAL.play(MOVE).position


def camera(tilt):
    return camera_for(column_pieces(DEAL.position, stacked=True), tilt, 0, (640, 360), 0.72)


def picture(position, seen_by):
    """Without the slips that would move every tile from one picture to the next."""
    tiles = column_pieces(position, stacked=True)
    neat = [replace(t, at=1.4 * round(t.at.real / 1.4) + 0j, yaw=-np.pi / 2) for t in tiles]
    return picture_of(neat, seen_by)


@pytest.mark.parametrize("tilt", [5, 45])
def test_only_the_stacks_of_a_move_look_touched_whatever_the_light(tilt):
    survey = Survey(Photo.from_array(picture(DEAL.position, camera(tilt))))
    tops = [
        Top.seen((), lane.slots[0].frames, survey.pyramid) for lane in stack_layout(survey).lanes
    ]
    dimmer = cv2.convertScaleAbs(picture(AFTER, camera(tilt)), alpha=0.75)
    later = Pyramid(Photo.from_array(add_noise(np.random.default_rng(0), dimmer, 2)))
    untouched = {k for k, top in enumerate(tops) if top.is_untouched(later)}
    assert not untouched & set(MOVE)
    assert untouched >= {k for k in range(7) if min(abs(k - end) for end in MOVE) > 1}


def test_a_move_made_as_the_camera_is_bumped_is_caught_in_a_low_view():
    follower, low = Follower("jubilee"), camera(50)
    settle(follower, Photo.from_array(picture(DEAL.position, low)))
    bumped = replace(low, turn=4, target=(low.target[0] + 0.6, low.target[1]))
    assert settle(follower, Photo.from_array(picture(AFTER, bumped))).steps == (AFTER,)


def started():
    follower = Follower("jubilee")
    show(follower, DEAL.position)
    return follower


def show(follower, position):
    return settle(follower, Photo.from_array(picture(position, camera(30))))


def with_column(position, number, column):
    columns = position.columns
    return replace(position, columns=(*columns[:number], column, *columns[number + 1 :]))


def test_a_lone_tile_may_be_held_out_of_view_before_it_is_laid():
    follower = started()
    assert len(DEAL.position.columns[MOVE.source]) == 1
    assert show(follower, with_column(DEAL.position, MOVE.source, ())).steps == ()
    assert show(follower, AFTER).steps == (AFTER,)


def test_a_top_that_the_player_renamed_keeps_its_name():
    follower, renamed = started(), ("#", "#", "#", "2-4")
    follower.adopt(with_column(DEAL.position, 3, renamed))
    assert show(follower, AFTER).steps == (with_column(AFTER, 3, renamed),)
