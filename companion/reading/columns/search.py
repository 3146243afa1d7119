"""The likeliest tiles in a detected's lanes. As in the square, a broken rule only has a cost."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from companion.reading.columns.evidence import DetectedColumns, Slot
from companion.rules import ALL_TILES, FACE_DOWN, Tile, low_first, tile_name, tile_of
from companion.rules.solitaire import goes_onto

TILE_TWICE, NO_FIT, STRAY_BACK, NOT_TURNED_UP, MISCOUNT = 6.0, 5.0, 7.0, 5.5, 5.0
_WINDOW, _BEAM, _MOST_TILES = 14.0, 80, 8


@dataclass(frozen=True)
class ColumnsGuess:
    cost: float
    columns: tuple[tuple[str, ...], ...]


def entries_for(slot: Slot) -> list[tuple[float, str]]:
    """The likeliest things to lie in a slot, with their costs."""
    likeliest = np.argsort(slot.faces, axis=None)[:_MOST_TILES].tolist()
    faces = ((float(slot.faces.flat[k]), tile_name(divmod(k, 7))) for k in likeliest)
    return sorted([*faces, (slot.back, FACE_DOWN)])


def _against_rules(game: str, lane: tuple[str, ...], entry: str, used: frozenset[Tile]) -> float:
    tile, below = tile_of(entry), tile_of(lane[-1]) if lane else None
    if tile is None:
        return STRAY_BACK * (below is not None)
    no_fit = below is not None and not goes_onto(game, tile, below)
    return TILE_TWICE * (low_first(tile) in used) + NO_FIT * no_fit


_Path = tuple[float, tuple[tuple[str, ...], ...], frozenset[Tile]]


def _pruned(paths: list[_Path]) -> list[_Path]:
    paths.sort(key=lambda path: path[0])
    return [path for path in paths[:_BEAM] if path[0] <= paths[0][0] + _WINDOW]


def _through(slots: tuple[Slot, ...], paths: list[_Path], game: str) -> Iterator[_Path]:
    """Every good way for the paths to go down one more lane, and end."""
    paths = [(cost, (*lanes, ()), used) for cost, lanes, used in paths]
    for depth in range(len(slots) + 1):
        rest = sum(slot.empty - slot.least for slot in slots[depth:])
        for cost, lanes, used in paths:
            yield cost + rest + NOT_TURNED_UP * (lanes[-1][-1:] == (FACE_DOWN,)), lanes, used
        if depth == len(slots):
            return
        least, entries = slots[depth].least, entries_for(slots[depth])
        grown = []
        for cost, lanes, used in paths:
            for own, entry in entries:
                if cost + own - entries[0][0] > paths[0][0] + _WINDOW:
                    break
                total = cost + own - least + _against_rules(game, lanes[-1], entry, used)
                tile = tile_of(entry)
                now_used = used | {low_first(tile)} if tile else used
                grown.append((total, (*lanes[:-1], (*lanes[-1], entry)), now_used))
        paths = _pruned(grown)


def column_guesses(detected: DetectedColumns, game: str) -> list[ColumnsGuess]:
    """The best first."""
    paths: list[_Path] = [(0.0, (), frozenset())]
    for lane in detected.columns:
        paths = _pruned(list(_through(lane.slots, paths, game)))

    def miscount(columns: tuple[tuple[str, ...], ...]) -> float:
        off = 0 if detected.stacked else abs(sum(map(len, columns)) - len(ALL_TILES))
        return MISCOUNT * min(off, 1) + max(0, min(off, 4) - 1)

    found = (ColumnsGuess(cost + miscount(lanes), lanes) for cost, lanes, _ in paths)
    return sorted(found, key=lambda guess: guess.cost)
