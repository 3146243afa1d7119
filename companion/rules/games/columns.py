"""What all games in columns share: tiles that nobody has told yet, and turning them up."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from companion.rules.games.piles import P
from companion.rules.messages import say
from companion.rules.moves import Move, TurnUp
from companion.rules.positions import Columns, Piles, Problem
from companion.rules.tiles import (
    ALL_TILES,
    FACE_DOWN,
    UNKNOWN,
    Tile,
    low_first,
    tile_name,
    tile_of,
)


def shift(position: Columns, move: Move) -> Columns:
    """Carry a free tile over, legal or not. A face-down tile that it frees becomes "?"."""
    columns = list(position.columns)
    *rest, tile = columns[move.source]
    if rest and rest[-1] == FACE_DOWN:
        rest[-1] = UNKNOWN
    columns[move.source] = tuple(rest)
    columns[move.target] += (tile,)
    return Columns(position.game, tuple(columns), position.reserve)


def waiting_columns(position: Columns) -> tuple[int, ...]:
    """The columns whose free tile is still to be told."""
    return tuple(
        k for k, column in enumerate(position.columns) if column and tile_of(column[-1]) is None
    )


def unseen(position: Piles) -> tuple[Tile, ...]:
    """The tiles that a "#" or a "?" may be."""
    tiles = (tile_of(entry) for pile in position.piles for entry in pile)
    seen = {low_first(tile) for tile in tiles if tile}
    return tuple(tile for tile in ALL_TILES if tile not in seen)


def turn_ups(position: Piles, column: int, both_ways: bool) -> Mapping[TurnUp, float]:
    """Each tile that may come up in a column, with its chance."""
    tiles = unseen(position)
    chances: dict[TurnUp, float] = {}
    for low, high in tiles:
        ways = {(low, high), (high, low)} if both_ways else {(low, high)}
        chances |= {TurnUp(column, tile_name(w)): 1 / len(tiles) / len(ways) for w in sorted(ways)}
    return chances


def why_not_turn_up(position: Piles, move: TurnUp) -> str | None:
    pile = position.piles[move.column] if 0 <= move.column < len(position.piles) else ()
    if UNKNOWN not in pile and pile[-1:] != (FACE_DOWN,):
        return say("Column {column} has no tile to turn up.", column=move.column + 1)
    if (tile := tile_of(move.entry)) and low_first(tile) not in unseen(position):
        return say("The {tile} is already face up somewhere else.", tile=move.entry)
    return None


def turned_up(position: P, move: TurnUp) -> P:
    pile = position.piles[move.column]
    last = max(n for n, entry in enumerate(pile) if tile_of(entry) is None)
    return position.with_entry((move.column, last), move.entry)


def uncarried(position: Columns, move: Move, turned: bool) -> Columns:
    """The position before a move. With `turned`, the tile that it freed lies face down again."""
    columns = list(position.columns)
    *rest, tile = columns[move.target]
    below = columns[move.source]
    columns[move.source] = (*below[:-1], FACE_DOWN, tile) if turned else (*below, tile)
    columns[move.target] = tuple(rest)
    return replace(position, columns=tuple(columns))


def can_uncarry(position: Columns, move: Move) -> bool:
    return max(move) < len(position.columns) and bool(position.columns[move.target])


def why_not_carry(position: Columns, move: Move) -> str | None:
    """What stands against a move between columns in any game."""
    if not all(0 <= column < len(position.columns) for column in move):
        return say("The columns are numbered 1 to {count}.", count=len(position.columns))
    if move.source == move.target:
        return say("Move the tile to another column.")
    if not position.columns[move.source]:
        return say("Column {column} is empty.", column=move.source + 1)
    for column in move:
        if column in waiting_columns(position):
            return say("First say which tile is free in column {column}.", column=column + 1)
    return None


def described(position: Columns, move: Move | TurnUp) -> str:
    if isinstance(move, TurnUp):
        return say("Column {column} shows the {tile}.", column=move.column + 1, tile=move.entry)
    return say(
        "Moved the {tile} from column {source} to column {target}.",
        tile=position.columns[move.source][-1],
        source=move.source + 1,
        target=move.target + 1,
    )


def repeat_problems(position: Piles) -> Iterator[Problem]:
    places: dict[Tile, list[tuple[int, int]]] = {}
    for place, entry in position.contents.items():
        if tile := tile_of(entry):
            places.setdefault(low_first(tile), []).append(place)
    for tile, found in places.items():
        if len(found) > 1:
            message = say(
                "The {tile} is there {count} times, but a set has only one.",
                tile=tile_name(tile),
                count=len(found),
            )
            yield Problem("tile-twice", message, tuple(found))
