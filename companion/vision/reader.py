"""What lies at given places, by the reader net. All chances are kept as logarithms."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.nets import READER
from companion.vision.pyramid import Pyramid

_BATCH = 32
_WELL_AIMED = 0.09
"""A crop that is further off than this, in sides, is cut again."""
_PLAIN = np.log(0.985)
"""An answer less likely than this gets a second and third opinion."""
_MIRROR = np.array([[-1.0, 0, 0], [0, 1, 0]])
_EIGHTH = np.array([[1.0, -1, 0], [1, 1, 0]]) * 0.65
_OTHER_VIEWS = (_MIRROR * 0.94, np.eye(2, 3) * 1.05)


def normalised(logits: Array) -> Array:
    shifted = logits - logits.max(-1, keepdims=True, initial=-np.inf)
    chances: Array = shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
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
    """For each place: its class, the value of a die there, and the side of a half's partner."""

    kinds: Array
    dice: Array
    partners: Array

    def chance_of(self, kinds: int | slice) -> Array:
        chances: Array = np.exp(self.kinds[:, np.r_[kinds]]).sum(1)
        return chances

    @property
    def is_half(self) -> Array:
        return self.chance_of(slice(0, classes.COVERED + 1))

    def turned(self, quarters: Array) -> "Cells":
        sides = (np.arange(4) + quarters[:, None]) % 4
        partners = np.take_along_axis(self.partners, sides, 1)
        return Cells(affine.turned(self.patches, quarters), self.kinds, self.dice, partners)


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
    """`adapter` maps the net's features to corrections of its classes, for one known set."""

    pyramid: Pyramid
    adapter: Array | None = None

    def outputs(self, patches: Array) -> Array:
        """The net's answers and then its features, with the patches taken just as they are."""
        crops = self.pyramid.crops(patches)
        starts = range(0, len(crops), _BATCH)
        if not starts:
            return np.zeros((0, classes.READER_OUTPUTS))
        said = np.concatenate([READER.run(crops[k : k + _BATCH]) for k in starts]).astype(float)
        if self.adapter is not None:
            said[:, classes.KIND] += said[:, classes.READER_OUTPUTS :] @ self.adapter
        return said

    def cells(self, patches: Array) -> Cells:
        quarters = affine.quarters_to_upright(patches)
        patches, said = self._aimed(affine.turned(patches, quarters), as_dice=False)
        kinds, dice = normalised(said[:, classes.KIND]), normalised(said[:, classes.DIE_HERE])
        has_die = np.isin(kinds.argmax(1), (classes.COVERED, classes.LONE_DIE))
        said = self._reconsidered(patches, said, kinds.max(1) + has_die * dice.max(1) < _PLAIN)
        parts = (said[:, part] for part in (classes.KIND, classes.DIE_HERE, classes.PARTNER))
        return Cells(patches, *map(normalised, parts)).turned(-quarters)

    def tops(self, patches: Array) -> Tops:
        patches, said = self._aimed(
            affine.turned(patches, affine.quarters_to_upright(patches)), as_dice=True
        )
        # A rounded top on a tile of its own colour is easily found an eighth of a turn out.
        unclear = np.flatnonzero(normalised(said[:, classes.DIE_FACE])[:, 1:].max(1) < np.log(0.9))
        other_patches, other = self._aimed(affine.compose(patches[unclear], _EIGHTH), as_dice=True)
        clarity = [
            normalised(each[:, classes.DIE_FACE])[:, 1:].max(1) for each in (said[unclear], other)
        ]
        better = (clarity[1] > clarity[0]) & (clarity[1] > np.log(0.9))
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
        fits = fits.clip(-0.3, 0.3) * (there > 0.1)[:, None]
        patches = affine.compose(patches, np.eye(2, 3) + fits.reshape(-1, 2, 3))
        again = np.abs(fits).max(1) > _WELL_AIMED
        said[again] = self.outputs(patches[again])[:, : classes.READER_OUTPUTS]
        return patches, said

    def _reconsidered(self, patches: Array, said: Array, which: Array) -> Array:
        if which.any():
            views = np.concatenate([affine.compose(patches[which], view) for view in _OTHER_VIEWS])
            mirrored, wider = np.split(self.outputs(views)[:, : classes.READER_OUTPUTS], 2)
            mirrored[:, classes.PARTNER] = mirrored[:, classes.PARTNER][:, [2, 1, 0, 3]]
            said[which] = (said[which] + mirrored + wider) / 3
        return said
