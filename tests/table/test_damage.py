"""Damaged databases, backups that are put back, and imports of games that are already here."""

import json
import sqlite3
import sys
from contextlib import closing

import pytest

from companion.table import Table, archive, history
from companion.table.folder import data_folder as chosen_folder
from tests.table.positions import square
from tests.table.test_storage import exported, refusal

PAGE = 4096


@pytest.fixture
def saved(start, table):
    """Sixty games, which is enough for every table to have several pages."""
    game = start("domingo", ["Ann", "Ben"], mode="same-tile")
    game.act("cell", at=[0, 0], value=3, die=True)
    file = json.loads(exported(table))
    table.delete(game.game.id)
    file["games"] = [file["games"][0] | {"id": f"game{k:02}"} for k in range(60)]
    archive.restore(table.database, file)
    return {game["id"]: game for game in file["games"]}


def test_whichever_page_is_lost_only_the_games_on_it_are(saved, table, tmp_path):
    data = table.database.path.read_bytes()
    with closing(sqlite3.connect(table.database.path)) as db:
        roots = dict(db.execute("SELECT name, rootpage - 1 FROM sqlite_master"))
    for page in sorted(set(range(1, len(data) // PAGE)) - {roots["games"], roots["steps"]}):
        lost = data[page * PAGE :][:PAGE]
        holds_rows = b'"mode"' in lost or b'"seats"' in lost
        touched = {name for name in saved if holds_rows and name.encode() in lost}
        other = Table(tmp_path / str(page))
        other.database.path.parent.mkdir()
        other.database.path.write_bytes(
            data[: page * PAGE] + bytes(PAGE) + data[page * PAGE :][PAGE:]
        )
        file = json.loads(exported(other))
        assert set(file["left_out"]) <= touched
        assert file["games"] == [saved[name] for name in saved if name not in file["left_out"]]
        pages = [history.listing(other.database, n)["games"] for n in range(3)]
        assert {game["id"] for games in pages for game in games} >= saved.keys() - touched
        assert archive.set_aside(other.database)["kept"] == len(file["games"])
        assert json.loads(exported(other))["games"] == file["games"]
        assert other.act(file["games"][0]["id"], {"type": "undo"}).cursor == 0


def test_a_file_that_is_cut_short_keeps_the_games_before_the_cut(saved, table):
    path = table.database.path
    path.write_bytes(path.read_bytes()[: -2 * PAGE])
    file = json.loads(exported(table))
    assert 30 < len(file["games"]) == 60 - len(file["left_out"]) < 60
    assert "damaged" in history.listing(table.database)


@pytest.mark.parametrize("key", [b'"grid"', b'"mode"', b'"Ann"'])
@pytest.mark.parametrize("letter", [b"\xe7", b'"', b"\0"])
def test_one_bad_letter_costs_one_game(saved, table, key, letter):
    data = table.database.path.read_bytes()
    at = data.rindex(key) + 1
    table.database.path.write_bytes(data[:at] + letter + data[at + 1 :])
    file = json.loads(exported(table))
    assert len(file["games"]) == 60 - len(file["left_out"]) >= 59
    assert all(game == saved[game["id"]] for game in file["games"])
    assert sum(len(history.listing(table.database, n)["games"]) for n in range(3)) == 60


def test_the_list_tells_of_damage_that_only_a_write_has_met(saved, table):
    data = table.database.path.read_bytes()
    table.database.path.write_bytes(data.replace(b"won INTEGER", b"won INTEGE("))
    assert refusal(lambda: table.start("domingo")).code == "damaged"
    assert "damaged" in history.listing(table.database)
    assert archive.set_aside(table.database)["kept"] == 60
    assert "damaged" not in history.listing(table.database)


def test_a_page_that_is_ahead_of_a_restored_backup_changes_nothing(start, table):
    game = start(square(3))
    game.act("draw", tile=[1, 2])
    backup = table.database.path.read_bytes()
    shown = game.act("lay", at=[[0, 1], [0, 2]])
    table.database.path.write_bytes(backup)
    assert refusal(lambda: game.act("undo", version=shown.version)).code == "conflict"


def test_a_game_that_went_on_is_brought_up_to_date_also_in_its_second_copy(start, table, tmp_path):
    game, other = start(square(3)), Table(tmp_path)

    def carried_over():
        archive.restore(other.database, json.loads(exported(table)))
        return [other.game(each["id"]).step for each in history.listing(other.database)["games"]]

    carried_over()
    assert [game.act("draw", tile=[1, 2]).step] == carried_over()
    assert [game.act("undo").step] == carried_over()
    stale = {"type": "redo", "version": 1}
    assert refusal(lambda: other.act(game.game.id, stale)).code == "conflict"
    own = other.act(game.game.id, {"type": "draw", "tile": [6, 6]}).step
    assert [game.act("redo").step, own] == carried_over()
    assert [game.act("lay", at=[[0, 1], [0, 2]]).step, own] == carried_over()


def test_a_backup_brings_back_a_game_that_is_damaged_here(start, table):
    game = start(square(3)).game
    file = json.loads(exported(table))
    with table.database.transaction(write=True) as db:
        db.execute("UPDATE steps SET step = '{'")
    assert archive.restore(table.database, file)["added"] == 1
    [back] = json.loads(exported(table))["games"]
    assert table.game(back["id"]).step == game.step


def test_a_part_can_be_checked_without_being_saved(saved, table, tmp_path):
    file, other = json.loads(exported(table)), Table(tmp_path).database
    archive.restore(other, file, check_only=True)
    assert history.listing(other)["games"] == []
    file["games"][4]["cursor"] = 99
    assert "Game 55 " in refusal(lambda: archive.restore(other, file, 51)).message


def test_writes_ask_macos_to_empty_the_drives_cache(table):
    with table.database.transaction(write=True) as db:
        assert db.execute("PRAGMA fullfsync").fetchone()[0] == 1


def test_the_microsoft_stores_python_keeps_games_outside_its_package(monkeypatch, tmp_path):
    monkeypatch.delenv("COMPANION_DATA")
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path)
    monkeypatch.setattr("companion.table.folder.user_data_path", lambda *_, **__: tmp_path / "old")
    monkeypatch.setattr(sys, "base_prefix", r"C:\Program Files\WindowsApps\Python.3.13")
    assert chosen_folder() == tmp_path / ".domino-companion"
    (tmp_path / "old").mkdir()
    assert chosen_folder() == tmp_path / "old"
