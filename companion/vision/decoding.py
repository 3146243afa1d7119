"""A picture file's header and pixels, through Pillow, whatever its format and its colour mode."""

import io
import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile

from companion.rules.errors import CompanionError
from companion.rules.messages import say
from companion.vision import formats
from companion.vision.containers import UNFILLED, is_cut_off

# Pillow warns of odd metadata and of large pictures. We need only the pixels, and have limits.
warnings.filterwarnings("ignore", module="PIL")

_ORIENTATION_TAG = 0x0112
_DNG_TAG = 0xC612
_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_BACKDROP = (128, 128, 128)  # behind transparent parts: both white and black tiles show on it
_HEAVY_PIXELS = 16_000_000
_heavy_decode = threading.Lock()  # one at a time, or a few uploads at once would fill the memory


class PictureFile:
    """A picture's bytes, with a sound header and within the limits."""

    def __init__(self, data: bytes) -> None:
        formats.check_bytes(len(data))
        kind = formats.picture_format(data)
        if kind is None:
            formats.refuse_other_files(data)
            message = say("This is not a picture. Use JPEG, PNG, HEIC, AVIF, WebP, TIFF or BMP.")
            raise CompanionError("unreadable", message)
        self._data, self._format = data, kind
        with self._opened() as image:
            if self._is_cut_off(image):
                raise EOFError
            self.shrinks_cheaply = kind == "JPEG" and not image.info.get("progressive")
            limit = formats.MAX_JPEG_PIXELS if self.shrinks_cheaply else formats.MAX_PIXELS
            _check_size(*image.size, limit)
            if kind == "TIFF" and _DNG_TAG in image.getexif():
                raise formats.unsupported("RAW")  # Pillow would give its thumbnail
            self._orientation = self._find_orientation(image)
            width, height = image.size
        self.size = (height, width) if self._orientation >= 5 else (width, height)

    def decode(self, shrink: int) -> NDArray[np.uint8]:
        """Upright BGR pixels, with both sides divided by `shrink`, a power of two."""
        heavy = not self.shrinks_cheaply and math.prod(self.size) > _HEAVY_PIXELS
        with _heavy_decode if heavy else nullcontext(), self._opened() as file:
            width, height = file.size
            if self._format == "JPEG":
                # In one piece: between pieces, the decoder would queue for the interpreter's lock.
                file.decodermaxblock = len(self._data)
                drafted = file.draft(None, (max(1, width // shrink), max(1, height // shrink)))
                shrink //= round(width / drafted[1][2]) if drafted else 1
            image = _eight_bit(file)
            image = _opaque_rgb(image.reduce(shrink) if shrink > 1 else image)
            if self._orientation in _TO_UPRIGHT:
                image = image.transpose(_TO_UPRIGHT[self._orientation])
            pixels = np.frombuffer(image.tobytes("raw", "BGR"), np.uint8)
            return pixels.reshape(image.height, image.width, 3)

    @contextmanager
    def _opened(self) -> Iterator[ImageFile.ImageFile]:
        """Open with the one plugin needed. `Image.open` would also refuse a 200 MP photo."""
        if self._format == "HEIC":
            opener = import_module("pillow_heif").HeifImageFile
        else:
            name = "WebP" if self._format == "WebP" else self._format.capitalize()
            opener = getattr(import_module(f"PIL.{name}ImagePlugin"), f"{name}ImageFile")
        try:
            with opener(io.BytesIO(self._data)) as image:
                yield image
        except CompanionError:
            raise
        except MemoryError as error:
            message = say("There is not enough memory for this picture. Save it at a smaller size.")
            raise CompanionError("too-large", message) from error
        except Exception as error:  # on damaged bytes, the decoders raise errors of every kind
            message = say(
                "This {kind} picture is cut off or damaged. Copy or send it again.",
                kind=self._format,
            )
            raise CompanionError("unreadable", message) from error

    def _is_cut_off(self, image: ImageFile.ImageFile) -> bool:
        """These decoders make up what is missing, where the others raise an error."""
        if self._format == "JPEG":
            assert image.fp  # which stands where the pixels begin
            return (
                self._data.endswith(UNFILLED) and self._data.find(b"\xff\xd9", image.fp.tell()) < 0
            )
        return self._format in ("HEIC", "AVIF") and is_cut_off(io.BytesIO(self._data))

    def _find_orientation(self, image: Image.Image) -> int:
        if self._format in ("HEIC", "TIFF"):
            return 1  # their decoders turn the picture themselves
        if self._format == "PNG" and (exif := _png_exif(self._data)):
            image.info["exif"] = exif
        try:
            # Not the PNG plugin's own method, which decodes the whole picture first.
            orientation = Image.Image.getexif(image).get(_ORIENTATION_TAG, 1)
            return int(orientation) if orientation in _TO_UPRIGHT else 1
        except Exception:  # damaged metadata does not spoil the picture
            return 1


def _check_size(width: int, height: int, limit: int) -> None:
    if width * height > limit or max(width, height) > formats.MAX_SIDE:
        message = say(
            "The picture is {width}×{height} pixels. The most for its format is {limit} "
            "megapixels, and {side} pixels a side. Save it at a smaller size.",
            width=width,
            height=height,
            limit=limit // 1_000_000,
            side=formats.MAX_SIDE,
        )
        raise CompanionError("too-large", message)


def _png_exif(data: bytes) -> bytes | None:
    """The EXIF chunk, which may come after the pixels, where Pillow has not looked yet."""
    start = data.rfind(b"eXIf")
    if start < 0 or data[start + 4 : start + 6] not in (b"II", b"MM", b"Ex"):
        return None
    return data[start + 4 : start + 4 + int.from_bytes(data[start - 4 : start])]


def _eight_bit(image: Image.Image) -> Image.Image:
    """In a mode that can be shrunk by averaging."""
    if image.mode.startswith("I;16"):  # `convert` would clip it to white
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode in ("I", "F"):  # these have no agreed white
        values = np.nan_to_num(np.asarray(image, np.float32), posinf=0).clip(0)
        return Image.fromarray((values / max(values.max(), 1e-6) * 255).astype(np.uint8))
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    return image if image.mode in ("RGB", "L", "CMYK") else image.convert("RGB")


def _opaque_rgb(image: Image.Image) -> Image.Image:
    if image.mode == "RGBA":
        backdrop = Image.new("RGB", image.size, _BACKDROP)
        backdrop.paste(image, mask=image)
        return backdrop
    return image if image.mode == "RGB" else image.convert("RGB")
