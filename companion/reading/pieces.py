"""The pieces in a photo, in any arrangement, and which of them are in doubt."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from companion.reading import retake
from companion.reading.doubts import THRESHOLDS
from companion.reading.presence import piece_odds, tile_odds
from companion.reading.results import Piece, Pieces
from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.pairing import SeenTile, paired, tile_corners
from companion.vision.photo import Photo
from companion.vision.pips import pip_contrast
from companion.vision.reader import normalised

if TYPE_CHECKING:
    from companion.reading.known_sets import KnownSet

_SURELY_THERE, _PERHAPS_THERE = 2.0, -2.0
"""Log odds. Between them, a thing is marked as in doubt, whether it is counted or left out."""
_CLEAR_HALF, _CLEAR_MARKED_HALF = 0.985, 0.6
"""The chance from which a half without a partner is taken for a sign of a missed tile. It is
lower for a half with several pips or a die on it, which little else looks like."""
_ODD_SIZE = 0.25
"""The logarithm of the size ratio beyond which a half is of no tile here. At a slant, a marked
one is allowed up to twice that, as it may lie far off."""
_STRAY = 0.02
"""How likely a tile is to lie there twice or to be of a larger set, against being misread."""
_OBSCURED = 0.5
"""The chance of being hidden or burnt out from which a half is in doubt, whatever it shows."""
_NO_PIPS, _FAINT_PIPS, _PAINTED_PIPS = 0.3, 2.0, 4.0
"""Contrasts of a die's pips: that of a chance pattern, the one that speaks neither for a die nor
against it, and the one that nine dice in ten reach and a toy brick's unpainted studs do not."""
_A_PIP = 0.4
"""The most log odds that a die gains for each pip that stands out. One spot proves little."""
_CLEAR_DIE = 5.0
"""The log odds from which the nets need no painted pips to be sure of a die."""
_Kind = Literal["tile", "back", "die"]


@dataclass(frozen=True)
class _Found:
    """A thing with the log odds of its being a piece, and the chance of these values if it is."""

    kind: _Kind
    values: tuple[int, ...]
    patches: Array
    odds: float
    chance: float

    def piece(self, detections: Detections) -> Piece:
        whole = len(self.patches) == 2
        corners = tile_corners(self.patches) if whole else affine.corners(self.patches[0])
        sure = self.odds > _SURELY_THERE and self.chance > THRESHOLDS["pieces"]
        return Piece(self.kind, self.values, detections.outline(corners), bool(sure))


def likely_tiles(tiles: list[SeenTile]) -> list[SeenTile]:
    """Leave out weak tiles, and those of another size than the nearest clear face-up one."""
    return [tile for tile, odds in zip(tiles, tile_odds(tiles), strict=True) if odds > 0]


def _likeliest(table: Array) -> tuple[int, int]:
    first, second = np.unravel_index(table.argmax(), table.shape)
    return int(first), int(second)


def _tiles(tiles: list[SeenTile], odds: Array, highest: int) -> list[_Found]:
    """Read each tile's values, the clearest first, on the ground that a set has no tile twice."""
    tables = [np.outer(*tile.every_pips) for tile in tiles]
    faces = [k for k, tile in enumerate(tiles) if odds[k] > 0 and tile.back_chance < 0.5]
    one_set = len(faces) - len({frozenset(_likeliest(tables[k])) for k in faces}) < 2
    in_set = np.where(np.arange(classes.MOST_PIPS + 1) <= highest, 1, _STRAY * (highest > 6))
    priors, found = np.outer(in_set, in_set), []
    for k in np.argsort([-table.max() for table in tables]).tolist():
        tile, table = tiles[k], tables[k] * priors
        values: tuple[int, ...] = ()
        if (chance := tile.back_chance) <= 0.5:
            values = _likeliest(table)
            ruled_out = tables[k][priors == 0].sum()
            chance = table[values] / (table.sum() + ruled_out) * (1 - tile.back_chance)
            chance *= priors[values]  # a second or a stray tile is read as seen, but never sure
            if one_set and k in faces:
                priors[values] = priors[values[::-1]] = _STRAY
        chance *= tile.halves.obscured.max() < _OBSCURED
        kind: _Kind = "tile" if values else "back"
        found.append(_Found(kind, values, tile.halves.patches, odds[k], chance))
    return found


