"""Learning, numbered deals and History in Chromium, 320 px wide."""

import pytest
from playwright.sync_api import expect

from tests.web.helpers import Phone
from tests.web.test_browser import audit, control, snap, tap, tap_exactly
from tests.web.test_coach import SOLITAIRES, played_out


def seat(page, client):
    page.wait_for_selector("main[data-version]:not([aria-busy])")
    return client.get(f"/api/games/{page.get_attribute('main', 'data-game')}").json["seats"][0]


def press(page, place):
    for row, column in place:
        page.locator(f"#board [data-key='{row},{column}']").press("Enter")


def lay(page, client):
    now = seat(page, client)
    spoiling = [each["place"] for each in now["unfillable"]]
    press(page, next(at for at in now["placements"] if at not in spoiling))


def test_the_guided_game_is_played_by_keyboard_reviewed_and_retried(new_phone, client):
    page, has_warned = new_phone(), False
    page.wait_for_selector("#example svg")
    snap(page, "home")
    control(page, "Learn it in one game").press("Enter")
    lessons = ["Build a square", "Lines make hands", "Finish your", "a hole", "the die", "Blanks"]
    for lesson in [*lessons, *["Now fill"] * 6]:
        expect(page.locator("#guide")).to_contain_text(lesson)
        now = seat(page, client)
        snap(page, f"guided-{now['moves']}")
        if now["unfillable"] and not has_warned:
            press(page, now["unfillable"][0]["place"])
            expect(page.locator("dialog")).to_contain_text(now["unfillable"][0]["reason"])
            snap(page, "guided-warning")
            tap(page, "Cancel")
            has_warned = True
        lay(page, client)
    expect(page.locator("#par")).to_contain_text(f"You {seat(page, client)['score']}, the hints")
    assert has_warned
    audit(page)
    snap(page, "guided-end")
    tap_exactly(page, "Share")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
    snap(page, "share")
    tap(page, "Close")
    turns = client.get(f"/api/games/{page.get_attribute('main', 'data-game')}/seats/0/review")
    worst = max(turns.json["turns"], key=lambda turn: turn["cost"])
    page.get_by_role("link", name="Turn by turn").click()
    expect(page.locator(".card").nth(1)).to_contain_text(worst["why"])
    audit(page)
    snap(page, "review")
    control(page, "Try again from here").first.click()
    expect(page.locator("#deal")).to_have_text("A second try")
    assert seat(page, client)["position"] == worst["position"]


def start(page, game, number):
    page.goto(f"/new?game={game}")
    page.get_by_label("A numbered deal").check()
    page.fill("#number", number)
    snap(page, "new")
    page.click("#start")


def test_a_numbered_square_lights_the_hints_lines_and_is_marked(new_phone, client):
    page = new_phone()
    start(page, "domingo", "＃７")
    expect(page.locator("#deal")).to_have_text("Deal 7")
    for _ in range(7):
        lay(page, client)
    seat(page, client)
    page.locator(".needs button").first.click()
    assert page.locator("#board .ring.lit").count() in (3, 4)
    tap_exactly(page, "Hint")
    expect(page.locator("#deal")).to_contain_text("With hints")
    assert page.locator("#board .ring.lit").count() >= 5
    audit(page)
    snap(page, "square-hint")
    tap(page, "Unseen tiles: 20")
    expect(page.locator("dialog [role=img]")).to_have_count(20)


@pytest.mark.parametrize("game", SOLITAIRES)
def test_a_numbered_solitaire_keeps_its_plan_open(new_phone, client, game):
    page = new_phone()
    start(page, game, "3")
    moves = []
    while len(moves) < 2:
        seat(page, client)
        with page.expect_response("**/hint") as answer:
            tap_exactly(page, "Hint")
        plan = answer.value.json()
        moves = plan["moves"]
        for (source, target), reason in zip(moves, plan["reasons"], strict=True):
            expect(page.locator("#advice")).to_contain_text(reason)
            last = len(seat(page, client)["position"]["columns"][source - 1]) - 1
            expect(page.locator("#board .arrow")).to_be_in_viewport()
            snap(page, game)
            press(page, [(source - 1, last)])
            tap(page, f"Move to column {target}")
            seat(page, client)
    tap(page, "Menu")
    tap(page, "End the game")
    expect(page.locator("#par b")).to_contain_text("The hints")
    page.get_by_role("link", name="Turn by turn").click()
    expect(page.get_by_role("heading", name="Turn 1", exact=True)).to_be_visible()
    snap(page, f"{game}-review")


def test_history_plots_each_player_and_keeps_its_page(new_phone, client):
    for name in ("Ann", "Ben", "Ann"):
        played_out(client, deal="any", players=[name])
    for _ in range(19):
        Phone(client)
    page = new_phone()
    page.goto("/history")
    expect(page.locator(".plot .cost circle")).to_have_count(2)
    tap_exactly(page, "Ben")
    expect(page.locator(".plot .score circle")).to_have_count(1)
    tap(page, "Older")
    expect(page.locator("#games a")).to_have_count(2)
    page.reload()
    audit(page)
    snap(page, "history")
    for left in (1, 20):
        control(page, "Delete this game").first.click()
        tap_exactly(page, "Delete")
        expect(page.locator("#games a")).to_have_count(left)
        expect(page.locator("#games a").first).to_be_focused()
