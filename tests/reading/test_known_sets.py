import json

import numpy as np
import pytest

from companion.reading import KnownSet, learn_set
from companion.rules import ALL_TILES, CompanionError
from companion.vision.photo import Photo
from models.scenes.trials import spread_out
from tests.reading.tables import plain_stage


def spread(tiles):
    return Photo.from_array(spread_out(np.random.default_rng(0), plain_stage(), tiles, 10).picture)


def test_a_whole_set_is_learnt_and_survives_being_saved():
    report = learn_set(spread(ALL_TILES), spread([None] * 5))
    assert (report.right, report.missing, report.doubled) == (28, (), ())
    again = KnownSet.from_json(json.loads(json.dumps(report.known_set.to_json())))
    assert np.allclose(again.adapter, report.known_set.adapter, atol=1e-4)


def test_a_set_with_a_stranger_in_it_is_not_learnt():
    report = learn_set(spread([*ALL_TILES[:-1], (1, 2)]))
    assert (report.missing, report.doubled, report.known_set) == (((6, 6),), ((1, 2),), None)


def test_too_few_tiles_are_counted():
    report = learn_set(spread(ALL_TILES[:21]))
    assert "21 tiles" in report.message
    assert report.known_set is None


def test_a_set_learnt_on_another_net_opens_and_changes_nothing():
    assert KnownSet.from_json({"reader": "older", "weights": [[1.0, 2.0]]}).adapter is None


@pytest.mark.parametrize("data", [None, [], {}, {"reader": "x", "weights": [[1], [1, 2]]}])
def test_a_damaged_set_gets_a_message(data):
    with pytest.raises(CompanionError, match="Learn it again"):
        KnownSet.from_json(data)
