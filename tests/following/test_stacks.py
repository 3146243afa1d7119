from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest
from companion.following.stack_fit import StackView
from companion.following.stack_memory import Top

from companion.following import Follower, stack_fit
from companion.reading.columns.evidence import Slot
from companion.reading.stacks.finding import detect_stacks, top_slot
from companion.rules import solitaire, tile_of
from companion.vision.detections import Detections
from companion.vision.photo import Photo
from companion.vision.pyramid import Pyramid
from models.scenes.camera import add_noise
from tests.following.looks import settle
from tests.reading.tables import camera_for, column_pieces, picture_of

DEAL = solitaire.deal("jubilee", Random(2))
MOVE = solitaire.legal_moves(DEAL.position)[0]
AFTER = DEAL.play(MOVE).position


def camera(tilt):
    return camera_for(column_pieces(DEAL.position, stacked=True), tilt, 0, (640, 360), 0.72)


def picture(position, seen_by, slid=None):
    """Without the slips that would move every tile from one picture to the next."""
    tiles = column_pieces(position, stacked=True)
    neat = [replace(t, at=1.4 * round(t.at.real / 1.4) + 0j, yaw=-np.pi / 2) for t in tiles]
    neat = [replace(t, at=t.at - 2.2j * (round(t.at.real / 1.4) == slid)) for t in neat]
    return picture_of(neat, seen_by)


@pytest.mark.parametrize("tilt", [5, 45])
def test_only_the_stacks_of_a_move_look_touched_whatever_the_light(tilt):
    detections = Detections(Photo.from_array(picture(DEAL.position, camera(tilt))))
    tops = [
        Top.seen((), lane.slots[0].patches, detections.pyramid)
        for lane in detect_stacks(detections).columns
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


def view_of(costs, towered_over=False):
    faces = np.full((7, 7), 9.0)
    for tile, cost in costs.items():
        faces[tile] = cost
    patches = np.array([np.eye(2, 3)] * 2)
    sight = Slot(patches, faces, back=5, empty=6, hand=0)
    return StackView(Top(("#", "#", "1-2"), patches), False, (sight,), towered_over)


def test_a_plain_top_is_not_taken_for_a_side_because_of_its_own_runner_up():
    slot = view_of({(0, 0): 0.3, (0, 6): 1.2}).slot
    assert slot.cost("0-0", True) < slot.cost("0-6", True)


@pytest.mark.parametrize(
    ("cost", "towered_over", "ruled_out"), [(1.7, True, False), (1.7, False, True), (0, True, True)]
)
def test_a_vague_top_beside_a_tower_rules_no_tile_out(cost, towered_over, ruled_out):
    slot = view_of({(2, 1): cost}, towered_over).slot
    assert (slot.cost("2-2", True) - slot.least > 6) == ruled_out


def turn_up_and_move_on():
    """A game, the same after a move that turns a tile up, and after that tile has moved."""
    for seed in range(100):
        deal = solitaire.deal("jubilee", Random(seed))
        for first in solitaire.legal_moves(deal.position):
            turned = deal.play(first)
            for second in solitaire.legal_moves(turned.position):
                if second.source == first.source and len(deal.position.columns[first.source]) > 2:
                    return deal.position, turned.position, turned.play(second).position, first
    raise AssertionError("no such deal")


@pytest.mark.parametrize("guessed_right", [True, False])
def test_an_unclear_tile_is_asked_about_and_settled_when_it_moves(guessed_right, monkeypatch):
    dealt, turned, moved_on, move = turn_up_and_move_on()
    true = turned.columns[move.source][-1]
    other = "{}-{}".format(*solitaire.unseen(moved_on)[-1])

    def confused(detections, halves):
        slot = top_slot(detections, halves)
        faces = slot.faces.copy()
        faces[tile_of(other)] = slot.cost(true, True) + 0.3 * guessed_right
        if not guessed_right:
            faces[tile_of(true)] += 0.3
            faces[tile_of(true)[::-1]] += 0.3
        return replace(slot, faces=faces)

    follower = Follower("jubilee")
    show(follower, dealt)
    with monkeypatch.context() as patch:
        patch.setattr(stack_fit, "top_slot", confused)
        sighting = show(follower, turned)
    (question,) = sighting.questions
    labels = [choice.label for choice in question.choices]
    assert labels == ([true, other] if guessed_right else [other, true])
    assert sighting.steps == (question.choices[0].position,)
    assert question.choices[labels.index(true)].position == turned
    if not guessed_right:
        mended = show(follower, moved_on)
        assert (mended.steps, mended.settled) == ((turned,), False)
        assert mended.event.message == f"The {other} turns out to be the {true}."
    assert show(follower, moved_on).steps == (moved_on,)


def test_a_stack_that_was_slid_is_read_at_its_new_place():
    dealt, turned, _, move = turn_up_and_move_on()
    follower = Follower("jubilee")
    view = camera_for(column_pieces(dealt, stacked=True), 20, 0, (800, 560), 0.6)
    for position, slid in ((dealt, None), (dealt, move.source), (turned, move.source)):
        settle(follower, Photo.from_array(picture(position, view, slid)))
    assert follower.position == turned


def test_a_back_that_was_left_lying_is_named_once_it_is_turned_up():
    tops = ("2-5", "3-3", "4-4", "1-1", "0-6", "3-5", "4-6")
    dealt = replace(DEAL.position, columns=tuple(("#",) * k + (top,) for k, top in enumerate(tops)))
    forgot = with_column(with_column(dealt, 5, ("#",) * 5), 1, ("#", "3-3", "3-5"))
    on = with_column(with_column(forgot, 6, ("#",) * 5 + ("0-1",)), 2, ("#", "#", "4-4", "4-6"))
    turned, follower = with_column(on, 5, ("#",) * 4 + ("2-2",)), Follower("jubilee")
    for position in (dealt, forgot, on, turned):
        show(follower, position)
    assert follower.position == turned


def test_a_slip_in_a_correction_is_put_right_when_the_tile_moves():
    follower, top = started(), DEAL.position.columns[MOVE.source][-1]
    wrong = next(f"{a}-{b}" for a, b in solitaire.unseen(AFTER) if not {a, b} & set(tile_of(top)))
    follower.adopt(with_column(DEAL.position, MOVE.source, (wrong,)))
    assert show(follower, AFTER).steps == (DEAL.position,)
    assert show(follower, AFTER).steps == (AFTER,)
