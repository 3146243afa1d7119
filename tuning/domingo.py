"""Learn the final score to expect of a Domingo square, by Q-learning on self-play."""

from collections.abc import Iterator

import numpy as np
from numba import njit

from companion.advice.squares.lines import LINE_CELLS, PLACE_VALUES, LineTables, line_tables
from companion.advice.squares.network import FRAME_COUNT, SOFTNESS
from companion.advice.squares.search import SUPPLIES
from companion.advice.squares.shapes import FIELD, FRAME_CELLS, NOT_LEFT, WHOLE_FRAME
from companion.advice.weights import Array, Weights, load
from companion.rules import ALL_TILES
from tuning import square_network as net
from tuning.fitting import lean, rounds
from tuning.learner import BATCH, Learner, Replay, adam_step, new_learner, seed_compiled_code
from tuning.square_network import CENTRE, MATCH, ORDERED, ROLL_AFTER, Frame, beside

ROUNDS = 1000
"""A round is 600 games: most by the default rules, some under `match`, some under any options."""
RATE = 0.001
"""This is Adam's step size at the start. It falls evenly to nothing."""
REPLAYS = 3
"""A position is learned from so many times, on average. That costs half as much as playing it."""
LARGEST_ERROR = 12
"""An error of more points than this counts no more. Real luck is seldom so large."""
STRAY = 0.012
"""This share of moves is made at random, so that a review can value poor places too."""
NOISE = 0.2
"""So many points of noise are added to each choice at the start, to try places that seem worse."""
OPENING, ENDINGS = 3, 3
"""The first three tiles take most of a game's work, so each opening is played out three times."""

DIE = FIELD * FIELD // 2
SQUARE = np.dtype(
    [("values", "u1", FIELD * FIELD), ("stock", "f4", 12), ("frames", "i4"), ("options", "u1")]
)
"""A position: `frames` and `options` are bit masks, and `stock` is as in a `Frame`."""

_TILES = np.array(ALL_TILES)
_FRAMES_WITH = np.array(
    [np.isin(FRAME_CELLS, cell).any(axis=1) @ 2 ** np.arange(25) for cell in range(FIELD * FIELD)]
)
Tables = tuple[LineTables, LineTables]


@lean
def _matches(frame: Frame, corner: int) -> None:
    """Note the cells on which each number would match. The die is the middle of the field."""
    frame.matches[:] = 0
    for cell in range(25):
        frame.matches[frame.cells[cell]] |= 1 << cell
    by_die = beside(1 << 24 - corner)
    frame.matches[0] = by_die
    for number in range(1, 7):
        frame.matches[number] = beside(frame.matches[number]) | by_die


@lean
def look_through(frame: Frame, square: Array, corner: int) -> int:
    """Fill in one of a square's frames, and return its empty cells."""
    empty = 0
    for cell in range(25):
        frame.cells[cell] = square["values"][FRAME_CELLS[corner, cell]]
        empty |= (frame.cells[cell] == 0) << cell
    for k in range(12):
        frame.stock[k] = square["stock"][k]
    _matches(frame, corner)
    return empty


@lean
def _points(tables: LineTables, cells: Array) -> float:
    points = 0.0
    for line in range(12):
        pattern = 0
        for place in range(5):
            pattern += cells[LINE_CELLS[line, place]] * PLACE_VALUES[place]
        points += tables.points[pattern]
    return points


