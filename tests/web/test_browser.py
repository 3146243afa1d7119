"""The page in Chromium, 320 px wide, on plain http. Nothing here waits for a length of time."""

import io
import os
from dataclasses import replace
from random import Random
from unittest.mock import Mock
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from companion.following.record import Record
from companion.following.verdict import Verdict
from companion.following.wording import choices_of
from companion.reading import refusals
from companion.reading.results import Choice, Doubt, Piece, Pieces, Question
from companion.rules import ALL_TILES, Laid, Move, Square, TurnUp, score, standings, tile_name
from companion.web.services import services
from tests.table.positions import columns, full, square
from tests.web.helpers import PICTURE, Phone

DEALT = "1-3 | 1 3-5 | 2 5-2 | 3 2-6 | 4 0-0 | 5 4-4 | 6 6-1"
SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, input, summary, [role=button]")]
  .filter((each) => each.getClientRects().length)
  .map((each) => [each.outerHTML, (each.closest("label") ?? each).getBoundingClientRect()])
  .filter(([, box]) => Math.min(box.width, box.height) < 43.9)
  .map(([html, box]) => [html.slice(0, 90), box.width, box.height])"""
SIDEWAYS = """() => [document.documentElement, ...document.querySelectorAll("dialog")]
  .some((each) => each.scrollWidth > each.clientWidth)"""
# Two taps that are stamped 0.2 s apart, however slow the machine is.
BOUNCE = """(control) => {
  const tap = (target, ms) => {
    const down = new PointerEvent("pointerdown", { pointerType: "touch", bubbles: true });
    target.dispatchEvent(Object.defineProperty(down, "timeStamp", { value: ms }));
    const click = new MouseEvent("click", { detail: 1, bubbles: true, cancelable: true });
    return target.dispatchEvent(click) ? "counted" : "swallowed";
  };
  const first = performance.now();
  tap(control, first);
  window.bounce = () => tap(document.querySelector("#turn button"), first + 200);
}"""


def snap(page, name):
    """With COMPANION_SNAPSHOTS naming a folder, keep a picture of the page to look at."""
    if folder := os.environ.get("COMPANION_SNAPSHOTS"):
        is_covered = page.locator("dialog, #toast p").count()
        page.screenshot(path=f"{folder}/{name}.png", full_page=not is_covered)


def audit(page):
    """No sideways scroll, no target under 44 px, and nothing that axe-core calls serious."""
    assert not page.evaluate(SIDEWAYS)
    assert page.evaluate(SMALL_TARGETS) == []
    violations = Axe().run(page).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []


def control(page, name, **how):
    return page.get_by_role("button", name=name, **how)


def tap(page, name, **how):
    control(page, name, **how).click()


def tap_exactly(page, name):
    tap(page, name, exact=True)


def photograph(page, name, picture=PICTURE):
    with page.expect_file_chooser() as opened:
        tap_exactly(page, name)
    opened.value.set_files({"name": "IMG.jpg", "mimeType": "image/jpeg", "buffer": picture})
    return opened.value.element


def settled(page, version):
    expect(page.locator(f"main[data-version='{version}']:not([aria-busy])")).to_be_attached()


def test_photo_to_score_to_correction(new_phone, reader):
    page = new_phone()
    assert page.evaluate("navigator.mediaDevices") is None
    audit(page)
    misread = full(t5="4-2 2,0 2,1")
    reader.will_read(misread, doubts=(Doubt("Check row 3, column 2.", (2, 1), (3, 5)),))
    large, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (5712, 4284), "grey").save(large, "JPEG", exif=exif)

    reader.may_answer.clear()
    chooser = photograph(page, "Take a photo", large.getvalue())  # the one tap
    expect(page.get_by_text("Reading the photo…")).to_be_visible()
    assert chooser.get_attribute("capture") == "environment"
    reader.may_answer.set()
    expect(page.locator("#tally b")).to_have_text(str(score(misread).total))
    assert reader.asked[0]["size"] == (4284, 5712)
    expect(page.locator("#photo .outline.doubt")).to_have_count(1)
    audit(page)

    tap(page, "Row 3, column 2: 2, on the 4-2, in doubt")
    expect(page.get_by_label("This place in the photo")).to_be_visible()
    audit(page)
    tap(page, "It is 3")
    assert score(misread).total != 16
    expect(page.locator("#tally b")).to_have_text("16")

    photograph(page, "Photo")
    expect(page.locator("#news")).to_contain_text("Nothing has changed.")
    expect(page.locator("#tally b")).to_have_text("16")
    tap(page, "Full house row 3")
    expect(page.locator("#board .ring.lit")).to_have_count(5)

    control(page, "Row 1, column 1").press("Enter")
    control(page, "5 pips").press("Enter")
    expect(control(page, "Row 1, column 1: 5")).to_be_focused()
    tap(page, "Menu")
    tap(page, "Save this misread photo")
    tap_exactly(page, "Save")
    expect(page.locator("#toast")).to_contain_text("misreads")


def test_a_patience_hint_is_followed_and_undone(new_phone, reader):
    page = new_phone(color_scheme="dark")
    misread = columns("patience", DEALT.replace("4-4", "4-5").replace(" 0-0", ""))
    reader.will_read(misread, questions=(Question("other", "Is the table tidy?"),))
    page.get_by_label("Patience").check()
    photograph(page, "Choose a photo")
    tap(page, "Column 6: 4-5")
    audit(page)
    tap_exactly(page, "4-4")
    tap(page, "Column 5: add a missing tile")
    tap_exactly(page, "0-0")
    tap(page, "Done")
    settled(page, 4)
    dealt = page.locator("#board").inner_html()
    expect(page.locator(".arrow")).to_have_count(0)

    tap_exactly(page, "Hint")
    expect(page.locator("#advice")).to_contain_text("Chance of winning")
    expect(page.locator("#board .arrow")).to_have_count(1)
    expect(page.locator("#photo .arrow")).to_have_count(1)
    audit(page)
    tap(page, "Play it")
    expect(page.locator("#news")).to_contain_text("Moved the")
    page.reload()
    tap(page, "Undo")
    expect(page.locator("#news")).to_contain_text("Undone: Moved the")
    assert page.locator("#board").inner_html() == dealt

    tap(page, "Column 3: 5-2")
    tap(page, "Move to column 1: not allowed")
    expect(page.locator("#toast")).to_contain_text("must go below a 5")
    tap(page, "Play it anyway")
    tap_exactly(page, "1-1")
    expect(control(page, "Column 3: 1-1")).to_be_visible()


def test_domingo_by_taps_through_a_reload_and_a_lost_answer(new_phone, reader, client):
    page = new_phone()
    page.get_by_role("link", name="New game").click()
    expect(control(page, "Start")).to_be_in_viewport()
    page.get_by_label("Die in the centre").check()
    tap(page, "Start")
    tap(page, "Die 3")
    tap(page, "Tap in my tile")
    tap_exactly(page, "0-5")
    tap(page, "Die 2")
    settled(page, 4)
    page.reload()
    tap(page, "Row 1, column 2: free")
    tap(page, "Row 1, column 3: free")
    expect(control(page, "Row 1, column 2: 2, on the 0-5")).to_be_visible()

    def lose_the_answer(route):
        client.post(urlsplit(route.request.url).path, json=route.request.post_data_json)
        route.abort()

    page.route("**/api/**", lambda route: route.abort())
    page.route("**/actions", lose_the_answer)
    tap(page, "Draw for me")
    expect(page.get_by_text("The laptop cannot be reached")).to_be_visible()
    page.unroute_all(behavior="wait")
    control(page, "Try again", include_hidden=True).dispatch_event("click")
    settled(page, 6)
    tap(page, "Undo")
    expect(control(page, "Draw for me")).to_be_visible()

    reader.will_read(square(3, "0-5 0,1 0,2", "4-4 0,3 1,3"))
    photograph(page, "Photo")
    expect(page.locator("#checks")).to_contain_text("must stay in the centre")
    tap(page, "Keep the game as it was")
    settled(page, 9)
    reader.will_read(square(3, "0-5 0,1 0,2", drawn=(4, 4)))
    photograph(page, "Photo")
    settled(page, 10)
    tap_exactly(page, "Hint")
    expect(page.locator("#photo .outline.hinted")).to_have_count(2)
    tap(page, "Another place")
    tap(page, "Lay it there")
    expect(page.locator("#news")).to_contain_text("Laid the 4-4.")
    tap(page, "Menu")
    tap(page, "End the game")
    page.get_by_role("link", name="Turn by turn").click()
    expect(page.get_by_role("heading", name="of 12")).to_have_count(2)
    audit(page)
    page.goto(page.url.replace("review", "replay"))
    tap(page, "Next step")
    expect(page.get_by_text("The starting die is 3.")).to_be_visible()


def test_any_missing_tile_takes_two_taps(new_phone, client, reader):
    reader.will_read(columns("patience", DEALT.replace("3-5", "3-5 2-4")))
    solitaire = Phone(client, game="patience")
    solitaire.photograph()
    page = new_phone()
    page.goto(f"/games/{solitaire.view['id']}")
    tap(page, "Column 2: 2-4")
    tap(page, "Missing before it: 5-2")
    expect(control(page, "Column 2: 5-2")).to_be_visible()
    assert solitaire.get()["seats"][0]["position"]["columns"][1] == ["#", "3-5", "5-2", "2-4"]

    reader.will_read(square(3, "1-2 0,1 0,2"))
    domingo = Phone(client)
    domingo.photograph()
    page.goto(f"/games/{domingo.view['id']}")
    page.locator("#board [data-key='1,1']").click()
    expect(page.locator("dialog .tiles")).to_have_count(3)
    tap_exactly(page, "left: 6-4")
    expect(page.locator("#news")).to_contain_text("Added the 6-4.")
    assert domingo.get()["seats"][0]["position"]["grid"] == [[3, 1, 2], [4, 6, None]]


def test_a_square_that_has_outgrown_5_by_5_says_that_hints_stop(new_phone, client, reader):
    game, tiles = Phone(client), ["1-2 0,1 0,2", "4-5 0,3 0,4"]
    for position in (square(3, *tiles), square(3, *tiles, "6-6 0,5 1,5", drawn=(2, 2))):
        reader.will_read(position)
        game.photograph()
    page = new_phone()
    page.goto(f"/games/{game.view['id']}")
    expect(page.locator("#checks")).to_contain_text("gets no hints")
    tap(page, "Take the table as it is")
    settled(page, game.view["version"] + 1)
    expect(page.locator("#checks")).to_contain_text("gets no hints")
    refusal = client.get(f"{game.url}/seats/0/hint").json["error"]
    assert "no hints until the square fits" in refusal["message"]


def tied_squares():
    """Three squares with their tiles in a legal order. The first two differ by a tie-break."""
    chance, numbered = Random(0), [tile for tile in ALL_TILES if 0 not in tile]
    places = [laid.at for laid in full().tiles]
    places.sort(key=lambda at: min(abs(row - 2) + abs(column - 2) for row, column in at))

    def any_square():
        tiles = list(map(Laid, chance.sample(numbered, 12), places))
        cells = {cell: n for laid in tiles for cell, n in zip(laid.at, laid.tile, strict=True)}
        return Square.from_cells(cells | {(2, 2): 3}, tiles)

    while True:
        squares = [any_square() for _ in range(3)]
        first, second, last = standings(list(map(score, squares)))
        if first.decided_by and (first.player, second.player) == (0, 1) and not last.decided_by:
            return squares, first.decided_by


def test_three_phones_draft_to_a_tie_break(new_phone, client, reader):
    names = ["<script>", "=1+1", "Cy"]
    squares, deciding = tied_squares()
    phones = [new_phone() for _ in names]
    host = phones[0]
    host.goto("/new")
    host.get_by_label("Players take turns").check()
    tap(host, "Add a player")
    for number, name in enumerate(names, 1):
        host.get_by_label(f"Player {number}").fill(name)
    audit(host)
    tap(host, "Start")
    for phone, name in zip(phones, names, strict=True):
        if phone is not host:
            phone.get_by_role("link", name="Domingo · Draft").click()
        tap_exactly(phone, name)
        tap(phone, "Die 3")
        expect(phone.locator("#news")).to_contain_text(f"{name}: The starting die is 3.")
    url, version = f"/api/games/{host.url.rpartition('/')[2]}", 4

    def in_grid(seat, turn):
        """Where a seat's next tile goes, counted from the corner of what it has laid."""
        tiles = squares[seat].tiles
        laid = [(2, 2), *(cell for each in tiles[:turn] for cell in each.at)]
        top, left = map(min, zip(*laid, strict=True))
        return [[row - top, column - left] for row, column in tiles[turn].at]

    def by_phones(turn, order, line):
        nonlocal version
        for seat in order:
            phone = phones[seat]
            settled(phone, version)
            expect(phone.get_by_role("heading", name="Your pick")).to_be_visible()
            phone.locator(".draft button").nth(line.index(seat)).click()
            settled(phone, version + 1)
            for row, column in in_grid(seat, turn):
                tap(phone, f"Row {row + 1}, column {column + 1}:")
            settled(phone, version := version + 2)

    def tiles_of(turn, line):
        return [squares[seat].tiles[turn].tile for seat in line]

    lying = [((0.3 * k, 0.5),) * 4 for k in range(3)]
    seen = zip(tiles_of(0, [2, 0, 1]), lying, strict=True)
    reader.pieces = Pieces(tuple(Piece("tile", tile, at, True) for tile, at in seen), True)
    settled(host, version)
    photograph(host, "Photograph")
    settled(host, version := version + 1)
    expect(phones[1].get_by_role("heading", name=f"{names[0]} picks")).to_be_visible()
    expect(phones[1].locator(".draft button:enabled")).to_have_count(0)
    tap_exactly(host, "Hint")
    expect(host.locator(".draft")).to_contain_text("★ Hint")
    audit(host)
    by_phones(0, [0, 1, 2], [2, 0, 1])
    expect(host.get_by_text(f"Order: Cy → {names[0]} → =1+1")).to_be_visible()

    for turn in range(1, 11):
        actions = [{"type": "line", "tiles": tiles_of(turn, [2, 0, 1])}]
        for place, seat in enumerate([2, 0, 1]):
            actions.append({"type": "pick", "seat": seat, "place": place})
            actions.append({"type": "lay", "seat": seat, "at": in_grid(seat, turn)})
        for action in actions:
            version = client.post(f"{url}/actions", json=action).json["version"]

    settled(host, version)
    tap_exactly(host, "Tap in")
    for tile in tiles_of(11, [0, 1, 2]):
        host.locator("dialog").get_by_label(tile_name(tile)).click()
    settled(host, version := version + 1)
    by_phones(11, [2, 0, 1], [0, 1, 2])
    for phone in phones:
        expect(phone.get_by_role("heading", name=f"{names[0]} wins!")).to_be_visible()
        expect(phone.get_by_role("row").nth(1)).to_contain_text(f"Tie-break: {deciding.title}")
        expect(phone.get_by_role("row").nth(2)).to_contain_text("=1+1")
        expect(phone.locator("main script")).to_have_count(0)
    audit(host)


