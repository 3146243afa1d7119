"""Where the user's things are kept."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    """The system's folder for this program's data, or `COMPANION_DATA`. It may not exist yet."""
    if chosen := os.environ.get("COMPANION_DATA"):
        return Path(chosen)
    usual = user_data_path("domino-companion", appauthor=False)
    # The Microsoft Store's Python keeps AppData inside its own package, which uninstalling deletes.
    lasting = Path.home() / ".domino-companion"
    is_store_python = "WindowsApps" in sys.base_prefix
    return lasting if lasting.is_dir() or (is_store_python and not usual.is_dir()) else usual


def replace_file(path: Path, data: bytes) -> None:
    """Write a file that only its owner can read: all of it, or the old one stays."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            if sys.platform == "darwin":  # where fsync stops at the drive's cache
                import fcntl

                with suppress(OSError):  # network drives have no such call
                    fcntl.fcntl(file, fcntl.F_FULLFSYNC)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
