"""Learn the chance of winning Patience at each turn-up, by TD(λ) on self-play."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from companion.advice.patience.search import FLOOR, SALTS, UNSEEN
from companion.advice.plans import chance_terms
from companion.advice.weights import Array, Weights, load
from companion.rules import ALL_TILES
from tuning import patience_network as net
from tuning.fitting import lean, logistic_fit, rounds
from tuning.learner import BATCH, Learner, Replay, adam_step, new_learner, seed_compiled_code
from tuning.patience_network import FEATURES, TABLE

TURN_UPS = 21
ROUNDS, GAMES_A_ROUND = 300, 1000
RATE = 0.001
"""This is Adam's step size at the start. It falls evenly to nothing."""
REPLAYS = 4
"""A position is learned from so many times, on average, which takes a fifth of the time."""
WORK, FORECAST_WORK = 700, 10_000
"""A search tries so many moves in training, and in the games to which the forecast is fitted."""
CLIMBS = 5
"""A search starts again from the most promising position that it met, up to so many times.

That plays like a search five times as large, as the hints make. They cannot climb, for they could
then circle.
"""
MARGIN = 0.03
"""A position must promise this much more in log odds to be climbed to."""
NONE = -99.0
"""These log odds stand for no position at all."""
_TILES = np.array(ALL_TILES)


class Search(NamedTuple):
    """Room for a breadth-first search. Its two hash tables may forget one entry for another."""

    queue: Array
    marks: Array
    seen: Array
    valued: Array
    values: Array
    features: Array


def new_search(work: int) -> Search:
    room, hashes = work + 50, 4 << work.bit_length()
    marks, seen, valued = (np.zeros(size, int) for size in (room, hashes, hashes))
    return Search(
        np.zeros(room, TABLE), marks, seen, valued, np.zeros(hashes), np.zeros(1, FEATURES)
    )


@njit
def deal(table: Array) -> Array:
    """Deal onto `table`, and return the face-down tiles in the order that they will come up."""
    order = np.random.permutation(28)
    for tile in range(28):
        way = np.random.randint(0, 2)
        table["upper"][tile], table["lower"][tile] = _TILES[tile, way], _TILES[tile, 1 - way]
        table["on"][tile] = UNSEEN
    for column in range(7):
        table["tops"][column], table["on"][order[column]] = order[column], FLOOR + column
    return order[7:]


@lean
def turn_up(table: Array, tile: int) -> None:
    for column in range(7):
        if table["tops"][column] > FLOOR:
            table["on"][tile], table["tops"][column] = table["tops"][column] - 1, tile


@lean
def _value(learner: Learner, table: Array, search: Search, salt: int) -> float:
    mark = net.describe(table, search.features[0]) ^ salt
    place = mark >> 20 & len(search.valued) - 1
    if search.valued[place] != mark:
        search.valued[place] = mark
        search.values[place] = net.evaluate(learner, search.features[0])
    return float(search.values[place])


@lean
def survey(
    learner: Learner, tables: Array, search: Search, work: int, salt: int
) -> tuple[float, float]:
    """Search breadth first from the first table, and return the log odds of two others.

    The second table becomes the best turn-up, and the third the best one that turns nothing up.
    """
    queue, marks, seen = search.queue, search.marks, search.seen
    # A fresh hash for the root makes those of earlier searches harmless.
    marks[0] = marks[0] * 6364136223846793005 + 1442695040888963407
    seen[marks[0] >> 20 & len(seen) - 1] = marks[0]
    queue[0], turning, resting, head, tail, spent = tables[0], NONE, NONE, 0, 1, 0
    while head < tail and spent < work:
        tops, on = queue[head]["tops"], queue[head]["on"]
        upper, lower = queue[head]["upper"], queue[head]["lower"]
        takers, empty = 0, 0
        for column in range(7):
            if tops[column] < FLOOR:
                takers |= 1 << 8 * lower[tops[column]] + column
            else:
                empty = 1 << column
        for source in range(7):
            tile = tops[source]
            targets = (
                (takers >> 8 * upper[tile] & 127 | empty) & ~(1 << source) if tile < FLOOR else 0
            )
            while targets:
                target = trailing_zeros(targets)
                targets &= targets - 1
                mark = marks[head] ^ SALTS[tile, on[tile]] ^ SALTS[tile, tops[target]]
                spent += 1
                if seen[mark >> 20 & len(seen) - 1] == mark:
                    continue
                seen[mark >> 20 & len(seen) - 1] = marks[tail] = mark
                queue[tail] = queue[head]
                after = queue[tail]
                after["tops"][source], after["tops"][target] = on[tile], tile
                after["on"][tile] = tops[target]
                tail += on[tile] <= FLOOR
                # A move from one tile to another leaves the features as they are.
                if on[tile] >= FLOOR or tops[target] == FLOOR:
                    value = _value(learner, after, search, salt)
                    if on[tile] > FLOOR and value > turning:
                        turning, tables[1] = value, after
                    elif on[tile] <= FLOOR and value > resting:
                        resting, tables[2] = value, after
        head += 1
    return turning, resting if head < tail else NONE


