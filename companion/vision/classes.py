"""What the nets can say of a place, and where each answer is in their output."""

MANY = 7
"""Classes 0 to 6 are a half with so many pips; this is one with more."""
MOST_PIPS = 12
BACK = 8
COVERED = 9
"""A half with a die on it."""
LONE_DIE = 10
"""A die that stands on the table."""
TABLE = 11
"""Bare table, or anything else that is no piece."""
ASKEW = 12
"""On a tile, but not squarely on one of its halves."""
HAND = 13
CLASSES = 14

SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))
"""Where a half's partner may lie, in the half's own patch."""

# The reader, asked about a cell.
KIND, DIE_HERE, PARTNER, CELL_FIT = slice(0, 14), slice(14, 20), slice(20, 24), slice(24, 30)
# The reader, asked about a die's top face: class 0 is no die.
DIE_FACE, DIE_FIT = slice(30, 37), slice(37, 43)
# The reader, asked about a cell again: which of 7 to 12 a half of MANY has, and whether a die, a
# hand or glare keeps the cell from view.
HIGH_PIPS, OBSCURED = slice(43, 49), 49
READER_OUTPUTS = 50
FIT_GAIN = 8
"""A fit is the true patch relative to the one asked about, less the identity, times this."""

# The finder's maps. Each shape is an offset (2), a size, a turn (2), a squash (2) and a drop (2).
HALF_HEAT, DIE_HEAT, HAND_MAP, LEVEL = range(4)
HALF_SHAPE, DIE_SHAPE = slice(4, 13), slice(13, 22)
FINDER_OUTPUTS = 22
