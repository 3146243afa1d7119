"""How fast, how idle and how steady following is: `python -m benchmarks.follow_speed`.

Generated 720p games go as JPEG frames through the real server, as the live page sends them.
The browser's own work is not measured. It exits with 1 if a figure misses its target.
"""

import math
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from statistics import median
from tempfile import TemporaryDirectory

import click
import cv2
import numpy as np
import psutil

from benchmarks.follow import Page, as_frames
from benchmarks.serving import Served, serving
from companion.following import Follower
from companion.rules import GAMES
from companion.table.unsaved import UnsavedGame
from companion.vision.photo import Photo
from models.scenes.films import Film

FILMS = (
    Film("domingo", 1, most_moves=12, mishaps=False),
    Film("patience", 2, most_moves=12, mishaps=False),
    Film("buccaneer", 3, layout="stacked", most_moves=12, mishaps=False),
)
HAND_SECONDS, STILL_SECONDS = 0.6, 4.0


@dataclass(frozen=True)
class Clip:
    """One act: a few noisy frames with the hand, and a few of the table that it leaves."""

    hand: list[bytes]
    still: list[bytes]


def _clips(film: Film) -> list[Clip]:
    rng = np.random.default_rng(film.seed)

    def frames(picture: np.ndarray | None) -> list[bytes]:
        return [] if picture is None else list(islice(as_frames(rng, picture), 3))

    return [Clip(frames(take.with_hand), frames(take.picture)) for take in film.takes()]


def _delays(server: Served, film: Film, clips: list[Clip]) -> Iterator[float]:
    """For each act of a hand, how long after it left the game changed. Pauses are skipped."""
    page = Page(server, film, least_pause=0, counts_waiting=True)
    for clip in clips:
        left, shown = page.clock + HAND_SECONDS * bool(clip.hand), math.inf
        hand, still, before = cycle(clip.hand), cycle(clip.still), page.version
        while page.clock < left + STILL_SECONDS:
            taken = page.clock
            page.send(next(hand if taken < left else still))
            shown = min(shown, taken + page.waited) if page.version != before else shown
        if clip.hand:
            yield shown - left


def _readings_a_second(film: Film, clips: list[Clip]) -> tuple[float, float]:
    """Whole looks by the nets at each table after a move: by the clock and by processor time."""
    decoded = (cv2.imdecode(np.frombuffer(c.still[0], np.uint8), cv2.IMREAD_COLOR) for c in clips)
    first, *photos = (Photo.from_array(np.asarray(frame)) for frame in decoded)
    follower, game = Follower(GAMES[film.game]), UnsavedGame(film.game)
    game.take(follower.settle(first, game.record))  # finding the game is slower, and done once
    began, used, looks = time.perf_counter(), time.process_time(), 0
    for photo in photos:
        looks += 1
        while not (verdict := follower.look(photo, game.record)).settled:
            looks += 1
        game.take(verdict)
    return looks / (time.perf_counter() - began), looks / (time.process_time() - used)


def _idle_share(server: Served, clips: list[Clip], seconds: float) -> float:
    """The share of a core that the server takes for a still table, in real time."""
    page, frames, process = (
        Page(server, FILMS[0]),
        cycle(clips[0].still),
        psutil.Process(server.process.pid),
    )
    while page.clock < 2:
        page.send(next(frames))
    began, used, start = time.perf_counter(), sum(process.cpu_times()[:2]), page.clock
    while time.perf_counter() < began + seconds:
        page.send(next(frames))
        time.sleep(max(page.clock - start - (time.perf_counter() - began), 0))
    return (sum(process.cpu_times()[:2]) - used) / (time.perf_counter() - began)


def _megabytes(server: Served, games: dict[Film, list[Clip]], minutes: int) -> list[float]:
    """The server's own memory after each game, over so many minutes of play."""
    sizes, played = [], 0.0
    for film, clips in cycle(games.items()):
        played += len(list(_delays(server, film, clips))) * (HAND_SECONDS + STILL_SECONDS)
        sizes.append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
        if played >= 60 * minutes:
            return sizes
    return sizes


def _figures(minutes: int, idle: float) -> Iterator[tuple[str, bool]]:
    """Each figure as soon as it is known, and whether it meets its target."""
    games = {film: _clips(film) for film in FILMS}
    for film, clips in games.items():
        rate, cpu = _readings_a_second(film, clips)
        yield (
            f"{film.game}: {rate:.1f} readings a second ({cpu:.1f} a processor second)",
            rate >= 10,
        )
    with TemporaryDirectory() as folder, serving(folder) as server:
        delays = [delay for film, clips in games.items() for delay in _delays(server, film, clips)]
        caught = [delay for delay in delays if delay < math.inf] or [math.inf]
        yield (
            f"from the hand leaving to the move: median {median(caught):.2f} s, "
            f"worst {max(caught):.2f} s, {delays.count(math.inf)} of {len(delays)} not shown",
            max(delays) <= 1 and min(delays) > 0,
        )
        share = _idle_share(server, games[FILMS[0]], idle)
        yield f"a still table: {share:.1%} of a core", share < 0.15
        sizes = _megabytes(server, games, minutes)
    sixth = max(len(sizes) // 6, 1)
    early, late = max(sizes[:sixth]), max(sizes[-sixth:])
    yield f"memory: {early:.0f} MB in the first sixth, {late:.0f} MB in the last", late - early < 20


@click.command(help=__doc__)
@click.option("--minutes", type=click.IntRange(2), default=60, help="Of play, for memory.")
@click.option("--idle", type=click.FloatRange(1), default=15.0, help="Seconds of a still table.")
def main(minutes: int, idle: float) -> None:
    missed = False
    for line, is_met in _figures(minutes, idle):
        click.echo(f"{'ok  ' if is_met else 'MISS'} {line}")
        missed |= not is_met
    sys.exit(missed)


if __name__ == "__main__":
    main()
