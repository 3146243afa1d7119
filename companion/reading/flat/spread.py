"""Every tile in a picture, and which of them lie side by side. Lengths are in halves."""

from collections import Counter
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import compress

import numpy as np

from companion.reading.flat.blocks import tiles_in
from companion.reading.flat.spots import BLANK, HALVES, Spot
from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.detections import Detections

Run = tuple[Spot, ...]
"""Tiles side by side, in order. An end may be the empty place beyond the last tile."""

PARALLEL = 0.93
"""The cosine from which two tiles lie parallel: 22°, far more than a hand leaves."""
IN_LINE = 0.6
"""How far a tile may stick out of its run. A whole half off, it is a wrong pairing."""
_NEAREST, _FURTHEST = 0.7, 1.9
"""Between the middles of neighbours. Further apart, another tile would fit between them."""
_SLACK = 0.55
"""By how much a step may exceed the usual one. Beyond that, a tile was meant to lie apart."""
_SAME_HALF = 0.6
"""Two halves whose middles are nearer than this are one."""
_TOUCHING = 1.04
"""The step between tiles that touch."""
_MOST_MISSED = 3
"""Tiles of a run that the finder may have missed. This ends a walk over a patterned cloth."""
_UNFOUND_BLANK = 0.5
"""The cost of the blank tile lying where the finder saw nothing, but the reader does."""
_HOLE = 3.0
"""The cost of there being no tile in play between two others, and where a back lies in line."""
IN_PLACE = 3.0
"""The log odds of a tile's lying squarely beside another because it is in play."""
_CROWDING, _NEARBY = 1.6, 2.3
"""Between the middles of two tiles' nearest halves: they all but touch, or lie as in a heap."""
_IN_A_HEAP = 1.0
"""The cost of a tile in play having one that is not nearby."""


def facing(patch: Array, like: Array) -> Array:
    """Return a tile's patch, given half a turn if it then points as the other does."""
    return patch if np.linalg.solve(like[:, :2], patch[:, 0])[0] > 0 else affine.turned(patch, 2)


