"""Luzon and Castle Rock from pictures, with the real nets and the real table."""

from dataclasses import replace

import numpy as np
import pytest

from companion import samples
from companion.following.photos import judge
from companion.rules import GAMES, Move, Remove
from companion.vision.photo import open_photo
from models.scenes import clutter
from tests.following.watching import Watched, settle
from tests.reading.flat_tables import DEAL, HALFWAY, heap, row_pieces, sideways_pieces, whole_set
from tests.reading.tables import camera_for, photo_of, plain_stage
from tests.rules.games import luzon, row

COLUMNS_CAMERA = camera_for(sideways_pieces(DEAL), size=(640, 360))
ROW_CAMERA = camera_for(row_pieces("# " * 9) + heap("# # #", 2 - 5j), size=(512, 384))
ELSEWHERE = plain_stage(table=(0.5, 0.3, 0.3))


def after(position, *moves):
    for move in moves:
        made = Remove(tuple(move.split())) if isinstance(move, str) else move
        position = GAMES[position.game].apply(position, made)
    return position


def columns_photo(position, camera=COLUMNS_CAMERA, **more):
    return photo_of(sideways_pieces(position), camera, **more)


def row_photo(text, aside="", camera=ROW_CAMERA, **more):
    return photo_of(row_pieces(text) + heap(aside, 2 - 5j), camera, **more)


def shown(game, photo):
    game.take(verdict := judge(photo, game.record), is_photo=True)
    return verdict


def test_a_camera_follows_columns_through_a_slip_a_take_back_and_a_bump():
    game, first = Watched("luzon", side="bottom"), after(DEAL, "1-1 5-5")
    assert settle(game, columns_photo(DEAL)).kind == "started"
    assert settle(game, columns_photo(after(DEAL, "1-1"))).kind == "unchanged"
    assert settle(game, columns_photo(first)).kind == "moved" and game.position == first
    slip = settle(game, columns_photo(after(first, "0-6 1-4")))
    assert slip.kind == "illegal" and "11 pips" in slip.message and game.position == first
    assert settle(game, columns_photo(DEAL)).kind == "taken-back"
    bumped = replace(COLUMNS_CAMERA, turn=4, target=(6.5, -2.6))
    settle(game, columns_photo(later := after(DEAL, "0-6 3-3"), bumped))
    assert game.position == later and not game.seat.offer


def test_a_hand_on_the_columns_removes_nothing():
    game = Watched("luzon", side="bottom")
    settle(game, columns_photo(DEAL))
    hand = clutter.hand(np.random.default_rng(1), 1 - 3.5j, 1j, 1.2)
    verdict = settle(game, columns_photo(after(DEAL, "1-1 5-5"), extras=hand))
    assert verdict.kind == "hand" and game.position == DEAL


def test_one_photo_shows_several_moves_of_a_game_that_was_joined_late():
    game = Watched("luzon")
    later = after(HALFWAY, "2-5 2-3", Move(3, 2), "4-6 0-2")
    assert shown(game, columns_photo(HALFWAY)).kind == "started"
    shown(game, photo_of(sideways_pieces(later), turn=170, size=(640, 420)))
    assert game.position == later and game.seat.moves == 3


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        (after(HALFWAY, Move(0, 1)), "only move into an empty column"),
        (after(HALFWAY, "0-3 3-6"), "not free"),
        (replace(HALFWAY.with_pile(2, ("3-6",)), reserve=("2-3",)), "reserve cannot fill"),
    ],
)
def test_an_illegal_move_gets_the_reason_and_is_only_offered(table, reason):
    game = Watched("luzon", HALFWAY)
    verdict = shown(game, columns_photo(table))
    assert verdict.kind == "illegal" and reason in verdict.message
    assert game.position == HALFWAY and game.seat.offer.seat.position == table


def test_the_last_pair_wins_only_on_the_same_table():
    last = luzon("| 6-6 | | 0-0 |")
    game = Watched("luzon", last, side="bottom")
    assert settle(game, columns_photo(last)).kind == "unchanged"
    assert settle(game, photo_of([], COLUMNS_CAMERA, ELSEWHERE)).kind == "asked"
    assert game.position == last
    settle(game, photo_of([], COLUMNS_CAMERA))
    assert GAMES["luzon"].status(game.position) == "won"


def test_an_empty_photo_asks_about_the_last_tiles_and_is_refused_before():
    empty, last = photo_of([], ROW_CAMERA), Watched("castle-rock", row("1-2 2-3 2-6"))
    assert shown(last, empty).kind == "asked" and last.position.row
    early = Watched("luzon", DEAL)
    assert shown(early, empty).refusal and early.position == DEAL and not early.seat.questions


def test_a_photo_of_the_last_tiles_on_the_heap_wins():
    game = Watched("castle-rock", row("1-2 2-3 2-6"))
    shown(game, row_photo("", aside="2-3 5-5 1-2 2-6 4-6"))
    assert GAMES["castle-rock"].status(game.position) == "won"


