"""A camera on a game, with the real nets and the real table."""

from companion.following import Follower
from companion.rules import GAMES
from companion.table.unsaved import UnsavedGame


class Watched(UnsavedGame):
    def __init__(self, game, position=None, side=None):
        super().__init__(game)
        self.follower = Follower(GAMES[game], side)
        if position:
            self.join(position)

    @property
    def position(self):
        return self.seat.position


def settle(watched, photo):
    """Look at one picture until the verdict is settled, and act on it."""
    verdict = watched.follower.settle(photo, watched.record)
    watched.take(verdict)
    return verdict
