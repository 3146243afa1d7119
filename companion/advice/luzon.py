"""Luzon's hint. Nothing is hidden, so it is the whole solution, or a proof that there is none."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from companion.advice import plan_wording
from companion.advice.results import ColumnsHint
from companion.rules import (
    Columns,
    CompanionError,
    Move,
    Remove,
    Rules,
    game_of,
    problems,
    say,
    tile_of,
)
from companion.rules.games.luzon import PAIR_PIPS

_State = tuple[tuple[bytes, ...], bytes]
"""A state is the pips of each column's tiles and of the reserve's. Order among them is ignored."""


def _pips(entries: Iterable[str]) -> bytes:
    return bytes(sum(tile_of(entry) or ()) for entry in entries)


def _state(position: Columns) -> _State:
    reserve = bytes(sorted(_pips(position.reserve or ())))
    return tuple(sorted(map(_pips, position.columns))), reserve


def _children(state: _State) -> Iterator[_State]:
    """Yield the states one move on, removals first. No move can be undone, so none comes twice."""
    columns, reserve = state
    piles, count = [*columns, *(bytes([pips]) for pips in reserve)], len(columns)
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


def _check(position: Columns, rules: Rules) -> None:
    if found := problems(position, rules):
        raise CompanionError("bad-position", found[0].message)
    entries = position.contents.values()
    if not all(map(tile_of, entries)):
        raise CompanionError("needs-tile", say("First say what each tile marked ? is."))


def luzon_hint(position: Columns, rules: Rules, think: float, gone: object = ()) -> ColumnsHint:
    """Solve a position. That is always quick, so `think` is not needed."""
    _check(position, rules)
    states = _solution(_state(position), set())
    if states is None:
        return ColumnsHint("lost", 0.0, say("The game is lost: no moves can remove every tile."))
    if not states:
        return ColumnsHint("won", 1.0, say("The game is won."))
    game, moves, steps, written = game_of(position), [], [], []
    for state in states:
        legal = game.legal_moves(position, rules)
        move = next(each for each in legal if _state(game.apply(position, each)) == state)
        step, as_json = _told(position, move)
        moves.append(move)
        steps.append(step)
        written.append(as_json)
        position = game.apply(position, move)
    message = plan_wording.winning(len(moves))
    return ColumnsHint("playing", 1.0, message, tuple(moves), tuple(steps), tuple(written))


def _told(position: Columns, move: Move | Remove) -> tuple[str, dict[str, object]]:
    """Return a move as a sentence and as JSON."""
    if isinstance(move, Remove):
        tile, other = move.entries
        sentence = say("Remove the {tile} and the {other}.", tile=tile, other=other)
        return sentence, {"remove": [tile, other]}
    as_json = {"move": position.columns[move.source][-1], "to": move.target + 1}
    return plan_wording.step(position, move), as_json
