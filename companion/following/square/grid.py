"""Where the known square's grid lies in a new picture."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product

import numpy as np

from companion.following.bumps import bump_between
from companion.following.looks import grey
from companion.following.square.memory import SquareMemory
from companion.reading.square.evidence import (
    ALONE,
    DIE_SIDE,
    ON_BLANK,
    STATES,
    Evidence,
    evidence_of,
    square_evidence,
)
from companion.reading.square.finding import promising_lattices
from companion.rules import Cell
from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.lattice import Lattice, lattice_on
from companion.vision.plane import Plane

Grid = tuple[Lattice, dict[Cell, Evidence]]
"""A lattice and the evidence on its cells, in the memory's rows and columns."""

_AGREES = 2.5
"""The most that a cell's known state may cost, for the cell to count as recognised."""
_UNMOVED, _RECOGNISED = 0.75, 0.1
"""Agreements from which a grid is where it was, and from which it is this square's at all."""
_HIDES = 0.38
"""Cells from a cell's middle within which a die's top covers its pips."""
_UP_A_DIE = (0.5, 0.75, 1.0)
"""Shares of a die's height. In a very low view it is the front, and not the top, that hides."""
_DIE_UNSEEN = 3.5
"""The cost of a die standing behind another with its top not found."""
_MOST_WHEN_HIDDEN = 2.0
"""How much the reader may tell of a cell behind a die, whose pips it takes for the cell's."""


def read_grid(
    memory: SquareMemory, detections: Detections, lattice: Lattice, also: Iterable[Cell] = ()
) -> Grid:
    """The evidence on a lattice, made as weak as it is on the cells that lie behind a die."""
    evidence = square_evidence(detections, lattice, frozenset([*memory.known.states, *also]))
    patches = lattice.patches_at(list(evidence))
    on_blanks = [
        k
        for k, (cell, seen) in enumerate(evidence.items())
        if ON_BLANK < memory.known.states.get(cell, int(seen.costs.argmin())) <= ALONE
    ]
    # The finder easily misses a die in a crowd, so their tops are also placed by reckoning.
    feet, rise = patches[on_blanks, :, 2], _rise(detections, patches)
    away = [np.abs(affine.within(patches, feet + share * rise)).max(-1) for share in _UP_A_DIE]
    behind = np.min(away, 0) < _HIDES
    behind[on_blanks, range(len(on_blanks))] = False
    for k, (cell, seen) in enumerate(list(evidence.items())):
        if behind[k].any() or seen.hidden > 0.5:
            costs, pips = seen.costs.copy(), slice(0, ON_BLANK + 1)
            costs[pips] = costs[pips].clip(max=costs.min() + _MOST_WHEN_HIDDEN)
            if seen.die_found < 0.5:
                dice = slice(ON_BLANK + 1, ALONE + 1)
                costs[dice] = costs[dice].clip(max=costs.min() + _DIE_UNSEEN)
            evidence[cell] = replace(seen, costs=costs, patch=patches[k], hidden=1.0)
    middles = detections.pyramid.fractions(patches[:, :, 2])
    for cell, is_outside in zip(list(evidence), np.abs(middles - 0.5).max(1) > 0.5, strict=True):
        if is_outside and cell in memory.known.states:
            evidence[cell] = replace(evidence[cell], costs=np.zeros(STATES), hidden=1.0)
    return lattice, evidence


def _rise(detections: Detections, cells: Array) -> Array:
    """The way in the picture from one of these cells to the top of a die on it."""
    tops, chances, _ = detections.dice
    sides = affine.sizes(tops.patches[chances > 0.9]) / affine.sizes(cells).mean()
    side = np.median(sides).clip(0.5, 1) if len(sides) else DIE_SIDE
    return np.asarray(side * affine.upwards(cells))


def _cost_of(state: int, costs: Array) -> float:
    """A half may have gained or lost its die since."""
    if state == 0 or ON_BLANK < state <= ALONE:
        return float(min(costs[0], costs[ON_BLANK + 1 : ALONE + 1].min()))
    return float(costs[state])


