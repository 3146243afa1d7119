from random import Random

import pytest

from companion import advice
from companion.reading.results import Choice, Doubt, Question
from companion.rules import Columns, solitaire_named
from tests.table.positions import columns

DEALT = "1-3 | 1 3-5 | 2 5-2 | 3 2-6 | 4 0-0 | 5 4-4 | 6 6-1"
STACKS = (Question("stacks", "Only the tops can be seen."),)


def patience(text=DEALT, **changes):
    parts = text.split("|")
    return columns("patience", "|".join(changes.get(f"c{k}", p) for k, p in enumerate(parts, 1)))


def test_photos_of_positions_0_1_and_3_give_all_three_moves(start):
    game = start(patience())
    game.show(patience(c1="1-3 3-5", c2="4-0"))
    assert game.news.startswith("Moved the 3-5 from column 2 to column 1. Column 2 shows the 4-0.")
    third = patience(c1="1-3 3-5 5-2 2-6", c2="4-0", c3="1 1-1", c4="2 5-5")
    game.show(third)
    assert (game.position, game.game.cursor) == (third, 3)


def test_a_tile_may_be_turned_up_and_moved_between_two_photos(start):
    game = start(patience())
    later = patience(c1="1-3 3-5", c2="", c6="5 4-4 4-0")
    game.show(later)
    assert game.position == later
    assert "Moved the 4-0 from column 2 to column 6." in game.news


def test_an_illegal_move_gets_its_reason_and_a_house_rule_still_gets_hints(start):
    game = start(patience())
    house = patience(c1="1-3 5-2", c3="1 1-1")
    game.show(house)
    assert "The 5-2 must go below a 5, but the 1-3 ends in 3." in game.seat.offer.reason
    assert game.position == patience()
    game.act("adopt")
    assert game.position == house
    assert advice.hint(game.position, think=0.01).moves


def test_another_deal_is_offered_as_it_is(start):
    game = start(patience())
    other = solitaire_named("patience").deal(Random(1)).position
    game.show(other)
    assert game.seat.offer.seat.position == other


def test_an_outer_column_may_be_emptied(start):
    game = start(patience())
    game.show(patience(c1="", c7="6 6-1 1-3"))
    assert game.position == patience(c1="", c7="6 6-1 1-3")


@pytest.mark.parametrize(
    ("misread", "fix"),
    [
        ({"c6": "5 4-5"}, {"type": "entry", "at": [5, 5], "entry": "4-4"}),
        ({"c7": "6 1-6"}, {"type": "entry", "at": [6, 6], "entry": "6-1"}),
        ({"c6": "4 4-4"}, {"type": "backs", "column": 6, "count": 5}),
        ({"c5": "5"}, {"type": "entry", "at": [4, 4], "entry": "0-0"}),
        ({"c5": "4"}, {"type": "entry", "at": [4, 4], "entry": "0-0"}),
        ({"c6": "4 0-1 4-4"}, {"type": "entry", "at": [5, 4], "entry": "#"}),
        ({"c6": "5 4-4 0-1"}, {"type": "entry", "at": [5, 6], "entry": None}),
    ],
)
def test_each_kind_of_fix_survives_the_same_mistake_in_the_next_photo(start, misread, fix):
    game = start(patience(**misread))
    game.act(**fix)
    assert game.position == patience()
    game.show(patience(c1="1-3 3-5", c2="4-0", **misread))
    assert (game.position, game.seat.offer) == (patience(c1="1-3 3-5", c2="4-0"), None)


def test_a_fix_goes_with_its_tile(start):
    game = start(patience(c2="1 3-4"))
    game.act("entry", at=[1, 1], entry="3-5")
    game.show(patience(c1="1-3 3-4", c2="4-0"))
    assert game.position == patience(c1="1-3 3-5", c2="4-0")


def test_doubts_give_way_to_what_is_known_and_to_a_surer_photo(start):
    game = start(patience(c6="5 4-5"), doubts=(Doubt("Check.", (5, 5), ("4-4",)),))
    game.show(patience(c7="6 6-0"), doubts=(Doubt("Check.", (6, 6), ("6-1",)),))
    assert (game.position, game.seat.doubts, game.seat.offer) == (patience(), (), None)


def test_an_unanswered_question_outlives_photos_and_moves(start):
    left = columns("patience", "| 3-5 | 2 5-2 | 3 2-6 | 4 0-0 | 5 4-4 | 5 6-1 1-3")
    as_game = [Choice(name, Columns(name, left.columns)) for name in ("patience", "jubilee")]
    questions = (Question("which-game", "Which game?", tuple(as_game)),)
    game = start(left, questions=questions)
    game.show(left)
    game.act("move", **{"from": 3, "to": 2})
    assert [question.code for question in game.seat.questions] == ["which-game"]
    game.act("answer", question=0, choice=1)
    assert game.position.game == "jubilee"
    assert game.position.columns[1] == ("3-5", "2-5")


def test_a_question_with_one_possible_answer_is_not_asked(start):
    real = patience(c1="", c7="6 6-1 1-3")
    impossible = Columns("patience", (*real.columns[1:], ()))
    choices = (Choice("Empty: 1", real), Choice("Empty: 7", impossible))
    game = start(real, questions=(Question("empty-columns", "Which are empty?", choices),))
    assert game.seat.questions == ()


def test_stacks_keep_their_buried_tiles_from_the_tops_alone(start):
    dealt = columns("buccaneer", "3 1-3 | 3 3-5 | 3 2-2 | 3 0-0 | 3 4-4 | 3 6-6 | 3 0-6")
    game = start(dealt, questions=STACKS)
    moved = columns("buccaneer", "3 1-3 3-5 | 2 1-1 | 3 2-2 | 3 0-0 | 3 4-4 | 3 6-6 | 3 0-6")
    game.show(moved, stacked=True)
    assert game.position == moved


@pytest.mark.parametrize(
    "sources",
    [
        "2 1-1 3-5 | 2 0-0 3-4 | 2 0-1 3-6",
        "3 3-5 | 3 3-4 | 3 3-6",
    ],
)
def test_two_plays_with_the_same_tops_are_asked_about(start, sources):
    rest = "3 2-2 | 3 6-6 | 3 0-6"
    game = start(dealt := columns("buccaneer", f"3 1-3 | {sources} | {rest}"))
    real = columns("buccaneer", f"3 1-3 3-5 3-4 3-6 | 2 1-1 | 2 0-0 | 2 0-1 | {rest}")
    game.show(real, stacked=True)
    [question] = game.seat.questions
    piles = [choice.position.columns[0][3:] for choice in question.choices]
    assert {*piles} >= {("1-3", "3-5", "3-4", "3-6"), ("1-3", "3-4", "3-5", "3-6")}
    assert game.position == dealt
    game.act("answer", question=0, choice=piles.index(real.columns[0][3:]))
    assert (game.position, game.seat.moves, game.seat.questions) == (real, 3, ())


@pytest.mark.parametrize("name", ["patience", "buccaneer", "jubilee"])
@pytest.mark.parametrize("seed", range(2))
def test_flat_games_are_followed_with_photos_left_out(start, name, seed):
    chance = Random(seed)
    deal = solitaire_named(name).deal(chance)
    game = start(deal.position)
    for _ in range(10):
        for _ in range(chance.randint(1, 3)):
            if moves := deal.game.legal_moves(deal.position):
                deal = deal.play(chance.choice(moves))
        game.show(deal.position)
        assert (game.position, game.seat.offer) == (deal.position, None)
