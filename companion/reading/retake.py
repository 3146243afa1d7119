"""Refusals, and advice on taking a better picture. The limits are those of docs/photos.md."""

from companion.rules import CompanionError, say
from companion.vision import classes
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.photo import Photo
from companion.vision.quality import brightness, quality

DARK, BLACK = 45, 14
LEAST_PIXELS = 16
MOST_TILT, MOST_TILT_BEHIND_DICE = 57, 37
"""The second is for a square in which a die on a tile stands in front of another cell."""
LEAST_SHARPNESS = 0.42
MOST_GLARE = 0.15


def cut_off() -> str:
    return say("Some pieces may be cut off. Step back, so that there is table all round them.")


def advice(
    photo: Photo, detections: Detections, patches: Array, most_tilt: float = MOST_TILT
) -> list[str]:
    """What is wrong with the picture of these squares."""
    found: list[str] = []
    if brightness(detections.pyramid) < DARK:
        found.append(_too_dark())
    if not len(patches):
        return found
    seen = quality(detections.pyramid, patches, photo.size)
    if seen.pixels_a_half < LEAST_PIXELS:
        found.append(say("The pieces are too small in the picture. Move closer."))
    elif seen.sharpness < LEAST_SHARPNESS:
        found.append(say("The picture is blurred. Hold the camera still, and let it focus."))
    if seen.tilt > most_tilt:
        found.append(say("The view is too slanted. Hold the camera higher over the table."))
    if seen.glare > MOST_GLARE:
        found.append(say("Glare hides some pieces. Move the camera or the lamp a little."))
    if detections.beyond_edge(patches).any():
        found.append(cut_off())
    return found


def _too_dark() -> str:
    return say("The picture is too dark. Turn on a light, and take it again.")


def refuse_if_black(detections: Detections) -> None:
    if brightness(detections.pyramid) < BLACK:
        raise CompanionError("too-dark", _too_dark())


def nothing_found(detections: Detections) -> CompanionError:
    if brightness(detections.pyramid) < DARK:
        return CompanionError("too-dark", _too_dark())
    message = say(
        "No game was found in the picture. Take it from above, in focus, and close enough for "
        "the tiles to fill much of it."
    )
    return CompanionError("nothing-found", message)


def refuse_larger_sets(detections: Detections) -> None:
    """One clear half of more than six pips is enough among few tiles, but not among many."""
    many = detections.halves.chance_of(classes.MANY)[detections.half_chances > 0.9]
    if (many > 0.9).sum() >= (1 if len(many) <= 12 and (many > 0.98).any() else 2):
        message = say(
            "These tiles have more than six pips on a half. The games need a double-six set: "
            "put the larger tiles aside."
        )
        raise CompanionError("not-double-six", message)
