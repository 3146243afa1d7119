from dataclasses import replace

import numpy as np
import pytest

from companion.following.photos import judge
from companion.reading.square import finding
from companion.rules import Drawn, Laid, Lay, Square
from models.scenes import clutter
from models.scenes.layouts import Die, Tile
from tests.following.watching import Watched, settle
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


def with_value(square, cell, value):
    return Square.from_cells(square.cells | {cell: value}, square.tiles)


CAMERA = camera_for([*square_pieces(after(4)), BESIDE], tilt=30, size=(640, 360))


def show(follower, count, *more, camera=CAMERA, extras=()):
    return settle(follower, photo_of([*square_pieces(after(count)), *more], camera, None, extras))


@pytest.fixture
def follower():
    follower = Watched("domingo")
    assert show(follower, 3).kind == "started"
    return follower


def test_a_game_is_followed_from_its_die():
    follower = Watched("domingo")
    kinds = [show(follower, count).kind for count in (0, 0, 1, 2)]
    assert kinds == ["started", "unchanged", "moved", "moved"]
    assert follower.position.grid == after(2).grid


def test_a_tile_is_drawn_and_then_laid(follower):
    assert show(follower, 3, BESIDE).kind == "drawn"
    assert follower.position.drawn == Drawn((1, 2), (1, 2))
    show(follower, 4)
    assert (follower.position.grid, follower.position.drawn) == (after(4).grid, None)


def test_missed_moves_come_one_by_one():
    follower = Watched("domingo")
    show(follower, 1)
    assert (
        sum(isinstance(move, Lay) for move in show(follower, 3).moves) == follower.seat.moves == 2
    )


def test_a_tile_taken_back_leaves_the_square(follower):
    show(follower, 4)
    assert show(follower, 3).kind == "taken-back"
    assert follower.position.grid == after(3).grid


def test_a_tile_outside_the_square_is_called_out_and_not_committed(follower):
    show(follower, 4)
    verdict = show(follower, 4, Tile(5.72 + 0j, 0, (5, 6)))
    assert verdict.kind == "illegal"
    assert "5×5" in verdict.message
    assert follower.position.grid == after(4).grid


def test_nothing_is_committed_under_a_hand_or_half_way(follower):
    hand = clutter.hand(np.random.default_rng(1), 1 + 0.5j, 1j, 1.2)
    assert show(follower, 4, extras=hand).kind == "hand"
    show(follower, 3, Tile(4 - 0.5j, 0.7, (1, 2)))
    assert follower.position.grid == after(3).grid


def test_a_bumped_camera_changes_nothing(follower):
    bumped = replace(CAMERA, turn=5, target=(CAMERA.target[0] + 0.9, CAMERA.target[1]))
    assert show(follower, 3, camera=bumped).kind == "unchanged"


def test_a_correction_stays(follower):
    follower.act(type="cell", at=[1, 1], value=2, die=True)
    assert show(follower, 4).kind == "moved"
    assert follower.position.cells[1, 1] == 2


def test_a_die_taken_off_a_blank_leaves_its_value(follower):
    bare = with_value(after(3), (1, 1), 0)
    assert settle(follower, photo_of(square_pieces(bare), CAMERA)).kind == "unchanged"
    assert follower.position.cells[1, 1] == 5


def test_a_half_behind_its_own_die_has_the_pips_that_it_was_drawn_with():
    cells = {(1, 0): 3, (0, 1): 6, (1, 1): 2}
    laid = Square.from_cells(cells, [Laid((6, 0), ((0, 1), (1, 1)))])
    pieces, drawn = square_pieces(laid), Tile(4.5 - 1j, 0.2, (0, 6))
    camera, follower = camera_for([*pieces, drawn], tilt=54, size=(640, 360)), Watched("domingo")
    for shown in (pieces[:1], [pieces[0], drawn], pieces):
        settle(follower, photo_of(shown, camera))
    assert follower.position.grid == laid.grid


def test_a_drawn_tile_with_a_die_is_not_taken_for_the_square():
    follower, drawn = Watched("domingo"), Tile(6 - 2j, 0.1, (4, 0))
    show(follower, 1)
    verdict = show(follower, 1, drawn, Die(drawn.half(1), 0.3, 3, on_tile=True))
    assert verdict.kind == "drawn"
    assert (follower.position.grid, follower.position.drawn) == (
        after(1).grid,
        Drawn((0, 4), (3, 4)),
    )


def test_the_only_tile_can_be_taken_back():
    follower = Watched("domingo")
    show(follower, 0)
    show(follower, 1)
    assert show(follower, 0).kind == "taken-back"
    show(follower, 1)
    assert follower.position.grid == after(1).grid


