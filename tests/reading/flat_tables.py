"""Pieces of Luzon and Castle Rock, laid so that a tile keeps its place from picture to picture."""

import numpy as np

from companion.rules import ALL_TILES, tile_name, tile_of
from models.scenes.layouts import Tile
from tests.rules.games import luzon

DEAL = luzon(
    "1-3 0-2 2-5 3-5 1-1 | 6-6 1-6 0-3 1-5 0-6 | 2-6 3-4 4-5 0-1 5-5 | 2-4 4-6 0-4 5-6 3-3 |"
    " 0-5 0-0 4-4 2-2 1-4",
    "1-2 2-3 3-6",
)
HALFWAY = luzon("1-3 0-2 2-5 | 6-6 1-6 0-3 1-5 | | 2-4 4-6 4-4 | 0-5 0-0", "2-3 3-6")
_HEAP = (0, 2.6 + 0.3j, 1.2 + 1.9j, 5 + 0.4j, 3.8 + 2.3j, -1.6 + 1.8j)


def sideways_pieces(position):
    *columns, reserve = position.piles
    pieces = [
        Tile(complex(2.3 * k, -1.05 * n), 0, tile_of(entry))
        for k, column in enumerate(columns)
        for n, entry in enumerate(column)
    ]
    return pieces + [
        Tile(complex(13, -0.4 - 1.4 * DEAL.reserve.index(entry)), 0.03, tile_of(entry))
        for entry in reserve
    ]


def row_pieces(text, at=0j):
    """A dot leaves a gap, and "#" is a back."""
    entries = enumerate(text.split())
    return [Tile(at + 1.06 * n, np.pi / 2, tile_of(e)) for n, e in entries if e != "."]


def heap(text, at):
    return [Tile(at + _HEAP[n], 0.5 + 0.9 * n, tile_of(e)) for n, e in enumerate(text.split())]


def whole_set():
    return [tile_name(ALL_TILES[k]) for k in np.random.default_rng(0).permutation(len(ALL_TILES))]
