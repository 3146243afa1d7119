import numpy as np

from companion.reading.doubts import contested
from companion.reading.square.evidence import ALONE, STATES, Evidence
from companion.reading.square.search import guesses

RIGHT, DOWN, LEFT, UP = range(4)


def cell(chances, partner=None):
    costs, partners = np.full(STATES, 11.0), np.full(4, 1.0 if partner is None else 4.0)
    costs[list(chances)] = -np.log(list(chances.values()))
    if partner is not None:
        partners[partner] = 0
    return Evidence(costs, partners, np.eye(2, 3))


def two_tiles(last_half):
    return {
        (0, 0): cell({2: 1}, RIGHT),
        (0, 1): cell({3: 1}, LEFT),
        (0, 2): cell({ALONE + 6: 1}),
        (1, 0): cell({2: 1}, RIGHT),
        (1, 1): cell(last_half, LEFT),
    }


def test_a_smudged_two_five_is_never_a_second_two_three_and_is_in_doubt():
    found = guesses(two_tiles({3: 0.97, 5: 0.03}))
    assert [laid.tile for laid in found[0].tiles] == [(2, 3), (2, 5)]
    doubted = contested([(g.cost, g.values) for g in found], 0.95)
    assert {at: others[0] for at, others in doubted.items()} == {(1, 1): 3}


def test_a_clear_second_copy_stays():
    assert [laid.tile for laid in guesses(two_tiles({3: 1}))[0].tiles] == [(2, 3), (2, 3)]


def test_without_dividers_the_rules_pair_the_cells():
    evidence = {at: cell({value: 1}) for at, value in np.ndenumerate(np.array([[1, 4], [1, 4]]))}
    best = guesses(evidence | {(0, 2): cell({ALONE + 2: 1})})[0]
    assert sorted(laid.tile for laid in best.tiles) == [(1, 1), (4, 4)]
