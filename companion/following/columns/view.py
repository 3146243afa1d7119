"""Evidence on columns: how well any pile of tiles fits what a picture shows at each column."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from companion.following.hypothesis import MISREAD
from companion.following.record import Fix, Record
from companion.reading.columns.evidence import DetectedColumns, Slot
from companion.rules import (
    FACE_DOWN,
    UNKNOWN,
    Columns,
    as_columns,
    columns,
    solitaire_named,
    tile_name,
    tile_of,
)

Pile = tuple[str, ...]
UNSEEN = "!"
"""Stands for a tile that was turned up and played on before any view showed it."""

DOUBLE_BLANK = "0-0"
READ = 3.0
"""A place whose best reading costs more than this has not been read at all."""

TURN_UP = 2.0
"""The cost of one tile's coming up: there are about twenty, but players favour such moves."""
_UNREAD = 0.9
"""The cost of leaving a tile as "?". A tile is named once its chance is above 0.4."""
_STILL_DOWN = 2.5
"""The cost of the player's not having turned up the free tile yet."""
_KNOWN_BLANK = 0.7
"""The cost of the 0-0, once it is known, looking like a back."""
_BOTH_MISREAD = 10.0
"""The most that a whole tile can say against what is known to lie there."""
_NO_SLOT, _NOT_FOUND = 8.0, 7.0
"""The cost of a tile beyond the places that were looked at, and of a column not being found."""
_UNCLEAR_BACK = 0.4
"""The most that a covered back costs where no pips are seen: far backs are hard to find."""
_MISCOUNT = 1.0
"""The cost of the picture's counting one back more or less than the game knows there to be."""
_TOUCHED_YET_SAME, _UNTOUCHED_YET_OTHER = 1.5, 5.0
"""The costs of a column's end looking different as after a nudge, and the same after a move."""
_OUT_OF_LINE = 0.4
"""Tiles by which the end of a freshly dealt column may lie off the line of the others."""
_PLAINLY = 0.05
"""A tile that costs less than this at a place is read beyond doubt."""
_WORTH_TRYING = 5.0
"""A new tile is tried if it costs less than this at some place."""


class Sighted:
    """The cost of each entry at one place, with the chance of a misreading allowed for."""

    def __init__(self, slot: Slot, record: Record, fix: Fix | None = None) -> None:
        self.slot, self._game = slot, solitaire_named(record.position.game)
        faces = slot.faces - slot.least
        by_one_half = np.minimum(faces.min(0), faces.min(1)[:, None]) + MISREAD
        faces = np.minimum(faces, by_one_half).clip(max=faces.min() + _BOTH_MISREAD)
        self._faces = faces if self._game.end_to_end else np.minimum(faces, faces.T)
        self.back, self.empty = slot.back - slot.least, slot.empty - slot.least
        self._record, self._fix = record, fix
        self._costs: dict[str | None, float] = {}

    @cached_property
    def new_tiles(self) -> dict[str, float]:
        """The cost of each tile that the record has not seen yet."""
        unseen = _new_names(as_columns(self._record.position))
        faces = self._faces.tolist()
        return {name: faces[first][second] for name, (first, second) in unseen.items()}

    @cached_property
    def unread(self) -> float:
        """The cost of some new tile lying here, whichever it is."""
        chance = sum(math.exp(-cost) for cost in self.new_tiles.values())
        return -math.log(chance + 1e-9) + TURN_UP + _UNREAD

    @property
    def may_be_double_blank(self) -> bool:
        """Whether the 0-0 is unseen and no pips show here. Undivided, it looks like a back."""
        cost = self.new_tiles.get(DOUBLE_BLANK)
        return cost is not None and self.slot.least < READ and min(cost, self.back) < _UNREAD

    @cached_property
    def _named(self) -> float:
        return min(self.new_tiles.values(), default=np.inf) + TURN_UP

    def cost(self, entry: str | None) -> float:
        if entry not in self._costs:
            self._costs[entry] = self._plain_cost(entry)
            if self._fix and self._fix.true == entry and not isinstance(self._fix.seen, int):
                self._costs[entry] = min(self._costs[entry], self._plain_cost(self._fix.seen))
        return self._costs[entry]

    def _plain_cost(self, entry: str | None) -> float:
        if entry is None or entry == FACE_DOWN:
            return self.empty if entry is None else self.back
        if (tile := tile_of(entry)) is None:
            return self.unread + 2 * (entry == UNSEEN)
        known_blank = tile == (0, 0) and entry not in self.new_tiles
        return min(float(self._faces[tile]), self.back + _KNOWN_BLANK if known_blank else np.inf)

    def free_cost(self, pile: Pile) -> float:
        """The cost of a pile's free tile lying here. One that was just freed may be face down."""
        just_freed = pile[-1] == UNKNOWN and pile.count(FACE_DOWN) == len(pile) - 1
        still_down = self.back + TURN_UP + _STILL_DOWN if just_freed else np.inf
        return min(self.cost(pile[-1]), still_down)

    def least(self, pile: Pile) -> float:
        """The least that a pile's last tile can cost here, once it is turned up and named."""
        if tile_of(pile[-1]) or pile[-1] == UNSEEN:
            return self.cost(pile[-1])
        return min(
            self._named, self.unread, self.back if pile[-1] == FACE_DOWN else self.free_cost(pile)
        )


