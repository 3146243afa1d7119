"""The square as it has been seen so far, on a grid that stays put while the square grows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from companion.reading.square_evidence import (
    ALONE,
    EMPTY,
    ON_BLANK,
    STATES,
    Evidence,
    evidence_of,
    pips_of,
)
from companion.reading.square_finding import promising_lattices
from companion.reading.square_search import Guess
from companion.rules import Cell, Drawn, Square
from companion.rules.tilings import possible_squares
from companion.vision import classes
from companion.vision.frames import Array
from companion.vision.lattice import Lattice
from companion.vision.plane import Plane
from companion.vision.survey import Survey

_MOST_TRUST, _LEAST_TRUST, _GONE, _REPAIRED = 13.0, 3.0, 3.0, 4.0
_SEEN_DRAWN = 20.0
_PIPS = np.array([pips_of(state) for state in range(STATES)])


@dataclass
class SquareMemory:
    """`trust` holds, for each cell, what each other state would cost by the earlier views."""

    known: Guess
    plane: Plane | None = None
    trust: dict[Cell, Array] = field(default_factory=dict)
    told: frozenset[Cell] = frozenset()
    vouched: frozenset[Cell] = frozenset()
    """The cells of tiles that were seen drawn, whose pips no later view can make others."""

    @classmethod
    def told_as(cls, square: Square) -> "SquareMemory":
        square = next(iter(possible_squares(square)), square) if square.tiles is None else square
        pips = {
            c: n for laid in square.tiles or () for c, n in zip(laid.at, laid.tile, strict=True)
        }
        states = {
            cell: pips[cell] or (value and ON_BLANK + value) if cell in pips else ALONE + value
            for cell, value in square.cells.items()
            if value or cell in pips
        }
        pairs = tuple((min(laid.at), max(laid.at)) for laid in square.tiles or ())
        return cls(Guess(0, states, pairs), told=frozenset(c for c in states if states[c]))

    def with_prior(self, cell: Cell, seen: Evidence) -> Evidence:
        if (state := self.known.states.get(cell)) is None:
            return seen
        costs, partners = seen.costs.copy(), seen.partners.copy()
        # A die may be taken off to be rolled again, and its value stays with the cell.
        if state > ON_BLANK:
            costs[state] = min(costs[state], costs[EMPTY if state > ALONE else 0])
        if cell in self.told:
            costs[state] = costs[:EMPTY].min() if state <= ALONE else 0
        trust = self.trust.get(cell, np.full(STATES, _MOST_TRUST)).clip(_LEAST_TRUST, _MOST_TRUST)
        if cell in self.vouched:
            trust[pips_of(state) != _PIPS] = _SEEN_DRAWN
        trust[state], trust[EMPTY] = 0, _GONE
        if state == 0:
            trust[ON_BLANK + 1 : ALONE + 1] = 0
        for pair in self.known.pairs:
            if cell in pair:
                row, column = np.subtract(pair[pair.index(cell) - 1], cell).tolist()
                partners += _REPAIRED
                partners[classes.SIDES.index((column, row))] = 0
        return replace(seen, costs=costs + trust, partners=partners)

    def learn(
        self, guess: Guess, evidence: Mapping[Cell, Evidence], plane: Plane, drawn: Drawn | None
    ) -> None:
        """Take a guess as the truth. Tiles stay in the order in which they came."""
        trust = {}
        vouched = {
            c for t in guess.tiles if drawn and sorted(t.tile) == sorted(drawn.tile) for c in t.at
        }
        for cell, state in guess.states.items():
            same = self.known.states.get(cell) == state
            before = self.trust.get(cell, np.zeros(STATES)) if same else np.zeros(STATES)
            costs = evidence[cell].costs
            trust[cell] = (before + 0.6 * (costs - costs[state])).clip(0, _MOST_TRUST)
        self.vouched = (self.vouched | vouched) & frozenset(guess.states)
        pairs = dict.fromkeys([*(p for p in self.known.pairs if p in guess.pairs), *guess.pairs])
        self.known, self.trust, self.plane = replace(guess, pairs=tuple(pairs)), trust, plane

    def locate(self, survey: Survey) -> Lattice | None:
        """The lattice on which the known tiles lie, in this memory's rows and columns."""
        best, found = 0.3 * len(self.known.pairs), None
        costs = np.array([seen.costs for seen in evidence_of(survey, survey.halves)])
        for lattice in promising_lattices(survey):
            for quarters in range(4):
                score, moved = self._best_shift(_turned(lattice, quarters), costs)
                if score > best:
                    best, found = score, moved
        return found

    def _best_shift(self, lattice: Lattice, costs: Array) -> tuple[float, Lattice]:
        halves = {cell: self.known.states[cell] for pair in self.known.pairs for cell in pair}
        middle = np.mean(list(halves), 0)[::-1]
        was, turn = None, 0.0
        if self.plane is not None:
            places, quarters, _ = lattice.plane.align(self.plane.frames_at(middle))
            was, turn = places[0], 4.0 * bool(quarters[0])
        fits: dict[tuple[int | None, int], float] = {
            (member, state): max(
                -2.0, 3 - min(costs[member, state], costs[member, state * (state <= ON_BLANK)])
            )
            for member, state in product(lattice.members.values(), set(halves.values()))
        }
        scores = {}
        for down, right in {
            (r - row, c - column) for r, c in lattice.members for row, column in halves
        }:
            members = (
                (lattice.members.get((r + down, c + right)), s) for (r, c), s in halves.items()
            )
            slid = (
                0.0
                if was is None
                else min(float(np.abs(np.add(middle, (right, down)) - was).max()), 2)
            )
            scores[down, right] = sum(fits.get(pair, -0.5) for pair in members) - slid - turn
        down, right = max(scores, key=scores.__getitem__)
        members_now = {(r - down, c - right): k for (r, c), k in lattice.members.items()}
        return scores[down, right], Lattice(lattice.plane.moved(origin=(right, down)), members_now)


def _turned(lattice: Lattice, quarters: int) -> Lattice:
    members = lattice.members
    for _ in range(quarters):
        members = {(-column, row): k for (row, column), k in members.items()}
    return Lattice(lattice.plane.moved(quarters), members)
