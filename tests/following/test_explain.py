"""The search and the policy, on made-up evidence."""

from dataclasses import replace
from random import Random

import pytest

from companion.following.hypothesis import CAMERA, PHOTOS
from companion.reading.results import Doubt
from companion.rules import GAMES, Move, Square
from companion.table.unsaved import UnsavedGame
from tests.following.ideal import verdict_on
from tests.rules.games import columns, random_deals, random_squares, square_of

DEAL = columns("buccaneer", "# # # 5-5|# # # 3-3|# # # 1-4|# # # 3-6|# # # 3-4|# # # 2-4|# # # 1-1")
MOVED = DEAL.with_pile(4, (*DEAL.columns[4], "2-4")).with_pile(5, ("#", "#", "1-2"))
ROW = square_of(5, ((1, 2), (0, 1), (0, 2)), ((3, 4), (1, 0), (1, 1)))


class Evening(UnsavedGame):
    def __init__(self, position, **how):
        super().__init__(position.game)
        self.how = how
        self.show(position)

    def show(self, position, *doubts):
        verdict = verdict_on(self.record, position, doubts, **self.how)
        self.take(verdict, is_photo=True)
        return verdict

    @property
    def position(self):
        return self.seat.position


@pytest.mark.parametrize("skip", [1, 2, 4])
@pytest.mark.parametrize("game", ["patience", "buccaneer", "jubilee"])
def test_flat_columns_are_followed_over_skipped_moves(game, skip):
    positions = [deal.position for deal in random_deals(game, Random(skip), moves=17)]
    evening = Evening(positions[0])
    for position in positions[skip::skip]:
        assert evening.show(position).matches
        assert evening.position == position


