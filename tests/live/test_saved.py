import errno
import json
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.live.calibration import Calibration, Lens, View
from companion.live.saved import CalibrationFile
from companion.rules.errors import CompanionError
from tests.live.helpers import table

VERSION_1 = (Path(__file__).parent / "calibration-v1.json").read_text("utf-8")
WEBCAM = Calibration(
    View("top", True, (0.1, 0.25, 0.9, 1.0)),
    Lens((1280, 720), 750.0, (650.0, 352.0), (-0.25, 0.06), 0.21),
)


@pytest.fixture
def file(data_folder):
    file = CalibrationFile()
    file.path.write_text(VERSION_1, "utf-8")
    return file


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_version_1_file_opens(file, encoding):
    file.path.write_text(VERSION_1, encoding, newline="\r\n")
    assert file.load().cameras == {"camera 0": WEBCAM, "背面カメラ": Calibration()}


def test_a_change_leaves_the_rest_as_it_was(file):
    with file.editing() as saved:
        saved.set_view("camera 1", View("left"))
        saved.set_lens("camera 0", None)
    assert file.load().camera("camera 0") == Calibration(WEBCAM.view)
    assert file.load().camera("camera 1").side == "left"
    assert file.load().camera("never seen") == Calibration()


def test_a_full_disk_destroys_nothing(file, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CompanionError, match="No space left"), file.editing() as saved:
        saved.cameras.clear()
    assert file.path.read_text("utf-8") == VERSION_1
    assert list(file.path.parent.iterdir()) == [file.path]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "damaged"),
        (VERSION_1[:200], "JSON at line 6"),
        ("[" * 100_000, "damaged"),
        (VERSION_1.replace("750.0", "NaN"), "wrong kind"),
        (VERSION_1.replace('"top"', '"north"'), "side must be"),
        (VERSION_1.replace('"version": 1', '"version": 2'), "newer"),
    ],
    ids=["empty", "cut-off", "nested", "nan", "side", "newer"],
)
def test_a_file_that_cannot_be_used_is_named_and_kept(file, text, cause):
    file.path.write_text(text, "utf-8")
    with pytest.raises(CompanionError, match=cause) as caught, file.editing():
        pass
    assert str(file.path) in caught.value.message
    assert file.set_aside().read_text("utf-8") == text
    assert file.load().cameras == {}


@pytest.mark.parametrize("name", ["", " ", "x" * 200])
def test_a_name_must_be_usable(file, name):
    with pytest.raises(CompanionError, match="needs a name"), file.editing() as saved:
        saved.set_view(name, View())


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "top", "1"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.just("view"), inner),
    max_leaves=5,
)
SMALL_FRAME = table((320, 180))


@given(data=st.data())
def test_any_edit_by_hand_gives_a_message_or_a_working_calibration(file, data):
    holder = whole = json.loads(VERSION_1)
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else [0, 1]))
        if not (
            isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 5))
        ):
            break
        holder = holder[key]
    holder[key] = data.draw(ANYTHING)
    file.path.write_text(json.dumps(whole))
    try:
        calibration = file.load().camera("camera 0")
    except CompanionError as error:
        assert error.code == "damaged-calibration"
    else:
        assert 0 < calibration.prepare(SMALL_FRAME).size < 4 * SMALL_FRAME.size
