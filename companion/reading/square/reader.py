"""A square's position from a photo, with its doubts and its questions."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from companion.reading import refusals, retake
from companion.reading.doubts import THRESHOLDS, likeliest, rival_chances
from companion.reading.results import Choice, Doubt, Outline, Place, Question, Reading
from companion.reading.square.evidence import ALONE, EMPTY, ON_BLANK, Evidence, pips_of, value_of
from companion.reading.square.finding import SeenSquare, drawn_as, off_centre, tiles_beside
from companion.reading.square.search import BARE_BLANK, TILE_TWICE, Guess
from companion.rules import (
    Cell,
    Laid,
    Problem,
    Rules,
    Square,
    Tile,
    as_square,
    domingo,
    low_first,
    problems,
    say,
    tile_name,
)
from companion.rules.positions import TURNS
from companion.rules.tilings import box_cells
from companion.vision import affine
from companion.vision.detections import Detections
from companion.vision.lattice import HALF_SIDE
from companion.vision.pairing import tile_corners
from companion.vision.photo import Photo
from companion.vision.plane import Plane

_OVERRULED = 2.0
"""A cell read against its own evidence by this much is in doubt, however the rules like it."""
_UNCLEAR_TOP, _CLEAR_TOP = 0.65, 0.8
"""Chances of a die's top: under the first a die is in doubt, and over the second a lack of one."""
_MOST_DOUBTS = 4
"""With more cells in doubt, a picture that is blurred is not worth correcting by hand."""
_AMONG_MANY = 0.85
"""Once that many cells are in doubt, a further one is pointed out only if it is less likely."""


def corner_of(cells: Mapping[Cell, int]) -> Cell:
    return min(row for row, _ in cells), min(column for _, column in cells)


def used_up(tiles: tuple[Laid, ...], sets: int) -> set[Tile]:
    copies = Counter(low_first(laid.tile) for laid in tiles)
    return {tile for tile, count in copies.items() if count >= sets}


def square_outlines(
    detections: Detections, plane: Plane, corner: Cell, square: Square, rules: Rules
) -> dict[Place, Outline]:
    room = map(box_cells, domingo.boxes(square, rules))
    places = sorted(set(square.cells).union(*room))
    patches = plane.patches_at((np.array(places) + corner)[:, ::-1], HALF_SIDE)
    return dict(zip(places, map(detections.outline, affine.corners(patches)), strict=True))


def die_question(squares: list[Square]) -> Question:
    choices = (Choice(say("The {value}", value=each.grid[0][0]), each) for each in squares)
    return Question("starting-die", say("Which die is the starting one?"), tuple(choices))


def _is_odd(evidence: Evidence, state: int | None, among_many: bool) -> bool:
    """Whether a cell was read against its own evidence, or its two looks for a die disagree.

    A die that is left out counts if another hides its foot, as it may stand on a tile.
    The second is a weak sign, and is not worth adding to many other doubts.
    """
    if state is None:
        return bool(evidence.die_found > _CLEAR_TOP and evidence.hidden > 0.5)
    found = evidence.die_found
    die_differs = found < _UNCLEAR_TOP if state > ON_BLANK else found > _CLEAR_TOP
    return bool((die_differs and not among_many) or evidence.costs[state] > _OVERRULED)


def _pairing_doubts(seen: SeenSquare, sets: int) -> Iterator[Doubt]:
    """A tile that the picture, taken without the rules, pairs otherwise and so shows too often."""
    top, left = corner_of(seen.best.states)
    for guess in seen.guesses[1:]:
        if guess.cost > seen.best.cost + TILE_TWICE - 0.5:
            return
        if not (over := used_up(guess.tiles, sets + 1)):
            continue
        for laid in sorted(set(guess.tiles) - set(seen.best.tiles), key=lambda laid: laid.at):
            if low_first(laid.tile) in over:
                first, second = ((row - top, column - left) for row, column in laid.at)
                message = say(
                    "Check how the cells pair up at row {row}, column {column}. If the {tile} lies "
                    "there, it is in the square too often.",
                    row=first[0] + 1,
                    column=first[1] + 1,
                    tile=tile_name(low_first(laid.tile)),
                )
                if laid.at in seen.best.pairs:
                    yield from _differing_cells(seen, laid, guess)
                else:
                    yield Doubt(message, first, pair=(first, second))
        return


