import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.rules import (
    MAX_TEXT_BYTES,
    Columns,
    CompanionError,
    Drawn,
    Square,
    parse_position,
    position_from_json,
    position_text,
    problems,
    say,
    score,
)
from tests.rules.games import columns

GRID = (
    (6, 6, 6, 6, 6),
    (3, 2, 3, 4, 2),
    (3, 2, None, 1, 4),
    (2, 2, 1, 6, 2),
    (None, 3, 3, 6, None),
)
ROWS = ["6 6 6 6 6", "3 2 3 4 2", "3 2 . 1 4", "2 2 1 6 2", ". 3 3 6 ."]
TYPED = "\n".join(ROWS)
CSV = TYPED.replace(" ", ",").replace(".", "")
JSON = json.dumps(Square(GRID).to_json())
WIDE = TYPED.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000})
JAPANESE = f"ドミンゴ　三回目\r\n{WIDE}\r\n"

PATIENCE = (
    "2-1 1-0 0-0 0-3 3-3\n# 4-4 4-3\n.\n# # # 6-2 2-3\n# # 1-5 5-2\n# # # 5-5 5-6\n# # # # 4-6 6-3"
)
DEALT = columns("patience", PATIENCE.replace("\n", "|").replace(".", ""))


@pytest.mark.parametrize(
    "saved",
    [
        TYPED.replace(" ", ""),
        TYPED.replace(" ", "\t"),
        TYPED.replace(" ", ", "),
        TYPED.replace(" ", "\u00a0"),
        TYPED.replace(" ", "、"),
        TYPED.replace(".", "-"),
        TYPED.replace("\n", "\r"),
        TYPED.replace("\n", "  \n\n"),
        f"Game 3, 25 Dec 2026\n=====\n{TYPED}\nTotal: 26\n",
        f"2026-12-25\n{TYPED}",
        f"# Mika's square\n{TYPED}",
        f"Friday 3-2 win\n{TYPED}",
        "\n".join(f"row {k}: {row}" for k, row in enumerate(ROWS, 1)),
        "\n".join(f"| {row.replace(' ', ' | ')} |" for row in ROWS),
        CSV,
        f"sep=;\n{CSV.replace(',', ';')}",
        "A,B,C,D,E,,\n" + "".join(f",{row},,\n" for row in CSV.split("\n")) + ",,,,,,\n",
        "\n".join(",".join(f'"{cell}"' for cell in row.split(",")) for row in CSV.split("\n")),
        CSV.replace("2", "2.0"),
        TYPED.replace("\n", "\r\n").encode("utf-8-sig"),
        *(JAPANESE.encode(name) for name in ("utf-8", "utf-16", "utf-32", "cp932", "euc-jp")),
        *(TYPED.encode(name) for name in ("utf-16-le", "utf-16-be")),
        f"Partie de Noël\n{TYPED}".encode("cp1252"),
        JSON.encode("utf-16"),
        JSON.encode("utf-8-sig"),
        JSON.replace("domingo", " Domingo").replace("6", "6.0"),
        f"```json\n{JSON}\n```",
        f'{{"sure": true, "position": {JSON}}}',
        json.dumps(GRID),
    ],
)
def test_a_grid_as_people_save_it(saved):
    assert parse_position(saved) == Square(GRID)


@pytest.mark.parametrize(
    "saved",
    [
        f"Patience, Tuesday\n{PATIENCE}",
        f"忍耐\n{PATIENCE.replace('-', 'ー').replace('#', '＃')}".encode("cp932"),
        "game,patience,,\n" + PATIENCE.replace(" ", ",").replace("\n", ",,\n"),
        "PATIENCE\n" + PATIENCE.replace("# ", "#").replace("-", " – "),
        "Patience\n" + PATIENCE.replace("-", ""),
        "Patience\n" + "\n".join(f"{k}: {c}" for k, c in enumerate(PATIENCE.split("\n"), 1)),
    ],
)
def test_columns_as_people_save_them(saved):
    assert parse_position(saved) == DEALT


def test_the_game_is_told_where_only_one_fits_and_asked_for_otherwise():
    assert parse_position("\n".join(f"# # # {n}-{n}" for n in range(7))).game == "buccaneer"
    with pytest.raises(CompanionError, match="patience, jubilee") as refusal:
        parse_position(PATIENCE)
    assert refusal.value.code == "which-game"
    assert parse_position(PATIENCE, "patience") == DEALT
    assert parse_position(PATIENCE, rules=frozenset({"no-limit"})).game == "jubilee"


def test_a_grid_with_its_tiles_and_the_drawn_one():
    square = parse_position(".....\n.345.\nTile: 0-5 r2c3 r2c4\nDrawn: 0-6 as 1-6\nSets: 2")
    assert (square.grid, square.start, square.sets) == (((3, 4, 5),), (0, 0), 2)
    assert square.drawn == Drawn((0, 6), (1, 6))


