"""Following a solitaire, laid flat or stacked."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from companion.following.column_doubts import (
    OtherName,
    name_in,
    other_name,
    other_names,
    renaming,
    which_tile,
)
from companion.following.column_events import (
    catching_up,
    event_of,
    face_down,
    turned_round,
    waiting_for_turn_up,
    which_move,
)
from companion.following.column_fit import ColumnFit
from companion.following.column_history import History
from companion.following.column_opening import first_position, read_afresh, waiting_for_deal
from companion.following.column_stories import Story, misread, stories
from companion.following.flats import Flats
from companion.following.sightings import Event, Sighting
from companion.following.stacks import Stacks
from companion.following.tracker import CLEAR, ENOUGH, hand_in_view, started, unclear
from companion.reading.columns.evidence import EVEN_SPOTS, DetectedColumns, spots_after
from companion.reading.columns.finding import detect_columns, directions
from companion.reading.columns.reader import RIGHTWARDS, column_outlines
from companion.reading.results import Question, Reading
from companion.reading.stacks.finding import detect_stacks, looks_stacked
from companion.rules import UNKNOWN, Columns, Position, Rules, problems, say, solitaire
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.pyramid import Pyramid
from companion.vision.regions import SearchRegion, around

_TOUCHED_MISFIT, _ALL_MISFIT = 6.0, 16.0
"""What may stay unexplained: in a column that a move touched, and over the whole table."""
_AMISS = 2.5
"""The misfit from which a doubtful tile's other name is tried."""
_MARGIN = 4.5
"""How far around the tiles, in halves, a move or a bump is looked for first."""
_NOT_TOLD = 9.0
"""How far behind the best a story is taken to be in a frame that did not put it forward."""

_Telling = tuple[list[Story], ColumnFit]


