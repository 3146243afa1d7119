"""An answer drawn on its photo, or on a diagram where the position was typed."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from companion.api import Answer, Hinted, Scored
from companion.overlay import piles, square
from companion.overlay.canvas import DOUBT, FELT, HINT, PROBLEM, SURE, Canvas
from companion.reading.results import Outline, Pieces, Reading
from companion.rules import FACE_DOWN, Layout, Place, as_square, game_of, tile_name
from companion.vision.photo import FIRST_LOOK, Photo, Pixels

_DIAGRAM_SIDE = 1000
"""Pixels: as large as the smallest copy of a photo."""


class _Painter(NamedTuple):
    diagram: Callable[[Any], Mapping[Place, Outline]]
    draw_hint: Callable[[Canvas, Reading, Any], str]


_PAINTERS: dict[Layout, _Painter] = {
    "square": _Painter(square.diagram, square.draw_hint),
    "columns": _Painter(piles.columns_diagram, piles.draw_hint),
    "sideways": _Painter(piles.columns_diagram, piles.draw_hint),
    "row": _Painter(piles.row_diagram, piles.draw_hint),
}


def drawn(answer: Answer, photo: Photo | None) -> Pixels:
    """BGR pixels, upright, 1,000 to 2,000 on the longer side unless the photo is smaller."""
    blank = np.full((_DIAGRAM_SIDE, _DIAGRAM_SIDE, 3), FELT, np.uint8)
    canvas = Canvas(photo.pixels(FIRST_LOOK) if photo else blank)
    if isinstance(answer, Pieces):
        _draw_pieces(canvas, answer)
        return canvas.pixels
    reading = answer if isinstance(answer, Reading) else answer.reading
    painter = _PAINTERS[reading.position.layout]
    if photo is None:
        reading = replace(reading, outlines=painter.diagram(reading.position))
    _draw_reading(canvas, reading, is_diagram=photo is None)
    if isinstance(answer, Hinted):
        caption = painter.draw_hint(canvas, reading, answer.advice)
    elif isinstance(answer, Scored):
        caption = f"Score {answer.total}"
    else:
        caption = game_of(reading.position).title
    canvas.caption(caption if reading.sure else f"{caption} (not sure)")
    return canvas.pixels


def _draw_pieces(canvas: Canvas, pieces: Pieces) -> None:
    for piece in (*pieces.pieces, *pieces.left_out):
        canvas.frame(piece.outline, SURE if piece.sure else DOUBT)
    for piece in pieces.pieces:
        name = "-".join(map(str, piece.values)) or FACE_DOWN
        text, colour = (name, SURE) if piece.sure else (f"{name}?", DOUBT)
        canvas.label(piece.outline, text, colour, centred=False)


def _draw_reading(canvas: Canvas, reading: Reading, is_diagram: bool) -> None:
    contents = reading.position.contents
    marks = dict.fromkeys(contents, ("", SURE))
    marks |= {at: ("!", PROBLEM) for problem in reading.problems for at in problem.places}
    marks |= {doubt.at: ("?", DOUBT) for doubt in reading.doubts if doubt.at}
    places = [
        (reading.outlines[at], contents.get(at, "") + mark, colour)
        for at, (mark, colour) in marks.items()
        if at in reading.outlines
    ]
    if reading.drawn_outline and (held := as_square(reading.position).drawn):
        places.append((reading.drawn_outline, tile_name(held.tile), HINT))
    for outline, _, colour in sorted(places, key=lambda place: place[2] != SURE):
        if is_diagram:
            canvas.fill(outline, colour)
        canvas.frame(outline, colour)
    for outline, text, colour in places:
        canvas.label(outline, text, colour, centred=is_diagram)
