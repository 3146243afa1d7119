"""Luzon and Castle Rock over time: taps, corrections, take-backs and what pictures show."""

import json
from dataclasses import replace

import pytest

from companion.following.record import Fix
from companion.following.verdict import Verdict
from companion.reading.results import Choice, Doubt, Question
from companion.rules import DrawNext, Mend, Remove, TakeBack, TurnUp, say
from companion.table import Setup, archive
from tests.rules.games import luzon, row
from tests.table.conftest import Session
from tests.table.test_storage import exported, refusal

LUZON = luzon("6-6 1-2 | 4-5 | | 0-0 0-1 | 5-6", "0-3 3-6")
ROW = row("2-6 0-3 1-6 1-4 1-1", 23)


def seeing(*moves, **more):
    return lambda _: Verdict("moved", "", moves, matches=True, **more)


@pytest.fixture
def join(start):
    def joined(position, **more):
        game = start(position.game)
        game.take(seeing(Mend(position, afresh=True), **more))
        return game

    return joined


def test_luzon_is_tapped_to_its_end_and_taken_back_to_its_start(join):
    game = join(LUZON)
    game.act("remove", tiles=["6-3", "0-3"])
    game.act("move", **{"from": 1, "to": 3})
    for pair in (["1-2", "4-5"], ["0-1", "5-6"], ["6-6", "0-0"]):
        game.act("remove", tiles=pair)
    assert (game.status, game.seat.moves) == ("won", 5)
    for _ in range(5):
        game.act("take-back")
    assert game.position == LUZON


@pytest.mark.parametrize(
    ("position", "action", "words"),
    [
        (LUZON, {"type": "remove", "tiles": ["6-6", "0-0"]}, "The 6-6 is not free"),
        (LUZON, {"type": "remove", "tiles": ["2-2", "4-4"], "anyway": True}, "two free tiles"),
        (LUZON, {"type": "remove", "tiles": ["1-2", "1-2"], "anyway": True}, "two free tiles"),
        (LUZON, {"type": "move", "from": 6, "to": 3, "anyway": True}, "cannot fill a column"),
        (LUZON, {"type": "move", "from": 1, "to": 7, "anyway": True}, "numbered 1 to 5"),
        (LUZON, {"type": "entry", "at": [6, 0], "entry": "1-1"}, "No tile lies there"),
        (LUZON, {"type": "draw"}, "“type”"),
        (ROW, {"type": "move", "from": 1, "to": 2}, "“type”"),
        (ROW, {"type": "remove", "tiles": ["?"]}, "“tiles”"),
        (ROW, {"type": "entry", "at": [1, 0], "entry": "?"}, "“entry”"),
        (row("1-2", 3, "0-0"), {"type": "remove", "tiles": ["0-0"], "anyway": True}, "of the row"),
    ],
)
def test_what_cannot_be_done_changes_nothing(join, position, action, words):
    game = join(position)
    assert words in refusal(lambda: game.act(**action)).message
    assert game.table.game(game.game.id).state.seats[0].position == position


def test_a_deal_is_tapped_in_and_a_game_in_progress_too(start):
    game = start("castle-rock")
    for n, entry in enumerate(["6-2", "0-3", "1-6", "1-4"]):
        game.act("entry", at=[0, n], entry=entry)
    assert game.position == row("2-6 0-3 1-6 1-4", 24)
    game.act("stock", count=10)
    game.act("entry", at=[1, 0], entry="0-0")
    assert game.position == row("2-6 0-3 1-6 1-4", 10, "0-0")


def test_a_draw_and_the_naming_of_its_tile_are_undone_together(join):
    game = join(ROW)
    game.act("draw")
    game.act("entry", at=[0, 5], entry="5-5")
    assert game.position == row("2-6 0-3 1-6 1-4 1-1 5-5", 22)
    assert [move for _, move in game.game.step.moves] == [DrawNext(), TurnUp(0, "5-5")]
    assert game.act("undo").state.seats[0].position == ROW


def test_doubts_and_corrections_stay_with_their_tiles_as_the_gap_closes(join):
    doubts = [Doubt(say("Sure?"), (0, n), ("1-5",)) for n in (1, 3)]
    game = join(ROW, doubts=tuple(doubts))
    game.act("entry", at=[0, 4], entry="1-2")
    game.act("remove", tiles=["0-3"])
    assert [doubt.at for doubt in game.seat.doubts] == [(0, 2)]
    assert game.seat.fixes == (Fix((0, 3), "1-2", "1-1"),)
    game.act("take-back")
    assert game.position == row("2-6 0-3 1-6 1-4 1-2", 23)
    assert [doubt.at for doubt in game.seat.doubts] == [(0, 3)]


