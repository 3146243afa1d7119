"""The likeliest tiles in detected columns. As in the square, a broken rule only has a cost."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from companion.reading.columns.evidence import DetectedColumns, Slot
from companion.rules import ALL_TILES, FACE_DOWN, Solitaire, Tile, low_first, tile_name, tile_of

# Each of these is a cost: minus the natural logarithm of the chance that a table breaks the rule.
TILE_TWICE = 6.0
"""A tile is there twice, as when two sets have been mixed."""
NO_FIT = 5.0
"""A tile lies on one that it may not go onto: the commonest slip in play."""
STRAY_BACK = 7.0
"""A face-down tile lies on a face-up one, which no slip in play leads to."""
NOT_TURNED_UP = 5.5
"""A free tile is face down. This is more than a back costs as the 0-0, which it may look like."""
MISCOUNT = 5.0
"""The set is not whole. Each further missing tile adds 1, up to four."""
_WINDOW = 14.0
"""Readings that cost this much more than the best are dropped: one in a million."""
_BEAM, _MOST_TILES = 80, 8
"""So many readings are kept at each step, and so many tiles are tried in each slot."""


@dataclass(frozen=True)
class ColumnsGuess:
    cost: float
    columns: tuple[tuple[str, ...], ...]


def entries_for(slot: Slot) -> list[tuple[float, str]]:
    """The likeliest things to lie in a slot, with their costs."""
    likeliest = np.argsort(slot.faces, axis=None)[:_MOST_TILES].tolist()
    faces = ((float(slot.faces.flat[k]), tile_name(divmod(k, 7))) for k in likeliest)
    return sorted([*faces, (slot.back, FACE_DOWN)])


def _against_rules(
    game: Solitaire, pile: tuple[str, ...], entry: str, used: frozenset[Tile]
) -> float:
    tile, below = tile_of(entry), tile_of(pile[-1]) if pile else None
    if tile is None:
        return STRAY_BACK * (below is not None)
    no_fit = below is not None and not game.goes_onto(tile, below)
    return TILE_TWICE * (low_first(tile) in used) + NO_FIT * no_fit


_Path = tuple[float, tuple[tuple[str, ...], ...], frozenset[Tile]]


def _pruned(paths: list[_Path]) -> list[_Path]:
    paths.sort(key=lambda path: path[0])
    return [path for path in paths[:_BEAM] if path[0] <= paths[0][0] + _WINDOW]


def _through(slots: tuple[Slot, ...], paths: list[_Path], game: Solitaire) -> Iterator[_Path]:
    """Every good way for the paths to go down one more column, and end."""
    paths = [(cost, (*piles, ()), used) for cost, piles, used in paths]
    for depth in range(len(slots) + 1):
        rest = sum(slot.empty - slot.least for slot in slots[depth:])
        for cost, piles, used in paths:
            yield cost + rest + NOT_TURNED_UP * (piles[-1][-1:] == (FACE_DOWN,)), piles, used
        if depth == len(slots):
            return
        least, entries = slots[depth].least, entries_for(slots[depth])
        grown = []
        for cost, piles, used in paths:
            for own, entry in entries:
                if cost + own - entries[0][0] > paths[0][0] + _WINDOW:
                    break
                total = cost + own - least + _against_rules(game, piles[-1], entry, used)
                tile = tile_of(entry)
                now_used = used | {low_first(tile)} if tile else used
                grown.append((total, (*piles[:-1], (*piles[-1], entry)), now_used))
        paths = _pruned(grown)


def column_guesses(detected: DetectedColumns, game: Solitaire) -> list[ColumnsGuess]:
    """The ways to read the columns as this game, the best first."""
    paths: list[_Path] = [(0.0, (), frozenset())]
    for column in detected.columns:
        paths = _pruned(list(_through(column.slots, paths, game)))

    def miscount(columns: tuple[tuple[str, ...], ...]) -> float:
        off = 0 if detected.stacked else abs(sum(map(len, columns)) - len(ALL_TILES))
        return MISCOUNT * min(off, 1) + max(0, min(off, 4) - 1)

    found = (ColumnsGuess(cost + miscount(piles), piles) for cost, piles, _ in paths)
    return sorted(found, key=lambda guess: guess.cost)
