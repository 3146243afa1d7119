"""Luzon: five face-up columns and a reserve, cleared in pairs of twelve pips."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, permutations

from companion.rules.games import columns, face_up
from companion.rules.games.base import Status
from companion.rules.messages import say
from companion.rules.moves import AnyMove, Move, Remove, TurnUp
from companion.rules.options import Rules
from companion.rules.positions import Columns, Problem
from companion.rules.tiles import ALL_TILES, UNKNOWN, tile_of

PAIR_PIPS = 12
COLUMNS, HEIGHT, RESERVE = 5, 5, 3
"""The deal: five columns of five tiles, and three apart."""


class Luzon(face_up.FaceUpGame[Columns]):
    name, title, aliases = "luzon", say("Luzon"), ("ルソン",)
    layouts = ("sideways",)
    kinds_of_move = (Remove, Move)

    def opening(self, sets: int = 1) -> Columns:
        return Columns(self.name, ((UNKNOWN,) * HEIGHT,) * COLUMNS, (UNKNOWN,) * RESERVE)

    def legal_moves(self, position: Columns, rules: Rules = frozenset()) -> tuple[AnyMove, ...]:
        moves: list[AnyMove] = [Remove(pair) for pair in combinations(free_tiles(position), 2)]
        moves += map(Move._make, permutations(range(len(position.columns)), 2))
        return tuple(move for move in moves if not self.why_not(position, move))

    def why_not(self, position: Columns, move: AnyMove, rules: Rules = frozenset()) -> str | None:
        if isinstance(move, TurnUp):
            return columns.why_not_turn_up(position, move)
        if isinstance(move, Remove):
            return _why_not_remove(position, move.entries)
        if not isinstance(move, Move):
            return say("There is no stock to draw from.")
        if move.source == len(position.columns):
            return say("A tile of the reserve cannot fill a column.")
        if (reason := columns.why_not_carry(position, move)) or not position.columns[move.target]:
            return reason
        return say("A tile may only move into an empty column.")

    def apply(self, position: Columns, move: AnyMove) -> Columns:
        if isinstance(move, TurnUp):
            return columns.turned_up(position, move)
        if isinstance(move, Move):
            return columns.shift(position, move)
        assert isinstance(move, Remove)
        return face_up.without(position, move)

    def taken_back(self, position: Columns, move: AnyMove, turned: bool) -> Columns | None:
        if isinstance(move, Move) and columns.can_uncarry(position, move):
            return columns.uncarried(position, move, turned=False)
        return face_up.put_back(position, move) if isinstance(move, Remove) else None

    def written(self, position: Columns, move: AnyMove) -> object:
        if isinstance(move, Remove):
            return {"remove": list(move.entries)}
        assert isinstance(move, Move)
        return {"move": position.columns[move.source][-1], "to": move.target + 1}

    def corrected(self, k: int) -> str:
        return say("Corrected the reserve.") if k == COLUMNS else super().corrected(k)

    def describe(self, position: Columns, move: AnyMove) -> str:
        if isinstance(move, Remove):
            return face_up.described(move)
        if isinstance(move, TurnUp) and move.column == len(position.columns):
            return say("The reserve has the {tile}.", tile=move.entry)
        assert isinstance(move, Move | TurnUp)
        return columns.described(position, move)

    def problems(self, position: Columns, rules: Rules = frozenset()) -> tuple[Problem, ...]:
        if (count := len(position.columns)) != COLUMNS:
            message = say("There are {count} columns, but the game has 5.", count=count)
            return (Problem("column-count", message),)
        found = (*face_up.tile_problems(position), *_height_problems(position))
        return found or tuple(_pair_problems(position))

    def status(self, position: Columns, rules: Rules = frozenset()) -> Status:
        if not position.contents:
            return "won"
        # Carrying a lone tile from column to column frees nothing.
        afters = (self.apply(position, move) for move in self.legal_moves(position))
        goes_on = any(
            sorted(after.columns) != sorted(position.columns) or after.reserve != position.reserve
            for after in afters
        )
        return "playing" if goes_on or self.chances(position) or self.problems(position) else "lost"


def pips(entry: str) -> int:
    return sum(tile_of(entry) or ())


def free_tiles(position: Columns) -> list[str]:
    entries = [*(column[-1] for column in position.columns if column), *(position.reserve or ())]
    return sorted(entry for entry in entries if tile_of(entry))


def _why_not_remove(position: Columns, entries: tuple[str, ...]) -> str | None:
    free = free_tiles(position)
    for column in position.columns:
        if covered := [e for e in column if e in entries and tile_of(e) and e not in free]:
            return say(
                "The {tile} is not free: the {other} must go first.",
                tile=covered[0],
                other=column[-1],
            )
    if len(set(entries) & set(free)) != 2 or len(entries) != 2:
        return say("Take two free tiles: the last of a column, or any of the reserve.")
    if (total := sum(map(pips, entries))) != PAIR_PIPS:
        return say("Those two have {pips} pips, but a pair needs 12.", pips=total)
    return None


def _height_problems(position: Columns) -> Iterator[Problem]:
    for k, column in enumerate(position.columns):
        if extra := tuple((k, n) for n in range(HEIGHT, len(column))):
            message = say(
                "Column {column} has more than the five tiles that are dealt.", column=k + 1
            )
            yield Problem("too-high", message, extra)
    if extra := tuple((COLUMNS, n) for n in range(RESERVE, len(position.reserve or ()))):
        yield Problem("too-high", say("The reserve has more than its three tiles."), extra)


def _pair_problems(position: Columns) -> Iterator[Problem]:
    """Tiles leave in pairs, so those that stay must make pairs too."""
    contents = position.contents
    known = {place: pips(entry) for place, entry in contents.items() if tile_of(entry)}
    counts, half = Counter(known.values()), PAIR_PIPS // 2
    spare = counts - Counter({PAIR_PIPS - n: count for n, count in counts.items()})
    spare += Counter({half: counts[half] % 2})
    if len(contents) % 2 or spare.total() > len(contents) - len(known):
        message = say("These tiles do not make pairs of 12 pips, so one is missing or misread.")
        yield Problem("no-partner", message, tuple(at for at, n in known.items() if n in spare))
        return
    # Until a column has been emptied, each pair takes at most one tile from any column.
    heights = [len(column) for column in position.columns]
    if 1 < min(heights) < HEIGHT - (len(ALL_TILES) - len(contents)) // 2:
        k = heights.index(min(heights))
        message = say(
            "Column {column} has lost two tiles at once, but only one is free.", column=k + 1
        )
        yield Problem("too-low", message, ((k, heights[k] - 1),))
