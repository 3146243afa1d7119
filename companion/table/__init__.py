"""Games over time: moves, players, corrections, photos compared with the game so far, storage."""

from companion.table.state import Game, News, Seat, Setup, State, Step
from companion.table.table import Table

__all__ = ["Game", "News", "Seat", "Setup", "State", "Step", "Table"]
