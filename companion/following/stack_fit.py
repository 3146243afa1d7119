"""How well any position explains stacks whose places are known from the view before."""

from dataclasses import dataclass, replace

import numpy as np

from companion.following.column_fit import ColumnFit, Fit, Piles, is_towered_over
from companion.following.stack_memory import Top
from companion.reading.columns.evidence import DetectedColumn, DetectedColumns, Slot
from companion.reading.stacks.finding import possible_tops, top_slot
from companion.rules import UNKNOWN, Columns, Tile, tile_of
from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.detections import Detections

_TRIED_LEVELS = (-2, -1, 0, 1, 2)
_TOUCHED_YET_SAME, _CHANGED_YET_SAME = 9.0, 1.5
_UNREADABLE, _A_SIDE, _SECOND_OPINION = 4.5, 2.5, 3.5
_GUESSWORK, _SLID, _NOT_THERE = 2.5, 1.0, 4.5
_MOST_VANISHING = 2
"""A stack of more tiles than this is not gone, but hidden."""
_VAGUE, _MOST_WHEN_HIDDEN = 1.0, 2.0
"""A top that is read vaguely beside a towering stack is partly covered, and rules little out."""


def _shows_pips(slot: Slot) -> bool:
    return bool(slot.faces.flat[1:].min() < min(1.5, slot.faces[0, 0]))


@dataclass(frozen=True)
class StackView:
    """One stack now. `sights` are the places in which its top may be, each with its own costs."""

    top: Top
    untouched: bool
    sights: tuple[Slot, ...]
    towered_over: bool = False

    @property
    def slot(self) -> Slot:
        """Each tile at the least cost that any place gives it."""
        best = min(self.sights, key=lambda slot: min(slot.faces.min(), slot.back))
        faces = np.min([slot.faces for slot in self.sights], 0)
        back = min(slot.back for slot in self.sights)
        if any(map(_shows_pips, self.sights)):  # then what looks plain is the stack's side
            faces[0, 0], back = faces[0, 0] + _A_SIDE, back + _A_SIDE
        empty = best.empty + _UNREADABLE * (len(self.top.column) > _MOST_VANISHING)
        if min(faces.min(), back) > _UNREADABLE:
            faces, back = np.full_like(faces, _UNREADABLE), _UNREADABLE
            empty = max(empty, _UNREADABLE - 2)
        if self.towered_over and faces.min() > _VAGUE:
            faces = faces.clip(max=faces.min() + _MOST_WHEN_HIDDEN)
        return Slot(best.patches, faces, back, empty, best.hand)

    @property
    def looks_bare(self) -> bool:
        low = len(self.top.column) <= _MOST_VANISHING and not self.towered_over
        return low and all(slot.empty < _VAGUE for slot in self.sights)

    def patches_for(self, column: tuple[str, ...]) -> Array:
        """Where the top is, given that the stack is this."""
        expected = self.top.expected(column).patches
        if not column or column[-1] == UNKNOWN or (self.untouched and column == self.top.column):
            return expected
        best = min(self.sights, key=lambda slot: slot.cost(column[-1], True))
        return best.patches if best.cost(column[-1], True) < _UNREADABLE else expected


def _strangeness(top: Top, patches: Array) -> float:
    """The cost of this stack's top having come to lie there."""
    way, step = (patches - top.patches)[:, :, 2].mean(0), top.step
    levels = np.clip(way @ step / (step @ step + 1e-6), -2.5, 2.5)
    off = np.linalg.norm(way - levels * step) / affine.spans(top.patches).max()
    scale = np.log(affine.sizes(patches).mean() / affine.sizes(top.patches).mean())
    return float(2 * np.log1p((off / 0.5) ** 2 + (scale / 0.3) ** 2) + 0.2 * abs(levels))


def _has_slid(top: Top, found: Slot, left: list[Slot]) -> bool:
    """Whether the whole stack is elsewhere: its top is, and has left no tile behind."""
    if len(top.column) < 2 or tile_of(top.column[-1]) is None:
        return False
    bare = not any(_shows_pips(slot) or slot.back < _SLID for slot in left)
    return bare and found.cost(top.column[-1], True) < _SLID


