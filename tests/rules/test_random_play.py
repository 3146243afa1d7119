"""Whatever is played legally, in any game, keeps every promise of the rules."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from companion.rules import (
    SOLITAIRES,
    Move,
    domingo,
    parse_position,
    position_from_json,
    position_text,
    problems,
    solitaire,
)
from companion.rules.tiles import neighbours
from tests.rules.games import DOMINGO_RULES, random_deals, random_squares

GAMES = [
    *(("domingo", rules) for rules in DOMINGO_RULES if "ordered-straights" not in rules),
    *((game, frozenset()) for game in SOLITAIRES),
    ("jubilee", frozenset({"no-limit"})),
]
EVERY_PLACE = [
    (cell, other) for cell in product(range(-3, 8), repeat=2) for other in neighbours(cell)
]
EVERY_MOVE = [Move(*pair) for pair in product(range(7), repeat=2)]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("game", "rules"), GAMES)
def test_random_play(game, rules, seed):
    chance = Random(f"{game} {sorted(rules)} {seed}")
    if game == "domingo":
        positions = list(random_squares(chance, rules, sets=seed + 1))
        legal, why_not, every = domingo.placements, domingo.why_not_lay, EVERY_PLACE
    else:
        positions = [deal.position for deal in random_deals(game, chance, rules)]
        legal, why_not, every = solitaire.legal_moves, solitaire.why_not_move, EVERY_MOVE
    for position in positions:
        assert problems(position, rules) == ()
        allowed = {move for move in every if why_not(position, move, rules) is None}
        assert set(legal(position, rules)) == allowed
        assert position_from_json(position.to_json()) == position
        assert parse_position(position_text(position)) == position
        if game == "domingo":
            typed = replace(position, tiles=None)
            assert problems(typed, rules) == ()
            assert allowed <= set(legal(typed, rules))


@pytest.mark.parametrize("rules", [frozenset(), frozenset({"centre"})])
def test_a_square_that_can_be_finished_always_has_a_way_on(rules):
    chance, square = Random(5), domingo.new_square(4)
    for _ in range(12):
        square = domingo.draw(square, chance.choice(domingo.stock(square)))
        after = [domingo.lay(square, at, rules) for at in domingo.placements(square, rules)]
        square = chance.choice([each for each in after if domingo.can_finish(each, rules)])
    assert domingo.is_full(square)
    assert domingo.is_over(square, rules)
    assert square.start == (2, 2) if rules else sum(square.start) % 2 == 0
