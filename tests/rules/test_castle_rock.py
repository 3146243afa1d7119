import pytest

from companion.rules import GAMES, DrawNext, Move, Remove, Row, TurnUp
from tests.rules.games import row

GAME = GAMES["castle-rock"]
TABLE = row("2-6 0-3 1-6 1-4 1-1", stock=23)


def test_a_tile_goes_between_two_that_match_and_with_them_if_it_matches_too():
    assert GAME.legal_moves(TABLE) == (
        Remove(("0-3",)),
        Remove(("1-6", "1-4", "1-1")),
        Remove(("1-4",)),
        DrawNext(),
    )
    assert GAME.play(TABLE, Remove(("1-1", "1-4", "1-6"))) == row("2-6 0-3", 23, "1-6 1-4 1-1")


def test_a_drawn_tile_joins_at_the_right_and_is_none_that_has_been_seen():
    drawn = GAME.play(GAME.play(TABLE, Remove(("0-3",))), DrawNext())
    assert drawn == row("2-6 1-6 1-4 1-1 ?", 22, "0-3")
    assert (len(GAME.chances(drawn)), GAME.legal_moves(drawn)) == (23, ())
    assert "already face up" in GAME.why_not(drawn, TurnUp(0, "0-3"))
    assert GAME.play(drawn, TurnUp(0, "5-5")).row[-1] == "5-5"


@pytest.mark.parametrize(
    ("position", "move", "reason"),
    [
        (TABLE, Remove(("2-6",)), "only one neighbour"),
        (TABLE, Remove(("1-6",)), "The 0-3 and the 1-4 share no number"),
        (TABLE, Remove(("2-6", "0-3", "1-6")), "can only go alone"),
        # Each two of these share a number, but not the same one.
        (row("1-2 2-3 1-3"), Remove(("1-2", "2-3", "1-3")), "can only go alone"),
        (TABLE, Remove(("1-4", "1-1")), "or three that lie side by side"),
        (TABLE, Remove(("2-6", "1-6", "1-1")), "or three that lie side by side"),
        (TABLE, Remove(("5-5",)), "one tile of the row"),
        (TABLE, Move(0, 1), "stay in their order"),
        (row("1-2 2-3 1-3"), DrawNext(), "stock is empty"),
    ],
)
def test_an_illegal_move_has_its_reason(position, move, reason):
    assert reason in GAME.why_not(position, move)


@pytest.mark.parametrize(
    ("position", "codes"),
    [
        (row("1-2 2-3", 5), []),
        (row("1-2 2-3", 5, "2-1"), ["tile-twice"]),
        (row("1-2 # 2-3", 5), ["not-turned-up"]),
        (row("1-2 2-3 0-0 1-1", 25), ["tile-count"]),
        (row("1-2 2-3", 26), ["tile-count"]),
    ],
)
def test_a_row_that_cannot_be(position, codes):
    assert [problem.code for problem in GAME.problems(position)] == codes


@pytest.mark.parametrize(
    ("position", "status"),
    [
        (row(""), "won"),
        (row("", 3), "playing"),
        (row("1-2 3-4 5-6"), "lost"),
        (row("1-2 3-4 ?"), "playing"),
        (row("1-2 3-4 1-6"), "playing"),
    ],
)
def test_the_end(position, status):
    assert GAME.status(position) == status


def test_a_correction_comes_out_of_the_stock_only_while_every_tile_is_accounted_for():
    assert TABLE.corrected(1, ("0-0",)).stock == 22
    assert TABLE.corrected(0, TABLE.row[1:]).stock == 24
    assert Row(GAME.name, TABLE.row, 10).corrected(1, ("0-0",)).stock == 10
