"""Everything that the nets make of one photo, before any game is thought of."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.finder import Candidates, find
from companion.vision.photo import Photo
from companion.vision.pyramid import Pyramid
from companion.vision.reader import Cells, Reader, Tops
from companion.vision.regions import SearchRegion, around, whole
from companion.vision.scale import piece_span

_FALLBACK_HALVES = 24
"""The halves taken to span a picture in which no scale finds anything: about a webcam's view."""
_LEAST_CHANCE = 0.08
"""Squares less likely than this are dropped, as no layout's evidence would bring them back."""
_CLASH = 0.55
"""Squares whose middles are nearer than this, in sides, overlap too much to be two."""
_ENOUGH_FOR_A_PLANE = 10
"""The clear halves that it takes to tell the table's perspective."""
_BLANKS = 8
"""The blank halves in a double-six set."""
_DEEP_VIEW = 1.7
"""The ratio of near to far halves' heights from which one scale no longer suits both."""
_PROBABLE = 0.7
"""The finder's chance from which a half's shape tells how the table is seen."""
_SLANTED = 40
"""Degrees from straight down from which the tiles' slant tells a die's foot best."""
_LOW_VIEW = 44
"""Degrees from straight down, at the pieces, from which the low reader is used."""
_FURTHER, _CLOSER = 0.75, 1.4
"""The scales of further looks. Both keep a half well within the finder's 9 to 36 pixels."""


def _is_low(halves: Candidates) -> bool:
    tilts = affine.tilts(halves.patches[halves.scores > _PROBABLE])
    return len(tilts) > 1 and bool(np.median(tilts) > _LOW_VIEW)


def _apart(patches: Array, chances: Array) -> Array:
    """Return the numbers of the squares that are likely enough and not under a likelier one."""
    clash = np.abs(affine.within(patches, patches[:, :, 2])).max(-1) < _CLASH
    kept: list[int] = []
    for k in np.argsort(-chances).tolist():
        if chances[k] > _LEAST_CHANCE and not clash[kept, k].any():
            kept.append(k)
    return np.array(kept, int)


def _reckoned(drops: Array, tops: Tops, halves: Candidates) -> Array:
    """Return the ways down from dice's tops. In a slanted view they are taken for cubes.

    The finder sees such a view drawn out upwards, and then makes a die about a third too low.
    """
    patches, drops = halves.patches[halves.scores > _PROBABLE], drops.copy()
    for k, top in enumerate(tops.patches if len(patches) else ()):
        near = patches[np.linalg.norm(patches[:, :, 2] - top[:, 2], axis=1).argsort()[:3]]
        if np.median(affine.tilts(near)) > _SLANTED:
            ups = np.array([affine.upwards(each[None]) / affine.sizes(each) for each in near])
            drops[k] = affine.sizes(top) * np.median(ups * np.sign(ups @ drops[k])[:, None], 0)
    return drops


def agreed(found: Array, read: Array) -> Array:
    """Pool the two nets' chances of a half. The reader looks closer, and so counts for more."""
    return _pooled(found.clip(0.03, 0.93), 0.8, read.clip(1e-4, 1 - 1e-4), 0.9)


def _pooled(found: Array, finder_weight: float, read: Array, reader_weight: float) -> Array:
    odds = (found / (1 - found)) ** finder_weight * (read / (1 - read)) ** reader_weight
    return np.asarray(odds / (1 + odds))


