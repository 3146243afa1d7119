import itertools

import pytest

from companion.following.verdict import Verdict
from companion.live.calibration import Calibration, View
from companion.live.saved import Saved
from companion.live.session import Session
from companion.reading import refusals
from companion.reading.results import Choice, Question
from companion.rules import CompanionError, Mend, Square, domingo
from companion.table import Setup, Table
from tests.following.ideal import verdict_on
from tests.live.helpers import DIE, DRAWN, LAID, TWO_LAID, scene
from tests.table.positions import square
from tests.web.helpers import IdealCamera


class Evening:
    """A saved game, and a camera that sees whatever it is told to."""

    def __init__(self, folder, monkeypatch, *start, seat=0):
        self.table = Table(folder)
        self.id = self.table.start(*start or ["domingo"]).game.id
        self.follower = IdealCamera(monkeypatch, DIE)
        self.session = Session(self.table, self.id, seat, "webcam", Saved())
        self._tenths, self._scene = itertools.count(), 0

    def wait(self):
        for _ in range(5):
            shown = self.session.feed(scene(self._scene), next(self._tenths) / 10)
        return shown

    def see(self, table):
        self.follower.table = table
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
    evening.see(DIE)
    return evening


def test_a_new_game_starts_from_the_table_and_each_move_is_a_step(evening):
    evening.see(DRAWN)
    evening.see(DRAWN)
    shown = evening.see(TWO_LAID)
    events = [step.event for step in evening.table.steps(evening.game)]
    assert events[-3:] == ["Drew the 2-5.", "Laid the 2-5.", "Laid the 4-4."]
    assert evening.seat.position == TWO_LAID
    assert shown.version == evening.game.version
    assert shown.outlines.keys() >= TWO_LAID.cells.keys()


def test_a_game_under_way_is_joined_with_the_cameras_calibration(evening):
    saved = Saved({"webcam": Calibration(View("left", mirrored=True))})
    Session(evening.table, evening.id, 0, "webcam", saved)
    assert evening.follower.made[-1]["side"] == "right"


@pytest.mark.parametrize("kind", ["hand", "unclear", "waiting"])
def test_nothing_is_committed_half_way(evening, kind):
    before = evening.game
    assert evening.see(Verdict(kind, "", refusal=refusals.unclear())).verdict.kind == kind
    evening.see(Verdict("moved", "", (Mend(LAID),), matches=True, settled=False))
    assert evening.game == before


def test_an_illegal_move_is_called_out_to_every_phone_until_it_is_put_back(evening):
    evening.see(LAID)
    evening.see(square(3, "2-5 0,-2 0,-1", "2-5 1,0 2,0"))
    assert "already in the square" in evening.game.news.lines[0]
    assert (evening.game.news.tone, evening.seat.position) == ("warning", LAID)
    evening.see(LAID)
    assert evening.game.news.lines == ("The table matches the game again.",)
    assert evening.seat.offer is None


def test_the_same_complaint_may_bring_another_question(evening):
    for position in (LAID, TWO_LAID):
        question = Question("double-blank", "Is it?", (Choice("It is", position),))
        evening.see(Verdict("asked", "Which?", questions=(question,)))
        assert evening.seat.questions == (question,)


def test_a_question_stays_until_a_phone_answers_it(evening):
    other = Square(((5,),), ())
    question = Question("starting-die", "Which?", (Choice("3", DIE), Choice("5", other)))
    evening.see(Verdict("asked", "Which?", questions=(question,)))
    evening.see(DIE)
    evening.table.act(evening.id, {"type": "answer", "question": 0, "choice": 1})
    assert evening.seat.position == other


def test_a_lifted_tile_is_the_players_to_lay_again(evening):
    evening.see(LAID)
    evening.see(DIE)
    assert (evening.seat.position, evening.seat.moves) == (DRAWN, 0)


def test_an_undo_is_not_played_again_before_the_table_changes(evening):
    evening.see(LAID)
    evening.table.act(evening.id, {"type": "undo"})
    evening.wait()
    assert evening.seat.position.cells == DIE.cells
    assert "Lift the last tile" in evening.game.news.lines[0]
    evening.see(DIE)
    evening.see(LAID)
    assert evening.seat.position == LAID


def test_outlines_stay_with_their_cells_through_an_undo(evening):
    before = evening.see(LAID)
    evening.table.act(evening.id, {"type": "undo"})
    after = evening.see(Verdict("hand", "", refusal=refusals.hand()))
    assert after.outlines[0, 0] == before.outlines[0, 2]


def test_a_camera_never_goes_on_to_the_neighbours_square(data_folder, monkeypatch):
    start = "domingo", Setup("same-tile"), ["A", "B", "C"]
    evening = Evening(data_folder, monkeypatch, *start, seat=1)
    evening.table.act(evening.id, {"type": "rename", "seat": 1, "name": "Bea"})
    evening.see(DIE)
    evening.table.act(evening.id, {"type": "remove-player", "seat": 0})
    with pytest.raises(CompanionError, match="stopped"):
        evening.see(LAID)
    assert [seat.position.grid for seat in evening.game.state.seats] == [((3,),), ((0,),)]


def test_a_correction_during_a_look_is_not_overwritten(evening, monkeypatch):
    def look(_, record):
        if evening.seat.position == DIE:
            evening.table.act(evening.id, {"type": "cell", "at": [0, 0], "value": 6, "die": True})
            return verdict_on(record, LAID)
        return Verdict("hand", "A hand.", refusal=refusals.hand())

    monkeypatch.setattr(evening.follower, "look", look)
    evening.see(None)
    assert evening.seat.position.grid == ((6,),)


def test_a_move_that_could_not_be_saved_is_seen_again(evening, monkeypatch):
    def full(*_):
        raise CompanionError("disk-full", "The disk is full.")

    with monkeypatch.context() as broken, pytest.raises(CompanionError, match="full"):
        broken.setattr(evening.table, "take", full)
        evening.see(LAID)
    evening.wait()
    assert evening.seat.position == LAID


def test_clearing_the_table_leaves_a_finished_game_alone(evening):
    real = DIE
    for tile in [(a, b) for a in range(1, 7) for b in range(a, 7)][:12]:
        real = domingo.draw(real, tile)
        laid = (domingo.put(real, at) for at in domingo.placements(real))
        shown = evening.see(real := next(filter(domingo.can_finish, laid)))
    assert shown.over
    evening.see(DIE)
    assert evening.seat.position.grid == real.grid


def test_in_a_draft_a_tile_beside_the_square_is_not_drawn(data_folder, monkeypatch):
    evening = Evening(data_folder, monkeypatch, "domingo", Setup("draft"), ["A", "B"])
    evening.see(DIE)
    evening.table.act(evening.id, {"type": "line", "tiles": [[2, 5], [1, 1]]})
    evening.table.act(evening.id, {"type": "pick", "place": 0})
    steps = evening.game.cursor
    evening.see(domingo.draw(DIE, (1, 1)))
    assert (evening.seat.position, evening.game.cursor) == (DRAWN, steps)
    evening.see(LAID)
    assert evening.seat.position == LAID


def test_a_camera_that_has_gone_keeps_no_picture_and_can_come_back(evening, monkeypatch):
    evening.session.rest_if_idle(Saved())
    assert evening.session.picture().size
    monkeypatch.setattr("companion.live.session.monotonic", lambda: float("inf"))
    evening.session.rest_if_idle(Saved())
    with pytest.raises(CompanionError, match="Waiting for the camera"):
        evening.session.picture()
    evening.see(LAID)
    assert evening.seat.position == LAID
