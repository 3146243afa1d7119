"""From a photo to the likeliest position, its doubts and its problems.

The names here are loaded on first use, as typed positions need neither OpenCV nor the nets.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from companion.reading.known_sets import KnownSet, SetReport, learn_set
    from companion.reading.photos import read, view_advice, warm_up
    from companion.reading.pieces import see

__all__ = ["KnownSet", "SetReport", "learn_set", "read", "see", "view_advice", "warm_up"]
_HOMES = {
    "known_sets": ("KnownSet", "SetReport", "learn_set"),
    "photos": ("read", "view_advice", "warm_up"),
    "pieces": ("see",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(name)
