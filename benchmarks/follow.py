"""Follow whole games on generated video, unaided: `python -m benchmarks.follow`.

Frames go as JPEG through the real server into a saved game, as the live page sends them. Nobody
corrects or answers anything. A move is caught if the saved game is the true one when the table has
been still for a second; a tile that is left as "?" counts as a miss. A position that the game was
never in is invented if its tiles lie in other places, and misread if only a value differs and is
not marked as a doubt. A false alarm is a legal move that is called illegal.
"""

import pickle
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import click
import cv2
import numpy as np

from benchmarks.serving import Served, serving
from companion.rules import UNKNOWN, Position, game_named, position_from_json, position_text
from models.scenes.camera import add_noise
from models.scenes.films import NOISE, STILL_SECONDS, Film, Take, hand_seconds

GAMES = (
    *(("domingo", tilt, "upright") for tilt in (10, 25, 35, 45, 50, 55)),
    *(("patience", tilt, "upright") for tilt in (10, 25, 35, 45, 55)),
    *(("buccaneer", tilt, "stacked") for tilt in (15, 30, 45, 55)),
    ("buccaneer", 35, "sideways"),
    *(("jubilee", tilt, "stacked") for tilt in (25, 40, 55)),
    ("jubilee", 30, "sideways"),
)


LAPTOP_GAMES = (
    *(("domingo", tilt, "upright") for tilt in (45, 48, 52, 55, 58, 62)),
    *(("patience", tilt, "upright") for tilt in (50, 58)),
    *(("buccaneer", tilt, "stacked") for tilt in (45, 55)),
    ("jubilee", 50, "stacked"),
)
_LEAST_GAP = 0.022
"""Seconds between requests, which keeps them under the server's limit of 3,000 a minute."""
_PAGE_QUALITY = 85
"""The JPEG quality at which the live page sends its frames."""


def films(seed: int, laptop: bool = False) -> list[Film]:
    """Every second game is seen from the far side of the table, and by a laptop every one."""
    if laptop:
        games = enumerate(LAPTOP_GAMES, 100 * seed + 50)
        return [
            Film(game, n, tilt, lie, far_side=True, laptop=True) for n, (game, tilt, lie) in games
        ]
    games = enumerate(GAMES, 100 * seed)
    return [Film(game, n, tilt, lie, far_side=n % 2 == 1) for n, (game, tilt, lie) in games]


@dataclass(frozen=True)
class Seen:
    """What the page shows after a frame."""

    kind: str | None
    position: Position
    doubted: frozenset[tuple[int, int]]
    asks: bool


def as_frames(rng: np.random.Generator, picture: np.ndarray) -> Iterator[bytes]:
    """A still picture as a camera gives it, with other noise in each of three frames."""
    noisy = (add_noise(rng, picture, NOISE) for _ in range(3))
    quality = [cv2.IMWRITE_JPEG_QUALITY, _PAGE_QUALITY]
    return cycle(cv2.imencode(".jpg", frame, quality)[1].tobytes() for frame in noisy)


class Page:
    """Sends a film's frames as the live page does, at the pauses that the server asks for."""

    def __init__(
        self, server: Served, film: Film, least_pause: float = 0.1, counts_waiting: bool = False
    ) -> None:
        """The clock skips the pauses. With `counts_waiting`, it takes in the server's time."""
        self._least_pause, self._counts_waiting, self.waited = least_pause, counts_waiting, 0.0
        self._server, self._rng, self.clock = server, np.random.default_rng(film.seed), 0.0
        side = "top" if film.far_side else "bottom"
        view = {"side": side, "mirrored": False, "region": [0, 0, 1, 1]}
        server.fetch(f"/api/calibration/view?camera={quote(side)}", view, "PUT")
        self._view = server.ask("/api/games", {"game": film.game})
        self._game = f"/api/games/{self._view['id']}"
        ticket = server.ask(f"{self._game}/seats/0/live", {"camera": side})["ticket"]
        self._live = f"{self._game}/seats/0/live/{ticket}"
        self._event = None

    @property
    def version(self) -> int:
        return int(self._view["version"])

    def watch(self, take: Take) -> Iterator[Seen]:
        for picture, seconds in (
            (take.with_hand, hand_seconds(self._rng)),
            (take.picture, STILL_SECONDS),
        ):
            if picture is not None:
                frames, end = as_frames(self._rng, picture), self.clock + seconds
                while self.clock < end:
                    yield self.send(next(frames))
                self.clock = end

    def send(self, frame: bytes) -> Seen:
        began = time.perf_counter()
        answer = self._server.ask(f"{self._live}?ms={round(1000 * self.clock)}", frame)
        self.waited = time.perf_counter() - began
        time.sleep(max(_LEAST_GAP - self.waited, 0))
        pause = max(answer["pause_ms"] / 1000, self._least_pause)
        self.clock += max(pause, self.waited * self._counts_waiting)
        if answer["version"] != self._view["version"]:
            self._view = self._server.ask(self._game)
        is_new, self._event = answer["event"] != self._event, answer["event"]
        seat = self._view["seats"][0]
        return Seen(
            answer["event"]["kind"] if is_new else None,
            position_from_json(seat["position"]),
            frozenset(tuple(doubt["at"]) for doubt in seat["doubts"] if doubt["at"]),
            bool(seat["questions"] or seat["offer"]),
        )


