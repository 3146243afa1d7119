"""Numbered deals, which are the same on every machine and in every release.

Whatever chance decides is read from a SHA-256 hash of the deal's number and of what is asked. No
answer depends on the order of the questions, so an undo, a retry and another player all get the
same tiles and rolls. The hashed texts must never change.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from companion.rules.errors import CompanionError
from companion.rules.games import game_named, pile_game
from companion.rules.messages import say
from companion.rules.moves import AnyMove, Draw, RollCell, RollHalf, TurnUp
from companion.rules.options import Rules
from companion.rules.positions import Columns, Row, Square
from companion.rules.tiles import ALL_TILES, Tile, low_first, tile_name, tile_of

LAST_DEAL = 999_999_999
"""Nine digits hold every deal of the day, and can still be read out to a friend."""


def deal_of_the_day(day: date) -> int:
    """Return the number of a day's deal, which is its date.

    >>> deal_of_the_day(date(2027, 1, 5))
    20270105
    """
    return day.year * 10_000 + day.month * 100 + day.day


@dataclass(frozen=True)
class NumberedDeal:
    game: str
    number: int

    def __post_init__(self) -> None:
        if not 1 <= self.number <= LAST_DEAL:
            message = say("A deal’s number is from 1 to {last}.", last=LAST_DEAL)
            raise CompanionError("bad-request", message)

    def _hash(self, question: str) -> int:
        text = f"{self.game} {self.number} {question}"
        return int.from_bytes(hashlib.sha256(text.encode()).digest())

    def tiles(self, sets: int = 1) -> tuple[Tile, ...]:
        """Return the tiles of so many sets, shuffled together, in the order that they come."""
        pieces = [(tile, copy) for tile in ALL_TILES for copy in range(sets)]
        pieces.sort(key=lambda piece: self._hash(f"tile {tile_name(piece[0])} {piece[1]}"))
        return tuple(tile for tile, _ in pieces)

    def still_to_come(self, turned: Iterable[Tile], sets: int = 1) -> tuple[Tile, ...]:
        """Return the tiles in order, but for those that have been called or put in a line."""
        gone, left = Counter(map(low_first, turned)), []
        for tile in self.tiles(sets):
            gone[tile] -= 1
            left += [tile] * (gone[tile] < 0)
        return tuple(left)

    @property
    def starting_die(self) -> int:
        return self._hash("die") % 6 + 1

    def rolled(self, tile: Tile) -> tuple[int, int]:
        """Return what a tile's halves count once its blanks are rolled, whenever that is."""
        name = tile_name(low_first(tile))
        first, second = (self._hash(f"roll {name} {blank}") % 6 + 1 for blank in range(2))
        return tile[0] or first, tile[1] or (first if tile[0] else second)

    def chance_move(self, position: Any, rules: Rules = frozenset()) -> AnyMove | None:
        """Return what chance does next in one player's position, or None if it is their turn."""
        chances: list[AnyMove] = list(game_named(self.game).chances(position, rules))
        match chances[:1]:
            case [Draw()]:
                laid = (each.tile for each in position.tiles or ())
                return Draw(self.still_to_come(laid, position.sets)[0])
            case [RollHalf(half)]:
                return RollHalf(half, self.rolled(position.drawn.tile)[half])
            case [RollCell(cell)]:
                return RollCell(cell, self._value_at(position, cell))
            case [TurnUp(column)]:
                options = (TurnUp(column, name) for name in self._entries_for(position, column))
                return next(move for move in options if move in chances)
        return None

    def settled(self, position: Any, rules: Rules = frozenset()) -> Any:
        """Return a position once chance has made all the moves that it has to make."""
        while (move := self.chance_move(position, rules)) is not None:
            position = game_named(self.game).apply(position, move)
        return position

    def _value_at(self, square: Square, cell: tuple[int, int]) -> int:
        for laid in square.tiles or ():
            if cell in laid.at:
                return self.rolled(laid.tile)[laid.at.index(cell)]
        return self.starting_die

    def _entries_for(self, position: Columns | Row, column: int) -> list[str]:
        """List the tile dealt to a column's next place, either way round, and then the others.

        Another is needed only if a correction has put that tile elsewhere.
        """
        before = pile_game(position).dealt_before(position, column)
        height = max(n for n, entry in enumerate(position.piles[column]) if not tile_of(entry))
        tiles, entries = self.tiles(), []
        for low, high in (*tiles[before + height :], *tiles):
            ways = [tile_name((low, high)), tile_name((high, low))]
            entries += ways[::-1] if self._hash(f"way {ways[0]}") % 2 else ways
        return entries
