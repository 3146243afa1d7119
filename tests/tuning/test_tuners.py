"""Tiny runs of each tuner, and its compiled network against the one that gives the hints."""

from random import Random
from statistics import mean

import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks.hints import play_domingo, play_solitaire
from companion.advice import weights
from companion.advice.patience.network import core_hashes, log_odds
from companion.advice.patience.search import Tables, TurnUpSearch
from companion.advice.squares.lines import line_tables
from companion.advice.squares.network import PLAY_OPTIONS
from companion.advice.squares.search import SUPPLIES, Boards, SquareSearch
from companion.advice.squares.shapes import Shape
from companion.advice.stacks.network import network_for
from companion.rules import solitaire_named
from tuning import domingo, patience, patience_network, square_network
from tuning.__main__ import main
from tuning.learner import new_learner, seed_compiled_code

NO_RULES, QUICK = frozenset(), 0.002


@pytest.fixture
def tune(tmp_path, monkeypatch):
    """Run a tuner from nothing, and let the hints use what it learned."""

    def run(game, effort):
        words = [game, "--effort", str(effort), "--out", str(tmp_path)]
        CliRunner().invoke(main, words, catch_exceptions=False)
        monkeypatch.setattr(weights, "FOLDER", tmp_path)
        monkeypatch.setattr(weights, "_loaded", {})
        network_for.cache_clear()

    yield run
    network_for.cache_clear()


def test_a_tiny_run_learns_domingo(tune):
    tune("domingo", 0.008)
    games = [play_domingo(Random(seed), NO_RULES, QUICK) for seed in range(20)]
    # Random play scores 11.6.
    assert mean(game.outcome for game in games) > 27
    # Luck alone leaves about 3.5 points, and another processor rounds its way to other games.
    assert mean(abs(game.forecasts[6] - game.outcome) for game in games) < 6


def test_a_tiny_run_learns_patience(tune):
    tune("patience", 0.02)
    games = [play_solitaire("patience", Random(seed), NO_RULES, QUICK, False) for seed in range(80)]
    # Random play wins 3 deals in 100.
    assert sum(game.outcome for game in games) >= 6


@pytest.mark.parametrize(
    ("game", "effort", "most"), [("buccaneer", 0.1, 60), ("jubilee", 0.2, 150)]
)
def test_a_tiny_run_learns_a_stacked_game(tune, game, effort, most):
    tune(game, effort)
    games = [play_solitaire(game, Random(seed), NO_RULES, QUICK, False) for seed in range(5)]
    # Random play takes hundreds of moves for Buccaneer, and never wins The Jubilee.
    assert sum(game.outcome and game.moves < most for game in games) >= 3


def test_the_shipped_weights_of_patience_keep_their_strength():
    learner = new_learner(weights.load("patience")["weights"], patience_network.UNITS)
    seed_compiled_code(1000)
    *_, won = patience.self_play(learner, patience.new_search(700), 3000, 700, 0.0)
    # So short a search wins 19%, and two standard errors are 1.4%.
    assert won.mean() > 0.175


def assert_gradient_is_the_slope(learner, value):
    direction = np.random.default_rng(0).normal(size=learner.weights.shape).astype(np.float32)
    expected, start = (learner.gradient * direction).sum(), learner.weights.copy()
    ends = []
    for step in (1e-4, -1e-4):
        learner.weights[:] = start + step * direction
        ends.append(value())
    assert (ends[0] - ends[1]) / 2e-4 == pytest.approx(expected, rel=0.05, abs=0.1)


@pytest.mark.parametrize("options", [0, 2, 5, 14])
def test_the_tuner_and_the_hints_value_a_square_alike(options):
    rules = frozenset(name for k, name in enumerate(PLAY_OPTIONS) if options >> k & 1)
    learner = new_learner(weights.load("domingo")["weights"], square_network.UNITS)
    tables, frame = line_tables("ordered-straights" in rules), square_network.new_frame()
    seed_compiled_code(1)
    squares, *_ = domingo.self_play(learner, tables, frame, options, 12, 3.0)
    search, stock = SquareSearch(rules, domingo.DIE), np.arange(28, dtype=np.float32)[None] % 3
    squares["stock"] = stock @ SUPPLIES / stock.sum()

    def value(square):
        return domingo.value_and_learn(learner, tables, frame, square, 1000.0)

    for square in squares:
        filled = sum(1 << cell for cell in np.flatnonzero(square["values"]).tolist())
        shape = Shape(filled, tuple(k for k in range(25) if square["frames"] >> k & 1))
        [frames] = search.frame_values([Boards(shape, square["values"][None], stock)])
        found = search.network.over_frames(frames)
        assert found[0] == pytest.approx(value(square), abs=0.002)
    learner.gradient[:] = 0
    value(squares[7])
    learner.gradient[:] /= -domingo.LARGEST_ERROR
    assert_gradient_is_the_slope(learner, lambda: value(squares[7]))


def test_the_tuner_and_the_hints_value_a_turn_up_alike():
    learned = weights.load("patience")["weights"]
    learner = new_learner(learned, patience_network.UNITS)
    table, features = np.zeros(1, patience.TABLE)[0], np.zeros(1, patience.FEATURES)[0]
    deal, compared = solitaire_named("patience").deal(Random(5)), 0
    for _ in range(8):
        search = TurnUpSearch(deal.position)
        levels = [(k, each) for k, each in enumerate(search.levels(2000, 90_000)) if len(each.on)]
        if not levels:
            break
        level, found = levels[-1]
        values = log_odds(learned, found)
        by_hash = dict(zip(core_hashes(found), values, strict=True))
        for k, mark in enumerate(core_hashes(found)):
            table["tops"], table["on"] = found.tops[:, k], found.on[k]
            table["upper"], table["lower"] = Tables.of(deal.position).ends[:, :28]
            patience_network.describe(table, features)
            value = patience_network.evaluate(learner, features)
            assert [values[k], by_hash[mark]] == pytest.approx([value] * 2, abs=0.001)
            compared += 1
        for move in search.moves_to(level, values.argmax()):
            deal = deal.play(move)
    assert compared > 50
    patience_network.backpropagate(learner, features, 1.0)
    assert_gradient_is_the_slope(learner, lambda: patience_network.evaluate(learner, features))
