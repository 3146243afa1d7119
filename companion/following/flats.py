"""Columns that lie flat, held on to from view to view: only what has changed is read again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from companion.following.column_fit import ColumnFit, Fit, Piles
from companion.following.marks import marks_at, still_shows
from companion.reading.flat_layout import ASKEW, arms
from companion.reading.lanes import Lane, Layout, Slot
from companion.rules import FACE_DOWN, UNKNOWN, Columns, solitaire, tile_of
from companion.vision.frames import Array
from companion.vision.plane import Plane
from companion.vision.reader import Cells
from companion.vision.survey import Survey

_TOUCHED_YET_SAME, _ONE_HALF_AMISS, _CLEAR = 9.0, 1.5, 1.5
_OFF_ITS_PLACE = 0.45
_MOST_ARRIVALS = 3
_LEAST_LANES = 3


@dataclass(frozen=True)
class _Place:
    """`marks` are those of the picture at `frames`, when `entry` lay there. None is no tile."""

    frames: Array
    entry: str | None
    marks: Array | None

    def _held(self, entry: str | None) -> bool:
        """The player may have put the tile's name right since."""
        alike = entry == self.entry or all(tile_of(e or UNKNOWN) for e in (entry, self.entry))
        return alike and entry != UNKNOWN and self.marks is not None

    def recalled(self, entry: str | None, survey: Survey) -> Slot | None:
        """If the place looks as it did."""
        if not (self._held(entry) and still_shows(survey.pyramid, self.frames, self.marks)):
            return None
        faces = np.full((7, 7), _TOUCHED_YET_SAME)
        if entry and (tile := tile_of(entry)):
            faces[tile] = 0
        back, empty = (_TOUCHED_YET_SAME * (entry != kind) for kind in (FACE_DOWN, None))
        return Slot(self.frames, faces, back, empty, 0)

    def reread(self, entry: str | None, slot: Slot) -> Slot:
        """A neighbour's coming or going disturbs a tile's look, and at times one half's reading."""
        if not (entry and (tile := tile_of(entry)) and self._held(entry)):
            return slot
        (a, b), faces = tile, slot.faces.copy()
        by_one_half = min(faces[a].min(), faces[:, b].min(), faces[b].min(), faces[:, a].min())
        faces[tile] = min(faces[tile], by_one_half + _ONE_HALF_AMISS)
        return replace(slot, faces=faces)


class FlatFit(ColumnFit):
    """Each tile has its own slot, so that backs cannot be miscounted.

    It is not `anchored` if most tiles look touched: a bump may have put each in another's place.
    """

    def __init__(self, layout: Layout, position: Columns, anchored: bool) -> None:
        super().__init__(layout, position.game, solitaire.unseen(position))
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
        slots = (slot for lane in self.layout.lanes for slot in lane.slots)
        return sum(slot.least for slot in slots if slot.least < slot.back)


