"""Learn the final score to expect of a Domingo square, by Q-learning on self-play."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numba import njit

from companion.advice.squares import patterns as p
from companion.advice.squares.evaluator import PLAY_OPTIONS, SHARES, table_name
from companion.advice.squares.patterns import LINE_CELLS, PLACE_VALUES, STAGES, Array
from companion.advice.squares.shapes import AROUND, FRAME_CELLS
from companion.advice.squares.wording import prospects
from companion.rules import ALL_TILES, Rules
from tuning import network
from tuning.fitting import lean, rounds
from tuning.square_model import DIE, Model, estimate, new_model, outlook

STRAY = 0.02
"""The share of moves made at random, from which squares that cannot be filled are learned."""
NOISE = 0.4
WILD = 100.0
GAMES_A_ROUND = 1000
TRIALS = 700

_TILES = np.array(ALL_TILES)
_AROUND = np.array([np.resize(cells, 4) for cells in AROUND])
_SLOTS = np.array([(cell, n) for cell, cells in enumerate(AROUND) for n in cells if cell < n])
_FRAMES_WITH = np.array(
    [np.isin(FRAME_CELLS, cell).sum(1) @ 2 ** np.arange(25) for cell in range(81)]
)


@lean
def touches(board: Array, cell: int, value: int) -> bool:
    """Whether the die or `value` is beside a cell; with a negative value, anything at all."""
    for k in range(4):
        other = board[_AROUND[cell, k]]
        if _AROUND[cell, k] == DIE or (other and (value < 0 or other == value)):
            return True
    return False


@njit
def choose(
    model: Model, board: Array, frames: int, turn: int, known: Array, plenty: Array, noise: float
) -> tuple[int, int, float]:
    """Cells for halves with the `known` values (0: not yet rolled) or -1; and the best value.

    The choice is made with so much `noise`, in points.
    """
    views, best, chosen = np.zeros((25, 3), np.int64), -np.inf, (-1, -1)
    loudest, can_finish = -np.inf, False
    rolls, offset = 1 if known[0] and known[1] else 6, np.random.randint(6)
    for slot in range(len(_SLOTS)):
        first, second = _SLOTS[slot, 0], _SLOTS[slot, 1]
        left = frames & _FRAMES_WITH[first] & _FRAMES_WITH[second]
        if not left or board[first] or board[second]:
            continue
        if not (touches(board, first, -1) or touches(board, second, -1)):
            continue
        for _ in range(1 + (known[0] != known[1])):
            first, second = second, first
            if model.match and not (
                touches(board, first, known[0]) or touches(board, second, known[1])
            ):
                continue
            board[first] = board[second] = 1
            count, fillable = outlook(model, board, left, views)
            value, stage = 0.0, turn + 1 + STAGES * (not fillable)
            can_finish |= fillable
            if can_finish and not fillable and noise < WILD:
                board[first] = board[second] = 0
                continue
            for roll in range(rolls):
                board[first] = known[0] if known[0] else roll + 1
                board[second] = known[1] if known[1] else (roll + offset) % 6 + 1
                value += estimate(model, board, stage, views[:count], plenty, 0.0)
            board[first] = board[second] = 0
            best = max(best, value / rolls)
            value = value / rolls + noise * np.random.standard_normal()
            if value > loudest:
                loudest, chosen = value, (first, second)
    return chosen[0], chosen[1], best


@njit
def score(model: Model, board: Array, frames: int) -> float:
    frame, total = 0, 0.0
    while not frames >> frame & 1:
        frame += 1
    for line in LINE_CELLS:
        total += model.patterns.points[(board[FRAME_CELLS[frame][line]] * PLACE_VALUES).sum()]
    return total


@njit
def learn(
    model: Model, board: Array, frames: int, turn: int, plenty: Array, target: float, rate: float
) -> None:
    views = np.zeros((25, 3), np.int64)
    count, fillable = outlook(model, board, frames, views)
    stage = turn + STAGES * (not fillable)
    error = target - estimate(model, board, stage, views[:count], plenty, 0.0)
    estimate(model, board, stage, views[:count], plenty, rate * min(max(error, -8), 8))


@njit
def play(model: Model, frames: int, roll_after: bool, rate: float, noise: float) -> Array:
    """Play a game, moving each square's value towards that of the best one after it.

    Returns the forecast with each number of tiles laid (NaN if never), the last being the score.
    """
    forecasts = np.full(STAGES, np.nan)
    board, plenty = np.zeros(81, np.int8), np.ones(6, np.float32)
    board[DIE] = np.random.randint(1, 7)
    order, supply = np.random.permutation(28), np.full(6, 28 / 6)
    for turn in range(12):
        tile, before = _TILES[order[turn]], plenty
        values = np.array([pips if pips else np.random.randint(1, 7) for pips in tile])
        supply -= SHARES[order[turn]]
        plenty = (6 * supply / (27 - turn)).astype(np.float32)
        known = tile if roll_after else values
        now = WILD if noise and np.random.random() < STRAY else noise
        first, second, best = choose(model, board, frames, turn, known, plenty, now)
        if turn and rate:
            target = best if first >= 0 else score(model, board, frames)
            learn(model, board, frames, turn, before, target, rate)
        if first < 0:
            break
        forecasts[turn + 1] = best
        board[first], board[second] = values[0], values[1]
        frames &= _FRAMES_WITH[first] & _FRAMES_WITH[second]
    forecasts[-1] = score(model, board, frames)
    return forecasts


def first_weights() -> Array:
    """Start from what each line would score if chance filled it, and wish for what raises that."""
    known = p.patterns(False)
    means = prospects(False)
    unfinished = np.flatnonzero(known.spots >= p.CLASSES)
    weights = np.zeros((2 * STAGES, p.ROW), np.float32)
    skill = np.linspace(2, 1, STAGES - 1)[:, None]
    weights[: STAGES - 1, known.classes[unfinished]] = skill * means[unfinished]
    weights[STAGES:, known.classes[unfinished]] = means[unfinished]
    wishes = known.wishes[unfinished]
    weights[:, p.WISH + wishes] = 0.02 + 0.05 * (wishes % 2 + wishes // 2 % 5)
    weights[:, p.RIVAL + wishes] = 0.3 * weights[:, p.WISH + wishes]
    return weights


def _share_between_stages(weights: Array, change: Array) -> None:
    """What holds of a line with so many tiles laid nearly holds with one more or one fewer."""
    for first in (1, STAGES + 1):
        last = first + STAGES - 3
        weights[first + 1 : last + 1, : p.TILINGS] += 0.3 * change[first:last, : p.TILINGS]
        weights[first:last, : p.TILINGS] += 0.3 * change[first + 1 : last + 1, : p.TILINGS]


def train(weights: Array, rules: Rules, count: int, effort: float, rate: float) -> Array:
    model = new_model(weights.copy(), p.patterns("ordered-straights" in rules), "match" in rules)
    frames = 1 << 12 if "centre" in rules else 2**25 - 1
    # Full steps would overshoot until AdaGrad has seen how steep each weight is.
    for _ in range(300):
        play(model, frames, "roll-after" in rules, rate / 20, NOISE)
    for done, report in rounds(table_name(rules), count, effort):
        step, noise = rate * (1.1 - done), NOISE * (1.05 - done)
        model.squares[:] *= 0.9
        before = model.weights.copy()
        games = [
            play(model, frames, "roll-after" in rules, step, noise) for _ in range(GAMES_A_ROUND)
        ]
        _share_between_stages(model.weights, model.weights - before)
        if not np.isfinite(model.weights).all():
            raise ArithmeticError("The weights ran away. Lower the rate.")
        report(f"scored {np.mean(games, axis=0)[-1]:.1f}")

    # Take out whatever bias is left in the forecasts. That changes no choice.
    trial = np.array([play(model, frames, "roll-after" in rules, 0.0, 0.0) for _ in range(TRIALS)])
    bias = np.nanmean(trial[:, 1:-1] - trial[:, -1:], axis=0)
    for first in (1, STAGES + 1):
        model.weights[first : first + len(bias), p.CHOICE : p.REACH] -= bias[:, None]
    print(f"{table_name(rules)}: scored {trial[:, -1].mean():.1f}, forecast {bias[0]:+.1f} off")
    return model.weights


def tune(game: str, seed: int, effort: float) -> Iterator[tuple[str, dict[str, Array]]]:
    """The default rules first; then each set of options, from the tables of one with one fewer."""
    network.seed(seed)
    learned: dict[tuple[str, ...], Array] = {}
    # `match` changes play the most, so the others build on it.
    options = sorted(PLAY_OPTIONS, key=lambda option: option != "match")
    for size in range(len(options) + 1):
        for chosen in combinations(options, size):
            count = {(): 110, ("match",): 24}.get(chosen, 6 if size == 1 else 3)
            start = learned[chosen[:-1]] if chosen else first_weights()
            rate = 0.08 if count > 20 else 0.05
            learned[chosen] = train(start, frozenset(chosen), count, effort, rate)
            # Rounded weights pack much smaller.
            stages = (np.round(learned[chosen] * 1024) / 1024).astype(np.float16)
            yield table_name(frozenset(chosen)), {"stages": stages}
