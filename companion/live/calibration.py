"""What is known of a camera, and the way from its frames to the reader's picture and back."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, get_args

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.reading.results import Outline
from companion.rules.errors import CompanionError
from companion.rules.messages import say
from companion.vision.photo import Pixels

Side = Literal["bottom", "top", "left", "right"]
SIDES: tuple[Side, ...] = get_args(Side)
Region = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of the frame."""
Size = tuple[int, int]
Points = NDArray[np.float64]

WHOLE: Region = (0.0, 0.0, 1.0, 1.0)
SMALLEST_REGION = 0.1
"""The least share of the frame's width or height that may be watched. No game fits in less."""
_WIDEST = 1.6
"""How much straightening may enlarge a picture: a fisheye's corners run off to infinity."""


@dataclass(frozen=True)
class View:
    """How the camera sees the table. `side` and `region` are as the frame shows them."""

    side: Side | None = None
    mirrored: bool = False
    region: Region = WHOLE

    def __post_init__(self) -> None:
        if self.side not in (None, *SIDES):
            message = say("The player's side must be bottom, top, left or right.")
            raise CompanionError("bad-calibration", message)
        left, top, right, bottom = self.region
        inside = all(0 <= edge <= 1 for edge in self.region)
        if not (inside and min(right - left, bottom - top) >= SMALLEST_REGION - 1e-9):
            message = say(
                "The watched part must lie inside the picture, and be at least a tenth of its "
                "width and of its height."
            )
            raise CompanionError("bad-calibration", message)


@dataclass(frozen=True)
class Lens:
    """A pinhole with radial distortion. Lengths are in pixels of a frame of `size`."""

    size: Size
    focal: float
    centre: tuple[float, float]
    radial: tuple[float, float]
    error: float = 0.0

    def __post_init__(self) -> None:
        centred = all(0 < at < side for at, side in zip(self.centre, self.size, strict=True))
        if not (centred and min(self.size) >= 1 and 0.05 < self.focal / max(self.size) < 20):
            message = say("No lens is like that. Measure it again, tilting the sheet more.")
            raise CompanionError("bad-calibration", message)

    def suits(self, size: Size) -> bool:
        """A frame of another shape is another crop of the sensor, which was not measured."""
        return abs(size[0] * self.size[1] / (size[1] * self.size[0]) - 1) < 0.02

    def bend(self, rays: Points) -> Points:
        """Where rays (x/z, y/z) fall, as fractions of the frame."""
        squared = (rays**2).sum(axis=-1, keepdims=True)
        bent = rays * (1 + self.radial[0] * squared + self.radial[1] * squared**2)
        return np.asarray((bent * self.focal + self.centre) / self.size)

    def straighten(self, points: Points) -> Points:
        """The inverse of `bend`, as far out as the model does not fold back on itself."""
        bent = (points * self.size - self.centre) / self.focal
        radius = np.maximum(np.linalg.norm(bent, axis=-1, keepdims=True), 1e-9)
        straight = np.linspace(0, _WIDEST * radius.max(), 2048)
        seen = straight * (1 + self.radial[0] * straight**2 + self.radial[1] * straight**4)
        folds = np.flatnonzero(np.diff(seen) <= 0)
        end = folds[0] + 1 if folds.size else None
        return np.asarray(bent / radius * np.interp(radius, seen[:end], straight[:end]))


@dataclass(frozen=True)
class Calibration:
    """A camera's view and lens. The default leaves frames as they are."""

    view: View = field(default_factory=View)
    lens: Lens | None = None

    @property
    def side(self) -> Side | None:
        """Where the player sits in the prepared picture."""
        swapped: dict[Side | None, Side] = {"left": "right", "right": "left"}
        side = self.view.side
        return swapped.get(side, side) if self.view.mirrored else side

    def watched(self, frame: Pixels) -> Pixels:
        """The watched part, as the camera shows it. This copies nothing."""
        left, top, right, bottom = _pixel_box(self.view.region, size_of(frame))
        return frame[top:bottom, left:right]

    def prepare(self, frame: Pixels) -> Pixels:
        """The watched part for the reader: straight lines straight, and not mirrored."""
        size = size_of(frame)
        if self.lens and self.lens.suits(size):
            whole, fraction = _straightening_maps(self.lens, self.view.region, size)
            table = cv2.mean(frame[::16, ::16])
            straight = cv2.remap(frame, whole, fraction, cv2.INTER_LINEAR, borderValue=table)
            picture = np.asarray(straight, np.uint8)
        else:
            picture = self.watched(frame)
        return np.asarray(cv2.flip(picture, 1), np.uint8) if self.view.mirrored else picture

    def to_frame(self, outline: Outline, size: Size) -> Outline:
        """Take an outline in the prepared picture back to the frame, of that size."""
        points = np.array(outline, np.float64).reshape(-1, 2)
        if self.view.mirrored:
            points[:, 0] = 1 - points[:, 0]
        if self.lens and self.lens.suits(size):
            low, high = _ray_box(self.lens, self.view.region)
            points = self.lens.bend(low + points * (high - low))
        else:
            low, high = np.reshape(_pixel_box(self.view.region, size), (2, 2))
            points = (low + points * (high - low)) / size
        return tuple((x, y) for x, y in points.tolist())


def side_named(name: str) -> Side | None:
    """None for "auto": the follower then works it out."""
    return next((side for side in SIDES if side == name), None)


def size_of(frame: Pixels) -> Size:
    return frame.shape[1], frame.shape[0]


def _pixel_box(region: Region, size: Size) -> tuple[int, int, int, int]:
    width, height = size
    left, top = int(region[0] * width), int(region[1] * height)
    right, bottom = round(region[2] * width), round(region[3] * height)
    return left, top, max(right, left + 1), max(bottom, top + 1)


@lru_cache(maxsize=8)
def _ray_box(lens: Lens, region: Region) -> tuple[Points, Points]:
    """The corners of the box of rays that holds the watched part."""
    across, down = np.linspace(region[0], region[2], 9), np.linspace(region[1], region[3], 9)
    rays = lens.straighten(np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2))
    return rays.min(axis=0), rays.max(axis=0)


@lru_cache(maxsize=2)
def _straightening_maps(
    lens: Lens, region: Region, size: Size
) -> tuple[cv2.typing.MatLike, cv2.typing.MatLike]:
    low, high = _ray_box(lens, region)
    # The middle of the picture keeps its scale, so no pip there loses pixels.
    counts = np.maximum(np.round((high - low) * lens.focal * size[0] / lens.size[0]), 1)
    axes = [low[i] + (np.arange(n) + 0.5) / n * (high[i] - low[i]) for i, n in enumerate(counts)]
    source = lens.bend(np.stack(np.meshgrid(*axes), axis=-1)) * size - 0.5
    across, down = source[..., 0].astype(np.float32), source[..., 1].astype(np.float32)
    return cv2.convertMaps(across, down, cv2.CV_16SC2)