def test_one_phone_is_passed_round_for_the_same_tile(new_phone, client):
    game = Phone(client, mode="same-tile", players=["Ann", "Ben"])
    page = new_phone()
    page.goto(f"/games/{game.view['id']}")
    tap(page, "All of us")
    tap(page, "Die 3")
    tap(page, "Die 5")
    tap_exactly(page, "Tap in")
    tap_exactly(page, "1-2")
    for name in ("Ann", "Ben"):
        expect(control(page, f"{name} 0")).to_have_attribute("aria-pressed", "true")
        tap(page, "Row 1, column 2: free")
        tap(page, "Row 1, column 3: free")
        expect(page.locator("#news")).to_contain_text(f"{name}: Laid the 1-2.")
    grids = [seat["position"]["grid"] for seat in game.get()["seats"]]
    assert grids == [[[3, 1, 2]], [[5, 1, 2]]]


def test_japanese_from_a_question_to_the_history(new_phone, client, reader, tmp_path):
    for position in (full(), full(t0="6-3 0,0 0,1")):
        reader.will_read(position)
        Phone(client).photograph()
    page = new_phone(locale="ja-JP")
    position = columns("buccaneer", "3 1-3 | 3 3-5 | 3 2-2 | 3 0-0 | 3 4-4 | 3 6-6 | 3 0-6")
    choices = Choice("A", position), Choice("B", replace(position, game="jubilee"))
    reader.will_read(position, questions=(Question("which-game", "?", choices[::-1]),))
    page.get_by_label("海賊").check()
    photograph(page, "写真を撮る")
    tap_exactly(page, "A")
    expect(page.locator("#news")).to_have_text("回答：A")
    tap_exactly(page, "ヒント")
    expect(page.locator("#advice")).to_contain_text("列目の")

    page.goto("/rules/domingo")
    expect(page.get_by_role("cell", name="フルハウス")).to_be_visible()
    expect(page.locator("figure svg")).to_be_visible()
    audit(page)
    page.goto("/history")
    expect(page.locator(".plot circle")).to_have_count(2)
    audit(page)
    page.get_by_role("link", name="English").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export all").click()
    download.value.save_as(tmp_path / "games.json")
    control(page, "Delete this game").first.click()
    tap_exactly(page, "Delete")
    expect(page.locator("#games a")).to_have_count(2)
    with (tmp_path / "games.json").open("a") as file:
        file.write(" " * 17_000_000)  # more than one request may hold
    with page.expect_file_chooser() as opened:
        tap(page, "Import")
    opened.value.set_files(tmp_path / "games.json")
    expect(page.locator("#toast")).to_have_text("Imported: 1. Already here: 2.")


