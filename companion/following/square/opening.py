"""A game's first turn: which die starts it, and where the grid lies, which a die does not show."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from companion.following.square.bare_start import likeliest_start
from companion.following.square.grid import Grid, flat_halves, read_grid
from companion.following.square.memory import SquareMemory
from companion.reading.square.evidence import ALONE, DIE_SIDE, EMPTY, STATES, Evidence, value_of
from companion.reading.square.finding import (
    AWAITED_DIE,
    cells_around,
    covered_halves,
    find_squares,
    lone_dice,
)
from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.lattice import Lattice, lattices
from companion.vision.reader import Cells

_MOVED, _UNFOUND, _ANOTHER_VALUE = 1.0, 2.0, 4.0
"""The costs of the starting die being moved, not found, and read as another value."""
_OFF_CELL = 0.75
"""Cells by which the die may stand off the middle of its cell."""
_MOST_GRIDS = 4
"""Grids that are read: the die may be in any of the four cells round a corner."""


def _starting_dice(memory: SquareMemory, detections: Detections) -> Iterator[tuple[float, Array]]:
    """Each die that may be the starting one: its cost, and its top sunk to the tiles' faces."""
    ((cell, state),) = memory.known.states.items()
    tops, chances, feet = detections.dice
    costs = (-tops.faces[:, value_of(state)]).clip(max=_ANOTHER_VALUE)
    likely = chances > 0.3
    if memory.plane is not None:
        was = memory.plane.patches_at(np.array(cell[::-1]))
        stayed = np.abs(affine.within(was, (tops.centres + feet) / 2)[0]).max(-1) < 0.5
        costs = np.where(stayed, costs / 2, costs + _MOVED)
        if (likely & stayed & (costs < _ANOTHER_VALUE / 2)).any():
            likely &= stayed
        elif not (likely & stayed).any():
            yield _UNFOUND, affine.compose(was[0], DIE_SIDE * np.eye(2, 3))
    patches = tops.patches.copy()
    patches[:, :, 2] = 0.6 * feet + 0.4 * tops.centres
    yield from zip(costs[likely], patches[likely], strict=True)


def _halves_against(detections: Detections, top: Array) -> Cells:
    """The likeliest half beside a die, by the reader alone: the finder has a guess of its size."""
    around = cells_around(top[None], top[None, :, 2])[0]
    patches = np.concatenate([affine.shifted(around, np.array(side)) for side in classes.SIDES])
    cells = detections.reader.cells(patches)
    chances = cells.is_half - cells.chance_of(classes.BACK)
    return cells[[int(chances.argmax())] * bool(chances.max() > 0.8)]


def square_elsewhere(
    memory: SquareMemory,
    detections: Detections,
    sets: int,
    rightwards: Array,
    spare_dice: Array | None,
) -> Iterator[tuple[float, Grid]]:
    """The grid of tiles that lie against any die, or against none where the start is left bare.

    A camera has `spare_dice`, which it saw at the start. One tile is enough only at one of those,
    since dice are also rolled beside the drawn tile.
    """
    found = find_squares(detections, sets, rightwards) if detections.face_up.sum() > 1 else []
    if not found or not found[0].best.pairs or (start := memory.start) is None:
        return
    seen, best = found[0], found[0].best
    dice = [cell for cell, state in best.states.items() if state > ALONE]
    if spare_dice is not None and len(best.pairs) < 2:
        patches = np.array([seen.evidence[cell].patch for cell in dice]).reshape(-1, 2, 3)
        if not (np.abs(affine.within(patches, spare_dice)).max(-1) < 0.6).any():
            return
    row, column = dice[0] if dice else likeliest_start(best.values, best.tiles, frozenset())[0]
    down, right = row - start[0], column - start[1]
    evidence = {(r - down, c - right): each for (r, c), each in seen.evidence.items()}
    yield 0, (Lattice(seen.plane, {}).from_cell((down, right)), evidence)


def die_grids(
    memory: SquareMemory, detections: Detections, is_camera: bool, alone: bool = False
) -> Iterator[tuple[float, Grid]]:
    """Each die on the bare table as the starting one, which may still be moved or rolled again.

    With `alone`, no tile may be near it, nor other dice, which on a 0-0 can hide the whole tile.
    """
    if (start := memory.start) is None:
        return
    was = memory.plane.patches_at(np.array(start[::-1])) if memory.plane else None
    tops, chances, _ = detections.dice
    others = np.concatenate(
        [detections.halves.centres[flat_halves(detections)], tops.centres[chances > 0.9]]
    )
    for die in lone_dice(detections) or lone_dice(detections, AWAITED_DIE)[:1] * is_camera:
        seen = die.evidence[0, 0]
        if alone and (np.abs(affine.within(die.patches, others)).max(-1) < 2).sum() > 1:
            continue
        moved = was is not None and np.abs(affine.within(was, die.patches[:, :, 2])).max() > 0.5
        bare = Evidence(np.where(np.arange(STATES) == EMPTY, 0.0, 10.0), np.zeros(4), seen.patch)
        costs = np.where(np.arange(STATES) == EMPTY, 10.0, seen.costs)
        evidence = dict.fromkeys(memory.known.states, bare) | {start: replace(seen, costs=costs)}
        yield (
            2 * _MOVED * moved,
            (Lattice(die.plane, {}).from_cell((-start[0], -start[1])), evidence),
        )


def opening_grids(
    memory: SquareMemory, detections: Detections, rightwards: Array
) -> Iterator[tuple[float, Grid]]:
    """The grids of what lies against the die, each with how badly the die stands on it."""
    if len(memory.known.states) != 1:
        return
    ((row, column),) = memory.known.states
    flat = detections.halves[flat_halves(detections)]
    halves, found = flat + covered_halves(detections, flat.patches), []
    for cost, top in _starting_dice(memory, detections):
        middle = top[:, 2]
        if not (np.abs(affine.within(halves.patches, middle[None])).max(-1) < 1.5).any():
            halves += _halves_against(detections, top)
        for lattice in (each.facing(rightwards) for each in lattices(halves, halves.is_half > 0)):
            at, members = lattice.plane.points_of(middle)[::-1], np.array(list(lattice.members))
            for down, right in np.floor(at.clip(-99, 99)).astype(int) + list(np.ndindex(2, 2)):
                off = np.abs(at - (down, right)).max()
                steps = np.abs(members - (down, right)).sum(1)
                if off < _OFF_CELL and steps.min() <= 2 and steps.any():
                    moved = lattice.from_cell((int(down) - row, int(right) - column))
                    found.append((cost + 4 * off + abs(steps.min() - 1), moved))
    for cost, lattice in sorted(found, key=lambda each: each[0])[:_MOST_GRIDS]:
        yield cost, read_grid(memory, detections, Lattice(lattice.plane, {}), lattice.members)
