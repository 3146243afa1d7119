import cv2
import numpy as np
import pytest

import companion
from companion.reading import see
from companion.rules import CompanionError
from companion.vision import classes
from companion.vision.detections import Detections
from companion.vision.pairing import paired
from companion.vision.photo import Photo
from companion.vision.pips import pip_contrast
from companion.vision.pyramid import Pyramid
from models.scenes import lookalikes
from models.scenes.layouts import Die, Tile
from tests.reading.tables import camera_for, photo_of, picture_of, plain_stage

HAND = [Tile(0j, 0.2, (2, 5)), Tile(0.3 + 1.6j, -0.3, (0, 6)), Tile(2.8 + 0.5j, 1.4, (3, 4))]


def test_a_clear_hand_is_counted_and_sure():
    seen = see(photo_of([*HAND, Tile(2.8 + 2.6j, 0, None), Die(-1.8 + 1j, 0.5, 4)]))
    assert (seen.tiles, seen.face_down, seen.dice) == ([[0, 6], [2, 5], [3, 4]], 1, [4])
    assert (seen.pips, seen.sure, seen.left_out) == (20, True, ())


@pytest.mark.parametrize(
    ("highest", "tiles"), [(9, [[0, 7], [2, 9], [8, 8]]), (12, [[1, 12], [4, 10], [9, 11]])]
)
def test_a_larger_set_is_counted_once_it_is_named(highest, tiles):
    pieces = [Tile(1.5j * k, 0.1 * k, tuple(tile)) for k, tile in enumerate(tiles)]
    picture = picture_of(pieces, stage=plain_stage(highest=highest), tilt=10)
    seen = companion.see(picture, highest=highest)
    assert (seen.tiles, seen.pips) == (tiles, sum(map(sum, tiles)))
    with pytest.raises(CompanionError) as refusal:
        companion.see(picture)
    assert refusal.value.code == "not-double-six"


def test_a_tile_beyond_the_named_set_is_in_doubt():
    pieces = [Tile(0j, 0, (2, 5)), Tile(1.5j, 0, (3, 12))]
    seen = see(photo_of(pieces, stage=plain_stage(highest=12), tilt=10), 9)
    assert {max(piece.values) > 6: piece.sure for piece in seen.pieces} == {
        False: True,
        True: False,
    }


def test_no_other_size_of_set_is_taken():
    with pytest.raises(ValueError, match="6, 9 or 12"):
        companion.see(np.zeros((8, 8, 3), np.uint8), highest=15)


def test_a_tile_that_lies_there_twice_is_the_one_in_doubt():
    seen = see(photo_of([*HAND, Tile(2.8 + 2.6j, 0, (5, 2))]))
    assert seen.tiles.count([2, 5]) == 2
    assert [sorted(piece.values) for piece in seen.pieces if not piece.sure] == [[2, 5]]


def test_a_burnt_out_place_is_obscured_and_its_neighbours_are_not():
    pieces = [Tile(1.05j * k, 0, values) for k, values in enumerate([(2, 5), (3, 4), (1, 6)])]
    shot = plain_stage().shoot(pieces, camera_for(pieces, fill=0.6))
    patches = shot.labels["patch"].astype(float)
    spot = np.zeros(shot.picture.shape, np.uint8)
    cv2.circle(
        spot, patches[0, :, 2].astype(int).tolist(), int(patches[0, 0, 0] * 0.55), (255,) * 3, -1
    )
    photo = Photo.from_array(cv2.add(shot.picture, cv2.GaussianBlur(spot, (0, 0), 9)))
    obscured = Detections(photo).reader.cells(patches).obscured
    assert obscured[0] > 0.5 > obscured[4:].max()
    assert not see(photo).sure


@pytest.mark.parametrize("thing", ["card", "brick", "keyboard"])
def test_other_things_beside_the_tiles_are_not_counted(thing):
    stage = plain_stage()
    things = lookalikes.LOOKALIKES[thing](np.random.default_rng(1), stage.marks, -5 + 1j, 1.5)
    seen = see(photo_of(HAND, camera_for([*HAND, Tile(-5 + 1j, 0, None)]), stage, things))
    assert (seen.pips, seen.face_down, seen.dice) == (20, 0, [])


def test_painted_pips_stand_out_and_a_bricks_studs_do_not():
    stage, die = plain_stage(), Die(0j, 0.3, 4)
    camera = camera_for([die], fill=0.4)
    top = stage.shoot([die], camera).labels["patch"][0].astype(float)
    painted = Pyramid(photo_of([die], camera, stage))
    for number in stage.dice[0].patterns[1:]:
        stage.marks.pips[number]["paint"] = 0
    assert pip_contrast(painted, top, 4) > 4
    assert pip_contrast(painted, top, 5) < 1
    assert pip_contrast(Pyramid(photo_of([die], camera, stage)), top, 4) < 4


def test_a_blank_under_a_die_whose_tile_was_missed_makes_doubt(monkeypatch):
    def without_covered(detections):
        tiles, single = paired(detections)
        return [t for t in tiles if t.halves.chance_of(classes.COVERED).max() < 0.5], single

    tile = Tile(2.8 + 2.6j, 0, (0, 0))
    dice = [Die(tile.half(k), 0.1, 3 + k, on_tile=True) for k in (0, 1)]
    monkeypatch.setattr("companion.reading.pieces.paired", without_covered)
    seen = see(photo_of([*HAND, tile, *dice], tilt=10))
    assert (seen.pips, seen.dice, seen.sure) == (20, [3, 4], False)


def test_a_look_near_one_tile_reads_no_other():
    detections = Detections(photo_of([*HAND, Die(-1.8 + 1j, 0.5, 4)]))
    values = detections.halves.kinds.argmax(1)
    near = detections.near(detections.halves.centres[values == 3], 1.2)
    assert (sorted(near.halves.kinds.argmax(1)), len(near.dice[0])) == ([3, 4], 0)
    assert len(detections.halves) == len(values) >= 6
