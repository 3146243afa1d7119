"""Domingo's evaluator and its gradient, compiled.

It mirrors `_estimate` in companion/advice/squares/evaluator.py. The die is the field's middle.
"""

from typing import NamedTuple

import numpy as np

from companion.advice.squares import shapes
from companion.advice.squares.evaluator import TOUCHING
from companion.advice.squares.patterns import (
    BESIDE,
    CHOICE,
    CLASSES,
    CLUSTER,
    LINE_CELLS,
    LINE_KINDS,
    PLACE_VALUES,
    REACH,
    RISK,
    RIVAL,
    SOFTNESS,
    SPOT,
    STAGES,
    STAKE,
    SUPPLY,
    TILINGS,
    WISH,
    Array,
    Patterns,
)
from companion.advice.squares.shapes import FRAME_CELLS, NOT_LEFT, WHOLE_FRAME
from tuning.fitting import lean

DIE = 40
_AROUND = np.array([np.resize(np.flatnonzero(row), 4) for row in TOUCHING])
_BY_DIE = np.isin(FRAME_CELLS, shapes.AROUND[DIE])
_LINE_MASKS = (2**LINE_CELLS).sum(axis=1)
_RIVALS, _SPARE = 25, 26
"""Rows of `needs`, after those of the cells."""

beside = lean(shapes.beside)


class Model(NamedTuple):
    """`squares` sums each weight's squared slopes, for AdaGrad.

    `counts` remembers the tilings of each mask, plus one. The last four are scratch space.
    """

    weights: Array
    squares: Array
    patterns: Patterns
    match: bool
    counts: Array
    lines: Array
    needs: Array
    stakes: Array
    values: Array


def new_model(weights: Array, patterns: Patterns, match: bool) -> Model:
    scratch = np.zeros(12, np.int64), np.zeros((27, 6), np.float32), np.zeros(25), np.zeros(25)
    return Model(
        weights, np.zeros_like(weights), patterns, match, np.zeros(2**25, np.int16), *scratch
    )


@lean
def tilings(empty: int, counts: Array) -> int:
    if empty == 0:
        return 1
    if counts[empty] == 0:
        first, total = empty & -empty, 0
        for partner in (first << 1 & NOT_LEFT & empty, first << 5 & empty):
            if partner:
                total += tilings(empty - first - partner, counts)
        counts[empty] = total + 1
    return int(counts[empty]) - 1


@lean
def outlook(model: Model, board: Array, frames: int, out: Array) -> tuple[int, bool]:
    """Fill `out` with each frame worth playing for, its empty cells and its tiling bits."""
    count, fillable, counts = 0, False, model.counts
    for frame in range(25):
        if frames >> frame & 1 and not (fillable and frame % 2):
            empty = 0
            for cell in range(25):
                empty |= int(board[FRAME_CELLS[frame, cell]] == 0) << cell
            ways, bits = 0 if frame % 2 else tilings(empty, counts), 0
            while ways >> bits and bits < 9:
                bits += 1
            if ways and not fillable:
                count, fillable = 0, True
            if ways or not fillable:
                out[count, 0], out[count, 1], out[count, 2] = frame, empty, bits
                count += 1
    return count, fillable


@lean
def count_bits(mask: int) -> int:
    count = 0
    while mask:
        mask &= mask - 1
        count += 1
    return count


@lean
def _lines_value(model: Model, row: Array, board: Array, view: Array, plenty: Array) -> float:
    """Also leaves each unfinished line's pattern in `lines`, and the wishes' sums in `needs`."""
    points, classes, spots, wishes = model.patterns
    needs, frame, empty, value = model.needs, view[0], view[1], 0.0
    lost = empty & ~beside(empty)
    needs[:] = 0
    for line in range(12):
        pattern = 0
        for k in range(5):
            pattern += board[FRAME_CELLS[frame, LINE_CELLS[line, k]]] * PLACE_VALUES[k]
        model.lines[line] = -1
        if not empty & _LINE_MASKS[line]:
            value += points[pattern]
        elif not lost & _LINE_MASKS[line]:
            model.lines[line] = pattern
            value += row[classes[pattern]]
            value += row[SPOT + LINE_KINDS[line] * 32 * CLASSES + spots[pattern]]
            for number in range(6):
                wish = wishes[pattern, number]
                value += row[SUPPLY + wish] * (plenty[number] - 1)
                needs[_RIVALS, number] += row[RIVAL + wish]
                needs[_SPARE, number] = row[WISH + wish]
            for k in range(5):
                if empty >> LINE_CELLS[line, k] & 1:
                    for number in range(6):
                        needs[LINE_CELLS[line, k], number] += needs[_SPARE, number]
    for number in range(6):
        value -= needs[_RIVALS, number] ** 2
    return value


