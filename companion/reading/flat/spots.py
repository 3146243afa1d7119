"""The evidence on one tile's place: what each tile, and no tile, would cost there."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from companion.reading.columns.evidence import Slot
from companion.rules import ALL_TILES, tile_name
from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.reader import Cells

BLANK = tile_name((0, 0))
HALVES = np.array([(-0.5, 0), (0.5, 0)])
"""From a tile's middle to its two halves, in its own patch."""
_BACK_AS_NOTHING, _BACK_AS_BLANK = 1.0, 2.0
"""The cost of a back being out of play, and of its being the 0-0 of a set without dividers."""
_BEYOND_DOUBT = 5.0
"""The cost of the runner-up from which a spot is clear: it is right one time in 150."""


@dataclass(frozen=True, eq=False)
class Spot:
    """`patch` is a half-sized square at the tile's middle, whose x runs along the tile.

    `costs` has every tile by its name, and None for no tile. They count from the likeliest.
    """

    patch: Array
    costs: Mapping[str | None, float]
    is_back: bool = False
    hidden: float = 0.0
    """The chance that a hand or glare covers it."""
    is_fresh: bool = True
    """Whether it was read in this picture, and not recalled from an earlier one."""

    @classmethod
    def of(cls, detections: Detections, halves: Cells) -> "Spot":
        slot = Slot.of(halves, detections.found.hand_at(halves.centres))
        either_way = -np.logaddexp(-slot.faces, -slot.faces.T) + np.log(2) * np.eye(7)
        costs: dict[str | None, float] = {tile_name(t): float(either_way[t]) for t in ALL_TILES}
        is_back = slot.back <= slot.least
        costs[BLANK] = min(costs[BLANK], slot.back + _BACK_AS_BLANK)
        costs[None] = min(slot.empty, slot.back + _BACK_AS_NOTHING)
        least = min(costs.values())
        ranked = {name: costs[name] - least for name in sorted(costs, key=costs.__getitem__)}
        hidden = max(slot.hand, float(halves.obscured.max()))
        return cls(_along_the_tile(halves.patches), ranked, is_back, hidden)

    def __eq__(self, other: object) -> bool:
        """A spot stays the same tile when its costs are weighed anew."""
        return isinstance(other, Spot) and self.patch is other.patch

    def __hash__(self) -> int:
        return id(self.patch)

    @cached_property
    def best(self) -> str | None:
        return next(iter(self.costs))

    @property
    def is_tile(self) -> bool:
        return self.is_back or self.best is not None

    @property
    def is_plain(self) -> bool:
        return self.is_back or self.best == BLANK

    @cached_property
    def is_clear(self) -> bool:
        return [*self.costs.values()][1] > _BEYOND_DOUBT and self.hidden < 0.5

    @cached_property
    def halves(self) -> Array:
        return affine.shifted(self.patch, HALVES)

    def filled(self, cost: float) -> "Spot":
        """Return the spot with this much more cost on there being no tile."""
        costs = {**self.costs, None: self.costs[None] + cost}
        least = min(costs.values())
        return replace(
            self, costs={n: costs[n] - least for n in sorted(costs, key=costs.__getitem__)}
        )


def _along_the_tile(halves: Array) -> Array:
    along = halves[1, :, 2] - halves[0, :, 2]
    local = np.linalg.inv(halves[:, :, :2]) @ along
    quarters = np.round(np.arctan2(local[:, 1], local[:, 0]) / (np.pi / 2)).astype(int)
    return np.asarray(affine.turned(halves, quarters).mean(0))
