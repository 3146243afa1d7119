"""Read and follow generated games of Luzon and Castle Rock: `python -m benchmarks.flat_games`.

The tables have the removed tiles in a heap, in rows, face down or out of view, and the stock
strewn, in a block or out of view.
"""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from tempfile import TemporaryDirectory

import click

from benchmarks.follow import Page, Seen, judge, summary
from benchmarks.serving import serving
from companion.following import Follower
from companion.following.photos import judge as judge_photo
from companion.reading import read
from companion.rules import FACE_DOWN, GAMES, Columns, CompanionError, Position, Row, as_row
from companion.table.unsaved import UnsavedGame
from companion.vision.photo import Photo
from models.scenes.face_up import TABLES, face_up_trial
from models.scenes.films import Film, Take
from models.scenes.trials import same_position

_TURNS = {"luzon": (0, 0, 0, 90, 180, 270), "castle-rock": (0,)}
"""Degrees round the table from the player's seat. Nothing in a row tells its left end."""
_TILTS = (15, 30, 45, 25, 40, 52)
_game_option = click.option(
    "--game", "games", type=click.Choice([*TABLES]), multiple=True, default=[*TABLES]
)


@click.group(help=__doc__)
def main() -> None:
    pass


def _reading_of(game: str, seed: int) -> Counter[str]:
    turn = _TURNS[game][seed % len(_TURNS[game])]
    trial = face_up_trial(seed, game, turn)
    try:
        reading = read(Photo.from_array(trial.picture), game)
    except CompanionError:
        return Counter(pictures=1, refused=1)
    right = same_position(trial.position, reading.position)
    choices = [(q.code, c.position) for q in reading.questions for c in q.choices]
    asked = {code for code, other in choices if not right and same_position(trial.position, other)}
    # From the far side, columns of one height are another deal as seen from the near side.
    is_turned = bool(turn) and "which-end" in asked
    tally = Counter(pictures=1, right=right, turned=is_turned, offered=bool(asked) > is_turned)
    tally.update(sure=right and reading.sure, sure_wrong=reading.sure and not (right or is_turned))
    if right and isinstance(trial.position, Row) and isinstance(reading.position, Row):
        is_asked = any(question.code == "stock" for question in reading.questions)
        is_counted = trial.position.stock == reading.position.stock
        tally.update(stock_right=is_counted, stock_wrong_unasked=not (is_counted or is_asked))
    return tally


@main.command()
@_game_option
@click.option("--seed", default=9000, show_default=True, help="That of the first picture.")
@click.option("--count", default=200, show_default=True, help="Pictures of each game.")
def stills(games: tuple[str, ...], seed: int, count: int) -> None:
    """Read single pictures.

    A picture is `turned` if it was not taken from the player's seat, and the true position is the
    other answer to "At which end?". It is `offered` if that is an answer to another question.
    """
    for game in games:
        tallies = {each: _reading_of(game, each) for each in range(seed, seed + count)}
        total = sum(tallies.values(), Counter[str]())
        keys = dict.fromkeys([*total, "sure_wrong"])
        click.echo(f"{game}: " + ", ".join(f"{key} {total[key]}" for key in keys))
        missed = (each for each, tally in tallies.items() if not tally["right"] + tally["turned"])
        marked = (f"{each}{' (sure)' * tallies[each]['sure_wrong']}" for each in missed)
        click.echo(f"  missed: {', '.join(marked)}")


def _films(games: tuple[str, ...], seed: int, count: int) -> Iterator[Film]:
    for (k, game), n in product(enumerate(TABLES), range(count)):
        if game in games:
            yield Film(game, seed + 50 * k + n, _TILTS[n % len(_TILTS)], far_side=n % 2 == 1)


def _in_order(position: Position) -> Position:
    """Return a position as the table shows it: a reserve has no order, and a stock has backs."""
    if isinstance(position, Columns):
        return replace(position, reserve=tuple(sorted(position.reserve or ())))
    row = as_row(position)
    return (
        row if row == GAMES[row.game].opening() else replace(row, removed=(FACE_DOWN,) * row.stock)
    )


def _views_a_second(film: Film, takes: list[Take]) -> float:
    """Return how many tables after a move are read in a second of processor time."""
    follower = Follower(GAMES[film.game], "top" if film.far_side else "bottom")
    game, (first, *later) = UnsavedGame(film.game), [Photo.from_array(t.picture) for t in takes]
    game.take(follower.settle(first, game.record))
    began = time.process_time()
    for photo in later:
        game.take(follower.settle(photo, game.record))
    return len(later) / (time.process_time() - began)


def _by_photos(film: Film, takes: list[Take], every: int) -> Counter[str]:
    """Judge some of a film's pictures as photos. After a miss, the true position is typed in."""
    game, tally = UnsavedGame(film.game), Counter[str]()
    game.join(takes[0].position)
    for take in [take for take in takes if take.kind == "move"][every - 1 :: every]:
        game.take(verdict := judge_photo(Photo.from_array(take.picture), game.record), True)
        if _in_order(game.seat.position) == _in_order(take.position):
            outcome = "right"
        elif not verdict.matches:
            outcome = "asked or refused"
        else:
            outcome = "stock off" if same_position(take.position, game.seat.position) else "wrong"
        tally.update({"photos": 1, outcome: 1})
        if outcome != "right":
            game.join(take.position)
    return tally


@main.command()
@_game_option
@click.option("--seed", default=7000, show_default=True, help="That of the first film.")
@click.option("--count", default=6, show_default=True, help="Films of each game.")
@click.option("--every", default=3, show_default=True, help="Moves from one photo to the next.")
@click.option("--misses", default=0, help="Print so many misses of each film.")
def films(games: tuple[str, ...], seed: int, count: int, every: int, misses: int) -> None:
    """Follow whole games, unaided: by camera through the server, and then by photos.

    The camera's counts are those of `benchmarks.follow`. A row's stock must be right too.
    """
    totals = {game: Counter[str]() for game in games}

    def told(tally: Counter[str]) -> str:
        back = f"taken back {tally['taken-back right']}/{tally['taken-back']}"
        keys = ("photos", "right", "asked or refused", "stock off", "wrong")
        return f"{summary(tally)}, {back}; " + ", ".join(f"{key} {tally[key]}" for key in keys)

    with TemporaryDirectory() as folder, serving(folder) as server:
        for film in _films(games, seed, count):
            takes, page, missed = list(film.takes()), Page(server, film), list[str]()

            def watch(take: Take, page: Page = page) -> Iterator[Seen]:
                return (replace(s, position=_in_order(s.position)) for s in page.watch(take))

            truths = (replace(take, position=_in_order(take.position)) for take in takes)
            tally = judge(film, truths, watch, missed) + _by_photos(film, takes, every)
            totals[film.game].update(tally)
            rate = _views_a_second(film, takes[:12])
            click.echo(f"{film.seed} {film.game} {film.tilt}°: {told(tally)}; {rate:.1f} a second")
            for miss in missed[:misses]:
                click.echo(miss)
    for game, tally in totals.items():
        click.echo(f"{game}: {told(tally)}")


if __name__ == "__main__":
    main()
