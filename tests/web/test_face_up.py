"""Luzon and Castle Rock through the routes, and in Chromium at 320 px."""

import io
from random import Random

import pytest
from PIL import Image
from playwright.sync_api import expect

from companion.reading.results import Choice, Question
from companion.rules import GAMES, position_from_json
from tests.web.helpers import PICTURE, Phone
from tests.web.test_browser import audit, control, settled, tap, tap_exactly


def play(phone, move):
    position = phone.view["seats"][0]["position"]
    if "move" in move:
        source = next(
            k for k, column in enumerate(position["columns"], 1) if move["move"] in column
        )
        return phone.act("move", to=move["to"], **{"from": source})
    return phone.act("remove", tiles=move["remove"]) if "remove" in move else phone.act("draw")


def play_by_hints(phone):
    while (plan := phone.get("/seats/0/hint"))["moves"]:
        assert len(plan["moves"]) == len(plan["reasons"]) == len(plan["after"])
        for move, after in zip(plan["moves"], plan["after"], strict=True):
            assert move in phone.view["seats"][0]["legal"]
            now = play(phone, move)["seats"][0]["position"]
            assert now == after or "draw" in move


@pytest.mark.parametrize(("game", "deal"), [("luzon", 1), ("castle-rock", 2)])
def test_a_deal_that_is_played_by_the_hints_is_won_at_par_and_at_no_cost(client, game, deal):
    play_by_hints(phone := Phone(client, game=game, deal=deal))
    par, review = phone.get("/par"), phone.get("/seats/0/review")
    assert (phone.view["status"], par["won"]) == ("won", True)
    assert par["moves"] == phone.view["seats"][0]["moves"]
    assert (review["cost"], review["result"], review["is_forecast"]) == (0, 1, False)
    assert review["expected"] + review["luck"] == pytest.approx(1)
    picture = Image.open(io.BytesIO(client.get(f"{phone.url}/picture").data))
    assert len(picture.crop((0, 300, 1080, 900)).getcolors(10**6)) > 1  # not the bare table
    turn = review["turns"][2]
    again = client.post(f"{phone.url}/seats/0/retry", json={"index": turn["index"]}).json
    assert again["seats"][0]["position"] == turn["position"]


@pytest.mark.parametrize(("game", "deal"), [("luzon", 6), ("castle-rock", 1)])
def test_careless_play_is_lost_and_the_review_shows_where(client, game, deal):
    phone, chance = Phone(client, game=game, deal=deal), Random(1)
    while phone.view["status"] == "playing":
        play(phone, chance.choice(phone.view["seats"][0]["legal"]))
    review = phone.get("/seats/0/review")
    worst = max(review["turns"], key=lambda turn: turn["cost"])
    assert (phone.view["status"], review["result"]) == ("lost", 0)
    assert worst["cost"] > 0.05 and worst["chosen"] != worst["best"]
    assert not GAMES[game].problems(position_from_json(worst["position"]))
    assert client.get("/api/statistics").json["solitaires"] == [
        {"game": game, "played": 1, "won": 0}
    ]


def test_a_row_that_stops_at_an_unknown_tile_is_still_reviewed(client):
    phone = Phone(client, game="castle-rock")
    for n, entry in enumerate(["1-2", "1-3", "1-4"]):
        phone.act("entry", at=[0, n], entry=entry)
    phone.act("remove", tiles=["1-3"])
    phone.act("draw")
    review = phone.get("/seats/0/review")
    assert (len(review["turns"]), review["is_forecast"]) == (2, True)
    assert 0 < review["result"] < review["expected"]


def test_a_photo_that_fits_two_layouts_starts_no_game(client, reader):
    either = (GAMES["castle-rock"].opening(), GAMES["jubilee"].opening())
    choices = tuple(Choice(position.game, position) for position in either)
    reader.will_read(either[1], questions=(Question("which-game", "?", choices),))
    refused = client.post("/api/games/from-photo", data=PICTURE).json["error"]
    assert (refused["code"], client.get("/api/games").json["games"]) == ("which-game", [])


def press(page, name):
    control(page, name).focus()
    page.keyboard.press("Enter")


def test_luzon_by_keyboard_and_by_its_plan(new_phone, client):
    page = new_phone()
    page.goto(f"/games/{Phone(client, game='luzon', deal=1).view['id']}")
    settled(page, 1)
    audit(page)
    press(page, "Column 2: 5-6, free")
    audit(page)
    press(page, "Remove it with the 2-3: not allowed")
    expect(page.locator("#toast")).to_contain_text("have 16 pips")
    press(page, "Column 2: 5-6, free")
    press(page, "Remove it with the 0-1")
    expect(page.locator("#tally b")).to_have_text("26")

    tap_exactly(page, "Hint")
    expect(page.locator("#board .hinted")).to_have_count(2)
    for version in range(3, 17):
        press(page, "Play it")
        settled(page, version)
    expect(page.locator("#news")).to_contain_text("You won!")
    expect(page.locator("#par")).to_contain_text("You won in 15 moves, the hints in 15")
    page.get_by_role("link", name="Turn by turn").click()
    expect(page.locator(".pair")).to_have_count(15)
    audit(page)


def test_a_photo_is_not_imported_as_saved_games(new_phone):
    page = new_phone()
    page.goto("/history")
    with page.expect_file_chooser() as chooser:
        page.click("#import")
    chooser.value.set_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": b"\xff\xd8\xff"})
    expect(page.get_by_text("This file is not an export")).to_be_visible()


def test_luzon_is_tapped_in_tile_by_tile(new_phone, client):
    page, phone = new_phone(), Phone(client, game="luzon")
    page.goto(f"/games/{phone.view['id']}")
    tap(page, "Tap it in")
    for number, name in enumerate(["6-6", "1-2", "No tile"], 1):
        expect(page.locator("dialog h2")).to_contain_text(f"Column 1: which is tile {number} ")
        tap_exactly(page, name)
    settled(page, 4)
    assert phone.get()["seats"][0]["position"]["columns"][0] == ["6-6", "1-2", "?", "?"]


def test_castle_rock_with_a_set_of_ones_own(new_phone, client):
    page, phone = new_phone(), Phone(client, game="castle-rock")
    page.goto(f"/games/{phone.view['id']}")
    tap(page, "Tap it in")
    for number, name in enumerate(["2-6", "0-3", "1-6"], 1):
        expect(page.locator("dialog h2")).to_have_text(f"Which is tile {number} of the row?")
        tap_exactly(page, name)
    tap(page, "Draw a tile")
    tap_exactly(page, "1-4")
    tap(page, "Tile 2: 0-3")
    audit(page)
    tap(page, "Remove all three: not allowed")
    expect(page.locator("#toast")).to_contain_text("can only go alone")
    tap(page, "Tile 2: 0-3")
    tap(page, "Remove it alone")

    tap(page, "Stock: 24")
    audit(page)
    tap_exactly(page, "20 face down")
    tap(page, "Removed tiles: 1 of 5 known")
    tap_exactly(page, "5-5")
    expect(control(page, "5-5", exact=True)).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Escape")
    tap_exactly(page, "Hint")
    expect(page.locator("#advice")).to_contain_text("Chance of winning")
    audit(page)
    assert phone.get()["seats"][0]["position"] == {
        "game": "castle-rock",
        "row": ["2-6", "1-6", "1-4"],
        "stock": 20,
        "removed": ["0-3", "5-5"],
    }
