"""Training scenes on disk, in shards that are each made once."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np

from companion.vision.nets import Net
from models.lures import lures_in
from models.reader_batches import Lures
from models.scenes.generate import Scene, training_scene

SHARD = 500


def _save(path: Path, items: list[Any]) -> None:
    path.with_suffix(".part").write_bytes(pickle.dumps(items))
    path.with_suffix(".part").replace(path)


def make_shard(work: Path, seed: int, number: int) -> None:
    path = work / f"scenes-{number:03}.pickle"
    if not path.exists():
        _save(path, [training_scene(seed, number * SHARD + k) for k in range(SHARD)])


def _load(path: Path) -> list[Any]:
    return list(pickle.loads(path.read_bytes()))


def mine_shard(work: Path, seed: int, number: int, finder: Net) -> None:
    """Note what the finder gets wrong in a shard."""
    rng = np.random.default_rng([seed, number])
    scenes = _load(work / f"scenes-{number:03}.pickle")
    _save(work / f"lures-{number:03}.pickle", [lures_in(rng, scene, finder) for scene in scenes])


def load_corpus(work: Path) -> tuple[list[Scene], Lures]:
    scenes: list[Scene] = []
    lures: dict[int, Any] = {}
    for path in sorted(work.glob("scenes-*.pickle")):
        if (mined := path.with_name(path.name.replace("scenes", "lures"))).exists():
            lures.update(enumerate(_load(mined), len(scenes)))
        scenes += _load(path)
    return scenes, lures