class ColumnsTracker:
    def __init__(self, game: str, rules: Rules, side: str | None) -> None:
        self.patches: Array = np.zeros((0, 2, 3))
        self._game, self._rules, self._side = game, rules, side
        self._history = History()
        self._layout: DetectedColumns | None = None
        self._spots: Array = EVEN_SPOTS
        self._pool: list[dict[Columns, float]] = []
        self._held: Stacks | Flats | None = None

    @property
    def position(self) -> Columns | None:
        return self._history.positions[-1] if self._history.positions else None

    @property
    def is_crowded(self) -> bool:
        return False  # stacks are held on to, and so need no finding

    def adopt(self, position: Position) -> None:
        assert isinstance(position, Columns)
        self._history.adopt(position)

    def search_region(self, pyramid: Pyramid) -> SearchRegion:
        flat = self._layout is not None and not self._layout.stacked
        return around(pyramid, self.patches, _MARGIN, flat)

    def forget_frames(self) -> None:
        self._pool.clear()

    def judge(self, detections: Detections, last: bool) -> Sighting:
        if self.position is None:
            return self._start(detections, last)
        if not (tellings := self._tellings(detections, self._history.positions)):
            return unclear(last)
        told, fitter = tellings[0]
        if self._is_half_way(detections, told[0], fitter):
            return hand_in_view()
        if sighting := self._by_other_name(detections, told[0]):
            return sighting
        best, *rivals = self._pooled(told)
        if not self._explains(best):
            if not last:
                return unclear(last)
            one_move_amiss = sum(misfit > _AMISS for misfit in best.fit.misfits) <= 2
            if one_move_amiss and (event := turned_round(self.position, fitter.plain_tiles())):
                return Sighting(event)
            return (
                self._mend(detections, best, fitter) or self._catch_up(detections) or unclear(last)
            )
        if face_down(best) and not best.objection:
            turned = next((r for r in rivals if not face_down(r) and self._explains(r)), None)
            if turned is None or len(turned.moves) < 2:
                return waiting_for_turn_up(best, turned, last)
            # Play has gone on, so what looks like a back is the 0-0, or has been forgotten.
            self._history.other_names["0-0"] = OtherName(UNKNOWN)
            best, rivals = turned, [r for r in rivals if r is not turned and not face_down(r)]
        if best.end != self.position:
            if not last and any(rival.cost < best.cost + CLEAR for rival in rivals):
                return unclear(last)
            others = (rival for rival in rivals if not other_name(best, rival))
            if close := [rival for rival in others if rival.cost < best.cost + ENOUGH]:
                return which_move(self.position, [best, *close])
        if best.objection:
            return Sighting(event_of(best))
        self._history.other_names |= other_names(best, rivals)
        return replace(self._commit(detections, best, fitter), questions=which_tile(best, rivals))

    def _tellings(self, detections: Detections, history: list[Columns]) -> list[_Telling]:
        """By the places that are held and, unless they settle it, by those found anew."""
        position, tellings = history[-1], list[_Telling]()

        def tell(fitter: ColumnFit) -> Story:
            tellings.append((stories(history, fitter, self._rules), fitter))
            return tellings[-1][0][0]

        held = self._held.fitter(detections, position) if self._held else None
        if held and held.settles(position, (story := tell(held)).end, story.fit):
            return tellings
        for detected in detections.pyramid.once(
            "arrangements", lambda: list(self._layouts(detections))
        ):
            if detected.columns:
                fitter = ColumnFit(detected, self._game, solitaire.unseen(position), self._spots)
                story = tell(fitter)
                if not fitter.plainly_shows(position, story.end, story.fit):
                    flats = Flats.placed(detections, fitter, story.fit.numbers, position)
                    if flats and (completed := flats.fitter(detections, position)):
                        tell(completed)
        return sorted(tellings, key=lambda telling: telling[0][0].cost)

    def _is_half_way(self, detections: Detections, story: Story, fitter: ColumnFit) -> bool:
        """A hand on the tiles says so. One elsewhere does, unless the whole move is plain."""
        assert self.position is not None
        if any(slot.hand > 0.5 for *_, slot in fitter.tiles_in_view(story.end, story.fit)):
            return True
        plain = fitter.plainly_shows(self.position, story.end, story.fit)
        return detections.found.shows_hand and not plain

    def _layouts(self, detections: Detections) -> Iterator[DetectedColumns]:
        known = self._layout
        rightwards = known.rightwards if known else np.array(RIGHTWARDS[self._side or "bottom"])
        if known.stacked if known else self._game != "patience" and looks_stacked(detections):
            yield (
                detected := detect_stacks(detections, rightwards if known or self._side else None)
            )
            if known is None:
                yield detect_stacks(detections, -detected.rightwards)
        else:
            found = directions(detections)
            alike = [each for each in found if known and each.rightwards @ rightwards > 0.75]
            yield from (detect_columns(detections, direction) for direction in alike or found[:2])

    def _pooled(self, told: list[Story]) -> list[Story]:
        self._pool.append({story.end: story.cost - told[0].cost for story in told})
        costs = (
            float(np.mean([frame.get(s.end, _NOT_TOLD) for frame in self._pool])) for s in told
        )
        pooled = (replace(story, cost=cost) for story, cost in zip(told, costs, strict=True))
        return sorted(pooled, key=lambda story: story.cost)

    def _explains(self, story: Story) -> bool:
        assert self.position is not None
        pairs = zip(self.position.columns, story.end.columns, story.fit.misfits, strict=True)
        touched = [misfit for before, after, misfit in pairs if before != after]
        worst = max(touched or story.fit.misfits)
        return worst < _TOUCHED_MISFIT and sum(story.fit.misfits) < _ALL_MISFIT

    def _commit(self, detections: Detections, story: Story, fitter: ColumnFit) -> Sighting:
        event, steps = event_of(story), story.positions[1:]
        if story.taken_back:
            del self._history.positions[-story.taken_back :]
            steps = (story.end,)
        elif not story.moves and story.end != self.position:
            event, steps = Event("moved", say("The free tiles were read.")), (story.end,)
            self._history.positions[-1] = story.end
        else:
            self._history.positions[-1:] = story.positions
        return Sighting(event, self._reading(detections, fitter, story.fit.numbers), steps)

    def _reading(
        self, detections: Detections, fitter: ColumnFit, numbers: tuple[int, ...]
    ) -> Reading:
        position = self._history.positions[-1]
        self._layout = detected = fitter.layout_for(position)
        self._spots = spots_after(self._spots, [lane.x for lane in detected.columns], numbers)
        if detected.stacked:
            stacks = Stacks.seen(detections, detected, numbers, position)
            self._held = stacks and stacks.without_looks_of(fitter.unconfirmed(position))
        else:
            flats = Flats.placed(detections, fitter, numbers, position)
            self._held = flats and flats.with_looks(detections.pyramid)
        lanes = zip(detected.columns, numbers, strict=True)
        slots = [slot for lane, k in lanes for slot in lane.slots[: len(position.columns[k])]]
        self.patches = np.array([slot.patches for slot in slots]).reshape(-1, 2, 3)
        outlines = column_outlines(detections, detected, numbers, position)
        return Reading(position, problems(position, self._rules), outlines=outlines)

    def _start(self, detections: Detections, last: bool) -> Sighting:
        margin = ENOUGH / 2 if last else CLEAR
        seen = read_afresh(detections, self._game, self._rules, self._side, margin)
        if seen is None and last and (sighting := self._start_as_dealt(detections)):
            return sighting
        if seen is None or (seen.detected.stacked and not all(seen.position().columns)):
            return Sighting(waiting_for_deal(), settled=last)
        position, questions = first_position(seen)
        fitter = ColumnFit(seen.detected, self._game, ())
        return self._started(detections, position, fitter, seen.numberings[0], questions)

    def _start_as_dealt(self, detections: Detections) -> Sighting | None:
        """In a low view the far backs cannot be counted, but a fresh deal gives their number."""
        opening = solitaire.opening(self._game)
        for told, fitter in self._tellings(detections, [opening]):
            for story in told[:3] if len(fitter.detected.columns) == len(opening.columns) else ():
                fits = max(story.fit.misfits) < _TOUCHED_MISFIT and not story.moves
                if fits and not problems(story.end, self._rules):
                    return self._started(detections, story.end, fitter, story.fit.numbers, [])
        return None

    def _started(
        self,
        detections: Detections,
        position: Columns,
        fitter: ColumnFit,
        numbers: tuple[int, ...],
        questions: list[Question],
    ) -> Sighting:
        self._history.positions = [position]
        reading = self._reading(detections, fitter, numbers)
        return Sighting(started(), reading, (position,), tuple(questions))

    def _mend(self, detections: Detections, story: Story, fitter: ColumnFit) -> Sighting | None:
        """Put right the tiles that were misread when they came up, if that explains the table."""
        if not (names := misread(story, fitter)):
            return None
        history = self._history.with_names(names)
        fitter = ColumnFit(fitter.detected, self._game, solitaire.unseen(history[-1]), self._spots)
        story = stories(history, fitter, self._rules)[0]
        fits = max(story.fit.misfits) < _TOUCHED_MISFIT and not story.objection
        if not fits or problems(story.end, self._rules):
            return None
        self._history.positions = history
        sighting = self._commit(detections, story, fitter)
        if sighting.steps:
            return sighting
        return replace(sighting, event=renaming(names), steps=(story.end,))

    def _by_other_name(self, detections: Detections, story: Story) -> Sighting | None:
        """A wrong guess shows when its tile moves, or when the tile of that name comes up."""
        if len(story.moves) < 2 and not story.objection and max(story.fit.misfits) < _AMISS:
            return None
        known = self._history.positions[-1]
        for guess, other, history in self._history.alternatives():
            tellings = (
                [] if problems(history[-1], self._rules) else self._tellings(detections, history)
            )
            for (better, *_), _ in tellings[:1]:
                name = name_in(better, guess, known) if other.name == UNKNOWN else other.name
                if name and better.cost + other.margin < story.cost and self._explains(better):
                    return self._rename(guess, name)
        return None

    def _rename(self, guess: str, name: str) -> Sighting:
        """Not settled, as the move that gave the tile away is still to be judged."""
        self._history.rename(guess, name)
        self.forget_frames()
        position = self._history.positions[-1]
        reading = Reading(position, problems(position, self._rules))
        return Sighting(renaming({guess: name}), reading, (position,), settled=False)

    def _catch_up(self, detections: Detections) -> Sighting | None:
        """No short run explains the table, but a flat one can be read afresh."""
        if self._layout is None or self._layout.stacked:
            return None
        seen = read_afresh(detections, self._game, self._rules, self._side, CLEAR)
        if seen is None or seen.detected.rightwards @ self._layout.rightwards < 0.75:
            return None
        event = catching_up(self._history.positions, position := seen.position())
        if event.kind == "illegal":
            return Sighting(event)
        steps = (position,) * (position != self.position)
        if not self._history.return_to(position):
            self._history.positions.append(position)
        fitter = ColumnFit(seen.detected, self._game, ())
        return Sighting(event, self._reading(detections, fitter, seen.numberings[0]), steps)
