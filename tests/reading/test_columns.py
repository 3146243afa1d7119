from dataclasses import replace

import numpy as np
import pytest

from companion.reading import read
from companion.reading.columns.reader import read_columns
from companion.rules import Columns, tile_of
from companion.vision import affine
from companion.vision.detections import Detections
from models.scenes.layouts import Tile
from models.scenes.trials import random_columns, same_position
from tests.reading.tables import camera_for, column_pieces, photo_of, plain_stage

WIDE = {"size": (900, 675), "fill": 0.88}


def played(game, moves, seed=1):
    return random_columns(np.random.default_rng(seed), game, moves)


@pytest.mark.parametrize(
    ("game", "sideways", "turn"),
    [("patience", False, 95), ("buccaneer", False, 0), ("jubilee", True, 185)],
)
def test_flat_columns_are_read(game, sideways, turn):
    position = played(game, 8)
    reading = read(photo_of(column_pieces(position, sideways=sideways), turn=turn, **WIDE), game)
    assert same_position(position, reading.position)
    assert reading.problems == ()
    assert all((k, len(column)) in reading.outlines for k, column in enumerate(position.columns))


def test_an_empty_outer_column_and_the_game_are_asked_for():
    chains = ["0-0 0-1 1-1 1-2 2-2", "0-2 2-3 3-3 3-4 4-4", "0-3 1-3 1-4 4-5 5-5"]
    chains += ["0-4 2-4 2-5 5-6 6-6", "0-5 1-5 1-6 2-6", "0-6 4-6 3-6 3-5", ""]
    position = Columns("buccaneer", tuple(tuple(chain.split()) for chain in chains))
    reading = read(photo_of(column_pieces(position, sideways=True), **WIDE))
    asked = {question.code: question for question in reading.questions}
    assert asked.keys() == {"which-game", "empty-columns"}
    assert position.columns in [c.position.columns for c in asked["empty-columns"].choices]


def test_stacks_give_their_tops_and_a_question():
    position = played("jubilee", 0)
    reading = read(photo_of(column_pieces(position, stacked=True), tilt=35), "jubilee")
    assert same_position(position, reading.position)
    assert [question.code for question in reading.questions] == ["stacks"]
    assert not reading.sure


def test_a_missing_tile_is_reported_and_not_made_up():
    position = played("buccaneer", 0)
    short = Columns("buccaneer", (position.columns[0][1:], *position.columns[1:]))
    reading = read(photo_of(column_pieces(short), **WIDE), "buccaneer")
    assert same_position(short, reading.position)
    assert [problem.code for problem in reading.problems] == ["tile-count"]


@pytest.mark.parametrize(
    ("column", "missed"), [(6, slice(3, None)), (5, slice(0, 5)), (3, slice(0, 1))]
)
def test_tiles_that_the_finder_misses_are_found_along_their_column(column, missed):
    position = played("patience", 0)
    pieces = column_pieces(position)
    camera = camera_for(pieces, **WIDE)
    first = sum(map(len, position.columns[:column]))
    gone = pieces[first : first + len(position.columns[column])][missed]
    patches = plain_stage().shoot(gone, camera, finer=1).labels["patch"]
    photo = photo_of(pieces, camera)
    detections = Detections(photo)
    halves = detections.found.halves
    kept = (np.abs(affine.within(patches, halves.patches[:, :, 2])).max(-1) > 0.6).all(0)
    detections.found = replace(detections.found, halves=halves[kept])
    assert read_columns(photo, detections, "patience", frozenset()).position == position


def test_a_spare_tile_far_from_the_base_line_is_no_column():
    position = played("patience", 0)
    short = Columns("patience", ((), *position.columns[1:]))
    pieces = [*column_pieces(short), Tile(-9j, np.pi / 2, tile_of(position.columns[0][0]))]
    assert same_position(short, read(photo_of(pieces, **WIDE), "patience").position)
