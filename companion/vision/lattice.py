"""Groups of halves that lie on one grid of cells."""

from dataclasses import dataclass

import numpy as np

from companion.vision import affine
from companion.vision.affine import Array
from companion.vision.plane import Plane
from companion.vision.reader import Cells

Cell = tuple[int, int]
"""Row and column."""

HALF_SIDE = 0.96
"""A half's side in cells, which include the usual gap."""
_OFF_CELL, _ASKEW = 0.3, 0.33
"""How far a carelessly laid half lies from its cell's middle, and from its axes, in cells."""
_REACH = 2.4
"""The longest step to a further half, in cells: two bridge a die or a missed half."""


@dataclass(frozen=True)
class Lattice:
    """The plane's x counts columns and its y rows. `members` gives the half found at a cell."""

    plane: Plane
    members: dict[Cell, int]

    def patches_at(self, cells: list[Cell]) -> Array:
        return self.plane.patches_at(np.array(cells).reshape(-1, 2)[:, ::-1], HALF_SIDE)

    def turned(self, quarters: int) -> "Lattice":
        members = self.members
        for _ in range(quarters):
            members = {(-column, row): k for (row, column), k in members.items()}
        return Lattice(self.plane.moved(quarters), members)

    def facing(self, rightwards: Array) -> "Lattice":
        """Turned so that its rows run most nearly this way in the picture."""
        turns = [self.turned(quarters) for quarters in range(4)]
        ways = np.array([turn.patches_at([(0, 0)])[0, :, 0] for turn in turns])
        return turns[int((ways @ rightwards / np.linalg.norm(ways, axis=1)).argmax())]

    def from_cell(self, origin: Cell) -> "Lattice":
        """The same lattice, with rows and columns counted from this cell."""
        down, right = origin
        members = {(row - down, column - right): k for (row, column), k in self.members.items()}
        return Lattice(self.plane.moved(origin=(right, down)), members)


def _refitted(plane: Plane, patches: Array, members: dict[Cell, int]) -> Plane:
    """Through the members that fit best, so that a few found roughly do not bend the grid."""
    points, patches = np.array(list(members), float)[:, ::-1], patches[list(members.values())]
    places, quarters, askew = plane.align(patches)
    best = np.argsort(np.abs(places - points).max(1) + askew)[: max(6, len(points) * 3 // 4)]
    return Plane.through(points[best], affine.turned(patches, quarters)[best], HALF_SIDE)


def _grown(halves: Cells, seed: int, free: Array) -> Lattice:
    patches = halves.patches
    start = affine.turned(patches[[seed]], affine.quarters_to_upright(patches[[seed]]))
    plane, members = Plane.through(np.zeros((1, 2)), start, HALF_SIDE), {(0, 0): seed}
    while True:
        places, quarters, askew = plane.align(patches)
        cells = places.round().clip(-99, 99).astype(int)
        off = np.abs(places - cells).max(1)
        steps = np.abs(cells[:, None, ::-1] - np.array(list(members))).sum(-1).min(1)
        fitting = free & (off < _OFF_CELL) & (askew < _ASKEW) & (steps > 0)
        fitting[list(members.values())] = False
        # Two steps bridge the starting die, or a half that was missed.
        reach = 1 if (fitting & (steps == 1)).any() else 2
        new = np.flatnonzero(fitting & (steps <= reach))
        if not len(new):
            return Lattice(_refitted(plane, patches, members), members)
        for k in new[np.argsort(-off[new])].tolist():
            members[int(cells[k, 1]), int(cells[k, 0])] = k
        chosen = list(members.values())
        points = np.array(list(members), float)[:, ::-1]
        plane = Plane.through(points, affine.turned(patches[chosen], quarters[chosen]), HALF_SIDE)


def lattice_on(plane: Plane, known: set[Cell], halves: Cells, usable: Array) -> Lattice:
    """The halves on these cells of a plane, and those near them.

    A plane is poor beyond what it was fitted to, so each new half is counted from its neighbour.
    """
    places, _, askew = plane.align(halves.patches)
    places, members = places[:, ::-1].clip(-99, 99), dict[Cell, int]()
    anchors = {cell: np.array(cell, float) for cell in known}
    left = np.flatnonzero(usable & (askew < _ASKEW)).tolist()
    while left:
        ways = places[left, None] - np.array(list(anchors.values()))
        nearest, anchor = np.unravel_index(np.abs(ways).sum(-1).argmin(), ways.shape[:2])
        k, way = left.pop(int(nearest)), ways[nearest, anchor]
        if np.abs(way).sum() > _REACH:
            break
        row, column = (list(anchors)[anchor] + way.round().astype(int)).tolist()
        if (row, column) not in known:
            anchors.setdefault((row, column), places[k])
        if (row, column) not in known or np.abs(way).max() < _OFF_CELL:
            members.setdefault((row, column), k)
    return Lattice(plane, members)


def lattices(halves: Cells, usable: Array) -> list[Lattice]:
    """Every usable half in one lattice, the largest first."""
    free, found = usable.copy(), []
    near = np.abs(affine.within(halves.patches, halves.centres)).max(-1, initial=0) < 1.4
    while free.any():
        seed = int(((near & free).sum(1) * free).argmax())
        found.append(_grown(halves, seed, free))
        free[list(found[-1].members.values())] = False
    return sorted(found, key=lambda lattice: -len(lattice.members))
