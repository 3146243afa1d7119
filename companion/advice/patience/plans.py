"""The plan for Patience: the moves to the turn-up that leaves the best chance of winning."""

from collections.abc import Callable
from functools import partial

import numpy as np

from companion.advice import weights
from companion.advice.patience.network import core_hashes, log_odds
from companion.advice.patience.search import Tables, TurnUpSearch, firsts
from companion.advice.plans import Plan, Planner, forgotten_tiles, win_chance
from companion.advice.weights import Array
from companion.rules import Columns, Rules

WORK = 1_600_000
"""The search may try this many moves for each second of thinking."""
MOST_WORK = 1_000_000
"""No search tries more moves than this, which bounds its memory."""
MOVE_COST = 1 / 128
"""A plan must be better by this much in log odds for each further move that the player makes."""
_CHUNK = 1024
"""So many turn-ups are described at a time, which bounds the memory."""


def plan(position: Columns, rules: Rules, think: float) -> Plan:
    search, learned = TurnUpSearch(position), weights.load("patience")
    is_last = position.face_down + forgotten_tiles(position) == 1
    levels = list(search.levels(0 if is_last else min(WORK * think, MOST_WORK), MOST_WORK))
    depths = np.repeat(np.arange(len(levels)), [len(level.on) for level in levels])
    if not len(depths):
        return Plan(is_hopeless=search.is_complete)
    tops, on, ends = zip(*levels, strict=True)
    turn_ups = Tables(np.hstack(tops), np.vstack(on), ends[0])

    def in_chunks(work: Callable[[Tables], Array], chosen: Array) -> Array:
        chunks = np.split(chosen, range(_CHUNK, len(chosen), _CHUNK))
        return np.concatenate([work(turn_ups.only(chunk)) for chunk in chunks])

    # Of the turn-ups that the network cannot tell apart, the nearest will do.
    distinct = np.sort(firsts(in_chunks(core_hashes, np.arange(len(depths)))))
    values = in_chunks(partial(log_odds, learned["weights"]), distinct)
    best = np.argmax(values - MOVE_COST * depths[distinct])
    level = depths[distinct[best]]
    moves = search.moves_to(level, int(distinct[best] - depths.searchsorted(level)))
    return Plan(moves, win_chance(learned["chance"], float(values[best]), position.face_down))


def worth(position: Columns, rules: Rules) -> float:
    """Return the chance of winning, as a tile is about to be turned up."""
    learned = weights.load("patience")
    [value] = log_odds(learned["weights"], Tables.of(position))
    return win_chance(learned["chance"], float(value), position.face_down + 1)


# Two turn-ups whose chances differ by 0.02 are as good as the network can tell.
PATIENCE = Planner(plan, worth, "chance", margin=0.02)
