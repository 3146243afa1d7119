"""Stacks, held on to from view to view: a top that has changed is sought higher and lower."""

from dataclasses import dataclass, replace

import numpy as np

from companion.following.columns.view import View
from companion.following.looks import grey
from companion.following.record import Record
from companion.following.stacks.tops import Top, after_bump
from companion.following.stacks.view import Stack, is_towered_over, told_of_each_other
from companion.reading.columns.evidence import DetectedColumn, DetectedColumns, Slot
from companion.reading.stacks.finding import possible_tops, top_slot
from companion.rules import ALL_TILES, UNKNOWN, Columns, as_columns, tile_of
from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.pyramid import Pyramid

_TRIED_LEVELS = (-2, -1, 0, 1, 2)
"""Tiles higher or lower at which a top that has changed is asked about."""
_LEAST_UNTOUCHED = 2
"""With fewer tops that look as they did, the camera has been bumped."""
_MOST_VANISHING = 2
"""A stack of more tiles than this is not gone, but hidden."""
_UNREADABLE = 4.5
"""A top whose best reading costs more than this says nothing of which tile it is."""
_NO_STACK = 9.0
"""The most that it costs for a stack to stand where the table looks bare."""
_GUESSWORK = 2.5
"""A top that costs more than this is not remembered by its look: it may be in the player's hand."""
_A_SIDE = 2.5
"""The cost of a plain face being the top, where pips are seen too. It is more likely a side."""
_SECOND_OPINION = 3.5
"""The cost of a tried place against a top that was found, which it may straddle."""
_SLID = 1.0
"""The cost of a whole stack having been pushed aside."""
_VAGUE, _MOST_WHEN_HIDDEN = 1.0, 2.0
"""A top that costs more than the first beside a towering stack can say no more than the second."""


@dataclass(frozen=True)
class StackMemory:
    tops: list[Top]
    like: DetectedColumns
    picture: Array

    @classmethod
    def of(cls, pyramid: Pyramid, view: View, position: Columns) -> "StackMemory | None":
        if len(view.numbers) < 2:
            return None
        tops = {}
        for k, column in zip(view.numbers, view.detected.columns, strict=True):
            pile, (slot, *others) = position.columns[k], column.slots
            tops[k] = Top.seen(pile, slot.patches, pyramid)
            if others:
                tops[k] = _top_among(view, k, pile, others, pyramid)
        feet = {k: top.expected(()) for k, top in tops.items()}
        piles = enumerate(position.columns)
        every = [tops.get(k) or _between(feet, k).expected(pile) for k, pile in piles]
        return cls(every, view.detected, grey(pyramid))

    def with_looks(self, pyramid: Pyramid) -> "StackMemory":
        return self

    def view(self, detections: Detections, record: Record) -> tuple[View, bool] | None:
        """The view at the remembered tops, and whether the stacks still stand there."""
        pyramid, position = detections.pyramid, as_columns(record.position)
        if pyramid.base.shape[:2] != self.picture.shape:
            return None
        tops: list[Top] | None = self.tops
        same = [top.is_untouched(pyramid) for top in self.tops]
        if sum(same[k] for k, top in enumerate(self.tops) if top.column) < _LEAST_UNTOUCHED:
            tops = after_bump(self.tops, self.picture, grey(pyramid))
        if tops is None:
            return None
        tops = [top.expected(pile) for top, pile in zip(tops, position.columns, strict=True)]
        looks = [None if t.look is None else still for still, t in zip(same, tops, strict=True)]
        stacks, columns = [], []
        for k, places in enumerate(_places(detections, tops, looks)):
            hidden = is_towered_over(position, k, reach=2)
            low = len(position.columns[k]) <= _MOST_VANISHING
            bare = low and not hidden and all(slot.empty < _VAGUE for slot in places)
            slot = _merged(places, low, hidden)
            stacks.append(Stack(slot, k, record, looks[k], bare))
            last = replace(slot, patches=tops[k].patches)
            columns.append(DetectedColumn(k * self.like.width, (slot, last, *places)))
        fresh = frozenset(
            (k, n) for k, same in enumerate(looks) if not same for n in range(len(ALL_TILES))
        )
        detected = replace(self.like, columns=tuple(columns))
        numbers = tuple(range(len(tops)))
        view = View(
            told_of_each_other(stacks, position), detected, numbers, 0, fresh, position.columns
        )
        return view, any(look and top.column for look, top in zip(looks, tops, strict=True))


def with_unfound_tops(detections: Detections, view: View, position: Columns) -> View:
    """The view at a higher cost for each stack that was not found, and whose place looks bare."""
    memory, cost = StackMemory.of(detections.pyramid, view, position), view.cost
    for k, top in enumerate(memory.tops if memory else ()):
        if k not in view.numbers:
            tried = (detections.reader.cells(top.moved(n * top.step)) for n in _TRIED_LEVELS)
            slots = [top_slot(detections, cells) for cells in tried]
            cost += min(_NO_STACK, *(min(slot.faces.min(), slot.back) for slot in slots))
    return replace(view, cost=cost)


