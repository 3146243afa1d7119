"""Positions written briefly, for the tests of games over time."""

from companion.rules import Columns, Drawn, Laid, Square, tile_of

FULL = [
    "6-1 0,0 0,1", "3-5 0,2 0,3", "6-6 0,4 1,4", "1-1 1,0 1,1", "5-2 1,2 1,3", "4-3 2,0 2,1",
    "4-4 2,3 2,4", "4-6 3,0 4,0", "2-3 3,1 4,1", "4-5 3,2 4,2", "4-1 3,3 4,3", "2-0 3,4 4,4:3",
]  # fmt: skip
"""With a die of 3 on (2, 2), a legal square."""


def square(die, *tiles, at=(0, 0), drawn=None, sets=1):
    """A die (None for none), and tiles like "2-0 3,4 4,4:3", whose blank counts 3."""
    cells, laid = {} if die is None else {at: die}, []
    for text in tiles:
        name, *halves = text.split()
        places = []
        for pips, half in zip(tile_of(name), halves, strict=True):
            place, _, value = half.partition(":")
            places.append(tuple(map(int, place.split(","))))
            cells[places[-1]] = int(value or pips)
        laid.append(Laid(tile_of(name), tuple(places)))
    return Square.from_cells(cells, laid, drawn and Drawn(drawn, drawn), sets)


def full(**changes):
    """FULL, with tiles replaced by their index: full(t0="6-2 0,0 0,1")."""
    return square(3, *(changes.get(f"t{n}", tile) for n, tile in enumerate(FULL)), at=(2, 2))


def turned(position, quarters=1):
    for _ in range(quarters):
        cells = {(-column, row): value for (row, column), value in position.cells.items()}
        tiles = [Laid(t.tile, tuple((-c, r) for r, c in t.at)) for t in position.tiles]
        position = Square.from_cells(cells, tiles, position.drawn, position.sets)
    return position


def columns(game, text):
    """Columns parted by "|"; a number stands for so many backs."""

    def entries(words):
        return tuple(e for word in words for e in (["#"] * int(word) if word.isdigit() else [word]))

    return Columns(game, tuple(entries(column.split()) for column in text.split("|")))
