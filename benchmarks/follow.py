"""Follow whole games on generated video: `python -m benchmarks.follow`.

A move is caught if the game as known is the true one when the table has been still for a second.
A move is invented if a position is committed that the game was not in.
"""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from companion.following import Follower
from companion.live.watcher import Watcher
from companion.rules import Position, Square, position_text
from models.scenes.films import FRAMES_A_SECOND, Film, Take, frames_of
from models.scenes.trials import same_position

GAMES = (
    *(("domingo", tilt, "upright") for tilt in (10, 25, 35, 45, 50, 55)),
    *(("patience", tilt, "upright") for tilt in (10, 25, 35, 45, 55)),
    *(("buccaneer", tilt, "stacked") for tilt in (15, 30, 45, 55)),
    ("buccaneer", 35, "sideways"),
    *(("jubilee", tilt, "stacked") for tilt in (25, 40, 55)),
    ("jubilee", 30, "sideways"),
)


def films(seed: int) -> list[Film]:
    """Every second game is seen from the far side of the table."""
    return [
        Film(game, 100 * seed + k, tilt, layout, far_side=k % 2 == 1)
        for k, (game, tilt, layout) in enumerate(GAMES)
    ]


def _laid(position: Position | None) -> Position | None:
    return replace(position, drawn=None) if isinstance(position, Square) else position


def _same(truth: Position, known: Position | None) -> bool:
    return same_position(_laid(truth) or truth, _laid(known), exact=True)


def follow(film: Film, takes: Iterable[Take], misses: list[str] | None = None) -> Counter[str]:
    follower = Follower(film.game, side="top" if film.far_side else "bottom")
    watcher, rng, tally = Watcher(follower), np.random.default_rng(film.seed), Counter[str]()
    frame_number, before = 0, None
    for number, take in enumerate(takes):
        events, invented = [], 0
        for frame in frames_of(take, rng):
            frame_number += 1
            if sighting := watcher.feed(frame, frame_number / FRAMES_A_SECOND):
                events.append(sighting.event.kind)
                true = [take.position, *([before] if before else [])]
                invented += bool(sighting.steps) and not any(
                    _same(p, sighting.steps[-1]) for p in true
                )
        right = _same(take.position, follower.position)
        if take.kind == "drawn":
            right = same_position(take.position, follower.position)
        elif take.kind == "illegal":
            right = right and "illegal" in events
        alarm = "illegal" in events and take.kind != "illegal"
        tally.update(
            {take.kind: 1, f"{take.kind} right": right, "invented": invented, "alarms": alarm}
        )
        if misses is not None and (invented or alarm or not right):
            known = position_text(follower.position) if follower.position else "nothing"
            misses.append(
                f"take {number}, {take.kind}: {events}\n"
                f"{position_text(take.position)}\nknown:\n{known}"
            )
        before = take.position
    return tally


def _takes(film: Film, cache: Path | None) -> Iterator[Take]:
    if cache is None:
        yield from film.takes()
        return
    cache.mkdir(parents=True, exist_ok=True)
    if not (path := cache / f"{film.seed}.pickle").exists():
        path.write_bytes(pickle.dumps(list(film.takes())))
    yield from pickle.loads(path.read_bytes())


def _summary(tally: Counter[str]) -> str:
    kinds = [
        kind for kind in ("move", "drawn", "illegal", "put-back", "bump", "light") if tally[kind]
    ]
    parts = [f"{kind} {tally[f'{kind} right']}/{tally[kind]}" for kind in kinds]
    return ", ".join([*parts, f"invented {tally['invented']}", f"false alarms {tally['alarms']}"])


@click.command(help=__doc__)
@click.option("--seed", default=3, show_default=True)
@click.option("--only", type=int, multiple=True, help="Just this game, by its number.")
@click.option("--misses", default=0, help="Print so many misses of each game.")
@click.option("--cache", type=click.Path(file_okay=False, path_type=Path), help="Keep the films.")
def main(seed: int, only: tuple[int, ...], misses: int, cache: Path | None) -> None:
    total = Counter[str]()
    for k, film in enumerate(films(seed)):
        if not only or k in only:
            missed: list[str] = []
            total.update(tally := follow(film, _takes(film, cache), missed))
            click.echo(f"{k:2} {film.game} {film.layout} {film.tilt}°: {_summary(tally)}")
            for miss in missed[:misses]:
                click.echo(miss)
    click.echo(f"All: {_summary(total)}")


if __name__ == "__main__":
    main()
