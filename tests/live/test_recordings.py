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
    return [round(f.seconds, 1) for f in Video(path) if watcher.feed(f.pixels, f.seconds, None)]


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


@pytest.mark.parametrize("share", [0.6, 0.97])
@pytest.mark.parametrize("ending", ["avi", "mkv", "mov"])
def test_a_cut_off_video_never_ends_as_if_it_were_whole(tmp_path, ending, share):
    path = write_video(tmp_path / f"game.{ending}", [TABLE] * 10 + [PLAYED] * 10)
    assert len(list(Video(path))) == 20
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(CompanionError, match="cut off"):
        list(Video(path))


def test_a_cut_off_video_first_gives_what_it_has(tmp_path):
    path = write_video(tmp_path / "game.avi", [TABLE] * 20)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert next(iter(Video(path))).pixels.shape == TABLE.shape


def test_a_missing_codec_is_not_blamed_on_the_file(tmp_path, monkeypatch):
    path, unopened = write_video(tmp_path / "game.avi", [TABLE]), cv2.VideoCapture()
    monkeypatch.setattr(cv2.videoio_registry, "hasBackend", lambda backend: False)
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: unopened)
    with pytest.raises(CompanionError, match="has no FFmpeg"):
        list(Video(path))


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
