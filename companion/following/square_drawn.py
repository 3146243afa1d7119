"""The tile that lies beside the square, and what it leads one to expect once it is laid."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from companion.reading.square.evidence import ALONE, ON_BLANK, evidence_of
from companion.reading.square.finding import drawn_as
from companion.rules import Drawn, Tile, low_first
from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.pairing import SeenTile

_HALF_STATES = ALONE + 1
_DICE = slice(ON_BLANK + 1, _HALF_STATES)
_ANOTHER_TILE, _ROLLED_AGAIN, _DIE_OFF = 8.0, 4.0, 1.0
_NOT_AS_TOLD = 12.0


def _once_laid(costs: Array) -> Array:
    """A bare blank may get any die, and a die may be knocked over or left off."""
    laid, die = costs[:_HALF_STATES].copy(), costs[_DICE].min()
    laid[_DICE] = laid[_DICE].clip(max=min(costs[0], die + _ROLLED_AGAIN))
    laid[0] = min(costs[0], die + _DIE_OFF)
    return laid


@dataclass(frozen=True)
class Waiting:
    """`costs[a, b]` is how ill a new tile with halves in these states fits this one."""

    drawn: Drawn
    costs: Array
    patches: Array | None = None

    @classmethod
    def _of(cls, drawn: Drawn, halves: list[Array], patches: Array | None) -> "Waiting":
        one_way = np.add.outer(*map(_once_laid, halves))
        costs = np.minimum(one_way, one_way.T) - one_way.min()
        return cls(drawn, costs.clip(max=_ANOTHER_TILE), patches)

    @classmethod
    def seen(cls, drawn: Drawn, detections: Detections, tile: SeenTile) -> "Waiting":
        """What was unclear about it stays open, for the view in the square to settle."""
        halves = [seen.costs for seen in evidence_of(detections, tile.halves)]
        return cls._of(drawn, halves, tile.halves.patches)

    @classmethod
    def told(cls, drawn: Drawn) -> "Waiting":
        states = (p or (v and ON_BLANK + v) for p, v in zip(drawn.tile, drawn.values, strict=True))
        halves = [_NOT_AS_TOLD * (np.arange(_HALF_STATES) != state) for state in states]
        return cls._of(drawn, halves, None)

    def lies_where_it_was(self, detections: Detections) -> bool:
        if self.patches is None:
            return False
        near = (
            np.abs(affine.within(self.patches, detections.halves.centres[detections.face_up])).max(
                -1
            )
            < 0.4
        )
        return bool(near.any())


def now_waiting(
    before: Waiting | None, detections: Detections, beside: list[SeenTile], gone: Collection[Tile]
) -> tuple[Waiting | None, bool]:
    """The drawn tile, and whether that is clear. What the player told of it is kept."""
    if len(beside) != 1:
        # With none in view it is in the player's hand, and stays drawn until it is laid.
        return before, True
    drawn, chance = drawn_as(detections, beside[0], gone)
    if before and low_first(before.drawn.tile) == drawn.tile and drawn.values == drawn.tile:
        return replace(before, patches=beside[0].halves.patches), True
    if chance < 0.3:
        return before, False
    return Waiting.seen(drawn, detections, beside[0]), chance > 0.95
