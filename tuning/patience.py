"""Learn the chance of winning Patience after each turn-up, by TD(λ) on self-play."""

from collections.abc import Iterator

import numpy as np
from numba import njit

from companion.advice.columns.evaluator import chance_terms
from companion.advice.columns.features import PATIENCE
from companion.advice.columns.search import NEAR_WORK
from companion.advice.columns.space import fits
from tuning import network as net
from tuning.fitting import logistic_fit, rounds
from tuning.network import SIZE, Array, Network, evaluate
from tuning.tables import copy, deal, fingerprint, list_moves, move, turn_up

TURN_UPS = 21
LAMBDA = 0.6
ROUNDS = 45
GAMES_A_ROUND = 2000
TRAINING_WORK = 700


@njit
def best_turn_up(network: Network, table: Array, fit: Array, work: int, queue: Array) -> float:
    """Play `table` on to its best turn-up, and return that one's log odds; NaN if there is none.

    Where none is near, it looks four times as far for the first, in place of the hints' flood.
    """
    copy(table, queue[0])
    seen, moves = {fingerprint(PATIENCE, table)}, np.zeros((42, 2), np.int64)
    best, head, tail, spent = np.nan, 0, 1, 0
    while head < tail and spent < (4 * work if np.isnan(best) else work):
        state = queue[head]
        head += 1
        for k in range(list_moves(state, fit, SIZE, moves)):
            source, target = moves[k, 0], moves[k, 1]
            turns = move(state, source, target)
            mark = fingerprint(PATIENCE, state)
            spent += 1
            if mark not in seen:
                seen.add(mark)
                if not turns:
                    copy(state, queue[tail])
                    tail += 1
                else:
                    value = evaluate(network, state)
                    if value > best or np.isnan(best):
                        best = value
                        copy(state, table)
            move(state, target, source)
    return best


@njit
def self_play(network: Network, fit: Array, games: int, work: int) -> tuple[Array, Array, Array]:
    """The tables chosen; for each its target, log odds, turn and outcome; each game's outcome."""
    tables = np.zeros((games * TURN_UPS, 7, SIZE + 1), np.uint8)
    notes, outcomes = np.zeros((games * TURN_UPS, 4)), np.zeros(games)
    queue, table = np.zeros((4 * work + 50, 7, SIZE + 1), np.uint8), tables[0].copy()
    count = 0
    for game in range(games):
        stock, first = deal(PATIENCE, table), count
        for turn in range(TURN_UPS):
            value = best_turn_up(network, table, fit, work, queue)
            if np.isnan(value):
                break
            if turn == TURN_UPS - 1:
                outcomes[game] = 1
                break
            copy(table, tables[count])
            notes[count, 1], notes[count, 2] = value, turn
            count += 1
            turn_up(table, stock[turn])
        target = outcomes[game]
        for k in range(count - 1, first - 1, -1):
            notes[k, 0], notes[k, 3] = target, outcomes[game]
            target = LAMBDA * target + (1 - LAMBDA) / (1 + np.exp(-notes[k, 1]))
    return tables[:count], notes[:count], outcomes


def tune(game: str, seed: int, effort: float) -> Iterator[tuple[str, dict[str, Array]]]:
    net.seed(seed)
    network, fit = (
        net.new_network(PATIENCE, np.random.default_rng(seed)),
        np.array(fits("patience")),
    )
    network.weights[-1, 0] = -2
    recent: list[tuple[Array, Array]] = []
    for done, report in rounds("patience", ROUNDS, effort):
        tables, notes, outcomes = self_play(network, fit, GAMES_A_ROUND, TRAINING_WORK)
        recent = [*recent[-int(3 + 25 * done) :], (tables, notes[:, 0])]
        replay, targets = map(np.concatenate, zip(*recent, strict=True))
        net.fit(network, replay, targets, 6 * len(tables) // 256, 0.002 * (1.02 - done))
        report(f"won {outcomes.mean():.3f}")

    # The best of many guesses is too high, and more so the further the hints search.
    games = max(int(3000 * effort), 200)
    _, notes, outcomes = self_play(network, fit, games, int(0.1 * NEAR_WORK))
    print(f"patience: won {outcomes.mean():.3f} of {games} at the work of a 0.1 s hint")
    terms = np.array([chance_terms(value, TURN_UPS - turn) for value, turn in notes[:, 1:3]])
    yield game, net.export(network) | {"chance": logistic_fit(terms, notes[:, 3])}
