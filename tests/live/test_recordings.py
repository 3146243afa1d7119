import cv2
import numpy as np
import pytest

from companion.live.recordings import Video, fitted, pictures_in
from companion.live.watcher import Watcher
from companion.rules.errors import CompanionError
from tests.live.helpers import ScriptedFollower, half_tile, table, write_video

TABLE = table((320, 180))
PLAYED = half_tile(TABLE.copy(), (150, 120), 3)


def looks(path):
    watcher = Watcher(ScriptedFollower())
    return [round(f.seconds, 1) for f in Video(path) if watcher.feed(f.pixels, f.seconds)]


@pytest.mark.parametrize("rate", [1, 10, 30])
def test_a_video_is_followed_by_its_own_times(tmp_path, rate):
    assert looks(write_video(tmp_path / "試合.avi", [TABLE] * rate + [PLAYED] * rate, rate)) == [
        0.3,
        1.3,
    ]


def test_a_fast_video_is_thinned_out(tmp_path):
    video = Video(write_video(tmp_path / "game.avi", [TABLE] * 60, 60))
    assert video.seconds == pytest.approx(1)
    assert len(list(video)) == 10


def test_a_cut_off_video_gives_what_it_has(tmp_path):
    path = write_video(tmp_path / "game.avi", [TABLE] * 10 + [PLAYED] * 10)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert looks(path) == [0.3]


@pytest.mark.parametrize("content", [None, b"", b"1 2 3\n"])
def test_what_is_no_video_is_refused(tmp_path, content):
    if content is not None:
        (tmp_path / "game.mp4").write_bytes(content)
    with pytest.raises(CompanionError, match="video"):
        looks(tmp_path / "game.mp4")


def test_a_folder_gives_its_pictures_in_order(tmp_path):
    for name in ("move 10.jpg", "Move 9.JPG", "move 11", "._move 1.jpg"):
        (tmp_path / name).write_bytes(cv2.imencode(".jpg", TABLE)[1].tobytes())
    (tmp_path / "move 12.png").touch()
    (tmp_path / "truth.json").write_text("{}")
    (tmp_path / "more.jpg").mkdir()
    names = [path.name for path in pictures_in(tmp_path)]
    assert names == ["Move 9.JPG", "move 10.jpg", "move 11", "move 12.png"]
    with pytest.raises(CompanionError, match="no pictures"):
        pictures_in(tmp_path / "more.jpg")


def test_a_4k_frame_is_shrunk():
    assert fitted(np.zeros((2160, 3840, 3), np.uint8)).shape == (1080, 1920, 3)
