"""The tile that lies beside the square, and what it leads one to expect once it is laid."""

from dataclasses import replace

import numpy as np

from companion.following.hypothesis import Sight
from companion.following.record import Record
from companion.following.square.moves import Change, drawing
from companion.reading.results import Doubt
from companion.reading.square.evidence import ALONE, ON_BLANK, evidence_of
from companion.reading.square.finding import drawn_as, tiles_beside
from companion.reading.square.reader import used_up
from companion.rules import Drawn, Tile, low_first, say, tile_name, tile_of
from companion.rules.positions import TURNS
from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.pairing import tile_corners

_HALF_STATES = ALONE + 1
_DICE = slice(ON_BLANK + 1, _HALF_STATES)
_EXPECTED = -5.0
"""The cost of the drawn tile being laid, against that of any tile out of the blue."""
_ANOTHER_TILE = 8.0
"""The cost of another tile being laid than the drawn one."""
_ROLLED_AGAIN, _DIE_OFF = 4.0, 1.0
"""The cost of a die showing another value once its tile is laid, and of its being left off."""
_NOT_AS_TOLD = 12.0
"""The cost of a half being other than the player or the caller has said."""
_LEAST_CHANCE, _SURE = 0.5, 0.95
"""A tile beside the square is recorded from the first chance, and in doubt below the second."""


def _once_laid(costs: Array) -> Array:
    """A bare blank may get any die, and a die may be knocked over or left off."""
    laid, die = costs[:_HALF_STATES].copy(), costs[_DICE].min()
    laid[_DICE] = laid[_DICE].clip(max=min(costs[0], die + _ROLLED_AGAIN))
    laid[0] = min(costs[0], die + _DIE_OFF)
    return laid


def _as_told(drawn: Drawn) -> list[Array]:
    states = (p or (v and ON_BLANK + v) for p, v in zip(drawn.tile, drawn.values, strict=True))
    return [_NOT_AS_TOLD * (np.arange(_HALF_STATES) != state) for state in states]


def _either_way(halves: list[Array]) -> Array:
    one_way = np.add.outer(*map(_once_laid, halves))
    return np.asarray(np.minimum(one_way, one_way.T) - one_way.min())


class DrawnTile:
    """What the camera saw of the drawn tile, and which tiles lie about that are not drawn."""

    def __init__(self) -> None:
        self._seen: tuple[Tile, list[Array], Array] | None = None
        self._spares: set[Tile] = set()

    def costs(self, detections: Detections, record: Record) -> Array | None:
        """What a new tile costs by its halves' states, if the drawn one may have been laid."""
        if not record.held:
            return None
        fits = [_either_way(_as_told(drawn)) for drawn in record.held]
        if self._seen and self._seen[0] == low_first(record.held[0].tile):
            _, halves, patches = self._seen
            centres = detections.halves.centres[detections.face_up]
            if (np.abs(affine.within(patches, centres)).max(-1) < 0.4).any():
                return None  # it lies where it did
            # What was unclear about it stays open, for the view in the square to settle.
            fits[0] = _either_way(halves)
        return np.asarray(np.min(fits, 0).clip(max=_ANOTHER_TILE) + _EXPECTED)

    def beside(
        self, detections: Detections, record: Record, change: Change, patches: Array, sight: Sight
    ) -> Sight:
        """The sight with the drawn tile. With none in view, one that is drawn is in the hand."""
        end, held = change.end, record.held[0] if record.held else None
        if len(end.tiles or ()) >= TURNS or not (record.draws or held):
            return sight
        gone = used_up(end.tiles or (), end.sets)
        read = [
            (tile, *drawn_as(detections, tile, gone)) for tile in tiles_beside(detections, patches)
        ]
        overruled = (tile_of(str(fix.seen)) for fix in record.fixes if fix.at is None)
        spares = self._spares | {low_first(tile) for tile in overruled if tile}
        laid = {low_first(each.tile) for each in change.new}
        if held and (laid or len(read) == 2):
            # What stays beside the square while another tile comes was never the drawn one.
            stays = low_first(held.tile) not in laid and record.draws and len(record.held) == 1
            spares |= {low_first(held.tile)} if stays else set()
            held = None if laid else held
        self._spares = spares & {drawn.tile for _, drawn, _ in read}
        read = [each for each in read if each[1].tile not in spares | gone]
        if len(read) != 1 or read[0][2] < _LEAST_CHANCE:
            return sight
        tile, drawn, chance = read[0]
        is_held = held is not None and low_first(held.tile) == drawn.tile
        if not is_held and not (record.draws and (chance > _SURE or record.is_alone)):
            return sight
        halves = [seen.costs for seen in evidence_of(detections, tile.halves)]
        self._seen = drawn.tile, halves, tile.halves.patches
        sight = replace(sight, drawn_outline=detections.outline(tile_corners(tile.halves.patches)))
        if (
            held
            and is_held
            and (drawn.values == drawn.tile or sorted(drawn.values) == sorted(held.values))
        ):
            return sight
        message = say(
            "Check the drawn tile: it was read as the {tile}.", tile=tile_name(drawn.tile)
        )
        doubts = (Doubt(message),) * (chance < _SURE)
        return replace(sight, draws=tuple(drawing(drawn)), doubts=sight.doubts + doubts)
