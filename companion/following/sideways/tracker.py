"""The moves of sideways columns: pairs leave, and a free tile is carried to another column."""

from collections.abc import Iterator
from itertools import permutations

from companion.following.flat.steps import RARE_SLIP, Step, Steps, against_the_rules
from companion.following.flat.tracker import FlatTracker
from companion.rules import Move, Position, as_columns, say

_POINTLESS = 3.0
"""The cost of carrying a column's only tile, which frees nothing."""


class _SidewaysSteps(Steps):
    sizes = (2,)

    def legal(self, position: Position) -> Iterator[Step]:
        columns = as_columns(position).columns
        for move in self.game.legal_moves(position, self.record.rules):
            is_pointless = isinstance(move, Move) and len(columns[move.source]) == 1
            yield Step((move,), _POINTLESS * is_pointless)

    def slips(self, position: Position, missing: tuple[str, ...]) -> Iterator[Step]:
        yield from super().slips(position, missing)
        columns = as_columns(position)
        for move in map(Move._make, permutations(range(len(columns.piles)), 2)):
            pile = columns.piles[move.source]
            if move.target == len(columns.columns) or not (moved := set(missing) & set(pile)):
                continue
            reason = self.game.why_not(position, move, self.record.rules)
            if move.source == len(columns.columns):
                rest = columns.with_pile(move.source, tuple(e for e in pile if e != min(moved)))
                grown = (*columns.columns[move.target], min(moved))
                yield against_the_rules(rest.with_pile(move.target, grown), reason)
            elif reason:
                yield against_the_rules(move, reason)

    def cost_of_removing(self, position: Position, entries: tuple[str, ...]) -> float:
        covered = {entry for column in as_columns(position).columns for entry in column[:-1]}
        is_covered = covered.intersection(entries)
        return RARE_SLIP if is_covered else super().cost_of_removing(position, entries)


class SidewaysTracker(FlatTracker):
    invitation = say("Deal the columns and the reserve face up, in full view.")
    steps = _SidewaysSteps
