"""Following a game that lies flat and face up, so that every view shows all of it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from companion.following.flat.evidence import Evidence
from companion.following.flat.memory import Memory
from companion.following.flat.search import Seen, accounts
from companion.following.flat.steps import Steps
from companion.following.hypothesis import Hypothesis, Pace, Sight, Tracker
from companion.following.record import Record
from companion.reading import refusals
from companion.reading.flat.layouts import flat_layout, is_convincing
from companion.reading.flat.reader import tile_doubt
from companion.reading.flat.spots import HALVES, Spot
from companion.reading.flat.spread import Spread
from companion.reading.flat.views import FlatLayout, Pile, View, is_out_of_view, outlines_of
from companion.reading.photos import read_detected
from companion.reading.results import Doubt, Reading
from companion.rules import ALL_TILES, CompanionError, Place, Position, Remove, game_of, tile_name
from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.pyramid import Pyramid
from companion.vision.regions import SearchRegion, around

_MARGIN = 4.5
"""Halves around the tiles within which a move or a bump is looked for."""
_MOVED_AWAY = 3.0
"""The cost of the piles not lying where a camera last saw them."""
_OVERRULED = 2.5
"""A tile that the record overrules by this cost is remembered as the record has it."""
_MOST_UNWITNESSED = 2
"""Removals that are asked about when a picture has no tiles. With more, it is of no game."""
_ANCHORS = 3
"""So many known tiles in their order show that a photo is of this game."""
_SAME_MARK = 0.5
"""Halves within which a loose tile lies on a mark that is known already."""


class FlatTracker(Tracker):
    """A layout's own tracker says what it invites, and which `steps` a player may take."""

    steps: type[Steps]
    set_aside_whole = 0
    """So many tiles may be removed together and laid down as they were, which looks like a bump."""

    def __init__(self, side: str | None) -> None:
        self.patches: Array = np.zeros((0, 2, 3))
        self._side = side
        self._memory: Memory | None = None

    def shows_side(self, record: Record) -> bool:
        """A deal looks the same from both sides, but any move shows at which end play goes on."""
        return record.moves > 0

    def can_start(self, reading: Reading) -> bool:
        return is_convincing(flat_layout(game_of(reading.position)), reading)

    def search_region(self, pyramid: Pyramid) -> SearchRegion:
        return around(pyramid, self.patches, _MARGIN, flat=True)

    def propose(self, detections: Detections, record: Record, pace: Pace) -> list[Hypothesis]:
        """By the remembered marks and, unless those settle it, by piles that are found anew."""
        if record.is_blank:
            return []
        layout, memory = flat_layout(record.game), self._memory
        marks, kept = (memory and memory.recall(detections.pyramid)) or (None, [])
        in_play = {entry for pile in layout.in_play(record.position) for entry in pile}
        if memory and len(in_play) <= self.set_aside_whole and memory.shows_same_table(detections):
            marks = memory.marks  # the tiles have moved, if anything has, and not the camera
        spread = Spread(detections, _read_again(detections, record, kept), _gone(layout, record))
        is_bare = in_play.isdisjoint(tile.best for tile in spread.tiles)
        if memory and marks is None and is_bare and memory.shows_same_table(detections):
            marks = memory.marks

        def weighed(views: list[View]) -> list[Hypothesis]:
            evidence = Evidence(layout, spread, views, record, is_placed=marks is not None)
            return accounts(self.steps(record, evidence), pace)

        views = layout.views(spread, self._side, marks)
        found = weighed(views)
        is_settled = found and found[0].explains and (record.moves or not found[0].objection)
        if marks is not None and not is_settled:
            anew = layout.views(spread, self._side)
            more = min(v.cost for v in views) - min(v.cost for v in anew) + _MOVED_AWAY
            found = weighed([*views, *(replace(v, cost=v.cost + max(more, 0)) for v in anew)])
        if found and found[0].moves and _is_under_a_hand(found[0].view):
            raise refusals.hand()
        if found and _leaves_the_picture(layout, record, found[0]):
            raise refusals.cut_off()
        if found and found[0].moves and marks is None and _is_unanchored(record, found[0]):
            _refuse_another_game(detections, record)
        if found and not any(layout.in_play(found[0].end)):
            return _of_an_empty_table(found, record, is_same_table=marks is not None)
        return found

    def sight(self, detections: Detections, record: Record, account: Hypothesis) -> Sight:
        seen: Seen = account.view
        spread, contents = seen.evidence.spread, account.end.contents
        confirmed = frozenset(
            at
            for at, s in seen.shown.items()
            if s.is_fresh and s.is_clear and s.best == contents[at]
        )
        halves = np.array([spot.halves for spot in seen.shown.values()]).reshape(-1, 2, 3)
        is_cut_off = bool(detections.beyond_edge(halves).any())
        return Sight(outlines_of(spread, seen.view, seen.shown), confirmed, is_cut_off)

    def remember(self, detections: Detections, record: Record, account: Hypothesis) -> None:
        seen: Seen = account.view
        evidence, marks = seen.evidence, seen.view.marks
        if not len(marks):
            return
        names = {spot: account.end.contents[at] for at, spot in seen.shown.items()}
        for (k, _), spot in seen.shown.items():
            away = np.abs(affine.within(marks, spot.patch[None, :, 2])).max(-1)
            if k >= evidence.layout.ordered and away.min() > _SAME_MARK:
                marks = np.concatenate([marks, spot.patch[None]])
        ends = [end for _, end in seen.view.ends if not end.is_tile]
        loose = evidence.spread.others(names)
        tiles = [*map(_as_recorded, names, names.values()), *loose, *ends]
        self._memory = Memory.of(detections, marks, tiles)
        places = [*marks, *(spot.patch for spot in (*names, *ends))]
        self.patches = affine.shifted(np.array(places)[:, None], HALVES).reshape(-1, 2, 3)

    def doubt(self, position: Position, place: Place, others: Sequence[str | None]) -> Doubt:
        return tile_doubt(position, place, others)

    def as_it_is(self, record: Record, reading: Reading) -> tuple[Reading, bool]:
        layout = flat_layout(record.game)
        known, seen = layout.in_play(record.position), layout.in_play(reading.position)
        pairs, is_dealt = zip(known, seen, strict=True), _is_dealt(layout, seen)
        if is_dealt:
            stayed = sum(a == b for piles in pairs for a, b in zip(*piles, strict=False))
        else:
            stayed = sum(len({*before} & {*now}) for before, now in pairs)
        counts = [sum(map(len, piles)) for piles in (seen, known)]
        return reading, record.is_blank or 2 * stayed > (counts[0] if is_dealt else min(counts))