def _dice(detections: Detections, odds: Array) -> list[_Found]:
    tops = detections.dice[0]
    faces = np.exp(normalised(tops.faces[:, 1:]))
    found = []
    for k in np.flatnonzero(odds > _PERHAPS_THERE - 6 * _A_PIP).tolist():
        value = int(faces[k].argmax()) + 1
        contrast = max(pip_contrast(detections.pyramid, tops.patches[k], value), _NO_PIPS)
        own = odds[k] + min(np.log(contrast / _FAINT_PIPS), _A_PIP * value)
        is_plain = contrast > (_FAINT_PIPS if odds[k] > _CLEAR_DIE else _PAINTED_PIPS)
        found.append(_Found("die", (value,), tops.patches[[k]], own, faces[k].max() * is_plain))
    return found


def _lone_halves(detections: Detections, found: list[_Found]) -> list[_Found]:
    """Return the clear halves that belong to no piece but are of the tiles' size."""
    tiles = [each.patches for each in found if each.odds > 0 and each.kind != "die"]
    if not tiles:
        return []
    halves, chances = detections.halves, detections.half_chances
    covered = halves.chance_of(classes.COVERED)
    marked = halves.chance_of(slice(2, classes.BACK)) + covered > 0.5
    lone = chances > np.where(marked, _CLEAR_MARKED_HALF, _CLEAR_HALF)
    for each in (each for each in found if each.odds > _PERHAPS_THERE):
        apart = np.abs(affine.within(halves.patches, each.patches[:, :, 2])).max(-1).min(-1) > 0.6
        lone &= apart | ((covered > 0.5) & (each.kind == "die"))  # a die leaves its blank to count
    odd = np.abs(np.log(affine.sizes(halves.patches) / np.median(affine.sizes(np.array(tiles)))))
    lone &= odd < _ODD_SIZE * (1 + marked * np.sin(np.radians(affine.tilts(halves.patches))))
    return [_Found("tile", (), patch[None], 0, 0) for patch in halves.patches[lone]]


def _missed_dice(detections: Detections, found: list[_Found]) -> list[_Found]:
    """Return the halves that seem to bear a die, if fewer dice than that were counted on them."""
    halves = detections.halves
    covered = halves.patches[halves.chance_of(classes.COVERED) * detections.half_chances > 0.5]
    dice = np.array(
        [each.patches[0, :, 2] for each in found if each.odds > 0 and each.kind == "die"]
    )
    near = np.abs(affine.within(covered, dice.reshape(-1, 2))).max(-1) < 1
    missed = ~near.any(1) if near.any(0).sum() >= len(covered) else near.sum(1) <= 1
    return [_Found("die", (), patch[None], 0, 0) for patch in covered[missed]]


def see(photo: Photo, highest: int = 6, known_set: "KnownSet | None" = None) -> Pieces:
    """Find every tile, back and die. `highest` is the most pips that a half of the set has."""
    detections = Detections(photo, adapter=known_set.adapter if known_set else None, careful=True)
    retake.refuse_if_black(detections)
    if highest == 6:
        retake.refuse_larger_sets(detections)
    tiles = paired(detections)[0]
    odds, die_odds = piece_odds(detections, tiles, photo.size)
    found = _tiles(tiles, odds, highest) + _dice(detections, die_odds)
    found += _lone_halves(detections, found) + _missed_dice(detections, found)
    counted = [each for each in found if each.odds > 0]
    pieces = tuple(each.piece(detections) for each in counted)
    left_out = tuple(each.piece(detections) for each in found if _PERHAPS_THERE < each.odds <= 0)
    patches = np.concatenate([np.zeros((0, 2, 3)), *(each.patches for each in counted)])
    advice = tuple(retake.advice(photo, detections, patches))
    sure = bool(pieces) and all(piece.sure for piece in pieces) and not (left_out or advice)
    return Pieces(pieces, sure, advice, left_out)
