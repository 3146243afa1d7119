"""How well any solitaire position explains the lanes in one picture."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from companion.reading.lanes import Layout, Slot, numberings
from companion.rules import FACE_DOWN, Tile, tile_name

Piles = tuple[tuple[str, ...], ...]
"""Columns in which each tile that is not yet known has a name of its own, beginning with "?"."""

_NO_SLOT, _NO_LANE, _STILL_DOWN, _WRONG_HEIGHT = 8.0, 7.0, 3.0, 0.25
_FAR_NUMBERING = 10.0


@dataclass(frozen=True)
class Fit:
    """`misfits` says for each column how much better something else would explain its lane."""

    cost: float
    numbers: tuple[int, ...]
    misfits: tuple[float, ...]


class ColumnFit:
    def __init__(self, layout: Layout, game: str, unseen: tuple[Tile, ...]) -> None:
        self.layout, self._either_way = layout, game != "patience"
        turns = [tile[::way] for tile in unseen for way in ((1,) if self._either_way else (1, -1))]
        self._unseen = list(dict.fromkeys(tile_name((a, b)) for a, b in turns))
        ways = sorted(numberings([lane.x for lane in layout.lanes], layout.width))
        self._numberings = [
            (cost - ways[0][0], n) for cost, n in ways if cost < ways[0][0] + _FAR_NUMBERING
        ]
        self._lane_misfit = cache(self._misfit)
        self.turned_up = cache(self._turned_up)

    def slot(self, lane: int, column: tuple[str, ...], depth: int) -> int | None:
        """Which of a lane's slots shows this tile of a column, if any does."""
        if self.layout.stacked:
            return 0 if depth == len(column) - 1 else None
        return depth if depth < len(self.layout.lanes[lane].slots) else None

    def _turned_up(self, lane: int, slot: int) -> list[tuple[float, str]]:
        """What a tile not seen before may be, the likeliest first: it may still be face down."""
        there = self.layout.lanes[lane].slots[slot]
        faces = [(there.cost(name, self._either_way), name) for name in self._unseen]
        return sorted([*faces, (there.back + _STILL_DOWN, FACE_DOWN)])

    def _cost(self, lane: int, number: int, slot: Slot, entry: str | None) -> float:
        if entry and entry.startswith("?"):
            return self.turned_up(lane, number)[0][0]
        return slot.cost(entry, self._either_way)

    def _misfit(self, lane: int, column: tuple[str, ...]) -> float:
        slots = self.layout.lanes[lane].slots
        shown = column[-1:] if self.layout.stacked else column
        costs = (
            self._cost(lane, n, slot, shown[n] if n < len(shown) else None) - slot.least
            for n, slot in enumerate(slots)
        )
        return sum(costs) + _NO_SLOT * max(0, len(shown) - len(slots))

    def fit(self, piles: Piles) -> Fit:
        fits = []
        for uneven, numbers in self._numberings:
            misfits = [_NO_LANE * min(len(pile), 1 if self.layout.stacked else 2) for pile in piles]
            for lane, k in enumerate(numbers):
                misfits[k] = self._lane_misfit(lane, piles[k])
                if self.layout.stacked and piles[k]:
                    uneven += _WRONG_HEIGHT * min(
                        3, abs(self.layout.lanes[lane].height - len(piles[k]))
                    )
            fits.append(Fit(uneven + sum(misfits), numbers, tuple(misfits)))
        return fits[int(np.argmin([fit.cost for fit in fits]))]
