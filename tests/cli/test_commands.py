import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from companion import __version__, advice
from companion.cli import COMMANDS, companion
from companion.live.saved import CalibrationFile
from companion.reading.results import Choice, Doubt, Piece, Pieces, Question
from companion.rules import MAX_TEXT_BYTES, Columns, CompanionError, Move, Square
from companion.vision.photo import open_photo
from tests.cli.fakes import ARTICLE, ONE_MOVE, OPENING, box, reading_of, use_reader
from tests.vision.picture_files import saved, scene

PHOTO = saved(scene(), "JPEG")
ROW = Square(((2, 2, 2, 6, 6),))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("grid.txt").write_bytes(ARTICLE)
    Path("photo.jpg").write_bytes(PHOTO)
    Path("opening.json").write_text(json.dumps(OPENING))
    Path("columns.json").write_text(json.dumps(ONE_MOVE.to_json()))


def run(line, stdin=None):
    return CliRunner().invoke(companion, line.split(), input=stdin, catch_exceptions=False)


def answers(line, stdin=None):
    return [json.loads(row) for row in run(f"{line} --json", stdin).stdout.splitlines()]


def codes(found):
    return [answer["error"]["code"] if "error" in answer else None for answer in found]


def test_version_and_help():
    assert __version__ in run("--version").stdout
    assert all(f"  {name} " in run("--help").stdout for name in COMMANDS)


def test_a_person_gets_the_grid_each_scoring_line_and_the_total():
    done = run("score grid.txt")
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert (done.exit_code, done.stderr) == (0, "")
    assert lines[1:6] == ARTICLE.decode().splitlines()
    assert "row 3 3 2 5 1 4 straight 5" in lines
    assert "column 3" not in done.stdout
    assert lines[-1] == "Score: 26"


def test_score_has_the_keys_of_the_contract():
    (answer,) = answers("score grid.txt")
    assert answer.keys() >= {"position", "sure", "doubts", "problems", "questions", "lines"}
    assert (answer["input"], answer["score"], answer["sure"]) == ("grid.txt", 26, True)
    assert sum(line["points"] for line in answer["lines"]) == 26


def test_a_rule_changes_the_score():
    assert answers("score grid.txt --rule ordered-straights")[0]["score"] == 16


def test_an_answer_can_be_read_back():
    Path("answer").write_text(run("score --json grid.txt").stdout)
    assert answers("score answer")[0]["score"] == 26


def test_inputs_are_told_by_content_and_answered_in_order(monkeypatch):
    use_reader(monkeypatch, reading_of(ROW))
    Path("photo.txt").write_bytes(PHOTO)
    Path("grid.jpg").write_bytes(ARTICLE)
    found = answers("score photo.txt grid.jpg - photo.jpg", json.dumps(OPENING))
    assert [(a["input"], a["score"]) for a in found] == [
        ("photo.txt", 4),
        ("grid.jpg", 26),
        ("-", 0),
        ("photo.jpg", 4),
    ]


def test_the_reader_is_told_the_game_the_rules_and_the_sets(monkeypatch):
    calls = use_reader(monkeypatch, reading_of(ROW))
    run("read photo.jpg")
    run("score photo.jpg --rule centre --rule match --sets 3")
    assert calls == [
        ((64, 96, 3), None, set(), 1, None),
        ((64, 96, 3), "domingo", {"centre", "match"}, 3, None),
    ]


@pytest.mark.parametrize("command", ["see", "read", "score"])
def test_a_taught_set_reaches_the_reader_and_an_outdated_one_is_told(monkeypatch, command):
    with CalibrationFile().editing() as calibration:
        calibration.sets["bone"] = {"reader": "older", "weights": [[0.5]]}
        calibration.use_set("bone")
    calls = use_reader(monkeypatch, Pieces((), False) if command == "see" else reading_of(ROW))
    assert "Learn it again" in run(f"{command} photo.jpg").stderr
    assert calls[0][-1].reader == "older"


