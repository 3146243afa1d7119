"""A reader that answers with what it is told, and small ways to talk to the app."""

import json
import threading
from dataclasses import replace
from itertools import count

import cv2
import numpy as np

from companion import following, samples
from companion.following.hypothesis import CAMERA
from companion.following.verdict import Verdict
from companion.reading.results import Pieces, Reading
from companion.rules import Columns, CompanionError, problems
from tests.following.ideal import begin_with, verdict_on

PICTURE = cv2.imencode(".jpg", np.full((300, 400, 3), 120, np.uint8))[1].tobytes()
TRUTH = json.loads((samples.FOLDER / "truth.json").read_text())
STARTED = "Read from the picture."
_REQUESTS = count()


def outlines_of(position):
    """Every place of a position, and those around it, on a regular lattice."""
    if isinstance(position, Columns):
        places = [
            (k, n) for k, column in enumerate(position.columns) for n in range(len(column) + 1)
        ]
        corners = {(k, n): (0.1 + k / 9, 0.05 + n / 16) for k, n in places}
    else:
        around = range(-2, 7)
        corners = {(r, c): (0.3 + c / 12, 0.3 + r / 12) for r in around for c in around}
    return {
        place: ((x, y), (x + 0.06, y), (x + 0.06, y + 0.06), (x, y + 0.06))
        for place, (x, y) in corners.items()
    }


def reading_of(position, **more):
    return Reading(position, problems(position), outlines=outlines_of(position), **more)


def outlined(verdict, position):
    return replace(verdict, outlines=outlines_of(position))


class IdealCamera:
    """Stands in for every follower. It sees `table`: a position, or a ready verdict."""

    def __init__(self, monkeypatch, table):
        self.table, self.made, self.photos = table, [], []
        monkeypatch.setattr(following, "Follower", self._made_with, raising=False)

    def _made_with(self, game, side, known_set):
        self.made.append({"game": game, "side": side, "known_set": known_set})
        return self

    def look(self, photo, record):
        self.photos.append(photo)
        if isinstance(self.table, Verdict):
            return self.table
        return outlined(verdict_on(record, self.table, pace=CAMERA), self.table)

    def disturb(self):
        pass


class FakeReader:
    def __init__(self):
        self.reading = None
        self.pieces = Pieces((), True)
        self.asked = []
        self.may_answer = threading.Event()
        self.may_answer.set()

    def will_read(self, position, **more):
        self.reading = reading_of(position, **more)

    def begin_with(self, reading, record):
        return begin_with(reading, record)

    def judge(self, photo, record, known_set):
        reading = self.read(photo, record.position.game, record.rules, record.sets, known_set)
        if record.is_blank:
            return begin_with(reading, record)
        verdict = verdict_on(record, reading.position, reading.doubts)
        return outlined(verdict, reading.position)

    def read(self, photo, game, rules, sets, known_set):
        self.asked.append({"size": photo.size, "game": game, "rules": rules, "sets": sets})
        self.may_answer.wait(300)
        if isinstance(self.reading, CompanionError):
            raise self.reading
        return self.reading

    def see(self, photo, highest=6, known_set=None):
        self.asked.append({"highest": highest})
        return self.pieces

    def warm_up(self):
        pass


class Phone:
    """One game, through a Flask test client."""

    def __init__(self, client, **settings):
        self.client = client
        self.view = self._checked(client.post("/api/games", json={"game": "domingo"} | settings))
        self.url = f"/api/games/{self.view['id']}"

    def _checked(self, response):
        assert response.status_code == 200, response.json
        return response.json

    def ask(self, type, **fields):
        action = {"type": type, "request": str(next(_REQUESTS)), "version": self.view["version"]}
        return self.client.post(f"{self.url}/actions", json=action | fields)

    def act(self, type, **fields):
        self.view = self._checked(self.ask(type, **fields))
        return self.view

    def photograph(self, seat=0, picture=PICTURE):
        self.view = self._checked(self.client.post(f"{self.url}/seats/{seat}/photo", data=picture))
        return self.view

    def get(self, path=""):
        return self._checked(self.client.get(self.url + path))
