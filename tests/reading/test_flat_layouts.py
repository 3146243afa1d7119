from dataclasses import replace

import numpy as np
import pytest

from companion.reading import read
from companion.rules import CompanionError
from models.scenes.trials import random_square, same_position
from tests.reading.flat_tables import DEAL, HALFWAY, heap, row_pieces, sideways_pieces, whole_set
from tests.reading.tables import HABITS, camera_for, photo_of, square_pieces
from tests.rules.games import row

WIDE = {"size": (720, 540), "fill": 0.85}
ROW = "4-4 0-2 3-5 0-0 2-3"


def questions(reading):
    return {question.code: question for question in reading.questions}


@pytest.mark.parametrize("turn", [0, 95, 180])
def test_uneven_columns_are_read_from_any_side_and_without_the_removed_tiles(turn):
    pieces = sideways_pieces(HALFWAY) + heap("1-1 5-5 0-6 3-3 # #", 3 - 9j)
    reading = read(photo_of(pieces, turn=turn, **WIDE), "luzon")
    assert same_position(HALFWAY, reading.position, exact=True)
    assert reading.sure and not reading.problems and not reading.questions
    assert reading.outlines.keys() >= {*HALFWAY.contents, (2, 0), (0, 3)}


def test_a_deal_is_told_from_its_picture_and_its_side_is_asked_for():
    reading = read(photo_of(sideways_pieces(DEAL), turn=180, **WIDE))
    guess, other = (choice.position for choice in questions(reading)["which-end"].choices)
    assert guess == reading.position
    assert same_position(DEAL, other) and not same_position(DEAL, guess)


def test_a_deal_that_is_seen_from_its_left_is_in_doubt():
    assert not read(photo_of(sideways_pieces(DEAL), turn=90, **WIDE), "luzon").sure


def test_a_missing_tile_is_reported_and_not_made_up():
    short = DEAL.with_pile(1, DEAL.columns[1][:-1])
    reading = read(photo_of(sideways_pieces(short), **WIDE), "luzon")
    assert same_position(short, reading.position)
    assert [problem.code for problem in reading.problems] == ["no-partner"]


@pytest.mark.parametrize("game", ["castle-rock", None])
def test_a_row_is_told_from_its_stock_and_its_removed_tiles(game):
    pieces = row_pieces(ROW) + heap("1-6 5-6 6-6", 1 - 5j) + row_pieces("# . # . #", 4j)
    reading = read(photo_of(pieces, **WIDE), game)
    assert reading.position == row(ROW, 20, "1-6 5-6 6-6")
    assert reading.sure and "stock" in questions(reading)


@pytest.mark.parametrize("width", [28, 11])
def test_a_whole_set_is_one_row_in_any_number_of_lines(width):
    tiles = whole_set()
    lines = (
        row_pieces(" ".join(tiles[n : n + width]), -2.5j * n / width) for n in range(0, 28, width)
    )
    pieces = [piece for line in lines for piece in line]
    reading = read(photo_of(pieces, size=(1000, 400), fill=0.88), "castle-rock")
    assert reading.position == row(" ".join(tiles))


@pytest.mark.parametrize("text", ["4-4 0-2 3-5", "4-4"])
def test_removed_tiles_in_a_line_are_asked_about(text):
    pieces = row_pieces(text) + row_pieces("1-6 5-6 6-6 1-2 0-5 2-4", -5j)
    reading = read(photo_of(pieces, **WIDE), "castle-rock")
    rows = [choice.position.row for choice in questions(reading)["which-tiles"].choices]
    assert tuple(text.split()) in rows and not reading.sure


def test_a_row_that_runs_off_the_picture_is_not_sure():
    pieces = row_pieces(" ".join(whole_set()[:12]))
    camera = camera_for(pieces[:7], fill=0.9)
    reading = read(photo_of(pieces, replace(camera, tilt=0)), "castle-rock")
    assert not reading.sure and any("cut off" in advice for advice in reading.retake)


@pytest.mark.parametrize(
    ("pieces", "game"),
    [
        (sideways_pieces(DEAL), "castle-rock"),
        (sideways_pieces(DEAL), "buccaneer"),
        (row_pieces(ROW), "luzon"),
        (square_pieces(random_square(np.random.default_rng(0), HABITS, 12)[0]), "luzon"),
    ],
)
def test_another_game_than_the_chosen_one_is_refused(pieces, game):
    with pytest.raises(CompanionError, match="another game"):
        read(photo_of(pieces, **WIDE), game)
