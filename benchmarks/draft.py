"""Play seeded drafts: one player follows the draft hint, and the others take what suits them best.

All lay their tiles by the same hints, so only the picks differ. The seats take turns.

python -m benchmarks.draft --deals 600
"""

from collections import Counter
from random import Random

import click

from benchmarks.hints import mean_and_error
from companion.advice import hint, pick_hint
from companion.rules import ALL_TILES, Score, Square, Tile, domingo, score, standings


def _gone(turned: list[Tile], square: Square) -> list[Tile]:
    return list((Counter(turned) - Counter(laid.tile for laid in square.tiles or ())).elements())


def play_draft(chance: Random, players: int, hinted: int, think: float) -> list[Score]:
    stocks = [chance.sample(ALL_TILES, 12) for _ in range(players)]
    squares = [domingo.new_square(chance.randint(1, 6), players) for _ in range(players)]
    order, turned = list(range(players)), list[Tile]()
    for line in zip(*stocks, strict=True):
        markers: dict[int, int] = {}
        for turn, player in enumerate(order):
            square, free = squares[player], [k for k in range(players) if k not in markers]
            gone, place = _gone(turned, square), free[0]
            if free[1:] and player == hinted:
                later = [squares[rival] for rival in order[turn + 1 :]]
                place = pick_hint(square, line, gone=gone, taken=markers, later=later).index
            elif free[1:]:
                place = free[pick_hint(square, [line[k] for k in free], gone=gone).index]
            markers[place], (low, high) = player, line[place]
            values = low or chance.randint(1, 6), high or chance.randint(1, 6)
            drawn = domingo.draw(square, line[place], values)
            others = [*line[:place], *line[place + 1 :]]
            if at := hint(drawn, think=think, gone=gone + others).place:
                squares[player] = domingo.lay(drawn, at)
        order = [markers[place] for place in sorted(markers)]
        turned += line
    return [score(square) for square in squares]


@click.command(help=__doc__)
@click.option("--deals", type=click.IntRange(2), default=600)
@click.option("--players", type=click.IntRange(2, 8), default=3)
@click.option("--seed", default="benchmark")
@click.option("--think", default=0.001)
def main(deals: int, players: int, seed: str, think: float) -> None:
    wins, leads = [], []
    for deal in range(deals):
        seat = deal % players
        scores = play_draft(Random(f"{seed} {deal}"), players, seat, think)
        winners = [each.player for each in standings(scores) if each.place == 1]
        wins.append((seat in winners) / len(winners))
        others = sum(each.total for each in scores) - scores[seat].total
        leads.append(scores[seat].total - others / (players - 1))
    click.echo(f"won {mean_and_error(wins)}, points over the others {mean_and_error(leads)}")


if __name__ == "__main__":
    main()
