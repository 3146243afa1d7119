"""A Domingo position from a photo."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from companion.reading import retake
from companion.reading.doubts import THRESHOLDS, contested
from companion.reading.results import Choice, Doubt, Outline, Place, Question, Reading
from companion.reading.square.evidence import ALONE, EMPTY, ON_BLANK, Evidence, value_of
from companion.reading.square.finding import SeenSquare, drawn_as, tiles_beside
from companion.reading.square.search import TILE_TWICE
from companion.rules import (
    Cell,
    Laid,
    Problem,
    Rules,
    Square,
    Tile,
    domingo,
    low_first,
    problems,
    say,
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


def _is_odd(evidence: Evidence, state: int | None) -> bool:
    """Whether a cell was read against its own evidence, or its two looks for a die disagree."""
    if state is None:
        return False
    die_differs = evidence.die_found < 0.3 if state > ON_BLANK else evidence.die_found > 0.8
    return bool(die_differs or evidence.costs[state] > _OVERRULED)


def _hidden_repeat(seen: SeenSquare, sets: int) -> set[Cell]:
    """The cells of a tile that the picture, taken without the rules, shows once too often."""
    for guess in seen.guesses[1:]:
        if guess.cost < seen.best.cost + TILE_TWICE - 0.5 and (
            over := used_up(guess.tiles, sets + 1)
        ):
            others = set(guess.tiles) - set(seen.best.tiles)
            return {cell for laid in others if low_first(laid.tile) in over for cell in laid.at}
    return set()


def _cell_doubts(seen: SeenSquare, broken: tuple[Problem, ...], sets: int) -> Iterator[Doubt]:
    top, left = corner_of(seen.best.states)
    found = contested([(guess.cost, guess.values) for guess in seen.guesses], THRESHOLDS["square"])
    twice = {place for p in broken if p.code == "tile-twice" for place in p.places}
    suspect = {(row + top, column + left) for row, column in twice} | _hidden_repeat(seen, sets)
    for cell, evidence in seen.evidence.items():
        if cell in suspect or evidence.hand > 0.5 or _is_odd(evidence, seen.best.states.get(cell)):
            others = (
                None if s == EMPTY else value_of(s) for s in np.argsort(evidence.costs).tolist()
            )
            mine = seen.best.values.get(cell)
            found.setdefault(cell, tuple(dict.fromkeys(v for v in others if v != mine))[:3])
    for (row, column), candidates in sorted(found.items()):
        at = row - top, column - left
        if (row, column) in seen.best.states or min(at) >= 0:
            message = say("Check row {row}, column {column}.", row=at[0] + 1, column=at[1] + 1)
        else:
            message = say("Check whether more lies beside the square.")
        yield Doubt(message, at, candidates)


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
    seen = found[0]
    square = Square.from_cells(seen.best.values, seen.best.tiles, None, sets)
    reading = _with_drawn(detections, seen, square)
    assert isinstance(reading.position, Square)
    broken = problems(reading.position, rules)
    most_tilt = retake.MOST_TILT_BEHIND_DICE if _dice_in_the_way(seen) else retake.MOST_TILT
    advice = retake.advice(photo, detections, seen.patches, most_tilt)
    if _may_go_on_unseen(detections, seen) and retake.cut_off() not in advice:
        advice.append(retake.cut_off())
    doubts = [*_cell_doubts(seen, broken, sets), *reading.doubts, *map(Doubt, advice)]
    if len(square.cells) < 3 or (not seen.best.has_die and len(seen.best.pairs) < TURNS):
        doubts.append(Doubt(say("Check that this is the whole square.")))
    starts = dict.fromkeys(
        Square.from_cells(each.best.values, (), reading.position.drawn, sets) for each in found
    )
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