def test_a_starting_die_may_be_rolled_again():
    follower = Watched("domingo")
    show(follower, 0)
    again = Square.from_cells({(0, 0): 5}, [])
    settle(follower, photo_of(square_pieces(again), CAMERA))
    assert follower.position == again


def test_a_tile_turned_round_where_it_lies_is_read_again(follower):
    turned = [TILES[0], Laid((6, 2), TILES[1].at), TILES[2]]
    square = Square.from_cells(after(3).cells | {(1, 0): 6, (2, 0): 2}, turned)
    settle(follower, photo_of(square_pieces(square), CAMERA))
    assert follower.position.grid == square.grid


def test_the_first_tile_may_be_moved_round_the_die():
    follower = Watched("domingo")
    show(follower, 0)
    show(follower, 1)
    moved = Square.from_cells({(0, 0): 3, (1, 0): 4, (1, 1): 4}, [Laid((4, 4), ((1, 0), (1, 1)))])
    settle(follower, photo_of(square_pieces(moved), CAMERA))
    assert follower.position.grid == moved.grid


def test_the_die_that_tiles_are_laid_against_is_the_starting_one():
    follower, spare = Watched("domingo"), Die(4 - 2j, 0.2, 3)
    for count in range(3):
        show(follower, count, spare)
    assert follower.position.grid == after(2).grid


def test_face_up_stock_does_not_start_the_square():
    follower = Watched("domingo")
    show(follower, 0, Tile(5 - 1j, 0, (1, 2)), Tile(5 - 2.05j, 0, (3, 5)))
    assert follower.position.grid == after(0).grid


def test_a_told_value_follows_its_die_again_once_the_picture_has_agreed():
    follower = Watched("domingo", position=after(3))
    show(follower, 3)
    settle(follower, photo_of(square_pieces(with_value(after(3), (1, 1), 2)), CAMERA))
    assert follower.position.cells[1, 1] == 2


@pytest.mark.parametrize("counts", [(0, 1, 2), (3,)], ids=["from the die", "joined late"])
@pytest.mark.parametrize(("side", "turn"), [("top", 180), ("left", 90), ("right", 270)])
def test_the_square_is_shown_as_the_player_sees_it(side, turn, counts):
    camera = camera_for(square_pieces(after(4)), tilt=20, turn=turn, size=(640, 480))
    follower = Watched("domingo", side=side)
    for count in counts:
        show(follower, count, camera=camera)
    assert follower.position.grid == after(counts[-1]).grid


def test_a_spare_tile_is_not_drawn_again_once_another_has_been_laid():
    follower, spare = Watched("domingo"), Tile(7 - 3j, 1, (5, 6))
    show(follower, 1)
    assert show(follower, 1, spare).kind == "drawn"
    for _ in range(2):
        show(follower, 2, spare)
        assert (follower.position.grid, follower.position.drawn) == (after(2).grid, None)
    show(follower, 2, spare, Tile(6.5 - 0.2j, 0.3, (1, 2)))
    assert follower.position.drawn.tile == (1, 2)


def test_a_tile_far_from_the_square_is_another_player_s():
    far = Tile(14 - 1j, 0.3, (5, 6))
    camera = camera_for([*square_pieces(after(2)), far], tilt=10, size=(960, 400))
    follower = Watched("domingo")
    show(follower, 2, camera=camera)
    assert show(follower, 2, far, camera=camera).kind == "unchanged"


def test_a_second_die_beside_the_square_is_not_recorded_as_a_cell(follower):
    [die] = [piece for piece in square_pieces(after(0)) if isinstance(piece, Die)]
    show(follower, 3, replace(die, at=die.at + 1.03 - 2.06j))
    assert follower.position == after(3)


def test_a_camera_starts_from_a_die_that_is_too_faint_for_a_photo(monkeypatch):
    monkeypatch.setattr(finding, "die_odds", lambda seen, size: np.ones(len(seen.dice[0])))
    photo, follower = photo_of(square_pieces(after(0)), CAMERA), Watched("domingo")
    assert judge(photo, follower.record).kind == "waiting"
    assert (settle(follower, photo).kind, follower.position) == ("started", after(0))


@pytest.mark.parametrize("away", [2.5, 2.8, 2 + 1j])
def test_a_tile_near_the_die_is_drawn_and_not_laid_against_a_bare_start(away):
    follower, [die] = Watched("domingo"), square_pieces(after(0))
    show(follower, 0)
    near = Tile(die.at + away, 0, (1, 2))
    by_photo = judge(photo_of([die, near], CAMERA), follower.record)
    assert not any(isinstance(move, Lay) for move in by_photo.moves)
    assert show(follower, 0, near).kind == "drawn"
    assert follower.position.grid == after(0).grid
