"""The real search and policy on made-up evidence of a position, with no picture and no nets."""

from dataclasses import replace
from itertools import product

import numpy as np

from companion.following import explain
from companion.following.columns.search import accounts
from companion.following.columns.tracker import ColumnsTracker, views_of
from companion.following.hypothesis import PHOTOS
from companion.following.photos import begin_with
from companion.following.square.moves import drawing
from companion.following.square.tracker import SquareTracker
from companion.following.verdict import Verdict
from companion.reading import refusals
from companion.reading.columns.evidence import DetectedColumn, DetectedColumns, Slot
from companion.reading.results import Question, Reading
from companion.reading.square.evidence import ALONE, EMPTY, ON_BLANK, STATES, Evidence
from companion.rules import FACE_DOWN, Laid, Square, low_first, problems, tile_of
from companion.table.square_edit import with_tiles
from companion.vision import classes

__all__ = ["begin_with", "verdict_on"]

WRONG = 10.0
"""What anything but the truth costs at a place."""
CLOSE = 0.5
"""What a doubt's other candidates cost."""


def slot_of(entry, others=(), patches=None):
    faces, kinds = np.full((7, 7), 2 * WRONG), {FACE_DOWN: WRONG, None: WRONG}
    for each, cost in ((entry, 0), *((other, CLOSE) for other in others)):
        if tile := tile_of(each or ""):
            faces[tile[0]], faces[:, tile[1]] = (
                np.minimum(f, WRONG) for f in (faces[tile[0]], faces[:, tile[1]])
            )
            faces[tile] = cost
        else:
            kinds[each] = cost
    patches = np.array([np.eye(2, 3)] * 2) if patches is None else patches
    return Slot(patches, faces, kinds[FACE_DOWN], kinds[None], 0)


def _top(k, height):
    """A top as a camera at 45° sees it, which tells its height."""
    size = 40 * 1.02**height
    middles = ((60 * k, 300 - 0.36 * 28 * height + half * 28) for half in (0, 1))
    return np.array([[[size, 0, x], [0, 0.7 * size, y]] for x, y in middles])


def _columns(record, position, doubts, pace, stacked):
    others, found = {doubt.at: doubt.candidates for doubt in doubts}, []
    for k, pile in enumerate(position.columns):
        slots = [slot_of(e, others.get((k, n), ())) for n, e in enumerate((*pile, None))]
        if stacked and pile:
            found.append(DetectedColumn(1.5 * k, (replace(slots[-2], patches=_top(k, len(pile))),)))
        elif not stacked:
            found.append(DetectedColumn(1.5 * k, tuple(slots)))
    detected = DetectedColumns(tuple(found), 1, np.array([1.0, 0]), stacked)
    return accounts(list(views_of(detected, record)), record, pace)


def _aligned(known, square):
    """The map that lays a square best on the known one, turned any way."""

    def turned(turns, shift=(0, 0)):
        def move(cell):
            for _ in range(turns):
                cell = cell[1], -cell[0]
            return cell[0] + shift[0], cell[1] + shift[1]

        return move

    def agreement(move):
        same = sum(
            1 + 3 * (known.cells.get(move(c)) == v)
            for c, v in square.cells.items()
            if move(c) in known.cells
        )
        return same + 5 * bool(square.start and move(square.start) == known.start)

    shifts = list(product(range(-9, 10), repeat=2))
    return max((turned(turns, shift) for turns in range(4) for shift in shifts), key=agreement)


def _square(record, square, doubts, pace, tracker):
    move = _aligned(record.position, square)
    tiles = [Laid(t.tile, tuple(map(move, t.at))) for t in square.tiles]
    pips = {cell: n for laid in tiles for cell, n in zip(laid.at, laid.tile, strict=True)}
    partners = {a: b for laid in tiles for a, b in (laid.at, laid.at[::-1])}
    values = {move(cell): value for cell, value in square.cells.items()}
    others = {move(doubt.at): doubt.candidates for doubt in doubts if doubt.at}

    def state(cell, value):
        if value is None or (not value and cell not in pips):
            return EMPTY
        return value and (
            value if pips.get(cell) else ON_BLANK + value if cell in pips else ALONE + value
        )

    evidence = {}
    for cell in {*values, *record.position.cells}:
        costs, sides = np.full(STATES, WRONG), np.full(4, 4.0 * (cell in partners))
        costs[[state(cell, other) for other in others.get(cell, ())]] = CLOSE
        costs[state(cell, values.get(cell))] = 0
        if other := partners.get(cell):
            sides[classes.SIDES.index((other[1] - cell[1], other[0] - cell[0]))] = 0
        evidence[cell] = Evidence(costs, sides, np.eye(2, 3))
    return tracker.weigh([(0, (None, evidence))], record, pace, None)


def verdict_on(record, position, doubts=(), pace=PHOTOS, stacked=False):
    """The verdict on a perfect picture of a position, but for the candidates of `doubts`."""
    position = with_tiles(position)
    questions = (Question("stacks", "Only the tops."),) * stacked
    reading = Reading(position, problems(position, record.rules), tuple(doubts), questions)
    if position.game != record.position.game:
        return Verdict("unclear", "", refusal=refusals.another_game(record.game.title))
    if record.is_blank:
        return begin_with(reading, record)
    is_square = isinstance(position, Square)
    tracker = SquareTracker(None) if is_square else ColumnsTracker(None)
    if is_square:
        ranked = _square(record, position, doubts, pace, tracker)
    else:
        ranked = _columns(record, position, doubts, pace, stacked)
    if not (ranked and ranked[0].explains):
        reading, is_same_game = tracker.as_it_is(record, reading)
        if not explain.is_sound(reading):
            return Verdict("unclear", "", refusal=refusals.unclear())
        return explain.decide_afresh(record, reading, is_same_game)
    verdict = explain.decide(record, ranked, tracker)
    if not verdict.matches:
        return verdict
    end = ranked[0].end
    shown = position.contents if not is_square else end.contents
    confirmed = frozenset(
        () if doubts else (at for at, e in end.contents.items() if shown.get(at) == e)
    )
    drawn = position.drawn if is_square else None
    is_held = drawn and any(low_first(each.tile) == low_first(drawn.tile) for each in record.held)
    draws = tuple(drawing(drawn)) if drawn and (record.draws or is_held) else ()
    return replace(
        verdict, moves=verdict.moves + draws, confirmed=confirmed - {d.at for d in verdict.doubts}
    )
