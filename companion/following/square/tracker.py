"""Following a square."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from companion.following.bare_table import BareTable
from companion.following.hypothesis import (
    CAMERA,
    ILLEGAL,
    MISREAD,
    Hypothesis,
    Pace,
    Sight,
    Tracker,
)
from companion.following.looks import grey
from companion.following.record import Record
from companion.following.square.bare_start import likeliest_start, start_doubt
from companion.following.square.drawn import DrawnTile
from companion.following.square.grid import Grid, grid_of
from companion.following.square.memory import SquareMemory
from companion.following.square.moves import Change, change_to
from companion.following.square.opening import die_grids, opening_grids, square_elsewhere
from companion.reading.results import RIGHTWARDS, Doubt, Reading
from companion.reading.square.evidence import ALONE, EMPTY, STATES, Evidence
from companion.reading.square.finding import AWAITED_DIE, NO_STOCK, lone_dice
from companion.reading.square.reader import cell_doubt, corner_of, square_outlines
from companion.reading.square.search import Guess, guesses
from companion.rules import (
    Cell,
    Mend,
    Place,
    Placement,
    Position,
    Square,
    TakeBack,
    as_square,
    low_first,
    say,
)
from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.pyramid import Pyramid
from companion.vision.regions import SearchRegion, whole

_TWO_THINGS_AT_ONCE = 3.0
"""The cost of a camera seeing a cell change as a tile is laid, which more often shades it."""
_LOST_DIE = 6.0
"""The cost of the starting die being in another cell than was thought."""
_STAYED = 1.5
"""Under this cost, the starting die is seen where it was."""
_FINALISTS = 10
"""Readings of a grid that are turned into moves."""
_NOT_LYING_THERE = 6.0
"""Evidence this strong against a new tile's cell means that it is not yet lying properly."""
_MOST_UNEXPLAINED = 2.4 * MISREAD
"""A view that misreads more than two known cells is not of this square as it is known."""
_BEYOND_DOUBT = 0.03
"""A cell that costs less than this confirms the record."""
_BUMPED = 0.15
"""Cells by which the square has moved in the picture, when that is more than noise."""
_LOW_VIEW = 38
"""Degrees from straight down, from which dice stand in front of cells."""


@dataclass(frozen=True)
class _View:
    grid: Grid
    guess: Guess
    change: Change