def _top_among(
    view: View, k: int, pile: tuple[str, ...], slots: list[Slot], pyramid: Pyramid
) -> Top:
    """Where a stack's top is, given its pile. `slots` begins with the place that it had before."""
    last, *places = slots
    was, is_untouched = view.was[k], view.fresh is not None and (k, 0) not in view.fresh
    patches = Top(was, last.patches).expected(pile).patches
    if not pile or pile[-1] == UNKNOWN or (is_untouched and len(pile) == len(was)):
        return Top.seen(pile, patches, pyramid)
    best = min(places, key=lambda slot: slot.cost(pile[-1], True))
    cost = best.cost(pile[-1], True)
    top = Top.seen(pile, best.patches if cost < _UNREADABLE else patches, pyramid)
    return replace(top, look=None) if pile == was and cost > _GUESSWORK else top


def _between(feet: dict[int, Top], number: int) -> Top:
    """The foot of a stack that is not in view, in line with those that are."""
    nearest = min(feet, key=lambda k: abs(k - number))
    middles = [foot.patches[:, :, 2].mean(0) for foot in feet.values()]
    pitch = np.polyfit(list(feet), middles, 1)[0]
    return Top((), feet[nearest].moved(pitch * (number - nearest)))


def _shows_pips(slot: Slot) -> bool:
    return bool(slot.faces.flat[1:].min() < min(1.5, slot.faces[0, 0]))


def _merged(places: list[Slot], is_low: bool, may_be_hidden: bool) -> Slot:
    """One slot for a stack, with each tile at the least cost that any of its places gives it."""
    best = min(places, key=lambda slot: min(slot.faces.min(), slot.back))
    faces, back = np.min([slot.faces for slot in places], 0), min(slot.back for slot in places)
    if any(map(_shows_pips, places)):
        faces[0, 0], back = faces[0, 0] + _A_SIDE, back + _A_SIDE
    empty = best.empty + _UNREADABLE * (not is_low)
    if min(faces.min(), back) > _UNREADABLE:
        faces, back = np.full_like(faces, _UNREADABLE), _UNREADABLE
        empty = max(empty, _UNREADABLE - 2)
    if may_be_hidden and faces.min() > _VAGUE:
        faces = faces.clip(max=faces.min() + _MOST_WHEN_HIDDEN)
    return Slot(best.patches, faces, back, empty, best.hand)


def _strangeness(top: Top, patches: Array) -> float:
    """The cost of a stack's top having come to lie there, off its line of heights."""
    way, step = (patches - top.patches)[:, :, 2].mean(0), top.step
    levels = np.clip(way @ step / (step @ step + 1e-6), -2.5, 2.5)
    off = np.linalg.norm(way - levels * step) / affine.spans(top.patches).max()
    scale = np.log(affine.sizes(patches).mean() / affine.sizes(top.patches).mean())
    # A tile is laid within about half a half of the one below, and keeps its size within 30%.
    return float(2 * np.log1p((off / 0.5) ** 2 + (scale / 0.3) ** 2) + 0.2 * abs(levels))


def _has_slid(top: Top, found: Slot, left: list[Slot]) -> bool:
    """Whether the whole stack is elsewhere: its top is, and has left no tile behind."""
    if len(top.column) < 2 or tile_of(top.column[-1]) is None:
        return False
    bare = not any(_shows_pips(slot) or slot.back < _SLID for slot in left)
    return bare and found.cost(top.column[-1], True) < _SLID


def _but_for_untouched(
    detections: Detections, tops: list[Top], same: list[bool | None]
) -> Detections:
    """The look without the halves on and under tops that are as they were, to save reading them."""
    found = detections.found.halves.patches[:, :, 2]
    away = np.array([np.abs(affine.within(top.patches, found)).max(-1).min(0) for top in tops])
    changed = np.array([not each for each in same])
    is_wanted = away[changed].min(0, initial=np.inf) < away.min(0) + 0.5
    return detections.near(found[is_wanted], 0.5)


def _places(detections: Detections, tops: list[Top], same: list[bool | None]) -> list[list[Slot]]:
    """For each stack, the places at which its top may now be, each with its own costs."""
    places: list[list[Slot]] = [[] for _ in tops]

    def add(k: int, slot: Slot, extra: float) -> None:
        extra += _strangeness(tops[k], slot.patches)
        places[k].append(replace(slot, faces=slot.faces + extra, back=slot.back + extra))

    tried = [
        (k, top.moved(level * top.step))
        for k, top in enumerate(tops)
        for level in ((0,) if same[k] else _TRIED_LEVELS)
    ]
    cells = detections.reader.cells(np.concatenate([patches for _, patches in tried]))
    asked = [(k, top_slot(detections, cells[2 * n : 2 * n + 2])) for n, (k, _) in enumerate(tried)]
    for tile in possible_tops(_but_for_untouched(detections, tops, same)):
        costs = [_strangeness(top, tile.halves.patches) for top in tops]
        k, slot = int(np.argmin(costs)), top_slot(detections, tile.halves)
        left = [old for j, old in asked if j == k]
        slid = not (same[k] or detections.found.shows_hand) and _has_slid(tops[k], slot, left)
        add(k, slot, min(0, _SLID - costs[k]) * slid)
    found = [any(map(_shows_pips, slots)) for slots in places]
    for k, slot in asked:
        add(k, slot, _SECOND_OPINION * found[k])
    return places
