"""Play seeded games by the hints, and show how well they do and how honest their forecasts are.

python -m benchmarks.hints patience --deals 1000
python -m benchmarks.hints domingo --rule match --rule centre

Luzon and Castle Rock are also played at random, and with every tile seen, on the same deals.
"""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random
from typing import Any

import click

from companion.advice import hint, warm_up
from companion.rules import (
    ALL_TILES,
    GAMES,
    OPTIONS,
    UNKNOWN,
    DrawNext,
    Rules,
    Tile,
    domingo,
    score,
    solitaire_named,
    tile_name,
)
from companion.rules.games.face_up import FaceUpGame

BANDS = (0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 1.001)


@dataclass
class Playthrough:
    """`outcome` is the score, or 1 for a win. There is a forecast and a time for each hint."""

    outcome: float = 0
    moves: int = 0
    ending: str = "finished"
    forecasts: list[float] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)


def domingo_deal(chance: Random) -> tuple[int, list[tuple[Tile, Tile]]]:
    """Return the starting die, and each tile with the values that its halves count."""
    die, tiles = chance.randint(1, 6), chance.sample(ALL_TILES, 12)
    return die, [(t, (t[0] or chance.randint(1, 6), t[1] or chance.randint(1, 6))) for t in tiles]


def play_domingo(chance: Random, rules: Rules, think: float) -> Playthrough:
    die, draws = domingo_deal(chance)
    game, square = Playthrough(), domingo.new_square(die)
    for tile, rolled in draws:
        started = time.process_time()
        advice = hint(
            domingo.draw(square, tile, tile if "roll-after" in rules else rolled), rules, think
        )
        game.seconds.append(time.process_time() - started)
        if advice.place is None:
            game.ending = "unfinished"
            break
        game.forecasts.append(advice.expected_score)
        square = domingo.lay(domingo.draw(square, tile, rolled), advice.place, rules)
        game.moves += 1
    game.outcome = score(square, rules).total
    return game


def play_solitaire(
    name: str, chance: Random, rules: Rules, think: float, stepwise: bool
) -> Playthrough:
    game, deal, asked = Playthrough(), solitaire_named(name).deal(chance), set()
    while deal.position not in asked:
        asked.add(deal.position)
        started = time.process_time()
        advice = hint(deal.position, rules, think)
        game.seconds.append(time.process_time() - started)
        if not advice.moves:
            game.ending = "no way found" if advice.status == "playing" else advice.status
            game.outcome = advice.status == "won"
            return game
        game.forecasts.append(advice.win_chance)
        for move in advice.moves[: 1 if stepwise else None]:
            deal = deal.play(move, rules)
            game.moves += 1
    game.ending = "CIRCLED"
    return game


def face_up_end(name: str, deal: Sequence[Tile], choose: Callable[[Any], Sequence[Any]]) -> Any:
    """Play a deal by the moves that are chosen for each position, until none are."""
    game, tiles = GAMES[name], iter(deal)
    position = game.opening()
    while True:
        for place in [at for at, entry in position.contents.items() if entry == UNKNOWN]:
            position = position.with_entry(place, tile_name(next(tiles)))
        if not (moves := choose(position)):
            return position
        for move in moves:
            position = game.play(position, move)


def play_face_up(name: str, deal: Sequence[Tile], think: float, stepwise: bool) -> Playthrough:
    game = Playthrough()

    def by_hint(position: Any) -> Sequence[Any]:
        started = time.process_time()
        advice = hint(position, think=think)
        game.seconds.append(time.process_time() - started)
        moves: Sequence[Any] = advice.moves[: 1 if stepwise else None]
        game.forecasts += [advice.win_chance] * bool(moves)
        game.ending, game.moves = advice.status, game.moves + len(moves)
        return moves

    game.outcome = GAMES[name].status(face_up_end(name, deal, by_hint)) == "won"
    return game


def compare(name: str, deals: list[list[Tile]], chance: Random) -> None:
    """Show how often the same deals are won in other ways than by the hints."""
    game = GAMES[name]

    def at_random(position: Any) -> list[Any]:
        is_open = game.status(position) == "playing"
        return [chance.choice(game.legal_moves(position))] if is_open else []

    def drawing(position: Any) -> list[Any]:
        return [move for move in game.legal_moves(position) if move == DrawNext()]

    ends = (face_up_end(name, deal, at_random) for deal in deals)
    click.echo(f"at random {mean_and_error(game.status(end) == 'won' for end in ends)}")
    # With the stock drawn, nothing is hidden, and the hint's verdict is exact.
    seen = (hint(face_up_end(name, deal, drawing)).win_chance for deal in deals)
    click.echo(f"seeing every tile {mean_and_error(seen)}")


def mean_and_error(values: Iterable[float]) -> str:
    found = list(values)
    return f"{statistics.mean(found):.3f} ± {statistics.stdev(found) / len(found) ** 0.5:.3f}"


def calibration(games: list[Playthrough]) -> None:
    """Hints of one game share its outcome, so the error is worked out game by game."""
    click.echo("| chance given | hints | games | mean given | won |\n|---|---|---|---|---|")
    for low, high in pairwise(BANDS):
        given = [(g.outcome, [f for f in g.forecasts[1:] if low <= f < high]) for g in games]
        given = [(outcome, found) for outcome, found in given if found]
        if count := sum(len(found) for _, found in given):
            mean = sum(sum(found) for _, found in given) / count
            won = sum(outcome * len(found) for outcome, found in given) / count
            error = sum(((outcome - won) * len(f)) ** 2 for outcome, f in given) ** 0.5 / count
            band = f"{low:.0%} to {high:.0%}"
            click.echo(
                f"| {band} | {count} | {len(given)} | {mean:.2f} | {won:.2f} ± {error:.2f} |"
            )


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(GAMES))
@click.option("--deals", type=click.IntRange(2), default=100)
@click.option("--seed", default="benchmark")
@click.option("--think", default=0.1)
@click.option("--rule", multiple=True, type=click.Choice([option.name for option in OPTIONS]))
@click.option("--stepwise", is_flag=True, help="Ask again after every move.")
def main(
    name: str, deals: int, seed: str, think: float, rule: tuple[str, ...], stepwise: bool
) -> None:
    warm_up()
    rules, chances = frozenset(rule), (Random(f"{seed} {deal}") for deal in range(deals))
    if name == "domingo":
        games = [play_domingo(chance, rules, think) for chance in chances]
    elif isinstance(GAMES[name], FaceUpGame):
        shuffled = [chance.sample(ALL_TILES, len(ALL_TILES)) for chance in chances]
        compare(name, shuffled, Random(seed))
        games = [play_face_up(name, deal, think, stepwise) for deal in shuffled]
    else:
        games = [play_solitaire(name, chance, rules, think, stepwise) for chance in chances]
    endings = [game.ending for game in games]
    seconds = [each for game in games for each in game.seconds]
    first = statistics.mean(game.forecasts[0] if game.forecasts else 0 for game in games)
    moves = statistics.median([game.moves for game in games if game.outcome] or [0])
    outcome = mean_and_error(game.outcome for game in games)
    click.echo(f"{'score' if name == 'domingo' else 'won'} {outcome}, first forecast {first:.3f}")
    click.echo(", ".join(f"{each} {endings.count(each)}" for each in sorted(set(endings))))
    click.echo(
        f"median moves {moves}; processor seconds a hint: mean {statistics.mean(seconds):.3f}, "
        f"95th percentile {statistics.quantiles(seconds, n=20)[-1]:.3f}, most {max(seconds):.3f}"
    )
    if name != "domingo":
        calibration(games)


if __name__ == "__main__":
    main()
