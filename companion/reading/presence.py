"""Whether each thing that the nets found is a piece at all, judged among its neighbours.

All judgements are log odds: above 0 a thing counts as a piece, and each 2.3 is a factor of ten.
"""

import numpy as np

from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.pairing import SeenTile
from companion.vision.reader import normalised

_TILE_BAR, _PLAIN_BAR = 3.0, 6.2
"""The log odds that a tile's chance overstates, as it counts its halves as independent. A plain
tile's bar is higher, because much else on a table is a plain oblong."""
_CLEAR = 0.999
"""The chance from which a tile with pips shows what the set's size and colour are."""
_CLEAR_DIE = 4.0
"""The log odds from which a die shows what size the dice are."""
_UNLIKE = 6.0
"""The log odds that it costs to differ from the clear pieces in size or in colour."""
_ODD_SIZE, _ODD_PLAIN_SIZE = 0.14, 0.11
"""The logarithms of the size ratios that the nets' errors reach between tiles side by side."""
_PERSPECTIVE = 0.05
"""What each half of distance adds to those, seen from the side by a camera 20 halves away."""
_ODD_COLOUR, _DARK = 0.45, 80
"""A distance between colours that no shadow makes, as a share of the brighter. That counts as
at least this level of 255, since a sheen changes black by a large share."""
_TWIN_SIZE = 0.8
"""The share of a half's side from which a seeming die on it is the half itself."""
_DIE_TO_HALF, _DIE_TO_DIE = (0.4, 1.05), (0.55, 1.8)
"""The sizes that a die can have, beside a half and beside another die."""
_ONE_PIP = 1.0
"""The log odds that a die loses for showing a one, since any spot on a square looks like that."""
_LEAST_DIE = 10
"""Pixels a side. The pips of a smaller die could not be told from a carpet's tufts."""
_OVERLAP = 0.45
"""Squares whose middles are nearer than this, in sides, cannot be two things."""
_NEAR_MISS, _SETTLED = -5.0, 2.0
"""Log odds: between them a thing looks much like a piece, and above them it is one."""
_ALONE = 2.5
"""The log odds that a plain tile loses if there is no other, as a box or a label is likelier."""
_MOST_BY_COMPANY = 2.5
"""The most log odds that a thing gains or loses by the company that it is in."""


def _logit(chances: Array) -> Array:
    chances = chances.clip(1e-5, 1 - 1e-5)
    return np.asarray(np.log(chances / (1 - chances)))


def _is_plain(tile: SeenTile) -> bool:
    """Return whether this is a back or the 0-0."""
    return bool(tile.back_chance > 0.5 or tile.pips[:, 0].min() > 0.5)


def _is_sparse(tile: SeenTile) -> bool:
    """Return whether this is a back or has one pip at most on each half, as a pegboard has."""
    return bool(tile.back_chance > 0.5 or tile.pips[:, :2].sum(1).min() > 0.5)


def _size(tile: SeenTile) -> float:
    return float(affine.sizes(tile.halves.patches).mean())


def _clear_faces(tiles: list[SeenTile]) -> list[SeenTile]:
    return [tile for tile in tiles if tile.chance > _CLEAR and not _is_plain(tile)]


def _nearest(tile: SeenTile, others: list[SeenTile]) -> SeenTile:
    return min(others, key=lambda other: float(np.linalg.norm(other.centre - tile.centre)))


def _is_odd_size(tile: SeenTile, other: SeenTile) -> bool:
    halves_away = np.linalg.norm(other.centre - tile.centre) / _size(other)
    tilt = max(affine.tilts(each.halves.patches).mean() for each in (tile, other))
    allowed = _ODD_PLAIN_SIZE if _is_plain(tile) else _ODD_SIZE
    allowed += _PERSPECTIVE * np.sin(np.radians(tilt)) * halves_away
    return bool(abs(np.log(_size(tile) / _size(other))) > allowed)


def tile_odds(tiles: list[SeenTile]) -> Array:
    """Return the log odds of each tile, by the nets and by its size beside the clear tiles."""
    odds = _logit(np.array([tile.chance for tile in tiles]))
    odds -= [_PLAIN_BAR if _is_plain(tile) else _TILE_BAR for tile in tiles]
    if clear := _clear_faces(tiles):
        # Going outwards, each clear tile of the right size vouches for the size of the next.
        sized = list(clear)
        away = [np.linalg.norm(_nearest(tile, clear).centre - tile.centre) for tile in tiles]
        for k in np.argsort(away).tolist():
            if all(_is_odd_size(tiles[k], _nearest(tiles[k], some)) for some in (clear, sized)):
                odds[k] -= _UNLIKE
            elif tiles[k].chance > _CLEAR:
                sized.append(tiles[k])
    return odds


def _colour(detections: Detections, tile: SeenTile) -> Array:
    margin = round(affine.CROP * (1 - 1 / affine.CROP_SPAN) / 2)
    faces = detections.pyramid.crops(tile.halves.patches)[:, margin:-margin:2, margin:-margin:2]
    return np.asarray(np.median(faces, (0, 1, 2)))


