"""How well any solitaire position explains the lanes in one picture."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from companion.reading.columns.evidence import EVEN_SPOTS, DetectedColumns, Slot, numberings
from companion.rules import FACE_DOWN, Columns, Tile, tile_name
from companion.vision.affine import Array

Piles = tuple[tuple[str, ...], ...]
"""Columns in which each tile that is not yet known has a name of its own, beginning with "?"."""

_NO_SLOT, _NO_LANE, _STILL_DOWN, _WRONG_HEIGHT = 8.0, 7.0, 3.0, 0.25
_UNCLEAR_BACK, _MISCOUNT = 0.4, 1.0
_KNOWN_BLANK = 0.7
"""A tile that is known to be the 0-0 may look like a back."""
_TOWERING, _BEHIND_A_STACK = 5, 2.5
"""A neighbour so many tiles higher may hide a stack's top, at this cost."""
_FAR_NUMBERING = 10.0
_PLAIN, _BEYOND_DOUBT = 2.5, 0.1


def is_towered_over(heights: list[int], stack: int, reach: int = 1) -> bool:
    return max(heights[max(0, stack - reach) : stack + reach + 1]) >= heights[stack] + _TOWERING


@dataclass(frozen=True)
class Fit:
    """`misfits` says for each column how much better something else would explain its lane."""

    cost: float
    numbers: tuple[int, ...]
    misfits: tuple[float, ...]


class ColumnFit:
    def __init__(
        self,
        detected: DetectedColumns,
        game: str,
        unseen: tuple[Tile, ...],
        spots: Array = EVEN_SPOTS,
    ) -> None:
        self.detected, self._either_way = detected, game != "patience"
        turns = [tile[::way] for tile in unseen for way in ((1,) if self._either_way else (1, -1))]
        self._unseen = list(dict.fromkeys(tile_name((a, b)) for a, b in turns))
        ways = sorted(numberings([lane.x for lane in detected.columns], detected.width, spots))
        self._numberings = [
            (cost - ways[0][0], n) for cost, n in ways if cost < ways[0][0] + _FAR_NUMBERING
        ]
        self._lane_misfit = cache(self._misfit)
        self.turned_up = cache(self._turned_up)

    def layout_for(self, position: Columns) -> DetectedColumns:
        """The detected, once it is known which position it shows."""
        return self.detected

    def unconfirmed(self, position: Columns) -> set[int]:
        """The columns that are taken to be as before, though they no longer look it."""
        return set()

    def slot(self, lane: int, column: tuple[str, ...], depth: int) -> int | None:
        """Which of a lane's slots shows this tile of a column, if any does."""
        if self.detected.stacked:
            return 0 if depth == len(column) - 1 else None
        slot = depth + self._lane_misfit(lane, column)[1]
        return slot if slot < len(self.detected.columns[lane].slots) else None

    def patches_of(self, lane: int, column: tuple[str, ...]) -> dict[int, Array]:
        """Where a column's face-up tiles are, by depth. Of an empty one, where it begins."""
        slots = self.detected.columns[lane].slots
        faces = (depth for depth, entry in enumerate(column) if entry != FACE_DOWN)
        shown = {depth: self.slot(lane, column, depth) for depth in faces}
        return {d: slots[n].patches for d, n in shown.items() if n is not None} or {
            0: slots[0].patches
        }

    def tiles_in_view(self, position: Columns, fit: Fit) -> Iterator[tuple[int, int, Slot]]:
        """The column, depth and slot of each tile that has one."""
        for lane, k in enumerate(fit.numbers):
            for depth in range(len(position.columns[k])):
                if (n := self.slot(lane, position.columns[k], depth)) is not None and n >= 0:
                    yield k, depth, self.detected.columns[lane].slots[n]

    def plain_tiles(self) -> set[str]:
        """Those that are read beyond doubt, wherever they lie."""
        faces = (slot.faces for lane in self.detected.columns for slot in lane.slots)
        return {tile_name(divmod(int(f.argmin()), 7)) for f in faces if f.min() < _BEYOND_DOUBT}

    def plainly_shows(self, before: Columns, after: Columns, fit: Fit) -> bool:
        """Whether each tile that has become free is read there, and not merely not ruled out."""
        slots = {(k, depth): slot for k, depth, slot in self.tiles_in_view(after, fit)}
        return max(fit.misfits) < _PLAIN and all(
            (slot := slots.get((k, len(new) - 1))) and slot.cost(new[-1], self._either_way) < _PLAIN
            for k, (old, new) in enumerate(zip(before.columns, after.columns, strict=True))
            if new and new != old
        )

    def _turned_up(self, lane: int, slot: int) -> list[tuple[float, str]]:
        """What a tile not seen before may be, the likeliest first: it may still be face down."""
        there = self.detected.columns[lane].slots[slot]
        faces = [(there.cost(name, self._either_way), name) for name in self._unseen]
        return sorted([*faces, (there.back + _STILL_DOWN, FACE_DOWN)])

    def _cost(self, lane: int, number: int, slot: Slot, entry: str | None) -> float:
        if entry and entry.startswith("?"):
            return self.turned_up(lane, number)[0][0]
        cost = slot.cost(entry, self._either_way)
        return min(cost, slot.back + _KNOWN_BLANK) if entry == "0-0" else cost

    def _shown_misfit(self, lane: int, shown: tuple[str, ...]) -> float:
        slots, total = self.detected.columns[lane].slots, 0.0
        for n, slot in enumerate(slots):
            entry = shown[n] if n < len(shown) else None
            misfit = self._cost(lane, n, slot, entry) - slot.least
            hidden = entry == FACE_DOWN and n < len(shown) - 1 and slot.least_without_blanks > 1
            total += min(misfit, _UNCLEAR_BACK) if hidden else misfit
        return total + _NO_SLOT * max(0, len(shown) - len(slots))

    def _misfit(self, lane: int, column: tuple[str, ...]) -> tuple[float, int]:
        """And by how many the picture miscounts the backs, which the game knows better."""
        if self.detected.stacked:
            return self._shown_misfit(lane, column[-1:]), 0
        best, backs = (self._shown_misfit(lane, column), 0), column.count(FACE_DOWN)
        for more in range(-backs, 2) if best[0] > _MISCOUNT and backs else ():
            shown = (FACE_DOWN,) * (backs + more) + column[backs:]
            miscount = _MISCOUNT * min(abs(more), 1.5)
            best = min(best, (self._shown_misfit(lane, shown) + miscount, more))
        return best

    def _no_lane(self, piles: Piles, column: int) -> float:
        """The misfit of a column that the picture does not show at all."""
        height = len(piles[column])
        if not height or not self.detected.stacked:
            return _NO_LANE * min(height, 2)
        return _BEHIND_A_STACK if is_towered_over([*map(len, piles)], column) else _NO_LANE

    def fit(self, piles: Piles) -> Fit:
        fits, unseen = [], [self._no_lane(piles, k) for k in range(len(piles))]
        for uneven, numbers in self._numberings:
            misfits = list(unseen)
            for lane, k in enumerate(numbers):
                misfits[k] = self._lane_misfit(lane, piles[k])[0]
                if self.detected.stacked and piles[k]:
                    uneven += _WRONG_HEIGHT * min(
                        3, abs(self.detected.columns[lane].height - len(piles[k]))
                    )
            fits.append(Fit(uneven + sum(misfits), numbers, tuple(misfits)))
        return fits[int(np.argmin([fit.cost for fit in fits]))]