@dataclass(frozen=True)
class Flats:
    """For each column, the places of its tiles and the next free one."""

    places: list[list[_Place]]
    layout: Layout
    plane: Plane
    step: float
    picture_shape: tuple[int, ...]

    @classmethod
    def seen(
        cls, survey: Survey, fitter: ColumnFit, numbers: Sequence[int], position: Columns
    ) -> "Flats | None":
        """What the fitter's lanes leave out, as far tiles often are, is put in line with them."""
        layout = fitter.layout
        if (plane := layout.plane) is None or len(numbers) < _LEAST_LANES:
            return None
        middles = [
            plane.points_of(np.array([slot.frames[:, :, 2] for slot in lane.slots])).mean(1)
            for lane in layout.lanes
        ]
        steps = np.concatenate([np.diff(lane[:, 1]) for lane in middles])
        step = float(np.median(steps)) if len(steps) else 2.05 / layout.width
        held = cls([], layout, plane, step, survey.pyramid.base.shape)
        shown = {k: fitter.frames_of(lane, position.columns[k]) for lane, k in enumerate(numbers)}
        bases = [held._reckoned(known, 0) for known in shown.values()]
        for k, column in enumerate(position.columns):
            nearness = 1 / (1 + (np.array(numbers) - k) ** 2)
            base = (k, 1) @ np.polyfit(numbers, bases, 1, w=nearness)
            known, places = shown.get(k) or {0: held._frames(base)}, []
            for n, entry in enumerate((*column, None)):
                frames = known[n] if n in known else held._frames(held._reckoned(known, n))
                places.append(_Place(frames, entry, marks_at(survey.pyramid, frames)))
            held.places.append(places)
        return held

    def without_looks(self) -> "Flats":
        places = [[replace(place, marks=None) for place in column] for column in self.places]
        return replace(self, places=places)

    def fitter(self, survey: Survey, position: Columns) -> FlatFit | None:
        if survey.pyramid.base.shape != self.picture_shape:
            return None
        halves = survey.halves[survey.half_chances > 0.5]
        _, quarters, askew = self.plane.align(halves.frames)
        halves = halves.turned(quarters)[askew < ASKEW]
        columns = list(zip(self.places, position.columns, strict=True))
        recalled = [
            [place.recalled(e, survey) for place, e in zip(places, (*column, None), strict=False)]
            for places, column in columns
        ]
        still = [slot is not None for slots in recalled for slot in slots[:-1]]
        lanes = (
            self._lane(survey, halves, places, column, slots)
            for (places, column), slots in zip(columns, recalled, strict=True)
        )
        layout = replace(self.layout, lanes=tuple(lanes))
        return FlatFit(layout, position, anchored=2 * sum(still) > len(still))

    def _middle(self, frames: Array) -> Array:
        return np.asarray(self.plane.points_of(frames[:, :, 2]).mean(0))

    def _reckoned(self, known: dict[int, Array], depth: int) -> Array:
        """The middle of a column's tile, going by the nearest of those whose frames are known."""
        near = min(known, key=lambda other: abs(other - depth))
        return self._middle(known[near]) + np.array([0, (depth - near) * self.step])

    def _frames(self, middle: Array) -> Array:
        return self.plane.frames_at(middle + arms(self.layout.width > 1))

    def _lane(
        self,
        survey: Survey,
        halves: Cells,
        places: list[_Place],
        column: tuple[str, ...],
        recalled: list[Slot | None],
    ) -> Lane:
        backs = column.count(FACE_DOWN)
        if 0 < backs < len(recalled) and recalled[backs] is None:
            recalled[backs - 1] = None  # turned up, the 0-0 may look just as its back did
        slots: list[Slot] = []
        for n, entry in enumerate((*column, *[None] * _MOST_ARRIVALS)):
            if n >= len(recalled):
                middle = self._reckoned({n - 1: slots[-1].frames}, n)
                slots.append(self._read(survey, halves, middle))
            elif slot := recalled[n]:
                slots.append(slot)
            else:
                slot = self._read(survey, halves, self._middle(places[n].frames))
                slots.append(places[n].reread(entry, slot))
            if n >= len(column) and slots[-1].empty <= slots[-1].least:
                break
        return Lane(float(self._middle(slots[0].frames)[0]), tuple(slots))

    def _read(self, survey: Survey, halves: Cells, middle: Array) -> Slot:
        """The tile at about this place: by the halves that were found there, else by asking."""
        wanted = middle + arms(self.layout.width > 1)
        ways = self.plane.points_of(halves.centres) - wanted[:, None]
        away = np.abs(ways).max(-1)
        found = {
            arm: int(away[arm].argmin()) for arm in (0, 1) if (away[arm] < _OFF_ITS_PLACE).any()
        }
        shift = np.mean([ways[arm, k] for arm, k in found.items()] or [(0, 0)], 0)
        first, second = (
            halves[[found[arm]]]
            if arm in found
            else survey.reader.cells(self.plane.frames_at(wanted[arm] + shift))
            for arm in (0, 1)
        )
        cells = first + second
        return Slot.of(cells, survey.finds.hand_at(cells.centres))
