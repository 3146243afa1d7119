import json

import pytest
from click.testing import CliRunner

from companion.cli import commentary, companion
from companion.following.verdict import Verdict
from companion.live.calibration import View
from companion.live.saved import CalibrationFile
from companion.live.sources import Shot, Source
from companion.reading.results import Choice, Question
from companion.rules import CompanionError, Draw, Lay
from companion.table.unsaved import UnsavedGame
from tests.live.fake_camera import QueueingCapture, fake_socket
from tests.live.helpers import DIE, DRAWN, LAID, jpeg, scene, use_follower, write_video


def follow(source, *more):
    arguments = ["follow", str(source), "--game", "domingo", *map(str, more)]
    return CliRunner().invoke(companion, arguments, catch_exceptions=False)


def answers(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture
def folder(tmp_path):
    for number in range(3):
        (tmp_path / f"{number}.jpg").write_bytes(jpeg(scene(number)))
    return tmp_path


def test_a_folder_gets_one_answer_a_picture_and_goes_on_past_a_bad_one(folder, monkeypatch):
    use_follower(monkeypatch, Verdict("waiting", "No game."), LAID)
    (folder / "1.jpg").write_bytes(b"")
    result = follow(folder, "--json")
    first, second, third = answers(result)
    assert (first["position"], first["event"]["kind"], first["questions"]) == (None, "waiting", [])
    assert second["error"]["code"] == "unreadable"
    assert (third["input"], third["position"]) == (str(folder / "2.jpg"), LAID.to_json())
    assert result.exit_code == 1


def test_a_person_is_told_the_moves_the_score_and_the_hint(folder, monkeypatch):
    use_follower(monkeypatch, DIE, DRAWN, Verdict("illegal", "It is illegal."))
    result = follow(folder)
    assert result.exit_code == 0
    assert result.stdout.startswith("0.jpg  The game is being followed.\n  3\n  Score: 0\n")
    assert "Score: 0, drawn: 2-5\n  Hint: " in result.stdout
    assert result.stdout.endswith("2.jpg  It is illegal.\n")


def test_a_video_gets_an_answer_only_when_there_is_news(tmp_path, monkeypatch):
    kinds = ["hand", "unchanged", "illegal", "illegal", "unchanged"]
    use_follower(monkeypatch, DIE, *(Verdict(kind, kind) for kind in kinds), LAID)
    video = write_video(tmp_path / "game.avi", [scene(n // 5) for n in range(35)])
    told = [(each["seconds"], each["event"]["kind"]) for each in answers(follow(video, "--json"))]
    assert told == [(0.3, "started"), (1.8, "illegal"), (2.8, "unchanged"), (3.3, "moved")]


def test_a_camera_is_followed_with_its_calibration_until_ctrl_c(monkeypatch):
    with CalibrationFile().editing() as saved:
        saved.set_view("camera 1", View("top"))
    follower = use_follower(monkeypatch)
    fake_socket(monkeypatch).put(capture := QueueingCapture())

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(follower, "look", interrupt)
    assert follow(1).exit_code == 0
    assert follower.made[0]["side"] == "top"
    assert capture.released.is_set()


def test_the_game_goes_on_when_the_camera_is_back(monkeypatch):
    use_follower(monkeypatch, DIE, LAID)
    lost = Shot("0", CompanionError("camera-lost", "Plug it in."))
    frames = [Shot("0", scene(number // 2), float(number)) for number in range(4)]
    monkeypatch.setattr(
        Source, "shots", lambda *_: (s for s in [*frames[:2], lost, lost, *frames[2:]])
    )
    result = follow(0)
    assert (result.stderr, result.exit_code) == ("Plug it in.\n", 0)
    assert "The camera is back.\n0:03  Laid the 2-5." in result.stdout


def test_a_question_is_answered_by_its_number(monkeypatch):
    question = Question(
        "which-move",
        "Which?",
        (Choice("None", DIE), Choice("That", LAID, (Draw((2, 5)), Lay(((0, -2), (0, -1)))))),
    )
    follower = use_follower(monkeypatch, Verdict("asked", "Which?", questions=(question,)))
    source = Source("0")
    game = UnsavedGame("domingo")
    game.join(DIE)
    told = commentary.Commentary(source, game, frozenset(), hints=False, as_json=False)

    def shots(_):
        yield from (Shot("0", scene(0), seconds) for seconds in (0.0, 1.0))
        told.type("7")
        told.type("２\n")
        yield from (Shot("0", scene(0), seconds) for seconds in (2.0, 3.0))

    source.shots = shots
    told.run(commentary.Watcher(follower))
    assert game.seat.position == LAID


def test_a_game_is_joined_from_a_typed_position(folder, monkeypatch):
    follower = use_follower(monkeypatch)
    (folder / "start.txt").write_text("2 5 3\n")
    follow(folder, "--from", folder / "start.txt", "--side", "left", "--rule", "match")
    [made] = follower.made
    record = follower.records[0]
    assert (record.position.grid, made["side"], record.rules) == (LAID.grid, "left", {"match"})


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["nowhere.mp4"], "unreadable"),
        (["x" * 5000], "unreadable"),
        (["3"], "camera-unavailable"),
        (["3", "--calibration", "never saved"], "not-found"),
    ],
)
def test_a_source_that_cannot_be_followed_gets_an_error(arguments, code, monkeypatch):
    use_follower(monkeypatch)
    fake_socket(monkeypatch)
    result = follow(*arguments, "--json")
    assert ([each["error"]["code"] for each in answers(result)], result.exit_code) == ([code], 1)
