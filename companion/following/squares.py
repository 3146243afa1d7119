"""Following Domingo."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from companion.following.sightings import Event, Sighting
from companion.following.square_changes import Change, change_between
from companion.following.square_memory import SquareMemory
from companion.following.tracker import CLEAR, ENOUGH, hand_in_view, started, unchanged, unclear
from companion.reading.results import Question, Reading
from companion.reading.square_evidence import ALONE, ON_BLANK, Evidence, square_evidence
from companion.reading.square_finding import SeenSquare, drawn_as, find_squares, tiles_beside
from companion.reading.square_search import Guess, guesses
from companion.reading.squares import corner_of, die_question, square_outlines, used_up
from companion.rules import (
    ALL_TILES,
    Cell,
    Drawn,
    Position,
    Rules,
    Square,
    Tile,
    low_first,
    problems,
    say,
    tile_name,
)
from companion.rules.positions import TURNS
from companion.vision import frames as fr
from companion.vision.frames import Array
from companion.vision.pairing import SeenTile, tile_corners
from companion.vision.pyramid import Pyramid
from companion.vision.sights import Sight, whole
from companion.vision.survey import Survey

_NEW_TILE, _THE_DRAWN_TILE, _ITS_DIE = 2.0, -4.0, 2.5
_MISFIT = 6.0
"""Evidence this strong against a new tile's cell means that it is not yet lying properly."""


def _margin(found: list[Guess]) -> float:
    rivals = (g for g in found if g.states != found[0].states or g.pairs != found[0].pairs)
    return next((rival.cost - found[0].cost for rival in rivals), np.inf)


