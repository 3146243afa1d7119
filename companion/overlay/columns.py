"""Columns as a diagram, and a plan of moves on a picture."""

from typing import TYPE_CHECKING

from companion.overlay.canvas import HINT, Canvas, boxes
from companion.reading.results import Outline, Reading
from companion.rules import Columns, Move, Place, as_columns, game_of

if TYPE_CHECKING:
    from companion.advice import ColumnsHint


def diagram(position: Columns) -> dict[Place, Outline]:
    """An outline for each tile, and for the free places that a hint may point at."""
    depth, count = max(8, 1 + max(map(len, position.piles))), len(position.piles)
    centres = (((k, n), k - (count - 1) / 2, n + 0.8) for k in range(count) for n in range(depth))
    return boxes(centres, 0.135, 0.86 / depth)


def draw_hint(canvas: Canvas, reading: Reading, advice: "ColumnsHint") -> str:
    """Draw each move of the plan as a numbered arrow, and give the caption."""
    position, outlines = as_columns(reading.position), reading.outlines
    if not advice.moves:
        return {"won": "Won", "lost": "Lost"}.get(advice.status, "No way was found")
    caption = ""
    for number, move in enumerate(advice.moves, 1):
        if isinstance(move, Move):
            # A column that the plan makes longer than the picture's outlines ends at the last.
            start, end = (
                outlines[max(at for at in outlines if at[0] == k and at[1] <= depth)]
                for k, depth in zip(
                    move,
                    (len(position.columns[move.source]) - 1, len(position.columns[move.target])),
                    strict=True,
                )
            )
            canvas.frame(end, HINT)
            canvas.arrow(start, end, str(number) if len(advice.moves) > 1 else "")
            tile = position.columns[move.source][-1]
            caption = caption or f"{tile} from column {move.source + 1} to {move.target + 1}"
        position = game_of(position).apply(position, move)
    return f"{caption}, 1 of {len(advice.moves)} moves" if len(advice.moves) > 1 else caption
