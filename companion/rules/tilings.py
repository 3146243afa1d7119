"""Which tiles could lie under a grid of which only the values are known."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

from companion.rules.options import Rules
from companion.rules.positions import SIDE, Laid, Placement, Square
from companion.rules.tiles import Cell, Tile, low_first, neighbours


@lru_cache(maxsize=256)
def box_cells(corner: Cell) -> frozenset[Cell]:
    """The cells of the 5×5 box that has this top left cell."""
    top, left = corner
    return frozenset(product(range(top, top + SIDE), range(left, left + SIDE)))


def fits_square(cells: Collection[Cell], middle: Cell | None = None) -> bool:
    """Whether the cells fit in 5×5, around `middle` if that is given."""
    if middle is not None:
        return all(max(abs(r - middle[0]), abs(c - middle[1])) <= SIDE // 2 for r, c in cells)
    return all(max(axis) - min(axis) < SIDE for axis in zip(*cells, strict=True))


def joined_groups(cells: Collection[Cell]) -> list[set[Cell]]:
    """The cells, split into groups that share edges."""
    groups, left = [], set(cells)
    while left:
        group = [min(left)]
        left.remove(group[0])
        for cell in group:
            touching = left.intersection(neighbours(cell))
            left -= touching
            group.extend(touching)
        groups.append(set(group))
    return groups


def pairings(cells: frozenset[Cell]) -> Iterator[tuple[Placement, ...]]:
    """Every way to cover the cells exactly with tiles."""
    if not cells:
        yield ()
    elif 2 * sum((row + column) % 2 for row, column in cells) == len(cells):
        first = row, column = min(cells)
        for second in cells.intersection([(row, column + 1), (row + 1, column)]):
            for rest in pairings(cells - {first, second}):
                yield ((first, second), *rest)


def unmatched(
    cells: Mapping[Cell, int], tiles: Sequence[Laid], start: Cell, rules: Rules
) -> list[Laid]:
    """The tiles that no order of play could have laid under `match`.

    A cell without a value gets the benefit of the doubt.
    """

    def matches(laid: Laid) -> bool:
        for pips, cell in zip(laid.tile, laid.at, strict=True):
            had_value = pips or "roll-after" not in rules
            for other in reached.intersection(neighbours(cell)):
                values = {cells.get(cell), cells.get(other)}
                if other == start or (had_value and (len(values) == 1 or 0 in values)):
                    return True
        return False

    reached, waiting = {start}, list(tiles)
    while ready := [laid for laid in waiting if matches(laid)]:
        reached.update(cell for laid in ready for cell in laid.at)
        waiting = [laid for laid in waiting if laid not in ready]
    return waiting


def _share_out(square: Square, pairs: Sequence[Placement]) -> tuple[Laid, ...] | None:
    """Give each pair of cells a tile from the sets, by bipartite matching. Any may be a blank."""
    values = [tuple(square.grid[row][column] or 0 for row, column in at) for at in pairs]
    drawn = low_first(square.drawn.tile) if square.drawn else None
    holders: dict[tuple[Tile, int], int] = {}
    chosen: dict[int, Tile] = {}

    def claim(pair: int, tried: set[tuple[Tile, int]]) -> bool:
        first, second = values[pair]
        for tile in ((first, second), (0, second), (first, 0), (0, 0)):
            for copy in range(low_first(tile) == drawn, square.sets):
                piece = low_first(tile), copy
                if piece in tried:
                    continue
                tried.add(piece)
                if piece not in holders or claim(holders[piece], tried):
                    holders[piece], chosen[pair] = pair, tile
                    return True
        return False

    if all(claim(pair, set()) for pair in range(len(pairs))):
        return tuple(Laid(chosen[pair], at) for pair, at in enumerate(pairs))
    return None


@lru_cache(maxsize=64)
def possible_squares(square: Square, rules: Rules = frozenset()) -> tuple[Square, ...]:
    """The square with its tiles: as given, or one guess for each cell that could be the die."""
    if square.tiles is not None:
        return (square,)
    cells = square.cells
    if not fits_square(cells):
        return ()
    found = []
    for start in cells:
        if "centre" in rules and not fits_square(cells, start):
            continue
        for pairs in pairings(frozenset(cells) - {start}):
            # Which halves are blanks is a guess, so `roll-after` cannot be held against them.
            plain = [Laid((1, 1), at) for at in pairs]
            if "match" in rules and unmatched(cells, plain, start, frozenset()):
                continue
            if (tiles := _share_out(square, pairs)) is not None:
                found.append(replace(square, tiles=tiles))
                break
    return tuple(found)
