"""The network that gives the final score to expect of a Domingo square.

Its first layer says, for each empty cell and each number, what that number would do for the cell's
lines. That is summed over cells, lines, slots and numbers, and the sums give the value. No weight
belongs to one cell or number, so turning a square, or swapping numbers that play alike, changes
nothing.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from companion.advice.squares.lines import (
    HOPELESS,
    LINE_CELLS,
    LINE_CLASSES,
    NEED_CLASSES,
    PLACE_VALUES,
    line_tables,
)
from companion.advice.squares.shapes import WHOLE_FRAME, beside, tilings
from companion.advice.weights import WIDTH, Array, first_rows, relu
from companion.rules import Rules

PLAY_OPTIONS = ("centre", "match", "ordered-straights", "roll-after")
STAGES = 13 * 2 * 2
"""A stage is the number of tiles to come, whether they can fill the frame, and `match`."""

# All weights are rows of one matrix. A FROM_ part is a square matrix; the others are looked up.
(
    NEED, CELL, MATCHES, PLENTY, DOUBLE, CELL_STAGE, CELL_OPTION,
    SLOT, AGREEMENT, LINE, NUMBER,
    TOP_LINE, TOP_TILINGS, TOP_STAGE, TOP_OPTION,
    OUTPUT, OUTPUT_STAGE, FRAME_COUNT,
    FROM_CELL, FROM_NUMBER, FROM_POOLS, ROWS,
) = first_rows(
    NEED_CLASSES, 6 * 5, 1, 1, 1, STAGES, len(PLAY_OPTIONS),
    2 * 6, 1, LINE_CLASSES, 3,
    4 * LINE_CLASSES, 9, STAGES, len(PLAY_OPTIONS),
    2, 2 * STAGES, 1,
    WIDTH, WIDTH, 5 * WIDTH,
)  # fmt: skip

LINE_KINDS = np.array([0, 1, 2, 1, 0, 0, 1, 2, 1, 0, 3, 3])
"""A line is outer, inner, middle or diagonal."""
CELL_KINDS = np.array([0, 1, 2, 1, 0, 1, 3, 4, 3, 1, 2, 4, 5, 4, 2, 1, 3, 4, 3, 1, 0, 1, 2, 1, 0])
"""Cells are of one kind if turning or mirroring the square takes one to the other."""
SKILL = 1.5
"""Each tile still to come adds about this many points over chance. The network learns the rest."""
POOLING = 0.25
"""Sums over many cells are scaled by this, to keep them near 1."""
SOFTNESS = 0.6
"""Frames within about this many points of the best add to a square's value, as ways out."""
_CHUNK = 400
"""So many empty cells are valued at a time, which keeps the first layer in the cache."""

_CROSSING = np.array([[cell in line for cell in range(25)] for line in LINE_CELLS], np.float32)
_TO_PATTERNS = _CROSSING.T.copy()
_TO_PATTERNS[LINE_CELLS, np.arange(12)[:, None]] = PLACE_VALUES
_NEIGHBOURS = [beside(1 << cell) for cell in range(25)]
_TOUCHING = np.array([[near >> n & 1 for n in range(25)] for near in _NEIGHBOURS], np.float32)
_PAIRS = [(a, b, 1 << a | 1 << b) for a, b in np.argwhere(np.triu(_TOUCHING)).tolist()]
_LINE_MASKS = (1 << LINE_CELLS).sum(axis=1)


class _Geometry(NamedTuple):
    """What depends only on which cells are empty, with a row for each frame.

    A slot is its two cells' places in `cells`, its class, and its share of the tilings.
    """

    cells: Array
    cell_rows: Array
    hopeless: Array
    tilings: Array
    slots: Array


