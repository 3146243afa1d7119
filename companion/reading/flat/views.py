"""The ways to take a spread of tiles as a game's piles, and what a flat layout has to say."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from companion.reading.flat.spots import Spot
from companion.reading.flat.spread import Run, Spread, facing
from companion.reading.results import RIGHTWARDS, Outline, Question
from companion.rules import AnyGame, Place, Position
from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.pairing import tile_corners

Pile = tuple[str, ...]
_FROM_ELSEWHERE, _AGAINST_THE_SIDE = 1.0, 3.0
"""The cost of each quarter turn from the picture's bottom, and from a side that was named."""


@dataclass(frozen=True, eq=False)
class View:
    """`marks` are the patches at which the piles begin, by which a camera finds them again.

    The piles with a mark of their own are in order, along that mark's y. `rightwards` is the
    player's right in the picture, and `ends` are the empty places that bound the piles.
    """

    cost: float
    piles: tuple[Run, ...]
    marks: Array
    rightwards: Array
    ends: tuple[tuple[int, Spot], ...] = ()

    @cached_property
    def spots(self) -> frozenset[Spot]:
        return frozenset(spot for pile in self.piles for spot in pile)


class FlatLayout(Protocol):
    """A flat layout names no game: the game's opening gives the number and size of its piles."""

    game: AnyGame
    telling: int
    """So many tiles do not lie in this way, and keep the rules, by chance."""
    ordered: int
    """How many piles have an order. Any further one is a handful of tiles that lie apart."""

    def views(self, spread: Spread, side: str | None, marks: Array | None = None) -> list[View]:
        """Return the likely views. With `marks`, the piles lie where they did before."""

    def position(self, piles: Sequence[Pile], others: Sequence[Spot]) -> Position:
        """Return the position that has these piles in play, and these other tiles in view."""

    def questions(self, position: Position, others: Sequence[Spot]) -> tuple[Question, ...]:
        """Return what the picture cannot tell, though its piles are read."""
        return ()

    def in_play(self, position: Position) -> tuple[Pile, ...]:
        """Return the piles that lie on the table."""

    def has_a_double(self, spread: Spread) -> bool:
        """Return whether other tiles lie so like the piles that no reading can be sure."""
        return False

    def stock(self, position: Position) -> int:
        """Return how many tiles are still to come."""
        return 0

    def turned_round(self, position: Position) -> Position:
        """Return the position as it would be read from the other side of the table."""


def way_of(axis: Array) -> Array:
    return np.asarray(axis / np.linalg.norm(axis))


def turn_cost(rightwards: Array, side: str | None) -> float:
    """Return the cost of the player's right being this way in the picture."""
    quarters = 1 - float(rightwards @ RIGHTWARDS[side or "bottom"])
    return quarters * (_AGAINST_THE_SIDE if side else _FROM_ELSEWHERE)


def is_out_of_view(spread: Spread, spot: Spot) -> bool:
    middle = spread.detections.pyramid.fractions(spot.patch[:, 2])
    return bool(((middle < 0) | (middle > 1)).any())


def outlines_of(spread: Spread, view: View, shown: dict[Place, Spot]) -> dict[Place, Outline]:
    """Return the outline of each of these tiles, and of each ordered pile's next free place."""
    halves = {place: spot.halves for place, spot in shown.items()}
    for k in dict(view.ends):
        depths = [n for pile, n in shown if pile == k]
        patch = view.marks[k]
        if depths:
            patch = affine.shifted(facing(shown[k, max(depths)].patch, patch), (0, spread.step))
        halves[k, max(depths, default=-1) + 1] = Spot(patch, {}).halves
    return {at: spread.detections.outline(tile_corners(each)) for at, each in halves.items()}
