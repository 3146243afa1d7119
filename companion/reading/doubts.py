"""When a reading is sure, from the rival readings that came close to it."""

import json
import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from companion.reading.results import Place

Value = TypeVar("Value", bound=Hashable)
THRESHOLDS_FILE = Path(__file__).with_name("thresholds.json")
THRESHOLDS: dict[str, float] = json.loads(THRESHOLDS_FILE.read_text())
"""How likely a place must be to need no check. `python -m calibration.doubts` fits these."""
_MOST_CANDIDATES = 3
"""Other values that a doubt offers. A fourth is hardly ever the right one."""


def contested(
    rivals: Sequence[tuple[float, Mapping[Place, Value]]], least: float
) -> dict[Place, tuple[Value | None, ...]]:
    """The places where the first reading is less likely than `least`, with the other candidates.

    Each reading comes with its cost, which is minus the logarithm of its chance.

    >>> contested([(0.0, {(0, 0): 5, (0, 1): 2}), (1.0, {(0, 0): 3, (0, 1): 2})], 0.9)
    {(0, 0): (3,)}
    """
    lowest, best = rivals[0]
    weights = [math.exp(lowest - cost) for cost, _ in rivals]
    others: dict[Place, Counter[Value | None]] = {}
    for weight, (_, values) in zip(weights, rivals, strict=True):
        for place in values.keys() | best.keys():
            if values.get(place) != best.get(place):
                others.setdefault(place, Counter())[values.get(place)] += weight  # type: ignore[assignment]
    return {
        place: tuple(value for value, _ in votes.most_common(_MOST_CANDIDATES))
        for place, votes in sorted(others.items())
        if votes.total() > (1 - least) * sum(weights)
    }