class SquareTracker:
    def __init__(self, rules: Rules, sets: int) -> None:
        self.frames: Array = np.zeros((0, 2, 3))
        self.position: Square | None = None
        self._rules, self._sets = rules, sets
        self._memory: SquareMemory | None = None
        self._pool: list[Mapping[Cell, Evidence]] = []
        self._last_drawn: Drawn | None = None

    def adopt(self, position: Position) -> None:
        assert isinstance(position, Square)
        if position == self.position:
            return
        self.position, self._sets, self._last_drawn = position, position.sets, position.drawn
        plane = self._memory.plane if self._memory else None
        self._memory = replace(SquareMemory.told_as(position), plane=plane)

    def sight(self, pyramid: Pyramid) -> Sight:
        """All of the picture, as a drawn tile may lie anywhere."""
        return whole(pyramid, np.median(fr.spans(self.frames), 0))

    def forget_frames(self) -> None:
        self._pool.clear()

    def judge(self, survey: Survey, last: bool) -> Sighting:
        memory = self._memory
        if memory is None or not memory.known.pairs:
            return self._judge_afresh(survey, last)
        if (lattice := memory.locate(survey)) is None:
            # With one tile known, its being taken back leaves nothing to find.
            return (
                self._judge_afresh(survey, last) if len(memory.known.pairs) == 1 else unclear(last)
            )
        evidence = self._pooled(square_evidence(survey, lattice, frozenset(memory.known.states)))
        weighed = {cell: self._expecting(memory, cell, seen) for cell, seen in evidence.items()}
        found = guesses(weighed, self._sets, self._favours(survey, memory, evidence))
        seen = SeenSquare(lattice.plane, evidence, found)
        change = (
            change_between(memory.known, seen.best, self._rules, self._sets)
            if seen.best.states
            else None
        )
        # A palm near the camera is as smooth as a table, so the tiles under it seem to be gone.
        if memory.known.states.keys() - seen.best.states.keys() and survey.finds.shows_hand:
            return hand_in_view()
        new = [cell for cell in seen.best.states if cell not in memory.known.states]
        misfit = any(
            evidence[cell].costs[seen.best.states[cell]] > _MISFIT or evidence[cell].hand > 0.5
            for cell in new
        )
        lost_die = memory.known.has_die and not seen.best.has_die
        if (
            misfit
            or lost_die
            or not seen.best.states
            or _margin(found) < self._needed(change, last)
        ):
            return unclear(last)
        if change and change.event.kind == "illegal":
            return Sighting(change.event)
        memory.learn(seen.best, evidence, lattice.plane, self._last_drawn)
        return self._sighting(survey, seen, change, last)

    @staticmethod
    def _needed(change: Change | None, last: bool) -> float:
        if not last:
            return CLEAR if change else ENOUGH
        return ENOUGH / 2 if change else 0

    def _pooled(self, evidence: dict[Cell, Evidence]) -> dict[Cell, Evidence]:
        self._pool.append(evidence)
        return {
            cell: replace(seen, costs=np.mean([e[cell].costs for e in self._pool if cell in e], 0))
            for cell, seen in evidence.items()
        }

    def _expecting(self, memory: SquareMemory, cell: Cell, seen: Evidence) -> Evidence:
        if cell in memory.known.states or not (drawn := self._last_drawn):
            return memory.with_prior(cell, seen)
        costs = seen.costs.copy()
        rolled = [
            ON_BLANK + v for pips, v in zip(drawn.tile, drawn.values, strict=True) if v != pips
        ]
        if rolled:
            costs[np.setdiff1d(np.arange(ON_BLANK + 1, ALONE + 1), rolled)] += _ITS_DIE
        return replace(seen, costs=costs)

    def _favours(
        self, survey: Survey, memory: SquareMemory, evidence: Mapping[Cell, Evidence]
    ) -> dict[Tile, float]:
        """A drawn tile that no longer lies beside the square has probably been laid."""
        favours = dict.fromkeys(ALL_TILES, _NEW_TILE)
        if self._last_drawn and not tiles_beside(
            survey, np.array([e.frame for e in evidence.values()])
        ):
            favours[low_first(self._last_drawn.tile)] = _THE_DRAWN_TILE
        return favours | {low_first(laid.tile): 0 for laid in memory.known.tiles}

    def _judge_afresh(self, survey: Survey, last: bool) -> Sighting:
        """Before any tile is known there is no grid to hold on to."""
        if self.position is not None and len(self.position.cells) > 1 and survey.finds.shows_hand:
            return hand_in_view()
        found = find_squares(survey, self._sets)
        if self.position is not None and found and not found[0].best.pairs:
            values = set(self.position.cells.values())
            found.sort(key=lambda each: each.best.values[0, 0] not in values)
        if not found or not (found[0].best.has_die or len(found[0].best.pairs) > 1):
            message = say("Roll a die and put it on the table in view, to start the square.")
            return (
                unclear(last)
                if self.position
                else Sighting(Event("waiting", message), settled=last)
            )
        seen, questions = found[0], list[Question]()
        if self._last_drawn and seen.best.pairs:
            favours = {low_first(self._last_drawn.tile): _THE_DRAWN_TILE}
            seen = replace(seen, guesses=guesses(seen.evidence, self._sets, favours))
        if not seen.best.states or _margin(seen.guesses) < (ENOUGH / 2 if last else CLEAR):
            return unclear(last)
        square = Square.from_cells(seen.best.values, seen.best.tiles, None, self._sets)
        change: Change | None = None
        if self.position is None:
            change = Change(started(), (square,))
            starts = dict.fromkeys(
                Square.from_cells(s.best.values, (), None, self._sets) for s in found
            )
            questions = [die_question(list(starts))] * (len(starts) > 1)
        elif seen.best.pairs:
            die = {cell: state for cell, state in seen.best.states.items() if state > ALONE}
            if die and len(self.position.cells) == 1:
                change = change_between(Guess(0, die, ()), seen.best, self._rules, self._sets)
            if change is None:
                return unclear(last)
            if change.event.kind == "illegal":
                return Sighting(change.event)
        elif square.grid != self.position.grid:
            if self._memory and self._memory.told:
                return Sighting(unchanged())
            if len(self.position.cells) > 1:
                change = Change(Event("taken-back", say("The square was cleared.")), (square,))
            else:
                change = Change(
                    Event("moved", say("The values in the square were updated.")), (square,)
                )
        self._memory = SquareMemory(Guess(0, {}, ()))
        self._memory.learn(seen.best, seen.evidence, seen.plane, self._last_drawn)
        return replace(self._sighting(survey, seen, change, last), questions=tuple(questions))

    def _drawn(
        self, survey: Survey, square: Square, beside: list[SeenTile]
    ) -> tuple[Drawn | None, bool]:
        """The drawn tile, and whether that is clear. What the player told of it is kept."""
        if len(beside) != 1:
            # With none in view it is in the player's hand, and stays drawn until it is laid.
            return self._last_drawn, True
        drawn, chance = drawn_as(survey, beside[0], used_up(square.tiles or (), self._sets))
        before = self._last_drawn
        if before and low_first(before.tile) == drawn.tile and drawn.values == drawn.tile:
            return before, True
        return (drawn, chance > 0.95) if chance > 0.5 else (before, False)

    def _sighting(
        self, survey: Survey, seen: SeenSquare, change: Change | None, last: bool
    ) -> Sighting:
        assert self._memory is not None
        known = self._memory.known
        square = Square.from_cells(known.values, known.tiles, None, self._sets)
        if change and self.position and len(square.cells) > len(self.position.cells):
            self._last_drawn = None
        beside = tiles_beside(survey, seen.frames) if len(known.pairs) < TURNS else []
        drawn, clear = self._drawn(survey, square, beside)
        event, steps = (change.event, change.steps) if change else (unchanged(), ())
        if (clear or last) and drawn != self._last_drawn and drawn:
            self._last_drawn = drawn
            if not change:
                event = Event("drawn", say("The {tile} was drawn.", tile=tile_name(drawn.tile)))
        self.position, self.frames = replace(square, drawn=self._last_drawn), seen.frames
        reading = Reading(
            self.position,
            problems(self.position, self._rules),
            outlines=square_outlines(
                survey, seen.plane, corner_of(known.states), square, self._rules
            ),
            drawn_outline=survey.outline(tile_corners(beside[0].halves.frames))
            if len(beside) == 1
            else None,
        )
        steps = (*steps[:-1], self.position) if steps else ()
        return Sighting(event, reading, steps, settled=clear or last)
