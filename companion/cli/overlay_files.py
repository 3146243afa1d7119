"""Where `--overlay` writes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from os.path import realpath
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli.inputs import STANDARD_INPUT, Input
from companion.cli.picture_files import FORMATS, check_free, is_free, write_picture

if TYPE_CHECKING:
    from companion.api import Answer


class OverlayFiles:
    """One picture file, or a folder with one for each input. Never an input or a photo."""

    def __init__(self, target: Path, names: Sequence[str]) -> None:
        self._target = target
        self._taken = {realpath(name) for name in names}
        self._is_folder = target.is_dir() or not target.suffix
        if self._is_folder:
            return
        if target.suffix.lower() not in FORMATS:
            fault = f"Name a folder, or a file that ends in {', '.join(FORMATS)}."
        elif len(names) > 1:
            fault = "With several inputs, name a folder."
        elif target.exists() and Path(names[0]).exists() and target.samefile(names[0]):
            fault = "That would overwrite the input. Name another file."
        else:
            check_free(target, "--overlay")
            return
        raise click.BadParameter(fault, param_hint="--overlay")

    def write(self, given: Input, answer: Answer) -> Path:
        from companion import overlay

        path = self._next_in_folder(given.name) if self._is_folder else self._target
        write_picture(path, overlay.drawn(answer, given.photo))
        return path

    def _next_in_folder(self, name: str) -> Path:
        stem = "position" if name == STANDARD_INPUT else Path(name).stem
        paths = (self._target / f"{stem}-overlay{f'-{k}' * (k > 1)}.jpg" for k in count(1))
        path = next(path for path in paths if realpath(path) not in self._taken and is_free(path))
        self._taken.add(realpath(path))
        return path