@lean
def _value_places(
    learner: Learner,
    tables: LineTables,
    frame: Frame,
    square: Array,
    known: tuple[int, int],
    must_fill: bool,
    places: Array,
) -> int:
    """List a tile's places in each frame, as two cells and a value, and return their number.

    `known` are the values of its halves, 0 for a blank that is rolled later.
    """
    options, count = np.int64(square["options"]), 0
    rolls, offset = 1 if known[0] and known[1] else 6, np.random.randint(0, 6)
    for corner in range(25):
        if not square["frames"] >> corner & 1 or (must_fill and corner % 2):
            continue
        empty = look_through(frame, square, corner)
        if must_fill and not net.tilings(frame.tiling_counts, empty):
            continue
        reach = beside(WHOLE_FRAME - empty)
        takes = (frame.matches[known[0]], frame.matches[known[1]])
        if not options & MATCH:
            takes = (reach, reach)
        for slot in range(50):
            first, second = slot // 2, slot // 2 + (5 if slot % 2 else 1)
            tile = 1 << first | 1 << second
            if tile & ~empty or not tile & (takes[0] | takes[1]):
                continue
            if not (slot % 2 or NOT_LEFT >> second & 1):
                continue
            rest = empty - tile
            if must_fill and not net.tilings(frame.tiling_counts, rest):
                continue
            net.list_slots(frame, rest)
            for _ in range(1 + (known[0] != known[1])):
                first, second = second, first
                if not (takes[0] >> first | takes[1] >> second) & 1:
                    continue
                value = 0.0
                for roll in range(rolls):
                    frame.cells[first] = known[0] if known[0] else roll + 1
                    frame.cells[second] = known[1] if known[1] else (roll + offset) % 6 + 1
                    if options & MATCH:
                        _matches(frame, corner)
                    if rest:
                        value += net.evaluate(learner, tables, frame, rest, options)
                    else:
                        value += _points(tables, frame.cells)
                frame.cells[first] = frame.cells[second] = 0
                places[count, 0] = FRAME_CELLS[corner, first]
                places[count, 1], places[count, 2] = FRAME_CELLS[corner, second], value / rolls
                count += 1
    return count


@njit
def _choose(
    learner: Learner, places: Array, count: int, noise: float, sums: Array
) -> tuple[int, int, float]:
    """Return the cells of the place that seems best under some noise, and the best value."""
    for k in range(count):
        first, second = int(places[k, 0]), int(places[k, 1])
        sums[first, second, 0] += np.exp(places[k, 2] / SOFTNESS)
        sums[first, second, 1] += 1
    chosen, best, loudest = (-1, -1), -np.inf, -np.inf
    for k in range(count):
        first, second = int(places[k, 0]), int(places[k, 1])
        frames = int(sums[first, second, 1])
        if frames:
            bonus = learner.weights[FRAME_COUNT, frames] * (frames > 1)
            value = SOFTNESS * np.log(sums[first, second, 0]) + bonus
            sums[first, second, 0] = sums[first, second, 1] = 0
            best, noisy = np.maximum(best, value), np.random.normal(value, noise)
            if noisy > loudest:
                chosen, loudest = (first, second), noisy
    return chosen[0], chosen[1], best


@njit
def self_play(
    learner: Learner, tables: LineTables, frame: Frame, options: int, games: int, noise: float
) -> tuple[Array, Array, Array]:
    """Return the squares that were met, the best value one tile after each, and the scores."""
    squares, targets = np.zeros(12 * games, SQUARE), np.zeros(12 * games, np.float32)
    scores, count, held = np.zeros(games), 0, np.zeros(2, SQUARE)
    places, sums = np.zeros((25 * 80, 3)), np.zeros((FIELD * FIELD, FIELD * FIELD, 2))
    square, order, start = held[0], np.arange(28), 0
    for game in range(games):
        if game % ENDINGS and start and noise:
            held[0] = held[1]
        else:
            square["values"][:], square["options"], start = 0, options, 0
            square["values"][DIE] = np.random.randint(1, 7)
            square["frames"] = 1 << 12 if options & CENTRE else WHOLE_FRAME
        np.random.shuffle(order[start:])
        for turn in range(start, 12):
            if turn == OPENING:
                held[1], start = held[0], OPENING
            squares[count] = square
            for k in range(12):
                supply = 0.0
                for later in range(turn + 1, 28):
                    supply += SUPPLIES[order[later], k]
                square["stock"][k] = supply / (27 - turn)
            low, high = _TILES[order[turn], 0], _TILES[order[turn], 1]
            values = (low or np.random.randint(1, 7), high or np.random.randint(1, 7))
            known = (low, high) if options & ROLL_AFTER else values
            stray = noise > 0 and np.random.random() < STRAY
            for must_fill in (not stray, False):
                found = _value_places(learner, tables, frame, square, known, must_fill, places)
                if found:
                    break
            first, second, best = _choose(learner, places, found, 99.0 if stray else noise, sums)
            if not found:
                corner = int(np.log2(square["frames"]))
                look_through(frame, square, corner)
                best = _points(tables, frame.cells)
            targets[count], scores[game] = best, best
            count += turn > 0
            if not found:
                break
            square["values"][first], square["values"][second] = values
            square["frames"] &= _FRAMES_WITH[first] & _FRAMES_WITH[second]
    return squares[:count], targets[:count], scores


