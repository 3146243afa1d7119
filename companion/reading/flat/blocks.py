"""Pairing the halves of tiles that touch. The seams of such a block look like dividers."""

from itertools import groupby

import numpy as np

from companion.reading.pieces import likely_tiles
from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.pairing import paired
from companion.vision.reader import Cells

_SIDES = np.array(classes.SIDES)
_ADJACENT = 0.25
"""Halves within which a half lies just beside another."""
_SQUARELY = 0.25
"""How far the axes of two halves of one block may differ, as a share of a side."""
_MOST_AGAINST = 4.0
"""The most that one half can say against the side of its partner, as a cost."""
_WITH_THE_REST = 1.5
"""The log odds of a tile's lying as most in the picture do, and not across them."""
_PARALLEL = 0.9
"""The cosine, in the picture, within which two tiles lie the same way."""

_Block = dict[tuple[int, int], tuple[int, int]]
"""By column and row of a block: the number of the half there, and the turn that lines it up."""


def _blocks(patches: Array) -> list[_Block]:
    relative = affine.compose(affine.inverse(patches)[:, None], patches[None])
    quarters = affine.quarters_to_match(relative)
    askew = np.abs(affine.turned(relative, quarters)[..., :2] - np.eye(2)).max((-1, -2))
    beside = np.abs(relative[:, :, None, :, 2] - _SIDES).max(-1) < _ADJACENT
    beside &= (askew < _SQUARELY)[..., None]
    blocks, left = list[_Block](), set(range(len(patches)))
    while left:
        queue, block = [((0, 0), left.pop(), 0)], {}
        for (x, y), k, turn in queue:
            block[x, y] = k, turn
            for other, side in zip(*np.nonzero(beside[k]), strict=True):
                if other in left:
                    left.remove(other)
                    dx, dy = _SIDES[(side - turn) % 4].tolist()
                    queue.append(((x + dx, y + dy), int(other), turn + int(quarters[k, other])))
        blocks += [block] * (len(block) == len(queue))
    return blocks


def _along(block: _Block, axis: int, halves: Cells) -> tuple[float, list[list[int]]] | None:
    """Return the block as tiles that all lie along one axis, with their cost, if it can be so."""
    cells = sorted(block, key=lambda cell: (cell[1 - axis], cell[axis]))
    chains = groupby(enumerate(cells), lambda c: (c[1][1 - axis], c[1][axis] - c[0]))
    if any(len([*chain]) % 2 for _, chain in chains):
        return None
    numbers, turns = np.array([block[cell] for cell in cells]).T
    sides = (axis + 2 * (np.arange(len(cells)) % 2) + turns) % 4
    cost = -halves.partners[numbers, sides].clip(-_MOST_AGAINST).sum()
    return float(cost), numbers.reshape(-1, 2).tolist()


def _ways(halves: Cells, pairs: list[list[int]]) -> Array:
    ways = np.diff(halves.centres[np.array(pairs)], axis=1)[:, 0]
    return np.asarray(ways / np.linalg.norm(ways, axis=1, keepdims=True))


def tiles_in(detections: Detections) -> list[Cells]:
    """Return the two halves of each tile. In a block of these layouts, all tiles lie one way."""
    found, singles = paired(detections)
    if not (tiles := [tile.halves for tile in likely_tiles(found)]):
        return []
    others = [*(t.halves for t in found if all(t.halves is not own for own in tiles))]
    halves = sum([*tiles[1:], *others, detections.reader.cells(singles)], tiles[0])
    pairs = np.arange(2 * len(tiles)).reshape(-1, 2).tolist()
    as_found = _ways(halves, pairs)
    for block in _blocks(halves.patches):
        own = {k for k, _ in block.values()}
        options = []
        for cost, new in filter(None, (_along(block, axis, halves) for axis in (0, 1))):
            share = (np.abs(as_found @ _ways(halves, new)[0]) > _PARALLEL).mean()
            options.append((cost - _WITH_THE_REST * share * len(new), new))
        if options and 2 * sum(k < 2 * len(tiles) for k in own) > len(own):
            pairs = [pair for pair in pairs if not own.intersection(pair)] + min(options)[1]
    return [halves[pair] for pair in pairs]
