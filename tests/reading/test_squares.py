from dataclasses import replace

import numpy as np
import pytest

from companion.reading import read, see
from companion.reading.square.evidence import evidence_of
from companion.rules import CompanionError, Drawn, Laid, Square
from companion.vision import classes
from companion.vision.detections import Detections
from companion.vision.photo import Photo
from models.scenes.layouts import Die, Tile
from models.scenes.trials import random_square, same_position, trial
from tests.reading.tables import (
    HABITS,
    camera_for,
    photo_of,
    picture_of,
    plain_stage,
    square_pieces,
)

FULL = random_square(np.random.default_rng(3), HABITS, 12)[0]
BEGUN = Square(
    ((3, 4, 4), (2, 5, 1), (6, None, None)),
    (
        Laid((4, 4), ((0, 1), (0, 2))),
        Laid((0, 1), ((1, 1), (1, 2))),
        Laid((2, 6), ((1, 0), (2, 0))),
    ),
)


def codes(reading):
    return [problem.code for problem in reading.problems]


@pytest.mark.parametrize(("tilt", "turn"), [(0, 0), (25, 130), (38, 250)])
def test_a_full_square_is_read_at_any_turn_and_slant(tilt, turn):
    reading = read(photo_of(square_pieces(FULL), tilt=tilt, turn=turn), "domingo")
    assert same_position(FULL, reading.position)
    assert reading.problems == ()


def test_one_tile_apart_is_drawn_and_its_die_counts():
    drawn = Tile(5.5 - 1j, 0.6, (0, 3))
    pieces = [*square_pieces(BEGUN), drawn, Die(drawn.half(0), 0.5, 6, on_tile=True)]
    reading = read(photo_of([*pieces, Tile(-3 - 1j, 1, None), Die(-2.5 - 3.5j, 1, 2)]))
    assert reading.position.grid == BEGUN.grid
    assert reading.position.drawn == Drawn((0, 3), (6, 3))
    assert reading.drawn_outline
    assert (-1, 0) in reading.outlines


