"""Where the user's things are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    """The system's folder for this program's data, or `COMPANION_DATA`. It may not exist yet."""
    chosen = os.environ.get("COMPANION_DATA")
    return Path(chosen) if chosen else user_data_path("domino-companion", appauthor=False)


def replace_file(path: Path, data: bytes) -> None:
    """Write a file that only its owner can read: all of it, or the old one stays."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
