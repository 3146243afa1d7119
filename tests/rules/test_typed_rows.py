"""Each typed line is read as it was meant, or refused by its number."""

import pytest

from companion.rules import CompanionError, Drawn, parse_position
from tests.rules.test_notation import DEALT, GRID, PATIENCE, ROWS

SMALL = ((3, 4, 5), (None, 2, 2), (1, None, None))
SMALL_ROWS = ["3 4 5", ". 2 2", "1 . ."]
LABELS = [
    "{}: ",
    "{}:",
    "{}. ",
    "{}) ",
    "({}) ",
    "[{}] ",
    "{} | ",
    "{}\t",
    "{}、",
    "R{} ",
    "Row {}: ",
]
LABELS += ["line {}. ", "{}行目　", "{}行目：", "第{}行 ", "{}．　", "（{}）", "{} = "]


def labelled(label, rows, counts="1234567"):
    return "\n".join(label.format(count) + row for count, row in zip(counts, rows, strict=False))


@pytest.mark.parametrize("label", LABELS)
def test_no_label_becomes_a_cell(label):
    assert parse_position(labelled(label, SMALL_ROWS)).grid == SMALL
    assert parse_position(labelled(label, ROWS)).grid == GRID
    assert parse_position("  1 2 3\n" + labelled(label, SMALL_ROWS)).grid == SMALL
    assert parse_position(labelled(label, PATIENCE.split("\n")), "patience") == DEALT


@pytest.mark.parametrize("counts", ["ABC", "abc", "①②③", "一二三"])
def test_nor_does_a_letter_or_a_circled_number(counts):
    assert parse_position(labelled("{} ", SMALL_ROWS, counts)).grid == SMALL


@pytest.mark.parametrize(
    "saved",
    [
        labelled("{} ", ROWS),
        "1 2 3 4 5\n" + "\n".join(ROWS),
        ("  1 2 3 4 5\n" + labelled("{} ", ROWS)),
        (" 0 1 2 3 4\n" + labelled("{} ", ROWS, "01234")).replace(" ", ",").replace(".", ""),
        "Column 1,Column 2,Column 3,Column 4,Column 5\n" + "\n".join(ROWS).replace(" ", ","),
        labelled("col {}: ", [" ".join(c) for c in zip(*map(str.split, ROWS), strict=True)]),
    ],
)
def test_numbered_rows_and_columns_of_a_full_square(saved):
    assert parse_position(saved).grid == GRID


@pytest.mark.parametrize(
    ("saved", "grid"),
    [
        ("1 2 3\n2 4 4\n3 5 5", ((1, 2, 3), (2, 4, 4), (3, 5, 5))),
        ("1,2\n2,6", ((1, 2), (2, 6))),
        ("1 . 3\n2 . 4", ((1, None, 3), (2, None, 4))),
        ("1 2 3 4 5\n1 1 1 1 1", ((1, 2, 3, 4, 5), (1, 1, 1, 1, 1))),
        ("(3) 4 5\n. 2 2", ((3, 4, 5), (None, 2, 2))),
        ("③ 4 5\n. 2 2", ((3, 4, 5), (None, 2, 2))),
        ("3 4\n- -\n1 2", ((3, 4), (None, None), (1, 2))),
    ],
)
def test_cells_that_only_look_like_labels_stay(saved, grid):
    assert parse_position(saved).grid == grid


@pytest.mark.parametrize("empty", ["ー", "ｰ", "・", "･", "。", "－", "＿"])
@pytest.mark.parametrize("between", ["　", "、", ""])
def test_a_grid_from_a_japanese_keyboard(empty, between):
    text = "..45\n2226\n3...".translate({ord(d): ord(d) + 0xFEE0 for d in "23456"})
    typed = "\n".join(between.join(row) for row in text.replace(".", empty).split("\n"))
    square = parse_position(f"ゲーム：ドミンゴ\n{typed}\n引いた牌：２ー５".encode())
    assert square.grid == ((None, None, 4, 5), (2, 2, 2, 6), (3, None, None, None))
    assert square.drawn == Drawn((2, 5), (2, 5))


def test_columns_from_a_japanese_keyboard():
    typed = PATIENCE.replace("-", "・").replace(".", "ー").replace(" ", "　")
    assert parse_position(typed, "patience") == DEALT


@pytest.mark.parametrize(
    "row",
    [
        *("x x x 4 5", "3 x x x x", "o o 6 6 6", "x x x x x", "xxx45", "4oo.o", "× × × 4 5"),
        *("空 空 空 4 5", "〇 〇 3 4 5", "三 四 五 六 一", "null,null,null,4,5", "NA NA NA NA 5"),
        *("one two two six six", "top: 1 2 3 x y", "last row 12345", "* * * 4 5", "l l 3 o o"),
        *("next: 2-5", "draw 2-5", "drawn: two-five", "tiles: 0-5 r1c2 r1c3"),
    ],
)
def test_no_first_or_last_row_is_dropped(row):
    rows = "2 2 2 6 6\n1 3 . . ."
    for typed, number in ((f"Friday\n{row}\n{rows}", 2), (f"{rows}\n{row}\n", 3)):
        with pytest.raises(CompanionError, match=f"^Line {number}"):
            parse_position(typed)


@pytest.mark.parametrize(
    "title", ["Game 3", "Round 2 final", "A B C", "7:30 pm", "第3回", "Total 6"]
)
def test_a_title_is_still_passed_over(title):
    assert parse_position("\n".join([title, *SMALL_ROWS])).grid == SMALL


def test_a_numbered_row_that_is_missing_is_named():
    with pytest.raises(CompanionError, match="Line 3 is numbered 4, after 2"):
        parse_position(labelled("row {}: ", SMALL_ROWS, "124"))