def test_a_camera_follows_a_row_through_draws_and_an_open_gap():
    game = Watched("castle-rock", side="bottom")
    for text, kind in [
        ("1-2 3-4 5-6", "started"),
        ("1-2 3-4 5-6 0-3", "moved"),
        ("1-2 3-4 . 0-3", "moved"),
        ("1-2 3-4 0-3", "unchanged"),
        ("1-2 . 0-3", "illegal"),
        ("5-5 1-2 3-4 0-3", "illegal"),
        ("1-2 3-4 0-3 4-4 2-5", "moved"),
    ]:
        assert settle(game, row_photo(text)).kind == kind, text
    assert game.position == row("1-2 3-4 0-3 4-4 2-5", 22, "5-6")


@pytest.mark.parametrize(("aside", "gone"), [("", "3-4 3-5"), ("3-4 3-6 3-5", "3-4 3-5 3-6")])
def test_a_tile_that_came_and_went_is_named_only_if_it_is_seen(aside, gone):
    game = Watched("castle-rock", row("1-2 0-6 1-1 3-4 3-5", 23))
    shown(game, row_photo("1-2 0-6 1-1", aside))
    assert game.position == row("1-2 0-6 1-1", 22, gone)


def test_a_last_tile_that_has_gone_between_photos_is_asked_about():
    game = Watched("castle-rock", row("1-2 0-6 1-1", 25))
    shown(game, row_photo("1-2 0-6 1-1 3-4"))
    assert shown(game, row_photo("1-2 0-6 1-1")).kind == "asked"
    game.act(type="answer", question=0, choice=1)
    assert game.position == row("1-2 0-6 1-1", 22, "3-4")


def test_a_whole_row_that_is_laid_aside_in_line_is_not_taken_for_a_bump():
    game, aside = Watched("castle-rock", side="bottom"), row_pieces("5-5 0-5 3-5", -4j)
    settle(game, row_photo("5-5 0-5 3-5"))
    assert settle(game, photo_of(aside, ROW_CAMERA)).kind == "asked"
    settle(game, photo_of(aside + row_pieces("0-2"), ROW_CAMERA))
    assert game.position == row("0-2", 24, "5-5 0-5 3-5")


def test_one_photo_shows_the_whole_stock_drawn():
    tiles = whole_set()
    game = Watched("castle-rock", row(" ".join(tiles[:3]), 25))
    shown(game, photo_of(row_pieces(" ".join(tiles)), size=(1000, 300), fill=0.88))
    assert game.position == row(" ".join(tiles))


def test_the_first_draw_shows_that_the_row_was_read_from_behind():
    game = Watched("castle-rock", row("5-6 3-4 1-2", 25))
    shown(game, row_photo("1-2 3-4 5-6 0-3"))
    assert game.position == row("1-2 3-4 5-6 0-3", 24)


def test_one_photo_doubts_a_recorded_tile_and_a_second_puts_it_right():
    game, photo = Watched("castle-rock", row("1-2 3-4 5-6", 25)), row_photo("1-2 3-5 5-6")
    shown(game, photo)
    assert game.position.row[1] == "3-4"
    assert [(doubt.at, doubt.candidates[0]) for doubt in game.seat.doubts] == [((0, 1), "3-5")]
    shown(game, photo)
    assert game.position == row("1-2 3-5 5-6", 25) and not game.seat.doubts


def test_a_correction_outlasts_the_same_misreading():
    game = Watched("castle-rock")
    shown(game, row_photo("1-2 3-5 5-6"))
    game.act(type="entry", at=[0, 1], entry="3-4")
    for text in ("1-2 3-5 5-6 0-1", "1-2 3-5 5-6 0-1 2-2"):
        shown(game, row_photo(text))
    assert game.position == row("1-2 3-4 5-6 0-1 2-2", 23) and not game.seat.doubts


def test_the_next_deal_does_not_take_the_place_of_a_game():
    game = Watched("luzon", HALFWAY)
    game.act(type="remove", tiles=["2-5", "2-3"])
    played = game.position
    turned = replace(DEAL, columns=DEAL.columns[::-1])
    assert shown(game, columns_photo(turned)).is_next_game and game.position == played
    won = Watched("castle-rock", row("1-2 2-3 2-6"))
    won.act(type="remove", tiles=["1-2", "2-3", "2-6"])
    assert shown(won, row_photo("4-4 0-2 3-5")).is_next_game and not won.position.row


@pytest.mark.parametrize(
    ("position", "name"),
    [
        (position, name)
        for position in (
            GAMES["castle-rock"].opening(),
            row("4-4 0-2 3-5 2-3 3-6 6-6", 21, "0-1"),
            row("1-5 5-5 2-5"),
            GAMES["luzon"].opening(),
            luzon("| 5-5 | | 1-1 |"),
        )
        for name in ("domingo", "patience", "luzon", "castle-rock")
        if name != position.game
    ],
)
def test_a_picture_of_another_game_changes_and_offers_nothing(position, name):
    game = Watched(position.game, None if "?" in position.contents.values() else position)
    verdict = shown(game, open_photo((samples.FOLDER / f"{name}.jpg").read_bytes()))
    assert verdict.refusal and game.position == position
    assert not (game.seat.offer or game.seat.questions)
