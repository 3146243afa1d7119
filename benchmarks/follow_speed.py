"""How fast, how idle and how steady following is: `python -m benchmarks.follow_speed`.

Generated 720p games go as JPEG frames through the real server, as the live page sends them.
The browser's own work is not measured. It exits with 1 if a figure misses its target.
"""

import http.client
import json
import math
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import click
import cv2
import numpy as np
import psutil
from rich.progress import track

from companion import reading
from companion.following import Follower
from companion.live.watcher import MOST_LOOKS, Watcher
from companion.vision.photo import Photo, Pixels
from companion.web.app import create_app
from companion.web.guard import RateLimit
from companion.web.server import LOOPBACK, Server
from models.scenes.camera import add_noise
from models.scenes.films import Film

FILMS = (
    Film("domingo", 1, most_moves=12, mishaps=False),
    Film("patience", 2, most_moves=8, mishaps=False),
    Film("buccaneer", 3, layout="stacked", most_moves=8, mishaps=False),
)
HAND_SECONDS, STILL_SECONDS = 0.6, 4.0
FRAMES_A_MINUTE = 600


@dataclass(frozen=True)
class Clip:
    """One act: a few noisy frames with the hand, and a few of the table that it leaves."""

    hand: list[bytes]
    still: list[bytes]


def _clips(film: Film) -> list[Clip]:
    rng = np.random.default_rng(film.seed)

    def frames(picture: Pixels | None) -> list[bytes]:
        quality = [cv2.IMWRITE_JPEG_QUALITY, 85]
        noisy = [] if picture is None else [add_noise(rng, picture, 3.0) for _ in range(3)]
        return [cv2.imencode(".jpg", frame, quality)[1].tobytes() for frame in noisy]

    return [Clip(frames(take.with_hand), frames(take.picture)) for take in film.takes()]


class Page:
    """Sends frames as the live page does. Its clock skips the pauses instead of waiting."""

    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection(LOOPBACK, port)
        self.clock, self.frames = 0.0, 0
        self._url, self._version = "", 0

    def _post(self, url: str, body: bytes) -> Any:
        self._connection.request("POST", url, body)
        answer = json.load(self._connection.getresponse())
        if "error" in answer:
            raise click.ClickException(answer["error"]["message"])
        return answer

    def start(self, game: str) -> None:
        view = self._post("/api/games", json.dumps({"game": game}).encode())
        url = f"/api/games/{view['id']}/seats/0/live"
        ticket = self._post(url, b'{"camera": "film"}')["ticket"]
        self._url, self._version = f"{url}/{ticket}", view["version"]

    def send(self, frame: bytes) -> tuple[float | None, float]:
        """When the answer came, if it changed the game; and the pause that is left."""
        began, taken = time.perf_counter(), self.clock
        answer = self._post(f"{self._url}?ms={round(1000 * taken)}", frame)
        cost = time.perf_counter() - began
        changed, self._version = answer["version"] > self._version, answer["version"]
        self.clock += max(cost, answer["pause_ms"] / 1000)
        self.frames += 1
        return taken + cost if changed else None, self.clock - taken - cost

    def play(self, clips: list[Clip]) -> Iterator[float]:
        """For each act of a hand, how long after it left the game changed."""
        for clip in clips:
            left, shown = self.clock + HAND_SECONDS * bool(clip.hand), math.inf
            hand, still = cycle(clip.hand), cycle(clip.still)
            while self.clock < left + STILL_SECONDS:
                answered, _ = self.send(next(hand if self.clock < left else still))
                shown = min(shown, answered or math.inf)
            if clip.hand:
                yield shown - left


def _readings_a_second(film: Film, clips: list[Clip]) -> tuple[float, float]:
    """Whole looks by the nets, until each picture is settled: by clock and by processor time."""
    encoded = [frames[0] for clip in clips for frames in (clip.hand, clip.still) if frames]
    frames = [cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR) for data in encoded]
    follower = Follower(film.game)
    Watcher(follower).take(np.asarray(frames.pop(0)))  # finding the game is slower, and done once
    began, used, looks = time.perf_counter(), time.process_time(), 0
    for frame in frames:
        follower.disturb()
        for _ in range(MOST_LOOKS):
            looks += 1
            if follower.look(Photo.from_array(np.asarray(frame))).settled:
                break
    return looks / (time.perf_counter() - began), looks / (time.process_time() - used)


def _idle_share(page: Page, film: Film, clips: list[Clip], seconds: float) -> float:
    """In real time. The sender's share is counted too."""
    page.start(film.game)
    list(page.play(clips[:2]))
    frames, began, used = cycle(clips[1].still), time.perf_counter(), time.process_time()
    while time.perf_counter() < began + seconds:
        time.sleep(max(page.send(next(frames))[1], 0))
    return (time.process_time() - used) / (time.perf_counter() - began)


def _megabytes(page: Page, games: dict[Film, list[Clip]], minutes: int) -> list[float]:
    """After each minute's worth of frames at ten a second, game upon game."""

    def endless_play() -> Iterator[float]:
        for film, clips in cycle(games.items()):
            page.start(film.game)
            yield from page.play(clips)

    acts, first, sizes = endless_play(), page.frames, []
    for minute in track(range(1, minutes + 1), "Playing on", transient=True):
        while page.frames - first < minute * FRAMES_A_MINUTE:
            next(acts)
        sizes.append(psutil.Process().memory_info().rss / 1e6)
    return sizes


@click.command()
@click.option("--minutes", type=click.IntRange(2), default=60, help="Of frames, for memory.")
@click.option("--idle", type=click.FloatRange(1), default=15.0, help="Seconds of a still table.")
def main(minutes: int, idle: float) -> None:
    games = {film: _clips(film) for film in track(FILMS, "Filming", transient=True)}
    reading.warm_up()
    rates = {film.game: _readings_a_second(film, clips) for film, clips in games.items()}
    with TemporaryDirectory() as folder:
        app = create_app(Path(folder))
        app.extensions["rate"] = RateLimit(sys.maxsize)  # an hour goes by in minutes
        with Server(app, LOOPBACK, 0) as server:
            page, delays = Page(server.port), list[float]()
            for film, clips in games.items():
                page.start(film.game)
                delays += page.play(clips)
            share = _idle_share(page, FILMS[0], games[FILMS[0]], idle)
            sizes = _megabytes(page, games, minutes)
    caught = [delay for delay in delays if delay < math.inf] or [math.inf]
    warm = max(sizes[: max(minutes // 6, 1)])
    figures = [
        *(
            (f"{game}: {rate:.1f} readings a second ({cpu:.1f} a processor second)", rate >= 10)
            for game, (rate, cpu) in rates.items()
        ),
        (
            f"from the hand leaving to the move: median {median(caught):.2f} s, "
            f"worst {max(caught):.2f} s, {delays.count(math.inf)} of {len(delays)} not shown",
            max(caught) <= 1 and min(caught) > 0,
        ),
        (f"a still table: {share:.1%} of a core", share < 0.15),
        (
            f"memory: {warm:.0f} MB in the first sixth, {sizes[-1]:.0f} MB after "
            f"{minutes * FRAMES_A_MINUTE} frames",
            sizes[-1] - warm < 20,
        ),
    ]
    for line, is_met in figures:
        click.echo(f"{'ok  ' if is_met else 'MISS'} {line}")
    sys.exit(not all(is_met for _, is_met in figures))


if __name__ == "__main__":
    main()
