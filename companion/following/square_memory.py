"""The square as it has been seen so far, on a grid that stays put while the square grows."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from companion.reading.square.evidence import (
    ALONE,
    EMPTY,
    ON_BLANK,
    STATES,
    Evidence,
    pips_of,
)
from companion.reading.square.search import Guess
from companion.rules import Cell, Drawn, Placement, Square
from companion.rules.tilings import possible_squares
from companion.vision import classes
from companion.vision.affine import Array
from companion.vision.lattice import HALF_SIDE
from companion.vision.plane import Plane

_MOST_TRUST, _LEAST_TRUST, _GONE, _REPAIRED = 13.0, 4.0, 3.0, 4.0
_SEEN_DRAWN, _DIE_TURNED, _TURNED_ROUND, _SWAPPED = 20.0, 8.0, 6.0, 11.0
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
    picture: Array | None = None
    """The last view in grey, by which a bump is measured."""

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

    def told_anew(self, square: Square) -> "SquareMemory":
        """The player's word for the square, on this memory's grid where the two overlap most."""
        told, mine = self.told_as(square), self.known.values
        shifts = Counter[Cell]()
        for (here, value), (there, other) in product(told.known.values.items(), mine.items()):
            shifts[there[0] - here[0], there[1] - here[1]] += 1 + (value == other)
        if self.plane is None or not shifts:
            return told
        down, right = shifts.most_common(1)[0][0]
        return replace(told, plane=self.plane.moved(origin=(right, down)), picture=self.picture)

    def _prior(self, cell: Cell) -> Array:
        state = self.known.states[cell]
        trust = self.trust.get(cell, np.full(STATES, _MOST_TRUST)).clip(_LEAST_TRUST, _MOST_TRUST)
        if cell in self.vouched:
            trust[pips_of(state) != _PIPS] = _SEEN_DRAWN
        if state > ON_BLANK and cell not in self.told:
            first = (ALONE if state > ALONE else ON_BLANK) + 1
            trust[first : first + 6] = trust[first : first + 6].clip(max=_DIE_TURNED)
        trust[state], trust[EMPTY] = 0, _GONE
        if state == 0:
            trust[ON_BLANK + 1 : ALONE + 1] = 0
        return np.asarray(trust)

    def refund(self, at: Placement, first: int, second: int) -> float:
        """A known tile that is turned round, or swapped for another, changes both cells at once."""
        was = tuple(self.known.states[cell] for cell in at)
        if pips_of(first) == pips_of(was[0]) or pips_of(second) == pips_of(was[1]):
            return 0
        cost = _TURNED_ROUND if (second, first) == was else _SWAPPED
        return min(0, cost - self._prior(at[0])[first] - self._prior(at[1])[second])

    def with_prior(self, cell: Cell, seen: Evidence) -> Evidence:
        if (state := self.known.states.get(cell)) is None:
            return seen
        costs, partners = seen.costs.copy(), seen.partners.copy()
        # A die may be taken off to be rolled again, and its value stays with the cell.
        if state > ON_BLANK:
            costs[state] = min(costs[state], costs[EMPTY if state > ALONE else 0])
        if cell in self.told:
            costs[state] = costs[:EMPTY].min() if state <= ALONE else 0
        for pair in self.known.pairs:
            if cell in pair:
                row, column = np.subtract(pair[pair.index(cell) - 1], cell).tolist()
                partners += _REPAIRED
                partners[classes.SIDES.index((column, row))] = 0
        return replace(seen, costs=costs + self._prior(cell), partners=partners)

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
            trust[cell] = np.maximum(before, costs - costs[state])
        # Once the picture agrees with what the player told, it may be believed again.
        self.told -= {c for c, state in guess.states.items() if evidence[c].costs[state] < 0.3}
        self.vouched = (self.vouched | vouched) & frozenset(guess.states)
        pairs = dict.fromkeys([*(p for p in self.known.pairs if p in guess.pairs), *guess.pairs])
        self.known, self.trust, self.plane = replace(guess, pairs=tuple(pairs)), trust, plane
        if halves := [cell for pair in pairs for cell in pair]:
            patches = np.array([evidence[cell].patch for cell in halves])
            self.plane = Plane.through(np.array(halves, float)[:, ::-1], patches, HALF_SIDE)
