from random import Random

import pytest
from companion.following.column_events import catching_up
from companion.following.column_stories import renamed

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


def test_an_illegal_move_is_called_out_before_its_turn_up():
    game = Game("patience", False)
    position = game.deal.position
    move = next(m for m in (Move(3, k) for k in range(3)) if solitaire.why_not_move(position, m))
    columns = list(position.columns)
    columns[move.target] += columns[3][-1:]
    columns[3] = columns[3][:-1]
    assert game.show(Columns("patience", tuple(columns))).event.kind == "illegal"


@pytest.mark.parametrize("moved", [False, True])
def test_a_tile_that_is_turned_round_in_patience_is_called_out(moved):
    game = Game("patience", False, seed=0)
    position = game.deal.position
    move = solitaire.legal_moves(position)[0]
    tile = position.columns[move.source][-1]
    assert tile != tile[::-1]
    table = game.deal.play(move).position if moved else position
    event = game.show(renamed(table, {tile: tile[::-1]})).event
    assert (event.kind, game.follower.position) == ("illegal", position)
    assert f"Turn the {tile} back" in event.message


def test_an_undo_on_the_page_leaves_earlier_moves_to_be_taken_back():
    game = Game("jubilee", True)
    positions = [game.deal.position]
    for _ in range(2):
        game.play()
        positions += game.show().steps
    game.follower.adopt(positions[1])
    game.show(positions[1])
    assert game.show(positions[0]).steps == (positions[0],)


def test_a_table_read_afresh_is_told_for_what_it_is():
    deal, other = (solitaire.deal("patience", Random(seed)) for seed in (0, 1))
    history = [deal.position]
    while deal.position.face_down == history[0].face_down:
        deal = deal.play(solitaire.legal_moves(deal.position)[-1])
        history.append(deal.position)
    assert catching_up(history, history[0]).kind == "taken-back"
    assert "missed" in catching_up(history[:1], history[-1]).message
    assert "new deal" in catching_up(history, other.position).message
