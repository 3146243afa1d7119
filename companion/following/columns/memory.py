"""Flat columns, held on to from view to view: only the places that have changed are read again."""

from dataclasses import dataclass, replace

import numpy as np

from companion.following.bare_table import BareTable
from companion.following.bumps import bump_between
from companion.following.columns.view import FlatColumn, View, sighted
from companion.following.looks import grey, look_at, still_shows
from companion.following.record import Record
from companion.reading.columns.evidence import DetectedColumn, DetectedColumns, Slot
from companion.reading.columns.finding import ASKEW, arms
from companion.rules import FACE_DOWN, UNKNOWN, Columns, as_columns, tile_of
from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.plane import Plane
from companion.vision.pyramid import Pyramid

CHANGED_UNSEEN = 9.0
"""The cost of something else lying at a place that looks just as it did."""
_OFF_ITS_PLACE = 0.45
"""Halves within which a half that the finder saw is taken for the one that a place expects."""
_MOST_ARRIVALS = 4
"""Tiles that are looked for beyond the end of a column."""
_LEAST_COLUMNS = 3
"""From fewer, the places of the others cannot be reckoned."""
_USUAL_STEP = 2.05
"""Halves from one upright tile of a column to the next."""
_VAGUE = 1.5
"""Places that read as nothing in particular, by this cost in all, have been moved off the tiles."""


@dataclass(frozen=True)
class _Place:
    """`look` is that of the picture at `patches`, when `entry` lay there. None is no tile."""

    patches: Array
    entry: str | None
    look: Array | None = None

    def recalled(self, entry: str | None, pyramid: Pyramid) -> Slot | None:
        """The record's entry as a slot, if the place looks as it did."""
        # The player may have put the tile's name right since.
        alike = entry == self.entry or all(tile_of(e or UNKNOWN) for e in (entry, self.entry))
        if not (alike and entry != UNKNOWN and still_shows(pyramid, self.patches, self.look)):
            return None
        faces = np.full((7, 7), CHANGED_UNSEEN)
        if entry and (tile := tile_of(entry)):
            faces[tile] = 0
        back, empty = (CHANGED_UNSEEN * (entry != kind) for kind in (FACE_DOWN, None))
        return Slot(self.patches, faces, back, empty, 0)


