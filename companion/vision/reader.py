"""What lies at given places, by the reader net. Chances over classes are kept as logarithms."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.nets import LOW_READER, READER
from companion.vision.pyramid import Pyramid
from companion.vision.quality import burnt_out

_BATCH = 32
"""Crops in one run of the net. More would cost memory and save no time."""
_WELL_AIMED = 0.09
"""A crop that is further off than this, in sides, is cut again."""
_MOST_FIT = 0.3
"""The largest correction of a patch, in sides: training moved none further."""
_PLAIN = np.log(0.985)
"""An answer less likely than this is asked again in other views, which costs twice as much."""
_CLEAR_FACE = np.log(0.9)
"""A die's value that is less likely than this is tried an eighth of a turn round."""
_EIGHTH = np.array([[1.0, -1, 0], [1, 1, 0]]) * 0.65
_OTHER_VIEWS = np.array([[[-0.94, 0, 0], [0, 0.94, 0]], [[1.05, 0, 0], [0, 1.05, 0]]])
"""Changes of a patch that leave its answer the same: mirrored and nearer, and further."""
_CAREFUL_VIEWS = np.array([*_OTHER_VIEWS, [[0, -0.97, 0], [0.97, 0, 0]], [[1, 0, 0], [0, -1, 0]]])
"""Those, and also a quarter turn and a mirror the other way."""
_SIDES = np.array(classes.SIDES)
_FEATURELESS = [0, classes.BACK, classes.TABLE, classes.ASKEW, classes.HAND]


def normalised(logits: Array) -> Array:
    """Return the logarithms of the chances that the logits of the last axis stand for."""
    shifted = logits - logits.max(-1, keepdims=True, initial=-np.inf)
    chances: Array = shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
    return chances


def sigmoid(logits: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(-logits.clip(-30, 30)))
    return chances


@dataclass(frozen=True)
class _Rows:
    patches: Array

    def __len__(self) -> int:
        return len(self.patches)

    def __getitem__(self, which: Array | slice | list[int]) -> Self:
        return type(self)(*(getattr(self, field.name)[which] for field in fields(self)))

    def __add__(self, other: Self) -> Self:
        names = (field.name for field in fields(self))
        return type(self)(*(np.concatenate([getattr(self, n), getattr(other, n)]) for n in names))

    @property
    def centres(self) -> Array:
        return self.patches[:, :, 2]


@dataclass(frozen=True)
class Cells(_Rows):
    """For each place: its class, the value of a die there, and the side of a half's partner.

    `high_pips` tells 7 to 12 pips apart, for a half that has more than six. `obscured` is the
    plain chance that glare, a hand or another cell's die keeps the place from view.
    """

    kinds: Array
    dice: Array
    partners: Array
    high_pips: Array
    obscured: Array

    def chance_of(self, kinds: int | slice) -> Array:
        chances: Array = np.exp(self.kinds[:, np.r_[kinds]]).sum(1)
        return chances

    @property
    def is_half(self) -> Array:
        return self.chance_of(slice(0, classes.COVERED + 1))

    def turned(self, quarters: Array) -> "Cells":
        sides = (np.arange(4) + quarters[:, None]) % 4
        partners = np.take_along_axis(self.partners, sides, 1)
        return replace(self, patches=affine.turned(self.patches, quarters), partners=partners)


@dataclass(frozen=True)
class Tops(_Rows):
    """For each place: no die, or a die's top face of 1 to 6."""

    faces: Array

    @property
    def is_die(self) -> Array:
        chances: Array = 1 - np.exp(self.faces[:, 0])
        return chances


