import numpy as np
import pytest

from companion.reading import read
from companion.rules import Columns
from models.scenes.trials import random_columns, same_position
from tests.reading.tables import column_pieces, photo_of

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