@lean
def frame_value(
    model: Model, stage: int, board: Array, view: Array, plenty: Array, share: float, step: float
) -> float:
    """The value of one frame. A `step` other than 0 also moves the weights, by its `share`."""
    row, needs, stakes, frame, empty = (
        model.weights[stage],
        model.needs,
        model.stakes,
        view[0],
        view[1],
    )
    open_cells, in_reach = empty & beside(empty), empty & beside(WHOLE_FRAME - empty)
    value = _lines_value(model, row, board, view, plenty)
    anywhere, beside_slope = 0, 0.0
    for cell in range(25):
        stakes[cell] = 0
        if open_cells >> cell & 1:
            matching = 0
            if model.match:
                matching = 63 * _BY_DIE[frame, cell]
                for k in range(4):
                    matching |= 1 << board[FRAME_CELLS[frame, _AROUND[cell, k]]] >> 1
                anywhere |= matching
            for number in range(6):
                need = max(needs[cell, number] + row[BESIDE] * (matching >> number & 1), 0)
                stakes[cell] += need * need * plenty[number]
                needs[cell, number] = 2 * need * plenty[number]
                beside_slope += needs[cell, number] * (matching >> number & 1)
    together = alone = 0.0
    for cell in range(25):
        if open_cells >> cell & 1:
            room = STAKE + 5 * (in_reach >> cell & 1) + count_bits(beside(1 << cell) & open_cells)
            value += stakes[cell] * (1 + row[room])
            alone += stakes[cell] ** 2
            together += 2 * stakes[cell] * (cell % 5 > 0) * stakes[cell - 1]
            together += 2 * stakes[cell] * (cell > 4) * stakes[cell - 5]
            if step:
                _nudge(model, stage, room, share * stakes[cell], step)
    misses = 1.0 if model.match else 0.0
    for number in range(6):
        misses -= (anywhere >> number & 1) * plenty[number] / 6
    value += row[CLUSTER] * together + row[CLUSTER + 1] * alone + row[RISK] * misses**2
    value += row[TILINGS + view[2]] + row[REACH + count_bits(in_reach)]
    if step:
        _nudge(model, stage, TILINGS + view[2], share, step)
        _nudge(model, stage, REACH + count_bits(in_reach), share, step)
        _nudge(model, stage, CLUSTER, share * together, 0.3 * step)
        _nudge(model, stage, CLUSTER + 1, share * alone, 0.3 * step)
        _nudge(model, stage, RISK, share * misses**2, 20 * step)
        _nudge(model, stage, BESIDE, share * beside_slope, 0.03 * step)
        _nudge_lines(model, stage, plenty, share, step)
    return float(value)


@lean
def _nudge(model: Model, stage: int, weight: int, slope: float, step: float) -> None:
    model.squares[stage, weight] += slope * slope
    model.weights[stage, weight] += step * slope / np.sqrt(model.squares[stage, weight] + 20)


@lean
def _nudge_lines(model: Model, stage: int, plenty: Array, share: float, step: float) -> None:
    _, classes, spots, wishes = model.patterns
    for line in range(12):
        pattern = model.lines[line]
        if pattern >= 0:
            _nudge(model, stage, classes[pattern], share, step)
            spot = SPOT + LINE_KINDS[line] * 32 * CLASSES + spots[pattern]
            _nudge(model, stage, spot, share, 0.5 * step)
            for number in range(6):
                slope, wish = 0.0, wishes[pattern, number]
                for k in range(5):
                    slope += model.needs[LINE_CELLS[line, k], number]
                rivalry = -2 * model.needs[_RIVALS, number]
                _nudge(model, stage, RIVAL + wish, share * rivalry, 0.025 * step)
                _nudge(model, stage, WISH + wish, share * slope, 0.03 * step)
                _nudge(model, stage, SUPPLY + wish, share * (plenty[number] - 1), 0.5 * step)


@lean
def estimate(
    model: Model, board: Array, stage: int, views: Array, plenty: Array, step: float
) -> float:
    """The final score to expect. A `step` other than 0 also moves the weights."""
    row, values, total = model.weights[stage], model.values, 0.0
    for k in range(len(views)):
        values[k] = frame_value(model, stage, board, views[k], plenty, 0.0, 0.0)
        total += np.exp(values[k] / SOFTNESS)
    if step and stage != STAGES - 1:
        _nudge(model, stage, CHOICE + len(views), 1.0, step)
        for k in range(len(views)):
            share = np.exp(values[k] / SOFTNESS) / total
            frame_value(model, stage, board, views[k], plenty, share, step)
    return float(SOFTNESS * np.log(total) + row[CHOICE + len(views)])
