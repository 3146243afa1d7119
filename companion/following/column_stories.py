"""What may have happened to a solitaire between two views: nothing, a move, or a short run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import NamedTuple

from companion.following.column_fit import ColumnFit, Fit, Piles
from companion.rules import (
    FACE_DOWN,
    UNKNOWN,
    Columns,
    Move,
    Rules,
    low_first,
    solitaire,
    tile_name,
    tile_of,
)

_FIRST_MOVE, _FURTHER_MOVE, _ILLEGAL, _TAKE_BACK = 2.0, 4.5, 3.0, 3.0
_LONGEST_RUN, _BEAM, _FINALISTS = 3, 10, 8
_MISREAD = 5.0
_EXPLAINED = 3.0
"""A misfit below this leaves nothing for a longer run to explain."""


@dataclass(frozen=True)
class Story:
    """`positions` begins with the game before the moves, as this story has it."""

    cost: float
    fit: Fit
    positions: tuple[Columns, ...]
    moves: tuple[Move, ...] = ()
    objection: str | None = None
    taken_back: int = 0

    @property
    def end(self) -> Columns:
        return self.positions[-1]


def _named(position: Columns) -> Piles:
    """Give each unknown face-up tile a name, by which it is known wherever it goes."""
    return tuple(
        tuple(f"?{k}.{n}" if entry == UNKNOWN else entry for n, entry in enumerate(column))
        for k, column in enumerate(position.columns)
    )


def _shifted(piles: Piles, move: Move) -> Piles:
    moved = list(piles)
    *rest, tile = piles[move.source]
    if rest and rest[-1] == FACE_DOWN:
        rest[-1] = f"?{move.source}.{len(rest) - 1}"
    moved[move.source], moved[move.target] = tuple(rest), (*piles[move.target], tile)
    return tuple(moved)


def _objection(position: Columns, move: Move, rules: Rules) -> str | None:
    """Against a move. A tile that nobody saw is given the benefit of the doubt."""
    free = (column[-1] for k in move if (column := position.columns[k]))
    return (
        None
        if any(tile_of(entry) is None for entry in free)
        else solitaire.why_not_move(position, move, rules)
    )


class _Run(NamedTuple):
    cost: float
    fit: Fit
    way: tuple[Piles, ...]
    moves: tuple[Move, ...]


def _runs(start: Columns, fitter: ColumnFit, rules: Rules) -> list[_Run]:
    first = _named(start)
    fit = fitter.fit(first)
    found = {first: _Run(fit.cost, fit, (first,), ())}
    frontier = [found[first]]
    for length in range(_LONGEST_RUN):
        grown = []
        for _, _, way, moves in frontier:
            reached = replace(start, columns=way[-1])
            for move in map(Move._make, permutations(range(len(first)), 2)):
                if not way[-1][move.source] or (piles := _shifted(way[-1], move)) in found:
                    continue
                illegal = _objection(reached, move, rules) is not None
                if illegal and length:
                    continue
                fit = fitter.fit(piles)
                cost = fit.cost + _FIRST_MOVE + _FURTHER_MOVE * length + _ILLEGAL * illegal
                found[piles] = _Run(cost, fit, (*way, piles), (*moves, move))
                grown += [found[piles]] * (not illegal)
        frontier = sorted(grown, key=lambda run: run.cost)[:_BEAM]
        if sum(min(found.values(), key=lambda run: run.cost).fit.misfits) < _EXPLAINED:
            break
    return sorted(found.values(), key=lambda run: run.cost)[:_FINALISTS]


def _namings(piles: Piles, fit: Fit, fitter: ColumnFit) -> Iterator[tuple[float, dict[str, str]]]:
    """The likeliest values of the unknown tiles in view, and that with each one's runner-up."""
    options = {}
    for lane, k in enumerate(fit.numbers):
        for depth, entry in enumerate(piles[k]):
            if entry.startswith("?") and (slot := fitter.slot(lane, piles[k], depth)) is not None:
                options[entry] = fitter.turned_up(lane, slot)
    best = {name: values[0][1] for name, values in options.items()}
    yield 0.0, best
    for name, values in options.items():
        for cost, value in values[1:2]:
            yield cost - values[0][0], best | {name: value}


def _position(game: str, piles: Piles, names: dict[str, str]) -> Columns:
    def entry(name: str) -> str:
        return names.get(name, UNKNOWN) if name.startswith("?") else name

    return Columns(game, tuple(tuple(map(entry, pile)) for pile in piles))


def stories(history: Sequence[Columns], fitter: ColumnFit, rules: Rules) -> list[Story]:
    """The likeliest first, and each with another end. The history ends with the game as known."""
    start, found = history[-1], []
    for cost, fit, way, moves in _runs(start, fitter, rules):
        for extra, names in _namings(way[-1], fit, fitter):
            positions = tuple(_position(start.game, piles, names) for piles in way)
            objections = (
                _objection(p, move, rules) for p, move in zip(positions, moves, strict=False)
            )
            objection = next(filter(None, objections), None)
            if objection is None or len(moves) == 1:
                found.append(Story(cost + extra, fit, positions, moves, objection))
    for back, earlier in enumerate(history[-2:-5:-1], 1):
        fit = fitter.fit(_named(earlier))
        found.append(Story(fit.cost + _TAKE_BACK * back, fit, (earlier,), taken_back=back))
    by_end: dict[Columns, Story] = {}
    for story in sorted(found, key=lambda story: story.cost):
        by_end.setdefault(story.end, story)
    return list(by_end.values())


def misread(story: Story, fitter: ColumnFit) -> dict[str, str]:
    """The tiles that the picture clearly shows to be others than the story has them.

    A stack's new top could also have come by unseen moves, so there only one half may differ.
    """
    stacked, either_way, names = fitter.detected.stacked, story.end.game != "patience", {}
    for k, depth, slot in fitter.tiles_in_view(story.end, story.fit):
        if old := tile_of(entry := story.end.columns[k][depth]):
            new = divmod(int(slot.faces.argmin()), 7)
            clear = slot.faces[new] < 0.1 and slot.cost(entry, either_way) > _MISREAD
            if clear and (not stacked or set(old) & set(new)):
                names[entry] = tile_name(low_first(new) if either_way else new)
    return names if len(names) <= (not story.moves if stacked else 3) else {}


def renamed(position: Columns, names: dict[str, str]) -> Columns:
    columns = (tuple(names.get(entry, entry) for entry in column) for column in position.columns)
    return replace(position, columns=tuple(columns))
