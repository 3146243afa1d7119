"""Domingo: twelve tiles and a die make a 5×5 square, whose lines score as poker dice."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from companion.rules.games.base import Game, Status
from companion.rules.games.domingo.checks import square_problems
from companion.rules.games.domingo.laying import (
    boxes,
    can_finish,
    draw,
    is_full,
    is_over,
    lay,
    new_square,
    placements,
    put,
    starts,
    stock,
    why_not_lay,
)
from companion.rules.games.domingo.scoring import score
from companion.rules.messages import say
from companion.rules.moves import Draw, Lay, RollCell, RollHalf
from companion.rules.options import Option, Rules
from companion.rules.positions import Problem, Square
from companion.rules.tiles import low_first, tile_name

__all__ = [
    "Domingo",
    "boxes",
    "can_finish",
    "draw",
    "is_full",
    "is_over",
    "lay",
    "new_square",
    "placements",
    "put",
    "starts",
    "stock",
    "why_not_lay",
]

DomingoMove = Draw | RollHalf | RollCell | Lay
_FACES = range(1, 7)


class Domingo(Game[Square, DomingoMove]):
    name, title, aliases = Square.game, say("Domingo"), ("ドミンゴ",)
    layouts = ("square",)
    modes = ("solo", "same-tile", "draft", "results")
    options = (
        Option(
            "centre",
            say("Die in the centre"),
            say("The starting die must end as the middle cell of the square."),
        ),
        Option(
            "match",
            say("Numbers must match"),
            say("A tile must touch the starting die, or have a half beside an equal value."),
        ),
        Option(
            "roll-after",
            say("Roll after laying"),
            say("A blank's die is rolled once the tile is laid, not when it is drawn."),
        ),
        Option(
            "ordered-straights",
            say("Straights in order"),
            say("A straight counts only if it rises or falls along its line."),
        ),
        Option(
            "shared-dice",
            say("Shared dice"),
            say("When everyone lays the same tile, the caller rolls for all."),
        ),
    )

    def opening(self, sets: int = 1) -> Square:
        return new_square(0, sets)

    def chances(self, position: Square, rules: Rules = frozenset()) -> Mapping[DomingoMove, float]:
        if bare := [cell for cell, value in position.cells.items() if not value]:
            return {RollCell(bare[0], value): 1 / 6 for value in _FACES}
        if drawn := position.drawn:
            if 0 not in drawn.values or "roll-after" in rules:
                return {}
            return {RollHalf(drawn.values.index(0), value): 1 / 6 for value in _FACES}
        left = () if is_over(position, rules) else stock(position)
        return {Draw(tile): count / len(left) for tile, count in Counter(left).items()}

    def legal_moves(self, position: Square, rules: Rules = frozenset()) -> tuple[Lay, ...]:
        return tuple(map(Lay, placements(position, rules))) if position.drawn else ()

    def why_not(
        self, position: Square, move: DomingoMove, rules: Rules = frozenset()
    ) -> str | None:
        match move:
            case Lay(at):
                return why_not_lay(position, at, rules)
            case Draw(tile):
                if is_full(position):
                    return say("The square is finished.")
                if low_first(tile) not in stock(replace(position, drawn=None)):
                    return say("The {tile} is already in the square.", tile=tile_name(tile))
                return None
            case RollHalf(half):
                is_blank = position.drawn is not None and not position.drawn.tile[half]
            case RollCell(cell):
                pipped = (
                    c for t in position.tiles or () for c, n in zip(t.at, t.tile, strict=True) if n
                )
                is_blank = cell in position.cells and cell not in pipped
        return None if is_blank else say("Only a blank takes a die.")

    def apply(self, position: Square, move: DomingoMove) -> Square:
        match move:
            case Lay(at):
                return put(position, at)
            case Draw(tile):
                return draw(position, tile)
            case RollHalf(half, value):
                assert position.drawn
                first, second = position.drawn.values
                values = (first, value) if half else (value, second)
                return draw(position, position.drawn.tile, values)
            case RollCell(cell, value):
                cells = position.cells | {cell: value}
                return Square.from_cells(cells, position.tiles, position.drawn, position.sets)

    def describe(self, position: Square, move: DomingoMove) -> str:
        drawn = tile_name(position.drawn.tile) if position.drawn else ""
        match move:
            case Lay():
                return say("Laid the {tile}.", tile=drawn)
            case Draw(tile):
                return say("Drew the {tile}.", tile=tile_name(tile))
            case RollHalf(_, value):
                return say("Rolled {value} for the {tile}.", value=value, tile=drawn)
            case RollCell(cell, value) if cell == position.start:
                return say("The starting die is {value}.", value=value)
            case _:
                row, column = move.at[0] + 1, move.at[1] + 1
                return say(
                    "Row {row}, column {column} is {value}.",
                    row=row,
                    column=column,
                    value=move.value,
                )

    def problems(self, position: Square, rules: Rules = frozenset()) -> tuple[Problem, ...]:
        return tuple(square_problems(position, rules))

    def status(self, position: Square, rules: Rules = frozenset()) -> Status:
        return "finished" if is_over(position, rules) else "playing"

    def score(self, position: Square, rules: Rules = frozenset()) -> int:
        return score(position, rules).total