@njit
def self_play(
    learner: Learner, search: Search, games: int, work: int, decay: float
) -> tuple[Array, Array, Array]:
    """Return positions to learn from, a row of notes on each, and whether each game was won.

    The notes are the target and, for a turn-up, its log odds, the face-down tiles and the outcome.
    `decay` is the λ of TD(λ).
    """
    room = games * TURN_UPS * (1 + CLIMBS)
    met, notes = np.zeros(room, FEATURES), np.zeros((room, 4))
    outcomes, tables, count = np.zeros(games), np.zeros(4, TABLE), 0
    for game in range(games):
        stock, first = deal(tables[0]), count
        for turn in range(TURN_UPS):
            best, salt = NONE, np.random.randint(0, 2**62)
            for _ in range(CLIMBS):
                here = _value(learner, tables[0], search, salt)
                turning, resting = survey(learner, tables, search, work, salt)
                # The network learns what a search finds from a position, which guides the climb.
                if turn < TURN_UPS - 1 and resting > NONE and np.random.random() < 0.4:
                    net.describe(tables[0], met[count])
                    notes[count, 0] = 1 / (1 + np.exp(-turning))
                    count += 1
                if turning > best:
                    best, tables[3] = turning, tables[1]
                if resting < here + MARGIN:
                    break
                tables[0] = tables[2]
            if best == NONE or turn == TURN_UPS - 1:
                outcomes[game] = best > NONE
                break
            tables[0] = tables[3]
            net.describe(tables[0], met[count])
            notes[count, 1], notes[count, 2] = best, TURN_UPS - turn
            count += 1
            turn_up(tables[0], stock[turn])
        target = outcomes[game]
        for k in range(count - 1, first - 1, -1):
            if notes[k, 2]:
                notes[k, 0], notes[k, 3] = target, outcomes[game]
                target = decay * target + (1 - decay) / (1 + np.exp(-notes[k, 1]))
    return met[:count], notes[:count], outcomes


@lean
def fit(learner: Learner, chosen: Array, targets: Array, rate: float) -> None:
    """Learn from each turn-up once, by its cross-entropy against the target."""
    for k in range(len(chosen)):
        chance = 1 / (1 + np.exp(-net.evaluate(learner, chosen[k])))
        net.backpropagate(learner, chosen[k], chance - targets[k])
        if k % BATCH == BATCH - 1:
            adam_step(learner, rate)


def tune(game: str, seed: int, effort: float, resume: bool) -> Iterator[tuple[str, Weights]]:
    seed_compiled_code(seed)
    chance, search = np.random.default_rng(seed), new_search(WORK)
    learner = new_learner(load(game)["weights"] if resume else net.first_weights(chance), net.UNITS)
    replay = Replay(FEATURES, 0.125, chance)
    for done, report in rounds(game, ROUNDS, effort):
        # As the values get better, the targets lean less on the luck of the rest of the game.
        met, notes, outcomes = self_play(learner, search, GAMES_A_ROUND, WORK, 0.5 - 0.3 * done)
        replay.add(met, notes[:, 0])
        fit(learner, *replay.sample(REPLAYS), RATE * (1 - done))
        report(f"won {outcomes.mean():.3f}")
    games = max(int(5000 * min(effort, 1)), 100)
    yield (
        game,
        {"weights": learner.weights.astype(np.float16), "chance": fit_chance(learner, games)},
    )


def fit_chance(learner: Learner, games: int) -> Array:
    """Fit the forecast to games with a search as strong as that of the hints."""
    _, notes, outcomes = self_play(learner, new_search(FORECAST_WORK), games, FORECAST_WORK, 0.0)
    print(f"patience: won {outcomes.mean():.3f} of {games} with a longer search")
    notes = notes[notes[:, 2] > 0]
    return logistic_fit(np.array([chance_terms(*note) for note in notes[:, 1:3]]), notes[:, 3])
