"""Patience, Buccaneer and The Jubilee behind one interface. Columns count from 0."""

from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from companion.rules.errors import CompanionError
from companion.rules.messages import say
from companion.rules.options import Rules
from companion.rules.positions import COLUMNS, Columns
from companion.rules.tiles import ALL_TILES, FACE_DOWN, UNKNOWN, Tile, low_first, tile_name, tile_of

DEALS = {
    "patience": (1, 2, 3, 4, 5, 6, 7),
    "buccaneer": (4, 4, 4, 4, 4, 4, 4),
    "jubilee": (1, 2, 3, 4, 5, 6, 7),
}
"""How many tiles each column is dealt."""

JUBILEE_GOAL = tuple(tuple((low, high) for high in range(low, 7)) for low in range(6, -1, -1))


class Move(NamedTuple):
    source: int
    target: int

    def to_json(self) -> list[int]:
        """Columns from 1, as players count them."""
        return [self.source + 1, self.target + 1]


def height_limit(game: str, rules: Rules = frozenset()) -> int:
    return 7 if game == "jubilee" and "no-limit" not in rules else len(ALL_TILES)


def goes_onto(game: str, tile: Tile, below: Tile | None) -> bool:
    """Whether a tile may go onto another, or with None into an empty column."""
    if game == "patience":
        return below is None or tile[0] == below[1]
    return tile[0] == tile[1] if below is None else tile[0] in below or tile[1] in below


def why_not_move(position: Columns, move: Move, rules: Rules = frozenset()) -> str | None:
    """Why a move is illegal, or None if it is legal."""
    if not all(0 <= column < len(position.columns) for column in move):
        return say("The columns are numbered 1 to 7.")
    if move.source == move.target:
        return say("Move the tile to another column.")
    source, target = (position.columns[column] for column in move)
    if not source:
        return say("Column {column} is empty.", column=move.source + 1)
    tile, below = tile_of(source[-1]), tile_of(target[-1]) if target else None
    if tile is None or (target and below is None):
        column = move.source if tile is None else move.target
        return say("First say which tile is free in column {column}.", column=column + 1)
    if not goes_onto(position.game, tile, below):
        return _why_no_fit(position.game, tile, below)
    if len(target) >= height_limit(position.game, rules):
        return say("Column {column} is already seven tiles high.", column=move.target + 1)
    return None


def _why_no_fit(game: str, tile: Tile, below: Tile | None) -> str:
    name = tile_name(tile)
    if below is None:
        return say("Only a double may go into an empty column, and the {tile} is none.", tile=name)
    if game == "patience":
        return say(
            "The {tile} must go below a {number}, but the {other} ends in {end}.",
            tile=name,
            number=tile[0],
            other=tile_name(below),
            end=below[1],
        )
    return say("The {tile} shares no number with the {other}.", tile=name, other=tile_name(below))


def legal_moves(position: Columns, rules: Rules = frozenset()) -> tuple[Move, ...]:
    columns, limit = position.columns, height_limit(position.game, rules)
    free = {k: tile for k, column in enumerate(columns) if column and (tile := tile_of(column[-1]))}
    return tuple(
        Move(source, target)
        for source, tile in free.items()
        for target, column in enumerate(columns)
        if source != target
        and (target in free or not column)
        and len(column) < limit
        and goes_onto(position.game, tile, free.get(target))
    )


def shift(position: Columns, move: Move) -> Columns:
    """Carry a free tile over, legal or not. A face-down tile that it frees becomes "?"."""
    columns = list(position.columns)
    *rest, tile = columns[move.source]
    if rest and rest[-1] == FACE_DOWN:
        rest[-1] = UNKNOWN
    columns[move.source] = tuple(rest)
    columns[move.target] += (tile,)
    return replace(position, columns=tuple(columns))


def play(position: Columns, move: Move, rules: Rules = frozenset()) -> Columns:
    """Make a move, or raise CompanionError("illegal-move") with the reason.

    >>> play(Columns("patience", (("1-3",), ("#", "3-4"))), Move(1, 0)).columns
    (('1-3', '3-4'), ('?',))
    """
    if reason := why_not_move(position, move, rules):
        raise CompanionError("illegal-move", reason)
    return shift(position, move)


def waiting_columns(position: Columns) -> tuple[int, ...]:
    """The columns whose free tile is still to be told."""
    return tuple(
        k for k, column in enumerate(position.columns) if column and tile_of(column[-1]) is None
    )


def unseen(position: Columns) -> tuple[Tile, ...]:
    """The tiles that a "#" or a "?" may be."""
    tiles = (tile_of(entry) for column in position.columns for entry in column)
    seen = {low_first(tile) for tile in tiles if tile}
    return tuple(tile for tile in ALL_TILES if tile not in seen)


def turn_up(position: Columns, column: int, tile: Tile) -> Columns:
    """Tell which tile is free in a column that waits for it."""
    if column not in waiting_columns(position):
        message = say("Column {column} has no tile to turn up.", column=column + 1)
        raise CompanionError("illegal-move", message)
    if low_first(tile) not in unseen(position):
        message = say("The {tile} is already face up somewhere else.", tile=tile_name(tile))
        raise CompanionError("illegal-move", message)
    columns = list(position.columns)
    columns[column] = (*columns[column][:-1], tile_name(tile))
    return replace(position, columns=tuple(columns))


def is_won(position: Columns) -> bool:
    if position.face_down or sum(map(len, position.columns)) != len(ALL_TILES):
        return False
    if position.game == "patience":
        return True
    tiles = tuple(
        tuple(tile and low_first(tile) for tile in map(tile_of, column))
        for column in position.columns
    )
    if position.game == "jubilee":
        return tiles == JUBILEE_GOAL
    return {column[0] for column in tiles if column} == {(n, n) for n in range(COLUMNS)}


def opening(game: str) -> Columns:
    """A fresh deal whose seven free tiles are still to be told."""
    return Columns(game, tuple((*[FACE_DOWN] * (size - 1), UNKNOWN) for size in DEALS[game]))


@dataclass(frozen=True)
class Deal:
    """A game with its secret: `dealt` is every column as it was dealt, face down or not."""

    position: Columns
    dealt: tuple[tuple[Tile, ...], ...]

    def play(self, move: Move, rules: Rules = frozenset()) -> "Deal":
        """Make a move, and turn up the tile that it frees."""
        return _turned_up(play(self.position, move, rules), self.dealt)


def _turned_up(position: Columns, dealt: tuple[tuple[Tile, ...], ...]) -> Deal:
    for column in waiting_columns(position):
        position = turn_up(position, column, dealt[column][len(position.columns[column]) - 1])
    return Deal(position, dealt)


def deal(game: str, chance: Random) -> Deal:
    tiles = chance.sample(ALL_TILES, len(ALL_TILES))
    if game == "patience":
        tiles = [chance.choice([(low, high), (high, low)]) for low, high in tiles]
    dealt = tuple(tuple(tiles.pop() for _ in range(size)) for size in DEALS[game])
    return _turned_up(opening(game), dealt)
