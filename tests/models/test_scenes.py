import numpy as np

from companion.vision import classes
from companion.vision.nets import WEIGHTS
from models.finder_batches import finder_batch
from models.reader_batches import UNASKED, reader_batch
from models.scenes.camera import from_jpeg
from models.scenes.generate import SIZE, training_scene
from models.scenes.layouts import Tile
from tests.reading.tables import camera_for, plain_stage


def test_a_scene_is_the_same_for_the_same_seed():
    assert training_scene(0, 5).jpeg == training_scene(0, 5).jpeg != training_scene(1, 5).jpeg
    assert from_jpeg(training_scene(0, 5).jpeg).shape == (SIZE, SIZE, 3)


def test_labels_lie_where_the_pips_are():
    pieces = [Tile(0j, 0.4, (1, 0))]
    shot = plain_stage().shoot(pieces, camera_for(pieces, tilt=40, size=(160, 120)))
    one, blank = (shot.picture[round(y), round(x)].mean() for x, y in shot.labels["patch"][:, :, 2])
    assert shot.labels["kind"].tolist() == [1, 0]
    assert one < 90 < 150 < blank


def test_batches_ask_about_every_kind_of_thing():
    rng, scenes = np.random.default_rng(0), [training_scene(0, k) for k in range(24)]
    _, answers = reader_batch(rng, scenes, 600)
    assert {*range(7), classes.BACK, classes.COVERED, classes.TABLE} <= set(answers["kind"])
    assert ((answers["kind"] == UNASKED) != (answers["die_face"] == UNASKED)).all()
    _, maps, _ = finder_batch(rng, scenes, 24)
    assert maps[..., classes.HALF_HEAT].max() == maps[..., classes.DIE_HEAT].max() == 1


def test_the_shipped_nets_stay_under_ten_megabytes():
    assert 1e6 < sum(file.stat().st_size for file in WEIGHTS.glob("*.onnx")) < 10e6
