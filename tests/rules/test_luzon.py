import pytest

from companion.rules import REGISTRY, Columns, Move, Remove

LUZON = REGISTRY["luzon"]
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
