"""Which of the things on a table are the Domingo square, and which is the drawn tile."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from companion.reading.pieces import likely_tiles
from companion.reading.presence import die_odds
from companion.reading.square.evidence import (
    ALONE,
    DIE_SIDE,
    EMPTY,
    STATES,
    Evidence,
    evidence_of,
    pips_of,
    square_evidence,
    value_of,
)
from companion.reading.square.hidden import past_the_dice
from companion.reading.square.search import TILE_TWICE, Guess, guesses
from companion.rules import Cell, Drawn, Tile, low_first
from companion.rules.tilings import fits_square
from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.lattice import Lattice, lattices
from companion.vision.pairing import SeenTile, paired
from companion.vision.plane import Plane
from companion.vision.reader import Cells, normalised

_MOST_LATTICES = 4
"""Groups of halves that are read as squares: the player's, a neighbour's and their stocks."""
_TURNS = np.radians([0, 22, 45, 68])
"""A die may stand turned any way on its cell, and the reader allows for 11° either way."""
_LEAST_SUPPORT, _LEAST_SUPPORT_A_CELL = 9.0, 3.0
"""By these costs a square must beat bare table, in all and for each cell. Coins reach a third."""
_SURELY_A_DIE = 2.0
"""The log odds from which a die alone starts a game. Cards and bricks mostly stay under 1.5."""
AWAITED_DIE = 0.0
"""The same where a die is known to be on the table, or the player has been asked for one."""
NO_STOCK = 4
"""Fewer tiles with no die among them are the stock, if a die stands alone somewhere."""
_LEAST_DIE, _CLEAR_DIE = 12, 0.85
"""A lone die is at least so many pixels wide, and its value this likely. Specks are neither."""
_FURTHEST_DRAWN = 8.0
"""Halves from the square's nearest cell beyond which a tile is another player's, or spare."""
_ODD_SIZE = 0.2
"""The share by which a drawn tile's size may differ from that of the square's halves."""


@dataclass(frozen=True)
class SeenSquare:
    plane: Plane
    evidence: Mapping[Cell, Evidence]
    guesses: list[Guess]

    @property
    def best(self) -> Guess:
        return self.guesses[0]

    @property
    def is_believable(self) -> bool:
        """Whether pieces explain these cells far better than coins, cards or a cloth would."""
        states = self.best.states.items()
        gains = [self.evidence[c].costs[EMPTY] - self.evidence[c].costs.min() for c, _ in states]
        support = sum(gains) - self.best.cost
        return bool(support > max(_LEAST_SUPPORT, _LEAST_SUPPORT_A_CELL * len(gains)))

    @property
    def patches(self) -> Array:
        return np.array([self.evidence[cell].patch for cell in self.best.states]).reshape(-1, 2, 3)


def _has_a_die(detections: Detections, lattice: Lattice) -> bool:
    _, chances, feet = detections.dice
    patches = detections.halves.patches[list(lattice.members.values())]
    return bool((np.abs(affine.within(patches, feet[chances > 0.5])).max(-1) < 1.5).any())


def promising_lattices(detections: Detections) -> list[Lattice]:
    """Large lattices, and those beside a die: a face-up stock may be larger than the square."""

    def promise(lattice: Lattice) -> int:
        return len(lattice.members) + 12 * _has_a_die(detections, lattice)

    return sorted(lattices(detections.halves, detections.face_up), key=promise)[::-1][
        :_MOST_LATTICES
    ]


def lone_dice(detections: Detections, least_odds: float = _SURELY_A_DIE) -> list[SeenSquare]:
    """Each die on the bare table as a game's start, the nearest to the picture's middle first."""
    tops, chances, feet = detections.dice
    halves = np.array([tile.halves.patches for tile in likely_tiles(paired(detections)[0])])
    on_tile = np.abs(affine.within(halves.reshape(-1, 2, 3), feet)).max(-1) < 0.45
    is_die = die_odds(detections, detections.photo.size) > least_odds
    found = []
    for k in np.argsort(np.abs(detections.pyramid.fractions(feet) - 0.5).sum(1)):
        is_clear = np.exp(normalised(tops.faces[k, 1:]).max()) > _CLEAR_DIE
        is_large = affine.sizes(tops.patches[k]) > _LEAST_DIE
        if is_die[k] and chances[k] > 0.5 and is_clear and is_large and not on_tile[:, k].any():
            patch = affine.compose(tops.patches[k], np.eye(2, 3) / DIE_SIDE)
            patch[:, 2] = (feet[k] + tops.centres[k]) / 2
            costs = np.full(STATES, 11.0)
            # Where the reader doubts that this is a die's top, it is no surer of the value.
            faces = np.exp(tops.faces[k])
            costs[ALONE + 1 : EMPTY] = -np.log(faces[1:] + faces[0] / 6 + 1e-5)
            costs[EMPTY] = costs.min() - np.log(1 - chances[k]) + 0.1
            evidence = {(0, 0): Evidence(costs, np.zeros(4), patch, die_found=chances[k])}
            plane = Plane.through(np.zeros((1, 2)), patch[None])
            found.append(SeenSquare(plane, evidence, guesses(evidence)))
    return [square for square in found if square.best.states]


def off_centre(detections: Detections, square: SeenSquare) -> float:
    """How far a square's middle lies from the picture's, in shares of its width and height."""
    middle = detections.pyramid.fractions(square.patches[:, :, 2].mean(0))
    return float(np.linalg.norm(middle - 0.5))


def _are_apart(one: SeenSquare, other: SeenSquare) -> bool:
    return bool(np.abs(affine.within(one.patches, other.patches[:, :, 2])).max(-1).min() > 1.4)


def find_squares(
    detections: Detections, sets: int, rightwards: Array | None = None
) -> list[SeenSquare]:
    """The squares in view, the player's first; or each die that could be a square's start."""

    def merit(square: SeenSquare) -> float:
        cells = square.best.states
        return len(cells) + 20 * square.best.has_die - 12 * (not fits_square(cells))

    found, whole = [], list[SeenSquare]()
    for upright in promising_lattices(detections):
        if whole and not (len(upright.members) > 3 and _has_a_die(detections, upright)):
            break
        lattice = upright if rightwards is None else upright.facing(rightwards)
        evidence = square_evidence(detections, lattice)
        square = SeenSquare(lattice.plane, evidence, guesses(evidence, sets))
        if better := past_the_dice(detections, evidence, square.best):
            evidence |= better
            square = SeenSquare(lattice.plane, evidence, guesses(evidence, sets))
        found += [square] * bool(square.best.pairs)
        if square.best.has_die and len(square.best.pairs) > 1 and square.is_believable:
            apart = all(_are_apart(square, other) for other in whole)
            whole += [square] * (apart and fits_square(square.best.states))
    if len(whole) > 1:
        return sorted(whole, key=lambda square: off_centre(detections, square))
    found = [square for square in found if square.is_believable]
    best = max(found, key=merit, default=None)
    if best and (best.best.has_die or len(best.best.pairs) >= NO_STOCK):
        return [best]
    return lone_dice(detections) or ([best] if best else [])


def cells_around(tops: Array, middles: Array) -> Array:
    """For each die's top, the patches that its cell may have: a die may stand turned any way."""
    cos, sin, none = np.cos(_TURNS) / DIE_SIDE, np.sin(_TURNS) / DIE_SIDE, np.zeros(len(_TURNS))
    turns = np.array([[cos, -sin, none], [sin, cos, none]]).transpose(2, 0, 1)
    patches = affine.compose(tops[:, None], turns)
    patches[..., 2] = middles[:, None]
    return patches


