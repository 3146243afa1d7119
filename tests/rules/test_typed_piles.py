"""Luzon's reserve and Castle Rock's row, as people type them."""

import pytest

from companion.rules import CompanionError, parse_position
from tests.rules.games import luzon, row

COLUMNS = "6-6 1-2\n4-5\n.\n0-0 0-1\n5-6\n"
LUZON = luzon("6-6 1-2 | 4-5 | | 0-0 0-1 | 5-6", "0-3 3-6")
ROW = row("2-6 0-3 1-6 4-5", 20, "0-0")


@pytest.mark.parametrize(
    ("text", "game", "position"),
    [
        (f"{COLUMNS}reserve: 0-3 3-6", None, LUZON),
        (f"Reserve,0-3,3-6\r\n{COLUMNS.replace(' ', ',')}", None, LUZON),
        (f"ルソン\n{COLUMNS}予備：０ー３　３ー６", None, LUZON),
        (f"{COLUMNS.replace('-', '')}reserve 03 36", "luzon", LUZON),
        (f"Luzon, Tuesday\n{COLUMNS}reserve: none", None, LUZON.with_pile(5, ())),
        (f"{COLUMNS}reserve: None", None, LUZON.with_pile(5, ())),
        (f"{COLUMNS}reserve: .", None, LUZON.with_pile(5, ())),
        ("game: castle_rock\n2-6 0-3 1-6 4-5", None, row("2-6 0-3 1-6 4-5", 24)),
        ('{"columns": [[], [], [], [], []], "reserve": ["3-3"]}', None, luzon("||||", "3-3")),
        ("row: 2-6 0-3 1-6 4-5\nstock: 20\nremoved: 0-0", None, ROW),
        ("removed;0-0;;\nstock;20;;\nrow;2-6;0-3\n;1-6;4-5", None, ROW),
        ("列：2-6 0-3 1-6 4-5\n山札：20枚\n除いた牌：0-0", None, ROW),
        ("Castle Rock\n2-6 0-3\n1-6 4-5\nstock 20\nremoved 0-0", None, ROW),
        ("2-6 0-3 1-6 4-5", "castle-rock", row("2-6 0-3 1-6 4-5", 24)),
        ('{"row": ["2-6"], "removed": ["0-0", "1-1"]}', None, row("2-6", 25, "0-0 1-1")),
    ],
)
def test_what_is_typed_is_read(text, game, position):
    assert parse_position(text, game) == position


@pytest.mark.parametrize(
    ("text", "game", "words"),
    [
        (f"{COLUMNS}0-3 3-6", "luzon", "like “reserve: 0-5 1-3”"),
        (f"{COLUMNS}reserv: 0-3 3-6", "luzon", "Line 6.*like these: “reserve: 0-5 1-3”$"),
        (f"{COLUMNS}reserve: 0-3\nreserve: 3-6", None, "given twice"),
        (f"{COLUMNS}reserve: 0-3 3-Jun", None, "cells as text"),
        (f"{COLUMNS}reserve: 0-7", "luzon", "Line 6 has “0-7”"),
        ("row: 2-6 0-3\nstock: many", None, "“stock” is how many"),
        ("row: 2-6 0-3\nstock: 1-2 3-4", None, "“stock” is how many"),
        ("row: 2-6 0-3\nstok: 12", None, "Line 2.*“stock: 20”"),
        ("row: 2-6 0-3\nremoved: ?", None, "only the tiles that are known"),
        ("row: 2-6\nremoved: 0-0\n1-1", None, "Line 3"),
        ("2-6 0-3\n20", "castle-rock", "Line 2 may be a count"),
        ("".join(f"row {n}: 0-{n}\n" for n in range(1, 6)), "luzon", "each line is one column"),
        (COLUMNS, None, "5 columns, as in Luzon"),
        ('{"row": [], "stock": NaN}', None, "“stock” is how many"),
        ("1 2 3\n4 5 6", "castle-rock", "of Domingo, not of Castle Rock"),
        (f"{COLUMNS}reserve: 0-3 3-6", "domingo", "of Luzon, not of Domingo"),
        (f"{COLUMNS}reserve: 0-3 3-6", "castle-rock", "of Luzon, not of Castle Rock"),
        ("row: 2-6 0-3\nstock: 12", "patience", "of Castle Rock, not of Patience"),
        ("2-6 0-3 1-6", None, "with “row:”"),
        ('{"row": "2-6 0-3"}', None, "must be a list"),
        ('{"row": ["2-6"]}', "luzon", "of Castle Rock, not of Luzon"),
        ('{"columns": [[], [], [], [], [], [], []], "reserve": ["1-1"]}', "patience", "a reserve"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(text, game, words):
    with pytest.raises(CompanionError, match=words):
        parse_position(text, game)
