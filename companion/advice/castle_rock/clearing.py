"""Whether a whole row can be cleared, for thousands of rows at once.

The tiles between two places can be removed while those two stay, or they cannot, whatever lies
outside. So a row is parsed as a sentence is, from short spans to long ones. Each fact about a span
is held for all rows together, one bit a row.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from companion.advice.weights import Array

_any = np.bitwise_or.reduce


class Clearing:
    """`rows` has each row's tiles, and a tile has bit n set for the number n.

    A span is indexed by its two ends. Tiles count from 1, between two ends that match nothing.
    """

    def __init__(self, rows: Array) -> None:
        count, length = rows.shape
        # A word holds 64 rows, and the last is filled up with rows that have no numbers.
        tiles = np.zeros((length + 2, 1, count + -count % 64), np.uint8)
        tiles[1:-1, 0, :count] = rows.T
        bits = (1 << np.arange(7, dtype=np.uint8))[:, None]
        self._numbers = np.packbits(tiles & bits, axis=2).view(np.uint64)
        self._count, size = count, (length + 2, length + 2, self._numbers.shape[2])
        self._clear, self._three, self._before_three = np.zeros((3, *size), np.uint64)
        """All between the ends can go; or the ends can go with one tile between them; or the right
        end can go as the last of three, when all before those has gone."""
        self._clear[np.arange(length + 1), np.arange(1, length + 2)] = ~np.uint64(0)
        self._steps: list[tuple[Array, ...]] = []
        for left, middle, right in _spans(length + 2):
            self._join(left, middle, right)

    def _join(self, left: Array, middle: Array, right: Array) -> None:
        """Work out the spans of one length, from each way to part them at a middle tile."""
        shared = self._numbers[left] & self._numbers[right]
        first, second = self._clear[left, middle], self._clear[middle, right]
        alone = first & second & _any(shared, axis=2)
        with_ends = alone & _any(shared & self._numbers[middle], axis=2)
        then_three = first & self._three[middle, right]
        after_three = self._before_three[left, middle] & second
        self._three[left, right] = _any(with_ends, axis=1, keepdims=True)
        self._before_three[left, right] = _any(then_three, axis=1, keepdims=True)
        self._clear[left, right] = _any(alone | after_three, axis=1, keepdims=True)
        self._steps.append((left, middle, right, alone, with_ends, then_three, after_three))

    @property
    def cleared(self) -> int:
        """How many of the rows can be cleared."""
        return self._counted(self._clear[0, -1])

    def cleared_after(self, removals: Sequence[Sequence[int]]) -> list[int]:
        """Count the rows that can be cleared after each legal removal, given by its places from 0.

        They are those with a solution that clears just that span, so one pass from the whole row
        back to its parts serves every removal.
        """
        clear, three, before_three = np.zeros((3, *self._clear.shape), np.uint64)
        clear[0, -1] = self._clear[0, -1]
        for left, middle, right, alone, with_ends, then_three, after_three in self._steps[::-1]:
            both = clear[left, right] & alone | three[left, right] & with_ends
            first, second = before_three[left, right] & then_three, clear[left, right] & after_three
            clear[left, middle] |= both | first
            clear[middle, right] |= both | second
            three[middle, right] |= first
            before_three[left, middle] |= second
        return [self._counted(clear[places[0], places[-1] + 2]) for places in removals]

    def _counted(self, words: Array) -> int:
        return int(np.unpackbits(words.view(np.uint8), count=self._count).sum())


def _spans(places: int) -> Iterator[tuple[Array, Array, Array]]:
    """Yield, for each length, every span's left end, the places within it, and its right end."""
    for length in range(2, places):
        left = np.arange(places - length)[:, None]
        yield left, left + np.arange(1, length), left + length