def _agreement(memory: SquareMemory, evidence: Mapping[Cell, Evidence]) -> float:
    """How well a grid fits: 1 if each known cell in view is recognised, and -0.5 if none is."""
    marks, weights = [0.0], [0.01]
    for cell, state in memory.known.states.items():
        agrees = _cost_of(state, evidence[cell].costs) < _AGREES
        marks.append(1 if agrees else -0.5)
        weights.append(2 if state > ALONE and agrees else max(agrees, 1 - evidence[cell].hidden))
    return float(np.average(marks, weights=weights))


def _shows_die(memory: SquareMemory, grid: Grid) -> bool:
    states = memory.known.states.items()
    return any(state > ALONE and grid[1][cell].costs[state] < _AGREES for cell, state in states)


def flat_halves(detections: Detections) -> Array:
    """Which halves are face up, and are no die's top."""
    tops = detections.dice[0]
    near = (
        np.abs(affine.within(detections.halves.patches, tops.centres[tops.is_die > 0.9])).max(-1)
        < 0.25
    )
    flat: Array = detections.face_up & ~(
        near.any(1) & (detections.halves.chance_of(classes.COVERED) < 0.5)
    )
    return flat


def _held_planes(memory: SquareMemory, detections: Detections) -> Iterator[Plane]:
    """The grid's plane as it was, and as the picture has moved since."""
    if memory.plane is None:
        return
    yield memory.plane
    patches = memory.plane.patches_at(np.array(list(memory.known.states))[:, ::-1])
    now = grey(detections.pyramid)
    if memory.picture is not None and (bump := bump_between(memory.picture, now, patches)):
        yield Plane(bump.matrix @ memory.plane.matrix)


def grid_of(memory: SquareMemory, detections: Detections) -> Grid | None:
    """The grid where it was, unless it is recognised better elsewhere, as after a bump."""
    found = []
    for plane in _held_planes(memory, detections):
        held = lattice_on(
            plane, set(memory.known.states), detections.halves, flat_halves(detections)
        )
        found.append(read_grid(memory, detections, held))
        if _agreement(memory, found[-1][1]) > _UNMOVED:
            return found[-1]
    found += [read_grid(memory, detections, lattice) for lattice in _searched(memory, detections)]
    if memory.plane is not None and _shows_die(memory, found[0]):
        # Then it is a tile that has moved, and not the camera.
        found = [grid for grid in found if _shows_die(memory, grid)]
    best = max(found, key=lambda grid: _agreement(memory, grid[1]), default=None)
    return best if best and _agreement(memory, best[1]) > _RECOGNISED else None


def _searched(memory: SquareMemory, detections: Detections) -> list[Lattice]:
    """The two lattices on which the found halves are most like the known tiles."""
    costs = np.array([seen.costs for seen in evidence_of(detections, detections.halves)])
    scored = [
        _best_shift(memory, lattice.turned(quarters), costs)
        for lattice, quarters in product(promising_lattices(detections), range(4))
    ]
    scored.sort(key=lambda each: -each[0])
    return [lattice for score, lattice in scored[:2] if score > max(0, scored[0][0] - 4)]


def _best_shift(memory: SquareMemory, lattice: Lattice, costs: Array) -> tuple[float, Lattice]:
    halves = {cell: memory.known.states[cell] for pair in memory.known.pairs for cell in pair}
    middle = np.mean(list(halves), 0)[::-1]
    was, turn = None, 0.0
    if memory.plane is not None:
        places, quarters, _ = lattice.plane.align(memory.plane.patches_at(middle))
        was, turn = places[0], 4.0 * bool(quarters[0])
    fits: dict[tuple[int | None, int], float] = {
        (member, state): max(-2.0, 3 - _cost_of(state, costs[member]))
        for member, state in product(lattice.members.values(), set(halves.values()))
    }
    scores = {}
    for down, right in {
        (r - row, c - column) for r, c in lattice.members for row, column in halves
    }:
        members = ((lattice.members.get((r + down, c + right)), s) for (r, c), s in halves.items())
        slid = (
            0 if was is None else min(float(np.abs(np.add(middle, (right, down)) - was).max()), 2)
        )
        scores[down, right] = sum(fits.get(pair, -0.5) for pair in members) - slid - turn
    best = max(scores, key=scores.__getitem__)
    return scores[best], lattice.from_cell(best)
