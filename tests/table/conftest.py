from functools import partial

import pytest

from companion.following.hypothesis import CAMERA
from companion.reading.results import Reading
from companion.rules import problems
from companion.table import Setup, Table, outcome
from tests.following.ideal import begin_with, verdict_on


class Session:
    """One saved game, acted on as a phone would."""

    def __init__(self, table, game):
        self.table, self.game = table, game

    def act(self, type, **fields):
        self.game = self.table.act(self.game.id, {"type": type, **fields})
        return self.game

    def show(self, position, seat=0, **more):
        shown = self.table.show(self.game.id, partial(verdict_on, position=position, **more), seat)
        self.game = shown.game
        return shown

    def film(self, position, seat=0):
        """A settled view from a camera."""
        self.take(partial(verdict_on, position=position, pace=CAMERA), seat)

    def take(self, judge, seat=0):
        record = self.table.record(self.game, seat)
        self.game = self.table.take(self.game.id, seat, record, judge(record)).game

    @property
    def status(self):
        return outcome.status(self.game.setup, self.game.state)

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
        judge = reading and partial(begin_with, reading)
        return Session(table, table.start(name, setup, players, judge=judge).game)

    return started
