"""When a reading is sure, from the rival readings that came close to it."""

import json
import math
from collections import defaultdict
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


def rival_chances(
    rivals: Sequence[tuple[float, Mapping[Place, Value]]],
) -> dict[Place, dict[Value | None, float]]:
    """At each place, the chance of each value that differs from the first reading's.

    Each reading comes with its cost, which is minus the logarithm of its chance.
    """
    lowest, best = rivals[0]
    weights = [math.exp(lowest - cost) for cost, _ in rivals]
    total = sum(weights)
    others: dict[Place, dict[Value | None, float]] = defaultdict(lambda: defaultdict(float))
    for weight, (_, values) in zip(weights, rivals, strict=True):
        for place in {place for place, _ in values.items() ^ best.items()}:
            others[place][values.get(place)] += weight / total
    return others


def likeliest(chances: Mapping[Value, float]) -> tuple[Value, ...]:
    return tuple(sorted(chances, key=lambda value: -chances[value])[:_MOST_CANDIDATES])


def contested(
    rivals: Sequence[tuple[float, Mapping[Place, Value]]], least: float
) -> dict[Place, tuple[Value | None, ...]]:
    """The places where the first reading is less likely than `least`, with the other candidates.

    >>> contested([(0.0, {(0, 0): 5, (0, 1): 2}), (1.0, {(0, 0): 3, (0, 1): 2})], 0.9)
    {(0, 0): (3,)}
    """
    others = sorted(rival_chances(rivals).items())
    return {place: likeliest(its) for place, its in others if sum(its.values()) > 1 - least}
