from itertools import product

import pytest

from companion.rules import HANDS, Square, hand_of, parse_position, score, standings

ORDERED = frozenset({"ordered-straights"})
ARTICLE = "66666\n32342\n32514\n22162\n33362"


def scored(*rows):
    return score(parse_position("\n".join(rows)))


@pytest.mark.parametrize(
    ("values", "name", "points"),
    [
        ((2, 5, 2, 6, 2), "trio", 1),
        ((2, 5, 6, 5, 2), "two-pair", 2),
        ((2, 2, 6, 2, 2), "quartet", 3),
        ((6, 2, 2, 6, 2), "full-house", 4),
        ((3, 1, 5, 2, 4), "straight", 5),
        ((6, 2, 5, 3, 4), "straight", 5),
        ((2, 2, 2, 2, 2), "quintet", 6),
    ],
)
def test_hands(values, name, points):
    hand = hand_of(values)
    assert (hand.name, hand.points) == (name, points)


@pytest.mark.parametrize(
    "values", [(1, 3, 4, 5, 6), (1, 1, 2, 3, 4), (2, 2, 2, 2, None), (0, 1, 2, 3, 4), (0,) * 5]
)
def test_lines_without_a_hand(values):
    assert hand_of(values) is None


def test_hands_are_as_common_as_in_poker_dice():
    hands = [hand_of(values) for values in product(range(1, 7), repeat=5)]
    assert [hands.count(hand) for hand in HANDS] == [6, 240, 300, 150, 1800, 1200]


def test_ordered_straights_must_rise_or_fall():
    hands = {values: hand_of(values, ORDERED) for values in product(range(1, 7), repeat=5)}
    assert [values for values, hand in hands.items() if hand and hand.name == "straight"] == [
        (1, 2, 3, 4, 5),
        (2, 3, 4, 5, 6),
        (5, 4, 3, 2, 1),
        (6, 5, 4, 3, 2),
    ]


def test_the_articles_lines_make_26():
    result = scored(ARTICLE)
    assert [line.points for line in result.lines] == [6, 2, 5, 1, 1, 1, 1, 0, 1, 1, 2, 5]
    assert result.total == result.to_json()["score"] == 26


def test_the_articles_tally_with_one_straight_makes_21():
    tally = {"quintet": 1, "straight": 1, "two-pair": 2, "trio": 6}
    assert sum(tally.get(hand.name, 0) * hand.points for hand in HANDS) == 21


def test_a_bare_blank_leaves_its_lines_unscored():
    assert scored(ARTICLE.replace("32514", "32014")).total == 26 - 5 - 0 - 2 - 5


def test_an_unfinished_square_scores_its_whole_lines():
    assert scored("22266", "11...").total == 4
    assert score(Square(())).total == 0


def test_a_tie_goes_to_the_best_hand_and_full_equals_share():
    quintet, straight_and_trio, more = scored("11111"), scored("12345", "66612"), scored(ARTICLE)
    table = standings([straight_and_trio, quintet, more, straight_and_trio])
    assert [(s.player, s.place, s.decided_by and s.decided_by.name, s.shared) for s in table] == [
        (2, 1, None, False),
        (1, 2, "quintet", False),
        (0, 3, "quintet", True),
        (3, 3, "quintet", True),
    ]


def test_the_tie_break_goes_on_down_the_table():
    first, second = standings([scored("11223", "33445"), scored("11122")])
    assert (first.player, first.decided_by.name, second.place) == (1, "full-house", 2)
