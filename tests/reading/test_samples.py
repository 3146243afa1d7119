import io

import cv2
import numpy as np
import pytest
from PIL import Image

from companion import samples
from companion.reading import read, see, view_advice
from companion.rules import CompanionError, low_first, score
from companion.vision.photo import Photo, open_photo
from models.scenes.trials import same_position
from tests.reading.tables import TRUTH, sample_position


def pixels(name):
    return cv2.imread(str(samples.FOLDER / name))


@pytest.mark.parametrize("name", TRUTH)
def test_a_sample_is_read_without_being_told_the_game(name):
    reading = read(open_photo(samples.FOLDER / name))
    assert reading.position.game == TRUTH[name]["game"]
    assert same_position(sample_position(name), reading.position)
    assert reading.problems == ()


@pytest.mark.parametrize("name", ["domingo.jpg", "domingo-black.jpg"])
def test_a_square_gives_its_tiles_its_score_and_every_cell_s_outline(name):
    reading = read(open_photo(samples.FOLDER / name), "domingo")
    assert sorted(list(low_first(t.tile)) for t in reading.position.tiles) == TRUTH[name]["tiles"]
    assert score(reading.position).total == TRUTH[name]["score"]
    assert reading.outlines.keys() == reading.position.cells.keys()


@pytest.mark.parametrize("name", ["domingo.jpg", "patience.jpg"])
def test_pieces_are_counted(name):
    seen = see(open_photo(samples.FOLDER / name))
    assert (seen.tiles, seen.dice) == (TRUTH[name]["tiles"], TRUTH[name]["dice"])


def test_a_solitaire_is_not_scored_as_a_square():
    with pytest.raises(CompanionError, match="another game than Domingo"):
        read(open_photo(samples.FOLDER / "patience.jpg"), "domingo")


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_columns_are_read_from_any_side_of_the_table(quarters):
    reading = read(Photo.from_array(np.rot90(pixels("patience.jpg"), quarters)), "patience")
    assert reading.position == sample_position("patience.jpg")


def test_every_exif_orientation_gives_the_same_position_and_outlines():
    upright = Image.open(samples.FOLDER / "domingo.jpg").reduce(2)
    undo = [None, 0, 3, 1, 5, 2, 6, 4]  # the Transpose that each orientation reverses
    readings = []
    for orientation, how in enumerate(undo, 1):
        exif, file = Image.Exif(), io.BytesIO()
        exif[0x0112] = orientation
        stored = upright if how is None else upright.transpose(Image.Transpose(how))
        stored.save(file, "JPEG", exif=exif, quality=95)
        readings.append(read(open_photo(file.getvalue()), "domingo"))
    assert {reading.position.grid for reading in readings} == {readings[0].position.grid}
    corners = np.array([reading.outlines[0, 0] for reading in readings])
    assert np.ptp(corners, axis=0).max() < 0.01


def test_a_bumped_camera_gives_the_same_position():
    picture = pixels("domingo.jpg")
    bump = cv2.getRotationMatrix2D((600, 600), 5, 1) + np.array([[0, 0, 40], [0, 0, 0]])
    bumped = cv2.warpAffine(picture, bump, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    reading = read(Photo.from_array(bumped), "domingo")
    assert same_position(sample_position("domingo.jpg"), reading.position)


def test_a_24_megapixel_photo_is_read():
    picture = pixels("domingo.jpg")
    scale = 5712 / max(picture.shape)
    large = cv2.imencode(".jpg", cv2.resize(picture, None, fx=scale, fy=scale))[1].tobytes()
    assert same_position(sample_position("domingo.jpg"), read(open_photo(large)).position)


@pytest.mark.parametrize(
    ("spoil", "word"),
    [
        (lambda picture: picture // 7, "dark"),
        (lambda picture: cv2.resize(picture, None, fx=0.08, fy=0.08, interpolation=3), "closer"),
    ],
)
def test_a_poor_picture_gets_advice_and_is_not_sure(spoil, word):
    photo = Photo.from_array(spoil(pixels("domingo.jpg")))
    reading = read(photo, "domingo")
    assert word in " ".join(reading.retake)
    assert word in " ".join(view_advice(photo))
    assert not reading.sure


def test_a_picture_far_out_of_focus_is_refused():
    photo = Photo.from_array(cv2.GaussianBlur(pixels("domingo.jpg"), (0, 0), 14))
    with pytest.raises(CompanionError, match="focus"):
        read(photo, "domingo")


def test_a_good_view_needs_no_advice_and_an_empty_one_asks_for_tiles():
    assert view_advice(open_photo(samples.FOLDER / "domingo.jpg")) == ()
    assert "Lay a few" in view_advice(Photo.from_array(np.full((300, 400, 3), 128, np.uint8)))[0]


@pytest.mark.parametrize("game", [None, "domingo", "patience", "jubilee"])
@pytest.mark.parametrize(
    ("picture", "code"),
    [
        (np.full((300, 400), 128), "nothing-found"),
        (np.tile(np.arange(400) // 20 % 2 * 255, (300, 1)), "nothing-found"),
        (np.full((1, 1), 200), "nothing-found"),
        (np.full((2, 3000), 200), "nothing-found"),
        (np.zeros((300, 400)), "too-dark"),
    ],
    ids=["grey", "stripes", "one pixel", "a sliver", "black"],
)
def test_a_picture_of_no_game_gets_a_plain_message(picture, code, game):
    with pytest.raises(CompanionError) as raised:
        read(Photo.from_array(np.dstack([picture] * 3).astype(np.uint8)), game)
    assert raised.value.code == code
