"""Following a solitaire, laid flat or stacked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from companion.following.columns.memory import FlatMemory
from companion.following.columns.search import accounts
from companion.following.columns.view import DOUBLE_BLANK, FlatColumn, Sighted, View, sighted
from companion.following.hypothesis import Hypothesis, Pace, Sight, Tracker
from companion.following.record import Record
from companion.following.stacks.buried import with_buried
from companion.following.stacks.memory import StackMemory, with_unfound_tops
from companion.following.stacks.view import Stack, told_of_each_other
from companion.reading import refusals
from companion.reading.columns.evidence import DetectedColumns, numberings
from companion.reading.columns.finding import detect_columns, directions
from companion.reading.columns.reader import column_outlines, tile_doubt
from companion.reading.results import RIGHTWARDS, Doubt, Reading
from companion.reading.stacks.finding import detect_stacks, looks_stacked
from companion.rules import UNKNOWN, Place, Position, as_columns, say, solitaire_named, tile_of
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.pyramid import Pyramid
from companion.vision.regions import SearchRegion, around

_MEMORIES: dict[bool, type[FlatMemory] | type[StackMemory]] = {False: FlatMemory, True: StackMemory}
"""By whether the tiles are stacked."""
_MARGIN = 4.5
"""Halves around the tiles within which a move or a bump is looked for."""
_FAR_NUMBERING, _MOST_NUMBERINGS = 10.0, 4
"""Numberings of the detected columns are tried up to this cost over the best, and so many."""
_BEYOND_DOUBT = 0.03
"""A tile that costs less than this confirms the record."""
_SAME_WAY = 0.75
"""The cosine within which columns run as they did in the last view."""


class ColumnsTracker(Tracker):
    invitation = say("Deal the columns in full view, and turn up each free tile.")

    def __init__(self, side: str | None) -> None:
        self.patches: Array = np.zeros((0, 2, 3))
        self._side = side
        self._last: DetectedColumns | None = None
        self._memory: FlatMemory | StackMemory | None = None

    def shows_side(self, record: Record) -> bool:
        """Flat columns run towards the player, and a deal that rises does so from their left."""
        heights = solitaire_named(record.position.game).heights
        return not (self._last and self._last.stacked) or heights != heights[::-1]

    def search_region(self, pyramid: Pyramid) -> SearchRegion:
        return around(pyramid, self.patches, _MARGIN, flat=not (self._last and self._last.stacked))

    def propose(self, detections: Detections, record: Record, pace: Pace) -> list[Hypothesis]:
        """By the remembered places and, unless those settle it, by columns that are found anew."""
        views: list[View] = []
        if held := self._memory and self._memory.view(detections, record):
            views.append(held[0])
            found = accounts(views, record, pace)
            if held[1] and found and (held[0].detected.stacked or found[0].is_plain):
                return self._unless_a_hand(found)
        for detected in self._detected(detections, record):
            anew = views_of(detected, record)
            views += (
                replace(v, was=held[0].was, touched=held[0].touched) if held else v for v in anew
            )
        if record.is_blank:
            dealt = as_columns(record.position)
            views = [
                with_unfound_tops(detections, v, dealt) if v.detected.stacked else v for v in views
            ]
        found = accounts(views, record, pace)
        if found and not found[0].is_plain and found[0].view.fresh is None:
            # Far columns are often not found, but can be read in line with those that are.
            lined = FlatMemory.of(detections.pyramid, found[0].view, as_columns(record.position))
            if completed := lined and lined.view(detections, record):
                found = accounts(
                    [*views, replace(completed[0], cost=completed[0].cost + 1)], record, pace
                )
        return self._unless_a_hand(found)

    def _unless_a_hand(self, found: list[Hypothesis]) -> list[Hypothesis]:
        if found and any(place.slot.hand > 0.5 for _, place in _shown(found[0])):
            raise refusals.hand()
        return found

    def _detected(self, detections: Detections, record: Record) -> Iterator[DetectedColumns]:
        last = self._last
        rightwards = (
            last.rightwards if last else np.array(RIGHTWARDS[self._side or "bottom"], float)
        )
        is_fixed = bool(last or self._side)
        if last.stacked if last else "stacks" in record.game.layouts and looks_stacked(detections):
            stacks = detect_stacks(detections, rightwards if is_fixed else None)
            is_turned_right = last or (self._side and record.is_blank)
            yield from (stacks, stacks.from_behind())[: 1 if is_turned_right else 2]
        else:
            found = directions(detections)
            alike = [way for way in found if is_fixed and way.rightwards @ rightwards > _SAME_WAY]
            yield from (detect_columns(detections, way) for way in alike or found[:2])

    def sight(self, detections: Detections, record: Record, account: Hypothesis) -> Sight:
        view, end = account.view, as_columns(account.end)
        outlines = column_outlines(detections, view.detected, view.numbers, end)
        confirmed = frozenset(
            at
            for at, place in _shown(account)
            if (view.fresh is None or at in view.fresh)
            and place.slot.cost(end.contents[at], not solitaire_named(end.game).end_to_end)
            < _BEYOND_DOUBT
        )
        wanted = {*end.contents, *((k, 0) for k in range(len(end.columns)))}
        is_cut_off = any(not 0 < axis < 1 for at in wanted for axis in np.mean(outlines[at], 0))
        # If the tile is played onto next, this doubt is all that is left of how it looked.
        doubts = tuple(
            tile_doubt(end, at, [DOUBLE_BLANK])
            for at, place in _shown(account)
            if end.contents[at] == UNKNOWN and place.may_be_double_blank
        )
        return Sight(outlines, confirmed - {d.at for d in doubts}, is_cut_off, doubts=doubts)

    def remember(self, detections: Detections, record: Record, account: Hypothesis) -> None:
        view, pyramid = account.view, detections.pyramid
        memory = _MEMORIES[view.detected.stacked].of(pyramid, view, as_columns(account.end))
        self._last, self._memory = view.detected, memory and memory.with_looks(pyramid)
        self.patches = np.array([p.slot.patches for _, p in _shown(account)]).reshape(-1, 2, 3)

    def doubt(self, position: Position, place: Place, others: Sequence[str | None]) -> Doubt:
        return tile_doubt(as_columns(position), place, others)

    def as_it_is(self, record: Record, reading: Reading) -> tuple[Reading, bool]:
        known, seen = as_columns(record.position), as_columns(reading.position)
        is_stacked = any(question.code == "stacks" for question in reading.questions)
        if record.is_blank:
            return reading, True
        if is_stacked:
            position, is_same = with_buried(known, seen)
            if is_same:
                problems = record.game.problems(position, record.rules)
                reading = replace(
                    reading, position=position, problems=problems, outlines={}, doubts=()
                )
            return reading, is_same
        tiles = {at: entry for at, entry in known.contents.items() if tile_of(entry)}
        stayed = sum(entry in seen.columns[k] for (k, _), entry in tiles.items())
        gone = set(tiles.values()) - set(seen.contents.values())
        return reading, 2 * stayed >= len(tiles) or 4 * len(gone) <= len(tiles)


def _shown(account: Hypothesis) -> Iterator[tuple[Place, Sighted]]:
    """Each tile of an account's end that its view shows, with the place that shows it."""
    piles = zip(account.view.columns, as_columns(account.end).columns, strict=True)
    return (((k, n), p) for k, (c, pile) in enumerate(piles) for n, p in c.shown(pile).items())


def views_of(detected: DetectedColumns, record: Record) -> Iterator[View]:
    """One view for each likely way to number the detected columns."""
    known = as_columns(record.position)
    if not detected.columns:
        return
    ways = sorted(numberings([column.x for column in detected.columns], detected.width))
    for cost, numbers in ways[:_MOST_NUMBERINGS]:
        if cost > ways[0][0] + _FAR_NUMBERING:
            return
        found = {k: column.slots for k, column in zip(numbers, detected.columns, strict=True)}
        every = [found.get(k, ()) for k in range(len(known.columns))]
        if detected.stacked:
            stacks = [
                Stack(slots[0] if slots else None, k, record) for k, slots in enumerate(every)
            ]
            yield View(told_of_each_other(stacks, known), detected, numbers, cost - ways[0][0])
        else:
            columns = [FlatColumn(sighted(slots, k, record)) for k, slots in enumerate(every)]
            yield View(columns, detected, numbers, cost - ways[0][0])
