import numpy as np
import pytest

from companion.vision import affine
from companion.vision.plane import Plane, horizon

SIZE = np.array([1280, 720])


def table_seen_at(tilt):
    """A camera with a usual lens, 16 halves from the table's origin."""
    sin, cos, focal = np.sin(np.radians(tilt)), np.cos(np.radians(tilt)), 0.85 * 1280
    lens = np.array([[focal, 0, 640], [0, focal, 360], [0, 0, 1]])
    return Plane(lens @ np.array([[1, 0, 0], [0, cos, 0], [0, -sin, 16]]))


@pytest.mark.parametrize("tilt", [0, 30, 55])
def test_one_tile_tells_where_cells_lie_three_steps_off(tilt):
    true, points = table_seen_at(tilt), np.array([(2.0, 0), (3, 0)])
    fitted = Plane.through(points, true.patches_at(points), size=SIZE)
    far = np.array([(2.0, -3), (5, 3)])
    assert fitted.points_of(true.patches_at(far)[:, :, 2]) == pytest.approx(far, abs=0.08)


def test_squares_along_one_line_tell_the_horizon():
    true = table_seen_at(55)
    level = horizon(true.patches_at([(k, k) for k in range(-3, 4)]), SIZE)
    sizes = affine.sizes(level.flattened(true.patches_at([(-4, 4), (4, -4)])))
    assert sizes[0] == pytest.approx(sizes[1], rel=0.05)
