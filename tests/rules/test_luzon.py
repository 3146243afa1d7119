import pytest

from companion.rules import GAMES, Columns, Move, Remove
from tests.rules.games import luzon

LUZON = GAMES["luzon"]
TABLE = Columns("luzon", (("6-6", "1-2"), ("4-5",), (), ("2-6", "0-1"), ("5-6",)), ("0-3", "3-6"))


def test_two_free_tiles_of_twelve_pips_go_and_a_free_tile_may_fill_a_gap():
    removals = {m.entries for m in LUZON.legal_moves(TABLE) if isinstance(m, Remove)}
    assert removals == {
        ("0-1", "5-6"),
        ("0-3", "3-6"),
        ("0-3", "4-5"),
        ("1-2", "3-6"),
        ("1-2", "4-5"),
    }
    assert LUZON.play(TABLE, Remove(("1-2", "4-5"))).columns[:2] == (("6-6",), ())
    assert LUZON.play(TABLE, Move(0, 2)).columns[:3] == (("6-6",), ("4-5",), ("1-2",))


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (Remove(("1-2", "0-1")), "have 4 pips"),
        (Remove(("6-6", "0-0")), "must go first"),
        (Move(0, 1), "empty column"),
    ],
)
def test_an_illegal_move_has_its_reason(move, reason):
    assert reason in LUZON.why_not(TABLE, move)


@pytest.mark.parametrize(
    ("columns", "status"),
    [
        ((), "won"),
        ((("1-2",), ("0-1",)), "playing"),  # it cannot be, so nothing is proved
        ((("6-6", "0-0"), ("5-6", "0-1"), ("4-6", "0-2"), ("4-5", "0-3"), ("4-4", "0-4")), "lost"),
        ((("1-2", "4-5"),), "playing"),
    ],
)
def test_the_end(columns, status):
    assert LUZON.status(Columns("luzon", (*columns, *[()] * 5)[:5], ())) == status


DEAL = "0-0 0-1 0-2 0-3 0-4 | 0-5 0-6 1-1 1-2 1-3 | 1-4 1-5 1-6 2-2 2-3 | 2-4 2-5 2-6 3-3 3-4"
LAST = "3-5 3-6 4-4 4-5 4-6"


@pytest.mark.parametrize(
    ("text", "reserve", "found"),
    [
        (f"{DEAL} | {LAST}", "5-5 5-6 6-6", []),
        (f"{DEAL} | {LAST}", "5-5 ? ?", []),
        (f"{DEAL} | {LAST} 5-5", "5-6 6-6", [("too-high", ((4, 5),))]),
        (f"{DEAL} | 3-5 3-6 4-4 4-5", "4-6 5-5 5-6 6-6", [("too-high", ((5, 3),))]),
        (f"{DEAL} | {LAST}", "5-5 5-6", [("no-partner", ((0, 0),))]),
        (f"{DEAL} | {LAST}", "5-5 5-6 5-5", [("tile-twice", ((5, 0), (5, 2)))]),
        (f"{DEAL} | {LAST}", "5-5 5-6 #", [("not-turned-up", ((5, 2),))]),
        (DEAL, "", [("column-count", ())]),
        ("3-3 | 1-2 | 4-5 | ? |", "", []),
        ("3-3 | 1-2 | 4-4 | ? |", "", [("no-partner", ((0, 0), (1, 0), (2, 0)))]),
        (
            "? ? ? ? ? | ? ? ? | ? ? ? ? ? | ? ? ? ? ? | ? ? ? ? ?",
            "? ? ?",
            [("too-low", ((1, 2),))],
        ),
    ],
)
def test_a_table_that_cannot_be(text, reserve, found):
    assert [(each.code, each.places) for each in LUZON.problems(luzon(text, reserve))] == found
