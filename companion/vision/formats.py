"""Which kind of file some bytes are, and how large a one is taken. Imports no picture library."""

import re
from pathlib import Path
from typing import Literal

from companion.rules.errors import CompanionError
from companion.rules.messages import say

Format = Literal["JPEG", "PNG", "HEIC", "AVIF", "WebP", "TIFF", "BMP"]

MAX_BYTES = 200_000_000
MAX_JPEG_PIXELS = 260_000_000
"""An ordinary JPEG shrinks while it is decoded, so it never lies in memory whole."""
MAX_PIXELS = 130_000_000
"""For everything else, progressive JPEG included."""
MAX_SIDE = 65_535

_PICTURES: dict[Format, bytes] = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "WebP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "BMP": rb"BM.{12}[\x0c-\x7c]\0\0\0",
}
_HEIF_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"}
_OTHER_FILES = {
    "PDF": rb"%PDF-",
    "GIF": rb"GIF8[79]a",
    "JPEG XL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "JPEG 2000": rb"\0\0\0\x0cjP  ",
    "RAW": rb"....ftypcrx |FUJIFILMCCD|IIRO|IIU\0",
    "ZIP": rb"PK\x03\x04",
}
_VIDEOS = rb"....ftyp|RIFF....AVI |\x1a\x45\xdf\xa3"


def picture_format(data: bytes) -> Format | None:
    r"""Tell a picture's format by its first bytes, whatever the file is called.

    >>> picture_format(b"\xff\xd8\xff\xe0"), picture_format(b"1 2 3")
    ('JPEG', None)
    """
    if data[4:8] == b"ftyp":
        box_end = min(int.from_bytes(data[:4]), 256)
        brands = {data[at : at + 4] for at in range(8, box_end, 4)}
        if brands & {b"avif", b"avis"}:
            return "AVIF"
        return "HEIC" if brands & _HEIF_BRANDS else None
    return next((name for name, start in _PICTURES.items() if re.match(start, data, re.S)), None)


def unsupported(kind: str) -> CompanionError:
    message = say("{kind} files cannot be read. Save the photo as a JPEG.", kind=kind)
    return CompanionError("unreadable", message)


def refuse_other_files(data: bytes) -> None:
    """Given what is no picture, raise if it is empty or of a kind that can be named."""
    if not data:
        raise CompanionError("unreadable", say("The file is empty. Save or send it again."))
    for kind, start in _OTHER_FILES.items():
        if re.match(start, data, re.S):
            raise unsupported(kind)
    if re.match(_VIDEOS, data, re.S):
        raise CompanionError("unreadable", say("This is a video. Take a still photo."))


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        message = say(
            "The file is larger than {limit} MB. Save the photo at a smaller size.",
            limit=MAX_BYTES // 1_000_000,
        )
        raise CompanionError("too-large", message)


def read_file(path: Path) -> bytes:
    """A file's bytes. One that is past the limit is refused before it is read."""
    try:
        if path.is_dir():
            raise CompanionError("unreadable", say("This is a folder. Name the files in it."))
        check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            # A pipe or a device has no size, and may have no end.
            data = file.read() if path.is_file() else file.read(MAX_BYTES + 1)
    except (FileNotFoundError, ValueError) as error:
        message = say("There is no such file. Check its name.")
        raise CompanionError("unreadable", message) from error
    except OSError as error:
        message = say("The file cannot be opened: {reason}.", reason=error.strerror)
        raise CompanionError("unreadable", message) from error
    check_bytes(len(data))
    return data
