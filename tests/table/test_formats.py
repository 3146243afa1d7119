"""Format 1 becomes format 2. No file in the format folders is ever to be rewritten."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from companion.rules import Draw, Lay, Mend, Move, RollHalf, TurnUp
from companion.table import Table, archive, history, stored
from companion.table.database import Database
from companion.table.migration import add_moves
from tests.rules.games import luzon, row
from tests.table.positions import square
from tests.table.test_column_photos import patience
from tests.table.test_storage import exported, refusal

HERE = Path(__file__).parent


def opened(folder, source):
    table = Table(folder)
    if source.suffix == ".json":
        archive.restore(table.database, json.loads(source.read_bytes()))
    else:
        with closing(table.database.connect()) as db:
            db.executescript(source.read_text("utf-8"))
    return table


def games(table):
    return {game["id"]: game for game in json.loads(exported(table))["games"]}


def schema(table):
    with closing(sqlite3.connect(table.database.path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


@pytest.fixture
def old(tmp_path):
    return opened(tmp_path / "old", HERE / "format-1" / "games.sql")


@pytest.fixture
def imported(tmp_path):
    return games(opened(tmp_path / "imported", HERE / "format-1" / "export.json"))


def test_a_database_and_its_export_become_the_same_games(old, imported):
    assert schema(old) == 1
    history.listing(old.database)
    assert (games(old), schema(old)) == (imported, 2)
    steps = [step for game in imported.values() for step in game["steps"]]
    assert {"move", "mend"} <= {move["type"] for s in steps for _, move in s.get("moves", ())}


def test_a_move_from_format_1_can_be_taken_back(old):
    [game] = [e["id"] for e in history.listing(old.database)["games"] if e["game"] == "patience"]
    before = old.game(game).state.seats[0].position
    old.act(game, {"type": "redo"})
    assert old.act(game, {"type": "take-back"}).state.seats[0].position == before


def inferred(table, game):
    """The moves that are worked out for a game's steps once they have been stripped of theirs."""
    steps = json.loads(exported(table, game.id))["games"][0]["steps"]
    add_moves(steps := [{k: v for k, v in step.items() if k != "moves"} for step in steps])
    return [played.move for step in steps for played in stored.read_step(step, game.setup).moves]


def test_the_moves_of_a_square_are_inferred(start, table):
    game = start(square(3))
    game.act("draw", tile=[0, 2])
    game.act("roll", half=0, value=4)
    game.act("lay", at=[[-1, 0], [-1, -1]])
    game.show(square(3, "0-2 -1,0:4 -1,-1", "5-6 0,1 0,2"))
    game.act("cell", at=[1, 2], value=1)
    assert inferred(table, game.game) == [
        *(Draw((0, 2)), RollHalf(0, 4), Lay(((-1, 0), (-1, -1)))),
        *(Draw((5, 6)), Lay(((1, 2), (1, 3))), Mend(game.position)),
    ]


def test_the_moves_of_a_solitaire_are_inferred(start, table):
    game = start(patience())
    game.show(patience(c1="1-3 3-5", c2="4-0"))
    assert inferred(table, game.game) == [Move(1, 0), TurnUp(1, "4-0")]


@pytest.mark.parametrize("damage", ["'{'", "'[]'", "replace(step, 'position', 'posit1on')"])
def test_a_damaged_game_keeps_no_other_from_migrating(old, imported, damage):
    broken = next(name for name, game in imported.items() if len(game["steps"]) > 1)
    with closing(old.database.connect()) as db:
        db.execute(f"UPDATE steps SET step = {damage} WHERE game = ? AND number = 1", [broken])
    history.listing(old.database)
    assert json.loads(exported(old))["left_out"] == [broken]
    del imported[broken]
    assert (games(old), schema(old)) == (imported, 2)


def test_a_file_that_cannot_be_written_is_left_whole_and_still_exports(old, imported, monkeypatch):
    before = old.database.path.read_bytes()

    def read_only(database):
        return sqlite3.connect(f"{database.path.as_uri()}?mode=ro", uri=True, isolation_level=None)

    monkeypatch.setattr(Database, "connect", read_only)
    assert len(history.listing(old.database)["games"]) == 4
    assert games(old) == imported
    assert old.database.path.read_bytes() == before


def test_an_old_file_that_is_cut_short_is_not_written_to(old):
    path = old.database.path
    path.write_bytes(cut := path.read_bytes()[:-4096])
    assert "damaged" in history.listing(old.database)
    assert Path(archive.set_aside(old.database)["moved_to"]).read_bytes() == cut


def test_a_digit_that_turns_into_another_is_noticed(start, table):
    game = start(square(3)).game
    with table.database.transaction(write=True) as db:
        db.execute("UPDATE steps SET step = replace(step, '[[3]]', '[[4]]')")
    assert refusal(lambda: table.game(game.id)).code == "damaged"
    assert json.loads(exported(table))["left_out"] == [game.id]


@pytest.mark.parametrize("source", ["games.sql", "export.json"])
def test_format_2_opens(tmp_path, source):
    table = opened(tmp_path, HERE / "format-2" / source)
    playing = history.listing(table.database, playing=True)["games"]
    ids = {(each["game"], each["mode"]): each["id"] for each in playing}
    draft = table.game(ids["domingo", "draft"])
    assert [(s.name, s.picked) for s in draft.state.seats] == [("Anna", ((3, 4),)), ("さくら", ())]
    assert table.evening(draft).points == [[7, 0], [0, 0]]
    assert draft.state.seats[0].undone == square(3, "3-4 0,1 0,2", sets=2)
    solo = table.act(ids["domingo", "solo"], {"type": "adopt"}).state.seats[0]
    assert solo.position.cells == square(3, "1-4 0,1 0,2", "5-6 0,3 0,4", "4-4 0,5 1,5").cells
    solitaire = table.act(ids["patience", "solo"], {"type": "take-back"})
    assert solitaire.state.seats[0].position == patience()
    dealt = table.game(ids["jubilee", "solo"])
    assert (dealt.setup.deal, dealt.setup.is_aided(dealt.state.seats[0])) == (7, True)
    assert table.game(ids["buccaneer", "solo"]).setup.retry


@pytest.mark.parametrize("source", ["face-up.sql", "face-up.json"])
def test_format_2_opens_with_luzon_and_castle_rock(tmp_path, source):
    table = opened(tmp_path, HERE / "format-2" / source)
    ids = {(e["game"], e["deal"]): e["id"] for e in history.listing(table.database)["games"]}

    def after(game, *actions):
        return [table.act(game, {"type": each}) for each in actions][-1].state.seats[0].position

    assert after(ids["luzon", None], "take-back", "take-back") == luzon(
        "6-6 1-2 | 4-5 | | 0-0 0-1 | 5-6", "0-3 3-6"
    )
    assert after(ids["castle-rock", None], "take-back") == row("2-6 0-3", 20, "1-6 1-4 1-1")
    assert after(ids["castle-rock", None], "take-back") == row("2-6 0-3 1-6 1-4 1-1", 20)
    assert after(ids["castle-rock", 7], "undo", "draw") == row("1-6 3-4 0-2 3-3", 24)
