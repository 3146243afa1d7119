"""Several players over an evening: their own moves, the right winner, and rounds that add up."""

from functools import partial

import pytest

from companion.reading.results import Doubt, Reading
from companion.rules import CompanionError
from companion.table import history, outcome, rounds
from tests.following.ideal import begin_with
from tests.table.positions import full, square
from tests.table.test_rounds import NAMES, squares, with_dice

RIGHT, BELOW = [[0, 1], [0, 2]], [[1, 0], [2, 0]]
WORSE = {"t6": "5-5 2,3 2,4"}
"""With this tile, the full square scores less."""


def held(game):
    return [[drawn.tile for drawn in seat.held] for seat in game.game.state.seats]


def winners(game):
    return [each.name for each in outcome.results(game.game.setup, game.game.state) if each.won]


def statistics(table):
    with table.database.transaction() as db:
        return history.statistics(db)


@pytest.fixture
def called(start):
    game = with_dice(start("domingo", NAMES, mode="same-tile"))
    game.act("call", tile=[1, 2])
    return game


@pytest.fixture
def drafted(start):
    game = with_dice(start("domingo", NAMES, mode="draft", sets=3))
    game.act("line", tiles=[[1, 2], [3, 4], [5, 6]])
    return game


def test_a_take_back_lifts_that_players_tile_alone(called):
    for seat in (1, 0, 2):
        called.act("lay", seat=seat, at=RIGHT)
    called.act("call", tile=[5, 6])
    called.act("take-back", seat=1)
    assert [len(each.tiles) for each in squares(called)] == [1, 0, 1]
    assert held(called) == [[(5, 6)], [(1, 2), (5, 6)], [(5, 6)]]
    with pytest.raises(CompanionError, match="no move to take back"):
        called.act("take-back", seat=1)


def test_a_removed_tile_is_owed_again_until_it_is_added(called):
    called.act("lay", seat=1, at=RIGHT)
    called.act("remove-tile", seat=1, at=[0, 1])
    assert held(called)[1] == [(1, 2)]
    called.act("add-tile", seat=1, tile=[2, 1], at=BELOW)
    assert held(called)[1] == []


def test_a_wrong_tile_uses_up_the_turn_and_its_take_back_gives_the_called_one(called):
    called.film(square(3, "4-4 0,1 0,2"), seat=1)
    called.act("adopt", seat=1)
    assert held(called)[1] == []
    called.act("take-back", seat=1)
    assert held(called)[1] == [(1, 2)]


def test_a_misread_call_is_mended_for_all(start):
    game = with_dice(start("domingo", NAMES, mode="same-tile"))
    game.film(square(3, "1-2 0,1 0,2"))
    game.act("cell", at=[0, 2], value=4)
    assert held(game) == [[], [(1, 4)], [(1, 4)]]
    with pytest.raises(CompanionError, match="has been laid"):
        game.act("call", tile=[5, 5], instead=True)
    game.act("take-back")
    game.act("call", tile=[5, 5], instead=True)
    assert (held(game), game.game.state.round.turned) == ([[(5, 5)]] * 3, ((5, 5),))


def test_a_corrected_die_changes_for_all_who_share_it(start):
    game = start("domingo", NAMES, mode="same-tile", rules=["shared-dice"])
    game.act("cell", at=[0, 0], value=3, die=True)
    game.act("call", tile=[0, 2])
    game.act("roll", half=0, value=5)
    for seat in (0, 1):
        game.act("lay", seat=seat, at=RIGHT)
    game.act("cell", at=[0, 1], value=6, die=True)
    game.act("cell", seat=2, at=[0, 0], value=4, die=True)
    assert [each.grid for each in squares(game)] == [((4, 6, 2),), ((4, 6, 2),), ((4,),)]
    game.act("add-player", name="Di")
    assert [(s.grid, s.drawn.values) for s in squares(game)[2:]] == [(((4,),), (6, 2))] * 2


def test_a_player_who_joins_behind_is_owed_the_rest(start):
    game = start("domingo", NAMES[:2], mode="same-tile")
    game.show(square(3, "1-2 0,1 0,2", "5-6 1,0 2,0", "4-4 1,1 1,2"))
    game.show(square(5, "6-5 0,1 0,2"), seat=1)
    assert held(game) == [[], [(1, 2), (4, 4)]]