class Detections:
    """The halves and dice of one picture.

    Without a `region`, the pieces' size is searched for, and the whole picture is looked at.
    A `thorough` one looks again from closer, as what is far or high differs in size from the rest.
    A `careful` one takes the mean of three looks, and has a careful reader: it is thrice as slow.
    """

    def __init__(
        self,
        photo: Photo,
        region: Callable[[Pyramid], SearchRegion] | None = None,
        adapter: Array | None = None,
        thorough: bool = False,
        careful: bool = False,
    ) -> None:
        self.photo, self.pyramid = photo, Pyramid(photo)
        self.reader = Reader(self.pyramid, adapter)
        self._region = region(self.pyramid) if region else self._searched()
        self.found = find(self.pyramid, self._region)
        if careful:
            others = (find(self.pyramid, self._region.enlarged(k)) for k in (_FURTHER, _CLOSER))
            self.found = self.found.averaged(*others)
        elif thorough:
            self.found = self.found.joined(find(self.pyramid, self._region.enlarged(_CLOSER)))
        low = not careful and _is_low(self.found.halves)
        self.reader = replace(self.reader, careful=careful, low=low)

    @cached_property
    def _read_halves(self) -> tuple[Cells, Candidates, Array]:
        """Read the finder's halves on first use, as a look at a few known places needs none."""
        candidates = self.found.halves
        cells = self.reader.cells(candidates.patches)
        chances = agreed(candidates.scores, cells.is_half)
        kept = _apart(cells.patches, chances * ~self._on_a_die(cells))
        return cells[kept], candidates[kept], chances[kept]

    @property
    def halves(self) -> Cells:
        return self._read_halves[0]

    @property
    def half_candidates(self) -> Candidates:
        """What the finder said of each of `halves`."""
        return self._read_halves[1]

    @property
    def half_chances(self) -> Array:
        """The chance that each of `halves` is one, by both nets."""
        return self._read_halves[2]

    def _on_a_die(self, cells: Cells) -> Array:
        """Tell which seeming halves are a die's top or front, which look like a tile from low."""
        tops, chances, feet = self.dice
        drops, sizes = feet - tops.centres, affine.sizes(tops.patches)
        lengths = np.linalg.norm(drops, axis=1)
        depths = np.abs(np.linalg.det(tops.patches[:, :, :2])) / sizes
        fronts = tops.centres + drops * (0.5 + 0.5 * depths / (lengths + 1e-6))[:, None]
        away = [np.abs(affine.within(cells.patches, at)).max(-1) for at in (tops.centres, fronts)]
        alike = np.abs(np.log(affine.sizes(cells.patches)[:, None] / sizes)) < 0.15
        standing = (chances > 0.8) & (lengths > 0.33 * sizes)
        pipped = cells.chance_of(classes.COVERED) < 0.5
        return np.asarray(pipped & ((np.minimum(*away) < 0.3) & alike & standing).any(1))

    def _searched(self) -> SearchRegion:
        if (span := piece_span(self.reader)) is None:
            span = np.full(2, self.pyramid.longest / _FALLBACK_HALVES)
        return whole(self.pyramid, span)

    def near(self, points: Array, reach: float) -> "Detections":
        """Return the same look with only what lies within `reach` halves of any of the points.

        Nothing else is then read, which saves most of the time on a crowded table.
        """

        def kept(candidates: Candidates) -> Candidates:
            away = np.abs(affine.within(candidates.patches, points.reshape(-1, 2))).max(-1)
            return candidates[(away < reach).any(1)]

        other = copy(self)
        other.found = replace(
            self.found, halves=kept(self.found.halves), dice=kept(self.found.dice)
        )
        for cached in ("_read_halves", "dice"):
            vars(other).pop(cached, None)
        return other

    def thorough(self) -> "Detections":
        return Detections(self.photo, lambda _: self._region, self.reader.adapter, thorough=True)

    def levelled(self) -> "Detections":
        """Look again at flat tiles if the first look did not suit them.

        In a low view the far ones are enlarged. Printed backs, which pass for more blanks than a
        set has and are easily missed, get a thorough look.
        """
        printed = (self.halves.chance_of(0) * self.half_chances > 0.5).sum() > _BLANKS
        patches = self.halves.patches[self.half_chances > 0.97]
        heights = np.sort(affine.spans(patches).min(1))
        if len(patches) < _ENOUGH_FOR_A_PLANE or heights[-2] < _DEEP_VIEW * heights[1]:
            return self.thorough() if printed else self
        region = partial(around, patches=patches, margin=7, flat=True)
        return Detections(self.photo, region, self.reader.adapter, thorough=bool(printed))

    @cached_property
    def dice(self) -> tuple[Tops, Array, Array]:
        """Dice's tops, the chance that each is one, and where each stands."""
        candidates = self.found.dice
        tops = self.reader.tops(candidates.patches)
        # The reader learnt to refuse look-alikes, and is too quick to refuse a marbled die too.
        chances = _pooled(
            candidates.scores.clip(0.03, 0.99), 1, tops.is_die.clip(0.01, 0.9999), 0.35
        )
        kept = _apart(tops.patches, chances)
        tops, drops = tops[kept], candidates.drops[kept]
        return tops, chances[kept], tops.centres + _reckoned(drops, tops, self.found.halves)

    @property
    def face_up(self) -> Array:
        """For each half, whether it is probably one, and of a face-up tile."""
        chosen: Array = (self.half_chances > 0.5) & (self.halves.chance_of(classes.BACK) < 0.5)
        return chosen

    def outline(self, points: Array) -> tuple[tuple[float, float], ...]:
        return tuple((x, y) for x, y in self.pyramid.fractions(points).round(4).tolist())

    def beyond_edge(self, patches: Array) -> Array:
        """For each square, whether the picture's edge cuts into where its pips would be."""
        points = self.pyramid.fractions(
            affine.corners(affine.compose(patches, 0.75 * np.eye(2, 3)))
        )
        return np.asarray(((points < 0) | (points > 1)).any((-1, -2)))