def test_an_unpaired_device_is_turned_away_and_so_is_a_phone_after_a_reset(new_phone, app):
    stranger, phone, laptop = new_phone(paired=False), new_phone(), new_phone(laptop=True)
    expect(stranger.get_by_text("This device is not paired")).to_be_visible()
    assert stranger.evaluate("fetch('/api/games').then((answer) => answer.status)") == 403
    stranger.goto("/pair/wrong")
    expect(stranger.get_by_text("This device is not paired")).to_be_visible()

    reading = new_phone()
    reading.goto("/history")
    token = services(app).pairing.token
    laptop.goto("/phones")
    audit(laptop)
    tap(laptop, "Unpair all phones")
    laptop.locator("dialog").get_by_role("button", name="Unpair all phones").click()
    for page in (phone, reading):
        expect(page.locator("main")).to_contain_text("This device is not paired")
    assert services(app).pairing.token != token


def test_an_offer_a_pairing_a_refusal_and_the_next_board(new_phone, client, reader):
    game, page = Phone(client), new_phone()
    misread = full(t7="4-2 3,0 3,1", t8="6-3 4,0 4,1")
    reader.will_read(misread, doubts=(Doubt("Which?", (3, 0), pair=((3, 0), (4, 0))),))
    game.photograph()
    page.goto(f"/games/{game.view['id']}")
    expect(page.locator("#waits")).to_contain_text("not final")
    expect(page.get_by_text("Final score")).to_have_count(0)
    tap_exactly(page, "Check")
    page.go_back()
    expect(page.locator("dialog")).to_have_count(0)
    tap_exactly(page, "Check")
    snap(page, "pairing")
    tap(page, "The two marked cells are one tile")
    expect(page.get_by_text("Final score")).to_be_visible()

    reader.reading = refusals.hand()
    photograph(page, "Photo")
    expect(page.locator("#toast")).to_contain_text(reader.reading.message)
    snap(page, "refused")
    reader.will_read(square(6, "2-2 0,1 0,2"))
    photograph(page, "Take it again")
    expect(control(page, "Row 1, column 2: 2, on the 2-2")).to_be_visible()
    assert game.view["id"] not in page.url
    assert game.get()["status"] == "finished"

    reader.will_read(square(6, "2-2 0,1 0,2", "2-2 1,0 1,1"))
    photograph(page, "Photo")
    expect(page.locator("#checks .ring.doubt")).to_have_count(2)
    expect(page.locator("#photo .outline.doubt")).to_have_count(2)
    snap(page, "offer")


