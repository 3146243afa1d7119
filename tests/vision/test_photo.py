import io

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from companion.rules.errors import CompanionError
from companion.vision import formats
from companion.vision.decoding import PictureFile
from companion.vision.photo import Photo, open_photo
from tests.vision.picture_files import (
    STORED,
    claiming,
    every_kind,
    exif,
    png_chunk,
    saved,
    scene,
    turned,
)

FILES = every_kind()


def assert_is_the_scene(bgr):
    height, width = bgr.shape[:2]
    assert bgr.dtype == np.uint8
    middles = bgr[[height // 4, 3 * height // 4]][:, [width // 4, 3 * width // 4]]
    assert np.abs(middles[..., ::-1].astype(int) - scene(2, 2)).max() < 16


def refusal(source):
    with pytest.raises(CompanionError) as caught:
        open_photo(source).pixels(1000)
    return caught.value


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("longest", "shape"), [(1000, (64, 96, 3)), (20, (16, 24, 3))])
def test_every_format_gives_the_same_picture(name, longest, shape):
    photo = open_photo(FILES[name])
    assert photo.size == (96, 64)
    assert photo.pixels(longest).shape == shape
    assert_is_the_scene(photo.pixels(longest))


@pytest.mark.parametrize("name", FILES)
def test_every_format_shrinks_while_it_is_decoded(name):
    pixels = PictureFile(FILES[name]).decode(4)
    assert pixels.shape == (16, 24, 3)
    assert_is_the_scene(pixels)


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIC"])
def test_a_picture_is_turned_upright_once(kind, orientation):
    photo = open_photo(turned(scene(), kind, orientation))
    assert photo.size == (96, 64)
    assert photo.pixels(48).shape == (32, 48, 3)
    assert_is_the_scene(photo.pixels(48))


def test_a_png_may_have_its_orientation_after_its_pixels():
    data = saved(STORED[6](scene()), "PNG")
    photo = open_photo(data[:-12] + png_chunk(b"eXIf", exif(6)[6:]) + data[-12:])
    assert photo.size == (96, 64)
    assert_is_the_scene(photo.pixels(96))


@pytest.mark.parametrize("tags", [exif(0), exif(9), exif(6)[:17], b"Exif\0\0nonsense"])
def test_damaged_metadata_does_not_spoil_a_picture(tags):
    assert_is_the_scene(open_photo(saved(scene(), "JPEG", exif=tags)).pixels(96))


def test_heic_named_jpg_is_told_by_its_content(tmp_path):
    path = tmp_path / "IMG_0001.jpg"
    path.write_bytes(FILES["HEIC"])
    assert_is_the_scene(open_photo(path).pixels(96))


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("PNG", np.uint16([[0, 0x8000, 0xFFFF]])),
        ("TIFF", np.uint16([[0, 0x8000, 0xFFFF]])),
        ("TIFF", np.float32([[np.nan, 0.502, 1]])),
        ("PNG", np.uint8([[0, 128, 255]])),
    ],
)
def test_grey_of_any_depth_keeps_its_shades(kind, values):
    assert open_photo(saved(values, kind)).pixels(9).tolist() == [[[v] * 3 for v in (0, 128, 255)]]


def test_what_is_transparent_is_not_seen():
    rgba = np.uint8([[(255, 0, 0, 0), (255, 0, 0, 255)]])
    assert open_photo(saved(rgba, "PNG")).pixels(9).tolist() == [[[128] * 3, [0, 0, 255]]]


@given(st.integers(1, 700), st.integers(1, 700), st.lists(st.integers(1, 800), max_size=3))
def test_the_size_given_is_the_least_that_is_enough(width, height, requests):
    bgr = np.zeros((height, width, 3), np.uint8)
    for photo in (open_photo(saved(bgr, "JPEG")), Photo.from_array(bgr)):
        for longest in requests:
            pixels = photo.pixels(longest)
            assert min(longest, max(width, height)) <= max(pixels.shape[:2]) < 2 * longest
            assert pixels is photo.pixels(longest)


def test_a_24_megapixel_photo_is_read():
    photo = open_photo(turned(scene(5712, 4284), "JPEG", 6))
    assert photo.size == (5712, 4284)
    assert photo.pixels(1000).shape == (1071, 1428, 3)
    assert_is_the_scene(photo.pixels(1000))


