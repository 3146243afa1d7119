"""Learning one set from a photo of all its tiles, which checks itself: each is there once."""

import hashlib
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from companion.reading.pieces import likely_tiles
from companion.rules import ALL_TILES, CompanionError, Tile, low_first, say, tile_name
from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.nets import WEIGHTS
from companion.vision.pairing import SeenTile, paired
from companion.vision.photo import Photo
from companion.vision.reader import Reader, normalised

_VIEWS = 8
"""The crops of each half that are learnt from: its four turns, twice, each a little shifted."""
_STEPS, _STIFFNESS = 150, 0.02
"""The steps of gradient descent, and the L2 penalty that keeps one photo from undoing the net."""
_FEATURES = 192
"""The width of the reader's last hidden layer."""
_IMPLAUSIBLE = 9.0
"""Minus the log of a chance. A tile that only a worse reading would supply is taken as missing."""


@cache
def _reader_version() -> str:
    return hashlib.sha256((WEIGHTS / "reader.onnx").read_bytes()).hexdigest()[:16]


@dataclass(frozen=True, eq=False)
class KnownSet:
    """Corrections to the reader's classes, which mean something only to the net they came from."""

    weights: Array
    reader: str

    @property
    def adapter(self) -> Array | None:
        return self.weights if self.reader == _reader_version() else None

    def to_json(self) -> dict[str, Any]:
        return {"reader": self.reader, "weights": self.weights.round(5).tolist()}

    @classmethod
    def from_json(cls, data: Any) -> Self:
        try:
            weights, reader = np.array(data["weights"], float), str(data["reader"])
        except (TypeError, KeyError, ValueError, IndexError, OverflowError):
            weights, reader = np.zeros(0), ""
        fits = reader != _reader_version() or weights.shape == (_FEATURES, classes.CLASSES)
        if weights.ndim != 2 or not fits or not np.isfinite(weights).all():
            raise CompanionError(
                "bad-calibration", say("The learnt set is damaged. Learn it again.")
            )
        return cls(weights, reader)


@dataclass(frozen=True)
class SetReport:
    """`right` of the 28 tiles were read before learning. `known_set` is what was learnt."""

    message: str
    right: int
    missing: tuple[Tile, ...]
    doubled: tuple[Tile, ...]
    known_set: KnownSet | None


def _one_each(tiles: list[SeenTile]) -> tuple[list[Tile], float]:
    """Which tile each is, if no two are the same, and the worst cost that this takes."""
    chances = np.array([np.outer(*tile.pips[:, :7]) for tile in tiles]) + 1e-9
    table = np.stack([np.maximum(chances[:, a, b], chances[:, b, a]) for a, b in ALL_TILES], 1)
    shares = table.copy()
    for _ in range(300):  # Sinkhorn's scaling: every row and every column comes to sum to one
        shares /= shares.sum(0)
        shares /= shares.sum(1, keepdims=True)
    chosen = np.zeros(len(tiles), int)
    for _ in tiles:
        row, column = np.unravel_index(shares.argmax(), shares.shape)
        chosen[row], shares[row], shares[:, column] = column, -1, -1
    pairs = [ALL_TILES[k] for k in chosen]
    lying = [
        (a, b) if c[a, b] >= c[b, a] else (b, a) for (a, b), c in zip(pairs, chances, strict=True)
    ]
    return lying, float(-np.log(table[np.arange(len(tiles)), chosen].min()))


def _examples(detections: Detections, patches: Array, kinds: list[int]) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    views = affine.turned(np.repeat(patches, _VIEWS, 0), np.arange(_VIEWS * len(patches)))
    views = affine.compose(views, np.eye(2, 3) + rng.normal(0, 0.03, views.shape))
    return Reader(detections.pyramid).outputs(views), np.repeat(kinds, _VIEWS)


def _fitted(said: Array, kinds: Array) -> Array:
    """Logistic regression on top of the net's answers, held near no change.

    Only the choice among pips and back is taught: a photo of a set shows no table, die or hand.
    """
    taught = [*range(7), classes.BACK]
    features, logits = said[:, classes.READER_OUTPUTS :], said[:, taught]
    wanted = kinds[:, None] == taught
    weights, speed = np.zeros((2, features.shape[1], len(taught)))
    rate = 2 / (np.linalg.norm(features, 2) ** 2 / len(features) + 1)
    for _ in range(_STEPS):
        errors = np.exp(normalised(logits + features @ weights)) - wanted
        speed = 0.9 * speed - rate * (features.T @ errors / len(features) + _STIFFNESS * weights)
        weights += speed
    adapter = np.zeros((features.shape[1], classes.CLASSES))
    adapter[:, taught] = weights
    return adapter


def _names(tiles: tuple[Tile, ...]) -> str:
    return ", ".join(map(tile_name, tiles))


def learn_set(faces: Photo, backs: Photo | None = None) -> SetReport:
    """From one photo of all 28 tiles face up, and perhaps one of some lying face down."""
    detections = Detections(faces)
    tiles = sorted(likely_tiles(paired(detections)[0]), key=lambda tile: tile.back_chance)
    tiles = [tile for k, tile in enumerate(tiles) if k < len(ALL_TILES) or tile.back_chance < 0.5]
    read = [low_first(tuple(tile.pips[:, :7].argmax(1).tolist())) for tile in tiles]
    missing = tuple(tile for tile in ALL_TILES if tile not in read)
    doubled = tuple(tile for tile in ALL_TILES if read.count(tile) > 1)
    right = len(ALL_TILES) - len(missing)
    if len(tiles) != len(ALL_TILES):
        message = say(
            "{count} tiles were found. Lay all 28 face up with small gaps between them, and take "
            "the photo from above.",
            count=len(tiles),
        )
        return SetReport(message, right, missing, doubled, None)
    values, worst = _one_each(tiles)
    if worst > _IMPLAUSIBLE:
        message = say(
            "This does not look like one whole set. Not found: {missing}. Found twice: {doubled}.",
            missing=_names(missing),
            doubled=_names(doubled),
        )
        return SetReport(message, right, missing, doubled, None)
    patches = np.concatenate([tile.halves.patches for tile in tiles])
    examples = [_examples(detections, patches, [pips for tile in values for pips in tile])]
    if backs is not None:
        other = Detections(backs)
        blank = other.halves.chance_of(classes.BACK) + other.halves.chance_of(0) > 0.1
        patches = other.halves.patches[(other.half_chances > 0.5) & blank][:24]
        if len(patches):
            examples.append(_examples(other, patches, [classes.BACK] * len(patches)))
    said, kinds = map(np.concatenate, zip(*examples, strict=True))
    message = say("All 28 tiles were read right. This set reads well.")
    if missing:
        message = say(
            "{right} of the 28 tiles were read right. The others have been learnt.", right=right
        )
    return SetReport(
        message, right, missing, doubled, KnownSet(_fitted(said, kinds), _reader_version())
    )
