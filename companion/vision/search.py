"""How large the pieces are in a picture, which may be anything from a close-up to a whole room."""

import numpy as np

from companion.vision import classes
from companion.vision import frames as fr
from companion.vision.finder import find
from companion.vision.reader import Reader, normalised

_LONGER_SIDES = (288, 576, 144, 72, 1152)
"""Commonest first. At each the finder sees squares of about 9 to 36 pixels."""
_SAMPLE = 6
_ENOUGH = 3.5
_WEAK = 0.25
"""What a back or a blank counts for, since much else looks like one."""


def piece_size(reader: Reader) -> float | None:
    """The side of a half in the base's pixels (of a die, if there are no tiles), or None."""
    pyramid, best, size = reader.pyramid, 0.1, None
    for side in _LONGER_SIDES:
        if side > 2.5 * pyramid.longest and side > min(_LONGER_SIDES):
            continue
        finds = find(pyramid, side / pyramid.longest)
        halves, dice = finds.halves[:_SAMPLE], finds.dice[:_SAMPLE]
        frames = np.concatenate([halves.frames, dice.frames])
        said = reader.outputs(fr.turned(frames, fr.quarters_to_upright(frames)))
        kinds = np.exp(normalised(said[: len(halves), classes.KIND]))
        pipped = kinds[:, 1 : classes.MANY + 1].sum(1) + kinds[:, classes.COVERED]
        half_weights = halves.scores * (pipped + _WEAK * kinds[:, [0, classes.BACK]].sum(1))
        no_die = np.exp(normalised(said[len(halves) :, classes.DIE_FACE])[:, 0])
        die_weights = dice.scores * (1 - no_die)
        evidence = (half_weights**2).sum() + (die_weights**2).sum()
        if evidence > best:
            tiled = half_weights.sum() > min(1.2, 0.5 * die_weights.sum())
            spots, weights = (halves, half_weights) if tiled else (dice, die_weights)
            typical = np.exp(np.average(np.log(fr.sizes(spots.frames)), weights=weights**2))
            best, size = evidence, float(typical)
        if best > _ENOUGH:
            break
    return size
