from dataclasses import replace

import pytest

from companion.rules import (
    GAMES,
    CompanionError,
    Drawn,
    Laid,
    RollCell,
    Square,
    checked_rules,
    domingo,
    parse_position,
    problems,
)
from tests.rules.games import square_of

CENTRE, MATCH = frozenset({"centre"}), frozenset({"match"})
ROW = square_of(3, ((1, 2), (0, 1), (0, 2)), ((4, 5), (0, 3), (0, 4)))


def codes(position, rules=frozenset()):
    return [problem.code for problem in problems(position, rules)]


@pytest.mark.parametrize(
    ("at", "rules", "reason"),
    [
        (((1, 0), (1, 2)), (), "side by side"),
        (((0, 0), (1, 0)), (), "already lies"),
        (((2, 0), (2, 1)), (), "share an edge"),
        (((1, 4), (1, 5)), (), "5×5"),
        (((1, 3), (1, 4)), MATCH, "equal value"),
    ],
)
def test_an_illegal_placement_is_explained_and_refused(at, rules, reason):
    square = domingo.draw(ROW, (6, 6))
    assert reason in domingo.why_not_lay(square, at, frozenset(rules))
    with pytest.raises(CompanionError, match=reason):
        domingo.lay(square, at, frozenset(rules))


def test_the_square_floats_unless_the_die_is_the_centre():
    square = domingo.draw(square_of(3, ((1, 2), (0, 1), (0, 2))), (6, 6))
    assert domingo.why_not_lay(square, ((0, 3), (0, 4))) is None
    assert "centre" in domingo.why_not_lay(square, ((0, 3), (0, 4)), CENTRE)


def test_a_rolled_blank_matches_only_if_it_is_rolled_before_laying():
    start = square_of(3, ((1, 5), (0, 1), (0, 2)))
    square, below_the_five = domingo.draw(start, (0, 6), (5, 6)), ((1, 2), (2, 2))
    assert below_the_five in domingo.placements(square, MATCH)
    assert below_the_five not in domingo.placements(square, MATCH | {"roll-after"})
    laid = domingo.put(square, below_the_five)
    assert codes(laid, MATCH) == []
    assert codes(laid, MATCH | {"roll-after"}) == ["no-match"]


def test_any_tile_may_touch_the_die_under_match():
    assert ((1, 0), (2, 0)) in domingo.placements(domingo.draw(ROW, (6, 6)), MATCH)


def test_a_die_on_an_odd_cell_or_a_walled_in_gap_cannot_be_finished():
    assert domingo.can_finish(ROW)
    odd = square_of(
        3,
        ((1, 2), (0, 1), (0, 2)),
        ((4, 5), (0, -1), (1, -1)),
        ((6, 6), (0, 3), (1, 3)),
        ((1, 1), (1, 0), (2, 0)),
        ((2, 2), (3, 0), (4, 0)),
    )
    assert not domingo.can_finish(odd)
    walled = square_of(
        3,
        ((1, 2), (0, 1), (0, 2)),
        ((4, 5), (1, 0), (2, 0)),
        ((6, 6), (1, 2), (2, 2)),
        ((1, 1), (2, 1), (3, 1)),
    )
    assert not domingo.can_finish(walled)
    assert not domingo.is_over(walled)


def test_a_game_is_not_over_while_a_blank_may_yet_be_rolled_to_match():
    boxed = square_of(
        3,
        ((1, 2), (0, 1), (0, 2)),
        ((4, 5), (0, 3), (0, 4)),
        ((1, 1), (1, 0), (2, 0)),
        ((2, 2), (3, 0), (4, 0)),
    )
    assert domingo.is_over(domingo.draw(boxed, (6, 6)), MATCH)
    assert not domingo.is_over(domingo.draw(boxed, (0, 6)), MATCH)
    assert domingo.is_over(domingo.draw(boxed, (0, 6)), MATCH | {"roll-after"})


def test_the_stock_leaves_out_what_is_laid_or_drawn():
    square = domingo.draw(ROW, (6, 0))
    assert len(domingo.stock(square)) == 25
    assert not {(1, 2), (4, 5), (0, 6)} & set(domingo.stock(square))
    assert domingo.stock(replace(square, sets=2)).count((1, 2)) == 1


