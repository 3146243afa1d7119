"""Games over time: moves, players, corrections, what pictures show, storage."""

from companion.table.state import News, SavedGame, Seat, Setup, State, Step
from companion.table.table import Table

__all__ = ["News", "SavedGame", "Seat", "Setup", "State", "Step", "Table"]
