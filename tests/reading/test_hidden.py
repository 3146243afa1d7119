"""Squares seen from so low that a die stands in front of a cell."""

from dataclasses import replace

import numpy as np
import pytest

from companion.reading import read
from companion.reading.square.finding import find_squares
from companion.reading.square.hidden import past_the_dice
from companion.reading.square.reader import corner_of
from companion.rules import Laid, Square
from companion.vision.detections import Detections
from tests.reading.tables import photo_of, square_pieces

BEHIND = (0, 1)


def with_behind_a_die(value):
    grid = ((5, value, 1, 2), (3, 4, 6, 3), (4, 5, 2, 6), (None, 1, None, None))
    pairs = [((0, 0), (0, 1)), ((0, 2), (0, 3)), ((1, 2), (1, 3)), ((2, 0), (2, 1))]
    pairs += [((2, 2), (2, 3))]
    tiles = [Laid(tuple(grid[r][c] for r, c in at), at) for at in pairs]
    return Square(grid, (*tiles, Laid((3, 0), ((1, 0), (1, 1)))))


@pytest.mark.parametrize(("value", "alike"), [(1, {1}), (2, {2, 3}), (6, {6})])
def test_what_shows_of_a_hidden_half_is_matched_with_the_others(value, alike):
    square = with_behind_a_die(value)
    detections = Detections(photo_of(square_pieces(square), tilt=31))
    seen = find_squares(detections, 1, np.array([1.0, 0]))[0]
    cell = tuple(np.add(corner_of(seen.best.states), BEHIND).tolist())
    unread = replace(seen.evidence[cell], costs=np.full(len(seen.evidence[cell].costs), 3.0))
    guess = replace(seen.best, states={**seen.best.states, cell: 4})
    better = past_the_dice(detections, {**seen.evidence, cell: unread}, guess)
    chances = np.exp(-better[cell].costs[1:7])
    assert sum(chances[each - 1] for each in alike) > 0.7 * chances.sum()


def test_the_low_reader_is_for_low_views_alone():
    pieces = square_pieces(with_behind_a_die(3))
    assert [Detections(photo_of(pieces, tilt=tilt)).reader.low for tilt in (20, 55)] == [
        False,
        True,
    ]


def test_a_double_blank_that_its_dice_hide_is_found():
    grid = ((None, 4), (None, 5), (2, 1), (6, 3))
    tiles = Laid((0, 0), ((0, 1), (1, 1))), Laid((2, 6), ((2, 0), (3, 0)))
    square = Square((*grid, (None, 5)), (*tiles, Laid((3, 5), ((3, 1), (4, 1)))))
    reading = read(photo_of(square_pieces(square), tilt=45, fill=0.6), "domingo")
    assert reading.position.grid == square.grid


def test_just_the_hidden_cells_are_in_doubt():
    square = with_behind_a_die(3)
    reading = read(photo_of(square_pieces(square), tilt=56), "domingo")
    behind_the_start = (2, 1)
    assert {doubt.at for doubt in reading.doubts} - {None, behind_the_start} == {BEHIND}
    assert reading.position.cells | {BEHIND: 3} == square.cells
