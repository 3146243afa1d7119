from types import SimpleNamespace

import cv2
import pytest
from click.testing import CliRunner

from companion import reading
from companion.cli import companion
from companion.live.calibration import View
from companion.live.saved import CalibrationFile
from tests.live.fake_camera import QueueingCapture, fake_socket
from tests.live.helpers import jpeg, scene, write_video
from tests.live.sheet_views import sheet_views


def calibrate(*arguments):
    return CliRunner().invoke(
        companion, ["calibrate", *map(str, arguments)], catch_exceptions=False
    )


@pytest.fixture
def picture(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "view_advice", lambda photo: ("Move the lamp.",))
    (tmp_path / "view.jpg").write_bytes(jpeg(scene(0)))
    return tmp_path / "view.jpg"


def test_a_view_is_saved_a_part_at_a_time_with_advice(picture, tmp_path, monkeypatch):
    assert "Nothing is calibrated" in calibrate().stdout
    fake_socket(monkeypatch).put(QueueingCapture())
    assert "Move the lamp." in calibrate("view", 0, "--side", "top", "--mirrored").stdout
    out = tmp_path / "out.jpg"
    calibrate(
        "view", picture, "--name", "camera 0", "--region", "25%, 0, 75, 50", "--snapshot", out
    )
    assert CalibrationFile().load().camera("camera 0").view == View(
        "top", True, (0.25, 0, 0.75, 0.5)
    )
    assert cv2.imread(str(out)).shape == (90, 160, 3)
    assert "camera 0: you sit at the top; mirrored; watching 25,0,75,50" in calibrate().stdout
    calibrate("forget", "camera 0")
    assert CalibrationFile().load().cameras == {}


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["--region", "1,2,3"], "four percentages"),
        (["--region", "0.1,0,0.9,1"], "not fractions"),
        (["--region", "50,0,55,100", "--name", "x"], "a tenth"),
        (["--side", "top"], "--name"),
    ],
)
def test_a_view_that_makes_no_sense_is_not_saved(picture, more, cause):
    result = calibrate("view", picture, *more)
    assert result.exit_code and cause in result.stderr
    assert not CalibrationFile().path.exists()


def test_a_lens_is_measured_from_a_video(tmp_path):
    video = write_video(tmp_path / "sheet.avi", sheet_views())
    assert calibrate("lens", video, "--name", "wide").exit_code == 0
    assert CalibrationFile().load().camera("wide").lens.focal == pytest.approx(560, rel=0.03)


def test_a_lens_needs_the_sheet(picture):
    assert "seen in 0 different views" in calibrate("lens", picture, "--name", "wide").stderr


def test_both_sheets_are_written(tmp_path):
    calibrate("sheet", tmp_path / "new")
    names = sorted(path.name for path in (tmp_path / "new").iterdir())
    assert names == ["lens-sheet-a4.pdf", "lens-sheet-letter.pdf"]


def test_a_set_is_saved_only_if_it_was_learnt(picture, monkeypatch):
    report = SimpleNamespace(message="Only 27 tiles were found.", known_set=None)
    monkeypatch.setattr(reading, "learn_set", lambda faces, backs: report)
    result = calibrate("set", picture)
    assert (result.exit_code, CalibrationFile().load().sets) == (1, {})
    assert "Only 27" in result.output
    report.known_set = SimpleNamespace(to_json=lambda: {"weights": [[1.0]]})
    calibrate("set", picture, picture, "--name", "black")
    assert "Set “black”, in use" in calibrate().stdout
    assert "No set is saved" in calibrate("use", "white").stderr
    calibrate("use")
    assert CalibrationFile().load().set_in_use is None


def test_a_damaged_file_is_named_and_can_be_set_aside():
    CalibrationFile().path.write_text("{")
    assert "companion calibrate reset" in calibrate().stderr
    assert "calibration-old-1.json" in calibrate("reset").stdout
    assert calibrate().exit_code == 0
