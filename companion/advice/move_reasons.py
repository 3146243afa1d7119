"""What each move of a plan is for, told by the later move that makes use of it."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

from companion.advice import plan_wording
from companion.advice.results import ColumnsHint
from companion.rules import Columns, Layout, Move, Position, Remove, Row, columns, game_of, say
from companion.rules.games.luzon import free_tiles


def reasons(position: Position, hint: ColumnsHint) -> list[str]:
    """Give one sentence for each of the hint's moves."""
    befores = accumulate(hint.moves[:-1], game_of(position).apply, initial=position)
    told = _BY_LAYOUT[position.layout]
    return [
        told(each, hint.moves[k:]) or hint.message for k, each in enumerate(befores) if hint.moves
    ]


def _in_columns(position: Columns, moves: Sequence[Move]) -> str:
    move, *rest = moves
    if not rest:
        return plan_wording.reason(position, [move])
    position = columns.shift(position, move)
    column = move.source + 1
    for later in rest:
        tile = position.columns[later.source][-1]
        if later.source == move.source:
            return say("This frees the {tile}, which moves later.", tile=tile)
        if later.target == move.source:
            return say(
                "This makes room in column {column} for the {tile}.", column=column, tile=tile
            )
        if later.target == move.target:
            return say("The {tile} can then go on top of it.", tile=tile)
        if later.source == move.target:
            return say("It waits there, and moves on later.")
        position = columns.shift(position, later)
    return say("It stays there for the rest of the plan.")


def _in_pairs(position: Columns, moves: Sequence[Move | Remove]) -> str:
    move, *rest = moves
    if not rest:
        return plan_wording.winning(1)
    after = game_of(position).apply(position, move)
    freed = set(free_tiles(after)) - set(free_tiles(position))
    for pair in (later.entries for later in rest if isinstance(later, Remove)):
        for tile, other in (pair, pair[::-1]):
            if tile in freed:
                return say("This frees the {tile}, to go with the {other}.", tile=tile, other=other)
    if after.columns.count(()) > position.columns.count(()):
        return say("This empties a column.")
    return say("No other tile needs either of them.")


def _in_a_row(position: Row, moves: Sequence[Any]) -> str | None:
    """A draw has no reason but the hint's own."""
    move, *rest = moves
    if not isinstance(move, Remove):
        return None
    if not rest:
        return plan_wording.winning(1)
    first, last = (position.row.index(move.entries[k]) for k in (0, -1))
    if first == 0 or last == len(position.row) - 1:
        return say("A tile at an end can only go as one of three.")
    left, right = position.row[first - 1], position.row[last + 1]
    return say("This brings the {left} and the {right} together.", left=left, right=right)


_BY_LAYOUT: dict[Layout, Callable[[Any, Sequence[Any]], str | None]] = {
    "columns": _in_columns,
    "sideways": _in_pairs,
    "row": _in_a_row,
}
