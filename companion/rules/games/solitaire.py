"""The solitaires of seven columns, in which one free tile at a time goes onto another."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from random import Random

from companion.rules.games import columns
from companion.rules.games.base import Status
from companion.rules.games.piles import PileGame
from companion.rules.messages import say
from companion.rules.moves import Move, TurnUp
from companion.rules.options import Rules
from companion.rules.positions import COLUMNS, Columns, Layout, Problem
from companion.rules.tiles import ALL_TILES, FACE_DOWN, UNKNOWN, Tile, tile_name, tile_of

_MOST_TRIED = 600
"""Positions searched for a way on: about 20 ms, since every saved step asks for the status."""


class Solitaire(PileGame[Columns, Move | TurnUp]):
    """A subclass gives its deal and its goal, and says where else it differs."""

    layouts: tuple[Layout, ...] = ("columns", "stacks")
    kinds_of_move = (Move,)
    heights: tuple[int, ...]
    """How many tiles each column is dealt."""

    @abstractmethod
    def is_goal(self, position: Columns) -> bool:
        """Whether the game is won, given that all 28 tiles are face up."""

    def goes_onto(self, tile: Tile, below: Tile | None) -> bool:
        """Whether a tile may go onto another, or with None into an empty column."""
        return tile[0] == tile[1] if below is None else tile[0] in below or tile[1] in below

    def why_no_fit(self, tile: Tile, below: Tile | None) -> str:
        name = tile_name(tile)
        if below is None:
            return say(
                "Only a double may go into an empty column, and the {tile} is none.", tile=name
            )
        return say(
            "The {tile} shares no number with the {other}.", tile=name, other=tile_name(below)
        )

    def height_limit(self, rules: Rules = frozenset()) -> int:
        return len(ALL_TILES)

    def written(self, position: Columns, move: Move | TurnUp) -> object:
        assert isinstance(move, Move)
        return move.to_json()

    def taken_back(self, position: Columns, move: Move | TurnUp, turned: bool) -> Columns | None:
        if not (isinstance(move, Move) and columns.can_uncarry(position, move)):
            return None
        return columns.uncarried(position, move, turned and bool(position.columns[move.source]))

    def opening(self, sets: int = 1) -> Columns:
        piles = ((*[FACE_DOWN] * (height - 1), UNKNOWN) for height in self.heights)
        return Columns(self.name, tuple(piles))

    def chances(
        self, position: Columns, rules: Rules = frozenset()
    ) -> Mapping[Move | TurnUp, float]:
        waiting = columns.waiting_columns(position)
        return (
            dict(columns.turn_ups(position, waiting[0], self.end_to_end).items()) if waiting else {}
        )

    def legal_moves(self, position: Columns, rules: Rules = frozenset()) -> tuple[Move, ...]:
        piles, limit = position.columns, self.height_limit(rules)
        free = {k: tile for k, pile in enumerate(piles) if pile and (tile := tile_of(pile[-1]))}
        return tuple(
            Move(source, target)
            for source, tile in free.items()
            for target, pile in enumerate(piles)
            if source != target
            and (target in free or not pile)
            and len(pile) < limit
            and self.goes_onto(tile, free.get(target))
        )

    def why_not(
        self, position: Columns, move: Move | TurnUp, rules: Rules = frozenset()
    ) -> str | None:
        if isinstance(move, TurnUp):
            return columns.why_not_turn_up(position, move)
        if reason := columns.why_not_carry(position, move):
            return reason
        source, target = (position.columns[column] for column in move)
        tile, below = tile_of(source[-1]), tile_of(target[-1]) if target else None
        if tile and not self.goes_onto(tile, below):
            return self.why_no_fit(tile, below)
        if len(target) >= self.height_limit(rules):
            return say("Column {column} is already seven tiles high.", column=move.target + 1)
        return None

    def apply(self, position: Columns, move: Move | TurnUp) -> Columns:
        if isinstance(move, TurnUp):
            return columns.turned_up(position, move)
        return columns.shift(position, move)

    def describe(self, position: Columns, move: Move | TurnUp) -> str:
        return columns.described(position, move)

    def is_won(self, position: Columns) -> bool:
        whole = sum(map(len, position.columns)) == len(ALL_TILES)
        return whole and not position.face_down and self.is_goal(position)

    def status(self, position: Columns, rules: Rules = frozenset()) -> Status:
        if self.is_won(position):
            return "won"
        is_known = UNKNOWN not in position.contents.values() and not self.problems(position, rules)
        return "lost" if is_known and _is_dead_end(self, position, rules) else "playing"

    def problems(self, position: Columns, rules: Rules = frozenset()) -> tuple[Problem, ...]:
        if (count := len(position.columns)) != COLUMNS:
            message = say("There are {count} columns, but the game has 7.", count=count)
            return (Problem("column-count", message),)
        found = []
        if (count := sum(map(len, position.columns))) != len(ALL_TILES):
            message = say("There are {count} tiles, but a set has 28.", count=count)
            found.append(Problem("tile-count", message))
        found += columns.repeat_problems(position)
        for k, column in enumerate(position.columns):
            found += _back_problems(k, column, self.heights[k] - 1)
            found += self._pile_problems(k, column, self.height_limit(rules))
        return tuple(found)

    def _pile_problems(self, k: int, column: tuple[str, ...], limit: int) -> Iterator[Problem]:
        # A face-up tile on another got there by a move, so the two must fit.
        for n, (below, tile) in enumerate(pairwise(map(tile_of, column))):
            if below and tile and not self.goes_onto(tile, below):
                message = say(
                    "In column {column}, the {tile} cannot have gone onto the {other}.",
                    column=k + 1,
                    tile=tile_name(tile),
                    other=tile_name(below),
                )
                yield Problem("no-fit", message, ((k, n), (k, n + 1)))
        if limit < min(len(column), len(ALL_TILES)):
            message = say("Column {column} is more than seven tiles high.", column=k + 1)
            yield Problem("too-high", message, tuple((k, n) for n in range(limit, len(column))))

    def deal(self, chance: Random) -> "Deal":
        """Shuffle and deal, for play with no table."""
        tiles = chance.sample(ALL_TILES, len(ALL_TILES))
        if self.end_to_end:
            tiles = [chance.choice([(low, high), (high, low)]) for low, high in tiles]
        dealt = tuple(tuple(tiles.pop() for _ in range(height)) for height in self.heights)
        return Deal(self, self.opening(), dealt).turned_up()


@dataclass(frozen=True)
class Deal:
    """A game with its secret: `dealt` is every column as it was dealt, face down or not."""

    game: Solitaire
    position: Columns
    dealt: tuple[tuple[Tile, ...], ...]

    def play(self, move: Move, rules: Rules = frozenset()) -> "Deal":
        """Make a move, and turn up the tile that it frees."""
        return replace(self, position=self.game.play(self.position, move, rules)).turned_up()

    def turned_up(self) -> "Deal":
        position = self.position
        for k in columns.waiting_columns(position):
            tile = self.dealt[k][len(position.columns[k]) - 1]
            position = columns.turned_up(position, TurnUp(k, tile_name(tile)))
        return replace(self, position=position)


@lru_cache(maxsize=64)
def _is_dead_end(game: Solitaire, start: Columns, rules: Rules) -> bool:
    """Whether every reachable position was tried, and none turns a tile up or wins."""
    reached, waiting = {start}, [start]
    while waiting and len(reached) < _MOST_TRIED:
        position = waiting.pop()
        for move in game.legal_moves(position, rules):
            after = columns.shift(position, move)
            if after.columns[move.source][-1:] == (UNKNOWN,) or game.is_won(after):
                return False
            if after not in reached:
                reached.add(after)
                waiting.append(after)
    return not waiting


def _back_problems(k: int, column: tuple[str, ...], dealt: int) -> Iterator[Problem]:
    backs = [(k, n) for n, entry in enumerate(column) if entry == FACE_DOWN]
    if column and column[-1] == FACE_DOWN:
        message = say("Turn up the free tile of column {column}.", column=k + 1)
        yield Problem("not-turned-up", message, (backs[-1],))
    if stray := tuple(place for below, place in enumerate(backs) if place[1] != below):
        message = say(
            "In column {column}, a face-down tile comes after a face-up one.", column=k + 1
        )
        yield Problem("back-out-of-place", message, stray)
    if len(backs) > dealt:
        message = say(
            "Column {column} has {count} face down, but is dealt only {dealt}.",
            column=k + 1,
            count=len(backs),
            dealt=dealt,
        )
        yield Problem("too-many-backs", message, tuple(backs[dealt:]))
