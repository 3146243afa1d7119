"""The square as it has been seen so far, on a grid that stays put while the square grows."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from companion.following.hypothesis import MISREAD, TAKE_BACK, WAS_DOUBTED, WAS_MISREAD
from companion.following.record import Record
from companion.reading.square.evidence import (
    ALONE,
    DIE_SIDE,
    EMPTY,
    ON_BLANK,
    STATES,
    SUNK,
    Evidence,
    pips_of,
    value_of,
)
from companion.reading.square.search import Guess
from companion.rules import Cell, Laid, Placement, Square
from companion.rules.tilings import possible_squares
from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.lattice import HALF_SIDE
from companion.vision.plane import Plane

_LEAST_TRUST, _MOST_TRUST = 3.0, 13.0
"""Bounds on what the camera's earlier views of a cell can say against another state."""
_SEEN_DRAWN = 20.0
"""The cost of other pips on a tile that was seen twice: when it was drawn, and when it was laid."""
_DIE_TURNED = 8.0
"""The cost of a die's being knocked over or rolled again."""
_PAIRED_OTHERWISE = 4.0
"""For each of its halves, the cost of a known tile being parts of two."""
_TURNED_ROUND, _SWAPPED = 6.0, 9.0
"""The cost of a laid tile being turned round, and of its being exchanged for another."""
_ROUGH = 0.1
"""The weight in fitting the grid of a die, or of a half by one, against that of a clear half."""
_PIPS = np.array([pips_of(state) for state in range(STATES)])
_VALUES = np.array([*map(value_of, range(EMPTY)), -1])
"""The value that each state gives its cell. An empty cell has -1."""


def _states_of(value: int | str | None) -> Array:
    return np.asarray((-1 if value is None else value) == _VALUES)


def _aim(seen: Evidence, state: int) -> float:
    """A half's weight in fitting the grid. Under or behind a die, its outline is a guess."""
    return 1.0 if state <= ON_BLANK and seen.hidden < 0.5 and seen.costs[state] < 1 else _ROUGH


def _die_on(plane: Plane, cell: Cell, detections: Detections) -> Array:
    """The cell's patch, moved onto the die that stands there, or no patch if none is found."""
    tops, chances, feet = detections.dice
    patch = plane.patches_at(np.array(cell[::-1]), HALF_SIDE)
    middles = (feet + SUNK / DIE_SIDE * (tops.centres - feet))[chances > 0.5]
    near = middles[np.abs(affine.within(patch, middles)[0]).max(-1) < 0.5][:1]
    # Along the way up, a die's height is easily taken for distance, so only the rest is heeded.
    up, ways = affine.upwards(patch), near - patch[0, :, 2]
    ways = ways - np.outer(ways @ up, up) / (up @ up + 1)
    return np.array([patch[0] + np.c_[np.zeros((2, 2)), way] for way in ways]).reshape(-1, 2, 3)