def test_the_marker_follows_the_tile_that_was_really_taken(drafted):
    drafted.act("pick", place=0)
    drafted.film(square(3, "5-6 0,1 0,2"))
    drafted.act("adopt")
    assert (drafted.game.state.round.takers, held(drafted)[0]) == ((None, None, 0), [])


def test_a_draft_goes_on_when_players_leave_and_join(drafted):
    drafted.act("pick", place=2)
    drafted.act("remove-player", seat=0)
    drafted.act("add-player", name="Di")
    drafted.act("add-player", name="Ed")
    for seat, place in enumerate([2, 0, 1]):
        assert rounds.picker(drafted.game.state, frozenset()) == seat
        drafted.act("pick", seat=seat, place=place)
    assert drafted.game.state.round.order == (1, 2, 0, 3)
    assert held(drafted) == [[(5, 6)], [(1, 2)], [(3, 4)], []]


def test_a_tap_from_before_a_player_left_does_not_land_on_the_neighbour(called):
    version = called.game.version
    called.act("remove-player", seat=0)
    with pytest.raises(CompanionError, match="Someone else"):
        called.act("lay", seat=1, at=RIGHT, version=version)


@pytest.mark.parametrize(
    ("position", "doubts", "wait"),
    [
        (full(), (Doubt("Check.", (0, 0), (5,)),), "doubt"),
        (full(), (Doubt("It may be cut off."),), "doubt"),
        (full(t0="1-1 0,0 0,1"), (), "rule"),
        (full(t11="2-0 3,4 4,4"), (), "die"),
        (square(3, "1-2 0,1 0,2"), (), "part"),
    ],
)
def test_an_unsettled_square_holds_up_the_result_and_wins_nothing(
    start, table, position, doubts, wait
):
    game = start("domingo", NAMES[:2], mode="results")
    retake = tuple(doubt.message for doubt in doubts if not doubt.at)
    game.take(partial(begin_with, Reading(position, doubts=doubts, retake=retake)))
    game.show(full(**WORSE), seat=1)
    assert outcome.waits(game.game.setup, game.game.state) == [wait, None]
    assert (game.status, winners(game), statistics(table)["best"]) == ("playing", [], [])
    game.act("end")
    assert winners(game) == ["Ben"] * (wait == "rule")
    assert [each["name"] for each in statistics(table)["best"]] == ["Ben"]


def test_rounds_add_up_through_new_names_newcomers_and_late_corrections(start, table):
    game = start("domingo", NAMES[:2], mode="results", rules=["centre"])
    game.show(full())
    with pytest.raises(CompanionError, match="not over"):
        table.again(game.game.id)
    game.show(full(t0="6-3 0,0 0,1"), seat=1)
    first = game.game
    game.game = table.again(first.id)
    assert (table.again(first.id), game.game.setup.rules) == (game.game, {"centre"})
    assert table.evening(first).next_id == game.game.id
    game.act("rename", name="Anna")
    game.act("add-player", name="Ann")
    game.show(full())
    game.act("add-points", seat=2, points=7)
    table.act(first.id, {"type": "cell", "seat": 1, "at": [0, 1], "value": 1})
    assert table.evening(game.game).points == [[16, 16], [16, 0], [None, 7]]
    table.delete(first.id)
    assert table.evening(game.game).points == [[16], [0], [7]]


def test_one_person_is_one_name_however_it_is_typed(start, table):
    for names in (["mary ann", "ｻｸﾗ"], ["ＭａｒｙＡｎｎ", "サクラ"], ["Mary Ann", "サクラ"]):
        game = start("domingo", names, mode="results")
        game.show(full())
        game.show(full(**WORSE), seat=1)
    assert statistics(table)["players"] == [
        {"name": "Mary Ann", "played": 3, "won": 3},
        {"name": "サクラ", "played": 3, "won": 0},
    ]
    with table.database.transaction() as db:
        assert history.names(db) == ["Mary Ann", "サクラ"]
    with pytest.raises(CompanionError, match="Two players"):
        game.act("rename", seat=1, name="MARY ANN")
