"""Part of a picture is never taken for the whole."""

import numpy as np
import pytest

from companion.rules import CompanionError
from companion.vision.photo import open_photo
from tests.vision.picture_files import saved

NOISE = np.random.default_rng(1).integers(0, 256, (192, 256, 3), np.uint8)
KINDS = [
    ("JPEG", {}),
    ("JPEG", {"progressive": True}),
    ("HEIC", {"tile_size": 64, "enc_params": {"preset": "ultrafast"}}),
    ("AVIF", {"speed": 10}),
    ("PNG", {}),
    ("WEBP", {}),
    ("TIFF", {}),
    ("TIFF", {"compression": "tiff_lzw"}),
    ("BMP", {}),
]


def refusal(data):
    with pytest.raises(CompanionError) as caught:
        open_photo(data).pixels(1000)
    return caught.value.message


@pytest.mark.parametrize(("kind", "options"), KINDS)
def test_a_file_that_ends_early_is_refused(kind, options):
    whole = saved(NOISE, kind, **options)
    assert open_photo(whole).pixels(1000).shape == NOISE.shape
    for percent in (20, 50, 80, 98):
        assert "cut off" in refusal(whole[: len(whole) * percent // 100])


@pytest.mark.parametrize(("kind", "options"), KINDS[:4])
def test_so_is_one_whose_end_was_never_filled_in_but_not_one_that_is_padded(kind, options):
    whole = saved(NOISE, kind, **options)
    assert "cut off" in refusal(whole[: len(whole) // 2].ljust(len(whole), b"\0"))
    if kind == "JPEG":
        assert open_photo(whole + bytes(4096)).pixels(1000).shape == NOISE.shape
