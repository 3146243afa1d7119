import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from companion.rules import CompanionError, say
from companion.table import Table, archive, history, stored_words
from companion.table.database import Database
from companion.table.forms import parse_json
from tests.table.positions import columns, full, square

FIXTURES = Path(__file__).parent / "format-1"


def refusal(work):
    with pytest.raises(CompanionError) as caught:
        work()
    return caught.value


def exported(table, game_id=None):
    return "".join(archive.export(table.database, game_id))


def test_a_game_is_the_same_after_a_restart(start, data_folder):
    game = start(square(3, "1-2 0,1 0,2"))
    game.act("cell", at=[0, 1], value=4)
    game.show(square(3, "1-2 0,1 0,2", "5-6 0,3 0,4", "4-4 0,5 1,5"))
    again = Table(data_folder).game(game.game.id)
    assert again == game.game
    assert again.state.seats[0].offer.reason.values["reason"].template.startswith("The square")


def test_a_repeated_request_counts_once(start, table):
    game = start(square(3))
    first = game.act("draw", request="a", version=1)
    assert game.act("draw", request="a", version=1) == first
    assert (
        table.start("domingo", request="b").game.id == table.start("domingo", request="b").game.id
    )


def test_of_phones_that_write_at_once_one_wins_and_the_rest_are_told(start, table):
    game = start(square(3)).game

    def draw(pips):
        try:
            return table.act(game.id, {"type": "draw", "tile": [pips, 6], "version": 1})
        except CompanionError as error:
            return error.code

    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(draw, range(1, 7)))
    assert answers.count("conflict") == 5
    assert table.game(game.id) in answers


def test_players_do_not_get_in_each_others_way_but_a_stale_undo_is_refused(start):
    game = start("domingo", ["Ann", "Ben"], mode="same-tile")
    game.act("cell", seat=0, at=[0, 0], value=2, die=True, version=1)
    game.act("cell", seat=1, at=[0, 0], value=5, die=True, version=1)
    assert [seat.position.grid for seat in game.game.state.seats] == [((2,),), ((5,),)]
    assert refusal(lambda: game.act("undo", version=2)).code == "conflict"


def test_a_full_disk_is_named_and_loses_nothing(start, table, monkeypatch):
    game = start(square(3))
    connect = Database.connect

    def with_no_room(database):
        db = connect(database)
        db.execute("PRAGMA max_page_count = 1")  # SQLite keeps the pages that it has
        return db

    def fill():
        for n in range(500):
            game.act("cell", at=[0, 0], value=n % 6 + 1, die=True)

    with monkeypatch.context() as patched:
        patched.setattr(Database, "connect", with_no_room)
        assert refusal(fill).code == "disk-full"
        assert table.game(game.game.id) == game.game
    assert game.act("draw").cursor == len(table.steps(game.game)) - 1


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 999, lambda data: data[:5000]])
def test_a_damaged_file_is_left_alone_until_it_is_set_aside(start, table, damage):
    game, path = start(square(3)), table.database.path
    assert refusal(lambda: archive.set_aside(table.database)).code == "not-damaged"
    path.write_bytes(damaged := damage(path.read_bytes()))
    assert refusal(lambda: game.act("draw")).code == "damaged"
    assert refusal(lambda: start("domingo")).code == "damaged"
    assert Path(archive.set_aside(table.database)["moved_to"]).read_bytes() == damaged
    assert start("domingo").game.version == 1


def test_one_damaged_game_spoils_no_other(start, table):
    broken, sound = start(square(3)).game, start(full()).game
    with table.database.transaction(write=True) as db:
        db.execute("UPDATE steps SET step = '{' WHERE game = ?", [broken.id])
    assert refusal(lambda: table.game(broken.id)).code == "damaged"
    assert [game["id"] for game in json.loads(exported(table))["games"]] == [sound.id]
    table.delete(broken.id)
    assert table.game(sound.id) == sound


def test_what_could_not_be_read_back_is_never_saved(start, table):
    game = start("patience")
    heap = columns("patience", "30 1-2 | 30 1-3 | 30 1-4 | 30 1-5 | | |")
    assert "over 100 tiles" in refusal(lambda: game.show(heap)).message
    assert table.game(game.game.id) == game.game