def _gone(layout: FlatLayout, record: Record) -> set[str] | None:
    """Return the tiles that not even taking back would bring into play. After the end, any may."""
    if record.is_over and not any(layout.in_play(record.position)):
        return None
    positions = (record.position, *record.earlier)
    in_play = {entry for each in positions for pile in layout.in_play(each) for entry in pile}
    has_stock = layout.stock(record.position)
    known = record.position.contents.values() if has_stock else map(tile_name, ALL_TILES)
    return set(known) - in_play


def _is_dealt(layout: FlatLayout, piles: Sequence[Pile | Sequence[Spot]]) -> bool:
    return [*map(len, piles)] == [*map(len, layout.in_play(layout.game.opening()))]


def _as_recorded(tile: Spot, name: str) -> Spot:
    """Return a tile to remember. A speck that the record has overruled must not count twice."""
    if tile.costs.get(name, 0) <= _OVERRULED:
        return tile
    others = {other: max(cost, tile.costs[name]) for other, cost in tile.costs.items()}
    return replace(tile, costs={name: 0.0} | {n: cost for n, cost in others.items() if n != name})


def _read_again(detections: Detections, record: Record, kept: list[Spot]) -> list[Spot]:
    """Return the remembered places, with a new look at each tile that has not been made out."""
    doubted = {record.position.contents.get(doubt.at) for doubt in record.doubts if doubt.at}
    return [
        Spot.of(detections, detections.reader.cells(spot.halves))
        if spot.best in doubted - {None} and not spot.is_clear
        else spot
        for spot in kept
    ]


def _is_unanchored(record: Record, account: Hypothesis) -> bool:
    """Return whether so few known tiles are still in play that any tiles might pass for them."""
    known, now = set(record.position.contents.values()), account.end.contents
    return sum(now[at] in known for at in account.view.shown) < _ANCHORS


def _refuse_another_game(detections: Detections, record: Record) -> None:
    try:
        read_detected(detections.photo, detections, record.position.game, record.rules)
    except CompanionError as error:
        if error.message == refusals.another_game(record.game.title).message:
            raise


def _is_under_a_hand(seen: Seen) -> bool:
    halves = np.array([spot.halves for spot in seen.view.spots]).reshape(-1, 2, 3)
    return refusals.hand_covers(seen.evidence.spread.detections, halves)


def _leaves_the_picture(layout: FlatLayout, record: Record, account: Hypothesis) -> bool:
    """Return whether a tile is missed at an end of a pile that the picture does not show."""
    seen: Seen = account.view
    piles, lying = layout.in_play(record.position), {spot.best for spot in seen.view.spots}
    shown = {account.end.contents[at] for at in seen.shown} | lying
    return any(
        is_out_of_view(seen.evidence.spread, end) and not shown >= {*piles[k][:1], *piles[k][-1:]}
        for k, end in seen.view.ends
    )


def _of_an_empty_table(
    found: list[Hypothesis], record: Record, is_same_table: bool
) -> list[Hypothesis]:
    """Any picture of anything shows no tiles. It takes more than that to clear the table."""
    best, evidence = found[0], found[0].view.evidence
    if not best.moves:
        tiles = [[spot for spot in pile if spot.best] for pile in evidence.views[0].piles]
        return [] if record.is_over and _is_dealt(evidence.layout, tiles) else found
    removals = [move.entries for move in best.moves if isinstance(move, Remove)]
    if is_same_table or any(evidence.names.intersection(entries) for entries in removals):
        return found
    if best.objection or not 0 < len(removals) <= _MOST_UNWITNESSED:
        return []
    unchanged = replace(best, cost=best.cost + 0.1, moves=(), end=record.position, shape=None)
    return [best, unchanged]
