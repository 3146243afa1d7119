from collections import Counter
from random import Random

import pytest

from companion.rules import ALL_TILES, GAMES, CompanionError, DrawNext, tile_name
from companion.rules.deals import NumberedDeal

ROLL_AFTER = frozenset({"roll-after"})


def played_at_random(deal, seed, rules=frozenset()):
    game, chance = GAMES[deal.game], Random(seed)
    positions = [deal.settled(game.opening(), rules)]
    while len(positions) < 60 and (moves := game.legal_moves(positions[-1], rules)):
        positions.append(deal.settled(game.play(positions[-1], chance.choice(moves), rules), rules))
    return positions


def test_the_numbering_never_changes():
    deal = NumberedDeal("domingo", 1)
    assert " ".join(map(tile_name, deal.tiles()[:6])) == "2-4 1-1 0-6 3-4 0-4 0-3"
    assert " ".join(map(tile_name, deal.tiles(3)[:6])) == "2-4 0-5 0-1 1-1 0-6 5-6"
    assert (deal.starting_die, deal.rolled((0, 0)), deal.rolled((4, 0))) == (3, (3, 1), (4, 5))


@pytest.mark.parametrize(
    ("game", "number", "free"),
    [
        ("patience", 1, "3-2 6-4 2-6 2-4 3-6 3-3 4-0"),
        ("buccaneer", 2, "2-2 3-6 1-2 0-5 3-3 6-6 2-4"),
        ("jubilee", 20270105, "4-5 2-5 2-2 5-5 0-3 3-5 4-4"),
        ("luzon", 999999999, "5-5 2-6 1-5 3-6 0-3"),
    ],
)
def test_the_numbering_of_the_solitaires_never_changes(game, number, free):
    position = NumberedDeal(game, number).settled(GAMES[game].opening())
    assert " ".join(column[-1] for column in position.columns) == free


def test_the_numbering_of_a_row_never_changes():
    deal, game = NumberedDeal("castle-rock", 7), GAMES["castle-rock"]
    position = deal.settled(game.play(deal.settled(game.opening()), DrawNext()))
    assert position.row == ("1-6", "3-4", "0-2", "3-3") == tuple(map(tile_name, deal.tiles()[:4]))


@pytest.mark.parametrize("game", GAMES)
def test_a_deal_plays_legally_in_every_game(game):
    for position in played_at_random(NumberedDeal(game, 7), 0):
        assert not GAMES[game].problems(position)


def test_tiles_and_rolls_do_not_depend_on_the_play_or_on_when_the_dice_are_rolled():
    deal = NumberedDeal("domingo", 3)
    for seed, rules in enumerate([frozenset(), ROLL_AFTER] * 2):
        end = played_at_random(deal, seed, rules)[-1]
        assert any(0 in laid.tile for laid in end.tiles)
        assert end.cells[end.start] == deal.starting_die
        for laid, tile in zip(end.tiles, deal.tiles(), strict=False):
            assert (laid.tile, tuple(map(end.cells.get, laid.at))) == (tile, deal.rolled(tile))


def test_a_face_down_tile_is_the_same_whenever_it_is_turned_up():
    found = {}
    for seed in range(6):
        for position in played_at_random(NumberedDeal("buccaneer", 2), seed):
            for k, column in enumerate(position.columns):
                if depth := column.count("#"):
                    assert found.setdefault((k, depth), column[depth]) == column[depth]
    assert len(found) > 14


def test_every_tile_and_die_is_about_equally_likely():
    deals = [NumberedDeal("domingo", number) for number in range(1, 841)]
    firsts = Counter(deal.tiles()[0] for deal in deals)
    assert all(12 < firsts[tile] < 50 for tile in ALL_TILES)
    assert all(105 < count < 175 for count in Counter(d.starting_die for d in deals).values())


def test_what_is_still_to_come_leaves_out_one_copy_for_each_tile_turned():
    deal = NumberedDeal("domingo", 5)
    assert deal.still_to_come(deal.tiles(3)[:40], 3) == deal.tiles(3)[40:]


@pytest.mark.parametrize("number", [0, -1, 10**9])
def test_a_number_out_of_range_is_refused(number):
    with pytest.raises(CompanionError, match="from 1 to"):
        NumberedDeal("domingo", number)