def test_counting_the_stock_answers_the_question_about_it(join):
    game = join(ROW, questions=(Question("stock", say("How many?")),))
    assert game.seat.questions
    game.act("stock", count=12)
    assert (game.seat.questions, game.position.stock) == ((), 12)


def test_the_question_about_the_stock_keeps_up_with_draws(join):
    game = join(ROW, questions=(Question("stock", say("How many?")),))
    game.act("draw")
    assert "22 tiles" in game.seat.questions[0].message


def which_end(*ends):
    choices = (Choice(say("Here"), end, (Mend(end, afresh=True),)) for end in ends)
    return (Question("which-end", say("Which?"), tuple(choices)),)


@pytest.mark.parametrize("choice", [0, 1])
def test_undoing_an_answer_asks_the_question_again(join, choice):
    asked = which_end(ROW, ROW.with_pile(0, ROW.row[::-1]))
    game = join(ROW, questions=asked)
    game.act("answer", question=0, choice=choice)
    game.act("undo")
    assert (game.position, game.seat.questions) == (ROW, asked)


@pytest.mark.parametrize(("choice", "status"), [(0, "lost"), (1, "playing")])
def test_a_guess_at_the_side_loses_no_game(join, choice, status):
    stuck = luzon("0-0 0-1 | 6-6 0-2 | 5-6 0-3 | 5-5 0-4 | 4-5 4-4 1-6 0-5", "")
    turned = replace(stuck, columns=tuple(column[::-1] for column in stuck.columns[::-1]))
    game = join(stuck, questions=which_end(stuck, turned))
    assert game.status == "playing"
    game.act("answer", question=0, choice=choice)
    assert game.status == status


def test_a_guess_at_the_stock_loses_no_game(join):
    game = join(row("0-0 1-1 2-2", 0), questions=(Question("stock", say("How many?")),))
    assert game.status == "playing"
    game.act("answer", question=0)
    assert game.status == "lost"


@pytest.mark.parametrize(
    ("choice", "tiles", "doubted"), [(0, "2-6 0-4 1-6 1-4 1-1", 0), (1, "1-1 1-4 1-6 0-4 2-6", 4)]
)
def test_saying_which_end_is_which_keeps_corrections_and_doubts(join, choice, tiles, doubted):
    asked = (*which_end(ROW, ROW.with_pile(0, ROW.row[::-1])), Question("other", say("Check.")))
    game = join(ROW, questions=asked, doubts=(Doubt(say("Sure?"), (0, 0), ("2-5",)),))
    game.act("entry", at=[0, 1], entry="0-4")
    game.act("stock", count=12)
    game.act("answer", question=0, choice=choice)
    assert (game.position, game.seat.questions) == (row(tiles, 12), asked[1:])
    assert [doubt.at for doubt in game.seat.doubts] == [(0, doubted)]


def test_a_picture_may_show_that_a_tile_came_and_went_unseen(join):
    game = join(ROW)
    game.take(seeing(DrawNext(), Remove(("1-4", "1-1", "?")), DrawNext(), TurnUp(0, "5-5")))
    assert game.position == row("2-6 0-3 1-6 5-5", 21, "1-4 1-1")
    game.take(seeing(TakeBack(), TakeBack(), TakeBack()))
    assert game.position == ROW


def test_a_numbered_row_comes_in_the_same_order_whatever_is_removed(table):
    orders = []
    for removes in (False, True):
        game, order = Session(table, table.start("castle-rock", Setup(deal=2)).game), []
        while game.position.stock:
            game.act("draw")
            order.append(game.position.row[-1])
            if removes and len(game.position.row) > 3:
                game.act("remove", tiles=[game.position.row[1]], anyway=True)
        orders.append(order)
    assert orders[0] == orders[1]
    assert len(set(orders[0])) == 25


@pytest.mark.parametrize(
    "move",
    [
        {"type": "move", "source": 0, "target": 1},
        {"type": "turn-up", "column": 4, "entry": "1-1"},
        {"type": "mend", "position": LUZON.to_json()},
    ],
)
def test_an_export_with_a_move_of_another_game_is_refused(join, table, move):
    join(ROW).act("draw")
    file = json.loads(exported(table))
    file["games"][0]["steps"][-1]["moves"] = [[0, move]]
    assert "moves" in refusal(lambda: archive.restore(table.database, file)).message
