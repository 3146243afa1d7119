"""Seven stacks, held on to from view to view."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from companion.following.marks import grey
from companion.following.stack_fit import StackFit, stack_views
from companion.following.stack_memory import Top, after_bump
from companion.reading.columns.evidence import DetectedColumns
from companion.rules import Columns, solitaire
from companion.vision.affine import Array
from companion.vision.detections import Detections

_LEAST_UNTOUCHED = 2


def _between(feet: dict[int, Top], number: int) -> Top:
    """The foot of a stack that is not in view, in line with those that are."""
    nearest = min(feet, key=lambda k: abs(k - number))
    middles = [foot.patches[:, :, 2].mean(0) for foot in feet.values()]
    pitch = np.polyfit(list(feet), middles, 1)[0]
    return Top((), feet[nearest].moved(pitch * (number - nearest)))


@dataclass(frozen=True)
class Stacks:
    tops: list[Top]
    detected: DetectedColumns
    picture: Array

    @classmethod
    def seen(
        cls,
        detections: Detections,
        detected: DetectedColumns,
        numbers: Sequence[int],
        position: Columns,
    ) -> "Stacks | None":
        if len(numbers) < 2:
            return None
        tops = {
            k: Top.seen(position.columns[k], lane.slots[0].patches, detections.pyramid)
            for k, lane in zip(numbers, detected.columns, strict=True)
        }
        feet = {k: top.expected(()) for k, top in tops.items()}
        every = [
            tops.get(k) or _between(feet, k).expected(column)
            for k, column in enumerate(position.columns)
        ]
        return cls(every, detected, grey(detections.pyramid))

    def without_looks_of(self, numbers: set[int]) -> "Stacks":
        """Or a tile that is in the player's hand would be remembered as the bare table."""
        tops = [
            replace(top, marks=None) if k in numbers else top for k, top in enumerate(self.tops)
        ]
        return replace(self, tops=tops)

    def fitter(self, detections: Detections, position: Columns) -> StackFit | None:
        """None if the view is too unlike the last one."""
        if detections.pyramid.base.shape[:2] != self.picture.shape:
            return None
        tops: list[Top] | None = self.tops
        untouched = [top.is_untouched(detections.pyramid) for top in self.tops]
        if sum(untouched[k] for k, top in enumerate(self.tops) if top.column) < _LEAST_UNTOUCHED:
            tops = after_bump(self.tops, self.picture, grey(detections.pyramid))
        if tops is None:
            return None
        tops = [top.expected(column) for top, column in zip(tops, position.columns, strict=True)]
        untouched = [
            still and top.marks is not None for still, top in zip(untouched, tops, strict=True)
        ]
        views = stack_views(detections, tops, untouched)
        return StackFit(views, self.detected, position.game, solitaire.unseen(position))
