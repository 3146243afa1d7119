import numpy as np
import pytest
from companion.following.square_drawn import Waiting
from companion.following.square_memory import SquareMemory
from companion.following.square_stories import question_about, stories

from companion.reading.square.evidence import ALONE, EMPTY, ON_BLANK, STATES, Evidence
from companion.rules import Drawn, Square

START = Square.from_cells({(0, 0): 3}, [])


def cell(costs, partner=0):
    every = np.full(STATES, 11.0)
    every[list(costs)] = list(costs.values())
    return Evidence(every, 3.0 * (np.arange(4) != partner), np.eye(2, 3))


def told(far_half, drawn=None):
    """Of a 4 laid to the right of the starting die, and this beyond it."""
    evidence = {(0, 0): cell({ALONE + 3: 0}), (0, 1): cell({4: 0}), (0, 2): cell(far_half, 2)}
    waiting = Waiting.told(drawn) if drawn else None
    found = stories(SquareMemory.told_as(START), evidence, waiting, frozenset(), 1)
    square = found[0].change.steps[-1]
    return square, question_about(square, [story.guess for story in found])


def test_a_clear_tile_brings_no_question():
    square, question = told({5: 0, 6: 7})
    assert (square.grid, question) == (((3, 4, 5),), None)


def test_an_unclear_die_is_recorded_and_asked_about():
    square, question = told({ON_BLANK + 2: 0.4, ON_BLANK + 1: 1.2})
    assert "row 1, column 3" in question.message
    assert question.choices[0].position == square
    answers = [(choice.label, choice.position.grid) for choice in question.choices]
    assert answers == [("2", ((3, 4, 2),)), ("1", ((3, 4, 1),))]


@pytest.mark.parametrize(
    ("far_half", "value"),
    [({2: 0.5, 3: 1.5, 6: 3, EMPTY: 2}, 6), ({2: 0}, 2)],
    ids=["unclear", "clearly another tile"],
)
def test_the_drawn_tile_settles_only_what_is_unclear(far_half, value):
    assert told(far_half, Drawn((4, 6), (4, 6)))[0].grid == ((3, 4, value),)


def test_a_faint_second_tile_does_not_come_with_the_drawn_one():
    evidence = {(0, 0): cell({ALONE + 3: 0}), (0, 1): cell({4: 0}), (0, 2): cell({5: 0}, 2)}
    evidence |= {(1, 1): cell({4: 0, EMPTY: 3}), (1, 2): cell({6: 0, EMPTY: 3.5}, 2)}
    waiting = Waiting.told(Drawn((4, 5), (4, 5)))
    found = stories(SquareMemory.told_as(START), evidence, waiting, frozenset(), 1)
    assert found[0].change.steps[-1].grid == ((3, 4, 5),)
