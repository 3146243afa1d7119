import pytest

from companion.reading.results import Reading
from companion.rules import problems
from companion.table import Setup, Table


class Session:
    """One saved game, acted on as a phone would."""

    def __init__(self, table, game):
        self.table, self.game = table, game

    def act(self, type, **fields):
        self.game = self.table.act(self.game.id, {"type": type, **fields})
        return self.game

    def show(self, position, seat=0, **more):
        reading = Reading(position, problems(position), **more)
        shown = self.table.show(self.game.id, reading, seat)
        self.game = shown.game
        return shown

    @property
    def seat(self):
        return self.game.state.seats[0]

    @property
    def position(self):
        return self.seat.position

    @property
    def news(self):
        return " ".join(self.game.news.lines)


@pytest.fixture
def table(data_folder):
    return Table(data_folder)


@pytest.fixture
def start(table):
    """A game by its name, or joined from a photo of a position."""

    def started(game, players=(), *, mode="solo", rules=(), sets=1, **more):
        reading = None if isinstance(game, str) else Reading(game, problems(game), **more)
        name = reading.position.game if reading else game
        setup = Setup(mode, frozenset(rules), sets)
        return Session(table, table.start(name, setup, players, reading=reading).game)

    return started
