"""What a long history costs: each route with 10 saved games, and with 10,000.

    python -m benchmarks.history [--games 10000]

The games are copies of one whole Domingo game of about 30 steps.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.serving import serving
from companion import advice
from companion.table import Table, outcome


def play_domingo(table: Table) -> str:
    """A whole game, by the page's own dice and draws, and by quick hints."""
    game = table.act(table.start("domingo").game.id, {"type": "roll", "at": [0, 0]})
    while outcome.status(game.setup, game.state) == "playing":
        square = game.state.seats[0].square
        if not square.drawn:
            game = table.act(game.id, {"type": "draw"})
        elif 0 in square.drawn.values:
            game = table.act(game.id, {"type": "roll", "half": square.drawn.values.index(0)})
        else:
            place = advice.hint(square, think=0.01).to_json()["place"]
            game = table.act(game.id, {"type": "lay", "at": place})
    return game.id


def fill(table: Table, count: int) -> str:
    game_id = play_domingo(table)
    with table.database.transaction(write=True) as db:
        for name, key in (("games", "id"), ("steps", "game"), ("scores", "game")):
            rows = db.execute(f"SELECT * FROM {name} WHERE {key} = ?", [game_id]).fetchall()
            db.executemany(
                f"INSERT INTO {name} VALUES ({', '.join('?' * len(rows[0]))})",
                ((f"copy{n}", *row[1:]) for n in range(count - 1) for row in rows),
            )
    return game_id


def milliseconds(work: Callable[[], object], repeats: int = 9) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def measure(count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        table = Table(Path(folder))
        url = f"/api/games/{fill(table, count)}"
        with serving(folder) as server:
            return {
                "games in play, ms": milliseconds(lambda: server.ask("/api/games?playing")),
                "a page of history, ms": milliseconds(lambda: server.ask("/api/games")),
                "statistics, ms": milliseconds(lambda: server.ask("/api/statistics")),
                "open a game, ms": milliseconds(lambda: server.ask(url)),
                "save a step, ms": milliseconds(
                    lambda: server.ask(f"{url}/actions", {"type": "end"})
                ),
                "export all, ms": milliseconds(lambda: server.fetch("/api/export"), 1),
                "the file, MB": table.database.path.stat().st_size / 1e6,
                "the server's peak, MB": server.peak_mb(),
            }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    many = parser.parse_args().games
    few_figures, many_figures = measure(10), measure(many)
    print(f"{'saved games':24}{10:>10}{many:>10}")
    for name, figure in few_figures.items():
        print(f"{name:24}{figure:10.1f}{many_figures[name]:10.1f}")


if __name__ == "__main__":
    main()
