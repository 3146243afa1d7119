"""Kill the server while phones are writing, and check that no acknowledged move is lost.

    python -m benchmarks.kills [--kills 100] [--seed 0]

After each restart, every phone's saved steps must be exactly those that it was told were saved,
plus at most the one that was under way. That one is then sent again, and must count once.
"""

import argparse
import sqlite3
import sys
import tempfile
import threading
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path
from random import Random

from benchmarks.serving import Served, serving

PHONES = 4
KILLS_A_GAME = 10


@dataclass
class Phone:
    """Gives its starting die one value after another, each of which is a step."""

    url: str
    chance: Random
    saved: list[int] = field(default_factory=list)
    under_way: int | None = None
    has_written: threading.Event = field(default_factory=threading.Event)

    def write(self, server: Served) -> None:
        self.under_way = self.under_way or self.chance.randint(1, 6)
        action = {"type": "cell", "at": [0, 0], "value": self.under_way, "die": True}
        server.ask(f"{self.url}/actions", action | {"request": str(len(self.saved))})
        self.saved.append(self.under_way)
        self.under_way = None

    def write_until_cut_off(self, server: Served) -> None:
        with suppress(OSError, HTTPException):
            while True:
                self.write(server)
                self.has_written.set()

    def stored(self, server: Served) -> list[int]:
        steps = server.ask(f"{self.url}/steps")["steps"][1:]
        return [step["seats"][0]["position"]["grid"][0][0] for step in steps]


def kill_while_writing(server: Served, phones: list[Phone], delay: float) -> None:
    phones[0].has_written.clear()
    threads = [threading.Thread(target=p.write_until_cut_off, args=[server]) for p in phones]
    for thread in threads:
        thread.start()
    phones[0].has_written.wait(60)
    time.sleep(delay)
    server.process.kill()
    for thread in threads:
        thread.join()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance = Random(options.seed)
    phones: list[Phone] = []
    everyone: list[Phone] = []
    lost = miscounted = mid_transaction = unanswered = 0
    with tempfile.TemporaryDirectory() as folder:
        for kill in range(options.kills + 1):
            with serving(folder) as server:
                for phone in phones:
                    stored = phone.stored(server)
                    lost += stored[: len(phone.saved)] != phone.saved
                    unanswered += len(stored) > len(phone.saved)
                    phone.write(server)
                    miscounted += phone.stored(server) != phone.saved
                if kill == options.kills:
                    lost += sum(phone.stored(server) != phone.saved for phone in everyone)
                    break
                if kill % KILLS_A_GAME == 0:
                    ids = (
                        server.ask("/api/games", {"game": "domingo"})["id"] for _ in range(PHONES)
                    )
                    phones = [Phone(f"/api/games/{each}", Random(chance.random())) for each in ids]
                    everyone += phones
                kill_while_writing(server, phones, chance.uniform(0, 0.15))
            mid_transaction += Path(folder, "games.sqlite3-journal").exists()
        with closing(sqlite3.connect(Path(folder, "games.sqlite3"))) as db:
            integrity = db.execute("PRAGMA integrity_check").fetchone()[0]
    print(f"{options.kills} kills, {mid_transaction} of them inside a transaction")
    print(f"{sum(len(phone.saved) for phone in everyone)} moves acknowledged, {lost} lost")
    print(f"{unanswered} saved but not yet answered; {miscounted} miscounted when sent again")
    print(f"integrity check: {integrity}")
    sys.exit(bool(lost or miscounted or integrity != "ok"))


if __name__ == "__main__":
    main()