@dataclass(frozen=True)
class FlatMemory:
    """For each column, the places of its tiles and the next free one."""

    places: list[list[_Place]]
    like: DetectedColumns
    plane: Plane
    step: float
    picture: Array
    bare: BareTable

    @classmethod
    def of(cls, pyramid: Pyramid, view: View, position: Columns) -> "FlatMemory | None":
        """What the view leaves out, as far tiles often are, is put in line with the rest."""
        detected = view.detected
        if (plane := detected.plane) is None or len(view.numbers) < _LEAST_COLUMNS:
            return None
        middles = (
            plane.points_of(np.array([slot.patches[:, :, 2] for slot in column.slots])).mean(1)
            for column in detected.columns
        )
        steps = np.concatenate([np.diff(column[:, 1]) for column in middles])
        step = float(np.median(steps)) if len(steps) else _USUAL_STEP / detected.width
        memory = cls([], detected, plane, step, grey(pyramid), BareTable())
        shown = {k: _faces_shown(view, k, position.columns[k]) for k in view.numbers}
        bases = [memory._reckoned(known, 0) for known in shown.values()]
        for k, column in enumerate(position.columns):
            nearness = 1 / (1 + (np.array(view.numbers) - k) ** 2)
            base = (k, 1) @ np.polyfit(view.numbers, bases, 1, w=nearness)
            known = shown.get(k) or {0: memory._patches(base)}
            memory.places.append(
                [
                    _Place(
                        known[n] if n in known else memory._patches(memory._reckoned(known, n)), e
                    )
                    for n, e in enumerate((*column, None))
                ]
            )
        return memory

    def with_looks(self, pyramid: Pyramid) -> "FlatMemory":
        places = [[replace(p, look=look_at(pyramid, p.patches)) for p in c] for c in self.places]
        self.bare.keep(pyramid, has_moved=True)
        return replace(self, places=places)

    def view(self, detections: Detections, record: Record) -> tuple[View, bool] | None:
        """The view at the remembered places, and whether the tiles still lie on them."""
        pyramid, position = detections.pyramid, as_columns(record.position)
        if pyramid.base.shape[:2] != self.picture.shape:
            return None
        memory, slots = self, self._recalled(pyramid, position)
        if not _mostly_still(slots) and (bumped := self._after_bump(pyramid)):
            memory, slots = bumped, bumped._recalled(pyramid, position)
        is_still = _mostly_still(slots)
        touched = memory._touched(pyramid, position) if is_still and memory is self else {}
        fresh = memory._read_changes(detections, position, slots)
        read = [tuple(slot for slot in column if slot) for column in slots]
        found = (DetectedColumn(float(memory._middle(c[0].patches)[0]), c) for c in read)
        detected = replace(self.like, columns=tuple(found), plane=memory.plane)
        columns = [FlatColumn(sighted(c, k, record), True) for k, c in enumerate(read)]
        vagueness = sum(slot.least for c in read for slot in c if slot.least < slot.back)
        numbers, was = tuple(range(len(read))), position.columns
        view = View(columns, detected, numbers, vagueness, frozenset(fresh), was, touched)
        return view, is_still and vagueness < _VAGUE

    def _recalled(self, pyramid: Pyramid, position: Columns) -> list[list[Slot | None]]:
        return [
            [place.recalled(e, pyramid) for place, e in zip(places, (*column, None), strict=False)]
            for places, column in zip(self.places, position.columns, strict=True)
        ]

    def _touched(self, pyramid: Pyramid, position: Columns) -> dict[int, bool]:
        """Whether each column's free tile or the place after it has changed its look."""
        return {
            k: not all(still_shows(pyramid, place.patches, place.look) for place in places[-2:])
            for k, (places, pile) in enumerate(zip(self.places, position.columns, strict=True))
            if len(places) == len(pile) + 1 and places[-1].look is not None
        }

    def _after_bump(self, pyramid: Pyramid) -> "FlatMemory | None":
        known = [p.patches for column in self.places for p in column if p.look is not None]
        bump = bump_between(self.picture, grey(pyramid), np.concatenate(known)) if known else None
        if not bump:
            return None
        places = [[replace(p, patches=bump.seen(p.patches)) for p in each] for each in self.places]
        plane = Plane(bump.matrix @ self.plane.matrix)
        return replace(self, places=places, plane=plane, bare=BareTable())

    def _middle(self, patches: Array) -> Array:
        return np.asarray(self.plane.points_of(patches[:, :, 2]).mean(0))

    def _reckoned(self, known: dict[int, Array], depth: int) -> Array:
        """The middle of a column's tile, going by the nearest of those whose patches are known."""
        near = min(known, key=lambda other: abs(other - depth))
        return np.asarray(self._middle(known[near]) + np.array([0, (depth - near) * self.step]))

    def _patches(self, middle: Array) -> Array:
        return self.plane.patches_at(middle + arms(self.like.width > 1))

    def _read_changes(
        self, detections: Detections, position: Columns, slots: list[list[Slot | None]]
    ) -> list[tuple[int, int]]:
        """Fill in the slots that were not recalled, and go on past each column until it ends."""
        for column, own in zip(position.columns, slots, strict=True):
            backs = column.count(FACE_DOWN)
            if 0 < backs < len(own) and own[backs] is None:
                own[backs - 1] = None  # turned up, the 0-0 may look just as its back did
        wanted = {
            (k, n): self._middle(self.places[k][n].patches)
            for k, own in enumerate(slots)
            for n, slot in enumerate(own)
            if slot is None
        }
        fresh: list[tuple[int, int]] = []
        while True:
            for (k, n), slot in zip(
                wanted, self._read(detections, [*wanted.values()]), strict=True
            ):
                was_bare = n >= len(self.places[k]) - 1 and n >= len(position.columns[k])
                slots[k][n : n + 1] = [self._if_bare(slot, detections) if was_bare else slot]
            fresh += wanted
            wanted = {
                (k, len(own)): self._reckoned({0: last.patches}, 1)
                for k, (column, own) in enumerate(zip(position.columns, slots, strict=True))
                if (last := own[-1]) and len(own) < len(column) + _MOST_ARRIVALS
                if len(own) <= len(column) or last.empty > last.least
            }
            if not wanted:
                return fresh

    def _if_bare(self, slot: Slot, detections: Detections) -> Slot:
        """A dotted cloth can read as pips, but not where it looks as it did with no tile on it."""
        against = max(0.0, -self.bare.leanings(detections.pyramid, slot.patches).max())
        faces, back = slot.faces + against, slot.back + against
        least = min(faces.min(), back, slot.empty) - slot.least
        return replace(slot, faces=faces - least, back=back - least, empty=slot.empty - least)

    def _read(self, detections: Detections, middles: list[Array]) -> list[Slot]:
        """The tiles at about these places, in one batch, aimed by what the finder saw near them."""
        if not middles:
            return []
        found = detections.found.halves
        places, quarters, askew = self.plane.align(found.patches)
        usable = (askew < ASKEW) & (found.scores > 0.4)
        places, seen = places[usable], affine.turned(found.patches, quarters)[usable]
        patches = []
        for middle in middles:
            wanted = middle + arms(self.like.width > 1)
            ways = places - wanted[:, None]
            away = np.abs(ways).max(-1)
            near = {a: int(away[a].argmin()) for a in (0, 1) if (away[a] < _OFF_ITS_PLACE).any()}
            shift = np.mean([ways[arm, k] for arm, k in near.items()] or [(0, 0)], 0)
            reckoned = self.plane.patches_at(wanted + shift)
            patches += [seen[near[arm]] if arm in near else reckoned[arm] for arm in (0, 1)]
        cells = detections.reader.cells(np.array(patches))
        hand = detections.found.hand_at(cells.centres)
        return [Slot.of(cells[k : k + 2], hand[k : k + 2]) for k in range(0, len(cells), 2)]


def _faces_shown(view: View, k: int, pile: tuple[str, ...]) -> dict[int, Array]:
    """Where a column's tiles are, but for backs that were just read: those are found roughly."""
    shown = view.columns[k].shown(pile).items()
    faces = {
        n: place.slot.patches
        for n, place in shown
        if pile[n] != FACE_DOWN or (view.fresh is not None and (k, n) not in view.fresh)
    }
    return faces or {0: view.columns[k].places[0].slot.patches}


def _mostly_still(recalled: list[list[Slot | None]]) -> bool:
    still = [slot is not None for slots in recalled for slot in slots[:-1]]
    return 2 * sum(still) > len(still)
