"""A game drawn as a PNG, to show a friend."""

import io
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from companion.rules import (
    FACE_DOWN,
    Cell,
    Columns,
    Layout,
    Piles,
    Row,
    Rules,
    Square,
    game_of,
    say,
    score,
    tile_of,
)
from companion.table import SavedGame, Table, outcome
from companion.web.language import translate

_SIDE = 2160
"""The picture is drawn this many pixels wide and high, and then halved to smooth its edges."""
_FELT, _IVORY, _GOLD, _INK = "#1f6a50", "#fbf6e9", "#ffd166", "#23211c"
_PIPS = ("", "4", "26", "246", "0268", "02468", "023568")
_FONTS = ("YuGothB.ttc", "msgothic.ttc", "Hiragino Sans GB.ttc", "NotoSansCJK-Regular.ttc")
"""Windows, macOS and Linux keep Japanese letters, which Pillow's own font lacks, in these."""


@cache
def _japanese_font() -> ImageFont.FreeTypeFont | None:
    for name in _FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name)
    return None


class _Pen(ImageDraw.ImageDraw):
    """Pieces are placed in cells, of `cell` pixels each, from `corner`."""

    cell, corner = 1.0, (0.0, 0.0)

    def write(self, text: str, x: int, y: int, size: float, colour: str = _IVORY) -> None:
        found = _japanese_font()
        text = translate(text) if found and hasattr(text, "template") else text
        font: Any = found or ImageFont.load_default(10)
        size = min(size, 10 * (_SIDE - 90 - x) / max(font.getlength(text), 1))
        self.text((x, y), text, colour, font.font_variant(size=size), "lm")

    def at(self, *cells: float) -> list[float]:
        return [self.corner[k % 2] + n * self.cell for k, n in enumerate(cells)]

    def slab(self, x: float, y: float, right: float, low: float, colour: str, gap: float) -> None:
        box = self.at(x + gap, y + gap, right + 1 - gap, low + 1 - gap)
        self.rounded_rectangle(box, self.cell / 8, colour)

    def pips(self, value: int, x: float, y: float, is_die: bool = False) -> None:
        if is_die:
            self.slab(x, y, x, y, "#b93a2b", 0.13)
        gap, colour = (0.19, "white") if is_die else (0.24, _INK)
        for down, across in (divmod(int(n), 3) for n in _PIPS[value]):
            middle = self.at(x + 0.5 + (across - 1) * gap, y + 0.5 + (down - 1) * gap)
            self.circle(middle, self.cell * gap / 2.8, colour)

    def entry(self, entry: str, x: float, y: float, is_upright: bool = True) -> float:
        """Draw a solitaire's tile, and return its length in cells. A back is cut short."""
        length, colour = (0.5, "#27364d") if entry == FACE_DOWN else (2, _IVORY)
        across, down = (0, 1) if is_upright else (1, 0)
        self.slab(x, y, x + across * (length - 1), y + down * (length - 1), colour, 0.03)
        for half, value in enumerate(tile_of(entry) or ()):
            self.pips(value, x + across * half, y + down * half)
        return length


def _square(pen: _Pen, square: Square, rules: Rules) -> None:
    pen.corner = 90, 590
    pen.cell = 1380 / max(5, len(square.grid), *map(len, square.grid))
    printed: dict[Cell, int] = {}
    for laid in square.tiles or ():
        (top, left), (low, right) = sorted(laid.at)
        pen.slab(left, top, right, low, _IVORY, 0.03)
        printed |= dict(zip(laid.at, laid.tile, strict=True))
    scoring = sorted((n for n in score(square, rules).lines if n.hand), key=lambda n: -n.points)
    for k, line in enumerate(scoring):
        assert line.hand
        (top, left), *_, (low, right) = line.line.cells
        pen.line(pen.at(left + 0.5, top + 0.5, right + 0.5, low + 0.5), "#e8a317", 22)
        y = 630 + k * min(170, 1400 // len(scoring))
        pen.write(say("{hand}: {points}", hand=line.hand.title, points=line.points), 1530, y, 64)
        pen.write(line.line.title, 1530, y + 58, 44, "#b9d8c9")
    for (row, column), value in square.cells.items():
        pen.pips(value, column, row, is_die=not printed.get((row, column)))


def _columns(pen: _Pen, position: Columns, rules: Rules) -> None:
    heights = (sum(0.5 if entry == FACE_DOWN else 2 for entry in c) for c in position.columns)
    pen.cell = min(240, 1420 / max(1, *heights))
    pen.corner = 90, 560
    for k, column in enumerate(position.columns):
        y = 0.0
        for entry in column:
            y += pen.entry(entry, k * 285 / pen.cell, y)


def _sideways(pen: _Pen, position: Columns, rules: Rules) -> None:
    rows = max(5, *map(len, position.columns))
    pen.cell, pen.corner = min(180, 1420 / (1.1 * rows + 1.7)), (90, 590)
    for (k, n), entry in position.contents.items():
        x, y = (k, n) if k < len(position.columns) else (n + 1, rows + 0.6)
        pen.entry(entry, 2.25 * x, 1.1 * y, is_upright=False)


def _row(pen: _Pen, position: Row, rules: Rules) -> None:
    """Ten tiles make a line, so that a whole set fills three."""
    pen.cell, pen.corner = 180, (90, 590)
    for n, entry in enumerate(position.row):
        pen.entry(entry, 1.1 * (n % 10), 2.2 * (n // 10))
    if position.stock:
        pen.write(say("Stock: {count}", count=position.stock), 90, 1900, 76)


_PAINTERS: dict[Layout, Callable[[_Pen, Any, Rules], None]] = {
    "square": _square,
    "columns": _columns,
    "sideways": _sideways,
    "row": _row,
}


def png(table: Table, game: SavedGame, index: int) -> bytes:
    """A game that was won by clearing the table is drawn as it lay at its fullest."""
    setup, seat = game.setup, game.state.seats[index]
    rules, image = game_of(seat.position), Image.new("RGB", (_SIDE, _SIDE), _FELT)
    pen, points = _Pen(image), rules.score(seat.position, setup.rules)
    ends = {"won": say("Won"), "lost": say("Lost"), "playing": say("In play")}
    status = ends.get(outcome.status(setup, game.state), "")
    result = say("1 point") if points == 1 else say("{score} points", score=points)
    notes: list[str] = [rules.title]
    notes += [say("Deal {number}", number=setup.number)] if setup.number else []
    notes += [option.title for option in rules.options if option.name in setup.rules]
    notes += [status] if status and points is not None else []
    notes += [say("With hints or retries")] if setup.is_aided(seat) else []
    words = translate if _japanese_font() else str
    pen.write(seat.name, 90, 130, 100)
    pen.write(status if points is None else result, 90, 290, 190, _GOLD)
    pen.write(" · ".join(map(words, notes)), 90, 470, 76)
    pen.write(say("Domino Companion"), 90, 2070, 56, "#b9d8c9")
    position = seat.position
    if isinstance(position, Piles) and not position.tiles_in_play and status == ends["won"]:
        earlier = (step.state.seats[index].piles for step in reversed(table.steps(game)))
        position = max(earlier, key=lambda each: len(each.tiles_in_play))
    _PAINTERS[position.layout](pen, position, setup.rules)
    image.reduce(2).save(file := io.BytesIO(), "PNG")
    return file.getvalue()
