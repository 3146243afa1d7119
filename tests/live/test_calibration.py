import cv2
import numpy as np
import pytest

from companion.live.calibration import WHOLE, Calibration, Lens, View
from companion.rules.errors import CompanionError

WIDE = Lens((1280, 720), 750.0, (650.0, 352.0), (-0.25, 0.06))
FOLDING = Lens((1280, 720), 750.0, (640.0, 360.0), (-0.3, 0.0))


@pytest.mark.parametrize("lens", [None, WIDE, FOLDING])
@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("region", [WHOLE, (0.1, 0.13, 0.6, 0.9)])
@pytest.mark.parametrize("size", [(640, 360), (480, 640)])
def test_what_the_reader_finds_lines_up_with_the_frame(lens, mirrored, region, size):
    calibration = Calibration(View(None, mirrored, region), lens)
    frame = np.zeros((size[1], size[0], 3), np.uint8)
    frame[100:106, 120:126] = 255
    picture = calibration.prepare(frame)
    spot = cv2.moments(picture[..., 0])
    x, y = spot["m10"] / spot["m00"] + 0.5, spot["m01"] / spot["m00"] + 0.5
    [found] = calibration.to_frame(((x / picture.shape[1], y / picture.shape[0]),), size)
    assert np.multiply(found, size) == pytest.approx((123, 103), abs=0.3)


def test_straightening_keeps_the_corners_of_the_picture():
    frame = np.zeros((360, 640, 3), np.uint8)
    frame[2:8, 2:8] = 255
    assert Calibration(lens=WIDE).prepare(frame).max() == 255


@pytest.mark.parametrize(("side", "seen"), [("left", "right"), ("top", "top"), (None, None)])
def test_a_mirror_swaps_the_players_side(side, seen):
    assert Calibration(View(side)).side == side
    assert Calibration(View(side, mirrored=True)).side == seen


@pytest.mark.parametrize("region", [(0, 0, 0.05, 1), (0.8, 0, 0.2, 1), (0, 0, 1, 2), (np.nan,) * 4])
def test_a_senseless_region_is_refused(region):
    with pytest.raises(CompanionError, match="watched part"):
        View(region=region)
