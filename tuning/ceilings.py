"""Measure what seeing every tile is worth, on the deals of benchmarks.hints.

python -m tuning.ceilings domingo --deals 200
python -m tuning.ceilings patience --deals 500
"""

import heapq
from collections import Counter
from random import Random

import click
import numpy as np
from numba import njit

from benchmarks.hints import domingo_deal, mean_and_error
from companion.advice.patience.search import FLOOR, SALTS, UNSEEN
from companion.advice.squares import shapes
from companion.advice.squares.lines import LINE_CELLS, PLACE_VALUES, line_tables
from companion.advice.weights import Array
from companion.rules import ALL_TILES, Tile, low_first, solitaire_named
from tuning.learner import seed_compiled_code
from tuning.patience_network import FEATURES, TABLE, describe

HOTTEST, COLDEST = 2.2, 0.6
"""The annealing cools between these temperatures, in points."""
STRANDED = 2.0
"""While annealing, a tile that touches none laid before it costs this many points."""
COOLING = 500_000
"""One run of annealing takes this many steps. The best of several runs counts."""

_BESIDE = np.array([shapes.beside(1 << cell) for cell in range(25)])
# The die, and then the tiles end to end, wind through the square row by row.
_SNAKE = np.array([5 * row + (4 - n if row % 2 else n) for row in range(5) for n in range(5)])


@njit
def _judged(cells: Array, values: Array, points: Array, grid: Array) -> tuple[float, int]:
    """Return the score, and how many tiles could not be laid in turn."""
    for half in range(25):
        grid[cells[half]] = values[half]
    total, stranded, reach = 0.0, 0, _BESIDE[cells[0]]
    for line in range(12):
        pattern = 0
        for place in range(5):
            pattern += grid[LINE_CELLS[line, place]] * PLACE_VALUES[place]
        total += points[pattern]
    for half in range(1, 25, 2):
        stranded += not (reach >> cells[half] | reach >> cells[half + 1]) & 1
        reach |= _BESIDE[cells[half]] | _BESIDE[cells[half + 1]]
    return total, stranded


@njit
def annealed_score(values: Array, points: Array, steps: int) -> float:
    """Return the best legal square found for the die and the halves, in the order that they come.

    Each step lifts two pieces, and lays them anew on the cells that they leave.
    """
    cells, grid, best, now = _SNAKE.copy(), np.zeros(25, np.int64), 0.0, 0.0
    trial, halves = cells.copy(), np.zeros(4, np.int64)
    for step in range(steps):
        one = np.random.randint(0, 12)
        other = np.random.randint(one + 1, 13)
        halves[0], halves[1], halves[2], halves[3] = 2 * other - 1, 2 * other, 2 * one, 2 * one - 1
        count, fits = 4 if one else 3, False
        while not fits:
            for k in range(1, count):
                a, b = halves[k], halves[np.random.randint(0, k + 1)]
                trial[a], trial[b] = trial[b], trial[a]
            fits = _BESIDE[trial[2 * other]] >> trial[2 * other - 1] & 1 == 1
            fits &= one == 0 or _BESIDE[trial[2 * one]] >> trial[2 * one - 1] & 1 == 1
        total, stranded = _judged(trial, values, points, grid)
        best = best if stranded else max(best, total)
        heat = HOTTEST + (COLDEST - HOTTEST) * (step % COOLING) / COOLING
        is_kept = total - STRANDED * stranded >= now + heat * np.log(np.random.random())
        now = total - STRANDED * stranded if is_kept else now
        for k in range(count):
            half = halves[k]
            cells[half] = trial[half] = trial[half] if is_kept else cells[half]
    return best


@njit
def _solve(queue: Array, dealt: Array, features: Array) -> str:
    """Search best first from the head of the queue, until it is full.

    Tables with few face-down tiles come first, and those whose features have seldom been met.
    """
    heap, seen, met, count = [(0.0, 0, 0)], {0}, {0: 0}, 1
    while heap and count < len(queue) - 42:
        _, index, mark = heapq.heappop(heap)
        tops, on = queue[-index]["tops"], queue[-index]["on"]
        for source in range(7):
            tile = tops[source]
            for target in range(7 if tile < FLOOR else 0):
                below, ends = tops[target], queue[0]
                if target == source or (
                    below < FLOOR and ends["upper"][tile] != ends["lower"][below]
                ):
                    continue
                # Each turn-up follows from the tile that left, so the hash need not name it.
                after_mark = mark ^ SALTS[tile, on[tile]] ^ SALTS[tile, below]
                if after_mark in seen:
                    continue
                seen.add(after_mark)
                queue[count] = queue[-index]
                after = queue[count]
                after["tops"][source], after["tops"][target] = on[tile], tile
                after["on"][tile] = below
                if on[tile] > FLOOR:
                    turned = dealt[source, on[tile] - FLOOR - 1]
                    after["tops"][source], after["on"][turned] = turned, on[tile] - 1
                kind = describe(after, features[0])
                if features[0]["unseen"] == 0:
                    return "won"
                met[kind] = met.get(kind, 0) + 1
                urgency = features[0]["unseen"] + 6 * np.log(met[kind])
                heapq.heappush(heap, (urgency, -count, after_mark))
                count += 1
    return "undecided" if heap else "lost"


def patience_verdict(dealt: tuple[tuple[Tile, ...], ...], positions: int) -> str:
    """Say whether one who sees every tile wins a deal, trying at most so many positions."""
    queue, codes = np.zeros(positions, TABLE), np.zeros((7, 7), int)
    table = queue[0]
    for k, column in enumerate(dealt):
        for height, tile in enumerate(column):
            code = codes[k, height] = ALL_TILES.index(low_first(tile))
            (table["upper"][code], table["lower"][code]), table["on"][code] = tile, UNSEEN
        table["tops"][k], table["on"][code] = code, FLOOR + height
    return str(_solve(queue, codes, np.zeros(1, FEATURES)))


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(["domingo", "patience"]))
@click.option("--deals", type=click.IntRange(2), default=100)
@click.option("--seed", default="benchmark")
@click.option("--work", default=1_000_000, help="The steps or positions allowed for a deal.")
def main(name: str, deals: int, seed: str, work: int) -> None:
    chances = [Random(f"{seed} {deal}") for deal in range(deals)]
    {"domingo": _report_domingo, "patience": _report_patience}[name](chances, work)


def _report_domingo(chances: list[Random], work: int) -> None:
    seed_compiled_code(0)
    points, scores = line_tables(False).points, []
    for die, draws in map(domingo_deal, chances):
        values = np.array([die, *(value for _, rolled in draws for value in rolled)])
        scores.append(annealed_score(values, points, work))
    click.echo(f"score at least {mean_and_error(scores)}")


def _report_patience(chances: list[Random], work: int) -> None:
    deals = map(solitaire_named("patience").deal, chances)
    verdicts = [patience_verdict(deal.dealt, work) for deal in deals]
    for verdict, count in sorted(Counter(verdicts).items()):
        click.echo(f"{verdict} {count}: {mean_and_error(each == verdict for each in verdicts)}")


if __name__ == "__main__":
    main()
