import numpy as np
import pytest

from companion.following.bare_table import BareTable
from companion.vision.photo import Photo
from companion.vision.pyramid import Pyramid

CLOTH = np.random.default_rng(0).integers(40, 120, (30, 40, 3), np.uint8).repeat(8, 0).repeat(8, 1)
CELLS = np.array([[[40, 0, x], [0, 40, 100]] for x in (100, 140)])


def leanings(*pictures):
    """How much likelier than the table a tile is on each cell, in the last of these pictures."""
    table, (*earlier, now) = BareTable(), (Pyramid(Photo.from_array(p)) for p in pictures)
    for pyramid in earlier:
        table.keep(pyramid, has_moved=False)
    return table.leanings(now, CELLS).tolist()


def with_tile(light=1.0):
    picture = CLOTH.copy()
    picture[80:120, 80:120] = 230
    return (picture * light).astype(np.uint8)


@pytest.mark.parametrize("light", [1, 0.75])
def test_a_changed_cell_leans_to_a_tile_and_an_unchanged_one_to_the_table(light):
    covered, bare = leanings(CLOTH, with_tile(light))
    assert covered > 2 and bare < -3


def test_a_tile_that_was_missed_goes_on_standing_out():
    assert leanings(CLOTH, with_tile(), with_tile())[0] > 2


def test_nothing_is_told_from_a_picture_that_has_moved():
    assert leanings(CLOTH, np.roll(with_tile(), 12, 1)) == [0, 0]
