"""The pieces in a photo, in any arrangement."""

import numpy as np

from companion.reading import retake
from companion.reading.doubts import THRESHOLDS
from companion.reading.results import Piece, Pieces
from companion.rules import ALL_TILES
from companion.vision import affine, classes
from companion.vision.detections import Detections
from companion.vision.pairing import SeenTile, paired, tile_corners
from companion.vision.photo import Photo
from companion.vision.reader import Tops, normalised

_LIKELY, _LIKELY_PLAIN = 0.95, 0.998
"""A tile's chance counts the evidence of both halves as if independent, so it must be high."""
_CLEAR, _LIKELY_DIE = 0.999, 0.6
_LEAST_DIE = 10
"""Pixels a side. The pips of a smaller one could not be told from a carpet's tufts."""
_ODD_SIZE, _ODD_PLAIN_SIZE, _PERSPECTIVE = 0.14, 0.08, 0.04


def _is_plain(tile: SeenTile) -> bool:
    """A back or the 0-0, which much else on a table looks like."""
    return bool(tile.back_chance > 0.5 or tile.pips[:, 0].min() > 0.5)


def likely_tiles(tiles: list[SeenTile]) -> list[SeenTile]:
    """Leave out weak ones, and those of another size than the nearest clear face-up tile."""
    clear = [tile for tile in tiles if tile.chance > _CLEAR and not _is_plain(tile)]

    def is_of_the_set(tile: SeenTile) -> bool:
        if not clear:
            return True
        nearest = min(clear, key=lambda other: float(np.linalg.norm(other.centre - tile.centre)))
        mine, theirs = (affine.sizes(each.halves.patches).mean() for each in (tile, nearest))
        halves_away = np.linalg.norm(nearest.centre - tile.centre) / theirs
        slant = np.sin(np.radians(affine.tilts(nearest.halves.patches).mean()))
        allowed = _ODD_PLAIN_SIZE if _is_plain(tile) else _ODD_SIZE
        return bool(abs(np.log(mine / theirs)) < allowed + _PERSPECTIVE * slant * halves_away)

    likely = (t for t in tiles if t.chance > (_LIKELY_PLAIN if _is_plain(t) else _LIKELY))
    return list(filter(is_of_the_set, likely))


def _without_twins(tiles: list[SeenTile], dice: Tops) -> tuple[list[SeenTile], Tops]:
    """A square taken both for a half and for a die's top is one thing: two dice, or else a tile."""
    kept, is_die = [], np.ones(len(dice), bool)
    for tile in tiles:
        patches = tile.halves.patches
        twins = np.abs(affine.within(patches, dice.centres)).max(-1) < 0.4
        twins &= affine.sizes(dice.patches) > 0.85 * affine.sizes(patches)[:, None]
        twins &= (tile.halves.chance_of(classes.COVERED) < 0.5)[:, None]
        if twins.any(1).sum() < (2 if tile.chance > _CLEAR else 1):
            kept.append(tile)
            is_die &= ~twins.any(0)
    return kept, dice[is_die]


def _any_clear(tiles: list[SeenTile], dice: Tops, candidates: int) -> bool:
    """Where not one piece is clear, the unclear ones are specks of a carpet or some other thing."""
    clear = [tile for tile in tiles if tile.chance > _CLEAR]
    if not all(map(_is_plain, clear)):
        return True
    # Plain tiles alone, among many more that are nearly such, are the squares of a board or cloth.
    if clear and 0.7 * candidates < len(tiles) <= len(ALL_TILES):
        return True
    values = normalised(dice.faces[:, 1:]).max(1, initial=-9)
    return bool(((dice.is_die > 0.1) & (values > np.log(0.95))).any())


def _tile_piece(detections: Detections, tile: SeenTile) -> Piece:
    outline, least = detections.outline(tile_corners(tile.halves.patches)), THRESHOLDS["pieces"]
    if tile.back_chance > 0.5:
        return Piece("back", (), outline, tile.chance * tile.back_chance > least)
    pips = tile.pips[:, :7]
    chance = tile.chance * (1 - tile.back_chance) * pips.max(1).prod()
    return Piece("tile", tuple(pips.argmax(1).tolist()), outline, bool(chance > least))


def see(photo: Photo) -> Pieces:
    """Every tile, back and die. A picture without any gives none."""
    detections = Detections(photo)
    retake.refuse_if_black(detections)
    retake.refuse_larger_sets(detections)
    found, single = paired(detections)
    tops, chances, _ = detections.dice
    tiles, dice = _without_twins(likely_tiles(found), tops[chances > _LIKELY_DIE])
    dice = dice[
        affine.sizes(dice.patches) * max(photo.size) / detections.pyramid.longest > _LEAST_DIE
    ]
    if not _any_clear(tiles, dice, len(found)):
        tiles, dice = [], dice[:0]
    pieces = [_tile_piece(detections, tile) for tile in tiles]
    for patch, faces in zip(dice.patches, np.exp(dice.faces[:, 1:]), strict=True):
        sure = bool(faces.max() > THRESHOLDS["pieces"])
        pieces.append(
            Piece(
                "die", (int(faces.argmax()) + 1,), detections.outline(affine.corners(patch)), sure
            )
        )
    patches = np.concatenate([dice.patches, *(tile.halves.patches for tile in tiles)])
    advice = retake.advice(photo, detections, patches)
    left_out = len(found) + (chances > 0.15).sum() - len(pieces)
    unsettled = len(single) or left_out or ((chances > 0.15) & (chances < 0.9)).any()
    repeated = len({tuple(sorted(p.values)) for p in pieces if p.kind == "tile"}) < sum(
        p.kind == "tile" for p in pieces
    )
    sure = all(piece.sure for piece in pieces) and not (unsettled or repeated or advice)
    return Pieces(tuple(pieces), sure, tuple(advice))