@lru_cache(maxsize=8)
def _new_names(position: Columns) -> dict[str, tuple[int, int]]:
    both_ways = solitaire_named(position.game).end_to_end
    tiles = (way for t in columns.unseen(position) for way in (t, t[::-1])[: 1 + both_ways])
    return {tile_name(tile): tile for tile in tiles}


class ColumnEvidence(ABC):
    """What a picture shows of one column. Both costs are asked for thousands of times."""

    def __init__(self, places: Sequence[Sighted]) -> None:
        self.places = places
        self._costs: dict[Pile, float] = {}
        self._bounds: dict[Pile, float] = {}

    def cost(self, pile: Pile) -> float:
        if pile not in self._costs:
            self._costs[pile] = self._cost(pile)
        return self._costs[pile]

    def bound(self, pile: Pile, move: float) -> float:
        """No less than this is paid for the column, if moves of this cost may still change it."""
        if pile not in self._bounds:
            self._bounds[pile] = self._bound(pile, move)
        return self._bounds[pile]

    @abstractmethod
    def _cost(self, pile: Pile) -> float: ...

    @abstractmethod
    def _bound(self, pile: Pile, move: float) -> float: ...

    @abstractmethod
    def shown(self, pile: Pile) -> dict[int, Sighted]:
        """The place that shows each tile of a pile, by the tile's number from the base."""


class FlatColumn(ColumnEvidence):
    """With `counts_backs`, each tile has its own place, so that no back can be miscounted."""

    def __init__(self, places: Sequence[Sighted], counts_backs: bool = False) -> None:
        super().__init__(places)
        self._counts_backs = counts_backs

    def _along(self, shown: Pile, is_whole: bool) -> float:
        total = _NO_SLOT * max(0, len(shown) - len(self.places))
        for n, place in enumerate(self.places if is_whole else self.places[: len(shown)]):
            if n == len(shown) - 1:
                total += place.free_cost(shown) if is_whole else place.least(shown)
            elif n >= len(shown):
                total += place.cost(None)
            elif shown[n] == FACE_DOWN and place.slot.least_without_blanks > 1:
                total += min(place.back, _UNCLEAR_BACK)
            else:
                total += place.cost(shown[n]) if is_whole else place.least(shown[: n + 1])
        return total

    def _aligned(self, pile: Pile, is_whole: bool = True) -> tuple[float, int]:
        """The pile's least cost, and by how many the picture then miscounts its backs."""
        best, backs = (self._along(pile, is_whole), 0), pile.count(FACE_DOWN)
        if backs and best[0] > _MISCOUNT and not self._counts_backs:
            for more in range(-backs, 2):
                shown = (FACE_DOWN,) * (backs + more) + pile[backs:]
                miscount = _MISCOUNT * min(abs(more), 1.5)
                best = min(best, (self._along(shown, is_whole) + miscount, more))
        return best

    def _cost(self, pile: Pile) -> float:
        return self._aligned(pile)[0] if self.places else _NOT_FOUND * min(len(pile), 2)

    def _bound(self, pile: Pile, move: float) -> float:
        if not pile:
            return 0.0
        kept = self._aligned(pile, is_whole=False)[0] if self.places else self.cost(pile)
        return min(kept, move + self.bound(pile[:-1], move)) if kept > move else kept

    def shown(self, pile: Pile) -> dict[int, Sighted]:
        more = self._aligned(pile)[1]
        numbers = range(max(0, -more), min(len(pile), len(self.places) - more))
        return {n: self.places[n + more] for n in numbers}


