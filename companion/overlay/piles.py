"""A solitaire as a diagram, and a plan of moves on a picture."""

from typing import TYPE_CHECKING

from companion.overlay.canvas import HINT, Canvas, boxes
from companion.reading.results import Outline, Reading
from companion.rules import AnyMove, Columns, Move, Place, Position, Remove, Row, as_piles, game_of

if TYPE_CHECKING:
    from companion.advice import ColumnsHint

_LINE = 7
"""So many tiles of a row make a line of its diagram."""


def columns_diagram(position: Columns) -> dict[Place, Outline]:
    """An outline for each tile, and for the free places that a hint may point at."""
    depth, count = max(8, 1 + max(map(len, position.piles))), len(position.piles)
    # A reserve is the last pile, and stands half a column apart.
    lefts = [k + (k == len(position.columns)) / 2 for k in range(count)]
    centres = (
        ((k, n), lefts[k] - lefts[-1] / 2, n + 0.8) for k in range(count) for n in range(depth)
    )
    return boxes(centres, 0.135, 0.86 / depth)


def row_diagram(position: Row) -> dict[Place, Outline]:
    count = len(position.row)
    centres = (((0, n), n % _LINE - (_LINE - 1) / 2, n // _LINE + 0.8) for n in range(count))
    return boxes(centres, 0.135, 0.84 / max(4, 1 + (count - 1) // _LINE))


def draw_hint(canvas: Canvas, reading: Reading, advice: "ColumnsHint") -> str:
    """Draw each move of the plan with its number, and give the caption."""
    position, count = as_piles(reading.position), len(advice.moves)
    if not count:
        return {"won": "Won", "lost": "Lost"}.get(advice.status, "No way was found")
    outlines = reading.outlines
    pictured = {entry: outlines[at] for at, entry in position.contents.items() if at in outlines}
    for number, move in enumerate(advice.moves, 1):
        # Once tiles have gone, an arrow would only hide the numbers on those that it crosses.
        if isinstance(move, Move) and len(position.contents) == len(reading.position.contents):
            _draw_arrow(canvas, reading, position, move, str(number) if count > 1 else "")
        for entry in pictured.keys() & move.entries if isinstance(move, Remove) else ():
            if number == 1:
                canvas.fill(pictured[entry], HINT, 0.45)
            canvas.number(pictured[entry], str(number))
        position = game_of(position).apply(position, move)
    first = _caption(reading.position, advice.moves[0])
    return f"{first}, 1 of {count} moves" if count > 1 else first


def _draw_arrow(
    canvas: Canvas, reading: Reading, position: Columns | Row, move: Move, text: str
) -> None:
    """A column that the plan makes longer than the picture's outlines ends at the last of them."""
    depths = len(position.piles[move.source]) - 1, len(position.piles[move.target])
    start, end = (
        max((at for at in reading.outlines if at[0] == k and at[1] <= depth), default=None)
        for k, depth in zip(move, depths, strict=True)
    )
    if start and end:
        canvas.frame(reading.outlines[end], HINT)
        canvas.arrow(reading.outlines[start], reading.outlines[end], text)


def _caption(position: Position, move: AnyMove) -> str:
    if isinstance(move, Move):
        tile = as_piles(position).piles[move.source][-1]
        return f"{tile} from column {move.source + 1} to {move.target + 1}"
    return f"Remove {' + '.join(move.entries)}" if isinstance(move, Remove) else "Draw a tile"