def test_a_200_megapixel_jpeg_is_read_though_pillow_would_refuse_it():
    data = cv2.imencode(".jpg", np.zeros((12240, 16320), np.uint8))[1].tobytes()
    with pytest.raises(Image.DecompressionBombError):
        Image.open(io.BytesIO(data))
    assert open_photo(data).pixels(1000).shape == (765, 1020, 3)


def test_a_frame_stays_its_owners_to_write_in():
    frame = np.zeros((4, 4, 3), np.uint8)
    assert not Photo.from_array(frame).pixels(4).flags.writeable
    assert frame.flags.writeable


@pytest.mark.parametrize(
    "frame", [np.zeros((4, 4), np.uint8), np.zeros((4, 4, 3)), np.zeros((0, 4, 3), np.uint8)]
)
def test_an_array_that_is_no_frame_is_refused(frame):
    with pytest.raises(CompanionError, match="8-bit blue"):
        Photo.from_array(frame)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<html>Sign in</html>", "not a picture"),
        (b"BMW drivers play dominoes too", "not a picture"),
        (b"%PDF-1.7", "PDF"),
        (b"GIF89a", "GIF"),
        (b"\0\0\0\x14ftypqt  \0\0\0\0qt  ", "video"),
        (saved(scene(), "TIFF", tiffinfo={0xC612: b"\1\4\0\0"}), "RAW"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_picture_is_named(data, cause):
    error = refusal(data)
    assert error.code == "unreadable"
    assert cause in error.message


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIC", "AVIF", "WEBP", "TIFF", "BMP"])
@pytest.mark.parametrize("kept", [0.02, 0.5, 0.95])
def test_a_file_that_is_cut_off_is_said_to_be(kind, kept):
    data = saved(np.random.default_rng(0).integers(0, 256, (64, 96, 3), np.uint8), kind)
    error = refusal(data[: int(len(data) * kept)])
    assert error.code == "unreadable"
    assert "cut off" in error.message


@pytest.mark.parametrize(
    "data",
    [
        claiming("JPEG", 20_000, 15_000),
        claiming("JPEG", 16_320, 12_240, progressive=True),
        claiming("PNG", 12_000, 11_000),
        claiming("PNG", 1, 100_000_000),
        claiming("BMP", 50_000, 50_000),
    ],
    ids=["JPEG", "progressive", "PNG", "thin", "BMP"],
)
def test_too_many_pixels_are_refused_by_the_header(data):
    with pytest.raises(CompanionError, match="megapixels") as caught:
        open_photo(data)
    assert caught.value.code == "too-large"


def test_too_many_bytes_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", len(FILES["PNG"]))
    path = tmp_path / "photo.png"
    path.write_bytes(FILES["PNG"])
    assert open_photo(path).size == (96, 64)
    path.write_bytes(FILES["PNG"] + b"\0")
    assert refusal(path).code == refusal(path.read_bytes()).code == "too-large"


def test_a_path_that_is_no_file_is_named(tmp_path):
    assert "no such file" in refusal(tmp_path / "gone.jpg").message
    assert "folder" in refusal(tmp_path).message
    assert refusal(tmp_path / ("long" * 100)).code == "unreadable"


@settings(max_examples=5 * settings().max_examples)
@given(
    st.sampled_from(sorted(FILES)),
    st.lists(st.tuples(st.integers(0, 700), st.binary(min_size=1, max_size=4)), max_size=4),
    st.none() | st.integers(0, 2000),
)
def test_damaged_bytes_give_a_picture_or_a_message(monkeypatch, name, edits, length):
    for limit in ("MAX_PIXELS", "MAX_JPEG_PIXELS"):  # a damaged size would make the test slow
        monkeypatch.setattr(formats, limit, 2_000_000)
    data = bytearray(FILES[name])
    for at, junk in edits:
        at %= len(data)
        data[at : at + len(junk)] = junk
    try:
        photo = open_photo(bytes(data[:length]))
        pixels = photo.pixels(100_000)
    except CompanionError as error:
        assert error.code in ("unreadable", "too-large")
    else:
        assert pixels.shape == (*photo.size[::-1], 3)
