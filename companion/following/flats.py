"""Columns that lie flat, held on to from view to view: only what has changed is read again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from companion.following.bumps import bump_between
from companion.following.column_fit import ColumnFit
from companion.following.flat_fit import FlatFit
from companion.following.flat_memory import Place
from companion.following.marks import grey, marks_at
from companion.reading.columns.evidence import DetectedColumn, DetectedColumns, Slot
from companion.reading.columns.finding import ASKEW, arms
from companion.rules import FACE_DOWN, Columns
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.plane import Plane
from companion.vision.pyramid import Pyramid
from companion.vision.reader import Cells

_OFF_ITS_PLACE = 0.45
_MOST_ARRIVALS = 3
_LEAST_LANES = 3


def _mostly_still(recalled: list[list[Slot | None]]) -> bool:
    still = [slot is not None for slots in recalled for slot in slots[:-1]]
    return 2 * sum(still) > len(still)


def _asked(detections: Detections, patches: Array) -> Cells:
    return detections.pyramid.once(
        ("cells", patches.tobytes()), lambda: detections.reader.cells(patches)
    )


@dataclass(frozen=True)
class Flats:
    """For each column, the places of its tiles and the next free one."""

    places: list[list[Place]]
    detected: DetectedColumns
    plane: Plane
    step: float
    picture: Array

    @classmethod
    def placed(
        cls, detections: Detections, fitter: ColumnFit, numbers: Sequence[int], position: Columns
    ) -> "Flats | None":
        """What the fitter's lanes leave out, as far tiles often are, is put in line with them."""
        detected = fitter.detected
        if (plane := detected.plane) is None or len(numbers) < _LEAST_LANES:
            return None
        middles = [
            plane.points_of(np.array([slot.patches[:, :, 2] for slot in lane.slots])).mean(1)
            for lane in detected.columns
        ]
        steps = np.concatenate([np.diff(lane[:, 1]) for lane in middles])
        step = float(np.median(steps)) if len(steps) else 2.05 / detected.width
        held = cls([], detected, plane, step, grey(detections.pyramid))
        shown = {k: fitter.patches_of(lane, position.columns[k]) for lane, k in enumerate(numbers)}
        bases = [held._reckoned(known, 0) for known in shown.values()]
        for k, column in enumerate(position.columns):
            nearness = 1 / (1 + (np.array(numbers) - k) ** 2)
            base = (k, 1) @ np.polyfit(numbers, bases, 1, w=nearness)
            known, places = shown.get(k) or {0: held._patches(base)}, []
            for n, entry in enumerate((*column, None)):
                patches = known[n] if n in known else held._patches(held._reckoned(known, n))
                places.append(Place(patches, entry, None))
            held.places.append(places)
        return held

    def with_looks(self, pyramid: Pyramid) -> "Flats":
        places = [
            [replace(place, marks=marks_at(pyramid, place.patches)) for place in column]
            for column in self.places
        ]
        return replace(self, places=places)

    def fitter(self, detections: Detections, position: Columns) -> FlatFit | None:
        """None if the picture is of another size."""
        if detections.pyramid.base.shape[:2] != self.picture.shape:
            return None
        held, recalled = self, self._recalled(detections, position)
        if not _mostly_still(recalled) and (bumped := self._after_bump(detections)):
            held, recalled = bumped, bumped._recalled(detections, position)
        return FlatFit(
            held._layout(detections, position, recalled), position, _mostly_still(recalled)
        )

    def _recalled(self, detections: Detections, position: Columns) -> list[list[Slot | None]]:
        return [
            [
                place.recalled(e, detections)
                for place, e in zip(places, (*column, None), strict=False)
            ]
            for places, column in zip(self.places, position.columns, strict=True)
        ]

    def _after_bump(self, detections: Detections) -> "Flats | None":
        known = [p.patches for column in self.places for p in column if p.marks is not None]
        if not known:
            return None
        patches, pyramid = np.concatenate(known), detections.pyramid
        bump = pyramid.once(
            ("bump", patches.tobytes()), lambda: bump_between(self.picture, grey(pyramid), patches)
        )
        if not bump:
            return None
        places = [[replace(p, patches=bump.seen(p.patches)) for p in each] for each in self.places]
        return replace(self, places=places, plane=Plane(bump.matrix @ self.plane.matrix))

    def _layout(
        self, detections: Detections, position: Columns, recalled: list[list[Slot | None]]
    ) -> DetectedColumns:
        halves = detections.halves[detections.half_chances > 0.5]
        _, quarters, askew = self.plane.align(halves.patches)
        halves = halves.turned(quarters)[askew < ASKEW]
        columns = zip(self.places, position.columns, recalled, strict=True)
        lanes = tuple(self._lane(detections, halves, *column) for column in columns)
        return replace(self.detected, columns=lanes, plane=self.plane)

    def _middle(self, patches: Array) -> Array:
        return np.asarray(self.plane.points_of(patches[:, :, 2]).mean(0))

    def _reckoned(self, known: dict[int, Array], depth: int) -> Array:
        """The middle of a column's tile, going by the nearest of those whose patches are known."""
        near = min(known, key=lambda other: abs(other - depth))
        return np.asarray(self._middle(known[near]) + np.array([0, (depth - near) * self.step]))

    def _patches(self, middle: Array) -> Array:
        return self.plane.patches_at(middle + arms(self.detected.width > 1))

    def _lane(
        self,
        detections: Detections,
        halves: Cells,
        places: list[Place],
        column: tuple[str, ...],
        recalled: list[Slot | None],
    ) -> DetectedColumn:
        backs, recalled = column.count(FACE_DOWN), list(recalled)
        if 0 < backs < len(recalled) and recalled[backs] is None:
            recalled[backs - 1] = None  # turned up, the 0-0 may look just as its back did
        slots: list[Slot] = []
        for n, entry in enumerate((*column, *[None] * _MOST_ARRIVALS)):
            if n >= len(recalled):
                middle = self._reckoned({n - 1: slots[-1].patches}, n)
                slots.append(self._read(detections, halves, middle))
            elif slot := recalled[n]:
                slots.append(slot)
            else:
                slot = self._read(detections, halves, self._middle(places[n].patches))
                slots.append(places[n].reread(entry, slot))
            if n >= len(column) and slots[-1].empty <= slots[-1].least:
                break
        return DetectedColumn(float(self._middle(slots[0].patches)[0]), tuple(slots))

    def _read(self, detections: Detections, halves: Cells, middle: Array) -> Slot:
        """The tile at about this place: by the halves that were found there, else by asking."""
        wanted = middle + arms(self.detected.width > 1)
        ways = self.plane.points_of(halves.centres) - wanted[:, None]
        away = np.abs(ways).max(-1)
        found = {
            arm: int(away[arm].argmin()) for arm in (0, 1) if (away[arm] < _OFF_ITS_PLACE).any()
        }
        shift = np.mean([ways[arm, k] for arm, k in found.items()] or [(0, 0)], 0)
        first, second = (
            halves[[found[arm]]]
            if arm in found
            else _asked(detections, self.plane.patches_at(wanted[arm] + shift))
            for arm in (0, 1)
        )
        cells = first + second
        return Slot.of(cells, detections.found.hand_at(cells.centres))