def _strained_pairs(seen: SeenSquare) -> Iterator[Doubt]:
    """Tiles whose halves point elsewhere, as when the rules pair up an illegal square anew."""
    top, left = corner_of(seen.best.states)
    for pair in seen.best.pairs:
        first, second = (seen.evidence[cell] for cell in pair)
        side = int(pair[0][0] != pair[1][0])
        if first.partners[side] + second.partners[side + 2] > _OVERRULED:
            row, column = pair[0][0] - top, pair[0][1] - left
            message = say(
                "Check how the cells pair up at row {row}, column {column}.",
                row=row + 1,
                column=column + 1,
            )
            yield Doubt(message, (row, column))


def _differing_cells(seen: SeenSquare, laid: Laid, rival: Guess) -> Iterator[Doubt]:
    top, left = corner_of(seen.best.states)
    for cell in laid.at:
        if rival.states[cell] != seen.best.states[cell]:
            at = cell[0] - top, cell[1] - left
            yield cell_doubt(at, seen.best.values[cell], (rival.values[cell],))


def cell_doubt(at: Place, value: int | None, candidates: tuple[int | None, ...]) -> Doubt:
    row, column = at[0] + 1, at[1] + 1
    if value:
        message = say(
            "Check row {row}, column {column}: it was read as {value}.",
            row=row,
            column=column,
            value=value,
        )
    elif min(at) >= 0:
        message = say("Check row {row}, column {column}.", row=row, column=column)
    else:
        message = say("Check whether more lies beside the square.")
    return Doubt(message, at, candidates)


def _swaps(seen: SeenSquare, sets: int) -> Iterator[list[tuple[float, dict[Place, int]]]]:
    """For each unclear half, its rival values if all else is as read.

    With several hidden cells the search's beam is too narrow to hold the rivals of each.
    """
    states = seen.best.states
    for k, pair in enumerate(seen.best.pairs):
        for cell, other in (pair, pair[::-1]):
            costs = seen.evidence[cell].costs[: ALONE + 1] + BARE_BLANK * (
                np.arange(ALONE + 1) == 0
            )
            if seen.evidence[cell].costs[states[cell]] > 1 - THRESHOLDS["square"]:
                gone = used_up(seen.best.tiles[:k] + seen.best.tiles[k + 1 :], sets)
                tiles = (low_first((pips_of(s), pips_of(states[other]))) for s in range(ALONE + 1))
                costs += [TILE_TWICE * (tile in gone) for tile in tiles]
                order = sorted(range(ALONE + 1), key=lambda state: state != states[cell])
                yield [(costs[state], {cell: value_of(state)}) for state in order]


def _contested_cells(seen: SeenSquare, sets: int) -> dict[Place, tuple[int | None, ...]]:
    """The cells with close rivals. Where there are many, the least likely errors are left out."""
    rivalries = [*_swaps(seen, sets), [(guess.cost, guess.values) for guess in seen.guesses]]
    others = [item for rivals in rivalries for item in rival_chances(rivals).items()]
    found: dict[Place, tuple[int | None, ...]] = {}
    for cell, chances in sorted(others, key=lambda item: -sum(item[1].values())):
        least = THRESHOLDS["square"] if len(found) < _MOST_DOUBTS else _AMONG_MANY
        if sum(chances.values()) > 1 - least:
            found.setdefault(cell, likeliest(chances))
    return found


def _cell_doubts(seen: SeenSquare, broken: tuple[Problem, ...], sets: int) -> list[Doubt]:
    (top, left), values = corner_of(seen.best.states), seen.best.values
    found = _contested_cells(seen, sets)
    twice = {(r + top, c + left) for p in broken if p.code == "tile-twice" for r, c in p.places}
    for cell, evidence in seen.evidence.items():
        is_odd = _is_odd(evidence, seen.best.states.get(cell), len(found) >= _MOST_DOUBTS)
        if cell in twice or evidence.hand > 0.5 or is_odd:
            states = np.argsort(evidence.costs).tolist()
            others = dict.fromkeys(None if s == EMPTY else value_of(s) for s in states)
            found.setdefault(cell, tuple(v for v in others if v != values.get(cell))[:3])
    doubts = [
        cell_doubt((row - top, column - left), values.get((row, column)), candidates)
        for (row, column), candidates in sorted(found.items())
    ]
    doubts += _pairing_doubts(seen, sets)
    return list({doubt.at: doubt for doubt in doubts or _strained_pairs(seen)}.values())


