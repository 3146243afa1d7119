import numpy as np
import pytest

from companion.vision import affine
from companion.vision.plane import Plane
from models.scenes.camera import Camera


def seen_squares(tilt, turn):
    camera = Camera((800, 600), (3, -3), 40, 20, tilt, turn)
    points = np.array(list(np.ndindex(7, 7)), float)

    def at(dx, dy):
        return camera.project(np.c_[points[:, 0] + dx, -points[:, 1] - dy, np.zeros(49)])

    return points, np.stack([at(0.5, 0) - at(-0.5, 0), at(0, 0.5) - at(0, -0.5), at(0, 0)], -1)


@pytest.mark.parametrize("quarters", range(4))
def test_a_shape_is_the_same_at_every_quarter_turn_and_gives_its_square_back(quarters):
    _, patches = seen_squares(40, 25)
    shapes = affine.to_shape(affine.turned(patches, quarters))
    assert np.allclose(shapes, affine.to_shape(patches))
    again = affine.from_shape(shapes, patches[:, :, 2])
    matched = affine.turned(
        again, affine.quarters_to_match(affine.compose(affine.inverse(patches), again))
    )
    assert np.allclose(matched, patches)


def test_the_slant_is_told_from_a_square():
    assert affine.tilts(seen_squares(40, 70)[1])[24] == pytest.approx(40, abs=1)


def test_a_plane_through_a_few_cells_reaches_the_others():
    points, patches = seen_squares(45, 20)
    plane = Plane.through(points[:21], patches[:21])
    assert np.abs(plane.points_of(patches[:, :, 2]) - points).max() < 0.1


def test_a_plane_under_parallel_squares_is_to_scale():
    points, patches = seen_squares(45, 20)
    places = Plane.under(patches).points_of(patches[:, :, 2])
    assert np.abs(places - places[0] - points).max() < 0.1
