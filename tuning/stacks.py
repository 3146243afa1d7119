"""Learn how many moves Buccaneer and The Jubilee still take, by value iteration on self-play."""

from collections.abc import Iterator

import numpy as np
from numba import njit

from companion.advice.plans import chance_terms
from companion.advice.stacks.features import GAME_CODES
from companion.advice.stacks.network import weights_name
from companion.advice.stacks.space import fits
from companion.advice.weights import Array, Weights, load
from companion.rules import Rules, solitaire_named
from tuning import stack_network as net
from tuning.fitting import lean, logistic_fit, rounds
from tuning.learner import BATCH, seed_compiled_code
from tuning.stack_network import SIZE, Network, evaluate, moves_left
from tuning.stack_tables import copy, deal, fingerprint, list_moves, move, turn_up

STUCK = 100.0
"""A dead end counts as this many moves, which is more than a won game takes."""
LONGEST = 150
"""A game is given up after this many moves, over twice what The Jubilee needs."""
STRAY = 0.05
"""This share of moves is made at random, so that poor positions get a value too."""
STEPS_A_ROUND = 20_000
ROUNDS = {"buccaneer": 30, "jubilee": 130}


@lean
def look_ahead(network: Network, table: Array, moves: Array, count: int, values: Array) -> float:
    """Fill in the moves left after each move, and return the moves left now."""
    best = STUCK
    for k in range(count):
        turns = move(table, moves[k, 0], moves[k, 1])
        won = not turns and moves_left(network.game, table) == 0
        values[k] = 0 if won else max(evaluate(network, table), 0.1)
        move(table, moves[k, 1], moves[k, 0])
        best = min(best, values[k] + 1)
    return best


@njit
def self_play(
    network: Network, fit: Array, limit: int, steps: int, stray: float
) -> tuple[Array, Array, Array]:
    """Return the tables met in greedy play that never repeats itself, their targets, and notes.

    A note is the number of tiles face down, and how long the game was in the end.
    """
    game, room = network.game, steps + 2 * LONGEST
    tables, targets = np.zeros((room, 7, SIZE + 1), np.uint8), np.zeros(room)
    table, moves, values = tables[0].copy(), np.zeros((42, 2), np.int64), np.zeros(42)
    count, notes = 0, np.zeros((room, 2))
    while count < steps:
        stock, turned, turns = deal(game, table), 0, False
        seen, length, first = {fingerprint(game, table)}, LONGEST, count
        for step in range(LONGEST):
            won = moves_left(game, table) == 0
            choices = 0 if won else list_moves(table, fit, limit, moves)
            target = 0.0 if won else look_ahead(network, table, moves, choices, values)
            if turns:
                targets[count - 1] = target
            if won:
                length = step
                break
            copy(table, tables[count])
            targets[count], notes[count, 0] = target, len(stock) - turned
            count += 1
            if np.random.random() < stray:
                values[:choices] = np.random.random(choices)
            for k in np.argsort(values[:choices]):
                turns = move(table, moves[k, 0], moves[k, 1])
                if fingerprint(game, table) not in seen:
                    break
                move(table, moves[k, 1], moves[k, 0])
            else:
                break
            seen.add(fingerprint(game, table))
            if turns and step < LONGEST - 1:
                copy(table, tables[count])
                notes[count, 0] = len(stock) - turned
                count += 1
                turn_up(table, stock[turned])
                turned += 1
        notes[first:count, 1] = length
    return tables[:count], targets[:count], notes[:count]


def train(
    game: str, network: Network, rules: Rules, count: int, effort: float, rate: float
) -> Weights:
    fit, limit = np.array(fits(game)), solitaire_named(game).height_limit(rules)
    recent: list[tuple[Array, Array]] = []
    for done, report in rounds(weights_name(game, rules), count, effort):
        tables, targets, notes = self_play(network, fit, limit, STEPS_A_ROUND, STRAY)
        recent = [*recent[-2:], (tables, targets)]
        replay, wanted = map(np.concatenate, zip(*recent, strict=True))
        net.fit(network, replay, wanted, 2 * STEPS_A_ROUND // BATCH, rate * (1.02 - done))
        report(f"{np.median(notes[:, 1]):.0f} moves")

    # The hints search as well, so they win at least as often as this.
    steps = max(int(60_000 * effort), STEPS_A_ROUND)
    _, targets, notes = self_play(network, fit, limit, steps, 0.0)
    terms = np.array(list(map(chance_terms, targets, notes[:, 0])))
    return net.export(network) | {"chance": logistic_fit(terms, notes[:, 1] < LONGEST)}


def tune(game: str, seed: int, effort: float, resume: bool) -> Iterator[tuple[str, Weights]]:
    seed_compiled_code(seed)
    network = net.new_network(
        GAME_CODES[game], np.random.default_rng(seed), load(game) if resume else None
    )
    yield game, train(game, network, frozenset(), ROUNDS[game], effort, 0.003)
    for option in solitaire_named(game).options:
        rules = frozenset({option.name})
        yield weights_name(game, rules), train(game, network, rules, 40, effort, 0.002)
