from functools import cache
from random import Random
from statistics import mean

import pytest

from companion.advice import hint
from companion.advice.patience import plans as patience_plans
from companion.advice.patience.search import TurnUpSearch
from companion.advice.stacks import plans as stack_plans
from companion.advice.stacks.network import network_for
from companion.advice.stacks.search import Allowance, flood
from companion.advice.stacks.space import Space
from companion.rules import Columns, CompanionError, Move, game_of, solitaire_named
from companion.rules.games.columns import uncarried, waiting_columns
from tests.rules.games import columns, random_deals

QUICK = 0.005
GOAL = tuple(tuple(f"{low}-{high}" for high in range(low, 7)) for low in range(6, -1, -1))


@cache
def follow(game, seed, stepwise, rules=frozenset()):
    """Each position and its hint, to the end of a game. No position may come twice."""
    deal, asked = solitaire_named(game).deal(Random(seed)), {}
    while True:
        assert deal.position not in asked
        advice = asked[deal.position] = hint(deal.position, rules, QUICK)
        if not advice.moves:
            return asked
        for move in advice.moves[: 1 if stepwise else None]:
            deal = deal.play(move, rules)


def is_won(position):
    return game_of(position).is_won(position)


def played(position, moves, rules=frozenset()):
    for move in moves:
        position = game_of(position).play(position, move, rules)
    return position


@pytest.mark.parametrize("stepwise", [False, True])
@pytest.mark.parametrize(
    ("game", "rules"),
    [("buccaneer", frozenset()), ("jubilee", frozenset()), ("jubilee", frozenset({"no-limit"}))],
)
def test_the_stacked_games_are_won_by_plans_that_end_in_a_turn_up_or_the_win(game, rules, stepwise):
    for seed in range(2):
        *playing, (_, last) = follow(game, seed, stepwise, rules).items()
        assert (last.status, last.win_chance) == ("won", 1)
        for position, advice in playing:
            end = played(position, advice.moves, rules)
            assert end.face_down == position.face_down - 1 or is_won(end)
            assert len(advice.steps) == len(advice.moves)


@pytest.mark.parametrize(("game", "most"), [("buccaneer", 37), ("jubilee", 72)])
def test_the_stacked_games_are_won_in_few_moves(game, most):
    games = [follow(game, seed, False).values() for seed in range(8)]
    assert [list(hints)[-1].status for hints in games] == ["won"] * 8
    assert mean(sum(len(advice.moves) for advice in hints) for hints in games) < most


def test_the_search_of_patience_finds_the_turn_ups_of_the_rules():
    game = solitaire_named("patience")
    for deal in list(random_deals("patience", Random(4)))[::5]:
        search, level = TurnUpSearch(deal.position), [deal.position]
        seen = {tuple(sorted(deal.position.columns))}
        for depth, found in zip(range(4), search.levels(10**6, 10**6), strict=False):
            afters = (game.apply(each, move) for each in level for move in game.legal_moves(each))
            new = {tuple(sorted(after.columns)): after for after in afters}
            level = [new[key] for key in new.keys() - seen if not waiting_columns(new[key])]
            expected = {key for key in new.keys() - seen if waiting_columns(new[key])}
            ends = [played(deal.position, search.moves_to(depth, k)) for k in range(len(found.on))]
            assert sorted(tuple(sorted(end.columns)) for end in ends) == sorted(expected)
            seen |= new.keys()


def test_patience_out_of_work_is_not_lost(monkeypatch):
    position = columns(
        "patience",
        "1-2 | # 3-1 | # # 5-6 | # # # 0-4 | # # # # 0-6 | # # # # # 5-4 | # # # # # # 3-4",
    )
    monkeypatch.setattr(patience_plans, "MOST_WORK", 1)
    assert (hint(position).status, hint(position).moves) == ("playing", ())


def test_patience_never_circles_and_its_chance_tells_wins_from_losses():
    games = [list(follow("patience", seed, stepwise=True).values()) for seed in range(20)]
    chances = {"won": [], "lost": []}
    for game in games:
        chances.get(game[-1].status, []).extend(advice.win_chance for advice in game[:-1])
    won, lost = (sum(found) / len(found) for found in chances.values())
    assert won > lost + 0.2


@pytest.mark.parametrize("game", ["buccaneer", "jubilee"])
def test_the_search_has_the_moves_of_the_rules(game):
    space = Space(game, frozenset())
    for deal in random_deals(game, Random(4)):
        position = deal.position
        after = [
            game_of(position).play(position, move)
            for move in game_of(position).legal_moves(position)
        ]
        waiting = [bool(waiting_columns(each)) for each in after]
        faced_down = [
            columns(game, "|".join(map(" ".join, a.columns)).replace("?", "#")) for a in after
        ]
        expected = {space.key(space.encode(a)): w for a, w in zip(faced_down, waiting, strict=True)}
        assert space.children(space.key(space.encode(position))) == expected


