"""What each cell of a lattice may hold, as costs: minus the logarithm of a chance."""

from dataclasses import dataclass

import numpy as np

from companion.rules import Cell
from companion.rules.positions import SIDE
from companion.rules.tiles import neighbours
from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.lattice import Lattice
from companion.vision.reader import Cells, normalised

# A cell's states: 0 to 6 pips, a die of 1 to 6 on a blank, one on the table, or nothing.
ON_BLANK, ALONE, EMPTY = 6, 12, 19
STATES = 20
_FLOOR = 2e-5
"""The least chance of any state, since the reader is never beyond error."""
_DIE_REACH = 0.42
"""Cells from a cell's middle within which a die's foot stands on that cell."""
_NEAT = 0.14
"""Cells within which a found half lies on the lattice, and need not be asked about again."""
DIE_SIDE, _SUNK = 0.7, 0.35
"""In cells: a die's usual side, and how far below the tiles' faces the table is."""
_TOPS = np.array(
    [
        [[DIE_SIDE * c, -DIE_SIDE * s, 0], [DIE_SIDE * s, DIE_SIDE * c, 0], [0, 0, 1]]
        for c, s in zip(
            np.cos(np.radians([0, 30, 60])), np.sin(np.radians([0, 30, 60])), strict=True
        )
    ]
)
_OBSCURED = 0.3
"""The reader's chance of glare or a hand from which it is heeded. Clear cells stay under it."""
_ANYTHING = np.concatenate(
    [np.full(ON_BLANK + 1, 0.08), np.full(EMPTY - ON_BLANK - 1, 0.002), [0.4]]
)
_OUT_OF_SIGHT = np.append(np.full(EMPTY, 0.002), 1)


def value_of(state: int) -> int:
    return state - ALONE if state > ALONE else state - ON_BLANK if state > ON_BLANK else state


def pips_of(state: int) -> int:
    return state if state <= ON_BLANK else 0


@dataclass(frozen=True)
class Evidence:
    """`partners` are the costs of the tile going on to the right, down, left and up.

    `hidden` is the chance that a die of another cell stands in front of this one.
    """

    costs: Array
    partners: Array
    patch: Array
    hand: float = 0.0
    die_found: float = 0.0
    hidden: float = 0.0


def _dice_over(detections: Detections, cells: Cells) -> tuple[Array, Array, Array]:
    """For each cell: the chance of a found die there, its top, and the chance of one in front."""
    tops, chances, feet = detections.dice
    found, faces = np.zeros(len(cells)), np.zeros((len(cells), 6))
    behind = np.zeros(len(cells))
    if len(tops) and len(cells):
        hiding = np.abs(affine.within(cells.patches, tops.centres)).max(-1) < 0.35
        # A die on the table sinks below the tiles' faces, so its cell is on the way to its foot.
        ways = [feet + share * (tops.centres - feet) for share in (0, 0.2, 0.4)]
        away = np.min([np.abs(affine.within(cells.patches, way)).max(-1) for way in ways], 0)
        holds_die = cells.chance_of(slice(classes.COVERED, classes.LONE_DIE + 1))
        for die in np.argsort(chances):
            cell = (away[:, die] - 0.25 * holds_die).argmin()
            if away[cell, die] < _DIE_REACH + 0.15 * holds_die[cell]:
                found[cell] = min(chances[die], 0.2 + 0.8 * tops.is_die[die])
                faces[cell] = normalised(tops.faces[die, 1:])
                hiding[cell, die] = False
        behind = (hiding * chances).max(1)
    return found, faces, behind


def _top_over(detections: Detections, cell: Array, height: float) -> tuple[float, Array] | None:
    """A die's top that the finder missed, as on a tile of its own colour: its chance and faces."""
    patches = cell @ _TOPS
    patches[:, :, 2] += height * affine.upwards(cell[None])
    tops = detections.reader.tops(patches)
    if not (seen := tops.is_die > 0.8).any():
        return None
    return float(tops.is_die[seen].mean()), normalised(tops.faces[seen, 1:].mean(0))


