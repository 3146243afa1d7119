"""What each cell of a lattice may hold, as costs: minus the logarithm of a chance."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from companion.rules import Cell
from companion.rules.positions import SIDE
from companion.rules.tiles import neighbours
from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.lattice import Lattice
from companion.vision.pips import pip_contrast
from companion.vision.reader import Cells, Tops, normalised

# A cell's states: 0 to 6 pips, a die of 1 to 6 on a blank, one on the table, or nothing.
ON_BLANK, ALONE, EMPTY = 6, 12, 19
STATES = 20
_FLOOR = 2e-5
"""The least chance of any state, since the reader is never beyond error."""
_DIE_REACH = 0.42
"""Cells from a cell's middle within which a die's foot stands on that cell."""
_NEAT = 0.14
"""Cells within which a found half lies on the lattice, and need not be asked about again."""
_CLEAR_HALF, _PERHAPS_FILLED = 0.9, 0.3
"""Chances: from the first a half is relied on, and from the second a cell's neighbours are read."""
_MOST_RINGS = 3
"""Steps outwards from the found halves: enough to cross a die and a tile that were missed."""
DIE_SIDE, SUNK = 0.7, 0.35
"""In cells: a die's usual side, and how far below the tiles' faces the table is."""
_TOPS = np.array(
    [
        [[DIE_SIDE * c, -DIE_SIDE * s, 0], [DIE_SIDE * s, DIE_SIDE * c, 0], [0, 0, 1]]
        for c, s in zip(
            np.cos(np.radians([0, 30, 60])), np.sin(np.radians([0, 30, 60])), strict=True
        )
    ]
)
"""A die's top in its cell, at three turns: the reader allows for the 15° between."""
_OBSCURED = 0.3
"""The reader's chance of glare or a hand from which it is heeded. Clear cells stay under it."""
_ANYTHING = np.concatenate(
    [np.full(ON_BLANK + 1, 0.08), np.full(EMPTY - ON_BLANK - 1, 0.002), [0.4]]
)
"""The chance of each state under glare or a hand. A die would have shown above either."""
_OUT_OF_SIGHT = np.append(np.full(EMPTY, 0.002), 1)
"""The same beyond the picture's edge, where nothing is to be made up."""
_HIDES, _OVERLAPS = 0.35, 0.8
"""Cells from a cell's middle within which a die's top hides its middle, and any of its pips."""
_SUNK_SHARES = (0, 0.2, 0.4)
"""A die on the table sinks below the tiles' faces, so its cell is up to this far up its side."""
_DIE_PULL, _DIE_SLACK = 0.25, 0.15
"""Cells by which one that the reader sees a die on counts as nearer to a die, and reaches on."""
_LEAST_FOUND = 0.2
"""What the finder's word for a die is still worth if the reader refuses it, as it may a marbled."""
_SEEN_ON_CELL, _CLEAR_TOP = 0.6, 0.8
"""Chances: from the first a cell's die is looked for, and from the second its top is found."""
_MISPLACED_PIPS, _MISPLACED_TOP = 1.0, 0.6
"""Under this contrast the pips are not where a top's value has them, as when it was found an eighth
of a turn out. It then has at most this chance, and so is looked for again from its cell."""
_PLAIN_TOP = 0.993
"""The reader's chance of a top from which that check is spared: most dice, at 1 to 2 ms each."""
_GLIMPSED_ON_CELL = 0.1
"""The first of those for a cell behind a die, of whose own die little but the top would show."""
_DIES_OWN_PIPS, _DIE_OVER_TABLE = 0.01, 0.05
"""Pips behind a die may be the die's own: the chance then of each other value, and of no tile."""
_CELLS_VOTE, _TOPS_VOTE = 0.5, 0.9
"""The weights of a found die's two readings. The crop of its top shows it larger and straight."""
_NO_TOP, _WITH_TOP = 0.4, 12
"""What the odds of a die on a cell are multiplied by, if its top is not found and if it is."""
_TOP_UNSEEN = 0.25
"""A further factor behind a die, which the reader easily takes for one on the hidden cell."""
_MISSED_ON_BLANK, _MISSED_ALONE = 0.01, 1e-3
"""The chances that the reader misses, in its cell, a die whose top is found."""
_MANY_AS_FEW, _BACK_AS_BLANK = 0.02, 0.03
"""The chances that a seeming half of a larger set has some usual value, and that a back is a 0."""
_ASIDE = 0.3
"""The chance that a cell is empty if it seems to hold a back, or a tile that lies across it."""
_PARTNER_VOTE, _PARTNER_FLOOR = 0.7, 0.003
"""The weight of each half's word on its partner, as both see one divider, and its least chance."""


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


