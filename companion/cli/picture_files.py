"""The pictures that commands write. Each is marked as ours, so that no other is overwritten."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.rules import CompanionError
from companion.vision.formats import read_file

if TYPE_CHECKING:
    from companion.vision.photo import Pixels

FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG", ".webp": "WebP"}
_MARK = "Drawn by Domino Companion"
_SOFTWARE_TAG = 0x0131


def is_free(path: Path) -> bool:
    """Whether writing here loses nothing but a picture that a command made."""
    return not path.is_file() or not (data := read_file(path)) or _MARK.encode() in data


def check_free(path: Path, option: str) -> None:
    if not is_free(path):
        fault = f"That would overwrite {path}, which may be a photo. Name another file."
        raise click.BadParameter(fault, param_hint=option)


def write_picture(path: Path, pixels: Pixels) -> None:
    from PIL import Image

    tags = Image.Exif()
    tags[_SOFTWARE_TAG] = _MARK
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        kind = FORMATS.get(path.suffix.lower(), "JPEG")
        Image.fromarray(pixels[..., ::-1]).save(path, kind, quality=95, exif=tags)
    except OSError as error:
        message = f"The picture cannot be written to {path}: {error.strerror or error}."
        raise CompanionError("unwritable", message) from error
