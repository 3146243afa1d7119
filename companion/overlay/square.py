"""A square as a diagram, and its hint on a picture."""

from typing import TYPE_CHECKING

from companion.overlay.canvas import HINT, Canvas, boxes
from companion.reading.results import Outline, Reading
from companion.rules import Place, Square, as_square

if TYPE_CHECKING:
    from companion.advice import SquareHint


def diagram(square: Square) -> dict[Place, Outline]:
    """An outline for each cell, and for those around it that a hint may point at."""
    rows = range(-2, len(square.grid) + 2)
    columns = range(-2, max(map(len, square.grid), default=0) + 2)
    step = 0.9 / max(len(rows), len(columns))
    left, top = 2.5 - len(columns) / 2, 2.5 - len(rows) / 2 + 0.47 / step
    return boxes((((r, c), left + c, top + r) for r in rows for c in columns), step, step)


def draw_hint(canvas: Canvas, reading: Reading, advice: "SquareHint") -> str:
    """Draw the cells to lay on, and give the caption."""
    drawn = as_square(reading.position).drawn
    if not advice.place or not drawn:
        return "The tile fits nowhere"
    for at, value in zip(advice.place, drawn.values, strict=True):
        if outline := reading.outlines.get(at):
            canvas.fill(outline, HINT, opacity=0.55)
            canvas.frame(outline, HINT)
            canvas.label(outline, str(value), HINT, centred=True)
    return f"Expected score {advice.expected_score:.1f}"
