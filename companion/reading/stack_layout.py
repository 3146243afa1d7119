"""Stacks in a row, of which only the tops can be seen."""

import numpy as np

from companion.reading.lanes import Lane, Layout, Slot
from companion.rules.positions import COLUMNS
from companion.vision import frames as fr
from companion.vision.frames import Array
from companion.vision.pairing import SeenTile, paired
from companion.vision.survey import Survey

_OFF_ROW = 1.6
"""How far, in halves, a stack's foot may be from the line of the others."""


def looks_stacked(survey: Survey) -> bool:
    """Few tiles, and some of them high above the table."""
    levels = survey.half_spots.levels[survey.half_chances > 0.5]
    if not 2 <= len(levels) <= 2 * COLUMNS + 6:
        return False
    in_a_row = len(levels) >= 2 * COLUMNS - 2 and survey.face_up.sum() >= len(levels) - 2
    return bool(in_a_row or np.mean(levels) > 1)


def _row(tiles: list[SeenTile], rightwards: Array) -> tuple[list[SeenTile], Array]:
    """The tiles whose feet line up, from left to right, and that direction."""
    feet = np.array([tile.centre + tile.drop for tile in tiles])
    size = np.mean([fr.sizes(tile.halves.frames).mean() for tile in tiles])
    chances = np.array([tile.chance for tile in tiles])
    best, kept = -np.inf, np.ones(len(tiles), bool)
    for i, j in zip(*np.triu_indices(len(tiles), 1), strict=True):
        way = (feet[j] - feet[i]) / (np.linalg.norm(feet[j] - feet[i]) + 1e-6)
        off = np.abs((feet - feet[i]) @ (-way[1], way[0])) / size / _OFF_ROW
        if (merit := chances @ (1 - off**2).clip(0)) > best:
            best, kept = merit, off < 1
    if kept.sum() > 1:
        way = np.linalg.svd(feet[kept] - feet[kept].mean(0))[2][0]
        rightwards = way if way @ rightwards >= 0 else -way
    numbers = [k for k in np.argsort(-chances).tolist() if kept[k]][:COLUMNS]
    return [tiles[k] for k in sorted(numbers, key=lambda k: feet[k] @ rightwards)], rightwards


def stack_layout(survey: Survey, rightwards: Array) -> Layout:
    """The stacks in the order of `rightwards`, which need only be roughly their row's direction."""
    tiles = [tile for tile in paired(survey)[0] if tile.chance > 0.8]
    if not tiles:
        return Layout((), 1, rightwards, stacked=True)
    tiles, rightwards = _row(tiles, rightwards)
    lanes, x, lengthwise = [], 0.0, []
    for before, tile in zip([tiles[0], *tiles], tiles, strict=False):
        # Measured in the tiles' own frames, so that far stacks are spaced like near ones.
        step = (tile.centre + tile.drop - before.centre - before.drop) @ rightwards
        frames = np.concatenate([before.halves.frames, tile.halves.frames])
        x += step * np.linalg.norm(np.linalg.inv(frames[:, :, :2]) @ rightwards, axis=1).mean()
        along = np.diff(tile.halves.centres, axis=0)[0]
        lengthwise.append(abs(along @ rightwards) > 0.75 * np.linalg.norm(along))
        slot = Slot.of(tile.halves, survey.finds.hand_at(tile.halves.centres))
        lanes.append(Lane(float(x), (slot,), tile.level + 1))
    return Layout(tuple(lanes), 2 if np.mean(lengthwise) > 0.5 else 1, rightwards, stacked=True)
