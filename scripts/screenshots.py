"""Take the README's screenshots, at phone size, of the real page and the real reader.

    python -m scripts.screenshots [--into FOLDER] [NAME...]

The pictures on the page are the sample renders. It needs Playwright and a Chromium on PATH.
"""

import argparse
import io
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.history import play_domingo
from companion import advice
from companion.rules import ALL_TILES
from companion.table import SavedGame, Setup, Table
from companion.web.app import create_app
from companion.web.server import LOOPBACK, Server


def sample(page: Page, game: str = "domingo") -> None:
    page.locator(f"[value={game}]").check()
    page.click("#sample")
    page.wait_for_selector("#photo svg")
    page.wait_for_load_state("load")


def home(page: Page, table: Table) -> None:
    page.wait_for_selector("#take")


def guided(page: Page, table: Table) -> None:
    page.click("#guided")
    for cell in ("0,1", "0,2"):
        page.click(f"main:not([aria-busy]) [data-key='{cell}']")
    page.wait_for_selector("#guide table")
    page.evaluate("scrollTo(0, 0)")


def score(page: Page, table: Table) -> None:
    sample(page)
    page.locator(".lines button").first.click()


def reading(page: Page, table: Table) -> None:
    sample(page)
    page.evaluate("scrollTo(0, document.body.scrollHeight)")


def correcting(page: Page, table: Table) -> None:
    sample(page)
    page.locator("[data-key='2,1']").click()


def patience(page: Page, table: Table) -> None:
    sample(page, "patience")
    page.click("#hint")
    page.wait_for_selector("#board .arrow")
    page.evaluate("scrollTo(0, 0)")


def arrow(page: Page, table: Table) -> None:
    patience(page, table)
    page.evaluate("scrollTo(0, document.body.scrollHeight)")


def luzon(page: Page, table: Table) -> None:
    sample(page, "luzon")
    page.locator("#checks button").first.click()
    page.wait_for_selector("#checks button", state="detached")
    page.click("main:not([aria-busy]) ~ .bar #hint")
    page.wait_for_selector("#board .hinted")
    page.evaluate("scrollTo(0, 0)")


def castle_rock(page: Page, table: Table) -> None:
    game = table.start("castle-rock", Setup(deal=3)).game
    for _ in range(14):
        table.act(game.id, {"type": "draw"})
    page.goto(f"/games/{game.id}")
    page.click("#hint")
    page.wait_for_selector("#board .hinted")
    page.evaluate("scrollTo(0, 0)")


def drafted(table: Table, names: list[str], rounds: int, choice: int = 0) -> SavedGame:
    """A draft played by the hints' `choice`-th place, and into the next round by one tile."""
    chance = Random(4)
    game = table.start("domingo", Setup("draft", sets=len(names)), names).game
    stocks = [chance.sample(ALL_TILES, 12) for _ in names]

    def act(kind: str, **fields: object) -> SavedGame:
        return table.act(game.id, {"type": kind, **fields})

    for seat in range(len(names)):
        act("cell", seat=seat, at=[0, 0], value=chance.randint(1, 6), die=True)
    for turn in range(min(rounds + 1, 12)):
        game = act("line", tiles=[list(stock[turn]) for stock in stocks])
        places = chance.sample(range(len(names)), len(names))
        for seat, place in zip(game.state.round.order, places, strict=True):
            game = act("pick", seat=seat, place=place)
            for half in (k for k in (0, 1) if not stocks[place][turn][k]):
                game = act("roll", seat=seat, half=half, value=chance.randint(1, 6))
            hint = advice.hint(game.state.seats[seat].square, think=0.02)
            game = act("lay", seat=seat, at=hint.options[choice].to_json()["place"])
            if turn == rounds:
                break
    return game


def draft(page: Page, table: Table) -> None:
    game = drafted(table, ["Red", "White", "Green"], 9)
    page.goto(f"/games/{game.id}")
    page.locator("#players .buttons button").nth(game.state.round.order[1]).click()


def standings(page: Page, table: Table) -> None:
    page.goto(f"/games/{drafted(table, ['赤', '白', '緑'], 12).id}")
    page.wait_for_selector("#round table")


def review(page: Page, table: Table) -> None:
    page.goto(f"/games/{drafted(table, ['Red', 'White'], 12, choice=-1).id}/review")
    page.wait_for_selector(".pair")


def history(page: Page, table: Table) -> None:
    for _ in range(8):
        play_domingo(table)
    page.goto("/history")
    page.locator(".plot .cost circle").nth(7).wait_for()


DARK, JAPANESE = {"color_scheme": "dark"}, {"locale": "ja-JP"}
SHOTS: dict[Callable[[Page, Table], None], dict[str, Any]] = {
    home: {},
    guided: {},
    score: {},
    reading: {},
    correcting: {},
    patience: DARK,
    arrow: {},
    luzon: {},
    castle_rock: JAPANESE,
    draft: {},
    standings: DARK | JAPANESE,
    review: {},
    history: DARK,
}
PHONE = {"viewport": {"width": 390, "height": 780}, "device_scale_factor": 1.5, "locale": "en-GB"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, default=Path(__file__).parents[1] / "docs/screenshots")
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    options.into.mkdir(parents=True, exist_ok=True)
    advice.warm_up()
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(create_app(Path(folder)), LOOPBACK, 0) as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        for prepare, settings in SHOTS.items():
            if options.names and prepare.__name__ not in options.names:
                continue
            phone: dict[str, Any] = PHONE | settings
            with browser.new_page(base_url=server.url, reduced_motion="reduce", **phone) as page:
                page.set_default_timeout(120_000)
                page.goto("/")
                prepare(page, Table(Path(folder)))
                page.wait_for_selector("main:not([aria-busy])")
                picture = Image.open(io.BytesIO(page.screenshot()))
                picture.save(
                    options.into / f"{prepare.__name__.replace('_', '-')}.webp", quality=85
                )


if __name__ == "__main__":
    main()