@dataclass
class View:
    """One way to take a picture as the game's columns, and what that way itself costs."""

    columns: Sequence[ColumnEvidence]
    detected: DetectedColumns
    numbers: tuple[int, ...]
    """The game's column that each detected one is."""
    cost: float = 0.0
    fresh: frozenset[tuple[int, int]] | None = None
    """The places that were read anew, if others were taken to be as before by their look."""
    was: Sequence[Pile] = ()
    """The piles when the view before was taken, if that is remembered."""
    touched: Mapping[int, bool] = field(default_factory=dict)
    """For flat columns under a camera that stood still, whether each one's end looks different."""
    _height_costs: dict[tuple[int, ...], float] = field(default_factory=dict)

    @cached_property
    def new_tiles(self) -> list[str]:
        """The tiles that the record has not seen, and that may lie somewhere in this view."""
        places = (place for column in self.columns for place in column.places)
        tried = (sorted((cost, n) for n, cost in p.new_tiles.items())[:3] for p in places)
        return sorted({name for few in tried for cost, name in few if cost <= _WORTH_TRYING})

    @cached_property
    def plainly_new(self) -> frozenset[str]:
        """The new tiles that some place shows beyond doubt."""
        places = (p for column in self.columns for p in column.places if p.slot.least < _PLAINLY)
        return frozenset(n for p in places for n, cost in p.new_tiles.items() if cost < _PLAINLY)

    def ends_in_line(self, piles: Sequence[Pile]) -> bool:
        """Whether flat columns end as evenly as a deal's do, which shows if backs cannot."""
        plane = self.detected.plane
        shown = (
            c.shown(pile).get(len(pile) - 1) for c, pile in zip(self.columns, piles, strict=True)
        )
        ends = {k: place.slot.patches[:, :, 2] for k, place in enumerate(shown) if place}
        if plane is None or len(ends) < 3:
            return plane is None
        depths = plane.points_of(np.array([*ends.values()])).mean(1)[:, 1]
        off = depths - np.polyval(np.polyfit([*ends], depths, 1), [*ends])
        return bool(np.abs(off).max() < _OUT_OF_LINE * 2 / self.detected.width)

    def height_cost(self, piles: Sequence[Pile]) -> float:
        """How badly these heights fit the columns that were touched, or stacks found anew."""
        if self.touched:
            return sum(
                _TOUCHED_YET_SAME * is_touched
                if len(piles[k]) == len(self.was[k])
                else _UNTOUCHED_YET_OTHER * (not is_touched)
                for k, is_touched in self.touched.items()
            )
        if self.fresh is not None or not (gauge := self.detected.gauge):
            return 0.0
        heights = tuple(max(len(piles[k]), 1) for k in self.numbers)
        if heights not in self._height_costs:
            self._height_costs[heights] = max(gauge.cost(heights) - gauge.least, 0.0)
        return self._height_costs[heights]


def sighted(slots: Sequence[Slot], k: int, record: Record) -> list[Sighted]:
    """The places of a flat column. A correction counts at its own place, and nowhere else."""
    fixes = {fix.at: fix for fix in record.fixes}
    backs = fixes.get((k, -1))
    more = (
        backs.seen - backs.true
        if backs and isinstance(backs.seen, int) and isinstance(backs.true, int)
        else 0
    )
    return [Sighted(slot, record, fixes.get((k, n - more))) for n, slot in enumerate(slots)]
