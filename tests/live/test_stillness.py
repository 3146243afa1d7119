import cv2
import numpy as np
import pytest

from companion.live.stillness import Glance
from tests.live.helpers import half_tile, noisy, table

TABLE = table()
BANDS = 1 + 0.06 * np.sin(np.arange(720) / 40)[:, None, None]


def differ(before, after):
    return Glance.of(after).changes_since(Glance.of(before)).any()


def shifted(frame, pixels):
    move = np.float32([[1, 0, pixels], [0, 1, 0]])
    return cv2.warpAffine(frame, move, (1280, 720), borderMode=cv2.BORDER_REPLICATE)


@pytest.mark.parametrize("sigma", [0, 3, 8, 16])
@pytest.mark.parametrize("gain", [1, 0.92, 1.1, BANDS], ids=["steady", "dim", "bright", "bands"])
def test_noise_and_flicker_are_no_change(sigma, gain):
    assert not differ(noisy(TABLE, 1, sigma), noisy(TABLE, 2, sigma, gain))


def test_compression_and_a_tremble_are_no_change():
    frames = noisy(TABLE, 1), noisy(shifted(TABLE, 0.4), 2)
    packed = [cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 60])[1] for frame in frames]
    assert not differ(*(cv2.imdecode(data, cv2.IMREAD_COLOR) for data in packed))


@pytest.mark.parametrize("offset", range(4))
@pytest.mark.parametrize("pips", [(2, 3), (3, 2)])
def test_one_pip_of_a_small_half_tile_is_a_change(offset, pips):
    before, after = (half_tile(TABLE.copy(), (300 + offset, 500 + offset), n) for n in pips)
    changed = Glance.of(noisy(after, 2, 8, 1.04)).changes_since(Glance.of(noisy(before, 1, 8)))
    rows, columns = np.nonzero(changed)
    assert rows.size
    assert np.abs(rows * 4 - 512).max() < 16 and np.abs(columns * 4 - 312).max() < 16


def test_a_colour_as_bright_as_the_table_is_a_change():
    felt = np.full((720, 1280, 3), (40, 110, 40), np.uint8)
    with_back = felt.copy()
    with_back[300:325, 300:350] = (40, 40, 177)
    assert differ(noisy(felt, 1), noisy(with_back, 2))


def test_a_bump_a_lamp_and_another_size_are_changes():
    assert differ(TABLE, shifted(TABLE, 3))
    assert differ(noisy(TABLE, 1, gain=0.3), noisy(TABLE, 2))
    assert differ(TABLE, TABLE[:480, :640])


@pytest.mark.parametrize("shape", [(1, 1), (1, 2000), (481, 641)])
def test_odd_frames_are_compared_too(shape):
    black = np.zeros((*shape, 3), np.uint8)
    assert not differ(black, black)
    assert differ(black, black + 200)