class Spread:
    """`kept` are places that look as in an earlier picture, and are not read again.

    If the game is known, `gone` names the tiles that have left it: how they lie says nothing.
    """

    def __init__(
        self, detections: Detections, kept: Sequence[Spot] = (), gone: Collection[str] | None = None
    ) -> None:
        self.detections, self.gone = detections, gone
        self._probes = [spot for spot in kept if not spot.is_tile]
        kept = [spot for spot in kept if spot.is_tile]
        self.tiles = [*kept, *_tiles_beside(detections, kept)]
        self.patches = np.array([tile.patch for tile in self.tiles]).reshape(-1, 2, 3)

    def relative_to(self, patch: Array) -> tuple[Array, Array]:
        """Return each tile's place in a patch's own lengths, and the cosine of its angle to it."""
        local = affine.compose(affine.inverse(patch), self.patches)
        return local[:, :, 2], np.abs(local[:, 0, 0]) / np.linalg.norm(local[:, :, 0], axis=1)

    def next_to(
        self, patch: Array, low: float, high: float, off: float = IN_LINE
    ) -> tuple[Spot, float] | None:
        """Return the first parallel tile between two distances along a patch's y, and how far."""
        places, cosines = self.relative_to(patch)
        xs, ys = places.T
        fits = np.flatnonzero((np.abs(xs) < off) & (cosines > PARALLEL) & (ys > low) & (ys < high))
        return min(((self.tiles[k], float(ys[k])) for k in fits), key=lambda t: t[1], default=None)

    @cached_property
    def step(self) -> float:
        """The usual distance between neighbours."""
        found = (self.next_to(t.patch, _NEAREST, _FURTHEST) for t in self.tiles if self.gain(t))
        return float(np.percentile([each[1] for each in found if each] or [_TOUCHING], 40))

    def probe(self, patch: Array) -> Spot:
        """Ask what lies at a place where no tile was found: the finder misses plain ones."""
        for spot in self._probes:
            if np.abs(affine.within(patch[None], spot.patch[None, :, 2])).max() < 0.25:
                return spot
        halves = self.detections.reader.cells(affine.shifted(patch, HALVES))
        spot = Spot.of(self.detections, halves)
        if spot.is_plain:
            # A checked cloth has plain oblongs too, so the reader alone cannot vouch for one.
            spot = replace(spot, is_back=False)
            spot = spot.filled(spot.costs[BLANK] - spot.costs[None] - _UNFOUND_BLANK)
        self._probes.append(spot)
        return spot

    def onward(self, patch: Array, probing: bool = True) -> Run:
        """Return the tiles that follow a place along its y and, if `probing`, the place beyond."""
        run: list[Spot] = []
        while len(run) < len(self.tiles) + _MOST_MISSED:
            found = self.next_to(patch, _NEAREST, min(self.step + _SLACK, _FURTHEST))
            if not (found or probing):
                break
            spot = found[0] if found else self.probe(affine.shifted(patch, (0, self.step)))
            patch = facing(spot.patch, patch)
            run.append(self.in_line(spot, patch))
            if not run[-1].best:
                break
        return tuple(run)

    def in_line(self, spot: Spot, patch: Array) -> Spot:
        """Return a spot of a run. What looks like a back or a gap there may be the blank tile."""
        if not (spot.is_plain or (spot.best is None and spot.costs[BLANK] < 2 * _HOLE)):
            return spot
        if not (beyond := self.next_to(patch, _NEAREST, self.step + _SLACK / 2)):
            return spot.filled(_HOLE * spot.is_back)
        # A set has one blank tile, so two plain ones together are the stock.
        return spot.filled(-_HOLE * 3 if beyond[0].is_plain else _HOLE)

    @cached_property
    def runs(self) -> list[Run]:
        """The face-up tiles that were found, in runs. A tile by itself is a run of one."""
        runs: list[Run] = []
        for tile in self.tiles:
            if tile.best and not any(tile in run for run in runs):
                before, after = (self.onward(affine.turned(tile.patch, q), False) for q in (2, 0))
                runs.append(tuple(spot for spot in (*before[::-1], tile, *after) if spot.best))
        return runs

    @cached_property
    def _names(self) -> Counter[str | None]:
        return Counter(tile.best for tile in self.tiles)

    def gain(self, spot: Spot) -> float:
        """Return what a view gains by having this tile in play. Many blanks are printed backs."""
        if spot.best is None or spot.best in (self.gone or ()):
            return 0.0
        return IN_PLACE / max(self._names[BLANK], 1) if spot.best == BLANK else IN_PLACE

    @cached_property
    def distances(self) -> Array:
        """For each two tiles, the distance between their nearest halves."""
        centres = np.array([tile.halves[:, :, 2] for tile in self.tiles]).reshape(-1, 2)
        local = affine.within(self.patches, centres)[:, :, None] - HALVES
        count = len(self.tiles)
        return np.asarray(np.linalg.norm(local, axis=-1).reshape(count, count, 4).min(-1))

    def are_loose(self, spots: Collection[Spot]) -> Array:
        """Tell which tiles are none of these, nor a wrong pairing of their halves."""
        chosen = set(spots)
        loose = np.array([tile not in chosen for tile in self.tiles], bool)
        if probed := [spot.halves for spot in chosen.difference(self.tiles) if spot.best]:
            centres = np.array([tile.halves[:, :, 2] for tile in self.tiles]).reshape(-1, 2)
            away = np.abs(affine.within(np.concatenate(probed), centres)).max(-1).min(0)
            loose &= away.reshape(-1, 2).min(1) > _SAME_HALF
        return loose

    def others(self, spots: Collection[Spot]) -> list[Spot]:
        return [*compress(self.tiles, self.are_loose(spots))]

    def crowding(self, spots: Collection[Spot]) -> float:
        """Return the cost of these tiles lying among other face-up ones, as those of a heap do."""
        loose = self.are_loose(spots)
        own, others = ~loose, loose & np.array([not tile.is_plain for tile in self.tiles], bool)
        nearest = self.distances[own][:, others].min(1, initial=np.inf)
        return float(
            _IN_A_HEAP * (nearest < _NEARBY).sum() + IN_PLACE * (nearest < _CROWDING).sum()
        )

    def hemmed_in(self, spots: Collection[Spot]) -> int:
        """Return how many of these tiles touch another, face up or down."""
        loose = self.are_loose(spots)
        return int((self.distances[~loose][:, loose] < _TOUCHING + _SLACK / 2).any(1).sum())

    def worth(self, spots: Collection[Spot]) -> float:
        """Return the log odds of these tiles being the game."""
        return sum(map(self.gain, spots)) - self.crowding(spots)


def _tiles_beside(detections: Detections, kept: Sequence[Spot]) -> list[Spot]:
    if kept:
        found, known = detections.found, np.concatenate([spot.halves for spot in kept])
        away = np.abs(affine.within(known, found.halves.patches[:, :, 2])).max(-1, initial=0)
        detections = copy(detections)
        vars(detections).pop("_read_halves", None)
        detections.found = replace(found, halves=found.halves[(away > _SAME_HALF).all(0)])
    return [Spot.of(detections, halves) for halves in tiles_in(detections)]