def _with_drawn(detections: Detections, seen: SeenSquare, square: Square) -> Reading:
    beside = tiles_beside(detections, seen.patches) if len(seen.best.pairs) < TURNS else []
    reading = Reading(square)
    if len(beside) == 1:
        drawn, chance = drawn_as(detections, beside[0], used_up(seen.best.tiles, square.sets))
        unsure = chance * beside[0].chance < THRESHOLDS["square"]
        reading = Reading(
            replace(square, drawn=drawn),
            doubts=(Doubt(say("Check the drawn tile.")),) * unsure,
            drawn_outline=detections.outline(tile_corners(beside[0].halves.patches)),
        )
    if len(seen.best.pairs) < TURNS and len(beside) < 2:
        known = np.concatenate([seen.patches, *(tile.halves.patches for tile in beside)])
        centres = detections.halves.centres[detections.face_up]
        if (np.abs(affine.within(known, centres)).max(-1) > 0.6).all(0).any():
            stray = Doubt(say("Check whether more lies beside the square."))
            reading = replace(reading, doubts=(*reading.doubts, stray))
    return reading


def _may_go_on_unseen(detections: Detections, seen: SeenSquare) -> bool:
    empty = [each.patch for cell, each in seen.evidence.items() if cell not in seen.best.states]
    middles = detections.pyramid.fractions(np.array(empty).reshape(-1, 2, 3)[:, :, 2])
    return bool(((middles < 0) | (middles > 1)).any())


def _dice_in_the_way(seen: SeenSquare) -> bool:
    """Whether a die on a tile has a filled cell behind it."""
    patches, states = seen.patches, np.array(list(seen.best.states.values()))
    raised = patches[(states > ON_BLANK) & (states <= ALONE)]
    away = affine.upwards(patches) / (np.linalg.norm(affine.upwards(patches)) + 1e-9)
    behind = raised[:, :, 2] + away * affine.spans(raised).min(1, keepdims=True)
    return bool((np.abs(affine.within(patches, behind)).max(-1) < 0.5).any())


def read_square(
    photo: Photo, detections: Detections, found: list[SeenSquare], rules: Rules, sets: int
) -> Reading:
    if not found:
        raise (
            refusals.hand()
            if refusals.hand_covers(detections, detections.halves.patches)
            else retake.nothing_found(detections)
        )
    seen = found[0]
    square = Square.from_cells(seen.best.values, seen.best.tiles, None, sets)
    reading = _with_drawn(detections, seen, square)
    broken = problems(reading.position, rules)
    most_tilt = retake.MOST_TILT_BEHIND_DICE if _dice_in_the_way(seen) else retake.MOST_TILT
    advice = retake.advice(photo, detections, seen.patches, most_tilt)
    if _may_go_on_unseen(detections, seen) and retake.cut_off() not in advice:
        advice.append(retake.cut_off())
    doubts = _cell_doubts(seen, broken, sets)
    is_whole = domingo.is_full(square) and not broken
    is_shaky = len(doubts) >= _MOST_DOUBTS or any(p.code != "no-value" for p in broken)
    cause = refusals.cause(photo, detections, seen.patches) if is_shaky or not is_whole else None
    if cause and (is_shaky or cause.code != "blurred"):
        raise cause
    doubts += [*reading.doubts, *map(Doubt, advice)]
    if len(square.cells) < 3 or (not seen.best.has_die and len(seen.best.pairs) < TURNS):
        doubts.append(Doubt(say("Check that this is the whole square.")))
    dice = [each.best.values for each in found if not each.best.pairs]
    starts = dict.fromkeys(
        Square.from_cells(die, (), as_square(reading.position).drawn, sets) for die in dice
    )
    if (
        not dice
        and found[1:]
        and off_centre(detections, found[1]) < 2 * off_centre(detections, seen)
    ):
        doubts.append(Doubt(say("Two squares are in view. Check that this one is yours.")))
    return replace(
        reading,
        problems=broken,
        doubts=tuple(doubts),
        questions=(die_question(list(starts)),) if len(starts) > 1 else (),
        retake=tuple(advice),
        outlines=square_outlines(
            detections, seen.plane, corner_of(seen.best.states), square, rules
        ),
    )