def test_a_newer_schema_is_not_touched(start, table):
    start("domingo")
    with closing(sqlite3.connect(table.database.path)) as db:
        db.execute("PRAGMA user_version = 3")
    before = table.database.path.read_bytes()
    assert refusal(lambda: start("domingo")).code == "newer-format"
    assert table.database.path.read_bytes() == before


def test_statistics_count_finished_legal_games_and_follow_undo_and_delete(start, table):
    def statistics():
        with table.database.transaction() as db:
            return history.statistics(db)

    best = start(full())
    start(full(t0="1-1 0,0 0,1"))
    start(square(3))
    lost = start(columns("patience", "1-3 | 1 3-5 | 2 5-2 | 3 2-6 | 4 0-0 | 5 4-4 | 6 6-1"))
    lost.act("end")
    assert [(each["id"], each["score"]) for each in statistics()["best"]] == [(best.game.id, 16)]
    assert statistics()["solitaires"] == [{"game": "patience", "played": 1, "won": 0}]
    lost.act("undo")
    table.delete(best.game.id)
    assert (statistics()["best"], statistics()["solitaires"]) == ([], [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_imports_whole_however_it_was_saved(start, table, tmp_path, encoding):
    game = start("domingo", ["さくら", "=1+1"], mode="draft", sets=2)
    game.act("line")
    game.act("pick", place=0)
    game.act("undo")
    text = json.dumps(json.loads(exported(table)), ensure_ascii=False, indent=2)
    other = Table(tmp_path)
    file = parse_json(text.replace("\n", "\r\n").encode(encoding))
    assert archive.restore(other.database, file) == {"added": 1, "already_here": 0}
    assert archive.restore(other.database, file) == {"added": 0, "already_here": 1}
    assert exported(other) == exported(table)


def test_an_import_never_overwrites(start, table):
    game = start(square(3))
    game.act("draw", tile=[1, 2])
    file = parse_json(exported(table, game.game.id))
    game.act("undo")
    game.act("draw", tile=[5, 5])
    assert [archive.restore(table.database, file)["added"] for _ in range(2)] == [1, 0]
    assert table.game(game.game.id) == game.game


def test_a_file_with_one_bad_game_imports_nothing(start, table, tmp_path):
    start(square(3))
    start(full())
    file = json.loads(exported(table))
    file["games"][1]["cursor"] = 7
    other = Table(tmp_path)
    error = refusal(lambda: archive.restore(other.database, file))
    assert "Game 2" in error.message
    assert "cursor" in error.message
    assert json.loads(exported(other))["games"] == []


@pytest.mark.parametrize(
    "template", ["{x.__class__}", "{x:999999999}", "{x[0]}", "{y}", "{", "{0}"]
)
def test_a_stored_sentence_can_do_nothing_but_name_its_values(template):
    field = {"say": template, "values": {"x": "a"}}
    assert refusal(lambda: stored_words.read_words(field)).code == "bad-request"


def test_a_stored_sentence_keeps_its_template():
    message = say("Undone: {event}", event=say("{name} joined.", name="{Ann}"))
    again = stored_words.read_words(parse_json(json.dumps(stored_words.write_words(message))))
    assert (again, again.values["event"].template) == ("Undone: {Ann} joined.", "{name} joined.")


@pytest.mark.parametrize("source", ["games.sql", "export.json"])
def test_format_1_still_opens(table, source):
    """These files are never to be rewritten: every later version must open them."""
    if source == "export.json":
        archive.restore(table.database, parse_json((FIXTURES / source).read_bytes()))
    else:
        with closing(table.database.connect()) as db:
            db.executescript((FIXTURES / source).read_text("utf-8"))
    with table.database.transaction() as db:
        ids = {
            (each["game"], each["mode"]): each["id"]
            for each in history.listing(table.database)["games"]
        }
        assert history.statistics(db)["games"] == 4
    draft = table.game(ids["domingo", "draft"])
    assert [seat.name for seat in draft.state.seats] == ["Ann", "さくら"]
    assert draft.state.round.takers == (None, 0)
    solo = table.act(ids["domingo", "solo"], {"type": "adopt"})
    assert solo.state.seats[0].position.cells == square(3, "1-4 0,1 0,2", "5-6 3,0 3,1").cells
    patience = table.act(ids["patience", "solo"], {"type": "redo"})
    assert patience.step.event == "Moved the 3-5 from column 2 to column 1."
    assert patience.state.seats[0].doubts[0].candidates == ("4-5",)
    assert table.game(ids["domingo", "results"]).state.seats[0].position == full()
