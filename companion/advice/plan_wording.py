"""A plan in a player's words."""

from collections.abc import Sequence
from itertools import accumulate

from companion.rules import (
    AnyMove,
    Columns,
    Move,
    Position,
    Remove,
    as_columns,
    columns,
    say,
    solitaire_named,
)


def steps(position: Columns, moves: Sequence[Move]) -> tuple[str, ...]:
    return tuple(map(step, accumulate(moves, columns.shift, initial=position), moves))


def step(position: Position, move: AnyMove) -> str:
    """Tell the player to make a move."""
    match move:
        case Move():
            return _carrying(as_columns(position), move)
        case Remove([tile]):
            return say("Remove the {tile}.", tile=tile)
        case Remove([tile, other]):
            return say("Remove the {tile} and the {other}.", tile=tile, other=other)
        case Remove([left, tile, right]):
            return say(
                "Remove the {left}, the {tile} and the {right}.", left=left, tile=tile, right=right
            )
    return say("Draw a tile.")


def _carrying(position: Columns, move: Move) -> str:
    tile, onto = position.columns[move.source][-1], position.columns[move.target]
    source, target = move.to_json()
    if not onto:
        return say(
            "Move the {tile} from column {source} to the empty column {target}.",
            tile=tile,
            source=source,
            target=target,
        )
    return say(
        "Move the {tile} from column {source} onto the {other} in column {target}.",
        tile=tile,
        source=source,
        other=onto[-1],
        target=target,
    )


def winning(count: int) -> str:
    if count == 1:
        return say("This move wins the game.")
    return say("These {count} moves win the game.", count=count)


def reason(position: Columns, moves: Sequence[Move]) -> str:
    """Say what a plan achieves."""
    *before, end = accumulate(moves, columns.shift, initial=position)
    if solitaire_named(end.game).is_won(end):
        return winning(len(moves))
    if not columns.waiting_columns(end):
        return say("No whole solution was found in time. This brings it nearer; then ask again.")
    column = moves[-1].source + 1
    if position.columns[column - 1].count("#") == end.columns[column - 1].count("#"):
        return say("This uncovers the tile that is not known in column {column}.", column=column)
    freed = [
        move.source + 1
        for move, state in zip(moves, before, strict=True)
        if len(state.columns[move.source]) == 1
    ]
    if freed:
        return say(
            "This frees column {freed}, then turns up a tile in column {column}.",
            freed=freed[0],
            column=column,
        )
    cover = sum(entry != "#" for entry in position.columns[column - 1])
    if cover > 1:
        return say(
            "This clears {count} tiles off column {column}, and turns up the one beneath.",
            count=cover,
            column=column,
        )
    if len(moves) > 1:
        return say("This makes a place, then turns up a tile in column {column}.", column=column)
    return say("This turns up a tile in column {column}.", column=column)
