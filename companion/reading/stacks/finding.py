"""Stacks in a row, of which only the tops can be seen."""

from dataclasses import replace

import numpy as np

from companion.reading.columns.evidence import DetectedColumn, DetectedColumns, Slot
from companion.rules.positions import COLUMNS
from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.pairing import SeenTile, paired
from companion.vision.reader import Cells

_LEAST_CHANCE = 0.8
"""The chance from which two halves count as a top. Lower, the sides of stacks come in."""
_HALF_SEEN = 0.81
"""The chance given to a top of which one half was found: just enough, and behind all others."""


def looks_stacked(detections: Detections) -> bool:
    """Whether few tiles are in view, and some of them high above the table."""
    faces = int(((detections.half_chances > 0.9) & detections.face_up).sum())
    backs = int(((detections.half_chances > 0.99) & ~detections.face_up).sum())
    if not 2 <= faces <= 2 * COLUMNS + 2 or backs > 2 * COLUMNS:
        return False
    in_a_row = faces >= 2 * COLUMNS - 2 and backs <= 4
    return bool(in_a_row or detections.half_candidates.levels[detections.face_up].mean() > 1)


def _row_direction(tiles: list[SeenTile], rightwards: Array | None) -> Array:
    """The direction of the row, by the tiles' edges along it, since the tops are at any height."""
    if rightwards is None:
        centres = np.array([tile.centre for tile in tiles])
        rightwards = np.linalg.svd(centres - centres.mean(0))[2][0]
        rightwards = rightwards * (1 if rightwards @ (1, 0.1) > 0 else -1)
    edges = np.concatenate([patch[:, :2].T for tile in tiles for patch in tile.halves.patches])
    edges = (edges / np.linalg.norm(edges, axis=1, keepdims=True)).reshape(-1, 2, 2)
    along = edges[np.arange(len(edges)), np.abs(edges @ rightwards).argmax(1)]
    way = (along * np.sign(along @ rightwards)[:, None]).sum(0)
    return np.asarray(way / (np.linalg.norm(way) + 1e-9))


def _plainness(slot: Slot) -> float:
    return min(float(slot.faces.flat[1:].min()), 2 + slot.faces[0, 0], 3 + slot.back)


def possible_tops(detections: Detections) -> list[SeenTile]:
    """The tiles, and each clear half with whatever lies where its partner should."""
    tiles = paired(detections)[0]
    clear = (detections.half_chances > 0.9) & (detections.halves.chance_of(slice(1, 7)) > 0.8)
    taken = np.array([tile.halves.centres for tile in tiles if tile.chance > _LEAST_CHANCE])
    clear &= (
        np.abs(affine.within(detections.halves.patches, taken.reshape(-1, 2))).max(-1) > 0.3
    ).all(1)
    halves, levels = detections.halves[clear], detections.half_candidates.levels[clear]
    sides = np.array(classes.SIDES)[halves.partners.argmax(1)]
    partners = detections.reader.cells(affine.shifted(halves.patches, sides))
    return tiles + [
        SeenTile(halves[[k]] + partners[[k]], _HALF_SEEN, float(level))
        for k, level in enumerate(levels)
    ]


def top_slot(detections: Detections, halves: Cells) -> Slot:
    """The slot of a top. Halves that do not point to each other may be a half and a side."""
    slot = Slot.of(halves, detections.found.hand_at(halves.centres))
    ways = affine.within(halves.patches, halves.centres)[[0, 1], [1, 0]]
    pointing = halves.partners[[0, 1], (ways @ np.array(classes.SIDES).T).argmax(1)]
    apart = float(-0.5 * pointing.clip(-5).sum())
    return replace(slot, faces=slot.faces + apart, back=slot.back + apart)


def _without_sides(tiles: list[SeenTile]) -> list[SeenTile]:
    """A stack's side can pass for small plain tiles. The tops with pips come first."""
    pipped = [tile for tile in tiles if tile.halves.chance_of(slice(1, 7)).max() > 0.5]
    size = np.median([affine.sizes(tile.halves.patches).mean() for tile in pipped or tiles] or [0])
    plain = [tile for tile in tiles if all(tile is not other for other in pipped)]
    return pipped + [
        tile for tile in plain if affine.sizes(tile.halves.patches).mean() > 0.75 * size
    ]


def detect_stacks(detections: Detections, rightwards: Array | None = None) -> DetectedColumns:
    """`rightwards` is roughly the row's direction. Without it, the player is at the bottom."""
    tiles = [tile for tile in possible_tops(detections) if tile.chance > _LEAST_CHANCE]
    tiles.sort(key=lambda tile: 0.02 * tile.back_chance - tile.chance)
    if not (tiles := _without_sides(tiles)[: COLUMNS + 3]):
        return DetectedColumns((), 1, np.array([1.0, 0]), stacked=True)
    way, middle = (
        _row_direction(tiles[:COLUMNS], rightwards),
        np.array(detections.pyramid.base.shape[1::-1]) / 2,
    )
    stacks, lengthwise = [], []
    for tile in tiles:
        # A higher top lies further from the picture's middle and is larger in the same measure.
        per_pixel = np.linalg.norm(
            np.linalg.inv(tile.halves.patches[:, :, :2]) @ way, axis=1
        ).mean()
        along = np.diff(tile.halves.centres, axis=0)[0]
        lengthwise.append(abs(along @ way) > 0.9 * np.linalg.norm(along))
        slot = Slot.of(tile.halves, detections.found.hand_at(tile.halves.centres))
        if tile.chance == _HALF_SEEN:
            slot = replace(slot, empty=max(slot.empty, slot.faces.min() + 2))
        stacks.append(DetectedColumn(float((tile.centre - middle) @ way * per_pixel), (slot,)))
    width, kept = 2 if np.mean(lengthwise) > 0.5 else 1, list[DetectedColumn]()
    # A stack's side can pass for a blank tile or a back, in the same place as its top.
    for stack in sorted(stacks, key=lambda stack: _plainness(stack.slots[0])):
        if len(kept) < COLUMNS and all(abs(stack.x - other.x) > 0.6 * width for other in kept):
            kept.append(stack)
    return DetectedColumns(tuple(sorted(kept, key=lambda stack: stack.x)), width, way, stacked=True)
