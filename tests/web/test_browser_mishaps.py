"""What the page does when a file, the network or the store lets it down."""

import json

from playwright.sync_api import expect

from companion.web import history
from companion.web.services import services
from tests.table.positions import full
from tests.web.helpers import PICTURE, Phone
from tests.web.test_browser import audit, photograph, settled, tap


def test_the_original_is_sent_and_a_failed_upload_lets_the_next_one_go(new_phone, reader):
    page, sent = new_phone(), []
    page.clock.install()

    def drop(route):
        sent.append(route.request.url)
        route.abort()

    page.route("**/from-photo*", drop)
    photograph(page, "Choose a photo")
    while not page.locator("#toast p").count():
        page.clock.run_for(3000)
    expect(page.locator("#toast")).to_contain_text("did not arrive whole")
    assert (len(sent), len(set(sent))) == (3, 1)
    page.unroute("**/from-photo*")

    page.evaluate("() => { File.prototype.arrayBuffer = () => Promise.reject(new Error()); }")
    photograph(page, "Choose a photo")
    expect(page.locator("#toast")).to_contain_text("could not read the file")
    page.evaluate("delete File.prototype.arrayBuffer")

    reader.will_read(full())
    photograph(page, "Choose a photo", PICTURE[: len(PICTURE) * 9 // 10])
    expect(page.locator("#toast")).to_contain_text("cut off")
    reader.will_read(full())
    photograph(page, "Choose a photo")
    expect(page.locator("#tally b")).to_have_text("16")


def test_a_damaged_store_is_exported_with_a_word_and_then_rescued(new_phone, app, client):
    games = [Phone(client).view["id"] for _ in range(3)]
    database = services(app).table.database
    with database.transaction(write=True) as db:
        db.execute("UPDATE games SET setup = '{' WHERE id = ?", [games[0]])
        db.execute("DROP TABLE scores")
    page = new_phone()
    page.goto("/history")
    expect(page.locator("#games .list a")).to_have_count(3)
    expect(page.get_by_text("Damaged", exact=True)).to_be_visible()
    audit(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export all").click()
    assert json.loads(download.value.path().read_bytes())["left_out"] == games[:1]
    expect(page.locator("#toast")).to_contain_text("left out of the export: 1")
    tap(page, "Set it aside")
    expect(page.locator("#toast")).to_contain_text("Games kept: 2")
    expect(page.locator("#games .list a")).to_have_count(2)


def test_a_large_file_with_a_damaged_game_imports_nothing(new_phone, client, tmp_path):
    Phone(client)
    file = json.loads(client.get("/api/export").data)
    large = file["games"][0] | {"note": "x" * (history.MAX_IMPORT_BYTES // 6)}
    file["games"] = [large | {"id": "a"}, large | {"id": "b"}, large | {"id": "c", "cursor": 9}]
    (tmp_path / "games.json").write_text(json.dumps(file))
    page = new_phone()
    page.goto("/history")
    expect(page.locator("#games h2")).to_be_visible()
    with page.expect_file_chooser() as opened:
        tap(page, "Import")
    opened.value.set_files(tmp_path / "games.json")
    expect(page.locator("#toast")).to_contain_text("Game 3 of the file is damaged")
    assert client.get("/api/statistics").json["games"] == 1


def test_an_open_page_follows_a_backup_that_is_put_back(new_phone, app, client):
    game, path = Phone(client), services(app).table.database.path
    backup = path.read_bytes()
    game.act("cell", at=[0, 0], value=3, die=True)
    page = new_phone()
    page.goto(f"/games/{game.view['id']}")
    settled(page, 2)
    (path.parent / "backup").write_bytes(backup)
    (path.parent / "backup").replace(path)
    settled(page, 1)
