"""Training scenes on disk, in shards that are each made once."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np

from companion.vision.nets import Net
from models.hard_negatives import hard_negatives
from models.scenes.generate import Focus, Scene, training_scene

SHARD = 250
"""Scenes in a file: about ten seconds' work, which is the most that a break can lose."""


def shard(folder: Path, seed: int, number: int, finder: Net | None, focus: Focus) -> list[Scene]:
    """Load or draw one shard. A new one gets the finder's false alarms as hard negatives."""
    path = folder / f"scenes-{number:03}.pickle"
    if not path.exists():
        rng = np.random.default_rng([seed, number])
        scenes = [training_scene(seed, number * SHARD + k, focus) for k in range(SHARD)]
        if finder:
            scenes = [replace(s, hard_negatives=hard_negatives(rng, s, finder)) for s in scenes]
        path.with_suffix(".part").write_bytes(pickle.dumps(scenes))
        path.with_suffix(".part").replace(path)
    return list(pickle.loads(path.read_bytes()))
