"""Whether a file is shorter than its own header says. Its decoder would give what there is."""

import os
from typing import BinaryIO

_ESSENTIAL_BOXES = (b"meta", b"moov", b"moof", b"mdat")
_MOST_BOXES = 100_000
"""A video in fragments of a second has two boxes for each, so this is over 13 hours."""
UNFILLED = bytes(512)
"""What a copy that broke off leaves at the end of a file for which it had reserved the room."""


def is_cut_off(file: BinaryIO) -> bool:
    """Knows HEIC, AVIF, MP4, MOV, AVI, Matroska and WebM. Any other file passes."""
    size = file.seek(0, os.SEEK_END)
    head = _read(file, 0, 256)
    if head[4:8] == b"ftyp":
        return _lacks_a_box(file, size)
    if head.startswith(b"RIFF"):
        return size < 8 + int.from_bytes(head[4:8], "little") < 2**32
    if head.startswith(b"\x1a\x45\xdf\xa3") and (at := head.find(b"\x18\x53\x80\x67") + 4) > 4:
        # The segment's length has as many bytes as its first has leading zeros, and one more.
        count = 9 - head[at : at + 1].ljust(1, b"\1")[0].bit_length()
        unknown = (1 << 7 * count) - 1
        length = int.from_bytes(head[at : at + count]) & unknown
        return length != unknown and at + count + length > size
    return False


def _lacks_a_box(file: BinaryIO, size: int) -> bool:
    at = 0
    for _ in range(_MOST_BOXES):
        box = _read(file, at, 16)
        length = int.from_bytes(box[:4])
        length = int.from_bytes(box[8:]) if length == 1 else length
        if length < 8:
            break
        at += length
        if at > size:
            return box[4:8] in _ESSENTIAL_BOXES
        if at == size and box[4:8] == b"mdat":
            return _read(file, max(size - len(UNFILLED), 0), len(UNFILLED)) == UNFILLED
    return False


def _read(file: BinaryIO, at: int, count: int) -> bytes:
    file.seek(at)
    return file.read(count)