def _is_odd_colour(colour: Array, others: Array) -> bool:
    brighter = np.maximum(others.max(1), colour.max()).clip(_DARK)
    return bool((np.abs(others - colour).max(1) > _ODD_COLOUR * brighter).all())


def _beyond(ratios: Array, limits: tuple[float, float]) -> Array:
    return np.asarray((ratios < limits[0]) | (ratios > limits[1]))


def _in_company(odds: Array) -> Array:
    """Raise the odds of things among clear pieces, and lower them among many near misses.

    A weak die among ten clear ones is one more die. Among thirty weak ones it is a cloth's pattern.
    """
    settled, near = odds > _SETTLED, (odds > _NEAR_MISS) & (odds <= _SETTLED)
    company = np.log((1 + settled.sum() - settled) / (1 + near.sum() - near))
    return np.asarray(odds + company.clip(-_MOST_BY_COMPANY, _MOST_BY_COMPANY))


def die_odds(detections: Detections, full_size: tuple[int, int]) -> Array:
    """Return the log odds of each of the detections' dice, in a photo of this width and height."""
    tops, chances, feet = detections.dice
    sizes, values = affine.sizes(tops.patches), normalised(tops.faces[:, 1:])
    # `chances` leans on the finder, which suits a square, whose cells say where a die may be.
    odds = _logit(chances) + 0.5 * _logit(tops.is_die) + values.max(1)
    odds -= _ONE_PIP * (values.argmax(1) == 0)
    odds[sizes * max(full_size) / detections.pyramid.longest < _LEAST_DIE] = -np.inf
    if (clear := odds > _CLEAR_DIE).any():
        odds -= _UNLIKE * (~clear & _beyond(sizes / np.median(sizes[clear]), _DIE_TO_DIE))
    # From a low angle, a die's front can pass for the top of another.
    drops = feet - tops.centres
    lengths = np.linalg.norm(drops, axis=1) + 1e-6
    depths = np.abs(np.linalg.det(tops.patches[:, :, :2])) / sizes
    fronts = tops.centres + drops * (0.5 + 0.5 * depths / lengths)[:, None]
    on_front = np.abs(affine.within(tops.patches, fronts)).max(-1, initial=0) < _OVERLAP
    on_front &= (lengths > 0.5 * sizes) & (odds > -_SETTLED) & ~np.eye(len(odds), dtype=bool)
    return np.asarray(odds - _UNLIKE * (on_front.any(1) & ~clear))


def piece_odds(
    detections: Detections, tiles: list[SeenTile], full_size: tuple[int, int]
) -> tuple[Array, Array]:
    """Return the log odds of each of these tiles, and of each of the detections' dice."""
    tops = detections.dice[0]
    odds, dice = tile_odds(tiles), die_odds(detections, full_size)
    die_sizes, tile_sizes = affine.sizes(tops.patches), np.array([_size(tile) for tile in tiles])
    for k in np.flatnonzero(odds > -_SETTLED).tolist():
        # A square taken both for a half and for a die's top is one thing, whichever is likelier.
        halves = tiles[k].halves
        twins = np.abs(affine.within(halves.patches, tops.centres)).max(-1, initial=0) < _OVERLAP
        twins = twins[halves.chance_of(classes.COVERED) < 0.5].any(0)
        whole = twins & (die_sizes > _TWIN_SIZE * tile_sizes[k])
        lead = odds[k] + _TILE_BAR - dice[whole].clip(0).sum() * 0.7
        odds[k] = min(odds[k], lead)
        if lead > 0:
            dice[twins] -= lead
            dice[whole] = -lead
    clear = _clear_faces([tile for tile, each in zip(tiles, odds, strict=True) if each > 0])
    if clear:
        dice -= _UNLIKE * _beyond(die_sizes / np.median([*map(_size, clear)]), _DIE_TO_HALF)
        marked = [_colour(detections, tile) for tile in clear if not _is_sparse(tile)]
        for k, tile in enumerate(tiles):
            bare = max(tile.back_chance, *tile.halves.chance_of(classes.COVERED)) < 0.5
            if marked and odds[k] > _NEAR_MISS and bare and _is_sparse(tile):
                odds[k] -= _UNLIKE * _is_odd_colour(_colour(detections, tile), np.array(marked))
    elif (clear_dice := dice > _CLEAR_DIE).any():
        odds -= _UNLIKE * _beyond(np.median(die_sizes[clear_dice]) / tile_sizes, _DIE_TO_HALF)
    if (odds > 0).sum() == 1 and _is_plain(tiles[int(odds.argmax())]):
        odds -= _ALONE
    sparse = np.array([_is_sparse(tile) for tile in tiles], bool)
    odds[sparse] = _in_company(odds[sparse])
    return odds, _in_company(dice)
