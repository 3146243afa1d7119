"""Where flat columns begin and end, though the finder may miss their backs and their far tiles."""

import numpy as np

from companion.reading.columns.evidence import Slot
from companion.rules import ALL_TILES
from companion.rules.positions import COLUMNS
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.plane import Plane
from companion.vision.reader import Cells

LATE = 3.0
"""Halves from the base line beyond which a tile or two are spare ones, and no column."""
_PERHAPS_A_TILE = 6.0
"""While tiles are missing, a place may hold one at up to this cost. Bare table costs more."""
_MOST_FURTHER = 8
"""The most tiles that are sought beyond those that the finder saw in a column."""


def slots_of(detections: Detections, cells: Cells) -> list[Slot]:
    """One slot for each two cells in turn."""
    hand = detections.found.hand_at(cells.centres)
    return [Slot.of(cells[k : k + 2], hand[k : k + 2]) for k in range(0, len(cells), 2)]


def _tile_cost(slot: Slot) -> float:
    """How much more it costs for a place to hold a tile than to be empty."""
    return min(slot.back, float(slot.faces.min())) - slot.empty


def _tiles_in(column: list[Slot]) -> int:
    return sum(_tile_cost(slot) < 0 for slot in column)


def _missing(columns: list[list[Slot]]) -> int:
    return len(ALL_TILES) - sum(map(_tiles_in, columns))


def to_their_ends(
    detections: Detections, plane: Plane, columns: list[list[Slot]], arms: Array, step: float
) -> list[list[Slot]]:
    """Go on down each column, a tile at a time, until bare table or two doubtful places.

    Each step starts from where the last tile was seen, since a plane is poor far from its tiles.
    """
    columns = [list(column) for column in columns]
    for _ in range(_MOST_FURTHER):
        limit = _PERHAPS_A_TILE * (_missing(columns) > 0)
        unended = [
            column
            for column in columns
            if _tile_cost(column[-1]) < limit and min(map(_tile_cost, column[-2:])) < 0
        ]
        if not unended:
            break
        middles = np.array([plane.points_of(c[-1].patches[:, :, 2]).mean(0) for c in unended])
        cells = detections.reader.cells(plane.patches_at(middles[:, None] + (0, step) + arms))
        for column, slot in zip(unended, slots_of(detections, cells), strict=True):
            column.append(slot)
    return columns


def from_their_bases(columns: list[list[Slot]], step: float) -> list[list[Slot]]:
    """Leave out the bare table before each column's first tile, and all of a stray tile's column.

    While tiles are missing, a doubtful place between the base line and a column counts as a back.
    """
    starts = [
        next((k for k, slot in enumerate(column) if _tile_cost(slot) < 0), len(column))
        for column in columns
    ]
    for _ in range(_missing(columns)):
        late = [n for n, start in enumerate(starts) if 0 < start < len(columns[n])]
        costs = {n: _tile_cost(columns[n][starts[n] - 1]) for n in late}
        if min(costs.values(), default=np.inf) < _PERHAPS_A_TILE:
            starts[min(costs, key=costs.__getitem__)] -= 1
    kept = [
        column[start:] if start * step < LATE or _tiles_in(column) > 2 else []
        for column, start in zip(columns, starts, strict=True)
    ]
    if sum(map(bool, kept)) > COLUMNS:  # a gap between two columns can pass for plain backs
        min(filter(None, kept), key=lambda own: max(s.back - s.faces.min() for s in own)).clear()
    return kept
