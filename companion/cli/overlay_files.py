"""Where `--overlay` writes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli.inputs import STANDARD_INPUT, Input
from companion.rules import CompanionError

if TYPE_CHECKING:
    from companion.api import Answer

_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")


class OverlayFiles:
    """One picture file, or a folder with one for each input. Never an input itself."""

    def __init__(self, target: Path, names: Sequence[str]) -> None:
        self._target = target
        self._taken = {Path(name).resolve() for name in names}
        self._is_folder = target.is_dir() or not target.suffix
        if self._is_folder:
            return
        if target.suffix.lower() not in _SUFFIXES:
            fault = f"Name a folder, or a file that ends in {', '.join(_SUFFIXES)}."
        elif len(names) > 1:
            fault = "With several inputs, name a folder."
        elif target.exists() and Path(names[0]).exists() and target.samefile(names[0]):
            fault = "That would overwrite the input. Name another file."
        else:
            return
        raise click.BadParameter(fault, param_hint="--overlay")

    def write(self, given: Input, answer: Answer) -> Path:
        import cv2

        from companion import overlay

        path = self._next_in_folder(given.name) if self._is_folder else self._target
        _, encoded = cv2.imencode(path.suffix, overlay.drawn(answer, given.photo))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(encoded.tobytes())  # cv2.imwrite fails on non-ASCII Windows paths
        except OSError as error:
            message = f"The overlay cannot be written to {path}: {error.strerror}."
            raise CompanionError("unwritable", message) from error
        return path

    def _next_in_folder(self, name: str) -> Path:
        stem = "position" if name == STANDARD_INPUT else Path(name).stem
        paths = (self._target / f"{stem}-overlay{f'-{k}' * (k > 1)}.jpg" for k in count(1))
        path = next(path for path in paths if path.resolve() not in self._taken)
        self._taken.add(path.resolve())
        return path