@dataclass(frozen=True)
class Reader:
    """The reader net, applied to one picture.

    `adapter` maps the net's features to corrections of its classes, for one known set. A `careful`
    reader looks at every place in five views, where others look again only if they are in doubt.
    A `low` one uses the net for low views, to which no adapter applies.
    """

    pyramid: Pyramid
    adapter: Array | None = None
    careful: bool = False
    low: bool = False

    def outputs(self, patches: Array) -> Array:
        """Return the net's answers and then its features, for the patches just as they are."""
        crops = self.pyramid.crops(patches, self.low)
        starts = range(0, len(crops), _BATCH)
        if not starts:
            return np.zeros((0, classes.READER_OUTPUTS))
        net = LOW_READER if self.low else READER
        said = np.concatenate([net.run(crops[k : k + _BATCH]) for k in starts]).astype(float)
        if self.adapter is not None and not self.low:
            said[:, classes.KIND] += said[:, classes.READER_OUTPUTS :] @ self.adapter
        return said

    def cells(self, patches: Array) -> Cells:
        quarters = affine.quarters_to_upright(patches)
        patches, said = self._aimed(affine.turned(patches, quarters), as_dice=False)
        kinds, dice = normalised(said[:, classes.KIND]), normalised(said[:, classes.DIE_HERE])
        has_die = np.isin(kinds.argmax(1), (classes.COVERED, classes.LONE_DIE))
        said = self._reconsidered(patches, said, kinds.max(1) + has_die * dice.max(1) < _PLAIN)
        parts = classes.KIND, classes.DIE_HERE, classes.PARTNER, classes.HIGH_PIPS
        kinds, dice, partners, high_pips = (normalised(said[:, part]) for part in parts)
        # The net knows glare by its halo, and takes a spot with none for a blank.
        featureless = np.sqrt(np.exp(kinds[:, _FEATURELESS]).sum(1))
        obscured = np.maximum(
            sigmoid(said[:, classes.OBSCURED]), featureless * burnt_out(self.pyramid, patches)
        )
        return Cells(patches, kinds, dice, partners, high_pips, obscured).turned(-quarters)

    def tops(self, patches: Array) -> Tops:
        patches, said = self._aimed(
            affine.turned(patches, affine.quarters_to_upright(patches)), as_dice=True
        )
        # A rounded top on a tile of its own colour is easily found an eighth of a turn out.
        unclear = np.flatnonzero(normalised(said[:, classes.DIE_FACE])[:, 1:].max(1) < _CLEAR_FACE)
        other_patches, other = self._aimed(affine.compose(patches[unclear], _EIGHTH), as_dice=True)
        clarity = [
            normalised(each[:, classes.DIE_FACE])[:, 1:].max(1) for each in (said[unclear], other)
        ]
        better = (clarity[1] > clarity[0]) & (clarity[1] > _CLEAR_FACE)
        patches[unclear[better]], said[unclear[better]] = other_patches[better], other[better]
        doubtful = normalised(said[:, classes.DIE_FACE]).max(1) < _PLAIN
        return Tops(
            patches, normalised(self._reconsidered(patches, said, doubtful)[:, classes.DIE_FACE])
        )

    def _aimed(self, patches: Array, as_dice: bool) -> tuple[Array, Array]:
        """Ask, move each patch onto the square that the net sees, and ask again if that was far."""
        said = self.outputs(patches)[:, : classes.READER_OUTPUTS]
        if as_dice:
            there = 1 - np.exp(normalised(said[:, classes.DIE_FACE])[:, 0])
        else:
            there = np.exp(normalised(said[:, classes.KIND])[:, : classes.COVERED + 1]).sum(1)
        fits = said[:, classes.DIE_FIT if as_dice else classes.CELL_FIT] / classes.FIT_GAIN
        fits = fits.clip(-_MOST_FIT, _MOST_FIT) * (there > 0.1)[:, None]
        patches = affine.compose(patches, np.eye(2, 3) + fits.reshape(-1, 2, 3))
        again = np.abs(fits).max(1) > _WELL_AIMED
        said[again] = self.outputs(patches[again])[:, : classes.READER_OUTPUTS]
        return patches, said

    def _reconsidered(self, patches: Array, said: Array, which: Array) -> Array:
        """Return the answers, with those in `which` averaged over several views."""
        which, views = which | self.careful, _CAREFUL_VIEWS if self.careful else _OTHER_VIEWS
        if which.any():
            looks = self.outputs(np.concatenate([affine.compose(patches[which], v) for v in views]))
            looks = looks[:, : classes.READER_OUTPUTS].reshape(len(views), which.sum(), -1)
            for view, look in zip(views, looks, strict=True):
                sides = (_SIDES @ view[:, :2] @ _SIDES.T).argmax(1)
                look[:, classes.PARTNER] = look[:, classes.PARTNER][:, sides]
            said[which] = (said[which] + looks.sum(0)) / (1 + len(views))
        return said
