"""The pairing of halves into tiles, wherever they lie."""

from dataclasses import dataclass

import numpy as np

from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.detections import Detections, agreed
from companion.vision.reader import Cells

_SIDES = np.array(classes.SIDES)
_BEAM = 48
"""The partial pairings kept in the search: enough for a whole set laid in one block."""
_MOST_OFF, _OFF_COST = 0.42, 12
"""How far a partner may lie from its place, in sides, and the log odds that its square costs."""
_BLANK_AS_BACK = 0.1
"""How often a seeming blank is the plain end of a back, whose print can look like a divider."""
_UNFOUND = 0.12
"""The score taken for a half that the finder missed: a little under the least that it reports."""


@dataclass(frozen=True)
class SeenTile:
    """Two halves, how likely they are a tile, and how many tiles seem to lie under them."""

    halves: Cells
    chance: float
    level: float

    @property
    def centre(self) -> Array:
        centre: Array = self.halves.centres.mean(0)
        return centre

    @property
    def back_chance(self) -> float:
        backs = self.halves.chance_of(classes.BACK)
        faces = (self.halves.is_half - backs).clip(1e-6)
        backs += _BLANK_AS_BACK * self.halves.chance_of(0)
        return float(backs.prod() / (backs.prod() + faces.prod()))

    @property
    def pips(self) -> Array:
        """For each half, the chance of 0 to 6 pips and of more. A blank under a die is 0."""
        chances = np.exp(self.halves.kinds[:, : classes.MANY + 1])
        chances[:, 0] += self.halves.chance_of(classes.COVERED)
        shares: Array = chances / chances.sum(1, keepdims=True)
        return shares

    @property
    def every_pips(self) -> Array:
        """For each half, the chance of each number from 0 to 12."""
        few, many = np.split(self.pips, [classes.MANY], 1)
        return np.hstack([few, many * np.exp(self.halves.high_pips)])


def tile_corners(patches: Array) -> Array:
    """The outline of two halves together."""
    along = patches[1, :, 2] - patches[0, :, 2]
    side = int((_SIDES @ np.linalg.solve(patches[0, :, :2], along)).argmax())
    first = affine.turned(patches[0], side)
    second = affine.turned(
        patches[1], int(affine.quarters_to_match(affine.compose(affine.inverse(first), patches[1])))
    )
    near, far = affine.corners(first), affine.corners(second)
    return np.array([near[0], far[1], far[2], near[3]])


def _gains(halves: Cells, chances: Array) -> Array:
    """For each two halves, the log odds of their being a tile against their being nothing."""
    local = affine.within(halves.patches, halves.centres)
    side = (local @ _SIDES.T).argmax(-1)
    off = np.linalg.norm(local - _SIDES[side], axis=-1)
    pointing = np.take_along_axis(halves.partners, side, 1).clip(-6)
    odds = np.log(chances / (1 - chances)).clip(-4, 5)
    one_way = np.where(off < _MOST_OFF, odds[:, None] + pointing - _OFF_COST * off**2, -np.inf)
    backs = halves.chance_of(classes.BACK) / halves.is_half.clip(1e-6)
    as_backs = backs + _BLANK_AS_BACK * halves.chance_of(0)
    alike = np.outer(as_backs, as_backs) + np.outer(1 - backs, 1 - backs)
    gains: Array = one_way + one_way.T + np.log(alike + 0.01)
    return gains


def _best_matching(gains: Array, order: list[int]) -> tuple[tuple[int, int], ...]:
    states: dict[frozenset[int], tuple[float, tuple[tuple[int, int], ...]]] = {frozenset(): (0, ())}
    passed: set[int] = set()
    for k in order:
        passed.add(k)
        options = [j for j in np.flatnonzero(gains[k] > 0).tolist() if j not in passed]
        grown = [(taken - {k}, value) for taken, value in states.items()]
        grown += [
            (taken | {j}, (gain + gains[k, j], (*pairs, (k, j))))
            for taken, (gain, pairs) in states.items()
            for j in options
            if k not in taken and j not in taken
        ]
        # The best way to each state comes last, and so stays.
        states = dict(sorted(grown, key=lambda state: state[1][0])[-_BEAM:])
    return states[frozenset()][1]


def _walk(gains: Array) -> list[int]:
    """An order in which neighbours come soon after each other, which keeps the search small."""
    order: list[int] = []
    for start in np.argsort((gains > 0).sum(1), kind="stable").tolist():
        queue = [start]
        while queue:
            if (k := queue.pop(0)) not in order:
                order.append(k)
                queue += np.flatnonzero(gains[k] > 0).tolist()
    return order


def paired(detections: Detections, also: Cells | None = None) -> tuple[list[SeenTile], Array]:
    """The tiles, and the patches of likely halves that found no partner."""
    halves, chances, levels = (
        detections.halves,
        detections.half_chances,
        detections.half_candidates.levels,
    )
    if also is not None:
        halves, chances = halves + also, np.append(chances, also.is_half.clip(0, 0.98))
        levels = np.append(levels, np.zeros(len(also)))
    if not len(halves):
        return [], halves.patches
    wanted = affine.shifted(halves.patches, _SIDES[halves.partners.argmax(1)])
    missed = np.abs(affine.within(wanted, halves.centres)).max(-1).min(1) > 0.5
    if (missed := missed & (chances > 0.5)).any():
        more = detections.reader.cells(wanted[missed])
        halves, levels = halves + more, np.append(levels, levels[missed])
        chances = np.append(chances, agreed(np.array(_UNFOUND), more.is_half))
    gains = _gains(halves, chances)
    pairs = _best_matching(gains, _walk(gains))
    tiles = [
        SeenTile(
            halves[list(pair)],
            float(1 / (1 + np.exp(-gains[pair]))),
            float(levels[list(pair)].mean()),
        )
        for pair in pairs
    ]
    single = np.setdiff1d(np.flatnonzero(chances > 0.8), np.ravel(pairs))
    return tiles, halves.patches[single]
