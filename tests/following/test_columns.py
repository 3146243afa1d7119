from random import Random

import pytest

from benchmarks.follow import Page, judge
from benchmarks.serving import serving
from companion.rules import GAMES, Columns, Move, game_of
from companion.rules.games.columns import shift
from models.scenes.films import Film
from tests.following.watching import Watched, settle
from tests.reading.tables import camera_for, column_pieces, photo_of


class Game:
    def __init__(self, game, stacked, seed=2, turn=0, fill=0.72):
        self.deal, self.stacked = GAMES[game].deal(Random(seed)), stacked
        pieces = column_pieces(self.deal.position, stacked)
        size = (640, 360) if stacked else (720, 720)
        self.camera = camera_for(pieces, 30, turn, size, fill)
        self.follower = Watched(game)
        assert self.show().kind == "started"

    def show(self, position=None):
        pieces = column_pieces(position or self.deal.position, self.stacked)
        return settle(self.follower, photo_of(pieces, self.camera))

    def play(self):
        self.deal = self.deal.play(game_of(self.deal.position).legal_moves(self.deal.position)[0])

    def illegal_move(self):
        position = self.deal.position
        targets = (Move(0, target) for target in range(1, 7))
        return next(move for move in targets if game_of(position).why_not(position, move))


@pytest.fixture(params=[("patience", False), ("jubilee", True)], ids=["flat", "stacked"])
def game(request):
    return Game(*request.param)


def test_moves_and_turn_ups_are_followed_with_the_buried_tiles(game):
    for _ in range(3):
        game.play()
        game.show()
        assert game.follower.position == game.deal.position
    assert game.show().kind == "unchanged"


def test_an_illegal_move_is_called_out_with_the_way_back(game):
    move = game.illegal_move()
    verdict = game.show(shift(game.deal.position, move))
    assert verdict.kind == "illegal"
    assert f"from column {move.target + 1} to column 1" in verdict.message
    assert game.show().kind == "unchanged"


def test_a_tile_in_the_air_commits_nothing(game):
    position = game.deal.position
    assert game.show(Columns(position.game, ((), *position.columns[1:]))).moves == ()
    assert game.follower.position == position


def test_a_missed_move_is_inferred():
    game = Game("buccaneer", stacked=False, fill=0.45)
    game.play()
    game.play()
    assert sum(isinstance(move, Move) for move in game.show().moves) == 2
    assert game.follower.position == game.deal.position


def test_a_move_is_recorded_before_its_turn_up():
    game = Game("buccaneer", stacked=True)
    before = game.deal.position
    move = game_of(before).legal_moves(before)[0]
    columns = list(shift(before, move).columns)
    columns[move.source] = ("#",) * 3
    game.show(Columns("buccaneer", tuple(columns)))
    assert game.follower.position == shift(before, move)
    game.play()
    game.show()
    assert (game.follower.position, game.follower.seat.moves) == (game.deal.position, 1)


def test_the_jubilee_s_deal_tells_that_the_camera_faces_the_player():
    game = Game("jubilee", stacked=True, turn=180)
    assert game.follower.position == game.deal.position


@pytest.mark.parametrize(
    "film",
    [
        Film("domingo", 1, 30, far_side=True, most_moves=6, size=(800, 450)),
        Film("buccaneer", 1, 35, "stacked", most_moves=7, size=(640, 360)),
    ],
    ids=lambda film: film.game,
)
def test_a_short_video_is_followed_through_its_mishaps(film, tmp_path):
    with serving(tmp_path) as server:
        tally = judge(film, film.takes(), Page(server, film).watch, [])
    assert (tally["invented"], tally["misread"], tally["alarms"]) == (0, 0, 0)
    assert tally["bump right"] == tally["put-back right"] == tally["light right"] == 1
    assert tally["move right"] == film.most_moves


def test_a_top_out_of_sight_behind_a_towering_stack_does_not_stop_the_game():
    piles = ["1-1", "0-0 0-1 1-2 2-2 2-3 3-3 3-4", "4-6", "5-6", "0-2", "0-3", "0-4"]
    before = Columns("buccaneer", tuple(tuple(pile.split()) for pile in piles))
    after, follower = (
        game_of(before).play(before, Move(2, 3)),
        Watched("buccaneer", position=before),
    )
    camera = camera_for(column_pieces(before, stacked=True), 30, 0, (640, 360))
    settle(follower, photo_of(column_pieces(before, stacked=True), camera))
    hidden = Columns("buccaneer", ((), *after.columns[1:]))
    settle(follower, photo_of(column_pieces(hidden, stacked=True), camera))
    assert follower.position == after


def test_an_illegal_move_is_called_out_before_its_turn_up():
    game = Game("patience", False)
    position = game.deal.position
    move = next(m for m in (Move(3, k) for k in range(3)) if game_of(position).why_not(position, m))
    columns = list(position.columns)
    columns[move.target] += columns[3][-1:]
    columns[3] = columns[3][:-1]
    assert game.show(Columns("patience", tuple(columns))).kind == "illegal"


@pytest.mark.parametrize("moved", [False, True])
def test_a_tile_that_is_turned_round_in_patience_is_called_out(moved):
    game = Game("patience", False, seed=0)
    position = game.deal.position
    move = game_of(position).legal_moves(position)[0]
    tile = position.columns[move.source][-1]
    assert tile != tile[::-1]
    table = game.deal.play(move).position if moved else position
    place = next(at for at, entry in table.contents.items() if entry == tile)
    event = game.show(table.with_entry(place, tile[::-1]))
    assert (event.kind, game.follower.position) == ("illegal", position)
    assert f"Turn the {tile} back" in event.message


def first_verdict(pieces):
    follower = Watched("patience")
    verdict = settle(follower, photo_of(pieces, camera_for(pieces, 30, 0, (720, 720), 0.72)))
    return verdict.kind, follower.position


def test_a_fresh_deal_with_a_back_that_cannot_be_seen_starts_with_the_dealt_number():
    dealt = GAMES["patience"].deal(Random(2)).position
    pieces = column_pieces(dealt)
    fifth = [tile for tile in pieces if round(tile.at.real / 1.4) == 4]
    assert first_verdict([tile for tile in pieces if tile is not fifth[0]]) == ("started", dealt)


def test_a_column_that_ends_out_of_line_is_not_taken_for_a_fresh_deal():
    dealt = GAMES["patience"].deal(Random(2)).position
    piles = tuple(pile[k == 4 :] for k, pile in enumerate(dealt.columns))
    assert first_verdict(column_pieces(Columns("patience", piles)))[0] == "waiting"
