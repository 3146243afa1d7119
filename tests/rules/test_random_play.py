"""Whatever is played legally, in any registered game, keeps every promise of the protocol."""

from dataclasses import replace
from itertools import combinations, product
from random import Random

import pytest

from companion.rules import (
    GAMES,
    CompanionError,
    domingo,
    game_named,
    parse_position,
    position_from_json,
    position_text,
    problems,
)
from tests.rules.games import DOMINGO_RULES, random_squares

EVERY_GAME = [
    pytest.param(game, frozenset(chosen), id="+".join([game.name, *chosen]))
    for game in GAMES.values()
    for size in (0, 1, len(game.options))[: len(game.options) + 1]
    for chosen in combinations([option.name for option in game.options], size)
]


def random_play(game, rules, chance, most_moves=40):
    """Each position at which the player is to move, or at which the game is over."""
    position = game.opening()
    for _ in range(most_moves):
        while odds := game.chances(position, rules):
            assert sum(odds.values()) == pytest.approx(1)
            assert game.status(position, rules) != "lost"
            [move] = chance.choices(list(odds), list(odds.values()))
            assert game.describe(position, move)
            position = game.play(position, move, rules)
        yield position
        if game.status(position, rules) != "playing":
            return
        position = game.play(position, chance.choice(game.legal_moves(position, rules)), rules)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("game", "rules"), EVERY_GAME)
def test_random_play(game, rules, seed):
    positions = list(random_play(game, rules, Random(f"{game.name} {sorted(rules)} {seed}")))
    # A move that is legal somewhere in the game is a telling one to try everywhere else.
    every_move = {move for position in positions for move in game.legal_moves(position, rules)}
    assert every_move
    for position in positions:
        assert game.problems(position, rules) == ()
        assert position.layout == game.layouts[0]
        legal = game.legal_moves(position, rules)
        assert set(legal) == {m for m in every_move if game.why_not(position, m, rules) is None}
        for move in legal[:3]:
            assert game.apply(position, move) != position
            assert game.describe(position, move)
        assert position_from_json(position.to_json()) == position
        assert parse_position(position_text(position)) == position


@pytest.mark.parametrize(("game", "rules"), EVERY_GAME)
def test_an_illegal_move_is_refused_with_its_reason(game, rules):
    positions = list(random_play(game, rules, Random(1)))
    moves = [move for position in positions for move in game.legal_moves(position, rules)]
    position, move = next(p for p in product(positions, moves) if game.why_not(*p, rules))
    with pytest.raises(CompanionError) as refusal:
        game.play(position, move, rules)
    assert refusal.value.message == game.why_not(position, move, rules)


def test_no_game_stands_in_for_an_unknown_one():
    with pytest.raises(CompanionError, match="There is no game “pirate”"):
        game_named("pirate")


@pytest.mark.parametrize("rules", [r for r in DOMINGO_RULES if "ordered-straights" not in r])
def test_a_square_typed_without_its_tiles_allows_all_that_it_did_with_them(rules):
    for square in random_squares(Random(str(sorted(rules))), rules, sets=2):
        typed = replace(square, tiles=None)
        assert problems(typed, rules) == ()
        assert set(domingo.placements(square, rules)) <= set(domingo.placements(typed, rules))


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
