"""How well any position explains flat columns whose places are known from the view before."""

from functools import cached_property

from companion.following.column_fit import ColumnFit, Fit, Piles
from companion.reading.columns.evidence import DetectedColumns
from companion.rules import Columns, solitaire

_CLEAR = 1.5


class FlatFit(ColumnFit):
    """Each tile has its own slot, so that backs cannot be miscounted.

    It is not `anchored` if most tiles look touched: a bump may have put each in another's place.
    """

    def __init__(self, detected: DetectedColumns, position: Columns, anchored: bool) -> None:
        super().__init__(detected, position.game, solitaire.unseen(position))
        self._anchored = anchored

    def _misfit(self, lane: int, column: tuple[str, ...]) -> tuple[float, int]:
        return self._shown_misfit(lane, column), 0

    def fit(self, piles: Piles) -> Fit:
        misfits = tuple(self._lane_misfit(k, pile)[0] for k, pile in enumerate(piles))
        return Fit(sum(misfits) + self.vagueness, tuple(range(len(piles))), misfits)

    def settles(self, before: Columns, after: Columns, fit: Fit) -> bool:
        return self._anchored and self.vagueness < _CLEAR and self.plainly_shows(before, after, fit)

    @cached_property
    def vagueness(self) -> float:
        """What has been moved off its place reads as nothing in particular, and so fits all."""
        slots = (slot for lane in self.detected.columns for slot in lane.slots)
        return sum(slot.least for slot in slots if slot.least < slot.back)