@dataclass
class SquareMemory:
    """`corner` is the cell of this grid at which the record's grid begins."""

    square: Square = field(default_factory=lambda: Square(()))
    corner: Cell = (0, 0)
    known: Guess = field(default_factory=lambda: Guess(0, {}, ()))
    plane: Plane | None = None
    trust: dict[Cell, Array] = field(default_factory=dict)
    """For each cell that the camera has seen, what each other state would cost by those views."""
    picture: Array | None = None
    """The last view in grey, by which a bump is measured."""

    def on_grid(self, place: Cell) -> Cell:
        return place[0] + self.corner[0], place[1] + self.corner[1]

    def in_record(self, cell: Cell) -> Cell:
        return cell[0] - self.corner[0], cell[1] - self.corner[1]

    @property
    def tiles(self) -> list[Laid]:
        """The record's tiles on this grid, in the order in which they were laid."""
        laid = self.square.tiles or ()
        return [Laid(t.tile, (self.on_grid(t.at[0]), self.on_grid(t.at[1]))) for t in laid]

    @property
    def start(self) -> Cell | None:
        return self.square.start and self.on_grid(self.square.start)

    def hold(self, square: Square, corner: Cell | None = None) -> None:
        """Take a square as the known one. Without `corner`, it goes where it overlaps the most."""
        square = replace(next(iter(possible_squares(square)), square), drawn=None)
        if corner is None and square == self.square:
            return
        shifts = Counter[Cell]()
        for (here, value), (there, other) in product(
            square.cells.items(), self.known.values.items()
        ):
            shifts[there[0] - here[0], there[1] - here[1]] += 1 + (value == other)
        self.square, self.corner = (
            square,
            corner or max(shifts, key=shifts.__getitem__, default=(0, 0)),
        )
        pips = {cell: n for t in self.tiles for cell, n in zip(t.at, t.tile, strict=True)}
        cells = {self.on_grid(place): value for place, value in square.cells.items()}
        states = {
            cell: pips[cell] or (value and ON_BLANK + value) if cell in pips else ALONE + value
            for cell, value in cells.items()
            if value or cell in pips
        }
        self.trust = {
            c: t for c, t in self.trust.items() if states.get(c) == self.known.states.get(c)
        }
        self.known = Guess(0, states, tuple((min(t.at), max(t.at)) for t in self.tiles))

    def prior(self, cell: Cell, record: Record) -> Array:
        """What each state of a known cell costs before this view."""
        state, place = self.known.states[cell], self.in_record(cell)
        trust = self.trust.get(cell, np.full(STATES, WAS_MISREAD)).copy()
        if cell not in self.trust:
            doubts = [doubt for doubt in record.doubts if doubt.at == place]
            if doubts and self.known.pairs:
                trust[:] = _LEAST_TRUST  # so that a photo from another side settles a hidden cell
            for candidate in (each for doubt in doubts for each in doubt.candidates):
                trust[_states_of(candidate)] = WAS_DOUBTED
            trust[_states_of(value_of(state))] = _LEAST_TRUST  # a die on a blank, or its own pips
        if state > ON_BLANK:
            dice = slice(ALONE + 1, EMPTY) if state > ALONE else slice(ON_BLANK + 1, ALONE + 1)
            trust[dice] = trust[dice].clip(max=_DIE_TURNED)
        if any(fix.at == place and fix.seen for fix in record.fixes):
            trust[:] = _SEEN_DRAWN
        trust[state], trust[EMPTY] = 0, min(trust[EMPTY], TAKE_BACK)
        if state == 0:
            trust[ON_BLANK + 1 : ALONE + 1] = 0
        return trust

    def refund(self, at: Placement, first: int, second: int, priors: Mapping[Cell, Array]) -> float:
        """A known tile that is turned round, or swapped for another, changes both cells at once."""
        was = tuple(self.known.states[cell] for cell in at)
        if pips_of(first) == pips_of(was[0]) or pips_of(second) == pips_of(was[1]):
            return 0
        cost = _TURNED_ROUND if (second, first) == was else _SWAPPED
        return min(0, cost - priors[at[0]][first] - priors[at[1]][second])

    def allowed_for(self, cell: Cell, seen: Evidence, record: Record) -> Evidence:
        """A cell's evidence, less what a misreading or a die taken off would explain."""
        costs, place = seen.costs.copy(), self.in_record(cell)
        state = self.known.states.get(cell, EMPTY)
        for fix in record.fixes:
            if fix.at == place and fix.true == (None if state == EMPTY else value_of(state)):
                costs[state] = min(costs[state], costs[_states_of(fix.seen)].min(initial=np.inf))
        if state == EMPTY:
            return replace(seen, costs=costs)
        # A die may be taken off to be rolled again, and its value stays with the cell.
        if state > ON_BLANK:
            costs[state] = min(costs[state], costs[EMPTY if state > ALONE else 0])
        if cell not in self.trust:
            costs[state] = min(costs[state], costs[:EMPTY].min() + MISREAD)
        partners = seen.partners.copy()
        is_doubted = any(d.pair and place in d.pair for d in record.doubts)
        for pair in () if is_doubted else self.known.pairs:
            if cell in pair:
                row, column = np.subtract(pair[pair.index(cell) - 1], cell).tolist()
                partners += _PAIRED_OTHERWISE
                partners[classes.SIDES.index((column, row))] = 0
        return replace(seen, costs=costs, partners=partners)

    def learn(
        self,
        evidence: Mapping[Cell, Evidence],
        plane: Plane,
        vouched: set[Cell],
        told: Mapping[Cell, Array],
        detections: Detections,
    ) -> None:
        """Add a view of the square that is now held. `vouched` is a tile that was seen drawn."""
        for cell, state in self.known.states.items():
            if cell not in evidence:
                continue
            before = self.trust.get(cell, told.get(cell, np.zeros(STATES)))
            now = (evidence[cell].costs - evidence[cell].costs[state]).clip(max=_MOST_TRUST)
            self.trust[cell] = np.maximum(before, now).clip(min=_LEAST_TRUST)
            if cell in vouched:
                self.trust[cell][pips_of(state) != _PIPS] = _SEEN_DRAWN
        self.plane = plane
        if halves := [cell for pair in self.known.pairs for cell in pair]:
            patches = np.array([evidence[cell].patch for cell in halves])
            weights = [_aim(evidence[cell], self.known.states[cell]) for cell in halves]
            if self.start and len(die := _die_on(plane, self.start, detections)):
                halves, patches = [*halves, self.start], np.concatenate([patches, die])
                weights.append(_ROUGH)
            points, size = np.array(halves, float)[:, ::-1], detections.pyramid.size
            self.plane = Plane.through(points, patches, HALF_SIDE, np.array(weights), size)
