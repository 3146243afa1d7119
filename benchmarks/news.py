"""How long after a tap on one phone the change is on every other phone's page.

    python -m benchmarks.news [--changes 30]

Eight pages in Chromium share a game on a real server, on loopback: Wi-Fi adds its own delay. They
take turns to undo and redo a step. It fails if any page is more than two seconds behind.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
import time
from random import Random

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.serving import serving

PHONES = 8
LIMIT_SECONDS = 2
STOPWATCH = """() => {
  addEventListener("click", () => (window.tapped = Date.now()), true);
  window.shown = {};
  document.addEventListener("table-shown", () => {
    const { version } = document.querySelector("main").dataset;
    shown[version] ??= new Promise((resolve) => requestAnimationFrame(() => resolve(Date.now())));
  });
}"""


def open_phone(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 390, "height": 780})
    page.goto(url)
    page.wait_for_selector("main[data-version]")
    page.evaluate(STOPWATCH)
    return page


def delays(tapping: Page, others: list[Page], button: str, version: int) -> list[float]:
    tapping.click(button)
    for page in (tapping, *others):
        page.wait_for_selector(f"main[data-version='{version}']")
    tapped = tapping.evaluate("tapped")
    return [(page.evaluate(f"shown[{version}]") - tapped) / 1000 for page in others]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--changes", type=int, default=30)
    changes = parser.parse_args().changes
    players = [f"P{n}" for n in range(PHONES)]
    chance, waits = Random(0), list[float]()
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(folder) as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        settings = {"game": "domingo", "mode": "same-tile", "players": players}
        game = f"/games/{server.ask('/api/games', settings)['id']}"
        version = server.ask(f"/api{game}/actions", {"type": "roll", "at": [0, 0]})["version"]
        pages = [open_phone(browser, f"http://127.0.0.1:{server.port}{game}") for _ in players]
        for number in range(changes):
            time.sleep(chance.random())  # or the taps would fall into step with the polling
            tapping = pages[number % PHONES]
            others = [page for page in pages if page is not tapping]
            button = "#redo" if number % 2 else "#undo"
            waits += delays(tapping, others, button, version + number + 1)
    print(f"{changes} changes, each seen by {PHONES - 1} other phones")
    print(f"from tap to page: median {statistics.median(waits):.2f} s, longest {max(waits):.2f} s")
    sys.exit(max(waits) > LIMIT_SECONDS)


if __name__ == "__main__":
    main()
