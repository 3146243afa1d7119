from dataclasses import replace
from random import Random

import pytest

from companion.following.record import Fix
from companion.reading.results import Choice, Doubt, Question
from companion.rules import ALL_TILES, domingo, problems
from companion.table import outcome
from tests.table.positions import full, square, turned

FIRST, SECOND, THIRD = "1-2 0,1 0,2", "5-6 1,0 2,0", "4-4 1,1 1,2"


def test_a_new_tile_is_named_and_called_legal(start):
    game = start(square(3, FIRST))
    game.show(square(3, FIRST, SECOND))
    assert game.news == "Laid the 5-6. That is legal."
    assert game.position == square(3, FIRST, SECOND)


def test_missed_moves_are_inferred_in_a_legal_order(start):
    game = start(square(3, FIRST))
    game.show(square(3, FIRST, "2-6 3,0 3,1", SECOND))
    assert game.news == "Laid the 5-6. Laid the 2-6. That is legal."
    game.act("undo")
    assert game.position.cells == square(3, FIRST, SECOND).cells


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_photo_from_another_side_is_the_same_square(start, quarters):
    game = start(square(3, FIRST, SECOND))
    game.show(turned(square(3, FIRST, SECOND, THIRD), quarters))
    assert game.position == square(3, FIRST, SECOND, THIRD)


@pytest.mark.parametrize(
    ("tiles", "rules", "reason"),
    [
        ((FIRST, "5-6 0,3 0,4", "4-4 0,5 1,5"), (), "fit in 5×5"),
        ((FIRST, "2-1 1,0 2,0"), (), "already in the square"),
        ((FIRST, "5-6 1,2 2,2"), ("match",), "equal value"),
        ((FIRST, "5-6 0,3 1,3"), ("centre",), "centre"),
        ((), (), "not look like the same game"),
    ],
)
def test_an_illegal_table_gets_its_reason_and_is_taken_only_on_request(start, tiles, rules, reason):
    game = start(square(3, FIRST), rules=rules)
    game.show(square(3, *tiles))
    assert reason in game.seat.offer.reason
    assert game.position == square(3, FIRST)
    game.act("adopt")
    assert game.position.cells == square(3, *tiles).cells
    game.act("undo")
    assert (game.position, game.seat.offer) == (square(3, FIRST), None)


def test_putting_it_back_ends_the_offer(start):
    game = start(square(3, FIRST))
    game.show(square(3, FIRST, "2-1 1,0 2,0"))
    assert game.seat.offer
    game.show(square(3, FIRST))
    assert (game.seat.offer, game.game.length) == (None, 1)


def test_another_square_altogether_is_offered(start):
    game = start(square(3, FIRST, SECOND, THIRD))
    game.show(square(6, "2-2 0,1 0,2"))
    assert "not look like the same game" in game.seat.offer.reason


def test_a_correction_survives_the_same_photo_and_can_be_undone(start):
    game = start(full())
    game.act("cell", at=[0, 1], value=2)
    game.show(turned(full()))
    assert (game.position, game.seat.offer) == (full(t0="6-2 0,0 0,1"), None)
    game.act("undo")
    assert game.position == full()


def test_a_correction_stays_with_its_cell_as_the_grid_grows(start):
    game = start(square(3, FIRST, SECOND))
    game.act("cell", at=[0, 2], value=4)
    game.show(square(3, FIRST, SECOND, "6-6 -1,0 -1,-1"))
    assert game.position.cells == square(3, "1-4 0,1 0,2", SECOND, "6-6 -1,0 -1,-1").cells


def test_a_removed_tile_stays_away_but_a_real_one_may_take_its_place(start):
    game = start(square(3, FIRST, "0-0 1,0 2,0"))
    game.act("remove-tile", at=[1, 0])
    game.show(square(3, FIRST, "0-0 1,0 2,0"))
    assert (game.position, game.seat.offer) == (square(3, FIRST), None)
    game.show(square(3, FIRST, SECOND))
    assert game.position == square(3, FIRST, SECOND)


def test_an_added_tile_stays_though_the_next_photo_lacks_it_too(start):
    game = start(square(3, FIRST))
    game.act("add-tile", tile=[5, 6], at=[[1, 0], [2, 0]])
    game.show(square(3, FIRST, THIRD))
    assert game.position.cells == square(3, FIRST, SECOND, THIRD).cells


