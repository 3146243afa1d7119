"""How large the pieces are in a picture, which may be anything from a close-up to a whole room."""

import numpy as np

from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.finder import Candidates, FinderOutput, find
from companion.vision.reader import Reader, normalised
from companion.vision.regions import whole

_LONGER_SIDES = (288, 576, 144, 72, 1152)
"""The sizes in pixels to which a picture is scaled, the commonest first. They step by two, and
the finder sees squares of about 9 to 36 pixels, so one of them suits any picture."""
_SAMPLE = 6
"""The best halves, and the best dice, that the reader is asked about at each scale."""
_ENOUGH, _SOMETHING = 3.0, 0.7
"""Evidence, in clear pieces, that ends the search: at any scale, and before the costliest one."""
_CROWD, _CLEAR, _GLANCE, _GLANCE_ENOUGH = 12, 0.95, 3, 1.9
"""Where the finder is this sure of so many halves, the reader is asked about three of them first.
If two are clearly pieces, that ends the search, and spares a sixth of the reader's work."""
_WEAK = 0.45
"""The share that a back or a blank counts for, since much else looks like one."""
_MOST_PLAIN = 0.15
"""The most evidence that backs and blanks can give together: less than one fairly clear die's."""
_NOTHING = 0.02
"""Evidence below which no scale is believed."""


def _typical_span(candidates: Candidates, weights: Array) -> Array:
    """The span of the sampled candidates and their like: the sample favours near, large ones."""
    spans = np.log(affine.spans(candidates.patches))
    sampled = np.average(spans[: len(weights)], 0, weights**3)
    alike = spans[(candidates.scores > 0.7) & (np.abs(spans - sampled).max(1) < 0.7)]
    return np.asarray(np.exp(np.mean([sampled, *alike], 0)))


def _weighed(reader: Reader, found: FinderOutput, most: tuple[int, int]) -> tuple[float, Array]:
    """The evidence for pieces among so many of the best halves and dice, and the pieces' span."""
    halves, dice = found.halves[: most[0]], found.dice[: most[1]]
    patches = np.concatenate([halves.patches, dice.patches])
    said = reader.outputs(affine.turned(patches, affine.quarters_to_upright(patches)))
    kinds = np.exp(normalised(said[: len(halves), classes.KIND]))
    pipped = kinds[:, 1 : classes.MANY + 1].sum(1) + kinds[:, classes.COVERED]
    half_weights = halves.scores * (pipped + _WEAK * kinds[:, [0, classes.BACK]].sum(1))
    no_die = np.exp(normalised(said[len(halves) :, classes.DIE_FACE])[:, 0])
    die_weights = dice.scores * (1 - no_die.clip(0, 0.99)) ** 0.35
    marked, of_dice = ((halves.scores * pipped) ** 3).sum(), (die_weights**3).sum()
    tiled = marked + _MOST_PLAIN * np.tanh(((half_weights**3).sum() - marked) / (2 * _MOST_PLAIN))
    if tiled + of_dice <= _NOTHING:
        return 0.0, np.zeros(2)
    if tiled > min(0.6, 0.5 * of_dice):
        return tiled + of_dice, _typical_span(found.halves, half_weights)
    return tiled + of_dice, _typical_span(found.dice, die_weights)


def piece_span(reader: Reader) -> Array | None:
    """The width and height of a half in the base's pixels (of a die, if there are no tiles)."""
    pyramid, best, size = reader.pyramid, _NOTHING, None
    for side in _LONGER_SIDES:
        if side > 2.5 * pyramid.longest and side > min(_LONGER_SIDES):
            continue
        found = find(pyramid, whole(pyramid, np.full(2, affine.BEST_SIZE * pyramid.longest / side)))
        is_crowded = (found.halves.scores > _CLEAR).sum() >= _CROWD
        evidence, span = _weighed(reader, found, (_GLANCE, 0)) if is_crowded else (0, np.zeros(2))
        if evidence <= _GLANCE_ENOUGH:
            evidence, span = _weighed(reader, found, (_SAMPLE, _SAMPLE))
        elif side < max(_LONGER_SIDES):
            return span
        # The finer the look, the more specks of a cloth there are that could pass for a piece.
        evidence *= 0.5 if side == max(_LONGER_SIDES) else 1
        if evidence > best:
            best, size = evidence, span
        if best > (_ENOUGH if side != _LONGER_SIDES[-2] else _SOMETHING):
            break
    return size
