"""Two rounds on three pages, of which one is a camera."""

from playwright.sync_api import expect

from companion.rules import Square
from tests.live.helpers import scene
from tests.web.helpers import IdealCamera, Phone
from tests.web.test_browser import audit, settled, snap, tap, tap_exactly, tied_squares

NAMES = ["Ann", "Ben", "Cy"]


def test_two_rounds_with_a_take_back_and_a_camera(new_phone, webcam, client, monkeypatch):
    [whole, *_], _ = tied_squares()
    game = Phone(client, mode="same-tile", players=NAMES, rules=["centre"])

    def after(count):
        tiles = whole.tiles[:count]
        cells = [(2, 2), *(cell for each in tiles for cell in each.at)]
        return Square.from_cells({cell: whole.cells[cell] for cell in cells}, tiles)

    def in_grid(turn):
        cells = [(2, 2), *(cell for each in whole.tiles[:turn] for cell in each.at)]
        top, left = map(min, zip(*cells, strict=True))
        return [[row - top, column - left] for row, column in whole.tiles[turn].at]

    def caught_up(page):
        game.view = game.get()
        settled(page, game.view["version"])

    def lay_by_finger(page, name):
        caught_up(page)
        for row, column in in_grid(0):
            tap(page, f"Row {row + 1}, column {column + 1}:")
        expect(page.locator("#news")).to_contain_text(f"{name}: Laid")

    def film(count):
        camera.table = after(count)
        webcam.show(scene(count + 1))
        expect(cy.locator("#board .tile")).to_have_count(count)

    camera = IdealCamera(monkeypatch, after(0))
    webcam.show(scene(0))
    pages = ann, ben, cy = new_phone(), new_phone(), new_phone(laptop=True, permissions=["camera"])
    cy.goto(f"/games/{game.view['id']}/live")
    tap_exactly(cy, "Start")
    expect(cy.locator("#camera-status")).to_contain_text("Say who is playing")
    tap_exactly(cy, "Cy")
    for page, name in ((ann, "Ann"), (ben, "Ben")):
        page.goto(f"/games/{game.view['id']}")
        tap_exactly(page, name)

    for number, ben_rolls in enumerate((3, 5)):
        expect(cy.locator("#waits")).to_have_text("Still to roll: Ann, Ben")
        for page, die in ((ann, 3), (ben, ben_rolls)):
            tap(page, f"Die {die}")
        expect(cy.locator("#waits")).to_be_empty()
        game.view = game.get()
        game.act("call", tile=whole.tiles[0].tile)
        lay_by_finger(ben, "Ben")
        lay_by_finger(ann, "Ann")
        film(1)
        caught_up(ben)
        tap_exactly(ben, "Take back")
        expect(ann.locator("#waits")).to_have_text("Still to lay: Ben")
        assert [seat["moves"] for seat in game.get()["seats"]] == [1, 0, 1]
        lay_by_finger(ben, "Ben")
        for turn in range(1, 12):
            game.view = game.get()
            game.act("call", tile=whole.tiles[turn].tile)
            for seat in (0, 1):
                game.act("lay", seat=seat, at=in_grid(turn))
            if turn % 4 == 3:
                film(turn + 1)
        for page in pages:
            expect(page.locator("#news h2")).to_contain_text("!")
        scores = [seat["score"] for seat in game.get()["seats"]]
        if not number:
            first, camera.table = scores, after(0)
            webcam.show(scene(0))
            tap_exactly(ann, "Play again")
            expect(ann.locator("#totals")).to_contain_text("round 2")
            game.url = f"/api/games/{game.get()['next']}"

    assert first[0] == first[1] == first[2] > 0
    totals = [one + other for one, other in zip(first, scores, strict=True)]
    for page in pages:
        shown = page.locator(".card", has_text="Running total").locator(".number")
        expect(shown).to_have_text([str(total) for total in sorted(totals, reverse=True)])
    assert game.get()["rules"].keys() == {"centre"}
    audit(ben)
    snap(ben, "evening")