def test_a_tile_twice_names_both_unless_there_are_two_sets():
    square = square_of(3, ((1, 2), (0, 1), (0, 2)), ((2, 1), (1, 0), (1, 1)))
    (problem,) = problems(square)
    assert problem.to_json()["places"] == [[0, 1], [0, 2], [1, 0], [1, 1]]
    assert problem.code == "tile-twice"
    assert codes(replace(square, sets=2)) == []
    assert codes(domingo.draw(replace(square, sets=2), (1, 2))) == ["tile-twice"]


def test_a_bare_blank_asks_for_a_die_and_keeps_the_value_given():
    square = square_of(3, ((0, 2), (0, 1), (0, 2)))
    (problem,) = problems(square)
    assert (problem.message, problem.places) == ("Roll a die for row 1, column 2.", ((0, 1),))
    assert codes(GAMES["domingo"].apply(square, RollCell((0, 1), 4))) == []
    assert codes(domingo.draw(ROW, (0, 0))) == []


@pytest.mark.parametrize(
    ("square", "code", "places"),
    [
        (domingo.put(domingo.draw(ROW, (6, 6)), ((1, 4), (1, 5))), "too-wide", ((1, 5),)),
        (
            square_of(3, ((1, 2), (0, 1), (0, 2)), ((6, 6), (2, 0), (2, 1))),
            "not-joined",
            ((2, 0), (2, 1)),
        ),
        (square_of(3, ((1, 2), (0, 1), (1, 0))), "split-tile", ((0, 1), (1, 0))),
        (square_of(3, ((1, 2), (0, 1), (0, 2)), ((2, 6), (0, 2), (0, 3))), "overlap", ((0, 2),)),
        (GAMES["domingo"].apply(ROW, RollCell((0, 1), 6)), "wrong-value", ((0, 1),)),
        (replace(ROW, drawn=Drawn((1, 6), (2, 6))), "wrong-value", ()),
        (GAMES["domingo"].apply(ROW, RollCell((1, 0), 6)), "extra-dice", ((0, 0), (1, 0))),
        (Square(((1, 2),), (Laid((1, 2), ((0, 0), (0, 1))),)), "no-starting-die", ()),
        (Square(()), "no-starting-die", ()),
    ],
)
def test_each_broken_rule_is_named_with_its_cells(square, code, places):
    assert [(problem.code, problem.places) for problem in problems(square)] == [(code, places)]


def test_options_are_checked_on_what_is_laid():
    assert codes(ROW) == []
    assert [(p.code, p.places) for p in problems(ROW, CENTRE | MATCH)] == [
        ("off-centre", ((0, 3), (0, 4))),
        ("no-match", ((0, 3), (0, 4))),
    ]


@pytest.mark.parametrize(
    ("typed", "rules", "expected"),
    [
        ("66666\n32342\n32514\n22162\n33362", (), []),
        ("66666\n32342\n32.14\n22162\n33362", (), ["no-starting-die"]),
        ("66666\n" * 5, (), ["tile-twice"]),
        ("66666\n" * 5 + "sets: 4", (), []),
        ("12\n34", (), ["no-tiling"]),
        (".1.\n234\n.5.", (), ["no-tiling"]),
        ("1234561", (), ["too-wide"]),
        ("12345\n12...", CENTRE, []),
        ("12345\n1....\n2....\n3....\n4....", CENTRE, ["off-centre"]),
        ("12345\n2....\n3....\n4....\n6....", (), []),
        ("12345\n2....\n3....\n4....\n6....", MATCH, ["no-match"]),
    ],
)
def test_a_typed_grid_is_legal_if_some_tiles_could_make_it(typed, rules, expected):
    assert codes(parse_position(typed), frozenset(rules)) == expected


def test_options_must_exist_and_belong_to_the_game():
    assert checked_rules(["match", "centre"], "domingo") == CENTRE | MATCH
    with pytest.raises(CompanionError, match="The options are: centre"):
        checked_rules(["center"])
    with pytest.raises(CompanionError, match="belongs to The Jubilee"):
        checked_rules(["no-limit"], "patience")