def test_a_face_up_stock_is_neither_drawn_nor_illegal():
    tiles = [(1, 1), (1, 2), (1, 3), (2, 2), (2, 3), (3, 3), (3, 5), (5, 5)]
    stock = [Tile(complex(6 + k % 2 * 2.04, 1 - k // 2 * 1.04), 0, t) for k, t in enumerate(tiles)]
    reading = read(photo_of([*square_pieces(BEGUN), *stock]), "domingo")
    assert (reading.position.grid, reading.position.drawn, reading.problems) == (
        BEGUN.grid,
        None,
        (),
    )


def test_gaps_shift_no_row_and_a_spare_tile_against_the_square_is_left_out():
    habits = replace(HABITS, gap=0.1)
    spare = habits.laid(np.random.default_rng(0), (6, 6), ((1, 5), (2, 5)), (6, 6))
    reading = read(photo_of([*square_pieces(FULL, habits), *spare]), "domingo")
    assert (reading.position.grid, reading.position.drawn) == (FULL.grid, None)


def test_a_tile_clearly_there_twice_is_reported_unless_two_sets_are_in_play():
    twice = Square.from_cells(
        BEGUN.cells | {(2, 1): 4, (2, 2): 4}, (*BEGUN.tiles, Laid((4, 4), ((2, 1), (2, 2))))
    )
    photo = photo_of(square_pieces(twice))
    assert codes(read(photo, "domingo")) == ["tile-twice"]
    assert codes(read(photo, "domingo", sets=2)) == []


def test_a_bare_blank_and_a_row_of_six_are_reported():
    cells = BEGUN.cells | {(1, 1): 0, (0, 3): 1, (0, 4): 2, (0, -1): 5, (0, -2): 6}
    more = Laid((1, 2), ((0, 3), (0, 4))), Laid((5, 6), ((0, -1), (0, -2)))
    wrong = Square.from_cells(cells, (*BEGUN.tiles, *more))
    assert codes(read(photo_of(square_pieces(wrong)), "domingo")) == ["no-value", "too-wide"]


def test_a_square_without_its_starting_die_keeps_its_tiles():
    reading = read(photo_of(square_pieces(FULL)[1:]), "domingo")
    assert len(reading.position.tiles) == 12
    assert codes(reading) == ["no-starting-die"]


def test_three_tiles_in_a_row_are_a_partial_reading():
    pieces = [Tile(complex(0, 1.03 * k), 0, (k + 1, 5)) for k in range(3)]
    reading = read(photo_of(pieces, fill=0.6), "domingo")
    assert len(reading.position.tiles) == 3
    assert not reading.sure


def test_of_two_lone_dice_the_starting_one_is_asked_for():
    reading = read(photo_of([Die(0j, 0, 5), Die(4 + 0j, 1, 2)], fill=0.6), "domingo")
    (question,) = reading.questions
    assert {choice.position.grid for choice in question.choices} == {((5,),), ((2,),)}


def test_a_corner_out_of_frame_is_refused():
    picture = picture_of(square_pieces(FULL), turn=45, tilt=0)
    with pytest.raises(CompanionError) as refusal:
        read(Photo.from_array(picture[:, 170:]), "domingo")
    assert refusal.value.code == "cut-off"


def test_glare_on_a_double_four_is_never_a_sure_blank():
    pieces = square_pieces(BEGUN)
    clear = read(photo_of(pieces, tilt=15), "domingo")
    assert clear.sure and clear.position.grid == BEGUN.grid
    reading = read(photo_of(pieces, stage=plain_stage(glint=4), tilt=35), "domingo")
    assert reading.position.grid == BEGUN.grid or not reading.sure


def test_on_a_pale_table_a_double_blank_a_back_and_a_gap_are_three_things():
    pale, left, right = (
        plain_stage(table=(0.78, 0.82, 0.85)),
        Tile(0j, 0, (2, 3)),
        Tile(2.4j, 0, (4, 5)),
    )
    camera, seen = camera_for([left, right], fill=0.6), []
    for between in ([Tile(1.2j, 0, (0, 0))], [Tile(1.2j, 0, None)], []):
        pieces = see(photo_of([left, *between, right], camera, pale))
        seen.append((pieces.tiles, pieces.face_down))
    assert seen == [([[0, 0], [2, 3], [4, 5]], 0), ([[2, 3], [4, 5]], 1), ([[2, 3], [4, 5]], 0)]


@pytest.mark.parametrize("work", [see, read])
def test_a_larger_set_is_refused(work):
    pieces = [Tile(1.3j * k, 0, tile) for k, tile in enumerate([(9, 2), (8, 8), (3, 9)])]
    with pytest.raises(CompanionError) as raised:
        work(photo_of(pieces, stage=plain_stage(highest=9), fill=0.6))
    assert raised.value.code == "not-double-six"


@pytest.mark.parametrize(("turn", "advised"), [(0, True), (180, False)])
def test_a_slant_is_too_low_sooner_where_a_die_stands_in_front_of_a_cell(turn, advised):
    tiles = [Laid((5, 0), ((0, 1), (1, 1))), Laid((3, 4), ((0, 2), (0, 3)))]
    square = Square.from_cells({(0, 0): 3, (0, 1): 5, (1, 1): 2, (0, 2): 3, (0, 3): 4}, tiles)
    reading = read(photo_of(square_pieces(square), tilt=44, turn=turn, fill=0.6), "domingo")
    assert any("slanted" in line for line in reading.retake) == advised


def test_a_die_that_the_finder_missed_is_read_from_its_cell():
    detections = Detections(photo_of(square_pieces(FULL), tilt=15))
    covered = detections.halves[detections.halves.chance_of(classes.COVERED) > 0.9]
    with_finder = [int(seen.costs.argmin()) for seen in evidence_of(detections, covered)]
    detections.dice = tuple(part[:0] for part in detections.dice)
    without = evidence_of(detections, covered)
    assert with_finder
    assert [int(seen.costs.argmin()) for seen in without] == with_finder
    assert min(seen.die_found for seen in without) > 0.8


def test_a_die_whose_top_is_found_askew_is_not_surely_misread():
    made = trial(5001, "domingo", pixels=24)
    reading = read(Photo.from_array(made.picture), "domingo")
    assert same_position(made.position, reading.position) or (2, 3) in [
        d.at for d in reading.doubts
    ]
