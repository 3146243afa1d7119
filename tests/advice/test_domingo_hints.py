from dataclasses import replace
from itertools import product
from random import Random
from statistics import mean

import numpy as np
import pytest

from companion.advice import hint, pick_hint, review
from companion.advice.squares.lines import PLACE_VALUES, line_tables
from companion.rules import ALL_TILES, CompanionError, domingo, hand_of, parse_position, score
from tests.rules.games import DOMINGO_RULES, random_squares, rolled, square_of

QUICK = 0.001
MATCH, ROLL_AFTER = frozenset({"match"}), frozenset({"roll-after"})
LAST_TURN = "666..\n32342\n32514\n22162\n33362\ndrawn: "


def hinted_game(seed, rules=frozenset()):
    """Each square with its drawn tile, its hint, and the square after following that."""
    chance = Random(seed)
    square = domingo.new_square(chance.randint(1, 6))
    for tile in chance.sample(ALL_TILES, 12):
        drawn = domingo.draw(square, tile, rolled(tile, chance))
        advice = hint(drawn, rules, QUICK)
        square = domingo.lay(drawn, advice.place, rules) if advice.place else square
        yield drawn, advice, square
        if not advice.place:
            return


def expectation(square, rules, stock):
    """The exact score to expect, by trying every tile, roll and place to the end."""
    if domingo.is_over(square, rules):
        return score(square, rules).total

    def best(tile, values):
        drawn, rest = domingo.draw(square, tile, values), [t for t in stock if t != tile]
        places = domingo.placements(drawn, rules)
        worths = (expectation(domingo.put(drawn, at), rules, rest) for at in places)
        return max(worths, default=score(square, rules).total)

    return mean(
        mean(best(tile, values) for values in product(*([v] if v else range(1, 7) for v in tile)))
        for tile in stock
    )


@pytest.mark.parametrize("rules", DOMINGO_RULES, ids=lambda rules: "+".join(sorted(rules)))
def test_hints_are_legal_under_every_option(rules):
    for square, advice, _ in hinted_game(1, rules):
        legal = domingo.placements(square, rules)
        assert (advice.place is None) == (not legal)
        for option in advice.options:
            assert option.place in legal
            assert option.can_finish == domingo.can_finish(domingo.put(square, option.place), rules)
        expected = [option.expected_score for option in advice.options]
        assert expected == sorted(expected, reverse=True)


def test_hints_score_far_more_than_chance_and_forecast_it():
    games = [list(hinted_game(seed)) for seed in range(40)]
    scores = [score(game[-1][2]).total for game in games]
    # Over 40 deals, two standard errors are 1.4 points.
    assert mean(scores) > 30.7
    assert abs(mean(game[0][1].expected_score for game in games) - mean(scores)) < 1.5
    assert [game[-1][1].expected_score for game in games] == scores


def test_hints_score_well_where_numbers_must_match():
    assert mean(score(list(hinted_game(seed, MATCH))[-1][2]).total for seed in range(40)) > 21


@pytest.mark.parametrize("rules", [frozenset(), MATCH, frozenset({"ordered-straights"})])
def test_with_one_draw_left_the_values_are_exact(rules):
    square, _, _ = list(hinted_game(3, rules))[10]
    stock, advice = domingo.stock(square), hint(square, rules)
    places = domingo.placements(square, rules)
    exact = {at: expectation(domingo.put(square, at), rules, stock) for at in places}
    assert advice.expected_score == pytest.approx(max(exact.values()), abs=0.01)
    for at, value in exact.items():
        assert review(square, at, rules).chosen.expected_score == pytest.approx(value, abs=0.01)


@pytest.mark.parametrize("ordered", [False, True])
def test_the_tables_of_lines_agree_with_the_rules(ordered):
    rules = frozenset({"ordered-straights"} if ordered else ())
    lines = np.arange(7**5)[:, None] // PLACE_VALUES % 7
    hands = [hand_of(values, rules) for values in lines.tolist()]
    assert line_tables(ordered).points.tolist() == [hand.points if hand else 0 for hand in hands]


def test_a_hint_names_the_lines_that_it_helps():
    advice = hint(parse_position(LAST_TURN + "6-6"))
    assert (advice.to_json()["place"], advice.expected_score) == ([[0, 3], [0, 4]], 26)
    assert advice.message.startswith("This scores in row 1 (quintet)")
    assert advice.options[0].helped_cells[0] == tuple((0, column) for column in range(5))


def test_helped_lines_are_numbered_as_the_grid_will_show_them():
    for _, advice, _ in hinted_game(2):
        top, left = (min(0, *axis) for axis in zip(*advice.place, strict=True))
        for line, cells in zip(
            advice.options[0].helps, advice.options[0].helped_cells, strict=True
        ):
            assert set(cells) & set(advice.place)
            seen = {"row": cells[0][0] - top, "column": cells[0][1] - left}
            assert seen.get(line.kind, line.number - 1) == line.number - 1


def test_a_review_gives_the_cost_of_the_wrong_way_round():
    square = parse_position(LAST_TURN + "6-4")
    good, bad = review(square, ((0, 4), (0, 3))), review(square, ((0, 3), (0, 4)))
    totals = [score(domingo.put(square, each.chosen.place)).total for each in (good, bad)]
    assert (good.cost, bad.cost, bad.best) == (0, totals[0] - totals[1], good.chosen)
    assert bad.cost > 0
    with pytest.raises(CompanionError, match="already lies"):
        review(square, ((0, 0), (0, 1)))


