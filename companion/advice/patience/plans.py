"""The plan for Patience: the moves to the turn-up that leaves the best chance of winning."""

import numpy as np

from companion.advice import weights
from companion.advice.patience.network import Cores, log_odds
from companion.advice.patience.search import TurnUpSearch, firsts
from companion.advice.plans import Plan, forgotten_tiles, win_chance
from companion.rules import Columns, Rules

WORK = 150_000
"""The search may try this many positions for each second of thinking."""
MOST_WORK = 200_000
"""No search tries more positions than this, which take about 60 MB."""
MOVE_COST = 1 / 128
"""A plan must be better by this much in log odds for each further move that the player makes."""
_CHUNK = 1024
"""So many turn-ups are described at a time, which bounds the memory."""


def plan(position: Columns, rules: Rules, think: float) -> Plan:
    search, learned = TurnUpSearch(position), weights.load("patience")
    best, chosen, valued = -np.inf, None, np.zeros(0, int)
    for level, turn_ups in enumerate(search.levels(min(WORK * think, MOST_WORK), MOST_WORK)):
        for start in range(0, len(turn_ups.on), _CHUNK):
            if position.face_down == 1 and not forgotten_tiles(position):
                return Plan(search.moves_to(level, 0), 1.0)
            cores = Cores.of(turn_ups.only(slice(start, start + _CHUNK)))
            hashes = cores.hashes()
            new = firsts(np.concatenate([valued, hashes])) - len(valued)
            if len(new := new[new >= 0]):
                valued = np.concatenate([valued, hashes[new]])
                values = log_odds(learned["weights"], turn_ups, cores.only(new))
                if (score := values.max() - MOVE_COST * level) > best:
                    best, chosen = score, (level, start + new[values.argmax()], values.max())
    if chosen is None:
        return Plan(is_hopeless=search.is_complete)
    level, index, value = chosen
    chance = win_chance(learned["chance"], float(value), position.face_down)
    return Plan(search.moves_to(level, index), chance)