def test_a_tile_that_only_shuttles_between_two_columns_is_a_proved_loss():
    position = columns(
        "patience",
        "5-2 2-1 | # 3-2 | # # 5-6 | # # # 0-4 | # # # # 0-6 | # # # # 5-4 | # # # # # # 3-4",
    )
    assert game_of(position).legal_moves(position) == (Move(0, 1),)
    advice = hint(position)
    assert (advice.status, advice.moves, advice.win_chance) == ("lost", (), 0)


def test_out_of_time_is_not_lost(monkeypatch):
    position = next(p for p, advice in follow("jubilee", 0, False).items() if len(advice.moves) > 1)
    monkeypatch.setattr(stack_plans, "Allowance", lambda work: Allowance(0))
    advice = hint(position)
    assert (advice.status, advice.moves) == ("playing", ())
    assert "No way" in advice.message


def test_a_double_to_an_empty_column_is_a_way_on():
    # The other columns are full, so nothing can go onto them.
    position = columns(
        "jubilee", " | | | # # # ? ? ? 0-0 | # # # # ? ? 1-2 | # # # # # ? 3-4 | # # # # # # 5-6"
    )
    assert {move.source for move in game_of(position).legal_moves(position)} == {3}
    advice = hint(position)
    assert (advice.status, advice.moves[0].source) == ("playing", 3)


def test_the_reason_names_the_column_freed_and_the_one_turned():
    position = columns(
        "patience",
        "1-2 | # 3-1 | # # 5-6 | # # # 0-4 | # # # # 0-6 | # # # # # 5-4 | # # # # # # 3-4",
    )
    advice = hint(position)
    assert advice.moves[0] == Move(0, 1)
    assert advice.steps[0] == "Move the 1-2 from column 1 onto the 3-1 in column 2."
    turned = advice.to_json()["moves"][-1][0]
    assert advice.message == f"This frees column 1, then turns up a tile in column {turned}."
    assert 0 < advice.win_chance < 0.5


@pytest.mark.parametrize("game", ["patience", "buccaneer"])
def test_a_turn_up_that_is_undone_is_forgotten(game):
    deal = solitaire_named(game).deal(Random(3))
    first, later = hint(deal.position, think=QUICK), deal
    for move in first.moves:
        later = later.play(move)
    assert hint(later.position, think=QUICK) != first
    undone = uncarried(later.position, first.moves[-1], turned=True)
    for move in reversed(first.moves[:-1]):
        undone = uncarried(undone, move, turned=False)
    assert hint(undone, think=QUICK) == first


def test_once_all_is_face_up_the_plan_is_the_whole_solution():
    position = next(p for p in follow("jubilee", 1, False) if not p.face_down)
    advice = hint(position, think=QUICK)
    assert is_won(played(position, advice.moves))
    assert (advice.win_chance, advice.message) == (
        1,
        f"These {len(advice.moves)} moves win the game.",
    )


def test_a_flood_keeps_to_one_tree_from_anywhere_on_its_way():
    space, judge = Space("jubilee", frozenset()), network_for("jubilee", frozenset())
    state = space.encode(next(p for p in follow("jubilee", 0, False) if not p.face_down))

    def rough(states):
        # Hollows make the search climb, which is where a plain best-first search circles.
        values = judge.values(states)
        return [value + 3 * (value * 7919 % 1) for value in values]

    path = flood(space, state, rough, Allowance(50_000)).path
    assert space.is_won(path[-1])
    for k in range(0, len(path) - 1, 3):
        assert flood(space, path[k], rough, Allowance(50_000)).path == path[k + 1 :]


def test_a_buried_tile_that_is_not_known_is_uncovered_and_then_asked_for():
    position = Columns("jubilee", (("6-6", "?", "0-6"), ("5-5",), *GOAL[2:6], GOAL[6][:-1]))
    advice = hint(position)
    assert "not known in column 1" in advice.message
    with pytest.raises(CompanionError, match="free in column 1") as refusal:
        hint(played(position, advice.moves))
    assert refusal.value.code == "needs-tile"


def test_a_house_rule_does_not_end_the_hints_but_a_misreading_does():
    misplaced = Columns("jubilee", (("6-6", "0-5"), *GOAL[1:5], (*GOAL[5], "0-6"), GOAL[6][:5]))
    assert is_won(played(misplaced, hint(misplaced).moves))
    with pytest.raises(CompanionError, match="6-6 is there 2 times"):
        hint(Columns("jubilee", (GOAL[0], ("5-5", "6-6"), *GOAL[2:])))
