"""Games played and corrected by taps alone."""

from random import Random

import pytest

from companion import advice
from companion.rules import CompanionError, domingo, problems, solitaire_named, tile_name
from companion.rules.games.columns import waiting_columns
from companion.table import outcome
from tests.table.positions import columns, full, square


def status(game):
    return outcome.status(game.game.setup, game.game.state)


def test_domingo_needs_no_tiles_dice_or_camera(start):
    game = start("domingo")
    game.act("roll", at=[0, 0])
    while status(game) == "playing":
        game.act("draw")
        while 0 in game.position.drawn.values:
            game.act("roll", half=game.position.drawn.values.index(0))
        game.act("lay", at=list(map(list, advice.hint(game.position, think=0.001).place)))
    assert game.seat.moves == len(game.position.tiles) >= 8
    assert not problems(game.position)


def test_an_illegal_lay_is_refused_unless_insisted_on_and_an_overlap_always(start):
    game = start(square(3, drawn=(1, 2)))
    with pytest.raises(CompanionError, match="already lies there"):
        game.act("lay", at=[[0, 0], [0, 1]], anyway=True)
    with pytest.raises(CompanionError, match="share an edge"):
        game.act("lay", at=[[0, 2], [0, 3]])
    game.act("lay", at=[[0, 2], [0, 3]], anyway=True)
    assert game.position.grid == ((3, None, 1, 2),)


def test_a_lay_that_spoils_the_square_is_warned_of(start):
    game = start(
        square(3, "1-1 0,1 0,2", "2-2 0,3 0,4", "4-4 1,1 2,1", "5-5 3,1 4,1", drawn=(6, 6))
    )
    assert domingo.can_finish(game.position)
    game.act("lay", at=[[2, 0], [3, 0]])
    assert "no longer be filled" in game.news


def test_cells_can_be_paired_anew_and_a_tile_turned_round(start):
    game = start(full(t7="4-2 3,0 3,1", t8="6-3 4,0 4,1"))
    game.act("join", at=[[3, 0], [4, 0]])
    assert set(game.position.tiles) == set(full().tiles)
    game.act("turn-tile", at=[0, 0])
    assert game.position.grid[0][:2] == (1, 6)
    assert not problems(game.position)


def test_two_cells_filled_one_after_the_other_make_a_tile(start):
    game = start(square(3))
    game.act("cell", at=[0, 1], value=5)
    game.act("cell", at=[0, 2], value=2, die=True)
    assert game.position == square(3, "5-0 0,1 0,2:2")


@pytest.mark.parametrize("name", ["buccaneer", "jubilee"])
def test_a_stacked_game_is_won_by_taps_and_hints(start, name):
    deal, game = solitaire_named(name).deal(Random(3)), start(name)
    for _ in range(200):
        for k in waiting_columns(game.position):
            column = deal.position.columns[k]
            game.act("entry", at=[k, len(column) - 1], entry=column[-1])
        assert game.position == deal.position
        for move in advice.hint(game.position, think=0.02).moves:
            deal = deal.play(move)
            game.act("move", **dict(zip(("from", "to"), move.to_json(), strict=True)))
        if status(game) != "playing":
            break
    assert status(game) == "won"


def test_undo_forgets_a_turned_up_tile_and_redo_brings_it_back(start):
    dealt = columns("patience", "1-3 | 1 3-5 | 2 5-2 | 3 2-6 | 4 0-0 | 5 4-4 | 6 6-1")
    game = start(dealt)
    hint = advice.hint(game.position, think=0.02)
    game.act("move", **{"from": 2, "to": 1})
    game.act("entry", at=[1, 0], entry=tile_name((4, 0)))
    game.act("undo")
    assert game.position == dealt
    assert advice.hint(game.position, think=0.02) == hint
    game.act("redo")
    assert game.position.columns[1] == ("4-0",)


def test_a_new_move_after_an_undo_ends_the_redo(start):
    game = start(square(3))
    game.act("draw", tile=[1, 2])
    game.act("undo")
    with pytest.raises(CompanionError, match="nothing to undo"):
        game.act("undo")
    game.act("draw", tile=[4, 4])
    with pytest.raises(CompanionError, match="nothing to redo"):
        game.act("redo")


def test_a_double_that_can_go_to_an_empty_column_is_not_stuck(start):
    game = start(columns("buccaneer", "| 3 0-0 | 3 1-1 | 3 2-2 | 3 3-3 | 3 4-4 | 3 5-6 ? ? ? 5-5"))
    assert not problems(game.position)
    assert status(game) == "playing"
    stuck = start(columns("buccaneer", "3 6-6 | 3 0-0 | 3 1-1 | 3 2-2 | 3 3-3 | 3 4-4 | 3 5-5"))
    assert status(stuck) == "lost"
