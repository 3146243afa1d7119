from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from companion.following.hypothesis import CAMERA
from companion.following.record import Record
from companion.following.stacks.tops import Top
from companion.following.stacks.view import Stack, told_of_each_other
from companion.reading.stacks.finding import detect_stacks
from companion.rules import GAMES, game_of, tile_of
from companion.rules.games.columns import unseen
from companion.vision.detections import Detections
from companion.vision.photo import Photo
from companion.vision.pyramid import Pyramid
from models.scenes.camera import add_noise
from tests.following.ideal import slot_of
from tests.following.watching import Watched, settle
from tests.reading.tables import camera_for, column_pieces, picture_of

DEAL = GAMES["jubilee"].deal(Random(2))
MOVE = game_of(DEAL.position).legal_moves(DEAL.position)[0]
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
        Top.seen((), stack.slots[0].patches, detections.pyramid)
        for stack in detect_stacks(detections).columns
    ]
    dimmer = cv2.convertScaleAbs(picture(AFTER, camera(tilt)), alpha=0.75)
    later = Pyramid(Photo.from_array(add_noise(np.random.default_rng(0), dimmer, 2)))
    untouched = {k for k, top in enumerate(tops) if top.is_untouched(later)}
    assert not untouched & set(MOVE)
    assert untouched >= {k for k in range(7) if min(abs(k - end) for end in MOVE) > 1}


def test_a_move_made_as_the_camera_is_bumped_is_caught_in_a_low_view():
    follower, low = Watched("jubilee"), camera(50)
    settle(follower, Photo.from_array(picture(DEAL.position, low)))
    bumped = replace(low, turn=4, target=(low.target[0] + 0.6, low.target[1]))
    settle(follower, Photo.from_array(picture(AFTER, bumped)))
    assert follower.position == AFTER


def started():
    follower = Watched("jubilee")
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
    assert show(follower, with_column(DEAL.position, MOVE.source, ())).moves == ()
    show(follower, AFTER)
    assert follower.position == AFTER


def test_a_top_that_the_player_renamed_keeps_its_name():
    follower, renamed = started(), ("#", "#", "#", "2-4")
    follower.act(type="entry", at=[3, 3], entry="2-4")
    show(follower, AFTER)
    assert follower.position == with_column(AFTER, 3, renamed)


def turn_up_and_move_on():
    """A game, the same after a move that turns a tile up, and after that tile has moved."""
    for seed in range(100):
        deal = GAMES["jubilee"].deal(Random(seed))
        for first in game_of(deal.position).legal_moves(deal.position):
            turned = deal.play(first)
            for second in game_of(turned.position).legal_moves(turned.position):
                if second.source == first.source and len(deal.position.columns[first.source]) > 2:
                    return deal.position, turned.position, turned.play(second).position, first
    raise AssertionError("no such deal")


def test_a_stack_that_was_slid_is_read_at_its_new_place():
    dealt, turned, _, move = turn_up_and_move_on()
    follower = Watched("jubilee")
    view = camera_for(column_pieces(dealt, stacked=True), 20, 0, (800, 560), 0.6)
    for position, slid in ((dealt, None), (dealt, move.source), (turned, move.source)):
        settle(follower, Photo.from_array(picture(position, view, slid)))
    assert follower.position == turned


def test_a_back_that_was_left_lying_is_named_once_it_is_turned_up():
    tops = ("2-5", "3-3", "4-4", "1-1", "0-6", "3-5", "4-6")
    dealt = replace(DEAL.position, columns=tuple(("#",) * k + (top,) for k, top in enumerate(tops)))
    forgot = with_column(with_column(dealt, 5, ("#",) * 5), 1, ("#", "3-3", "3-5"))
    on = with_column(with_column(forgot, 6, ("#",) * 5 + ("0-1",)), 2, ("#", "#", "4-4", "4-6"))
    turned, follower = with_column(on, 5, ("#",) * 4 + ("2-2",)), Watched("jubilee")
    for position in (dealt, forgot, on, turned):
        show(follower, position)
    assert follower.position == turned


def test_a_slip_in_a_correction_is_put_right_or_asked_about_when_the_tile_moves():
    follower, top = started(), DEAL.position.columns[MOVE.source][-1]
    wrong = next(f"{a}-{b}" for a, b in unseen(AFTER) if not {a, b} & set(tile_of(top)))
    follower.act(type="entry", at=[MOVE.source, 0], entry=wrong)
    asked = show(follower, AFTER).questions
    assert (asked[0].choices[0].position if asked else follower.position) == AFTER


def test_a_top_that_cannot_be_read_hides_no_move_among_the_others():
    deal = DEAL
    for _ in range(6):
        deal = deal.play(game_of(deal.position).legal_moves(deal.position)[0])
    move = game_of(deal.position).legal_moves(deal.position)[0]
    record, after = Record(deal.position), deal.play(move).position
    slots = [slot_of(pile[-1] if pile else None) for pile in after.columns]
    blurred = next(k for k, pile in enumerate(after.columns) if pile and k not in move)
    slots[blurred] = replace(slots[blurred], faces=np.full((7, 7), 4.5), back=4.5, empty=9)
    stacks = [Stack(slot, k, record, k not in move) for k, slot in enumerate(slots)]
    told_of_each_other(stacks, deal.position)
    for stack, pile in zip(stacks, after.columns, strict=True):
        assert stack.bound(pile, CAMERA.further) <= stack.cost(pile)


def test_a_top_that_looked_like_a_back_is_the_double_blank_once_it_is_played_onto():
    def moves_onto_it(deal):
        piles = deal.position.columns
        legal = game_of(deal.position).legal_moves(deal.position)
        return [move for move in legal if piles[move.target][-1] == "0-0"]

    deal = next(filter(moves_onto_it, (GAMES["jubilee"].deal(Random(n)) for n in range(99))))
    move, follower = moves_onto_it(deal)[0], Watched("jubilee")
    place = move.target, len(deal.position.columns[move.target]) - 1
    seen_by = camera_for(column_pieces(deal.position, stacked=True), 30, 0, (640, 360), 0.72)
    follower.join(deal.position.with_entry(place, "?"))
    settle(follower, Photo.from_array(picture(deal.position.with_entry(place, "#"), seen_by)))
    assert follower.position.contents[place] == "?"
    settle(follower, Photo.from_array(picture(deal.play(move).position, seen_by)))
    assert follower.position == deal.play(move).position
    assert [doubt.at for doubt in follower.record.doubts] == [place]


def test_a_deal_whose_outer_stack_is_not_found_starts_no_game_of_six_stacks():
    dealt, follower = GAMES["buccaneer"].deal(Random(2)).position, Watched("buccaneer")
    seen_by = camera_for(column_pieces(dealt, stacked=True), 30, 0, (640, 360), 0.72)
    six = replace(dealt, columns=((), *dealt.columns[1:]))
    assert settle(follower, Photo.from_array(picture(six, seen_by))).kind == "waiting"
