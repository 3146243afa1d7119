from dataclasses import replace

import numpy as np
import pytest

from companion.following import Follower
from companion.rules import Drawn, Laid, Square, domingo
from models.scenes import clutter
from models.scenes.layouts import Die, Tile
from tests.following.looks import settle
from tests.reading.tables import camera_for, photo_of, square_pieces

CELLS = {(0, 0): 3, (0, 1): 4, (0, 2): 4, (1, 0): 2, (2, 0): 6, (1, 1): 5, (1, 2): 1}
CELLS |= {(0, 3): 1, (0, 4): 2}
TILES = [
    Laid((4, 4), ((0, 1), (0, 2))),
    Laid((2, 6), ((1, 0), (2, 0))),
    Laid((0, 1), ((1, 1), (1, 2))),
    Laid((1, 2), ((0, 3), (0, 4))),
]
BESIDE = Tile(7 - 3j, 1, (1, 2))


def after(count):
    cells = {(0, 0), *(cell for laid in TILES[:count] for cell in laid.at)}
    return Square.from_cells({cell: CELLS[cell] for cell in cells}, TILES[:count])


CAMERA = camera_for([*square_pieces(after(4)), BESIDE], tilt=30, size=(640, 360))


def show(follower, count, *more, camera=CAMERA, extras=()):
    return settle(follower, photo_of([*square_pieces(after(count)), *more], camera, None, extras))


@pytest.fixture
def follower():
    follower = Follower("domingo")
    assert show(follower, 3).event.kind == "started"
    return follower


def test_a_game_is_followed_from_its_die():
    follower = Follower("domingo")
    kinds = [show(follower, count).event.kind for count in (0, 0, 1, 2)]
    assert kinds == ["started", "unchanged", "moved", "moved"]
    assert follower.position.grid == after(2).grid


def test_a_tile_is_drawn_and_then_laid(follower):
    assert show(follower, 3, BESIDE).event.kind == "drawn"
    assert follower.position.drawn == Drawn((1, 2), (1, 2))
    (step,) = show(follower, 4).steps
    assert (step.grid, step.drawn) == (after(4).grid, None)


def test_missed_moves_come_one_by_one():
    follower = Follower("domingo")
    show(follower, 1)
    assert [len(step.tiles) for step in show(follower, 3).steps] == [2, 3]


def test_a_tile_taken_back_leaves_the_square(follower):
    assert show(follower, 2).event.kind == "taken-back"
    assert follower.position.grid == after(2).grid


def test_a_tile_outside_the_square_is_called_out_and_not_committed(follower):
    show(follower, 4)
    sighting = show(follower, 4, Tile(5.72 + 0j, 0, (5, 6)))
    assert sighting.event.kind == "illegal"
    assert "5×5" in sighting.event.message
    assert follower.position.grid == after(4).grid


def test_nothing_is_committed_under_a_hand_or_half_way(follower):
    hand = clutter.hand(np.random.default_rng(1), 1 + 0.5j, 1j, 1.2)
    assert show(follower, 4, extras=hand).event.kind == "hand"
    assert show(follower, 3, Tile(4 - 0.5j, 0.7, (1, 2))).steps == ()
    assert follower.position.grid == after(3).grid


def test_a_bumped_camera_changes_nothing(follower):
    bumped = replace(CAMERA, turn=5, target=(CAMERA.target[0] + 0.9, CAMERA.target[1]))
    assert show(follower, 3, camera=bumped).event.kind == "unchanged"


def test_a_correction_stays(follower):
    follower.adopt(domingo.with_value(follower.position, (1, 1), 2))
    assert show(follower, 4).event.kind == "moved"
    assert follower.position.cells[1, 1] == 2


def test_a_die_taken_off_a_blank_leaves_its_value(follower):
    bare = domingo.with_value(after(3), (1, 1), 0)
    assert settle(follower, photo_of(square_pieces(bare), CAMERA)).event.kind == "unchanged"
    assert follower.position.cells[1, 1] == 5


