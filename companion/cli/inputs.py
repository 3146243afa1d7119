"""From the names on a command line to photos and positions, one photo ahead of the reader."""

from __future__ import annotations

import codecs
import io
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from companion.rules import MAX_TEXT_BYTES, CompanionError, Position, say
from companion.vision import formats

if TYPE_CHECKING:
    from companion.vision.photo import Photo

    Opener = Callable[[bytes], Photo | Position]

STANDARD_INPUT = "-"


@dataclass(frozen=True)
class Input:
    name: str
    content: Photo | Position | Exception

    @property
    def photo(self) -> Photo | None:
        return None if isinstance(self.content, Position | Exception) else self.content


def opened(names: Sequence[str], opener: Opener) -> Iterator[Input]:
    for is_stream, group in groupby(names, lambda name: name == STANDARD_INPUT):
        if is_stream:
            yield from _lines(sys.stdin.buffer if sys.stdin else io.BytesIO(), opener)
        else:
            files = (
                _attempt(name, partial(formats.read_file, Path(name)), opener) for name in group
            )
            yield from _decoding_ahead(files)


def _attempt(name: str, fetch: Callable[[], bytes], opener: Opener) -> Input:
    try:
        return Input(name, opener(fetch()))
    except Exception as error:  # reported in its turn
        return Input(name, error)


def _decoding_ahead(files: Iterator[Input]) -> Iterator[Input]:
    """Start decoding each photo as soon as it is opened, and open one ahead.

    The first is decoded while the models load. Files are opened here, and not on the thread,
    as OpenCV cannot be imported by two threads at once.
    """

    def started(file: Input) -> Input:
        if file.photo:
            threading.Thread(target=_decode, args=[file.photo]).start()
        return file

    for file, _following in pairwise(chain(map(started, files), [None])):
        assert file is not None
        yield file


def _decode(photo: Photo) -> None:
    from companion.vision.photo import FIRST_LOOK

    with suppress(CompanionError, ImportError):  # the reader will meet it again, and report it
        photo.pixels(FIRST_LOOK)


def _lines(stream: BinaryIO, opener: Opener) -> Iterator[Input]:
    """Never reads ahead: whoever writes a line may wait for its answer."""
    read_line = partial(stream.readline, MAX_TEXT_BYTES + 1)
    for line in iter(read_line, b""):
        if formats.picture_format(line):  # a photo was piped in
            whole = line + stream.read(formats.MAX_BYTES)
            yield _attempt(STANDARD_INPUT, partial(bytes, whole), opener)
            return
        rest = line
        while len(rest) > MAX_TEXT_BYTES and not rest.endswith(b"\n"):
            rest = read_line()
        if line.strip():
            yield _attempt(STANDARD_INPUT, partial(_json_line, line), opener)


def _json_line(line: bytes) -> bytes:
    """Each row of a typed grid would otherwise pass for a position of its own."""
    if not line.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{"):
        message = say("Standard input takes one JSON position a line. Put a typed one in a file.")
        raise CompanionError("bad-position", message)
    return line