def evidence_of(detections: Detections, cells: Cells) -> list[Evidence]:
    kinds = np.exp(cells.kinds)
    found, faces, behind = _dice_over(detections, cells)
    holds_die = kinds[:, classes.COVERED] + kinds[:, classes.LONE_DIE]
    for k in np.flatnonzero((holds_die > 0.6) & (found < 0.8) & (behind < 0.5)):
        height = DIE_SIDE - _SUNK * kinds[k, classes.LONE_DIE]
        if top := _top_over(detections, cells.patches[k], height):
            found[k], faces[k] = top
    # Pips seen in a cell that lies behind a die may be the die's own.
    pips = kinds[:, :7].sum(1, keepdims=True) * behind[:, None]
    kinds[:, :7] += 0.01 * pips
    kinds[:, classes.TABLE] += 0.05 * pips[:, 0]
    values = np.exp(
        normalised(cells.dice * (1 - 0.5 * found[:, None]) + 0.9 * found[:, None] ** 2 * faces)
    )
    dice = values * (0.4 + 12 * found[:, None] ** 2)
    chances = np.zeros((len(cells), STATES))
    chances[:, :7] = kinds[:, :7] + 0.02 * kinds[:, [classes.MANY]]
    chances[:, 0] += 0.03 * kinds[:, classes.BACK]
    chances[:, ON_BLANK + 1 : ALONE + 1] = dice * (
        kinds[:, [classes.COVERED]] + 0.01 * found[:, None]
    )
    chances[:, ALONE + 1 : EMPTY] = dice * (kinds[:, [classes.LONE_DIE]] + 1e-3 * found[:, None])
    chances[:, EMPTY] = kinds[:, [classes.TABLE, classes.ASKEW, classes.BACK]] @ (1, 0.3, 0.3)
    chances += kinds[:, [classes.HAND]] / STATES
    # What glare or a hand covers may be anything. A die in front is allowed for by its geometry.
    veiled = (cells.obscured * (cells.obscured > _OBSCURED) * (1 - behind) * (1 - found))[:, None]
    chances = (1 - veiled) * chances / chances.sum(1, keepdims=True) + veiled * _ANYTHING
    middles = detections.pyramid.fractions(cells.centres)
    chances[((middles < 0) | (middles > 1)).any(1)] = _OUT_OF_SIGHT
    costs = -np.log(chances / chances.sum(1, keepdims=True) + _FLOOR)
    partners = -0.7 * np.log(np.exp(cells.partners) + 0.003)
    hands = np.sqrt(kinds[:, classes.HAND] * detections.found.hand_at(cells.centres))
    rows = zip(costs, partners, cells.patches, hands, found, behind, strict=True)
    return [Evidence(*row) for row in rows]


def _room_around(filled: set[Cell]) -> set[Cell]:
    """The cells beside these that a square of five by five could still take in."""
    rows, columns = ((max(axis) - SIDE, min(axis) + SIDE) for axis in zip(*filled, strict=True))
    inside = [(min(axis), max(axis)) for axis in zip(*filled, strict=True)]
    return {
        (row, column)
        for cell in filled
        for row, column in neighbours(cell)
        if (rows[0] < row < rows[1] or inside[0][0] <= row <= inside[0][1])
        and (columns[0] < column < columns[1] or inside[1][0] <= column <= inside[1][1])
    }


def _partner_cells(places: list[Cell], cells: Cells) -> set[Cell]:
    """Where clear halves go on: even outside five by five, since that must be called out."""
    clear = np.exp(cells.partners.max(1)) * cells.chance_of(slice(1, 7)) > 0.9
    sides = (classes.SIDES[side] for side in cells.partners.argmax(1))
    found = zip(places, sides, clear, strict=True)
    return {(row + down, column + right) for (row, column), (right, down), ok in found if ok}


def square_evidence(
    detections: Detections, lattice: Lattice, also: frozenset[Cell] = frozenset()
) -> dict[Cell, Evidence]:
    """Ask about the lattice's halves, the cells in `also`, and outwards while more is found."""
    members = detections.halves[list(lattice.members.values())]
    at, quarters, askew = lattice.plane.align(members.patches)
    members = members.turned(quarters)
    # A half that was found roughly is better asked about where the lattice says that it is.
    clear = members.is_half > 0.9
    off = np.abs(at[:, ::-1] - np.array(list(lattice.members)).reshape(-1, 2)).max(1)
    neat = clear & (off < _NEAT) & (askew < _NEAT)
    rough = {cell: k for k, cell in enumerate(lattice.members) if clear[k] and not neat[k]}
    places = [cell for cell, is_neat in zip(lattice.members, neat, strict=True) if is_neat]
    cells, filled = members[neat], {*lattice.members, *also}
    filled |= _partner_cells(places, cells)
    for _ in range(3):
        if not (new := sorted((_room_around(filled) | filled) - set(places))):
            break
        more = detections.reader.cells(lattice.patches_at(new))
        # But the reader does not see one that lies far from its place.
        lost = more.is_half < 0.5
        rows = [len(new) + rough[c] if c in rough and lost[k] else k for k, c in enumerate(new)]
        more = (more + members)[rows]
        places, cells = places + new, cells + more
        there = more.chance_of(slice(0, classes.LONE_DIE + 1)) - more.chance_of(classes.BACK)
        filled |= {cell for cell, chance in zip(new, there, strict=True) if chance > 0.3}
        filled |= _partner_cells(new, more)
    return dict(zip(places, evidence_of(detections, cells), strict=True))
