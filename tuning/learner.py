"""A network's weights while they are being learned."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from companion.advice.weights import Array
from tuning.fitting import lean
from tuning.vectors import aligned_rows

BATCH = 256
"""So many positions make one step of Adam."""
DECAY = 0.01
"""Each step shrinks the weights by this share of its size, so that rare features stay modest."""
_MOST_KEPT = 1_000_000
"""So many positions are kept for replay, in about 150 MB."""


class Learner(NamedTuple):
    """`mean` and `spread` are Adam's averages. `units` hold the last position's activations."""

    weights: Array
    gradient: Array
    mean: Array
    spread: Array
    units: Array


def new_learner(weights: Array, units: int) -> Learner:
    learner = Learner(*map(aligned_rows, [len(weights)] * 4 + [units + 1]))
    learner.weights[:] = weights
    return learner


@lean
def adam_step(learner: Learner, rate: float) -> None:
    """Move the weights against the gradient, and clear it."""
    weights, gradient, mean, spread, _ = learner
    for k in range(len(weights)):
        for unit in range(weights.shape[1]):
            # The small constant keeps unused weights' averages out of the slow subnormal range.
            slope = gradient[k, unit] + np.float32(1e-12)
            mean[k, unit] += np.float32(0.1) * (slope - mean[k, unit])
            spread[k, unit] += np.float32(0.003) * (slope * slope - spread[k, unit])
            size = np.sqrt(spread[k, unit]) + np.float32(0.01)
            step = mean[k, unit] / size + np.float32(DECAY) * weights[k, unit]
            weights[k, unit] -= np.float32(rate) * step
            gradient[k, unit] = 0


class Replay:
    """The latest positions of self-play and their targets. Older targets are out of date."""

    def __init__(self, kind: np.dtype[Any], share: float, chance: np.random.Generator) -> None:
        self._positions, self._targets = np.zeros(_MOST_KEPT, kind), np.zeros(_MOST_KEPT)
        self._share, self._chance, self._count, self._new = share, chance, 0, 0

    def add(self, positions: Array, targets: Array) -> None:
        places = (self._count + np.arange(len(targets))) % _MOST_KEPT
        self._positions[places], self._targets[places] = positions, targets
        self._count, self._new = self._count + len(targets), self._new + len(targets)

    def sample(self, replays: int) -> tuple[Array, Array]:
        """Draw so many positions for each new one, from the latest `share` of all."""
        kept = min(self._new + int(self._share * self._count), self._count, _MOST_KEPT)
        ages, self._new = self._chance.integers(kept, size=replays * self._new), 0
        places = (self._count - 1 - ages) % _MOST_KEPT
        return self._positions.take(places), self._targets[places]


@njit
def seed_compiled_code(number: int) -> None:
    np.random.seed(number)