class SquareTracker(Tracker):
    invitation = say("Roll a die and put it on the table in view, to start the square.")

    def __init__(self, side: str | None) -> None:
        self.patches: Array = np.zeros((0, 2, 3))
        self._rightwards = np.array(RIGHTWARDS[side or "bottom"], float)
        self._memory, self._drawn, self._bare = SquareMemory(), DrawnTile(), BareTable()
        self._spare_dice: Array = np.zeros((0, 2))

    @property
    def is_crowded(self) -> bool:
        return bool(len(self.patches) and np.median(affine.tilts(self.patches)) > _LOW_VIEW)

    def can_start(self, reading: Reading) -> bool:
        """A few tiles with no die among them are more likely the stock than a square."""
        cells = len(reading.position.contents)
        return cells % 2 == 1 or cells >= 2 * NO_STOCK

    def search_region(self, pyramid: Pyramid) -> SearchRegion:
        """All of the picture, as a drawn tile may lie anywhere."""
        return whole(pyramid, np.median(affine.spans(self.patches), 0))

    def propose(self, detections: Detections, record: Record, pace: Pace) -> list[Hypothesis]:
        if record.is_blank:
            return self._starts(detections, record) if pace is CAMERA else []
        grids = (
            (cost, self._with_changes(grid, detections))
            for cost, grid in self._grids(detections, record, pace)
        )
        as_drawn = self._drawn.costs(detections, record)
        accounts = self.weigh(grids, record, pace, as_drawn)
        stands = any(each.view.guess.has_die and each.cost < _STAYED for each in accounts)
        if stands and not self._memory.known.pairs:
            # While the die stands, one tile near it is not laid against a start that has none.
            accounts = [each for each in accounts if len(each.view.guess.states) != 2]
        if as_drawn is None or pace is not CAMERA:
            return accounts
        # The drawn tile has left its place, so one look that finds it nowhere is not believed.
        return [each if each.moves else replace(each, is_plain=False) for each in accounts]

    def _starts(self, detections: Detections, record: Record) -> list[Hypothesis]:
        """A die that is too faint for a photo will do for a camera, which has asked for one."""
        if len(dice := lone_dice(detections, AWAITED_DIE)) != 1 or detections.found.shows_hand:
            return []
        begun = replace(
            record, position=Square.from_cells(dice[0].best.values, (), None, record.sets)
        )
        grids = self._grids(detections, begun, CAMERA)
        accounts = self.weigh(grids, begun, CAMERA, None)
        return [
            replace(each, moves=(Mend(each.end, afresh=True),))
            for each in accounts
            if not as_square(each.end).tiles
        ]

    def _with_changes(self, grid: Grid, detections: Detections) -> Grid:
        """The grid, with what a change or the lack of one says of the cells not yet filled."""
        lattice, cells = grid[0], dict(grid[1])
        patches = np.array([seen.patch for seen in cells.values()])
        leanings = self._bare.leanings(detections.pyramid, patches)
        for (cell, seen), leaning in zip(grid[1].items(), leanings, strict=True):
            if cell not in self._memory.known.states and seen.hidden <= 0.5:
                costs = seen.costs + leaning * (np.arange(STATES) == EMPTY)
                cells[cell] = replace(seen, costs=costs - costs.min() + seen.costs.min())
        return lattice, cells

    def weigh(
        self,
        grids: Iterable[tuple[float, Grid]],
        record: Record,
        pace: Pace,
        as_drawn: Array | None,
    ) -> list[Hypothesis]:
        """The accounts of these grids, the best first. `as_drawn` favours the drawn tile."""
        self._memory.hold(as_square(record.position))
        found: dict[Position, Hypothesis] = {}
        for cost, grid in grids:
            for account in self._accounts(record, pace, grid, cost, as_drawn):
                if account.end not in found or account.cost < found[account.end].cost:
                    found[account.end] = account
        return sorted(found.values(), key=lambda account: account.cost)

    def _grids(
        self, detections: Detections, record: Record, pace: Pace
    ) -> Iterator[tuple[float, Grid]]:
        """The ways in which the known square's grid may lie in a picture, each with its cost."""
        memory = self._memory
        if memory.known.pairs and (grid := grid_of(memory, detections)):
            yield 0, grid
        elif not memory.known.pairs:
            held = list(opening_grids(memory, detections, self._rightwards)) if memory.plane else []
            yield from held
            yield from die_grids(memory, detections, pace is CAMERA)
            spare = self._spare_dice if memory.plane else None
            if not held:
                yield from square_elsewhere(
                    memory, detections, record.sets, self._rightwards, spare
                )
        elif len(memory.known.pairs) == 1 and pace is CAMERA:
            # With the only tile taken back and the die moved, there is no grid left to find.
            yield from die_grids(memory, detections, is_camera=True, alone=True)

    def _accounts(
        self, record: Record, pace: Pace, grid: Grid, base: float, as_drawn: Array | None
    ) -> Iterator[Hypothesis]:
        memory, known = self._memory, self._memory.known
        priors = {cell: memory.prior(cell, record) for cell in known.states}
        evidence = {c: memory.allowed_for(c, seen, record) for c, seen in grid[1].items()}

        def favour(at: Placement, first: int, second: int) -> float:
            if at in known.pairs:
                return memory.refund(at, first, second, priors)
            return pace.first + (0 if as_drawn is None else float(as_drawn[first, second]))

        weighed = {c: replace(e, costs=e.costs + priors.get(c, 0)) for c, e in evidence.items()}
        # The search counts from each cell's best state, which another grid's cells do not share.
        floor = sum(float(each.costs.min()) for c, each in weighed.items() if c in priors)
        found = [
            (g.cost + _surprise(known, g, pace), g) for g in guesses(weighed, record.sets, favour)
        ]
        for cost, guess in sorted(found, key=lambda each: each[0])[:_FINALISTS]:
            if (change := change_to(guess, memory, record)) is None:
                continue
            new = [evidence[cell].costs for laid in change.new for cell in laid.at]
            if not known.pairs:
                cost += floor - sum(costs[EMPTY] - costs.min() for costs in new)
            objection = change.objection
            if pace is not CAMERA and _is_lifted(change):
                # One photo cannot tell a tile that was lifted from one that is covered.
                objection = say("A tile is missing from the picture. Was it taken back?")
            cost += base + ILLEGAL * bool(change.objection)
            shape = frozenset(guess.pairs), frozenset(guess.states), change.end.start
            explains = _explains(evidence, known, guess, bool(change.objection))
            plain = all(costs[EMPTY] > MISREAD for costs in new) and not _is_lifted(change)
            view = _View(grid, guess, change)
            yield Hypothesis(
                cost, explains, change.moves, change.end, shape, objection, plain, view
            )

    def sight(self, detections: Detections, record: Record, account: Hypothesis) -> Sight:
        view: _View = account.view
        (lattice, evidence), states, (top, left) = view.grid, view.guess.states, view.change.corner
        end = view.change.end
        confirmed = frozenset(
            (cell[0] - top, cell[1] - left)
            for cell, seen in evidence.items()
            if seen.costs[states.get(cell, EMPTY)] < _BEYOND_DOUBT and seen.hidden < 0.5
        )
        wanted = {*states, *self._memory.known.states} & evidence.keys()
        is_cut_off = bool(
            detections.beyond_edge(np.array([evidence[c].patch for c in wanted])).any()
        )
        outlines = square_outlines(detections, lattice.plane, (top, left), end, record.rules)
        sight = Sight(outlines, confirmed, is_cut_off)
        if view.change.start_is_guessed and end.start:
            sight = replace(
                sight, doubts=(start_doubt(end.start),), confirmed=confirmed - {end.start}
            )
        patches = np.array([evidence[cell].patch for cell in states])
        return self._drawn.beside(detections, record, view.change, patches, sight)

    def remember(self, detections: Detections, record: Record, account: Hypothesis) -> None:
        view: _View = account.view
        memory, (lattice, evidence) = self._memory, view.grid
        if memory.plane is None:
            dice = np.array([die.patches[0, :, 2] for die in lone_dice(detections)])
            self._spare_dice = dice.reshape(-1, 2)
        told = {
            c: memory.prior(c, record)
            for c, s in memory.known.states.items()
            if view.guess.states.get(c) == s and (record.moves or record.fixes)
        }
        expected = {low_first(drawn.tile) for drawn in record.held[:1]}
        vouched = {c for t in view.change.new if low_first(t.tile) in expected for c in t.at}
        memory.hold(view.change.end, view.change.corner)
        memory.learn(evidence, lattice.plane, vouched, told, detections)
        memory.picture = grey(detections.pyramid)
        before, self.patches = (
            self.patches,
            np.array([evidence[c].patch for c in view.guess.states]),
        )
        self._bare.keep(detections.pyramid, len(before) > 1 and _has_moved(before, self.patches))

    def doubt(self, position: Position, place: Place, others: Sequence[str | None]) -> Doubt:
        candidates = tuple(None if other is None else int(other) for other in others)
        return cell_doubt(place, int(position.contents[place]), candidates)

    def as_it_is(self, record: Record, reading: Reading) -> tuple[Reading, bool]:
        square, known = as_square(reading.position), as_square(record.position)
        if not record.draws:
            reading = replace(reading, position=(square := replace(square, drawn=None)))
        if not record.draws or not square.start:
            # Stock beside the square, or a start with no die, is to be expected here.
            useful = (d for d in reading.doubts if d.at or d.message in reading.retake)
            reading = replace(reading, doubts=tuple(useful))
        if len(square.cells) == 2 * len(square.tiles or ()):
            value = known.cells[known.start] if known.start and not known.tiles else 0
            reading = _with_bare_start(reading, square, value, record)
        return reading, _overlap(known, square) > 0.6 * len(known.cells)


