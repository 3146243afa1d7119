import pytest

from companion.rules import CompanionError, domingo, problems
from companion.table import outcome, rounds
from tests.table.positions import full, square

NAMES = ["Ann", "Ben", "Cy"]


def with_dice(game):
    for seat in range(len(game.game.state.seats)):
        game.act("cell", seat=seat, at=[0, 0], value=3, die=True)
    return game


def squares(game):
    return [seat.position for seat in game.game.state.seats]


def test_a_called_tile_goes_to_everybody_and_the_slow_catch_up(start):
    game = with_dice(start("domingo", NAMES, mode="same-tile"))
    game.act("call", tile=[1, 2])
    game.act("lay", at=[[0, 1], [0, 2]])
    game.act("call", tile=[5, 6])
    assert [each.drawn.tile for each in squares(game)] == [(5, 6), (1, 2), (1, 2)]
    game.show(square(3, "6-5 2,0 3,0", "2-1 1,0 1,1"), seat=1)
    assert game.news.startswith("Ben: Laid the 2-1. Ben: Laid the 6-5.")
    with pytest.raises(CompanionError, match="called already"):
        game.act("call", tile=[2, 1])


def test_only_the_callers_photo_calls_a_tile_and_only_that_may_be_laid(start):
    game = with_dice(start("domingo", NAMES, mode="same-tile"))
    game.show(square(3, drawn=(4, 4)), seat=1)
    assert game.game.state.round.turned == ()
    game.show(square(3, drawn=(1, 2)))
    assert [each.drawn.tile for each in squares(game)] == [(1, 2)] * 3
    game.show(square(3, "4-4 0,1 0,2"), seat=2)
    assert game.game.state.seats[2].offer.reason == "The tile to lay was the 1-2, not the 4-4."
    game.act("adopt", seat=2)
    assert squares(game)[2] == square(3, "4-4 0,1 0,2")


@pytest.mark.parametrize(("rules", "others"), [((), 0), (("shared-dice",), 5)])
def test_dice_are_shared_only_with_the_option(start, rules, others):
    game = start("domingo", NAMES, mode="same-tile", rules=rules)
    game.act("cell", at=[0, 0], value=5, die=True)
    game.act("call", tile=[0, 2])
    game.act("roll", half=0, value=5)
    assert [(s.grid[0][0], s.drawn.values[0]) for s in squares(game)[1:]] == [(others, others)] * 2


def test_the_line_gives_the_next_order_as_in_the_article(start):
    game = with_dice(start("domingo", ["purple", "red", "white", "green"], mode="draft", sets=4))
    game.act("line", tiles=[[1, 2], [1, 2], [3, 4], [5, 6]])
    with pytest.raises(CompanionError, match="purple’s pick"):
        game.act("pick", seat=1, place=0)
    for seat, place in enumerate([1, 0, 3, 2]):
        game.act("pick", seat=seat, place=place)
    assert game.game.state.round.order == (1, 0, 3, 2)


def test_a_drafted_square_may_hold_a_tile_twice_but_one_set_has_it_once(start):
    game = with_dice(start("domingo", NAMES[:2], mode="draft", sets=2))
    game.act("line", tiles=[[1, 2], [4, 4]])
    game.show(square(3, "1-2 0,1 0,2", sets=2))
    game.act("pick", seat=1, place=1)
    game.act("line", tiles=[[1, 2], [5, 5]])
    game.show(square(3, "1-2 0,1 0,2", "1-2 1,0 1,1", sets=2))
    assert len(game.position.tiles) == 2
    assert not problems(game.position)
    shared = start("domingo", NAMES[:2], mode="draft", sets=1)
    with pytest.raises(CompanionError, match="no 1-2 left"):
        shared.act("line", tiles=[[1, 2], [2, 1]])


@pytest.mark.parametrize(
    ("mode", "count", "sets"), [("draft", 2, 1), ("draft", 3, 2), ("same-tile", 3, 1)]
)
def test_careless_play_comes_to_an_end_with_finished_players_left_out(start, mode, count, sets):
    game = with_dice(start("domingo", NAMES[:count], mode=mode, sets=sets, rules=["roll-after"]))
    for turn in range(12):
        if outcome.is_played_out(game.game.setup, game.game.state):
            break
        game.act("line" if mode == "draft" else "call")
        while (now := game.game.state.round).line:
            whose = rounds.picker(game.game.state, game.game.setup.rules)
            game.act("pick", seat=whose, place=now.takers.index(None))
        for seat, own in enumerate(squares(game)):
            if own.drawn and (places := domingo.placements(own)):
                game.act(
                    "lay", seat=seat, at=list(map(list, places[seat * turn * 7 % len(places)]))
                )
    for seat, own in enumerate(squares(game)):
        for cell in [cell for cell, value in own.cells.items() if not value]:
            assert game.status == "playing"
            game.act("roll", seat=seat, at=cell)
    assert game.status == "finished"
    assert len({len(each.tiles) for each in squares(game)}) > 1


def test_friends_photograph_finished_squares_under_their_names(start):
    game = start("domingo", NAMES[:2], mode="results")
    game.show(full())
    game.show(full(t0="6-3 0,0 0,1"), seat=1)
    assert outcome.status(game.game.setup, game.game.state) == "finished"
    game.act("add-player", name="  Cy　")
    game.show(full(), seat=2)
    places = {r.name: r.place for r in outcome.results(game.game.setup, game.game.state)}
    assert places["Ann"] == places["Cy"] != places["Ben"]


@pytest.mark.parametrize(
    ("names", "reason"),
    [(["Ann"], "at least two"), (["Ann", "Ann"], "called Ann"), (list("abcdefghi"), "at most 8")],
)
def test_players_are_limited(start, names, reason):
    with pytest.raises(CompanionError, match=reason):
        start("domingo", names, mode="same-tile")
