"""An answer drawn on its photo, or on a diagram where the position was typed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.api import Answer, Hinted, Scored
from companion.reading.results import Outline, Pieces, Place, Reading
from companion.rules import FACE_DOWN, Columns, Position, Square, game_of, tile_name
from companion.vision.photo import FIRST_LOOK, Photo, Pixels

Colour = tuple[int, int, int]
"""Blue, green, red. No colour stands alone: a doubt also has "?", and a problem "!"."""
SURE: Colour = (70, 125, 20)
DOUBT: Colour = (0, 110, 200)
PROBLEM: Colour = (40, 30, 200)
HINT: Colour = (215, 95, 15)
_WHITE: Colour = (255, 255, 255)
_INK: Colour = (35, 35, 35)
_FELT: Colour = (62, 78, 48)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_DIAGRAM_SIDE = 1000


class _Canvas:
    def __init__(self, pixels: Pixels) -> None:
        self.pixels = pixels.copy()
        self._size = np.array(pixels.shape[1::-1])
        self._stroke = max(1, round(max(self._size) / 500))

    def _points(self, outline: Outline) -> NDArray[np.int32]:
        return np.asarray(np.rint(np.array(outline) * self._size), np.int32)

    def fill(self, outline: Outline, colour: Colour, opacity: float = 1) -> None:
        filled = cv2.fillPoly(self.pixels.copy(), [self._points(outline)], colour, cv2.LINE_AA)
        cv2.addWeighted(filled, opacity, self.pixels, 1 - opacity, 0, self.pixels)

    def frame(self, outline: Outline, colour: Colour) -> None:
        for ink, width in ((_WHITE, self._stroke + 2), (colour, self._stroke)):
            cv2.polylines(self.pixels, [self._points(outline)], True, ink, width, cv2.LINE_AA)

    def label(self, outline: Outline, text: str, colour: Colour, centred: bool) -> None:
        """Off the centre, it leaves the pips in view to compare with."""
        points = self._points(outline)
        shortest = np.linalg.norm(points - np.roll(points, 1, axis=0), axis=1).min()
        height = max(9, round(shortest * (0.34 if centred else 0.2)))
        middle = points.mean(axis=0)
        corner = points[points.sum(axis=1).argmin()]
        x, y = np.rint(middle if centred else corner + (middle - corner) * 0.4).astype(int).tolist()
        self._badge(text, x, y, height, colour)

    def arrow(self, start: Outline, end: Outline) -> None:
        tail, tip = (self._points(o).mean(axis=0).astype(int).tolist() for o in (start, end))
        head = 14 * self._stroke / max(1.0, float(np.hypot(*np.subtract(tip, tail))))
        for ink, width in ((_WHITE, 5 * self._stroke), (HINT, 3 * self._stroke)):
            cv2.arrowedLine(self.pixels, tail, tip, ink, width, cv2.LINE_AA, tipLength=head)

    def caption(self, text: str) -> None:
        height = 11 * self._stroke
        self._badge(
            text, int(self._size[0]) // 2, int(self._size[1]) - 3 * height // 2, height, _INK
        )

    def _badge(self, text: str, x: int, y: int, height: int, colour: Colour) -> None:
        scale, weight, margin = height / 21, max(1, height // 9), max(2, height // 4)
        (width, _), _ = cv2.getTextSize(text, _FONT, scale, weight)
        left, bottom = x - width // 2, y + height // 2
        corners = (
            (left - margin, bottom - height - margin),
            (left + width + margin, bottom + margin),
        )
        cv2.rectangle(self.pixels, *corners, colour, cv2.FILLED)
        cv2.putText(self.pixels, text, (left, bottom), _FONT, scale, _WHITE, weight, cv2.LINE_AA)


def drawn(answer: Answer, photo: Photo | None) -> Pixels:
    """BGR pixels, upright, 1,000 to 2,000 on the longer side unless the photo is smaller."""
    blank = np.full((_DIAGRAM_SIDE, _DIAGRAM_SIDE, 3), _FELT, np.uint8)
    canvas = _Canvas(photo.pixels(FIRST_LOOK) if photo else blank)
    if isinstance(answer, Pieces):
        _draw_pieces(canvas, answer)
        return canvas.pixels
    reading = answer if isinstance(answer, Reading) else answer.reading
    if photo is None:
        reading = replace(reading, outlines=_diagram(reading.position))
    _draw_reading(canvas, reading, is_diagram=photo is None)
    if isinstance(answer, Hinted):
        caption = _draw_hint(canvas, reading, answer)
    elif isinstance(answer, Scored):
        caption = f"Score {answer.total}"
    else:
        caption = game_of(reading.position).title
    canvas.caption(caption if reading.sure else f"{caption} (not sure)")
    return canvas.pixels


def _draw_pieces(canvas: _Canvas, pieces: Pieces) -> None:
    for piece in pieces.pieces:
        canvas.frame(piece.outline, SURE if piece.sure else DOUBT)
    for piece in pieces.pieces:
        name = "-".join(map(str, piece.values)) or FACE_DOWN
        text, colour = (name, SURE) if piece.sure else (f"{name}?", DOUBT)
        canvas.label(piece.outline, text, colour, centred=False)


def _contents(position: Position) -> dict[Place, str]:
    if isinstance(position, Square):
        return {at: str(value) for at, value in position.cells.items()}
    columns = enumerate(position.columns)
    return {(k, n): entry for k, column in columns for n, entry in enumerate(column)}


def _draw_reading(canvas: _Canvas, reading: Reading, is_diagram: bool) -> None:
    contents = _contents(reading.position)
    marks = dict.fromkeys(contents, ("", SURE))
    marks |= {at: ("!", PROBLEM) for problem in reading.problems for at in problem.places}
    marks |= {doubt.at: ("?", DOUBT) for doubt in reading.doubts if doubt.at}
    places = [
        (reading.outlines[at], contents.get(at, "") + mark, colour)
        for at, (mark, colour) in marks.items()
        if at in reading.outlines
    ]
    if isinstance(reading.position, Square) and reading.position.drawn and reading.drawn_outline:
        places.append((reading.drawn_outline, tile_name(reading.position.drawn.tile), HINT))
    for outline, _, colour in sorted(places, key=lambda place: place[2] != SURE):
        if is_diagram:
            canvas.fill(outline, colour)
        canvas.frame(outline, colour)
    for outline, text, colour in places:
        canvas.label(outline, text, colour, centred=is_diagram)


def _draw_hint(canvas: _Canvas, reading: Reading, hinted: Hinted) -> str:
    """Draw the cells to lay on, or the plan's first move. Returns the caption."""
    from companion.advice import SquareHint

    position, advice, outlines = reading.position, hinted.advice, reading.outlines
    if isinstance(advice, SquareHint):
        assert isinstance(position, Square)
        if not advice.place or not position.drawn:
            return "The tile fits nowhere"
        for at, value in zip(advice.place, position.drawn.values, strict=True):
            if at in outlines:
                canvas.fill(outlines[at], HINT, opacity=0.55)
                canvas.frame(outlines[at], HINT)
                canvas.label(outlines[at], str(value), HINT, centred=True)
        return f"Expected score {advice.expected_score:.1f}"
    assert isinstance(position, Columns)
    if not advice.moves:
        return {"won": "Won", "lost": "Lost"}.get(advice.status, "No way was found")
    source, target = advice.moves[0]
    start, end = (
        (source, len(position.columns[source]) - 1),
        (target, len(position.columns[target])),
    )
    if start in outlines and end in outlines:
        canvas.frame(outlines[end], HINT)
        canvas.arrow(outlines[start], outlines[end])
    move = f"{position.columns[source][-1]} from column {source + 1} to {target + 1}"
    return f"{move}, 1 of {len(advice.moves)} moves" if len(advice.moves) > 1 else move


def _diagram(position: Position) -> Mapping[Place, Outline]:
    """An outline for each place, and for those that a hint may point at."""
    if isinstance(position, Square):
        rows = range(-2, len(position.grid) + 2)
        columns = range(-2, max(map(len, position.grid), default=0) + 2)
        step = 0.9 / max(len(rows), len(columns))
        left, top = 2.5 - len(columns) / 2, 2.5 - len(rows) / 2 + 0.47 / step
        boxes = (((r, c), left + c, top + r) for r in rows for c in columns)
        return _boxes(boxes, step, step)
    depth = max(8, 1 + max(map(len, position.columns)))
    boxes = (((k, n), k - 3.0, n + 0.8) for k in range(7) for n in range(depth))
    return _boxes(boxes, 0.135, 0.86 / depth)


def _boxes(
    centres: Iterable[tuple[Place, float, float]], across: float, down: float
) -> dict[Place, Outline]:
    """Centres are in steps from the middle of the top edge."""
    corners = ((-0.45, -0.45), (0.45, -0.45), (0.45, 0.45), (-0.45, 0.45))
    return {
        at: tuple((0.5 + (x + dx) * across, (y + dy) * down) for dx, dy in corners)
        for at, x, y in centres
    }
