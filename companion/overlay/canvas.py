"""Outlines, labels and arrows on a picture."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.reading.results import Outline
from companion.rules import Place
from companion.vision.photo import Pixels

Colour = tuple[int, int, int]
"""Blue, green and red. No colour stands alone: a doubt also has "?", and a problem "!"."""
SURE: Colour = (70, 125, 20)
DOUBT: Colour = (0, 110, 200)
PROBLEM: Colour = (40, 30, 200)
HINT: Colour = (215, 95, 15)
_WHITE: Colour = (255, 255, 255)
_INK: Colour = (35, 35, 35)
FELT: Colour = (62, 78, 48)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


class Canvas:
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
        """Write on a place. Off the centre, the text leaves the pips in view to compare with."""
        points = self._points(outline)
        shortest = np.linalg.norm(points - np.roll(points, 1, axis=0), axis=1).min()
        height = max(9, round(shortest * (0.34 if centred else 0.2)))
        middle = points.mean(axis=0)
        corner = points[points.sum(axis=1).argmin()]
        x, y = np.rint(middle if centred else corner + (middle - corner) * 0.4).astype(int).tolist()
        self._badge(text, x, y, height, colour)

    def arrow(self, start: Outline, end: Outline, text: str = "") -> None:
        tail, tip = (self._points(o).mean(axis=0).astype(int).tolist() for o in (start, end))
        head = 14 * self._stroke / max(1.0, float(np.hypot(*np.subtract(tip, tail))))
        for ink, width in ((_WHITE, 5 * self._stroke), (HINT, 3 * self._stroke)):
            cv2.arrowedLine(self.pixels, tail, tip, ink, width, cv2.LINE_AA, tipLength=head)
        if text:
            x, y = ((2 * a + b) // 3 for a, b in zip(tail, tip, strict=True))
            self._badge(text, x, y, 8 * self._stroke, HINT)

    def number(self, outline: Outline, text: str) -> None:
        """Put a move's number at a place's lower right, clear of its label."""
        points = self._points(outline)
        corner = points[points.sum(axis=1).argmax()]
        x, y = np.rint(corner + (points.mean(axis=0) - corner) * 0.35).astype(int).tolist()
        self._badge(text, x, y, 8 * self._stroke, HINT)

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


def boxes(
    centres: Iterable[tuple[Place, float, float]], across: float, down: float
) -> dict[Place, Outline]:
    """Outlines for a diagram, whose centres are in steps from the middle of its top edge."""
    corners = ((-0.45, -0.45), (0.45, -0.45), (0.45, 0.45), (-0.45, 0.45))
    return {
        at: tuple((0.5 + (x + dx) * across, (y + dy) * down) for dx, dy in corners)
        for at, x, y in centres
    }
