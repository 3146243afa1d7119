"""Following Domingo."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from companion.following.marks import grey
from companion.following.sightings import Event, Sighting
from companion.following.square_changes import Change, change_between
from companion.following.square_drawn import Waiting, now_waiting
from companion.following.square_grid import Grid, grid_of, read_grid
from companion.following.square_memory import SquareMemory
from companion.following.square_opening import (
    has_dice_in_a_row,
    opening_grids,
    square_elsewhere,
    stands_alone,
    starting_squares,
)
from companion.following.square_stories import Story, loses_die, margin, question_about, stories
from companion.following.tracker import CLEAR, ENOUGH, hand_in_view, started, unchanged, unclear
from companion.reading.columns.reader import RIGHTWARDS
from companion.reading.results import Question, Reading
from companion.reading.square.evidence import ALONE, EMPTY, Evidence
from companion.reading.square.finding import (
    SeenSquare,
    lone_dice,
    tiles_beside,
)
from companion.reading.square.reader import corner_of, die_question, square_outlines, used_up
from companion.reading.square.search import Guess
from companion.rules import (
    Cell,
    Drawn,
    Position,
    Rules,
    Square,
    problems,
    say,
    tile_name,
)
from companion.rules.positions import TURNS
from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.lattice import Lattice
from companion.vision.pairing import tile_corners
from companion.vision.pyramid import Pyramid
from companion.vision.regions import SearchRegion, whole

_LOW_VIEW = 38
_MISFIT = 6.0
"""Evidence this strong against a new tile's cell means that it is not yet lying properly."""


