"""Domingo's network and its gradient, compiled. It mirrors companion/advice/squares/network.py."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from companion.advice.squares import network as n
from companion.advice.squares import shapes
from companion.advice.squares.lines import HOPELESS, LINE_CELLS, LINE_CLASSES, LineTables
from companion.advice.squares.shapes import NOT_LEFT, WHOLE_FRAME
from companion.advice.weights import WIDTH, Array, first_rows
from tuning.fitting import lean, wide
from tuning.learner import Learner
from tuning.vectors import add, dense, dense_back, gate, put, relu, row, total, zeros

CENTRE, MATCH, ORDERED, ROLL_AFTER = (1 << k for k in range(len(n.PLAY_OPTIONS)))

# The rows of a learner's `units`: the activations, and then the slopes of some of them.
(
    _NEEDS, _CELLS, _MIXED, _NUMBERS, _NUMBERS_OUT, _SLOTS, _AGREEMENTS, _LINES, _POOLS, _TOP,
    _CONTEXT, _NEED_SLOPES, _MIXED_SLOPES, _NUMBER_SLOPES, UNITS,
) = first_rows(25 * 6, 25, 25, 6, 6, 40, 40, 12, 5, 1, 6, 25 * 6, 25, 6)  # fmt: skip

_LINE_MASKS = (1 << LINE_CELLS).sum(axis=1)
beside = lean(shapes.beside)


class Frame(NamedTuple):
    """One 5×5 frame of a position, with room for what is worked out about it.

    `stock` has each number's chance for a half of the next tile, and then each double's chance.
    `matches` has, for each number, the cells on which it would count as a match.
    """

    cells: Array
    stock: Array
    matches: Array
    patterns: Array
    slots: Array
    shares: Array
    tiling_counts: Array


def new_frame() -> Frame:
    return Frame(
        np.zeros(25, np.uint8),
        np.zeros(12, np.float32),
        np.zeros(7, np.int64),
        np.zeros(12, np.uint32),
        np.zeros((41, 3), np.uint32),
        np.zeros(40, np.float32),
        np.zeros(2**25, np.uint8),
    )


def first_weights(chance: np.random.Generator) -> Array:
    weights = chance.normal(0, 0.1, (n.ROWS, WIDTH))
    weights[n.CELL : n.SLOT] *= 0.2
    weights[n.TOP_LINE : n.FROM_CELL] *= 0.2
    weights[n.OUTPUT_STAGE : n.FROM_CELL] = 0
    return weights


@lean
def tilings(known: Array, empty: int) -> int:
    """Count the ways to cover the cells with tiles. `known` remembers each count, plus one."""
    if not empty:
        return 1
    if not known[empty]:
        first, count = empty & -empty, 0
        for partner in (first << 1 & NOT_LEFT & empty, first << 5 & empty):
            if partner:
                count += tilings(known, empty - first - partner)
        known[empty] = count + 1
    return int(known[empty]) - 1


@lean
def list_slots(frame: Frame, empty: int) -> None:
    """Note each slot's cells, class and share of the tilings. The last row has their number."""
    known, slots, count = frame.tiling_counts, frame.slots, 0
    ways, reach = tilings(known, empty), beside(WHOLE_FRAME - empty)
    for step, firsts in ((1, empty & (empty & NOT_LEFT) >> 1), (5, empty & empty >> 5)):
        while firsts:
            cell = trailing_zeros(firsts)
            firsts &= firsts - 1
            tile, share, grade = (1 + (1 << step)) << cell, n.POOLING, 0
            if ways:
                using = int(known[empty - tile]) - 1
                using = tilings(known, empty - tile) if using < 0 else using
                share, grade = using / ways, (using > 0) + 4 * using // ways
            slots[count, 0], slots[count, 1] = cell, cell + step
            slots[count, 2], frame.shares[count] = 2 * grade + (tile & reach > 0), share
            count += 1
    slots[40, 0], slots[40, 1] = count, ways


