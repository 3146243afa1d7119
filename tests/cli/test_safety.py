"""No command overwrites a photo, ends in a traceback, or lets a name drive the terminal."""

import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from companion import api
from companion.cli import companion
from tests.cli.fakes import ARTICLE
from tests.vision.picture_files import saved, scene

PHOTO = saved(scene(), "JPEG")
NASTY = "a\x1b]0;title\x07\x9b2J\u202e"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("grid.txt").write_bytes(ARTICLE)
    Path("photo.jpg").write_bytes(PHOTO)


def run(*words):
    return CliRunner().invoke(companion, words, catch_exceptions=False, color=True)


def test_a_photo_is_never_written_over():
    assert run("score", "--overlay", "photo.jpg", "grid.txt").exit_code == 2
    assert run("calibrate", "view", "photo.jpg", "--snapshot", "photo.jpg").exit_code == 2
    Path("photo.jpg").rename("grid-overlay.jpg")
    assert "grid-overlay-2.jpg" in run("score", "grid.txt", "--overlay", ".").stdout
    assert Path("grid-overlay.jpg").read_bytes() == PHOTO


@pytest.mark.parametrize("name", ["out.jpg", "out.png", "out.webp"])
def test_an_earlier_overlay_or_an_empty_file_is(name):
    Path(name).touch()
    assert [run("score", "grid.txt", "--overlay", name).exit_code for _ in range(2)] == [0, 0]


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
@pytest.mark.parametrize(
    "name", [NASTY, "x" * 5000, "\udcff.mp4", "loop", "grid.txt/x.jpg", ""], ids=ascii
)
@pytest.mark.parametrize(
    "call",
    [
        "score grid.txt NAME",
        "score NAME --overlay out",
        "score grid.txt --overlay NAME",
        "hint grid.txt --drawn NAME",
        "read grid.txt --game NAME",
        "calibrate view NAME",
        "calibrate sheet NAME",
        "calibrate forget NAME",
        "calibrate use NAME",
        "calibrate set NAME",
        "calibrate reset NAME",
        "calibrate view photo.jpg --side top --name NAME",
        "NAME",
    ],
)
def test_any_name_gets_a_plain_answer(call, name):
    Path("loop").symlink_to("loop")
    if name.endswith(".mp4"):
        Path(name).write_bytes(b"no video")
    done = run(*(name if word == "NAME" else word for word in call.split()))
    said = done.output + run("calibrate").output
    assert not any(part in said for part in ("\x1b]", "\x07", "\x9b", "\u202e", "report it"))


@pytest.mark.parametrize(
    ("reason", "way_out"),
    [
        ("DLL load failed while importing onnxruntime_pybind11_state", "Visual C++"),
        ("DLL load failed while importing cv2", "Media Feature Pack"),
        ("libxcb.so.1: cannot open shared object file", "libxcb.so.1"),
    ],
)
def test_a_missing_library_is_named_with_the_way_out(monkeypatch, reason, way_out):
    def fail(*_, **__):
        raise ImportError(reason)

    monkeypatch.setattr(api, "score", fail)
    monkeypatch.setattr("companion.cli.calibrate._file", fail)
    assert way_out in run("score", "grid.txt").stderr
    assert way_out in run("calibrate").stderr