def _is_misplaced(detections: Detections, tops: Tops, k: np.integer) -> bool:
    """Whether a top lacks the pips of its value, or has a middle one too."""
    if tops.is_die[k] > _PLAIN_TOP:
        return False
    value = int(tops.faces[k, 1:].argmax()) + 1
    contrast = partial(pip_contrast, detections.pyramid, tops.patches[k])
    return contrast(value) < max(_MISPLACED_PIPS, contrast(value + 1) if value in (2, 4) else 0)


def _dice_over(detections: Detections, cells: Cells) -> tuple[Array, Array, Array]:
    """For each cell: the chance of a found die there, its top, and the chance of one in front."""
    tops, chances, feet = detections.dice
    found, faces = np.zeros(len(cells)), np.zeros((len(cells), 6))
    behind = np.zeros(len(cells))
    if len(tops) and len(cells):
        hiding = np.abs(affine.within(cells.patches, tops.centres)).max(-1) < _HIDES
        ways = [feet + share * (tops.centres - feet) for share in _SUNK_SHARES]
        away = np.min([np.abs(affine.within(cells.patches, way)).max(-1) for way in ways], 0)
        holds_die = cells.chance_of(slice(classes.COVERED, classes.LONE_DIE + 1))
        for die in np.argsort(chances):
            cell = (away[:, die] - _DIE_PULL * holds_die).argmin()
            if away[cell, die] < _DIE_REACH + _DIE_SLACK * holds_die[cell]:
                found[cell] = min(
                    chances[die], _LEAST_FOUND + (1 - _LEAST_FOUND) * tops.is_die[die]
                )
                faces[cell] = normalised(tops.faces[die, 1:])
                hiding[cell, die] = False
                if _is_misplaced(detections, tops, die):
                    found[cell] = min(found[cell], _MISPLACED_TOP)
        behind = (hiding * chances).max(1)
    return found, faces, behind


def _top_over(detections: Detections, cell: Array, height: float) -> tuple[float, Array] | None:
    """A die's top that the finder missed, as on a tile of its own colour: its chance and faces."""
    patches = cell @ _TOPS
    patches[:, :, 2] += height * affine.upwards(cell[None])
    tops = detections.reader.tops(patches)
    clear = np.flatnonzero(tops.is_die > _CLEAR_TOP)
    if not (seen := [k for k in clear if not _is_misplaced(detections, tops, k)]):
        return None
    return float(tops.is_die[seen].mean()), normalised(tops.faces[seen, 1:].mean(0))


def _top_behind(detections: Detections, cell: Array) -> tuple[float, Array] | None:
    """The top of a die on a hidden blank, unless a die that was found has its top there."""
    tops, chances, _ = detections.dice
    others = tops.centres[chances > 0.5] - DIE_SIDE * affine.upwards(cell[None])
    is_taken = (np.abs(affine.within(cell[None], others)).max(-1) < 0.5).any()
    return None if is_taken else _top_over(detections, cell, DIE_SIDE)


def _overlapped(detections: Detections, cells: Cells) -> Array:
    """For each cell, the chance that a die overlaps it in the picture."""
    tops, chances, _ = detections.dice
    on_tile = cells.chance_of(classes.COVERED)
    if not len(cells):
        return on_tile
    reckoned = cells.centres + DIE_SIDE * affine.upwards(cells.patches)
    near = np.abs(affine.within(cells.patches, np.vstack([reckoned, tops.centres]))).max(-1)
    np.fill_diagonal(near, np.inf)
    return np.asarray(((near < _OVERLAPS) * np.append(on_tile, chances)).max(1))