def stack_views(detections: Detections, tops: list[Top], untouched: list[bool]) -> list[StackView]:
    sights: list[list[Slot]] = [[] for _ in tops]

    def add(k: int, slot: Slot, extra: float = 0) -> None:
        extra += _strangeness(tops[k], slot.patches)
        sights[k].append(replace(slot, faces=slot.faces + extra, back=slot.back + extra))

    tried = [
        (k, top.moved(level * top.step))
        for k, top in enumerate(tops)
        for level in ((0,) if untouched[k] else _TRIED_LEVELS)
    ]
    cells = detections.reader.cells(np.concatenate([patches for _, patches in tried]))
    at_old_places = [
        (k, top_slot(detections, cells[2 * n : 2 * n + 2])) for n, (k, _) in enumerate(tried)
    ]
    for tile in possible_tops(detections):
        costs = [_strangeness(top, tile.halves.patches) for top in tops]
        k, slot = int(np.argmin(costs)), top_slot(detections, tile.halves)
        left = [old for j, old in at_old_places if j == k]
        slid = not (untouched[k] or detections.found.shows_hand) and _has_slid(tops[k], slot, left)
        add(k, slot, min(0, _SLID - costs[k]) * slid)
    # A place that is tried may straddle a top that was found, and show one of its halves twice.
    found = [any(map(_shows_pips, slots)) for slots in sights]
    for k, slot in at_old_places:
        add(k, slot, _SECOND_OPINION * found[k])
    heights = [len(top.column) for top in tops]
    return [
        StackView(top, untouched[k], tuple(sights[k]), is_towered_over(heights, k, reach=2))
        for k, top in enumerate(tops)
    ]


class StackFit(ColumnFit):
    def __init__(
        self, views: list[StackView], like: DetectedColumns, game: str, unseen: tuple[Tile, ...]
    ) -> None:
        lanes = (DetectedColumn(k * like.width, (view.slot,)) for k, view in enumerate(views))
        super().__init__(replace(like, columns=tuple(lanes)), game, unseen)
        self.views = views

    def layout_for(self, position: Columns) -> DetectedColumns:
        lanes = (
            replace(lane, slots=(replace(lane.slots[0], patches=view.patches_for(column)),))
            for lane, view, column in zip(
                self.detected.columns, self.views, position.columns, strict=True
            )
        )
        return replace(self.detected, columns=tuple(lanes))

    def settles(self, before: Columns, after: Columns, fit: Fit) -> bool:
        return any(view.untouched and view.top.column for view in self.views)

    def unconfirmed(self, position: Columns) -> set[int]:
        return {
            k
            for k, (view, column) in enumerate(zip(self.views, position.columns, strict=True))
            if column and column == view.top.column and not view.untouched
            if view.slot.cost(column[-1], True) > _GUESSWORK
        }

    def _turned_up(self, lane: int, slot: int) -> list[tuple[float, str]]:
        """A tile that cannot be made out stays unknown until it can."""
        found = super()._turned_up(lane, slot)
        if min(found[0][0], self.detected.columns[lane].slots[slot].back) > _GUESSWORK:
            return [(found[0][0], UNKNOWN)]
        return found

    def fit(self, piles: Piles) -> Fit:
        misfits, changed = [], 0
        for k, (view, pile) in enumerate(zip(self.views, piles, strict=True)):
            was = view.top.column
            same = len(pile) == len(was) and (pile[-1:] == was[-1:] or was[-1] == UNKNOWN)
            if view.untouched:
                misfits.append(0 if same else _TOUCHED_YET_SAME)
            else:
                arrived_unseen = len(pile) > len(was) and view.looks_bare
                misfits.append(self._lane_misfit(k, pile)[0] + _NOT_THERE * arrived_unseen)
                changed += same and view.top.marks is not None
        cost = sum(misfits) + _CHANGED_YET_SAME * changed
        return Fit(cost, tuple(range(len(piles))), tuple(misfits))
