"""Follow whole games on generated video: `python -m benchmarks.follow`.

A move is caught if the game as known is the true one when the table has been still for a second.
A position that the game was not in, committed with no question, is invented if its tiles lie in
other places, and misread if only a value differs. A move is missed too if a tile that it turned up
is left as "?". After a miss the player puts the game right, so that each move is judged by itself.
"""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

import click
import numpy as np

from companion.following import Follower
from companion.following.sightings import Sighting
from companion.live.watcher import Watcher
from companion.rules import UNKNOWN, Columns, Position, Square, position_text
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


def _is_true(truth: Position, known: Position) -> bool:
    """As far as it goes: a tile that cannot be seen may be kept as unknown."""
    if isinstance(truth, Columns) and isinstance(known, Columns):
        hidden = tuple(
            tuple(UNKNOWN if k[n : n + 1] == (UNKNOWN,) else entry for n, entry in enumerate(t))
            for t, k in zip(truth.columns, known.columns, strict=True)
        )
        truth = replace(truth, columns=hidden)
    return _same(truth, known)


def _places(position: Position) -> object:
    return set(position.cells) if isinstance(position, Square) else [*map(len, position.columns)]


def follow(
    film: Film, takes: Iterable[Take], misses: list[str] | None = None, corrects: bool = True
) -> Counter[str]:
    follower = Follower(film.game, side="top" if film.far_side else "bottom")
    watcher, rng, tally = Watcher(follower), np.random.default_rng(film.seed), Counter[str]()
    clock, before = count(1), None

    def watch(take: Take) -> list[Sighting]:
        seen = (watcher.feed(f, next(clock) / FRAMES_A_SECOND) for f in frames_of(take, rng))
        return list(filter(None, seen))

    for number, take in enumerate(takes):
        sightings, true = watch(take), [take.position, *([before] if before else [])]
        events = [sighting.event.kind for sighting in sightings]
        wrong = [
            s for s in sightings if s.steps and not any(_is_true(p, s.steps[-1]) for p in true)
        ]
        unasked = [_places(sighting.steps[-1]) for sighting in wrong if not sighting.questions]
        misread = sum(places in map(_places, true) for places in unasked)
        tally.update(invented=len(unasked) - misread, misread=misread)
        tally.update(asked=any(s.questions for s in sightings), doubted=len(wrong) - len(unasked))
        right = _same(take.position, follower.position)
        if take.kind == "drawn":
            right = same_position(take.position, follower.position)
        elif take.kind == "illegal":
            right = right and "illegal" in events
        elif not right and follower.position:
            tally.update(unseen=_is_true(take.position, follower.position))
        alarm = "illegal" in events and take.kind != "illegal"
        tally.update({take.kind: 1, f"{take.kind} right": right, "alarms": alarm})
        if misses is not None and (unasked or alarm or not right):
            known = position_text(follower.position) if follower.position else "nothing"
            misses.append(
                f"take {number}, {take.kind}: {events}\n"
                f"{position_text(take.position)}\nknown:\n{known}"
            )
        if corrects and not _same(take.position, follower.position):
            follower.adopt(take.position)
            watcher.look_again()
            watch(replace(take, with_hand=None))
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
    kinds = ("start", "move", "drawn", "illegal", "put-back", "bump", "light")
    parts = [f"{kind} {tally[f'{kind} right']}/{tally[kind]}" for kind in kinds if tally[kind]]
    parts += [f"{kind} {tally[kind]}" for kind in ("invented", "misread")]
    parts += [f"left as ? {tally['unseen']}", f"false alarms {tally['alarms']}"]
    return ", ".join([*parts, f"questions {tally['asked']} ({tally['doubted']} of a wrong guess)"])


@click.command(help=__doc__)
@click.option("--seed", default=31, show_default=True)
@click.option("--only", type=int, multiple=True, help="Just this game, by its number.")
@click.option("--misses", default=0, help="Print so many misses of each game.")
@click.option("--cache", type=click.Path(file_okay=False, path_type=Path), help="Keep the films.")
@click.option("--unaided", is_flag=True, help="Correct nothing, so that a miss may last all game.")
def main(seed: int, only: tuple[int, ...], misses: int, cache: Path | None, unaided: bool) -> None:
    total = Counter[str]()
    for k, film in enumerate(films(seed)):
        if not only or k in only:
            missed: list[str] = []
            total.update(tally := follow(film, _takes(film, cache), missed, not unaided))
            click.echo(f"{k:2} {film.game} {film.layout} {film.tilt}°: {_summary(tally)}")
            for miss in missed[:misses]:
                click.echo(miss)
    click.echo(f"All: {_summary(total)}")


if __name__ == "__main__":
    main()