@pytest.mark.parametrize("skip", [1, 2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_stacks_are_worked_out_or_asked_about_and_never_guessed(seed, skip):
    positions = [deal.position for deal in random_deals("buccaneer", Random(seed), moves=10)]
    evening = Evening(positions[0], stacked=True)
    for position in positions[skip::skip]:
        before, verdict = evening.position, evening.show(position)
        if not verdict.matches:
            assert skip > 1
            assert evening.position == before
            labels = [choice.label for question in verdict.questions for choice in question.choices]
            assert len(set(labels)) == len(labels)
            return
        known = evening.position.contents
        assert known.keys() == position.contents.keys()
        assert all(entry in ("?", position.contents[at]) for at, entry in known.items())


@pytest.mark.parametrize("skip", [1, 3])
def test_a_square_is_followed_from_any_side(skip):
    squares = [replace(square, drawn=None) for square in random_squares(Random(4))]
    evening = Evening(squares[0])
    evening.show(squares[1])
    for square in squares[2::skip]:
        tiles = [replace(t, at=tuple((c, -r) for r, c in t.at)) for t in square.tiles]
        turned = Square.from_cells({(c, -r): v for (r, c), v in square.cells.items()}, tiles)
        assert evening.show(turned).kind == "moved"
        assert (evening.position.grid, evening.seat.moves) == (square.grid, len(square.tiles))


@pytest.mark.parametrize("pace", [CAMERA, PHOTOS])
def test_a_speck_raises_a_doubt_and_invents_no_move(pace):
    evening = Evening(DEAL, stacked=True, pace=pace)
    evening.show(MOVED.with_entry((2, 3), "1-5"))
    assert evening.position == MOVED
    assert [(doubt.at, doubt.candidates) for doubt in evening.seat.doubts] == [((2, 3), ("1-5",))]
    evening.show(MOVED)
    assert (evening.position, evening.seat.doubts) == (MOVED, ())


def test_a_second_view_that_agrees_with_the_first_mends_the_record():
    evening, true = Evening(DEAL), MOVED.with_entry((2, 3), "1-5")
    evening.show(true)
    evening.show(true)
    assert (evening.position, evening.seat.doubts, evening.seat.moves) == (true, (), 1)


def test_a_wrong_guess_is_mended_by_the_move_that_gives_it_away():
    evening = Evening(DEAL)
    evening.show(MOVED.with_entry((5, 2), "0-2"), Doubt("", (5, 2), ("1-2",)))
    assert evening.position.columns[5][-1] == "0-2"
    true = GAMES["buccaneer"].apply(MOVED, Move(5, 6)).with_entry((5, 1), "6-6")
    evening.show(true)
    assert (evening.position, evening.seat.moves) == (true, 2)


def test_a_tapped_slip_is_doubted_and_then_mended():
    evening = Evening(Square(((0,),), ()))
    evening.act(type="cell", at=[0, 0], value=3, die=True)
    evening.show(square_of(5, ((1, 2), (0, 1), (0, 2))))
    assert evening.position.grid == ((3, 1, 2),)
    assert [doubt.candidates for doubt in evening.seat.doubts] == [(5,)]
    evening.show(ROW)
    assert (evening.position.grid, evening.seat.doubts) == (ROW.grid, ())


def test_a_correction_holds_against_the_same_misreading_and_touches_nothing_else():
    evening = Evening(DEAL)
    evening.act(type="entry", at=[2, 3], entry="1-5")
    corrected = evening.position
    for _ in range(3):
        assert evening.show(DEAL).kind == "unchanged"
    assert (evening.position, evening.seat.doubts) == (corrected, ())


def test_an_illegal_move_is_offered_with_its_reason_and_not_recorded():
    evening, wrong = (
        Evening(DEAL),
        GAMES["buccaneer"].apply(DEAL, Move(0, 1)).with_entry((0, 2), "0-6"),
    )
    verdict = evening.show(wrong)
    assert (verdict.kind, evening.position, evening.seat.offer.seat.position) == (
        "illegal",
        DEAL,
        wrong,
    )
    assert "shares no number" in verdict.message
    evening.show(DEAL)
    assert evening.seat.offer is None


def test_a_tile_that_is_turned_round_in_patience_is_called_out():
    deal = GAMES["patience"].deal(Random(3)).position
    place, entry = next((at, e) for at, e in deal.contents.items() if e != e[::-1])
    assert "turned round" in Evening(deal).show(deal.with_entry(place, entry[::-1])).message


def test_a_move_that_is_lifted_on_the_table_is_taken_back():
    evening = Evening(DEAL)
    evening.show(MOVED)
    assert evening.show(DEAL).kind == "taken-back"
    assert (evening.position, evening.seat.moves) == (DEAL, 0)


@pytest.mark.parametrize(
    ("before", "after"), [(DEAL, MOVED), (square_of(5, ((1, 2), (0, 1), (0, 2))), ROW)]
)
def test_a_move_that_is_taken_back_on_the_page_is_not_recorded_again(before, after):
    evening = Evening(before)
    evening.show(after)
    evening.act(type="take-back")
    assert "The page has undone this" in evening.show(after).message
    assert evening.position.contents == before.contents
    evening.show(before)
    assert evening.show(after).kind == "moved"


def test_stacks_that_are_taken_as_they_are_keep_the_buried_tiles_that_are_known():
    evening = Evening(DEAL, stacked=True)
    evening.show(MOVED)
    far = MOVED
    for k, entry in enumerate(("0-0", "0-1", "0-2", "0-3")):
        far = far.with_entry((k, 3), entry)
    evening.show(far)
    assert evening.position == MOVED
    evening.act(type="adopt")
    assert evening.position.columns[4] == ("#", "#", "#", "3-4", "2-4")
    assert [pile[-1] for pile in evening.position.columns] == [pile[-1] for pile in far.columns]


def test_a_good_retake_takes_the_place_of_a_bad_first_reading():
    bad = DEAL
    for k, entry in enumerate(("5-6", "5-6", "0-4", "0-3")):
        bad = bad.with_entry((k, 3), entry)
    evening = Evening(bad)
    evening.show(DEAL)
    assert (evening.position, evening.seat.offer, evening.seat.moves) == (DEAL, None, 0)


def test_three_moves_onto_one_stack_are_worked_out_or_asked_about():
    deal = columns(
        "buccaneer",
        "|".join(f"# # # {top}" for top in ("1-3", "3-5", "3-4", "3-6", "2-2", "4-4", "6-6")),
    )
    after = deal.with_pile(0, (*deal.columns[0], "3-5", "3-4", "3-6"))
    for k, top in enumerate(("1-1", "0-0", "0-1"), 1):
        after = after.with_pile(k, ("#", "#", top))
    verdict = Evening(deal, stacked=True).show(after)
    assert verdict.kind == "asked"
    assert after in [choice.position for choice in verdict.questions[0].choices]