def _state_chances(
    cells: Cells, found: Array, faces: Array, behind: Array, overlapped: Array
) -> Array:
    """Each cell's states by the reader, and by the top of any die that was `found` on it."""
    kinds, found = np.exp(cells.kinds), found[:, None]
    pips = kinds[:, :7].sum(1, keepdims=True) * behind[:, None]
    votes = cells.dice * (1 - (1 - _CELLS_VOTE) * found) + _TOPS_VOTE * found**2 * faces
    dice = np.exp(normalised(votes)) * (_NO_TOP + _WITH_TOP * found**2)
    dice *= 1 - (1 - _TOP_UNSEEN) * overlapped[:, None] * (1 - found)
    chances = np.hstack(
        [
            kinds[:, :7] + _DIES_OWN_PIPS * pips + _MANY_AS_FEW * kinds[:, [classes.MANY]],
            dice * (kinds[:, [classes.COVERED]] + _MISSED_ON_BLANK * found),
            dice * (kinds[:, [classes.LONE_DIE]] + _MISSED_ALONE * found),
            kinds[:, [classes.TABLE]] + _DIE_OVER_TABLE * pips,
        ]
    )
    chances[:, 0] += _BACK_AS_BLANK * kinds[:, classes.BACK]
    chances[:, EMPTY] += _ASIDE * (kinds[:, classes.ASKEW] + kinds[:, classes.BACK])
    chances += kinds[:, [classes.HAND]] / STATES
    return np.asarray(chances / chances.sum(1, keepdims=True))


def evidence_of(detections: Detections, cells: Cells) -> list[Evidence]:
    found, faces, behind = _dice_over(detections, cells)
    alone = cells.chance_of(classes.LONE_DIE)
    least = np.where(behind < 0.5, _SEEN_ON_CELL, _GLIMPSED_ON_CELL)
    holds_die = cells.chance_of(classes.COVERED) + alone > least
    for k in np.flatnonzero(holds_die & (found < _CLEAR_TOP)):
        if behind[k] >= 0.5:
            top = _top_behind(detections, cells.patches[k])
        else:
            top = _top_over(detections, cells.patches[k], DIE_SIDE - SUNK * alone[k])
        if top:
            found[k], faces[k] = top
    # What glare or a hand covers may be anything. The reader sees past a die as well as can be.
    overlapped = _overlapped(detections, cells)
    by_die = np.maximum(found, overlapped * detections.reader.low)
    veiled = (cells.obscured * (cells.obscured > _OBSCURED) * (1 - behind) * (1 - by_die))[:, None]
    chances = _state_chances(cells, found, faces, behind, overlapped)
    chances = (1 - veiled) * chances + veiled * _ANYTHING
    middles = detections.pyramid.fractions(cells.centres)
    chances[((middles < 0) | (middles > 1)).any(1)] = _OUT_OF_SIGHT
    costs = -np.log(chances / chances.sum(1, keepdims=True) + _FLOOR)
    partners = -_PARTNER_VOTE * np.log(np.exp(cells.partners) + _PARTNER_FLOOR)
    hands = np.sqrt(cells.chance_of(classes.HAND) * detections.found.hand_at(cells.centres))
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
    clear = np.exp(cells.partners.max(1)) * cells.chance_of(slice(1, 7)) > _CLEAR_HALF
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
    clear = members.is_half > _CLEAR_HALF
    off = np.abs(at[:, ::-1] - np.array(list(lattice.members)).reshape(-1, 2)).max(1)
    neat = clear & (off < _NEAT) & (askew < _NEAT)
    rough = {cell: k for k, cell in enumerate(lattice.members) if clear[k] and not neat[k]}
    places = [cell for cell, is_neat in zip(lattice.members, neat, strict=True) if is_neat]
    cells, filled = members[neat], {*lattice.members, *also}
    filled |= _partner_cells(places, cells)
    # Dice can hide nearly all of the blanks that they stand on.
    _, chances, feet = detections.dice
    feet = lattice.plane.points_of(feet[chances > _CLEAR_TOP]).clip(-99, 99).round()
    under_dice = {(row, column) for column, row in feet.astype(int).tolist()}
    for _ in range(_MOST_RINGS):
        filled |= under_dice & _room_around(filled)
        if not (new := sorted((_room_around(filled) | filled) - set(places))):
            break
        more = detections.reader.cells(lattice.patches_at(new))
        # But the reader does not see one that lies far from its place.
        lost = more.is_half < 0.5
        rows = [len(new) + rough[c] if c in rough and lost[k] else k for k, c in enumerate(new)]
        more = (more + members)[rows]
        places, cells = places + new, cells + more
        there = more.chance_of(slice(0, classes.LONE_DIE + 1)) - more.chance_of(classes.BACK)
        filled |= {
            cell for cell, chance in zip(new, there, strict=True) if chance > _PERHAPS_FILLED
        }
        filled |= _partner_cells(new, more)
    return dict(zip(places, evidence_of(detections, cells), strict=True))
