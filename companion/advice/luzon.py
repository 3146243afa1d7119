"""Luzon's hint. Nothing is hidden, so it is the whole solution, or a proof that there is none."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from companion.advice import face_up
from companion.advice.results import ColumnsHint
from companion.rules import Columns, Rules, game_of
from companion.rules.games.luzon import PAIR_PIPS, pips

_State = tuple[tuple[bytes, ...], bytes]
"""A state is the pips of each column's tiles and of the reserve's. Order among them is ignored."""


def _pips(entries: Iterable[str]) -> bytes:
    return bytes(map(pips, entries))


def _state(position: Columns) -> _State:
    reserve = bytes(sorted(_pips(position.reserve or ())))
    return tuple(sorted(map(_pips, position.columns))), reserve


def _children(state: _State) -> Iterator[_State]:
    """Yield the states one move on, removals first. No move can be undone, so none comes twice."""
    columns, reserve = state
    piles, count = [*columns, *(bytes([each]) for each in reserve)], len(columns)
    free = [k for k, pile in enumerate(piles) if pile]
    for one, other in combinations(free, 2):
        if piles[one][-1] + piles[other][-1] == PAIR_PIPS:
            after = piles.copy()
            after[one], after[other] = piles[one][:-1], piles[other][:-1]
            yield tuple(sorted(after[:count])), b"".join(after[count:])
    if not columns[0]:
        for k, column in enumerate(columns):
            if len(column) > 1:
                others = (*columns[1:k], *columns[k + 1 :])
                yield tuple(sorted([column[-1:], column[:-1], *others])), reserve


def _solution(state: _State, tried: set[_State]) -> list[_State] | None:
    """Return the states on a way to the empty table, searching depth first."""
    if not (any(state[0]) or state[1]):
        return []
    tried.add(state)
    for child in _children(state):
        if child not in tried and (rest := _solution(child, tried)) is not None:
            return [child, *rest]
    return None


def luzon_hint(position: Columns, rules: Rules, think: float, gone: object = ()) -> ColumnsHint:
    """Solve a position. That is always quick, so `think` is not needed."""
    face_up.check(position, rules)
    states = _solution(_state(position), set())
    if not states:
        return face_up.LOST if states is None else face_up.WON
    game, moves, now = game_of(position), [], position
    for state in states:
        moves.append(next(m for m in game.legal_moves(now) if _state(game.apply(now, m)) == state))
        now = game.apply(now, moves[-1])
    return face_up.winning(position, moves)
