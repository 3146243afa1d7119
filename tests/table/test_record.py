"""Corrections, undo and finished games, as later pictures meet them."""

import pytest

from companion.reading.results import Doubt
from companion.rules import CompanionError
from companion.web import reviews
from tests.table.positions import columns, full, square
from tests.table.test_column_photos import patience
from tests.table.test_square_photos import FIRST, SECOND, THIRD

STUCK = "3 6-6 | 3 0-0 | 3 1-1 | 3 2-2 | 3 3-3 | 3 4-4 | 3 5-5"


def test_a_correction_touches_no_other_place_that_reads_the_same(start):
    game = start(square(3, FIRST))
    game.act("cell", at=[0, 2], value=4)
    game.show(square(3, FIRST, "2-6 1,0 2,0"))
    assert game.position.cells == square(3, "1-4 0,1 0,2", "2-6 1,0 2,0").cells


def test_a_correction_ends_when_its_tile_is_lifted(start):
    game = start(square(3, FIRST))
    game.film(square(3, FIRST, SECOND))
    game.act("cell", at=[1, 0], value=4)
    game.act("take-back")
    assert game.seat.fixes == ()


def test_the_review_keeps_every_turn_when_a_tile_is_removed_and_the_right_one_added(start, table):
    game, tiles = start(square(3)), [FIRST, SECOND, THIRD]
    for count in (1, 2, 3):
        game.show(square(3, *tiles[:count]))
    game.act("remove-tile", at=[1, 0])
    game.act("add-tile", tile=[5, 5], at=[[1, 0], [2, 0]])
    turns = reviews.review(table, game.game, 0)["turns"]
    assert [turn["position"]["drawn"]["tile"] for turn in turns] == [[1, 2], [5, 5], [4, 4]]


@pytest.mark.parametrize("way", ["undo", "take-back"])
@pytest.mark.parametrize(
    ("before", "after"),
    [(square(3, FIRST), square(3, FIRST, SECOND)), (patience(), patience(c1="1-3 3-5", c2="4-0"))],
)
def test_what_was_undone_is_not_recorded_again_until_it_has_been_put_back(
    start, way, before, after
):
    game = start(before)
    game.film(after)
    game.act(way)
    game.film(after)
    assert (game.position.contents, game.game.news.tone) == (before.contents, "warning")
    game.film(before)
    assert game.news == "The table matches the game again."
    game.film(after)
    assert game.position == after


@pytest.mark.parametrize("doubts", [(), (Doubt("Check.", (0, 0), (5,)),)])
def test_the_next_board_starts_a_new_game(start, table, doubts):
    game = start(full(), rules=["centre"], doubts=doubts)
    finished = game.game
    game.show(square(6, "2-2 0,1 0,2"))
    assert table.game(finished.id) == finished
    assert (game.position, game.game.setup) == (square(6, "2-2 0,1 0,2"), finished.setup)


def test_the_next_board_takes_nobodys_place_among_friends(start, table):
    game = start("domingo", ["Ann"], mode="results")
    game.show(full())
    with pytest.raises(CompanionError, match="Play again"):
        game.show(square(6, "2-2 0,1 0,2"))
    assert table.game(game.game.id) == game.game


def test_a_game_is_lost_once_no_doubt_stands_against_the_proof(start):
    game = start(columns("buccaneer", STUCK), doubts=(Doubt("Check.", (0, 3), ("5-6",)),))
    assert game.status == "playing"
    game.act("confirm", at=[0, 3])
    assert game.status == "lost"