def test_see_takes_the_size_of_the_set(monkeypatch):
    calls = use_reader(monkeypatch, Pieces((), False))
    assert [run(f"see photo.jpg --set {size}").exit_code for size in (12, 7)] == [0, 2]
    assert calls == [((64, 96, 3), 12, None)]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "unreadable"),
        (PHOTO[:-30], "unreadable"),
        (b"%PDF-1.7 1 2 3", "unreadable"),
        (bytes(range(256)) * 2000, "unreadable"),
        (b"1 2 3\n" * MAX_TEXT_BYTES, "too-large"),
        (b"1 2 9", "bad-position"),
        (json.dumps(ONE_MOVE.to_json()).encode(), "bad-position"),
    ],
    ids=["empty", "cut off", "PDF", "binary", "long", "a nine", "another game"],
)
def test_an_input_that_fails_is_reported_and_the_rest_go_on(monkeypatch, content, code):
    use_reader(monkeypatch, reading_of(ROW))
    Path("bad").write_bytes(content)
    found = answers("score bad gone grid.txt")
    assert codes(found) == [code, "unreadable", None]
    done = run("score bad grid.txt")
    assert done.exit_code == run("score --json bad grid.txt").exit_code == 1
    assert done.stderr == f"bad: {found[0]['error']['message']}\n"
    assert "Score: 26" in done.stdout


@pytest.mark.parametrize(
    ("error", "code"),
    [
        (CompanionError("not-double-six", "Too many pips."), "not-double-six"),
        (KeyError(), "internal"),
    ],
)
def test_the_rest_go_on_whatever_the_reader_raises(monkeypatch, error, code):
    use_reader(monkeypatch, error)
    assert codes(answers("read photo.jpg grid.txt")) == [code, None]


@pytest.mark.parametrize(
    "line",
    [
        "score",
        "scour grid.txt",
        "score grid.txt --rule center",
        "score grid.txt --rule no-limit",
        "score grid.txt --sets 0",
        "read grid.txt --game chess",
        "hint grid.txt --think -1",
        "hint grid.txt --think nan",
        "hint grid.txt --drawn 3-7",
        "hint grid.txt --drawn 3-4 --game patience",
        "score grid.txt --overlay out.pdf",
        "score grid.txt photo.jpg --overlay out.jpg",
        "score photo.jpg --overlay ./photo.jpg",
    ],
)
def test_a_wrong_call_ends_with_2(line):
    done = run(f"{line} --json")
    assert (done.exit_code, done.stdout) == (2, "")
    assert Path("photo.jpg").read_bytes() == PHOTO


def test_doubts_problems_questions_and_advice_are_all_told(monkeypatch):
    square = Square(((3, 0, 5),))
    reading = reading_of(
        square,
        doubts=(Doubt("Is it a 5?", (0, 2), (3, None)),),
        questions=(Question("start", "Which die starts?", (Choice("the left one", square),)),),
        retake=("Move closer.",),
    )
    use_reader(monkeypatch, reading)
    done = run("score photo.jpg")
    assert done.exit_code == 0
    for words in (
        "3  0! 5?",
        "Score so far: 0",
        "Roll a die for row 1, column 2.",
        "Is it a 5? (or 3, empty)",
        "Which die starts? (taken as: the left one)",
        "Move closer.",
    ):
        assert words in done.stdout


def test_see_lists_the_pieces(monkeypatch):
    found = [("tile", (5, 2), True), ("die", (4,), False), ("back", (), True)]
    pieces = tuple(Piece(kind, values, box(0.4, 0.4), sure) for kind, values, sure in found)
    use_reader(monkeypatch, Pieces(pieces, sure=False))
    (answer,) = answers("see photo.jpg --overlay seen.png")
    assert [answer[key] for key in ("tiles", "dice", "face_down")] == [[[2, 5]], [4], 1]
    lines = run("see photo.jpg").stdout.splitlines()
    assert lines[:4] == ["Face up (1): 2-5", "Dice (1): 4?", "Pips: 7", "Face down: 1"]
    assert (answer["pips"], answer["pieces"][0]["values"]) == (7, [5, 2])
    assert codes(answers("see grid.txt")) == ["unreadable"]


def test_a_domingo_hint_names_two_cells():
    (answer,) = answers("hint opening.json --think 0")
    assert any(abs(row) + abs(column) == 1 for row, column in answer["place"])
    assert 11 < answer["expected_score"] < 72
    text = run("hint opening.json --think 0").stdout
    assert all(words in text for words in ("[2]", "[5]", "Expected final score"))


def test_the_drawn_tile_and_its_roll_can_be_named():
    Path("start").write_text("3")
    assert "--drawn" in run("hint start").stderr
    assert "--roll" in run("hint start --drawn 0-5").stderr
    (answer,) = answers("hint start --drawn ５-0 --roll 4 --think 0")
    assert answer["position"]["drawn"] == {"tile": [5, 0], "values": [5, 4]}
    assert codes(answers("hint start --drawn 1-5 --roll 4")) == ["bad-position"]