def _wrong(truth: Position, known: Position, either_way: bool) -> set[tuple[int, int]] | None:
    """The places at which the values differ, or None if the pieces lie in other places."""
    true, seen = truth.contents, known.contents
    if true.keys() != seen.keys():
        return None
    return {at for at, e in true.items() if seen[at] not in (e, e[::-1] if either_way else e)}


def judge(
    film: Film, takes: Iterable[Take], watch: Callable[[Take], Iterable[Seen]], misses: list[str]
) -> Counter[str]:
    tally, before = Counter[str](), list[Position]()
    known = game_named(film.game).opening().contents
    either_way = film.game != "patience"
    for number, take in enumerate(takes):
        faults, looks = Counter[str](), list(watch(take))
        for seen in looks:
            if seen.position.contents != known:
                found = (
                    _wrong(true, seen.position, either_way) for true in (take.position, *before)
                )
                wrong = [
                    {at for at in w if seen.position.contents[at] != UNKNOWN}
                    for w in found
                    if w is not None
                ]
                new = [
                    {at for at in w if known.get(at) != seen.position.contents[at]} for w in wrong
                ]
                faults.update(
                    invented=not wrong, misread=bool(new) and all(w - seen.doubted for w in new)
                )
            known = seen.position.contents
        last, kinds = looks[-1], [seen.kind for seen in looks if seen.kind]
        right = _wrong(take.position, last.position, either_way) == set()
        if take.kind == "drawn":
            drawn = (getattr(each, "drawn", None) for each in (take.position, last.position))
            right = len({each and tuple(sorted(each.tile)) for each in drawn}) == 1
        elif take.kind == "illegal":
            right = right and "illegal" in kinds
        faults.update(alarms="illegal" in kinds and take.kind != "illegal")
        tally.update(faults, asked=last.asks and take.kind not in ("start", "illegal"))
        tally.update({take.kind: 1, f"{take.kind} right": right, "doubted": bool(last.doubted)})
        if faults.total() or not right:
            truth, saved = position_text(take.position), position_text(last.position)
            misses.append(
                f"take {number}, {take.kind}: {kinds} {dict(+faults)}\n{truth}\nsaved:\n{saved}"
            )
        before = [take.position]
    return tally


def takes_of(film: Film, cache: Path | None) -> Iterator[Take]:
    if cache is None:
        yield from film.takes()
        return
    cache.mkdir(parents=True, exist_ok=True)
    if not (path := cache / f"{film.seed}.pickle").exists():
        path.write_bytes(pickle.dumps(list(film.takes())))
    yield from pickle.loads(path.read_bytes())


def summary(tally: Counter[str]) -> str:
    kinds = ("start", "move", "drawn", "illegal", "put-back", "bump", "light")
    parts = [f"{kind} {tally[f'{kind} right']}/{tally[kind]}" for kind in kinds if tally[kind]]
    parts += [f"{kind} {tally[kind]}" for kind in ("invented", "misread", "alarms")]
    return ", ".join(
        [*parts, f"views with a question {tally['asked']}, with a doubt {tally['doubted']}"]
    )


@click.command(help=__doc__)
@click.option("--seed", "seeds", type=int, multiple=True, default=(61, 62), show_default=True)
@click.option("--laptop", is_flag=True, help="The view of a laptop's own webcam.")
@click.option("--only", type=int, multiple=True, help="Just this game, by its number.")
@click.option("--misses", default=0, help="Print so many misses of each game.")
@click.option("--cache", type=click.Path(file_okay=False, path_type=Path), help="Keep the films.")
def main(
    seeds: tuple[int, ...], laptop: bool, only: tuple[int, ...], misses: int, cache: Path | None
) -> None:
    totals = {game: Counter[str]() for game, *_ in GAMES}
    with TemporaryDirectory() as folder, serving(folder) as server:
        for k, film in (each for seed in seeds for each in enumerate(films(seed, laptop))):
            if not only or k in only:
                missed: list[str] = []
                tally = judge(film, takes_of(film, cache), Page(server, film).watch, missed)
                totals[film.game].update(tally)
                click.echo(f"{film.seed} {film.game} {film.layout} {film.tilt}°: {summary(tally)}")
                for miss in missed[:misses]:
                    click.echo(miss)
    for game, tally in {**totals, "All": sum(totals.values(), Counter[str]())}.items():
        click.echo(f"{game}: {summary(tally)}")


if __name__ == "__main__":
    main()