def test_a_placement_that_walls_in_a_cell_gets_a_warning_and_costs_much():
    ring = square_of(
        3, ((1, 2), (0, 1), (0, 2)), ((4, 5), (1, 0), (2, 0)), ((6, 6), (1, 2), (2, 2))
    )
    result = review(domingo.draw(ring, (1, 1)), ((2, 1), (3, 1)))
    assert (result.chosen.can_finish, result.best.can_finish) == (False, True)
    assert "cannot be finished" in result.chosen.message
    assert result.cost > 2


def test_a_blank_is_asked_for_unless_it_is_rolled_after_laying():
    square = parse_position(LAST_TURN + "0-6")
    with pytest.raises(CompanionError, match="Roll a die") as refusal:
        hint(square)
    assert refusal.value.code == "needs-value"
    advice = hint(square, ROLL_AFTER)
    after = [domingo.put(domingo.draw(square, (0, 6), (n, 6)), advice.place) for n in range(1, 7)]
    assert advice.expected_score == pytest.approx(mean(score(s).total for s in after), abs=0.01)
    assert hint(domingo.draw(square, (0, 6), (6, 6)), ROLL_AFTER) == advice


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("345", "no-drawn-tile"),
        ("305\ndrawn: 1-2", "needs-value"),
        ("1234561\ndrawn: 1-1", "bad-position"),
    ],
)
def test_what_cannot_be_hinted_is_refused(typed, code):
    with pytest.raises(CompanionError) as refusal:
        hint(parse_position(typed))
    assert refusal.value.code == code


def test_a_tile_that_fits_nowhere_ends_the_game():
    advice = hint(
        parse_position("666..\n32342\n32514\n22162\n33362\ndrawn: 5-5"), MATCH | {"centre"}
    )
    assert (advice.to_json()["place"], advice.expected_score) == (None, 13)
    assert hint(parse_position("66666\n32342\n32514\n22162\n33362")).expected_score == 26


@pytest.mark.parametrize("rules", [frozenset({"centre"}), MATCH])
def test_hints_go_on_after_a_house_rule_and_for_typed_grids(rules):
    for square in random_squares(Random(2)):
        for position in (square, replace(square, tiles=None)):
            place = hint(position, rules, QUICK).place
            assert place is None or place in domingo.placements(square)
            assert place or rules == MATCH or not domingo.placements(square, rules)


def test_the_forecast_knows_which_tiles_are_gone():
    square = parse_position("66...\n3234.\n32514\n22162\n33362\ndrawn: 6-2\nsets: 2")
    sixes = [tile for tile in ALL_TILES if 6 in tile] * 2
    assert hint(square, gone=sixes).expected_score < hint(square).expected_score - 0.2


def test_the_pick_is_the_tile_that_the_square_needs():
    square = replace(parse_position(LAST_TURN + "6-6"), drawn=None, sets=3)
    advice = pick_hint(square, [(1, 5), (6, 6), (4, 1)])
    assert (advice.index, advice.options[1].expected_score) == (1, 26)
    assert advice.options[2].expected_score == hint(domingo.draw(square, (4, 1))).expected_score
    assert "6-6" in advice.to_json()["message"]


def test_with_two_draws_left_the_value_is_exact():
    square, _, _ = list(hinted_game(3))[9]
    stock = domingo.stock(square)
    kept = [next(tile for tile in stock if tile[0] == 0 < tile[1]), *stock[-3:]]
    advice = hint(square, gone=set(stock) - set(kept))
    exact = expectation(domingo.put(square, advice.place), frozenset(), kept)
    assert advice.expected_score == pytest.approx(exact, abs=0.01)


def test_a_square_is_worth_the_same_when_mirrored_and_with_like_numbers_swapped():
    first = square_of(2, ((2, 5), (0, 1), (0, 2)), ((1, 3), (1, 0), (2, 0)))
    second = square_of(4, ((4, 5), (1, 0), (2, 0)), ((6, 3), (0, 1), (0, 2)))
    values = [hint(domingo.draw(each, (3, 3)), think=QUICK) for each in (first, second)]
    assert values[0].expected_score == pytest.approx(values[1].expected_score, abs=0.011)


def test_the_pick_gives_up_a_little_to_pick_first_next_round():
    square = domingo.new_square(3, sets=3)
    close = pick_hint(square, [(2, 4), (3, 3)]).options
    worse, better = sorted(close, key=lambda option: option.expected_score)
    line = [worse.tile, (1, 6), better.tile]
    alone = pick_hint(square, line)
    advice = pick_hint(square, line, later=[square, square])
    assert (alone.index, advice.index) == (2, 0)
    assert "pick earlier" in advice.message
    assert pick_hint(square, line, taken=[0], later=[square]).index == 2


def test_the_last_pick_takes_what_a_rival_needs():
    mine, rival = (
        replace(parse_position(f"{row}..\n32342\n32514\n22162\n33362"), sets=2)
        for row in ("123", "666")
    )
    line = [(4, 5), (6, 6)]
    assert pick_hint(mine, line).index == 0
    advice = pick_hint(mine, line, later=[rival])
    assert (advice.index, "costs the others more" in advice.message) == (1, True)