def test_one_impossible_cell_keeps_the_other_24_and_can_be_edited(start):
    game = start(full(t0="1-1 0,0 0,1"))
    assert [problem.code for problem in problems(game.position)] == ["tile-twice"]
    game.act("cell", at=[0, 0], value=6)
    assert game.position == full()


def test_a_doubt_is_settled_by_a_surer_photo_and_raises_none_about_the_known(start):
    game = start(square(3, "1-4 0,1 0,2"), doubts=(Doubt("Check it.", (0, 2), (2,)),))
    for _ in range(2):
        game.show(square(3, FIRST, SECOND))
    assert (game.position, game.seat.doubts) == (square(3, FIRST, SECOND), ())
    doubts = (Doubt("Old.", (1, 0), (5,)), Doubt("New.", (1, 1), (2,)))
    game.show(square(3, FIRST, "3-6 1,0 2,0", THIRD), doubts=doubts)
    assert game.position == square(3, FIRST, SECOND, THIRD)
    assert [doubt.at for doubt in game.seat.doubts] == [(1, 1)]


def test_a_value_given_for_a_bare_blank_is_kept(start):
    game = start(square(3, "0-2 0,1 0,2"))
    game.act("roll", at=[0, 1])
    rolled = game.position.grid[0][1]
    game.act("draw", tile=[0, 5])
    game.act("roll", half=0, value=4)
    game.show(square(3, "0-2 0,1 0,2", "5-0 1,0 2,0"))
    assert 1 <= rolled <= 6
    assert game.position.cells == square(3, f"0-2 0,1:{rolled} 0,2", "5-0 1,0 2,0:4").cells
    assert not problems(game.position)


def test_a_starting_cell_without_a_die_keeps_its_value(start):
    game = start("domingo")
    game.act("cell", at=[0, 0], value=3, die=True)
    game.show(square(None, FIRST))
    assert game.seat.offer is None
    [(row, column), _] = game.position.tiles[0].at
    if game.position.start != (row, column - 1):
        game.act("move-start", at=[row, column - 1])
    game.show(square(None, FIRST, SECOND))
    assert game.position == square(3, FIRST, SECOND)
    assert not problems(game.position)


def test_a_full_square_with_a_gap_for_the_start_asks_for_its_value(start):
    cells = {cell: value for cell, value in full().cells.items() if cell != (2, 2)}
    game = start(full().from_cells(cells, full().tiles))
    assert [p.message for p in problems(game.position)] == ["Roll a die for row 3, column 3."]
    game.act("cell", at=[2, 2], value=3, die=True)
    assert game.position == full()


def test_the_drawn_tile_comes_from_the_photo_and_its_correction_is_recorded(start, table):
    game = start(square(3, FIRST))
    game.show(square(3, FIRST, drawn=(3, 6)))
    assert game.news == "Drew the 3-6."
    game.act("draw", tile=[5, 6])
    assert table.record(game.game, 0).fixes == (Fix(None, "5-6", "3-6"),)
    game.show(square(3, FIRST, SECOND))
    assert (game.position, game.seat.fixes) == (square(3, FIRST, SECOND), ())


def test_a_question_waits_for_its_answer_through_the_next_photo(start):
    choices = (Choice("The 3", square(3)), Choice("The 5", square(5)))
    game = start(square(3), questions=(Question("starting-die", "Which?", choices),))
    game.show(square(3, drawn=(1, 2)))
    game.act("answer", question=0, choice=1)
    assert (game.position, game.seat.questions) == (square(5, drawn=(1, 2)), ())


@pytest.mark.parametrize("seed", range(6))
def test_whole_games_are_followed_from_any_side_with_photos_left_out(start, seed):
    chance = Random(seed)
    real = domingo.new_square(chance.randint(1, 6))
    game = start(real)
    for turn, tile in enumerate(chance.sample(ALL_TILES, 12)):
        if not domingo.placements(real):
            break
        real = domingo.draw(real, tile, tuple(pips or chance.randint(1, 6) for pips in tile))
        real = domingo.lay(real, chance.choice(domingo.placements(real)))
        if chance.random() < 0.5 or turn % 3 == 2 or not domingo.placements(real):
            shuffled = replace(real, tiles=tuple(chance.sample(real.tiles, len(real.tiles))))
            game.show(turned(shuffled, chance.randrange(4)))
            assert game.seat.offer is None
            assert game.position.grid in [turned(real, quarters).grid for quarters in range(4)]
    assert outcome.status(game.game.setup, game.game.state) == "finished"
    assert game.seat.moves == len(real.tiles)
