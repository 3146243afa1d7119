"""The networks' weights, which `python -m tuning` learns."""

import threading
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).with_name("learned")
WIDTH = 32
"""Every layer has this many units, which fill two of a processor's widest registers."""

Array = NDArray[Any]
Weights = dict[str, Array]

_loaded: dict[str, Weights] = {}
# np.load parses each header with `ast`, which Python 3.11 cannot do in two threads at once.
_loading = threading.Lock()


def load(name: str) -> Weights:
    with _loading:
        if name not in _loaded:
            with np.load(FOLDER / f"{name}.npz") as file:
                _loaded[name] = {key: file[key].astype(np.float32) for key in file.files}
        return _loaded[name]


def warm_up() -> None:
    """Load all weights now. A server calls this before it starts its threads."""
    for path in FOLDER.glob("*.npz"):
        load(path.stem)


def first_rows(*sizes: int) -> list[int]:
    """Return the row at which each part of a matrix starts, given their sizes, and then its end."""
    return [0, *accumulate(sizes)]


def relu(values: Array) -> Array:
    """Set the negative values to 0, in place."""
    return np.maximum(values, 0, out=values)