def test_a_solitaire_hint_names_its_moves():
    (answer,) = answers("hint columns.json --think 0.01")
    assert (answer["status"], answer["moves"][0][1]) == ("playing", 6)
    assert 0 <= answer["win_chance"] <= 1
    text = run("hint columns.json --think 0.01").stdout
    assert all(words in text for words in ("3: # # 0-3", "  1. ", "Chance of winning"))


@pytest.mark.parametrize(("chance", "shown"), [(0.001, "1%"), (0.999, "99%"), (1.0, "100%")])
def test_only_a_certain_win_is_shown_as_certain(monkeypatch, chance, shown):
    hint = advice.ColumnsHint("playing", chance, "Why.", (Move(0, 5),), ("Move it.",))
    monkeypatch.setattr(advice, "hint", lambda *_, **__: hint)
    assert f"Chance of winning: {shown}" in run("hint columns.json").stdout


def test_a_photo_too_wrong_for_a_hint_points_to_read(monkeypatch):
    use_reader(monkeypatch, reading_of(Columns("patience", ((), *ONE_MOVE.columns[1:]))))
    assert "companion read" in run("hint photo.jpg").stderr


def test_a_game_that_cannot_be_told_is_asked_for():
    Path("columns.txt").write_text("\n".join(map(" ".join, ONE_MOVE.columns)))
    assert "--game" in run("read columns.txt").stderr
    assert answers("read columns.txt --game jubilee")[0]["position"]["game"] == "jubilee"


def test_each_line_of_standard_input_gets_one_answer():
    good = json.dumps(OPENING).encode()
    lines = [b"\xef\xbb\xbf" + good, b"", b"3 4 5", b"{", b"{" + b" " * 2 * MAX_TEXT_BYTES, good]
    found = answers("read -", b"\r\n".join(lines))
    assert codes(found) == [None, "bad-position", "bad-position", "too-large", None]


def test_a_photo_can_be_piped_in(monkeypatch):
    use_reader(monkeypatch, reading_of(ROW))
    assert [answer["score"] for answer in answers("score -", saved(scene(), "PNG"))] == [4]


@given(st.binary(max_size=60) | st.text("0123456.-#? \n,{}[]", max_size=60).map(str.encode))
def test_no_file_is_a_fault_of_ours(content):
    Path("any").write_bytes(content)
    assert codes(answers("read any")) != ["internal"]
    assert run("read any").output


def test_overlays_of_several_inputs_go_into_a_folder(monkeypatch):
    use_reader(monkeypatch, reading_of(ROW))
    Path("photo.png").write_bytes(PHOTO)
    found = answers("score photo.jpg photo.png grid.txt --overlay 結果")
    written = [Path(answer["overlay"]) for answer in found]
    assert sorted(Path("結果").iterdir()) == sorted(written)
    assert [open_photo(path).size for path in written] == [(96, 64), (96, 64), (1000, 1000)]


def test_an_overlay_that_cannot_be_written_is_reported():
    assert codes(answers("score grid.txt --overlay grid.txt/out.png")) == ["unwritable"]
    assert Path("grid.txt").read_bytes() == ARTICLE


def test_luzon_is_solved_in_words_and_in_json():
    Path("luzon.txt").write_text("1-2 4-5 6-6\n.\n.\n.\n.\nreserve: 0-0")
    assert "Reserve: 0-0\n\n  1. Remove the 0-0 and the 6-6." in run("hint luzon.txt").stdout
    [answer] = answers("hint luzon.txt --overlay out.png")
    assert answer["moves"][1:] == [{"move": "4-5", "to": 2}, {"remove": ["1-2", "4-5"]}]
    assert run("hint luzon.txt --game luzon --drawn 1-2").exit_code == 2


def test_castle_rock_tells_its_stock_and_what_a_removal_would_leave():
    Path("row.txt").write_text("2-6 0-3 1-6\nstock: 20")
    text = run("hint row.txt --game castle-rock").stdout
    assert "Stock: 20 face down\n  Removed, but not known: 5" in text
    assert "1. Draw a tile." in text and "%: Remove the 0-3." in text
    [answer] = answers("hint row.txt --game castle-rock --overlay out.png")
    assert answer["options"][0]["move"] == {"remove": ["0-3"]}
