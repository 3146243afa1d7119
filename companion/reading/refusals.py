"""Why a picture is of no use. Each cause is worded once, for photos and cameras alike."""

import numpy as np

from companion.reading import retake
from companion.rules import CompanionError, say
from companion.vision import classes
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.photo import Photo
from companion.vision.quality import quality

HAND = "hand-in-view"
_BOTH_SEE_A_HAND = 0.3
"""The product of the two nets' chances from which a hand lies on a place. Wood can fool either."""
_A_TRACE = 0.1
"""The same product, where a whole hand is known to be somewhere in the picture."""
_MOST_ASKED = 16
"""Places at which the reader is asked about a hand: the finder's likeliest are enough."""


def hand() -> CompanionError:
    return CompanionError(HAND, say("A hand is over the tiles. Take the picture again without it."))


def cut_off() -> CompanionError:
    message = say("Part of the game is cut off. Step back, so that there is table all round it.")
    return CompanionError("cut-off", message)


def blurred() -> CompanionError:
    message = say("The picture is blurred. Hold the camera still, and let it focus.")
    return CompanionError("blurred", message)


def another_game(title: str) -> CompanionError:
    message = say("This looks like another game than {game}. Choose that game instead.", game=title)
    return CompanionError("nothing-found", message)


def unclear() -> CompanionError:
    message = say(
        "Part of the game is hidden or hard to make out. Lay the pieces straight and in full view, "
        "or take the picture from another side."
    )
    return CompanionError("unclear", message)


def hand_covers(detections: Detections, patches: Array, least: float = _BOTH_SEE_A_HAND) -> bool:
    """Whether a hand lies on any of these places."""
    found = detections.found.hand_at(patches[:, :, 2])
    likeliest = np.argsort(-found)[: min(_MOST_ASKED, int((found > least).sum()))]
    read = detections.reader.cells(patches[likeliest]).chance_of(classes.HAND)
    return bool((read * found[likeliest] > least).any())


def is_blurred(photo: Photo, detections: Detections, patches: Array) -> bool:
    sharpness = quality(detections.pyramid, patches, photo.size).sharpness if len(patches) else 1
    return sharpness < retake.LEAST_SHARPNESS


def cause(photo: Photo, detections: Detections, patches: Array) -> CompanionError | None:
    """What is plainly wrong with a picture of these places, given that it could not be read."""
    if detections.found.shows_hand and hand_covers(detections, _and_beside(patches), _A_TRACE):
        return hand()
    if detections.beyond_edge(patches).any():
        return cut_off()
    return blurred() if is_blurred(photo, detections, patches) else None


def _and_beside(patches: Array) -> Array:
    """The places and those beside them, since a hand hides the pieces that it lies on."""
    beside = [patches.copy() for _ in classes.SIDES]
    for moved, side in zip(beside, classes.SIDES, strict=True):
        moved[:, :, 2] += patches[:, :, :2] @ side
    return np.concatenate([patches, *beside])