def test_a_question_about_skipped_moves_can_be_answered_with_none(new_phone, client, reader):
    game, page = Phone(client, game="patience"), new_phone()
    reader.will_read(dealt := columns("patience", DEALT))
    game.photograph()
    page.goto(f"/games/{game.view['id']}")
    moved = columns("patience", DEALT.replace("1-3 | 1 3-5", "1-3 3-5 | 4-0"))
    account = Mock(moves=(Move(1, 0), TurnUp(1, "4-0")), end=moved)
    question = Question("which-move", "Which was it?", choices_of(Record(dealt), [account]))
    reader.judge = lambda *_: Verdict("asked", "Which was it?", questions=(question,))
    photograph(page, "Photo")
    expect(control(page, "None of these")).to_be_visible()
    snap(page, "question")
    tap(page, "None of these")
    expect(page.locator("#checks")).to_be_empty()
    assert game.get()["seats"][0]["position"] == dealt.to_json()


def test_eight_long_names_a_reload_and_a_bouncing_finger(new_phone, client, reader):
    names = [f"Wolfgang Maximilian No {k}" for k in range(8)]
    game, page = Phone(client, mode="same-tile", players=names), new_phone()
    page.goto(f"/games/{game.view['id']}")
    tap(page, "All of us")
    reader.will_read(square(3))
    photograph(page, "Photo")
    expect(page.get_by_text(f"Next: {names[1]}’s square")).to_be_visible()
    audit(page)
    snap(page, "eight")
    assert page.locator(".tabs .name").evaluate_all(
        "names => names.every((name) => name.scrollWidth <= name.clientWidth)"
    )
    page.reload()
    expect(control(page, names[1])).to_have_attribute("aria-pressed", "true")
    control(page, "Die 4").evaluate(BOUNCE)
    expect(control(page, names[2])).to_have_attribute("aria-pressed", "true")
    settled(page, 3)
    assert page.evaluate("bounce()") == "swallowed"

    tap(page, "Menu")
    tap(page, "Add, rename or remove players")
    tap(page, f"Remove {names[0]}")
    tap_exactly(page, "Remove")
    settled(page, 4)
    expect(control(page, names[2])).to_have_attribute("aria-pressed", "true")
    tap(page, "Undo")
    expect(page.locator("dialog")).to_contain_text(f"{names[0]} left.")
    tap(page, "Cancel")
    tap(page, "Menu")
    tap(page, "End the game")
    page.locator("dialog").get_by_role("button", name="End the game").click()
    expect(page.locator("#news")).to_contain_text("no winner")
    page.goto("/new?mode=draft")
    tap(page, f"+ {names[3]}")
    expect(page.get_by_label("Player 1")).to_have_value(names[3])


