from functools import cache
from random import Random

import pytest

from companion.advice import Decision, hint, reasons, review_game
from companion.advice.castle_rock.hints import chances
from companion.rules import ALL_TILES, GAMES, CompanionError, DrawNext, Remove, Row, tile_name
from tests.rules.games import row

GAME = GAMES["castle-rock"]


@cache
def best_chance(position):
    """Try every move of the rules, early removals too, and every tile that may come."""
    if odds := GAME.chances(position):
        return sum(p * best_chance(GAME.apply(position, move)) for move, p in odds.items())
    afters = (GAME.apply(position, move) for move in GAME.legal_moves(position))
    tidied = (Row(GAME.name, a.row, a.stock, tuple(sorted(a.removed))) for a in afters)
    return max(map(best_chance, tidied), default=float(GAME.status(position) == "won"))


def endgame(seed, length, stock, unaccounted=0):
    """Tiles of few numbers match often, so that many of these can be won."""
    low = Random(seed).sample([tile_name(tile) for tile in ALL_TILES if tile[1] < 4], 10)
    removed = {*map(tile_name, ALL_TILES)} - {*low[: length + stock + unaccounted]}
    return Row(GAME.name, tuple(low[:length]), stock, tuple(sorted(removed)))


@pytest.mark.parametrize("shape", [(8, 0), (5, 3), (2, 4), (4, 2, 3)])
def test_the_chance_is_that_of_the_best_play_by_the_rules(shape):
    found = set()
    for seed in range(8):
        chance, removals = chances(position := endgame(seed, *shape))
        assert chance == pytest.approx(best_chance(position))
        for move, after in removals.items():
            assert after == pytest.approx(best_chance(GAME.apply(position, move)))
        assert (hint(position).status == "lost") == (chance == 0)
        found.add(chance)
    assert len(found) > 1


def test_a_whole_row_is_cleared_by_its_plan_or_called_lost():
    verdicts = set()
    for seed in range(6):
        position = Row(GAME.name, tuple(map(tile_name, Random(seed).sample(ALL_TILES, 28))), 0)
        advice = hint(position)
        assert len(reasons(position, advice)) == len(advice.moves)
        for move in advice.moves:
            position = GAME.play(position, move)
        verdicts.add((advice.status, advice.win_chance, GAME.status(position) == "won"))
    assert verdicts == {("playing", 1, True), ("lost", 0, False)}


def test_while_the_stock_lasts_it_draws_and_tells_what_each_removal_would_leave():
    advice = hint(position := row("2-6 0-3 1-6 1-4 1-1", 23))
    assert (advice, advice.to_json()["moves"]) == (hint(position), [{"draw": True}])
    left = [option.win_chance for option in advice.options]
    assert len(left) == 3
    assert [advice.win_chance, *left] == sorted([advice.win_chance, *left], reverse=True)
    # Another sample of the same chance, which is within three of its standard errors.
    after = hint(GAME.play(position, Remove(tuple(advice.options[-1].move["remove"]))))
    assert after.win_chance == pytest.approx(left[-1], abs=0.03)


@pytest.mark.parametrize(
    ("position", "code"), [(row("1-2 ?", 3), "needs-tile"), (row("1-2 1-2"), "bad-position")]
)
def test_a_misreading_is_not_called_lost(position, code):
    with pytest.raises(CompanionError) as refusal:
        hint(position)
    assert refusal.value.code == code


def test_the_review_blames_the_removal_and_not_the_draws():
    others = " ".join({*map(tile_name, ALL_TILES)} - {"1-2", "1-3", "1-4", "5-6", "1-5", "1-6"})
    position, made = row("1-2 1-3 1-4", 3, others), []
    for move in (Remove(("1-2", "1-3", "1-4")), DrawNext(), DrawNext(), DrawNext()):
        made.append(Decision(position, move))
        position = GAME.play(position, move)
        for turn_up in list(GAME.chances(position))[:1]:
            position = GAME.play(position, turn_up)
    review = review_game(made, position)
    assert [len(turn.played) for turn in review.turns] == [1, 3]
    assert [turn.cost for turn in review.turns] == [
        pytest.approx(best_chance(made[0].position), abs=1e-3),
        0,
    ]
    assert review.turns[0].cost > 0 == review.result