def _halves_under(detections: Detections, tops: Array, feet: Array) -> Cells:
    """Blanks under these dice. The finder easily misses one that is no part of a square."""
    cells = detections.reader.cells(cells_around(tops, feet).reshape(-1, 2, 3))
    chances = cells.chance_of(classes.COVERED) * np.exp(cells.partners).max(1, initial=0)
    chances = chances.reshape(-1, len(_TURNS))
    best = np.arange(len(tops)) * len(_TURNS) + chances.argmax(1)
    return cells[best[chances.max(1) > 0.6]]


def covered_halves(detections: Detections, taken: Array) -> Cells:
    """The blanks under dice that stand on none of these squares."""
    tops, chances, feet = detections.dice
    loose = (chances > 0.5) & (np.abs(affine.within(taken, feet)).max(-1) > 0.6).all(0)
    return _halves_under(detections, tops.patches[loose][:3], feet[loose][:3])


def _is_within_reach(tile: SeenTile, patches: Array) -> bool:
    """Whether a tile lies near these cells, and is of their size as a dotted cloth is not."""
    away = np.abs(affine.within(patches, tile.centre[None])).max(-1)[:, 0]
    nearest = patches[away.argmin()]
    odd = abs(np.log(affine.sizes(tile.halves.patches).mean() / affine.sizes(nearest)))
    # At a slant, a half further off is about 4% smaller. A lone die tells a cell's size roughly.
    slack = 0.04 * np.sin(np.radians(affine.tilts(nearest))) * away.min() + 0.3 * (len(patches) < 2)
    return bool(away.min() < _FURTHEST_DRAWN and odd < _ODD_SIZE + slack)


def tiles_beside(detections: Detections, patches: Array) -> list[SeenTile]:
    """The face-up tiles that are not among these cells."""

    def is_apart(centres: Array) -> Array:
        apart: Array = (np.abs(affine.within(patches, centres)).max(-1) > 0.6).all(0)
        return apart

    covered = covered_halves(
        detections, np.concatenate([patches, detections.halves.patches[detections.face_up]])
    )
    if not len(covered) and not (is_apart(detections.halves.centres) & detections.face_up).any():
        return []
    hull = cv2.convexHull(patches[:, :, 2].astype(np.float32))
    found = paired(detections, covered)[0]
    # A half under a die is hard to measure, so such a tile easily seems one of another set.
    with_dice = [t for t in found if t.chance * t.halves.chance_of(classes.COVERED).max() > 0.4]
    tiles = [
        tile
        for tile in {id(each): each for each in [*likely_tiles(found), *with_dice]}.values()
        if tile.back_chance < 0.5
        and is_apart(tile.halves.centres).all()
        and cv2.pointPolygonTest(hull, tile.centre.tolist(), False) < 0
        and _is_within_reach(tile, patches)
    ]
    # A doubtful second tile, such as a back taken for the 0-0, must not make the drawn one stock.
    return [tile for tile in tiles if tile.chance > 0.999 and tile.pips[:, 0].min() < 0.5] or tiles


def drawn_as(detections: Detections, tile: SeenTile, gone: Collection[Tile]) -> tuple[Drawn, float]:
    """What a tile beside the square is, and the chance of that."""
    first, second = (seen.costs for seen in evidence_of(detections, tile.halves))
    weights = {}
    for a, b in product(range(ALONE + 1), repeat=2):
        drawn = Drawn((pips_of(a), pips_of(b)), (value_of(a), value_of(b)))
        weights[drawn] = np.exp(
            -first[a] - second[b] - TILE_TWICE * (low_first(drawn.tile) in gone)
        )
    best = max(weights, key=weights.__getitem__)
    chance = float(weights[best] / sum(weights.values()))
    if best.tile[0] > best.tile[1]:
        best = Drawn((best.tile[1], best.tile[0]), (best.values[1], best.values[0]))
    return best, chance
