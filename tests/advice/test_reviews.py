from random import Random

import pytest

from companion.advice import Decision, hint, line_needs, par, review, review_game, unfillable_places
from companion.rules import GAMES, domingo, parse_position
from companion.rules.deals import NumberedDeal
from tests.rules.games import random_squares, square_of


def play(name, number, choose, most=40):
    deal, game, decisions = NumberedDeal(name, number), GAMES[name], []
    position = deal.settled(game.opening())
    while len(decisions) < most and game.status(position) == "playing":
        if not (moves := choose(game, position)):
            break
        for move in moves:
            decisions.append(Decision(position, move))
            position = deal.settled(game.play(position, move))
    return decisions, position


def by_hints(game, position):
    return hint(position, think=0.1).moves


@pytest.mark.parametrize("name", GAMES)
def test_the_hints_cost_nothing_and_make_the_par(name):
    decisions, end = play(name, 4, by_hints, most=1000)
    found, expected = review_game(decisions, end), par(NumberedDeal(name, 4))
    assert found.cost == pytest.approx(0, abs=0.001)
    assert (expected.score, expected.moves) == (GAMES[name].score(end), len(decisions))
    assert expected.won == (GAMES[name].status(end) == "won")
    outcomes = {"points": expected.score, "chance": expected.won, "moves": -expected.moves}
    assert found.result == outcomes[found.unit]


@pytest.mark.parametrize(
    ("name", "least"), [("domingo", 10), ("patience", 0.03), ("buccaneer", 10), ("jubilee", 10)]
)
def test_random_play_costs_much_and_the_parts_add_up(name, least):
    chance = Random(1)
    found = review_game(*play(name, 4, lambda game, p: [chance.choice(game.legal_moves(p))]))
    assert found.cost > least
    assert found.expected + found.luck - found.cost == pytest.approx(found.result)
    worst = found.worst_first[0]
    assert worst.cost == max(turn.cost for turn in found.turns)
    assert worst.played != worst.best
    assert "as good" not in worst.why


def test_a_turn_is_judged_without_what_came_later():
    chance = Random(2)
    decisions, end = play("domingo", 9, lambda game, p: [chance.choice(game.legal_moves(p))])
    early, whole = review_game(decisions[:4], decisions[4].position), review_game(decisions, end)
    assert [turn.cost for turn in early.turns] == [turn.cost for turn in whole.turns[:4]]


def test_the_one_move_that_loses_luzon_is_named():
    chance = Random(0)
    games = (play("luzon", n, lambda g, p: [chance.choice(g.legal_moves(p))]) for n in range(1, 30))
    found = next(each for each in (review_game(*game) for game in games) if each.cost)
    assert (found.expected, found.result, found.worst_first[0].cost) == (1, 0, 1)
    assert "no longer" in found.worst_first[0].why


def test_a_review_marks_the_line_that_was_missed():
    found = review(
        parse_position("666..\n32342\n32514\n22162\n33362\ndrawn: 6-4"), ((0, 3), (0, 4))
    )
    assert found.why.startswith("The hint scores in the marked line")
    assert (0, 4) in found.marked


def test_the_unfillable_places_are_those_of_the_rules():
    reasons = set()
    for seed in range(8):
        for square in random_squares(Random(seed)):
            places = (
                domingo.placements(square) if domingo.can_finish(square) and square.drawn else ()
            )
            expected = {at for at in places if not domingo.can_finish(domingo.put(square, at))}
            if square.drawn:
                assert unfillable_places(square).keys() == expected
                reasons.update(unfillable_places(square).values())
    assert len(reasons) == 3


def test_a_walled_in_cell_is_given_as_the_reason():
    ring = square_of(
        3, ((1, 2), (0, 1), (0, 2)), ((4, 5), (1, 0), (2, 0)), ((6, 6), (1, 2), (2, 2))
    )
    assert "single cell" in unfillable_places(ring)[(2, 1), (3, 1)]


def test_each_open_line_says_what_it_needs():
    square = parse_position("666..\n32342\n32514\n22162\n33362")
    needs = {(each.kind, each.cells[0]): each.to_json()["hands"] for each in line_needs(square)}
    assert set(needs) == {
        ("row", (0, 0)),
        ("column", (1, 3)),
        ("column", (1, 4)),
        ("diagonal", (1, 3)),
    }
    assert needs["row", (0, 0)][0] == {"hand": "quintet", "points": 6, "values": [[6, 6]]}
    assert needs["column", (1, 4)][0] == {"hand": "full-house", "points": 4, "values": [[4]]}
