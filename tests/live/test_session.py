import itertools
from dataclasses import replace

import pytest

from companion.following.sightings import Event, Sighting
from companion.live.calibration import Calibration, View
from companion.live.saved import Saved
from companion.live.session import Session
from companion.reading.results import Choice, Question
from companion.rules import CompanionError, Square, domingo
from companion.table import Setup, Table
from tests.live.helpers import DIE, DRAWN, LAID, TWO_LAID, scene, seen, use_follower


class Evening:
    """A saved game, and a camera that sees whatever it is told to."""

    def __init__(self, folder, monkeypatch, *start, seat=0):
        self.table = Table(folder)
        self.id = self.table.start(*start or ["domingo"]).game.id
        self.follower = use_follower(monkeypatch)
        self.session = Session(self.table, self.id, seat, "webcam", Saved())
        self._tenths, self._scene = itertools.count(), 0

    def wait(self):
        for _ in range(5):
            shown = self.session.feed(scene(self._scene), next(self._tenths) / 10)
        return shown

    def see(self, sighting):
        self.follower.script = [sighting]
        self._scene += 1
        return self.wait()

    @property
    def game(self):
        return self.table.game(self.id)

    @property
    def seat(self):
        return self.game.state.seats[self.session.seat]


@pytest.fixture
def evening(data_folder, monkeypatch):
    evening = Evening(data_folder, monkeypatch)
    evening.see(seen("started", DIE))
    return evening


def test_a_new_game_starts_from_the_table_and_each_move_is_a_step(evening):
    assert evening.follower.made[0]["position"] is None
    evening.see(seen("drawn", DRAWN))
    evening.see(seen("unchanged", DRAWN))
    shown = evening.see(seen("moved", TWO_LAID, LAID, TWO_LAID))
    events = [step.event for step in evening.table.steps(evening.game)]
    assert events[-3:] == ["Drew the 2-5.", "Laid the 2-5.", "Laid the 4-4."]
    assert evening.seat.position == TWO_LAID
    assert shown.version == evening.game.version
    assert shown.outlines.keys() >= TWO_LAID.cells.keys()
    assert evening.follower.adopted == []


def test_a_game_under_way_is_joined_with_the_cameras_calibration(evening):
    saved = Saved({"webcam": Calibration(View("left", mirrored=True))})
    Session(evening.table, evening.id, 0, "webcam", saved)
    assert evening.follower.made[-1]["position"] == DIE
    assert evening.follower.made[-1]["side"] == "right"


@pytest.mark.parametrize("kind", ["hand", "unclear", "waiting"])
def test_nothing_is_committed_half_way(evening, kind):
    before = evening.game
    assert evening.see(seen(kind, LAID)).event.kind == kind
    evening.see(seen("unchanged", LAID, settled=False))
    assert evening.game == before


def test_an_illegal_move_is_called_out_to_every_phone_until_it_is_put_back(evening):
    evening.see(seen("illegal", DIE, message="The 2-5 touches nothing. Take it back."))
    assert evening.game.news.lines == ("The 2-5 touches nothing. Take it back.",)
    assert (evening.game.news.tone, evening.seat.position) == ("warning", DIE)
    evening.see(seen("unchanged", DIE))
    assert evening.game.news.lines == ("The table matches the game again.",)


def test_a_question_about_an_illegal_move_goes_when_the_move_does(evening):
    question = Question("house-rule", "Keep it?", (Choice("No", DIE), Choice("Yes", LAID)))
    evening.see(seen("illegal", DIE, questions=(question,)))
    assert evening.seat.questions == (question,)
    evening.see(seen("unchanged", DIE))
    assert evening.seat.questions == ()


def test_the_same_complaint_may_bring_another_question(evening):
    for position in (LAID, TWO_LAID):
        question = Question("double-blank", "Is it?", (Choice("It is", position),))
        evening.see(seen("unclear", DIE, questions=(question,)))
        assert evening.seat.questions == (question,)


def test_a_question_stays_until_a_phone_answers_it(evening):
    other = Square(((5,),), ())
    question = Question("starting-die", "Which?", (Choice("3", DIE), Choice("5", other)))
    evening.see(seen("asked", DIE, questions=(question,)))
    evening.see(seen("unchanged", DIE))
    evening.table.act(evening.id, {"type": "answer", "question": 0, "choice": 1})
    evening.wait()
    assert evening.follower.adopted == [other]


def test_a_move_taken_back_is_undone(evening):
    evening.see(seen("moved", LAID, LAID))
    evening.see(seen("taken-back", DIE))
    assert (evening.seat.position, evening.game.cursor, evening.game.length) == (DIE, 1, 3)


def test_an_undo_is_not_played_again_before_the_table_changes(evening):
    before = evening.see(seen("moved", LAID, LAID))
    evening.table.act(evening.id, {"type": "undo"})
    after = evening.wait()
    assert evening.seat.position == DIE
    assert evening.follower.adopted == [DIE]
    assert after.outlines[0, 0] == before.outlines[0, 2]


def test_a_correction_during_a_look_is_not_overwritten(evening, monkeypatch):
    def look(_):
        if evening.seat.position == DIE:
            evening.table.act(evening.id, {"type": "cell", "at": [0, 0], "value": 6, "die": True})
            return seen("moved", LAID, LAID)
        return Sighting(Event("hand", "A hand."))

    monkeypatch.setattr(evening.follower, "look", look)
    evening.see(None)
    assert evening.seat.position.grid == ((6,),)


def test_a_move_that_could_not_be_saved_is_seen_again(evening, monkeypatch):
    def full(*_):
        raise CompanionError("disk-full", "The disk is full.")

    with monkeypatch.context() as broken, pytest.raises(CompanionError, match="full"):
        broken.setattr(evening.table, "follow", full)
        evening.see(seen("moved", LAID, LAID))
    assert evening.follower.position == DIE
    evening.wait()
    assert evening.seat.position == LAID


def test_clearing_the_table_leaves_a_finished_game_alone(evening):
    square = DIE
    for tile in [(a, b) for a in range(1, 7) for b in range(a, 7)][:12]:
        square = domingo.draw(square, tile)
        laid = (domingo.put(square, at) for at in domingo.placements(square))
        square = next(filter(domingo.can_finish, laid))
    assert evening.see(seen("moved", square, square)).over
    evening.see(seen("taken-back", DIE))
    assert evening.seat.position.grid == square.grid


def test_in_a_draft_a_tile_beside_the_square_is_not_drawn(data_folder, monkeypatch):
    evening = Evening(data_folder, monkeypatch, "domingo", Setup("draft"), ["A", "B"])
    evening.see(seen("started", DIE))
    evening.table.act(evening.id, {"type": "line", "tiles": [[2, 5], [1, 1]]})
    evening.table.act(evening.id, {"type": "pick", "place": 0})
    steps = evening.game.cursor
    evening.see(seen("drawn", replace(DRAWN, drawn=domingo.draw(DIE, (1, 1)).drawn)))
    assert (evening.seat.position, evening.game.cursor) == (DRAWN, steps)
    assert evening.follower.position == DRAWN
    evening.see(seen("moved", LAID, LAID))
    assert evening.seat.position == LAID