@lru_cache(maxsize=4096)
def _slots(empty: int) -> Array:
    ways, reach, found = tilings(empty), beside(WHOLE_FRAME - empty), []
    for first, second, tile in _PAIRS:
        if empty & tile == tile:
            using = ways and tilings(empty - tile)
            grade, share = ((using > 0) + 4 * using // ways, using / ways) if ways else (0, POOLING)
            places = (empty % (1 << first)).bit_count(), (empty % (1 << second)).bit_count()
            found += [*places, 2 * grade + (tile & reach > 0), share]
    return np.array(found + [0] * (4 * len(_PAIRS) - len(found)), np.float32).reshape(-1, 4)


def _geometry(is_empty: Array) -> _Geometry:
    masks, which = np.unique(is_empty @ (1 << np.arange(25)), return_inverse=True)
    cells = np.nonzero(is_empty)[1].reshape(len(is_empty), -1)
    around = (is_empty @ _TOUCHING)[is_empty].reshape(cells.shape).astype(int)
    walled_in = np.array([mask & ~beside(mask) for mask in masks.tolist()])
    slots = np.array([_slots(mask) for mask in masks.tolist()])
    return _Geometry(
        cells,
        CELL + 5 * CELL_KINDS[cells] + around,
        (walled_in[:, None] & _LINE_MASKS > 0)[which],
        np.array([tilings(mask) for mask in masks.tolist()])[which],
        slots[which, : slots[:, :, 1].any(axis=0).sum()],
    )


class SquareNetwork:
    def __init__(self, weights: Array, rules: Rules) -> None:
        self._weights, self._match = weights, "match" in rules
        self._lines = line_tables("ordered-straights" in rules)
        self._options = np.flatnonzero([option in rules for option in PLAY_OPTIONS])

    def points(self, frames: Array) -> Array:
        """Return what each frame, a row of 25 values, scores as it stands."""
        return np.asarray(self._lines.points[(frames @ _TO_PATTERNS).astype(int)].sum(axis=1))

    def over_frames(self, values: Array) -> Array:
        """Return the value of each square from a row with those of its frames."""
        if values.shape[1] == 1:
            return values[:, 0]
        softest = SOFTNESS * np.logaddexp.reduce(values / SOFTNESS, axis=1)
        return np.asarray(softest + self._weights[FRAME_COUNT, values.shape[1]])

    def values(self, frames: Array, by_die: Array, supplies: Array) -> Array:
        """Return the final score to expect in frames that have equally many empty cells.

        `by_die` marks the cells beside the starting die. `supplies` has each number's chance for a
        half of the next tile, and then each double's chance.
        """
        inputs = (frames, by_die, supplies, *_geometry(frames == 0))
        size = _CHUNK // np.count_nonzero(frames[0] == 0)
        chunks = ([each[k : k + size] for each in inputs] for k in range(0, len(frames), size))
        return np.concatenate(
            [self._values(a, b, c, _Geometry(*rest)) for a, b, c, *rest in chunks]
        )

    def _values(self, frames: Array, by_die: Array, supplies: Array, shape: _Geometry) -> Array:
        weights, count, left = self._weights, len(frames), shape.cells.shape[1] // 2
        patterns = np.where(shape.hopeless, HOPELESS, (frames @ _TO_PATTERNS).astype(int))
        classes = self._lines.classes[patterns].astype(int)
        stage = 4 * left + 2 * (shape.tilings > 0) + self._match
        chances = supplies[:, None, :6]
        # Both are scaled to be about 1 in size.
        plenty = np.stack([24 * supplies[:, :6] - 4, 20 * supplies[:, 6:]], axis=2)

        needs = self._line_needs(patterns, shape.cells)
        context = weights[CELL_STAGE + stage] + weights[CELL_OPTION + self._options].sum(axis=0)
        needs += (context[:, None] + plenty @ weights[PLENTY : DOUBLE + 1])[:, None]
        needs += weights[shape.cell_rows][:, :, None]
        if self._match:
            matches = (_TOUCHING @ (frames[:, :, None] == np.arange(1, 7)) > 0) | by_die[:, :, None]
            needs[matches[np.arange(count)[:, None], shape.cells]] += weights[MATCHES]
        needs = relu(needs).reshape(count, -1, 6, WIDTH)

        cells = (chances[:, None] @ needs)[:, :, 0]
        mixed = cells @ weights[FROM_CELL:FROM_NUMBER]
        lines = _CROSSING.T[shape.cells].transpose(0, 2, 1) @ mixed + weights[LINE + classes]
        numbers = _pooled(needs.reshape(count, -1, 6 * WIDTH)).reshape(count, 6, WIDTH)
        numbers = numbers @ weights[FROM_NUMBER:FROM_POOLS] + weights[NUMBER]
        numbers += plenty @ weights[NUMBER + 1 : TOP_LINE]

        one, other, kinds = shape.slots[:, :, :3].astype(int).transpose(2, 0, 1)
        each = np.arange(count)[:, None]
        slots = np.einsum("fsnu,fsnu->fsu", needs[each, one], needs[each, other])
        slots *= weights[AGREEMENT]
        slots += mixed[each, one] + mixed[each, other] + weights[SLOT + kinds]
        shares = np.stack([shape.slots[:, :, 3], POOLING * (kinds & 1)], axis=1, dtype=np.float32)

        pools = (
            _pooled(cells),
            _pooled(relu(lines)),
            chances @ relu(numbers),
            shares @ relu(slots),
        )
        top = np.hstack(pools).reshape(count, -1) @ weights[FROM_POOLS:]
        top += weights[TOP_LINE + LINE_CLASSES * LINE_KINDS + classes].sum(axis=1)
        top += weights[TOP_STAGE + stage] + weights[TOP_TILINGS + np.frexp(shape.tilings)[1]]
        top += weights[TOP_OPTION + self._options].sum(axis=0)
        out = top * (weights[OUTPUT] + weights[OUTPUT_STAGE + 2 * stage])
        out += relu(top) * (weights[OUTPUT + 1] + weights[OUTPUT_STAGE + 2 * stage + 1])
        prospects = self._lines.prospects[patterns].sum(axis=1)
        return np.asarray(prospects + SKILL * left + out.sum(axis=1))

    def _line_needs(self, patterns: Array, cells: Array) -> Array:
        """For each frame, empty cell and number, add up the rows of the lines through the cell."""
        weights, classes, each = self._weights, self._lines.needs, np.arange(len(cells))[:, None]
        rows, columns = np.divmod(cells, 5)
        needs = weights.take(classes[patterns[each, rows], columns], axis=0)
        needs += weights.take(classes[patterns[each, 5 + columns], rows], axis=0)
        for line, on_it in ((10, rows == columns), (11, rows + columns == 4)):
            # One tile never covers two cells of a diagonal, so the mark for that is dropped.
            found = classes[patterns[np.nonzero(on_it)[0], line], rows[on_it]] & 254
            needs[on_it] += weights.take(found, axis=0)
        return needs


def _pooled(units: Array) -> Array:
    """Sum over the middle axis. A product of matrices does that faster than `sum`."""
    return np.full((1, units.shape[1]), POOLING, np.float32) @ units