@lean
def _stage(frame: Frame, empty: int, options: int) -> tuple[int, int, int]:
    """Return the tiles still to be laid, the stage, and the bits in the count of tilings."""
    left, ways = 0, wide(frame.slots[40, 1])
    while empty:
        empty &= empty - 1
        left += 1
    stage = 4 * (left // 2) + 2 * (ways > 0) + (options & MATCH > 0)
    return left // 2, stage, 64 - leading_zeros(ways)


@lean
def _cell_row(empty: int, cell: int) -> int:
    around = beside(1 << cell) & empty
    count = 0
    while around:
        around &= around - 1
        count += 1
    return int(n.CELL + 5 * n.CELL_KINDS[cell] + count)


@lean
def evaluate(learner: Learner, tables: LineTables, frame: Frame, empty: int, options: int) -> float:
    """Return the final score to expect in a frame, whose slots must have been listed."""
    weights, units, needs = learner.weights, learner.units, tables.needs
    cells, stock, patterns = frame.cells, frame.stock, frame.patterns
    left, stage, bits = _stage(frame, empty, options)
    value, walled_in = n.SKILL * left, empty & ~beside(empty)
    top = row(weights, n.TOP_STAGE + stage) + row(weights, n.TOP_TILINGS + bits)
    for line in range(12):
        pattern = 0
        for place in range(4, -1, -1):
            pattern = 7 * pattern + cells[LINE_CELLS[line, place]]
        patterns[line] = HOPELESS if _LINE_MASKS[line] & walled_in else pattern
        value += tables.prospects[patterns[line]]
        kind = tables.classes[patterns[line]]
        top += row(weights, n.TOP_LINE + LINE_CLASSES * n.LINE_KINDS[line] + kind)
        put(units, _LINES + line, row(weights, n.LINE + kind))

    context = row(weights, n.CELL_STAGE + stage)
    for option in range(4):
        if options >> option & 1:
            context += row(weights, n.CELL_OPTION + option)
            top += row(weights, n.TOP_OPTION + option)
    for number in range(6):
        plenty = row(weights, n.PLENTY) * (24 * stock[number] - 4)
        double = row(weights, n.DOUBLE) * (20 * stock[6 + number])
        put(units, _CONTEXT + number, context + plenty + double)
        put(units, _NUMBERS + number, 0)

    cell_pool, rest = zeros(), empty
    while rest:
        cell = np.uint64(trailing_zeros(rest))
        rest &= rest - 1
        y, x = wide(cell // np.uint64(5)), wide(cell % np.uint64(5))
        own, mean = row(weights, _cell_row(empty, wide(cell))), zeros()
        across, down = needs[patterns[y], x], needs[patterns[5 + x], y]
        for number in range(6):
            need = own + row(units, _CONTEXT + number)
            need += row(weights, across[number]) + row(weights, down[number])
            if x == y:
                need += row(weights, needs[patterns[10], y, number] & 254)
            if x + y == 4:
                need += row(weights, needs[patterns[11], y, number] & 254)
            if options & MATCH and frame.matches[number + 1] >> (5 * y + x) & 1:
                need += row(weights, n.MATCHES)
            need = relu(need)
            put(units, _NEEDS + 6 * (5 * y + x) + number, need)
            add(units, _NUMBERS + number, need * n.POOLING)
            mean += need * stock[number]
        put(units, _CELLS + 5 * y + x, mean)
        cell_pool += mean

    rest = empty
    while rest:
        at = trailing_zeros(rest)
        rest &= rest - 1
        y, x = at // 5, at % 5
        mixed = dense(weights, n.FROM_CELL, units, _CELLS + at)
        put(units, _MIXED + at, mixed)
        add(units, _LINES + y, mixed)
        add(units, _LINES + 5 + x, mixed)
        if x == y:
            add(units, _LINES + 10, mixed)
        if x + y == 4:
            add(units, _LINES + 11, mixed)

    line_pool = number_pool = tiling_pool = reach_pool = zeros()
    for line in range(12):
        line_pool += relu(row(units, _LINES + line))
    for number in range(6):
        out = dense(weights, n.FROM_NUMBER, units, _NUMBERS + number) + row(weights, n.NUMBER)
        out += row(weights, n.NUMBER + 1) * (24 * stock[number] - 4)
        out += row(weights, n.NUMBER + 2) * (20 * stock[6 + number])
        put(units, _NUMBERS_OUT + number, out)
        number_pool += relu(out) * stock[number]
    for k in range(frame.slots[40, 0]):
        one, other, kind = frame.slots[k, 0], frame.slots[k, 1], frame.slots[k, 2]
        agreement = zeros()
        for number in range(6):
            agreement += row(units, 6 * one + number) * row(units, 6 * other + number)
        slot = row(units, _MIXED + one) + row(units, _MIXED + other) + row(weights, n.SLOT + kind)
        slot = relu(slot + agreement * row(weights, n.AGREEMENT))
        put(units, _AGREEMENTS + k, agreement)
        put(units, _SLOTS + k, slot)
        tiling_pool += slot * frame.shares[k]
        reach_pool += slot * (kind & 1)

    put(units, _POOLS, cell_pool * n.POOLING)
    put(units, _POOLS + 1, line_pool * n.POOLING)
    put(units, _POOLS + 2, number_pool)
    put(units, _POOLS + 3, tiling_pool)
    put(units, _POOLS + 4, reach_pool * n.POOLING)
    for pool in range(5):
        top += dense(weights, n.FROM_POOLS + WIDTH * pool, units, _POOLS + pool)
    put(units, _TOP, top)
    plain = row(weights, n.OUTPUT) + row(weights, n.OUTPUT_STAGE + 2 * stage)
    bent = row(weights, n.OUTPUT + 1) + row(weights, n.OUTPUT_STAGE + 2 * stage + 1)
    return float(value + total(top * plain + relu(top) * bent))


@lean
def backpropagate(
    learner: Learner, tables: LineTables, frame: Frame, empty: int, options: int, error: float
) -> None:
    """Add `error` times the gradient of the value that was worked out last."""
    weights, gradient, _, _, units = learner
    needs, stock, patterns = tables.needs, frame.stock, frame.patterns
    _, stage, bits = _stage(frame, empty, options)
    top = row(units, _TOP)
    plain = row(weights, n.OUTPUT) + row(weights, n.OUTPUT_STAGE + 2 * stage)
    bent = row(weights, n.OUTPUT + 1) + row(weights, n.OUTPUT_STAGE + 2 * stage + 1)
    for output in (n.OUTPUT, n.OUTPUT_STAGE + 2 * stage):
        add(gradient, output, top * error)
        add(gradient, output + 1, relu(top) * error)
    top = (plain + gate(bent, top)) * error
    add(gradient, n.TOP_STAGE + stage, top)
    add(gradient, n.TOP_TILINGS + bits, top)
    for pool in range(5):
        slope = dense_back(
            weights, gradient, n.FROM_POOLS + WIDTH * pool, units, _POOLS + pool, top
        )
        put(units, _POOLS + pool, slope * (1.0 if pool in (2, 3) else n.POOLING))
    units[_NEED_SLOPES:_NUMBER_SLOPES] = 0

    for k in range(frame.slots[40, 0]):
        one, other, kind = frame.slots[k, 0], frame.slots[k, 1], frame.slots[k, 2]
        slope = row(units, _POOLS + 3) * frame.shares[k] + row(units, _POOLS + 4) * (kind & 1)
        slope = gate(slope, row(units, _SLOTS + k))
        add(gradient, n.SLOT + kind, slope)
        add(gradient, n.AGREEMENT, slope * row(units, _AGREEMENTS + k))
        add(units, _MIXED_SLOPES + one, slope)
        add(units, _MIXED_SLOPES + other, slope)
        slope = slope * row(weights, n.AGREEMENT)
        for number in range(6):
            add(units, _NEED_SLOPES + 6 * one + number, slope * row(units, 6 * other + number))
            add(units, _NEED_SLOPES + 6 * other + number, slope * row(units, 6 * one + number))
    for number in range(6):
        slope = gate(row(units, _POOLS + 2) * stock[number], row(units, _NUMBERS_OUT + number))
        add(gradient, n.NUMBER, slope)
        add(gradient, n.NUMBER + 1, slope * (24 * stock[number] - 4))
        add(gradient, n.NUMBER + 2, slope * (20 * stock[6 + number]))
        slope = dense_back(weights, gradient, n.FROM_NUMBER, units, _NUMBERS + number, slope)
        put(units, _NUMBER_SLOPES + number, slope * n.POOLING)
        put(units, _CONTEXT + number, 0)
    for line in range(12):
        kind = tables.classes[patterns[line]]
        slope = gate(row(units, _POOLS + 1), row(units, _LINES + line))
        add(gradient, n.TOP_LINE + LINE_CLASSES * n.LINE_KINDS[line] + kind, top)
        add(gradient, n.LINE + kind, slope)
        for place in range(5):
            add(units, _MIXED_SLOPES + LINE_CELLS[line, place], slope)

    for cell in range(25):
        if not empty >> cell & 1:
            continue
        y, x, own = cell // 5, cell % 5, _cell_row(empty, cell)
        slope = row(units, _MIXED_SLOPES + cell)
        mean = dense_back(weights, gradient, n.FROM_CELL, units, _CELLS + cell, slope)
        mean += row(units, _POOLS)
        for number in range(6):
            slope = mean * stock[number] + row(units, _NUMBER_SLOPES + number)
            slope += row(units, _NEED_SLOPES + 6 * cell + number)
            slope = gate(slope, row(units, _NEEDS + 6 * cell + number))
            add(gradient, own, slope)
            add(units, _CONTEXT + number, slope)
            add(gradient, needs[patterns[y], x, number], slope)
            add(gradient, needs[patterns[5 + x], y, number], slope)
            if x == y:
                add(gradient, needs[patterns[10], y, number] & 254, slope)
            if x + y == 4:
                add(gradient, needs[patterns[11], y, number] & 254, slope)
            if options & MATCH and frame.matches[number + 1] >> cell & 1:
                add(gradient, n.MATCHES, slope)

    context = zeros()
    for number in range(6):
        slope = row(units, _CONTEXT + number)
        add(gradient, n.PLENTY, slope * (24 * stock[number] - 4))
        add(gradient, n.DOUBLE, slope * (20 * stock[6 + number]))
        context += slope
    add(gradient, n.CELL_STAGE + stage, context)
    for option in range(4):
        if options >> option & 1:
            add(gradient, n.CELL_OPTION + option, context)
            add(gradient, n.TOP_OPTION + option, top)
