"""The learned tables that `python -m tuning` makes."""

import threading
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).with_name("learned")

Floats = NDArray[np.floating]
Tables = dict[str, Floats]

_loaded: dict[str, Tables] = {}
# np.load parses each header with `ast`, which Python 3.11 cannot do in two threads at once.
_loading = threading.Lock()


def load(name: str) -> Tables:
    with _loading:
        if name not in _loaded:
            with np.load(FOLDER / f"{name}.npz") as file:
                _loaded[name] = {key: file[key].astype(np.float32) for key in file.files}
        return _loaded[name]


def warm_up() -> None:
    """Load every table now. A server calls this before it starts its threads."""
    for path in FOLDER.glob("*.npz"):
        load(path.stem)
