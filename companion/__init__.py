"""Domino Companion: score Domingo and get hints in five domino solitaires, from a photo.

The names in `__all__` are the public API. Every module below this one may change.

>>> import companion
>>> companion.score(b"6 6 6 6 6").total
6
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.1.0"
__all__ = [
    "Columns",
    "ColumnsHint",
    "CompanionError",
    "Hinted",
    "Pieces",
    "Position",
    "Reading",
    "Row",
    "Scored",
    "Square",
    "SquareHint",
    "hint",
    "read",
    "score",
    "see",
]

# onnxruntime's official builds report to their maker unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from companion.advice import ColumnsHint, SquareHint
    from companion.api import Hinted, Scored, hint, read, score, see
    from companion.reading.results import Pieces, Reading
    from companion.rules import Columns, CompanionError, Position, Row, Square
else:

    def __getattr__(name: str) -> object:
        """Import on first use, so that each command starts with only what it needs."""
        if name not in __all__:
            raise AttributeError(f"module 'companion' has no attribute {name!r}")
        homes = dict.fromkeys(["ColumnsHint", "SquareHint"], "advice")
        homes |= dict.fromkeys(["Columns", "Row"], "rules")
        return getattr(import_module(f"companion.{homes.get(name, 'api')}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