@njit(fastmath=True)
def value_and_learn(
    learner: Learner, tables: LineTables, frame: Frame, square: Array, target: float
) -> float:
    """Return a square's value, and add the gradient of its Huber loss against the target."""
    options, values = np.int64(square["options"]), np.zeros(25)
    count, last = 0, -1
    for must_fill in (True, False):
        for corner in range(25):
            if square["frames"] >> corner & 1 and not (must_fill and corner % 2):
                empty = look_through(frame, square, corner)
                if not must_fill or net.tilings(frame.tiling_counts, empty):
                    net.list_slots(frame, empty)
                    value = net.evaluate(learner, tables, frame, empty, options)
                    values[corner], count, last = np.exp(value / SOFTNESS), count + 1, corner
        if count:
            break
    whole = values.sum()
    value = SOFTNESS * np.log(whole) + (learner.weights[FRAME_COUNT, count] if count > 1 else 0)
    error = min(max(value - target, -LARGEST_ERROR), LARGEST_ERROR)
    learner.gradient[FRAME_COUNT, count] += error * (count > 1)
    for corner in range(24, -1, -1):
        # A frame that makes up under 2% of the value is not worth a backward pass.
        if values[corner] > 0.02 * whole:
            empty = look_through(frame, square, corner)
            # The activations of the frame that was valued last are still there.
            if corner != last:
                net.list_slots(frame, empty)
                net.evaluate(learner, tables, frame, empty, options)
            net.backpropagate(
                learner, tables, frame, empty, options, error * values[corner] / whole
            )
    return float(value)


@njit
def fit(
    learner: Learner, tables: Tables, frame: Frame, squares: Array, targets: Array, rate: float
) -> None:
    for k in range(len(squares)):
        lines = tables[1 if squares[k]["options"] & ORDERED else 0]
        value_and_learn(learner, lines, frame, squares[k], targets[k])
        if k % BATCH == BATCH - 1:
            adam_step(learner, rate)


def tune(game: str, seed: int, effort: float, resume: bool) -> Iterator[tuple[str, Weights]]:
    seed_compiled_code(seed)
    chance, frame = np.random.default_rng(seed), net.new_frame()
    learner = new_learner(load(game)["weights"] if resume else net.first_weights(chance), net.UNITS)
    tables, replay = (line_tables(False), line_tables(True)), Replay(SQUARE, 0.04, chance)
    for done, report in rounds(game, ROUNDS, effort):
        mixture = [
            (0, 390),
            (MATCH, 90),
            *((int(any_), 30) for any_ in chance.integers(16, size=4)),
        ]
        means = []
        for options, games in mixture:
            lines, noise = tables[bool(options & ORDERED)], NOISE * (1.1 - done)
            squares, targets, scores = self_play(learner, lines, frame, options, games, noise)
            replay.add(squares, targets)
            means.append(scores.mean())
        fit(learner, tables, frame, *replay.sample(REPLAYS), RATE * (1 - done))
        report(f"scored {means[0]:.1f}, and {means[1]:.1f} under match")
    yield game, {"weights": learner.weights.astype(np.float16)}
