"""Where the grid may lie while the starting die alone is known, which does not show its lines."""

from collections.abc import Iterator

import numpy as np

from companion.following.square_grid import Grid, flat_halves, read_grid
from companion.following.square_memory import SquareMemory
from companion.reading.square_evidence import value_of
from companion.reading.square_finding import DIE_SIDE, cells_around, covered_halves
from companion.vision import classes
from companion.vision import frames as fr
from companion.vision.frames import Array
from companion.vision.lattice import Lattice, lattices
from companion.vision.reader import Cells
from companion.vision.survey import Survey

_MOVED, _UNFOUND, _ANOTHER_VALUE = 1.0, 2.0, 4.0
_OFF_CELL, _MOST_GRIDS = 0.75, 4


def _starting_dice(memory: SquareMemory, survey: Survey) -> Iterator[tuple[float, Array]]:
    """Each die that may be the starting one: its cost, and its top sunk to the tiles' faces."""
    ((cell, state),) = memory.known.states.items()
    tops, chances, feet = survey.dice
    costs = (-tops.faces[:, value_of(state)]).clip(max=_ANOTHER_VALUE)
    likely = chances > 0.3
    if memory.plane is not None:
        was = memory.plane.frames_at(np.array(cell[::-1]))
        stayed = np.abs(fr.within(was, (tops.centres + feet) / 2)[0]).max(-1) < 0.5
        costs = np.where(stayed, costs / 2, costs + _MOVED)
        if (likely & stayed & (costs < _ANOTHER_VALUE / 2)).any():
            likely &= stayed
        elif not (likely & stayed).any():
            yield _UNFOUND, fr.compose(was[0], DIE_SIDE * np.eye(2, 3))
    frames = tops.frames.copy()
    frames[:, :, 2] = 0.6 * feet + 0.4 * tops.centres
    yield from zip(costs[likely], frames[likely], strict=True)


def _halves_against(survey: Survey, top: Array) -> Cells:
    """The likeliest half beside a die, by the reader alone: the finder has a guess of its size."""
    around = cells_around(top[None], top[None, :, 2])[0]
    frames = np.concatenate([fr.shifted(around, np.array(side)) for side in classes.SIDES])
    cells = survey.reader.cells(frames)
    chances = cells.is_half - cells.chance_of(classes.BACK)
    return cells[[int(chances.argmax())] * bool(chances.max() > 0.8)]


def opening_grids(memory: SquareMemory, survey: Survey) -> Iterator[tuple[float, Grid]]:
    """The grids of what lies against the die, each with how badly the die stands on it."""
    ((row, column),) = memory.known.states
    flat = survey.halves[flat_halves(survey)]
    halves, found = flat + covered_halves(survey, flat.frames), []
    for cost, top in _starting_dice(memory, survey):
        middle = top[:, 2]
        if not (np.abs(fr.within(halves.frames, middle[None])).max(-1) < 1.5).any():
            halves += _halves_against(survey, top)
        for lattice in lattices(halves, halves.is_half > 0):
            at, members = lattice.plane.points_of(middle)[::-1], np.array(list(lattice.members))
            for down, right in np.floor(at.clip(-99, 99)).astype(int) + list(np.ndindex(2, 2)):
                off = np.abs(at - (down, right)).max()
                steps = np.abs(members - (down, right)).sum(1)
                if off < _OFF_CELL and steps.min() <= 2 and steps.any():
                    moved = lattice.from_cell((int(down) - row, int(right) - column))
                    found.append((cost + 4 * off + abs(steps.min() - 1), moved))
    for cost, lattice in sorted(found, key=lambda each: each[0])[:_MOST_GRIDS]:
        yield cost, read_grid(memory, survey, Lattice(lattice.plane, {}), lattice.members)