@pytest.mark.parametrize(
    ("saved", "game", "code", "words"),
    [
        (b"", None, "unreadable", "empty"),
        (b"Dear Sir,\nno dominoes here.", None, "unreadable", "neither"),
        (bytes(range(256)), None, "unreadable", "neither"),
        (b"1" * (MAX_TEXT_BYTES + 1), None, "too-large", "256 KB"),
        (b"1\n" * 100_000, None, "too-large", "2000 lines"),
        (b"[" * 100_000, None, "bad-position", "nested"),
        (b"1 2\n" * 21, None, "bad-position", "20 cells"),
        (TYPED.replace("6 6 6 6 6", "6 6 7 6 6"), None, "bad-position", "Line 1 has “7”"),
        (TYPED.replace("6 6 6 6 6", "l 6 6 6 6"), None, "bad-position", "Line 1 has “l”"),
        (TYPED.replace("6 6 6 6 6", "six 6 6 6 6"), None, "bad-position", "Line 1 has “six”"),
        (TYPED.replace("2 2 1 6 2", "2 2 1 6"), None, "bad-position", "Line 4 has 4 cells"),
        (TYPED.replace("2 2 1 6 2", "forgot this one"), None, "bad-position", "Line 4"),
        (CSV.replace("6,6,6,6,6", "6,#N/A,6,6,6"), None, "bad-position", "Line 1 has “#N/A”"),
        (f"{TYPED}\ndrawn: 3", None, "bad-position", "Line 6"),
        (f"{TYPED}\ndrawn: 3-4\ndrawn: 1-2", None, "bad-position", "twice"),
        (TYPED, "patience", "bad-position", "of Domingo, not of Patience"),
        (PATIENCE, "domingo", "bad-position", "Domingo needs “grid”"),
        (PATIENCE.replace(".\n", ""), "patience", "bad-position", "7 columns, not 6"),
        (PATIENCE.replace("6-3", "6-9"), "patience", "bad-position", "Line 7 has “6-9”"),
        (PATIENCE.replace("4-3", "3-Apr"), "patience", "bad-position", "cells as text"),
        (PATIENCE.replace("4-3", "4月3日"), "patience", "bad-position", "cells as text"),
        (JSON[:-1], None, "bad-position", "broken at line 1"),
        (JSON.replace("domingo", "chess"), None, "bad-position", "no game “chess”"),
        ('{"grid": [[true]]}', None, "bad-position", "Row 1"),
        ('{"grid": [["3"]]}', None, "bad-position", "in quotes"),
        ('{"grid": [[1]], "grid": [[2]]}', None, "bad-position", "twice"),
        ('{"grid": [[1]], "sets": ' + "9" * 5000 + "}", None, "bad-position", "“sets”"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_bad_input_is_refused_with_its_cause(saved, game, code, words):
    with pytest.raises(CompanionError) as refusal:
        parse_position(saved, game)
    assert (refusal.value.code, words in refusal.value.message) == (code, True)


def survives(read):
    """Either a clear refusal, or a position that can be checked, scored and written back."""
    try:
        position = read()
    except CompanionError as refusal:
        assert refusal.message.isprintable() and len(refusal.message) < 300
        return
    problems(position, frozenset({"match", "centre"}))
    assert position_from_json(json.loads(json.dumps(position.to_json()))) == position
    if isinstance(position, Square):
        assert score(position).total >= 0
    else:
        assert parse_position(position_text(position)) == position


@given(st.binary(max_size=200))
def test_any_bytes(data):
    survives(lambda: parse_position(data))


@given(
    st.sampled_from([TYPED, CSV, JSON, PATIENCE, JAPANESE, "345\ntile: 4-5 r1c2 r1c3\ndrawn: 0-6"]),
    st.data(),
)
def test_any_slip_in_a_good_file(text, data):
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(text)))
        slip = data.draw(st.text('0167.,#?-\n \t{[]"x٣²', max_size=3) | st.text(max_size=2))
        text = text[:at] + slip + text[at + data.draw(st.integers(0, 2)) :]
    survives(lambda: parse_position(text, data.draw(st.sampled_from([None, "patience"]))))


ANYTHING = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 7)
    | st.floats()
    | st.sampled_from(["#", "1-2", "domingo"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["tile", "at", "values"]), inner)
    ),
    max_leaves=10,
)
PAIR = st.lists(st.integers(0, 4), min_size=2, max_size=2)
PARTS = {
    "game": ANYTHING,
    "grid": st.lists(st.lists(st.none() | st.integers(0, 6), min_size=3, max_size=3), max_size=6),
    "tiles": st.lists(
        st.fixed_dictionaries({"tile": PAIR, "at": st.lists(PAIR, min_size=2, max_size=2)}),
        max_size=4,
    ),
    "drawn": st.fixed_dictionaries({"tile": PAIR, "values": PAIR}),
    "sets": st.integers(1, 3),
    "columns": st.lists(st.lists(st.sampled_from(["#", "?", "1-2"])), min_size=7, max_size=7),
}


@given(st.fixed_dictionaries({}, optional={key: part | ANYTHING for key, part in PARTS.items()}))
def test_any_json(data):
    survives(lambda: position_from_json(data))


@given(st.fixed_dictionaries({key: PARTS[key] for key in ("grid", "tiles", "drawn", "sets")}))
def test_any_square_however_impossible(data):
    survives(lambda: position_from_json(data))


def test_positions_are_hashable_and_messages_keep_their_template():
    assert len({DEALT, Columns("patience", DEALT.columns), Square(GRID)}) == 2
    message = pickle.loads(pickle.dumps(say("Column {column} is empty.", column=2)))
    assert (message, message.template) == ("Column 2 is empty.", "Column {column} is empty.")
