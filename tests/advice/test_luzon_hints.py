from functools import cache
from random import Random

import pytest

from companion.advice import hint
from companion.rules import ALL_TILES, GAMES, Columns, CompanionError, tile_name
from tests.rules.games import luzon

LUZON = GAMES["luzon"]


@cache
def can_be_won(position):
    """Try every move of the rules, but for carrying a lone tile about."""
    afters = [LUZON.apply(position, move) for move in LUZON.legal_moves(position)]
    onward = (after for after in afters if sorted(after.piles) != sorted(position.piles))
    return not position.contents or any(map(can_be_won, onward))


def test_the_verdict_is_that_of_the_rules_and_the_plan_wins():
    verdicts = []
    for seed in range(12):
        tiles = tuple(map(tile_name, Random(seed).sample(ALL_TILES, 28)))
        position = Columns("luzon", tuple(tiles[k : k + 5] for k in range(0, 25, 5)), tiles[25:])
        advice = hint(position)
        verdicts.append(advice.status)
        if advice.status == "lost":
            assert (can_be_won(position), advice.win_chance) == (False, 0)
            continue
        for move in advice.moves:
            position = LUZON.play(position, move)
        assert (advice.win_chance, hint(position).status) == (1, "won")
    assert set(verdicts) == {"playing", "lost"}


def test_two_of_one_column_are_parted_through_an_empty_one():
    advice = hint(luzon("1-2 4-5 | | | |"))
    assert advice.to_json()["moves"] == [{"move": "4-5", "to": 2}, {"remove": ["1-2", "4-5"]}]
    assert advice.steps[1] == "Remove the 1-2 and the 4-5."


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("1-2 | 4-4 | | |", "bad-position"),
        ("3-3 | | | |", "bad-position"),
        ("? | 4-5 | | |", "needs-tile"),
    ],
)
def test_a_misreading_is_not_called_lost(text, code):
    with pytest.raises(CompanionError) as refusal:
        hint(luzon(text))
    assert refusal.value.code == code