def _has_moved(before: Array, now: Array) -> bool:
    """Whether most cells lie elsewhere in the picture, as after a bump."""
    return bool(np.median(np.abs(affine.within(before, now[:, :, 2])).max(-1).min(1)) > _BUMPED)


def _is_lifted(change: Change) -> bool:
    return bool(change.moves) and isinstance(change.moves[-1], TakeBack)


def _surprise(known: Guess, now: Guess, pace: Pace) -> float:
    """What a reading costs beyond its cells and its first new tile."""
    altered = any(state and now.states.get(c) != state for c, state in known.states.items())
    added = sum(not known.states.keys() & set(pair) for pair in now.pairs)
    lost_die = any(s > ALONE >= now.states.get(cell, 0) for cell, s in known.states.items())
    further = max(added - 1, 0) * (pace.further - pace.first)
    return (
        further
        + _TWO_THINGS_AT_ONCE * (added and altered and pace is CAMERA)
        + _LOST_DIE * lost_die
    )


def _explains(
    evidence: Mapping[Cell, Evidence], known: Guess, now: Guess, is_illegal: bool
) -> bool:
    def unexplained(cell: Cell) -> float:
        costs = evidence[cell].costs
        return float(costs[now.states.get(cell, EMPTY)] - costs.min())

    new = now.states.keys() - known.states.keys()
    if any(unexplained(cell) > _NOT_LYING_THERE or evidence[cell].hand > 0.5 for cell in new):
        return False
    # A player is blamed only for a tile that is plainly there.
    if is_illegal and any(evidence[cell].costs[EMPTY] < MISREAD / 2 for cell in new):
        return False
    old = known.states.keys() & evidence.keys()
    return sum(min(unexplained(cell), MISREAD) for cell in old) < _MOST_UNEXPLAINED


def _with_bare_start(reading: Reading, square: Square, value: int, record: Record) -> Reading:
    """A starting cell without a die shows in no picture, so it is put into the likeliest gap."""
    gap, is_guess = likeliest_start(square.cells, square.tiles or (), record.rules)
    cells = square.cells | {gap: value}
    top, left = corner_of(cells)

    def moved(place: Place) -> Place:
        return place[0] - top, place[1] - left

    position = Square.from_cells(cells, square.tiles, square.drawn, square.sets)
    doubts = [d for d in reading.doubts if d.at != gap] + [start_doubt(gap)] * is_guess
    return replace(
        reading,
        position=position,
        problems=record.game.problems(position, record.rules),
        doubts=tuple(doubt.moved(moved) for doubt in doubts),
        outlines={moved(place): outline for place, outline in reading.outlines.items()},
    )


def _overlap(known: Square, seen: Square) -> int:
    """The most cells on which two squares agree, with the second turned and moved any way."""
    cells, votes = seen.cells, dict[tuple[int, int, int], int]()
    for turn in range(4):
        cells = {(column, -row): value for (row, column), value in cells.items()}
        for (row, column), value in known.cells.items():
            for shift in ((turn, row - r, column - c) for (r, c), v in cells.items() if v == value):
                votes[shift] = votes.get(shift, 0) + 1
    return max(votes.values(), default=0)
