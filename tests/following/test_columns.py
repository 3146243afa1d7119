from random import Random

import pytest

from benchmarks.follow import follow
from companion.following import Follower
from companion.rules import Columns, Move, solitaire
from models.scenes.films import Film
from tests.following.looks import settle
from tests.reading.tables import camera_for, column_pieces, photo_of


class Game:
    def __init__(self, game, stacked, seed=2, turn=0, fill=0.72):
        self.deal, self.stacked = solitaire.deal(game, Random(seed)), stacked
        pieces = column_pieces(self.deal.position, stacked)
        size = (640, 360) if stacked else (720, 720)
        self.camera = camera_for(pieces, 30, turn, size, fill)
        self.follower = Follower(game)
        assert self.show().event.kind == "started"

    def show(self, position=None):
        pieces = column_pieces(position or self.deal.position, self.stacked)
        return settle(self.follower, photo_of(pieces, self.camera))

    def play(self):
        self.deal = self.deal.play(solitaire.legal_moves(self.deal.position)[0])

    def illegal_move(self):
        position = self.deal.position
        targets = (Move(0, target) for target in range(1, 7))
        return next(move for move in targets if solitaire.why_not_move(position, move))


@pytest.fixture(params=[("patience", False), ("jubilee", True)], ids=["flat", "stacked"])
def game(request):
    return Game(*request.param)


def test_moves_and_turn_ups_are_followed_with_the_buried_tiles(game):
    for _ in range(3):
        game.play()
        assert game.show().steps == (game.deal.position,)
    assert game.show().event.kind == "unchanged"


def test_an_illegal_move_is_called_out_with_the_way_back(game):
    move = game.illegal_move()
    sighting = game.show(solitaire.shift(game.deal.position, move))
    assert sighting.event.kind == "illegal"
    assert f"from column {move.target + 1} to column 1" in sighting.event.message
    assert game.show().event.kind == "unchanged"


def test_a_tile_in_the_air_commits_nothing(game):
    position = game.deal.position
    assert game.show(Columns(position.game, ((), *position.columns[1:]))).steps == ()
    assert game.follower.position == position


def test_a_missed_move_is_inferred():
    game = Game("buccaneer", stacked=False, fill=0.45)
    game.play()
    game.play()
    assert len(game.show().steps) == 2
    assert game.follower.position == game.deal.position


def test_a_move_waits_for_its_turn_up():
    game = Game("buccaneer", stacked=True)
    before = game.deal.position
    move = solitaire.legal_moves(before)[0]
    columns = list(solitaire.shift(before, move).columns)
    columns[move.source] = ("#",) * 3
    sighting = game.show(Columns("buccaneer", tuple(columns)))
    assert f"Turn up the free tile of column {move.source + 1}" in sighting.event.message
    assert game.follower.position == before


def test_the_jubilee_s_deal_tells_that_the_camera_faces_the_player():
    game = Game("jubilee", stacked=True, turn=180)
    assert game.follower.position == game.deal.position


@pytest.mark.parametrize(
    "film",
    [
        Film("domingo", 1, 30, far_side=True, most_moves=6, size=(800, 450)),
        Film("buccaneer", 1, 35, "stacked", most_moves=7, size=(640, 360)),
        Film("patience", 1, 50, most_moves=6),
    ],
    ids=lambda film: film.game,
)
def test_a_short_video_is_followed_through_its_mishaps(film):
    tally = follow(film, film.takes())
    assert (tally["invented"], tally["misread"], tally["alarms"]) == (0, 0, 0)
    assert tally["bump right"] == tally["put-back right"] == tally["light right"] == 1
    assert tally["move right"] == film.most_moves


def test_a_top_out_of_sight_behind_a_towering_stack_does_not_stop_the_game():
    piles = ["1-1", "0-0 0-1 1-2 2-2 2-3 3-3 3-4", "4-6", "5-6", "0-2", "0-3", "0-4"]
    before = Columns("buccaneer", tuple(tuple(pile.split()) for pile in piles))
    after, follower = solitaire.play(before, Move(2, 3)), Follower("buccaneer", position=before)
    camera = camera_for(column_pieces(before, stacked=True), 30, 0, (640, 360))
    settle(follower, photo_of(column_pieces(before, stacked=True), camera))
    hidden = Columns("buccaneer", ((), *after.columns[1:]))
    settle(follower, photo_of(column_pieces(hidden, stacked=True), camera))
    assert follower.position == after
