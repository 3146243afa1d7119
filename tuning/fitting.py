"""What the tuning of all games shares."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray
from rich.progress import Progress, TextColumn

lean = njit(fastmath=True, error_model="numpy", _nrt=False)
"""Compiles a function that allocates nothing. Counting references would take most of its time."""
wide: Any = np.int64
"""Makes a 64-bit integer in compiled code, where `int` would leave a byte a byte."""


def rounds(name: str, count: int, effort: float) -> Iterator[tuple[float, Callable[[str], None]]]:
    """Yield, for each round, the share that is done and a way to put a note beside the bar."""
    total = max(round(count * effort), 1)
    with Progress(*Progress.get_default_columns(), TextColumn("{task.fields[note]}")) as bar:
        task = bar.add_task(name, total=total, note="")
        for k in range(total):
            yield k / total, lambda note: bar.update(task, advance=1, note=note)


def logistic_fit(terms: NDArray[Any], outcomes: NDArray[Any]) -> NDArray[Any]:
    """Fit by Newton's method. A weak prior gives an answer even for a game that is never lost."""
    weights, prior = np.zeros(terms.shape[1]), 0.1 * np.eye(terms.shape[1])
    for _ in range(30):
        chance = 1 / (1 + np.exp(-terms @ weights))
        curvature = terms.T @ (terms * (chance * (1 - chance))[:, None]) + prior
        weights += np.linalg.solve(curvature, terms.T @ (outcomes - chance) - prior @ weights)
    return weights.astype(np.float32)
