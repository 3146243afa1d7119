"""The fewest solitaire moves that lead from a known position to what a photo shows."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, count, permutations

from companion.rules import FACE_DOWN, UNKNOWN, Columns, Move, Rules, low_first, solitaire, tile_of

MOST_MOVES = 12
MOST_MOVES_BY_TOPS = 3
"""Seven tops can be reached in too many ways for a longer guess to be worth anything."""
_MOST_TRIED = 6000
_EVERY_MOVE = [Move(*pair) for pair in permutations(range(7), 2)]

Naming = tuple[int, str]
"""A column, and the tile that was turned up there."""


@dataclass(frozen=True)
class Route:
    """`broken` is why one of its moves is illegal."""

    end: Columns
    steps: tuple[tuple[Move, tuple[Naming, ...]], ...] = ()
    broken: str | None = None


class Search:
    """A* over moves. With `tops`, the photo shows only the free tile of each column."""

    def __init__(self, known: Columns, seen: Columns, tops: bool, rules: Rules) -> None:
        self._known, self._seen, self._tops, self._rules = known, seen.columns, tops, rules
        hidden = solitaire.unseen(known)
        self._new = {
            entry
            for column in seen.columns
            for entry in (column[-1:] if tops else column)
            if (tile := tile_of(entry)) and low_first(tile) in hidden
        }

    def routes(self, *, one_illegal: bool = False) -> list[Route]:
        """Every shortest route, each to a different position."""
        most = MOST_MOVES_BY_TOPS if self._tops else MOST_MOVES
        ticket = count()
        queue = [(self.distance(self._known), 0, next(ticket), Route(self._known))]
        visited, found = {self._known}, list[Route]()
        tried = 0 if self._tops or self._has_same_tiles() else _MOST_TRIED
        while queue and tried < _MOST_TRIED:
            least, _, _, route = heapq.heappop(queue)
            if least > most or (found and least > len(found[0].steps)):
                break
            if least == len(route.steps) and self._matches(route.end):
                found.append(route)
                if not self._tops:
                    break
                continue
            for onward in self._onward(route, one_illegal):
                tried += 1
                least = len(onward.steps) + self.distance(onward.end)
                if onward.end not in visited and least <= most:
                    visited.add(onward.end)
                    heapq.heappush(queue, (least, -len(onward.steps), next(ticket), onward))
        return found

    def distance(self, position: Columns) -> int:
        """No fewer moves than this are needed."""
        pairs = zip(position.columns, self._seen, strict=True)
        if self._tops:
            return (sum(not self._same_top(column, seen) for column, seen in pairs) + 1) // 2
        return sum(len(column) - self._staying(column, seen) for column, seen in pairs)

    def _has_same_tiles(self) -> bool:
        """No move changes their number, or turns one face down."""
        known, seen = ([*chain(*columns)] for columns in (self._known.columns, self._seen))
        lost = set(known) - {*seen, FACE_DOWN, UNKNOWN}
        return len(known) == len(seen) and len(lost) <= seen.count(UNKNOWN)

    def _same(self, entry: str, seen: str) -> bool:
        if entry == seen or (seen == UNKNOWN and entry != FACE_DOWN):
            return True
        return entry == UNKNOWN and seen in self._new

    def _same_top(self, column: tuple[str, ...], seen: tuple[str, ...]) -> bool:
        return self._same(column[-1], seen[-1]) if column and seen else column == seen

    def _staying(self, column: tuple[str, ...], seen: tuple[str, ...]) -> int:
        for n, (entry, shown) in enumerate(zip(column, seen, strict=False)):
            if not self._same(entry, shown):
                return n + (entry == FACE_DOWN and shown in self._new)
        return min(len(column), len(seen))

    def _matches(self, position: Columns) -> bool:
        return self._tops or all(
            len(column) == len(seen) and all(map(self._same, column, seen))
            for column, seen in zip(position.columns, self._seen, strict=True)
        )

    def _onward(self, route: Route, one_illegal: bool) -> Iterator[Route]:
        may_break = one_illegal and not route.broken
        columns = route.end.columns
        waiting = solitaire.waiting_columns(route.end)
        legal = set(solitaire.legal_moves(route.end, self._rules))
        for move in _EVERY_MOVE:
            if not columns[move.source]:
                continue
            unknown = [column for column in move if column in waiting]
            if not unknown and move not in legal and not may_break:
                continue
            for position, names in self._named(route.end, unknown):
                broken = solitaire.why_not_move(position, move, self._rules)
                if not broken or may_break:
                    steps = (*route.steps, (move, names))
                    yield Route(solitaire.shift(position, move), steps, route.broken or broken)
            if self._tops and unknown == [move.target]:
                # A tile was turned up and covered again between two photos.
                steps = (*route.steps, (move, ()))
                yield Route(solitaire.shift(route.end, move), steps, route.broken)

    def _named(
        self, position: Columns, unknown: list[int]
    ) -> Iterator[tuple[Columns, tuple[Naming, ...]]]:
        """Each way for the free tiles of these columns to be tiles that are new in the photo."""
        placed = {entry for column in position.columns for entry in column} if unknown else set()
        for entries in permutations(sorted(self._new - placed), len(unknown)):
            names = tuple(zip(unknown, entries, strict=True))
            yield with_names(position, names), names


def with_names(position: Columns, names: tuple[Naming, ...]) -> Columns:
    columns = list(position.columns)
    for k, entry in names:
        columns[k] = (*columns[k][:-1], entry)
    return replace(position, columns=tuple(columns))