def test_a_half_behind_its_own_die_has_the_pips_that_it_was_drawn_with():
    cells = {(1, 0): 3, (0, 1): 6, (1, 1): 2}
    laid = Square.from_cells(cells, [Laid((6, 0), ((0, 1), (1, 1)))])
    pieces, drawn = square_pieces(laid), Tile(4.5 - 1j, 0.2, (0, 6))
    camera, follower = camera_for([*pieces, drawn], tilt=54, size=(640, 360)), Follower("domingo")
    for shown in (pieces[:1], [pieces[0], drawn], pieces):
        settle(follower, photo_of(shown, camera))
    assert follower.position.grid == laid.grid


def test_a_drawn_tile_with_a_die_is_not_taken_for_the_square():
    follower, drawn = Follower("domingo"), Tile(6 - 2j, 0.1, (4, 0))
    show(follower, 1)
    sighting = show(follower, 1, drawn, Die(drawn.half(1), 0.3, 3, on_tile=True))
    assert (sighting.event.kind, sighting.steps) == ("drawn", ())
    assert follower.position == replace(after(1), drawn=Drawn((0, 4), (3, 4)))


def test_the_only_tile_can_be_taken_back():
    follower = Follower("domingo")
    show(follower, 1)
    assert show(follower, 0).event.kind == "taken-back"
    assert show(follower, 1).steps[-1].grid == after(1).grid


def test_a_starting_die_may_be_rolled_again():
    follower = Follower("domingo")
    show(follower, 0)
    again = Square.from_cells({(0, 0): 5}, [])
    assert settle(follower, photo_of(square_pieces(again), CAMERA)).steps == (again,)


def test_a_tile_turned_round_where_it_lies_is_read_again(follower):
    turned = [TILES[0], Laid((6, 2), TILES[1].at), TILES[2]]
    square = Square.from_cells(after(3).cells | {(1, 0): 6, (2, 0): 2}, turned)
    settle(follower, photo_of(square_pieces(square), CAMERA))
    assert follower.position.grid == square.grid


def test_the_first_tile_may_be_moved_round_the_die():
    follower = Follower("domingo")
    show(follower, 1)
    moved = Square.from_cells({(0, 0): 3, (1, 0): 4, (1, 1): 4}, [Laid((4, 4), ((1, 0), (1, 1)))])
    settle(follower, photo_of(square_pieces(moved), CAMERA))
    assert follower.position.grid == moved.grid


def test_the_die_that_tiles_are_laid_against_is_the_starting_one():
    follower, spare = Follower("domingo"), Die(4 - 2j, 0.2, 3)
    for count in range(3):
        show(follower, count, spare)
    assert follower.position.grid == after(2).grid


def test_face_up_stock_does_not_start_the_square():
    follower = Follower("domingo")
    show(follower, 0, Tile(5 - 1j, 0, (1, 2)), Tile(5 - 2.05j, 0, (3, 5)))
    assert follower.position.grid == after(0).grid


def test_a_told_value_follows_its_die_again_once_the_picture_has_agreed():
    follower = Follower("domingo", position=after(3))
    show(follower, 3)
    settle(follower, photo_of(square_pieces(domingo.with_value(after(3), (1, 1), 2)), CAMERA))
    assert follower.position.cells[1, 1] == 2


@pytest.mark.parametrize("counts", [(0, 1, 2), (3,)], ids=["from the die", "joined late"])
@pytest.mark.parametrize(("side", "turn"), [("top", 180), ("left", 90), ("right", 270)])
def test_the_square_is_shown_as_the_player_sees_it(side, turn, counts):
    camera = camera_for(square_pieces(after(4)), tilt=20, turn=turn, size=(640, 480))
    follower = Follower("domingo", side=side)
    for count in counts:
        show(follower, count, camera=camera)
    assert follower.position.grid == after(counts[-1]).grid
