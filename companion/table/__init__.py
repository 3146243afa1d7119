"""Games over time: moves, players, corrections, what pictures show, storage.

The names here are loaded on first use, so that asking for the data folder stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from companion.table.state import News, SavedGame, Seat, Setup, State, Step
    from companion.table.table import Table

__all__ = ["News", "SavedGame", "Seat", "Setup", "State", "Step", "Table"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{'table' if name == 'Table' else 'state'}"), name)
