"""The double-six set."""

Tile = tuple[int, int]
Cell = tuple[int, int]
"""Row and column, from 0."""

ALL_TILES: tuple[Tile, ...] = tuple((low, high) for low in range(7) for high in range(low, 7))

FACE_DOWN = "#"
UNKNOWN = "?"
"""A face-up tile that has not been told or seen."""

_BY_NAME = {f"{first}-{second}": (first, second) for first in range(7) for second in range(7)}


def tile_name(tile: Tile) -> str:
    """
    >>> tile_name((4, 3))
    '4-3'
    """
    return f"{tile[0]}-{tile[1]}"


def tile_of(entry: str) -> Tile | None:
    """The tile that a column's entry names, as it lies. None for "#" and "?".

    >>> tile_of("4-3"), tile_of("#")
    ((4, 3), None)
    """
    return _BY_NAME.get(entry)


def low_first(tile: Tile) -> Tile:
    """The tile as ALL_TILES has it, whichever way it lies."""
    return tile if tile[0] <= tile[1] else (tile[1], tile[0])


def neighbours(cell: Cell) -> tuple[Cell, ...]:
    row, column = cell
    return (row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)
