"""The likeliest ways to make one die and whole tiles of the cells' evidence.

Breaking a rule has a cost, not a ban: the rules settle what is unclear, and a clear mistake stays.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from companion.reading.square.evidence import ALONE, EMPTY, Evidence, pips_of, value_of
from companion.rules import Cell, Laid, Placement, Tile, low_first
from companion.rules.positions import SIDE
from companion.rules.tiles import neighbours
from companion.rules.tilings import box_cells, fits_square, joined_groups

# Each of these is a cost: minus the natural logarithm of how often a table is so.
TILE_TWICE = 5.5
"""A tile is there too often, as when two sets have been mixed."""
BARE_BLANK = 1.5
"""A blank has no die, as with a player who has only one."""
NO_DIE = 3.0
"""The starting cell is left empty, for the same reason but more seldom."""
TOO_WIDE = 4.0
"""The square does not fit in 5×5: the commonest slip in play."""
SPARE_DIE, SPARE_TILE = 2.0, 2.5
"""A piece that is no part of the square happens to lie on its grid."""
SECOND_DIE = 6.0
"""Two dice stand alone within the square."""
_WORTH_A_FAVOUR = 5.0
"""A state that costs less is tried wherever earlier views might speak for it."""
_WINDOW = 13.0
"""Readings that cost this much more than the best are dropped: two in a million."""
_BEAM, _MOST_VALUES = 60, 4
"""So many readings are kept at each cell, and so many states are tried for a clear half."""

Favour = Callable[[Placement, int, int], float]
"""What a tile in this place, with its halves in these states, costs beyond its evidence."""


@dataclass(frozen=True)
class Guess:
    """The state of each filled cell, and which of them pair up as tiles."""

    cost: float
    states: Mapping[Cell, int]
    pairs: tuple[Placement, ...]

    @property
    def values(self) -> dict[Cell, int]:
        return {cell: value_of(state) for cell, state in self.states.items()}

    @property
    def tiles(self) -> tuple[Laid, ...]:
        return tuple(
            Laid((pips_of(self.states[a]), pips_of(self.states[b])), (a, b)) for a, b in self.pairs
        )

    @property
    def has_die(self) -> bool:
        return any(state > ALONE for state in self.states.values())


class _Step(NamedTuple):
    cost: float
    states: tuple[tuple[Cell, int], ...]
    tile: Tile | None


def _steps(cell: Cell, evidence: Mapping[Cell, Evidence], favour: Favour | None) -> Iterator[_Step]:
    """What may begin at a cell, at a cost over that of each cell's own best state."""

    def halves(at: Cell) -> list[tuple[int, float]]:
        costs = evidence[at].costs[: ALONE + 1] - evidence[at].costs.min()
        costs[0] += BARE_BLANK
        count = _MOST_VALUES + 3 * (costs.min() > 0.2)
        if favour:
            count = max(count, (costs < _WORTH_A_FAVOUR).sum())
        likeliest = np.argsort(costs)[:count].tolist()
        return [(state, float(costs[state])) for state in likeliest if costs[state] < _WINDOW]

    costs = evidence[cell].costs - evidence[cell].costs.min()
    alone = costs[ALONE + 1 : EMPTY]
    yield _Step(min(costs[EMPTY], alone.min() + SPARE_DIE), (), None)
    for value in np.argsort(alone)[:3].tolist():
        yield _Step(alone[value], ((cell, ALONE + 1 + value),), None)
    for side, other in enumerate([(cell[0], cell[1] + 1), (cell[0] + 1, cell[1])]):
        if other in evidence:
            joint = float(evidence[cell].partners[side] + evidence[other].partners[side + 2])
            for (a, first), (b, second) in product(halves(cell), halves(other)):
                tile = low_first((pips_of(a), pips_of(b)))
                cost = joint + first + second + (favour((cell, other), a, b) if favour else 0)
                yield _Step(cost, ((cell, a), (other, b)), tile)


@lru_cache(maxsize=_BEAM)  # most rival readings differ only in their values
def _square_among(pairs: tuple[Placement, ...], dice: frozenset[Cell]) -> frozenset[Cell]:
    """The cells that make the square, without spare tiles that happen to lie on its grid."""
    cells = {*dice, *(cell for pair in pairs for cell in pair)}
    groups = joined_groups(cells)
    if len(groups) > 1 and not dice:
        # The starting cell may have been left empty, and may be all that joins the tiles.
        gaps = sorted({other for cell in cells for other in neighbours(cell)} - cells)
        bridged = (group - {gap} for gap in gaps for group in joined_groups(cells | {gap}))
        groups += [group for group in bridged if fits_square(group)]
    group = max(groups, key=lambda g: len(g) + 8 * bool(dice & g))
    if len(group) > SIDE * SIDE:
        for full in map(box_cells, sorted(group)):
            if full <= group and all((a in full) == (b in full) for a, b in pairs):
                return frozenset(full)
    return frozenset(group)


def _finished(guess: Guess) -> Guess:
    if not guess.states:
        return replace(guess, cost=guess.cost + NO_DIE)
    dice = frozenset(cell for cell, state in guess.states.items() if state > ALONE)
    kept = _square_among(guess.pairs, dice)
    spare = (len(guess.states) - len(kept)) / 2
    states = {cell: state for cell, state in guess.states.items() if cell in kept}
    extra = SPARE_TILE * spare + NO_DIE * (not dice & kept) + TOO_WIDE * (not fits_square(kept))
    return Guess(guess.cost + extra, states, tuple(pair for pair in guess.pairs if pair[0] in kept))


def guesses(
    evidence: Mapping[Cell, Evidence], sets: int = 1, favour: Favour | None = None
) -> list[Guess]:
    """The ways to read the cells, the best first."""
    beam: list[tuple[float, dict[Cell, int], tuple[Placement, ...], tuple[Tile, ...], int]]
    beam = [(0.0, {}, (), (), 0)]
    for cell in sorted(evidence):
        if all(cell in path[1] for path in beam):
            continue
        steps = sorted(_steps(cell, evidence, favour), key=lambda step: step.cost)
        grown, lowest = [], np.inf
        for path in beam:
            cost, states, pairs, used, dice = path
            if cell in states:
                grown.append(path)
                lowest = min(lowest, cost)
                continue
            for extra, filled, tile in steps:
                if cost + extra > lowest + _WINDOW:
                    break
                if not filled:
                    grown.append((cost + extra, states, pairs, used, dice))
                elif tile is None:
                    extra += SECOND_DIE * (dice > 0)
                    grown.append((cost + extra, states | dict(filled), pairs, used, dice + 1))
                elif filled[1][0] not in states:
                    extra += TILE_TWICE * (used.count(tile) >= sets)
                    laid = (*pairs, (cell, filled[1][0]))
                    grown.append((cost + extra, states | dict(filled), laid, (*used, tile), dice))
                else:
                    continue
                lowest = min(lowest, cost + extra)
        grown.sort(key=lambda path: path[0])
        beam = [path for path in grown[:_BEAM] if path[0] <= lowest + _WINDOW]
    return sorted((_finished(Guess(*path[:3])) for path in beam), key=lambda guess: guess.cost)
