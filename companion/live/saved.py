"""The calibration file in the user's data folder: every camera's view and lens, and known sets."""

import json
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from companion.live.calibration import Calibration, Lens, View
from companion.rules.errors import CompanionError
from companion.rules.messages import say
from companion.table.folder import data_folder, replace_file

if TYPE_CHECKING:
    from companion.reading import KnownSet

VERSION = 1
FILE_NAME = "calibration.json"
LONGEST_NAME = 120
MOST_NAMES = 100
MOST_BYTES = 20_000_000
_MALFORMED = (AttributeError, KeyError, OverflowError, RecursionError, TypeError, ValueError)
_writing = threading.Lock()


@dataclass
class Saved:
    """`sets` holds what the reader has learnt of each set, in the reader's own JSON."""

    cameras: dict[str, Calibration] = field(default_factory=dict)
    sets: dict[str, dict[str, Any]] = field(default_factory=dict)
    set_in_use: str | None = None

    def camera(self, name: str) -> Calibration:
        return self.cameras.get(name, Calibration())

    def set_view(self, camera: str, view: View) -> None:
        self.cameras[camera] = replace(self.camera(camera), view=view)

    def set_lens(self, camera: str, lens: Lens | None) -> None:
        self.cameras[camera] = replace(self.camera(camera), lens=lens)

    def use_set(self, name: str | None) -> None:
        if name is not None and name not in self.sets:
            raise CompanionError("not-found", say("No set is saved as “{name}”.", name=name))
        self.set_in_use = name

    def forget_set(self, name: str) -> None:
        in_use = self.set_in_use
        self.use_set(name)
        del self.sets[name]
        self.set_in_use = None if in_use == name else in_use

    def known_set(self) -> "KnownSet | None":
        """The set in use, for the reader."""
        if self.set_in_use is None:
            return None
        from companion.reading import KnownSet

        try:
            return KnownSet.from_json(self.sets[self.set_in_use])
        except (CompanionError, *_MALFORMED) as error:
            message = say(
                "What was learnt of the set “{name}” cannot be used. Learn it again, or forget it.",
                name=self.set_in_use,
            )
            raise CompanionError("damaged-calibration", message) from error

    def to_json(self) -> dict[str, Any]:
        return {"version": VERSION, **asdict(self)}


class CalibrationFile:
    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or data_folder()) / FILE_NAME

    def load(self) -> Saved:
        try:
            with self.path.open("rb") as file:
                return self._parse(json.loads(file.read(MOST_BYTES)))
        except FileNotFoundError:
            return Saved()
        except OSError as error:
            raise self._cannot_use(error) from error
        except _MALFORMED as error:
            message = say(
                "The calibration file {path} is damaged. {cause} Mend it, or set it aside on the "
                "calibration page or with “companion calibrate reset”.",
                path=str(self.path),
                cause=_cause(error),
            )
            raise CompanionError("damaged-calibration", message) from error

    @contextmanager
    def editing(self) -> Iterator[Saved]:
        """Change what is saved. The file is replaced whole or not at all."""
        with _writing:
            saved = self.load()
            yield saved
            _check_names(saved)
            try:
                replace_file(
                    self.path, json.dumps(saved.to_json(), indent=1, allow_nan=False).encode()
                )
            except OSError as error:
                raise self._cannot_use(error) from error

    def set_aside(self) -> Path | None:
        """Start afresh. The old file is kept, under the name that is returned."""
        names = (self.path.with_name(f"calibration-old-{number}.json") for number in count(1))
        with _writing:
            try:
                return self.path.rename(next(name for name in names if not name.exists()))
            except FileNotFoundError:
                return None
            except OSError as error:
                raise self._cannot_use(error) from error

    def _parse(self, data: Any) -> Saved:
        if data["version"] > VERSION:
            message = say(
                "The calibration file {path} comes from a newer Domino Companion. Update this one.",
                path=str(self.path),
            )
            raise CompanionError("damaged-calibration", message)
        cameras = {name: _camera_from_json(camera) for name, camera in data["cameras"].items()}
        sets = {name: dict(known.items()) for name, known in data["sets"].items()}
        in_use = data["set_in_use"]
        return Saved(cameras, sets, in_use if in_use in sets else None)

    def _cannot_use(self, error: OSError) -> CompanionError:
        message = say(
            "The calibration file {path} cannot be read or saved: {reason}. Nothing was changed.",
            path=str(self.path),
            reason=error.strerror,
        )
        return CompanionError("storage", message)


def _check_names(saved: Saved) -> None:
    for names in (saved.cameras, saved.sets):
        if not all(name.strip() and len(name) <= LONGEST_NAME for name in names):
            message = say(
                "A camera or a set needs a name of 1 to {most} letters.", most=LONGEST_NAME
            )
            raise CompanionError("bad-calibration", message)
        if len(names) > MOST_NAMES:
            message = say("No more than {most} can be kept. Forget one first.", most=MOST_NAMES)
            raise CompanionError("bad-calibration", message)


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return say("It stops being JSON at line {line}.", line=error.lineno)
    if isinstance(error, KeyError):
        return say("“{key}” is missing.", key=str(error.args[0]))
    if isinstance(error.__cause__, CompanionError):
        return error.__cause__.message
    return say("One of its values is of the wrong kind.")


def _camera_from_json(data: Any) -> Calibration:
    try:
        return Calibration(view_from_json(data["view"]), _lens_from_json(data["lens"]))
    except CompanionError as error:
        raise ValueError(error.message) from error


def view_from_json(data: Any) -> View:
    try:
        left, top, right, bottom = _numbers(data["region"])
        if not isinstance(data["mirrored"], bool):
            raise TypeError("mirrored")
        return View(data["side"], data["mirrored"], (left, top, right, bottom))
    except _MALFORMED as error:
        message = say("A view needs a side, whether it is mirrored, and a region of four numbers.")
        raise CompanionError("bad-calibration", message) from error


def _lens_from_json(data: Any) -> Lens | None:
    if data is None:
        return None
    width, height, focal, error = _numbers([*data["size"], data["focal"], data["error"]])
    (x, y), (first, second) = _numbers(data["centre"]), _numbers(data["radial"])
    return Lens((int(width), int(height)), focal, (x, y), (first, second), error)


def _numbers(values: Any) -> list[float]:
    if not all(
        type(value) in (int, float) and math.isfinite(value) and abs(value) < 1e6
        for value in values
    ):
        raise ValueError("not a number")
    return [float(value) for value in values]
