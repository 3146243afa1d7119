"""Evidence on a stack: how well any pile fits the one tile that can be seen of it."""

from companion.following.columns.memory import CHANGED_UNSEEN
from companion.following.columns.view import READ, ColumnEvidence, Pile, Sighted
from companion.following.hypothesis import MISREAD
from companion.following.record import Record
from companion.reading.columns.evidence import Slot
from companion.rules import FACE_DOWN, UNKNOWN, Columns, as_columns

_NOT_FOUND, _BEHIND_A_STACK = 7.0, 2.5
"""The cost of a stack's top not being found, and the same beside a stack that towers over it."""
_TOWERING = 5
"""A neighbour so many tiles higher may hide a stack's top."""
_CHANGED_YET_SAME = 1.5
"""The cost of a top that looks different, as after a nudge, being the same tile."""
_FITS = 0.1
"""The cost within which a tile is as good as a top's best reading."""
_ARRIVED_UNSEEN = 4.5
"""The cost of a tile having come to a place that looks like bare table."""


def is_towered_over(position: Columns, k: int, reach: int = 1) -> bool:
    near = position.columns[max(0, k - reach) : k + reach + 1]
    return max(map(len, near)) >= len(position.columns[k]) + _TOWERING


class Stack(ColumnEvidence):
    """`looks_same` says how the top compares with the last view, and is None without one."""

    def __init__(
        self,
        slot: Slot | None,
        k: int,
        record: Record,
        looks_same: bool | None = None,
        looks_bare: bool = False,
    ) -> None:
        known = as_columns(record.position)
        self._was = known.columns[k]
        fix = next((fix for fix in record.fixes if fix.at == (k, len(self._was) - 1)), None)
        super().__init__([Sighted(slot, record, fix)] if slot else [])
        self._unfound = _BEHIND_A_STACK if is_towered_over(known, k) else _NOT_FOUND
        self._looks_same, self._looks_bare = looks_same, looks_bare
        self.tops_elsewhere: set[str] = set()
        """The tiles that plainly lie on top of other stacks."""

    def _is_as_before(self, pile: Pile) -> bool:
        return len(pile) == len(self._was) and self._was[-1:] in (pile[-1:], (UNKNOWN,))

    def _cost(self, pile: Pile) -> float:
        if not self.places:
            return self._unfound * bool(pile)
        top = self.places[0]
        cost = top.free_cost(pile) if pile else top.cost(None)
        if self._looks_same and not self._is_as_before(pile):
            return CHANGED_UNSEEN
        if self._looks_same:
            return cost if self._was[-1:] == (UNKNOWN,) else 0.0
        if self._looks_same is False and self._is_as_before(pile):
            cost += _CHANGED_YET_SAME
        return cost + _ARRIVED_UNSEEN * (self._looks_bare and len(pile) > len(self._was))

    def _bound(self, pile: Pile, move: float) -> float:
        staying = self.cost(pile)
        if pile and self.places and pile[-1] == UNKNOWN:
            staying = min(staying, self.places[0].least(pile))
        # A move changes two tops. A tile that now lies elsewhere has had all above it moved off.
        wanted = [n for n, entry in enumerate(pile) if entry in self.tops_elsewhere]
        departures = len(pile) - wanted[0] if wanted else 0
        if not wanted and (own := self.plainly_on_top(set(pile) - {FACE_DOWN})):
            departures = pile[::-1].index(own.pop())
        return max(min(staying, move / 2), min(MISREAD, move * max(departures - 0.5, 0)))

    def plainly_on_top(self, tiles: set[str]) -> set[str]:
        """The one of these that the top shows, if any. An unreadable top fits them all."""
        fitting = {tile for tile in tiles for top in self.places if top.cost(tile) < _FITS}
        is_read = bool(self.places) and self.places[0].slot.least < READ
        return fitting if is_read and len(fitting) == 1 else set()

    def shown(self, pile: Pile) -> dict[int, Sighted]:
        return {len(pile) - 1: self.places[0]} if pile and self.places else {}


def told_of_each_other(stacks: list[Stack], known: Columns) -> list[Stack]:
    """Let each stack know which of the record's tiles plainly lie on top of another."""
    tiles = set(known.contents.values()) - {FACE_DOWN, UNKNOWN}
    tops = [stack.plainly_on_top(tiles) for stack in stacks]
    for k, stack in enumerate(stacks):
        stack.tops_elsewhere = set().union(*tops[:k], *tops[k + 1 :]) - tops[k]
    return stacks
