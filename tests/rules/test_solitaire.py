from random import Random

import pytest

from companion.rules import (
    GAMES,
    SOLITAIRES,
    Columns,
    CompanionError,
    Move,
    TurnUp,
    problems,
)
from companion.rules.games.columns import unseen
from tests.rules.games import columns

NO_LIMIT = frozenset({"no-limit"})
GOAL = tuple(tuple(f"{low}-{high}" for high in range(low, 7)) for low in range(6, -1, -1))
TALL = "0-0 0-1 0-2 0-3 0-4 0-5 0-6"


@pytest.mark.parametrize(
    ("game", "text", "reason"),
    [
        ("patience", "3-4 | 1-3", None),
        ("patience", "4-3 | 1-3", "must go below a 4, but the 1-3 ends in 3"),
        ("patience", "3-4 | 3-1", "must go below a 3"),
        ("patience", "3-4 | ", None),
        ("buccaneer", "4-3 | 3-1", None),
        ("buccaneer", "4-3 | 2-1", "shares no number"),
        ("buccaneer", "4-3 | ", "Only a double"),
        ("buccaneer", f"1-6 | {TALL}", None),
        ("jubilee", "4-4 | ", None),
        ("jubilee", f"1-6 | {TALL}", "seven tiles high"),
        ("jubilee", " | 1-1", "Column 1 is empty"),
        ("jubilee", "1-2 | # ?", "which tile is free in column 2"),
    ],
)
def test_moving_from_the_first_column_to_the_second(game, text, reason):
    found = GAMES[game].why_not(columns(game, text), Move(0, 1))
    assert found is None if reason is None else reason in found


def test_no_limit_lifts_the_jubilees_height():
    assert Move(0, 1) in GAMES["jubilee"].legal_moves(columns("jubilee", f"1-6 | {TALL}"), NO_LIMIT)


@pytest.mark.parametrize("move", [Move(0, 0), Move(-1, 0), Move(0, 7)])
def test_a_move_needs_two_real_columns(move):
    with pytest.raises(CompanionError, match="column"):
        GAMES["buccaneer"].play(Columns("buccaneer", GOAL), move)


def test_a_freed_tile_waits_to_be_told_and_must_be_a_new_one():
    position = GAMES["patience"].play(columns("patience", "# # 3-4 | 1-3"), Move(0, 1))
    assert position == columns("patience", "# ? | 1-3 3-4")
    assert GAMES["patience"].play(position, TurnUp(0, "6-2")).columns[0] == ("#", "6-2")
    with pytest.raises(CompanionError, match="already face up"):
        GAMES["patience"].play(position, TurnUp(0, "4-3"))
    with pytest.raises(CompanionError, match="no tile to turn up"):
        GAMES["patience"].play(position, TurnUp(1, "6-2"))


@pytest.mark.parametrize("game", SOLITAIRES)
def test_a_deal_shows_seven_tiles_and_is_legal(game):
    position = GAMES[game].deal(Random(1)).position
    assert tuple(map(len, position.columns)) == (
        (4,) * 7 if game == "buccaneer" else (1, 2, 3, 4, 5, 6, 7)
    )
    assert (position.face_down, len(unseen(position))) == (21, 21)
    assert problems(position) == problems(GAMES[game].opening()) == ()


def test_each_game_has_its_own_goal():
    def won(layout):
        return [GAMES[game].is_won(Columns(game, layout)) for game in SOLITAIRES]

    assert won(GOAL) == won(tuple(tuple(t[::-1] for t in column) for column in GOAL)) == [True] * 3
    assert won(GOAL[::-1]) == [True, True, False]
    assert won((*GOAL[:6], GOAL[6][::-1])) == [True, False, False]
    assert won((*GOAL[:6], ("#", *GOAL[6][1:]))) == [False] * 3
    assert won((*GOAL[:6], GOAL[6][:-1])) == [False] * 3


@pytest.mark.parametrize(
    ("column", "entries", "expected"),
    [
        (6, "0-0 0-1 0-2 0-3 0-4 0-5", [("tile-count", ())]),
        (1, "5-5 5-4", [("tile-twice", ((1, 1), (2, 1)))]),
        (2, "4-4 # 4-6", [("back-out-of-place", ((2, 1),))]),
        (1, "# #", [("not-turned-up", ((1, 1),)), ("too-many-backs", ((1, 1),))]),
        (2, "# ? 4-6", []),
    ],
)
def test_what_is_impossible_is_named_with_its_places(column, entries, expected):
    layout = (*GOAL[:column], tuple(entries.split()), *GOAL[column + 1 :])
    assert [(p.code, p.places) for p in problems(Columns("jubilee", layout))] == expected


def test_a_tile_on_one_that_it_does_not_fit():
    position = Columns("jubilee", (("6-6", "0-5"), *GOAL[1:6], (*GOAL[6][:5], "0-6")))
    assert [(p.code, p.places) for p in problems(position)] == [("no-fit", ((0, 0), (0, 1)))]


def test_a_column_too_high_is_a_problem_only_under_the_limit():
    position = GAMES["jubilee"].apply(Columns("jubilee", GOAL), Move(0, 6))
    assert [(p.code, p.places) for p in problems(position)] == [("too-high", ((6, 7),))]
    assert problems(position, NO_LIMIT) == ()
    assert [p.code for p in problems(Columns("jubilee", GOAL[:6]))] == ["column-count"]


def test_a_game_is_lost_once_no_tile_can_be_turned_up():
    text = "{} | # 1-2 | # # 1-3 | # # # 1-4 | # # # # 5-6 | # # # # # 5-4 | # # # # # # 5-3"
    assert GAMES["patience"].status(columns("patience", text.format("0-0"))) == "lost"
    assert GAMES["patience"].status(columns("patience", text.format("0-1"))) == "playing"
    assert GAMES["patience"].status(columns("patience", text.format("?"))) == "playing"