def test_a_hand_is_counted_corrected_and_added_to_a_total(new_phone, reader):
    def lying(values, x, sure):
        return Piece("tile", values, ((x, 0.3), (x + 0.2, 0.3), (x + 0.2, 0.45), (x, 0.45)), sure)

    found = lying((9, 4), 0.1, True), lying((2, 7), 0.4, False)
    reader.pieces = Pieces(found, False, left_out=(lying((1, 1), 0.7, False),))
    page = new_phone()
    page.get_by_role("link", name="Count pips").click()
    page.get_by_label("Up to 9").check()
    photograph(page, "Take a photo")
    expect(page.locator("#hand .label")).to_have_text(["13", "9?", "–?"])
    expect(page.locator("#tally b")).to_have_text("22")
    assert reader.asked == [{"highest": 9}]
    page.locator("#hand .outline").nth(1).click()
    page.get_by_role("group", name="The other half").get_by_role("button", name="8").click()
    audit(page)
    tap_exactly(page, "Count it")
    tap(page, "Add a player")
    page.get_by_label("Name").fill("Ann")
    tap_exactly(page, "Add")
    expect(control(page, "Add 23 to Ann")).to_be_visible()
    audit(page)
    snap(page, "count")
    tap(page, "Add 23 to Ann")
    expect(page.locator("#totals b")).to_have_text("23")
    page.reload()
    photograph(page, "Take a photo")
    tap(page, "Add 22 to Ann")
    expect(page.locator("#totals b")).to_have_text("45")
    tap(page, "Undo")
    expect(page.locator("#totals b")).to_have_text("23")
