"""What lay at one place of a flat column, and how it looked."""

from dataclasses import dataclass, replace

import numpy as np

from companion.following.marks import still_shows
from companion.reading.columns.evidence import Slot
from companion.rules import FACE_DOWN, UNKNOWN, tile_of
from companion.vision.affine import Array
from companion.vision.detections import Detections

_TOUCHED_YET_SAME, _ONE_HALF_AMISS, _TURNED_ROUND = 9.0, 1.5, 0.1


@dataclass(frozen=True)
class Place:
    """`marks` are those of the picture at `patches`, when `entry` lay there. None is no tile."""

    patches: Array
    entry: str | None
    marks: Array | None

    def _held(self, entry: str | None) -> bool:
        """The player may have put the tile's name right since."""
        alike = entry == self.entry or all(tile_of(e or UNKNOWN) for e in (entry, self.entry))
        return alike and entry != UNKNOWN and self.marks is not None

    def recalled(self, entry: str | None, detections: Detections) -> Slot | None:
        """If the place looks as it did."""
        if not (self._held(entry) and still_shows(detections.pyramid, self.patches, self.marks)):
            return None
        faces = np.full((7, 7), _TOUCHED_YET_SAME)
        if entry and (tile := tile_of(entry)):
            faces[tile] = 0
        back, empty = (_TOUCHED_YET_SAME * (entry != kind) for kind in (FACE_DOWN, None))
        return Slot(self.patches, faces, back, empty, 0)

    def reread(self, entry: str | None, slot: Slot) -> Slot:
        """A neighbour's coming or going disturbs a tile's look, and at times one half's reading."""
        if not (entry and (tile := tile_of(entry)) and self._held(entry)):
            return slot
        (a, b), faces = tile, slot.faces.copy()
        if faces[b, a] < _TURNED_ROUND:
            return slot
        by_one_half = min(faces[a].min(), faces[:, b].min(), faces[b].min(), faces[:, a].min())
        faces[tile] = min(faces[tile], by_one_half + _ONE_HALF_AMISS)
        return replace(slot, faces=faces)