class SquareTracker:
    def __init__(self, rules: Rules, sets: int, side: str | None) -> None:
        self.patches: Array = np.zeros((0, 2, 3))
        self.position: Square | None = None
        self._rules, self._sets = rules, sets
        self._rightwards = np.array(RIGHTWARDS[side or "bottom"], float)
        self._memory = SquareMemory(Guess(0, {}, ()))
        self._pool: list[Mapping[Cell, Evidence]] = []
        self._waiting: Waiting | None = None
        self._opening: Lattice | None = None
        self._spare_dice: Array = np.zeros((0, 2))

    @property
    def is_crowded(self) -> bool:
        return bool(len(self.patches) and np.median(affine.tilts(self.patches)) > _LOW_VIEW)

    @property
    def _last_drawn(self) -> Drawn | None:
        return self._waiting.drawn if self._waiting else None

    def adopt(self, position: Position) -> None:
        assert isinstance(position, Square)
        if position == self.position:
            return
        if position.drawn != self._last_drawn:
            self._waiting = Waiting.told(position.drawn) if position.drawn else None
        if self.position is None or replace(position, drawn=self.position.drawn) != self.position:
            self._memory = self._memory.told_anew(position)
        self.position, self._sets = position, position.sets

    def search_region(self, pyramid: Pyramid) -> SearchRegion:
        """All of the picture, as a drawn tile may lie anywhere."""
        return whole(pyramid, np.median(affine.spans(self.patches), 0))

    def forget_frames(self) -> None:
        self._pool.clear()
        self._opening = None

    def judge(self, detections: Detections, last: bool) -> Sighting:
        if self._memory.known.pairs:
            if grid := grid_of(self._memory, detections):
                return self._judge_on(grid, detections, last)
            return (
                hand_in_view()
                if detections.found.shows_hand
                else self._judge_lost(detections, last)
            )
        if len(self._memory.known.states) != 1:
            return self._start(detections, last)
        if grid := self._first_grid(detections):
            return self._judge_on(grid, detections, last)
        if seen := square_elsewhere(detections, self._sets, self._rightwards, self._spare_dice):
            if _is_close(seen) and not last:
                return unclear(last)
            event = Event("moved", say("Some moves were missed. The game goes on from the table."))
            return self._asking(self._taken_afresh(detections, seen, event, last), seen.guesses)
        return self._judge_die(detections, last)

    def _judge_lost(self, detections: Detections, last: bool) -> Sighting:
        """With the only tile taken back and the die moved, there is no grid left to find."""
        known = self._memory.known
        die = Guess(0, {cell: state for cell, state in known.states.items() if state > ALONE}, ())
        if not (last and len(known.pairs) == 1 and die.states):
            return unclear(last)
        change = change_between(known, die, self._rules, self._sets)
        alone = stands_alone(detections, *die.states.values()) and not has_dice_in_a_row(detections)
        if change is None or not alone:
            return unclear(last)
        self._memory = SquareMemory(die)
        sighting = self._judge_die(detections, last)
        return replace(sighting, event=change.event, steps=change.steps)

    def _stories(self, evidence: Mapping[Cell, Evidence], detections: Detections) -> list[Story]:
        waiting = self._waiting
        if waiting and waiting.lies_where_it_was(detections):
            waiting = None
        return stories(self._memory, evidence, waiting, self._rules, self._sets)

    def _first_grid(self, detections: Detections) -> Grid | None:
        """The grid on which tiles against the die explain most. Frames are pooled on that one."""
        if self._opening:
            return read_grid(self._memory, detections, self._opening, self._pool[0])
        best, found = 0.0, None
        for cost, grid in opening_grids(self._memory, detections, self._rightwards):
            guess = self._stories(grid[1], detections)[0].guess
            if guess.pairs and not loses_die(self._memory.known, guess):
                bare = sum(grid[1][cell].costs[EMPTY] for pair in guess.pairs for cell in pair)
                if (gain := bare - guess.cost - cost) > best:
                    best, found = gain, grid
        self._opening = found[0] if found else None
        return found

    def _judge_on(self, grid: Grid, detections: Detections, last: bool) -> Sighting:
        memory, plane, evidence = self._memory, grid[0].plane, self._pooled(grid[1])
        told = self._stories(evidence, detections)
        best, change = told[0]
        # A palm near the camera is as smooth as a table, so the tiles under it seem to be gone.
        if memory.known.states.keys() - best.states.keys() and detections.found.shows_hand:
            return hand_in_view()
        misfit = any(
            evidence[cell].costs[state] > _MISFIT or evidence[cell].hand > 0.5
            for cell, state in best.states.items()
            if cell not in memory.known.states
        )
        if misfit or not best.states or loses_die(memory.known, best):
            return unclear(last)
        if not last and margin(told) < (CLEAR if change else ENOUGH):
            return unclear(last)
        if change and change.event.kind == "illegal":
            return Sighting(change.event) if margin(told) >= ENOUGH / 2 else unclear(last)
        if change and margin([told[0], *(s for s in told if s.change is None)]) < ENOUGH:
            return unclear(last)
        memory.learn(best, evidence, plane, self._last_drawn)
        sighting = self._sighting(detections, SeenSquare(plane, evidence, [best]), change, last)
        return self._asking(sighting, [s.guess for s in told if s.is_legal] if change else [])

    def _pooled(self, evidence: dict[Cell, Evidence]) -> dict[Cell, Evidence]:
        self._pool.append(evidence)
        means = {c: np.mean([e[c].costs for e in self._pool if c in e], 0) for c in evidence}
        return {c: replace(evidence[c], costs=means[c]) for c in evidence}

    def _start(self, detections: Detections, last: bool) -> Sighting:
        if not (found := starting_squares(detections, self._sets, self._rightwards)):
            message = say("Roll a die and put it on the table in view, to start the square.")
            return Sighting(Event("waiting", message), settled=last)
        seen = found[0]
        if not last and _is_close(seen):
            return unclear(last)
        sighting = self._taken_afresh(detections, seen, started(), last)
        self._spare_dice = np.array([d.patches[0, :, 2] for d in found[1:]]).reshape(-1, 2)
        starts = dict.fromkeys(self._square(each.best) for each in found)
        if len(starts) > 1:
            return replace(sighting, questions=(die_question(list(starts)),))
        return self._asking(sighting, seen.guesses)

    def _judge_die(self, detections: Detections, last: bool) -> Sighting:
        """No tile lies against the starting die, which may still be moved or rolled again."""
        memory, found = self._memory, lone_dice(detections)
        if not found:
            return unclear(last)
        ((cell, state),) = memory.known.states.items()
        was = memory.plane.patches_at(np.array(cell[::-1])) if memory.plane else None

        def unlikeness(die: SeenSquare) -> float:
            moved = was is not None and np.abs(affine.within(was, die.patches[:, :, 2])).max() > 0.5
            return float(min(die.evidence[0, 0].costs[state], CLEAR) + 2 * moved)

        seen = min(found, key=unlikeness)
        costs = seen.evidence[0, 0].costs
        if costs[state] < 0.3:
            memory.told = frozenset()
        if memory.told or costs[state] < costs.min() + CLEAR:
            memory.plane = seen.plane.moved(origin=(-cell[1], -cell[0]))
            same = SeenSquare(memory.plane, {cell: seen.evidence[0, 0]}, [memory.known])
            return self._sighting(detections, same, None, last)
        if (_is_close(seen) and not last) or not stands_alone(detections, seen.best.states[0, 0]):
            return unclear(last)
        event = Event("moved", say("The values in the square were updated."))
        return self._asking(self._taken_afresh(detections, seen, event, last), seen.guesses)

    def _taken_afresh(
        self, detections: Detections, seen: SeenSquare, event: Event, last: bool
    ) -> Sighting:
        self._memory = SquareMemory(Guess(0, {}, ()))
        self._memory.learn(seen.best, seen.evidence, seen.plane, None)
        return self._sighting(detections, seen, Change(event, (self._square(seen.best),)), last)

    def _square(self, guess: Guess) -> Square:
        return Square.from_cells(guess.values, guess.tiles, None, self._sets)

    def _asking(self, sighting: Sighting, found: list[Guess]) -> Sighting:
        assert self.position is not None
        question: Question | None = question_about(self.position, found) if found else None
        return replace(sighting, questions=(question,) if question else ())

    def _sighting(
        self, detections: Detections, seen: SeenSquare, change: Change | None, last: bool
    ) -> Sighting:
        known, self._memory.picture = self._memory.known, grey(detections.pyramid)
        square = self._square(known)
        if change and self.position and len(square.cells) > len(self.position.cells):
            self._waiting = None
        beside = tiles_beside(detections, seen.patches) if len(known.pairs) < TURNS else []
        waiting, clear = now_waiting(
            self._waiting, detections, beside, used_up(known.tiles, self._sets)
        )
        event, steps = (change.event, change.steps) if change else (unchanged(), ())
        if waiting and (clear or last):
            if not change and waiting.drawn != self._last_drawn:
                name = tile_name(waiting.drawn.tile)
                event = Event("drawn", say("The {tile} was drawn.", tile=name))
            self._waiting = waiting
        self.position, self.patches = replace(square, drawn=self._last_drawn), seen.patches
        reading = Reading(
            self.position,
            problems(self.position, self._rules),
            outlines=square_outlines(
                detections, seen.plane, corner_of(known.states), square, self._rules
            ),
            drawn_outline=detections.outline(tile_corners(beside[0].halves.patches))
            if len(beside) == 1
            else None,
        )
        steps = (*steps[:-1], self.position) if steps else ()
        return Sighting(event, reading, steps, settled=clear or last)


def _is_close(seen: SeenSquare) -> bool:
    return any(rival.cost < seen.best.cost + CLEAR for rival in seen.guesses[1:2])
