"""A game's first turn: which die starts it, and where the grid lies, which a die does not show."""

from collections.abc import Iterator

import numpy as np

from companion.following.square_grid import Grid, flat_halves, read_grid
from companion.following.square_memory import SquareMemory
from companion.reading.square.evidence import ALONE, DIE_SIDE, value_of
from companion.reading.square.finding import (
    SeenSquare,
    cells_around,
    covered_halves,
    find_squares,
    lone_dice,
)
from companion.rules.tilings import fits_square
from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.lattice import Lattice, lattices
from companion.vision.reader import Cells

_MOVED, _UNFOUND, _ANOTHER_VALUE = 1.0, 2.0, 4.0
_OFF_CELL, _MOST_GRIDS, _NO_STOCK = 0.75, 4, 4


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


def starting_squares(detections: Detections, sets: int, rightwards: Array) -> list[SeenSquare]:
    """A few tiles with no die among them are the stock, and so are more if a die stands alone."""
    found = find_squares(detections, sets, rightwards)
    if not found or found[0].best.has_die:
        return found
    is_square = len(found[0].best.pairs) >= _NO_STOCK and fits_square(found[0].best.states)
    return lone_dice(detections) or (found if is_square else [])


def square_elsewhere(
    detections: Detections, sets: int, rightwards: Array, spare_dice: Array
) -> SeenSquare | None:
    """Tiles against another die than was taken for the starting one.

    One tile is enough only at a die that was there at the start: dice are rolled by the drawn tile.
    """
    if detections.face_up.sum() < 2 or not (found := find_squares(detections, sets, rightwards)):
        return None
    best, evidence = found[0].best, found[0].evidence
    die = np.array([evidence[c].patch for c, s in best.states.items() if s > ALONE][:1])
    if not (len(die) and best.pairs and fits_square(best.states)):
        return None
    was_there = (np.abs(affine.within(die, spare_dice)).max(-1) < 0.6).any()
    return found[0] if len(best.pairs) > (not was_there) else None


def stands_alone(detections: Detections, state: int) -> bool:
    """Whether such a die is in view with no face-up tile near it."""
    halves = detections.halves.centres[flat_halves(detections)]
    dice = (die for die in lone_dice(detections) if die.best.states[0, 0] == state)
    return any((np.abs(affine.within(die.patches, halves)).max(-1) > 2).all() for die in dice)


def has_dice_in_a_row(detections: Detections) -> bool:
    """As on a 0-0 against the starting die, where they may hide the whole tile."""
    tops, chances, _ = detections.dice
    sure = tops[chances > 0.9]
    return bool(((np.abs(affine.within(sure.patches, sure.centres)).max(-1) < 2).sum(1) > 1).any())


def opening_grids(
    memory: SquareMemory, detections: Detections, rightwards: Array
) -> Iterator[tuple[float, Grid]]:
    """The grids of what lies against the die, each with how badly the die stands on it."""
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
