"""Luzon: five face-up columns and a reserve, cleared in pairs of twelve pips."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations, permutations

from companion.rules.games import columns
from companion.rules.games.base import Game, Status
from companion.rules.messages import say
from companion.rules.moves import Move, Remove, TurnUp
from companion.rules.options import Rules
from companion.rules.positions import Columns, Problem
from companion.rules.tiles import UNKNOWN, tile_of

LuzonMove = Move | Remove | TurnUp
PAIR_PIPS = 12


class Luzon(Game[Columns, LuzonMove]):
    name, title, aliases = "luzon", say("Luzon"), ("ルソン",)
    layouts = ("columns",)
    listed = False

    def opening(self, sets: int = 1) -> Columns:
        return Columns(self.name, ((UNKNOWN,) * 5,) * 5, reserve=(UNKNOWN,) * 3)

    def chances(self, position: Columns, rules: Rules = frozenset()) -> Mapping[LuzonMove, float]:
        untold = [k for k, pile in enumerate(position.piles) if UNKNOWN in pile]
        return (
            dict(columns.turn_ups(position, untold[0], both_ways=False).items()) if untold else {}
        )

    def legal_moves(self, position: Columns, rules: Rules = frozenset()) -> tuple[LuzonMove, ...]:
        moves: list[LuzonMove] = [Remove(pair) for pair in combinations(_free(position), 2)]
        moves += map(Move._make, permutations(range(len(position.columns)), 2))
        return tuple(move for move in moves if not self.why_not(position, move))

    def why_not(self, position: Columns, move: LuzonMove, rules: Rules = frozenset()) -> str | None:
        if isinstance(move, TurnUp):
            return columns.why_not_turn_up(position, move)
        if isinstance(move, Move):
            if (reason := columns.why_not_carry(position, move)) or not position.columns[move[1]]:
                return reason
            return say("A tile may only move into an empty column.")
        if len(set(move.entries) & set(_free(position))) != 2 or len(move.entries) != 2:
            return say("Take two free tiles: the last of a column, or any of the reserve.")
        if (pips := sum(sum(tile_of(entry) or ()) for entry in move.entries)) != PAIR_PIPS:
            return say("Those two have {pips} pips, but a pair needs 12.", pips=pips)
        return None

    def apply(self, position: Columns, move: LuzonMove) -> Columns:
        if isinstance(move, TurnUp):
            return columns.turned_up(position, move)
        if isinstance(move, Move):
            return columns.shift(position, move)
        *left, reserve = (tuple(e for e in p if e not in move.entries) for p in position.piles)
        return replace(position, columns=tuple(left), reserve=reserve)

    def describe(self, position: Columns, move: LuzonMove) -> str:
        if isinstance(move, Remove):
            return say("Removed {tiles}.", tiles=", ".join(move.entries))
        return columns.described(position, move)

    def problems(self, position: Columns, rules: Rules = frozenset()) -> tuple[Problem, ...]:
        return tuple(columns.repeat_problems(position))

    def status(self, position: Columns, rules: Rules = frozenset()) -> Status:
        if not position.contents:
            return "won"
        # Carrying a lone tile from column to column frees nothing.
        afters = (self.apply(position, move) for move in self.legal_moves(position))
        goes_on = any(sorted(after.piles) != sorted(position.piles) for after in afters)
        return "playing" if goes_on or self.chances(position) else "lost"


def _free(position: Columns) -> list[str]:
    entries = [*(column[-1] for column in position.columns if column), *(position.reserve or ())]
    return sorted(entry for entry in entries if tile_of(entry))
