from companion.following.verdict import Verdict
from companion.reading.results import Choice, Question
from tests.table.positions import columns, square

FIRST, SECOND = "1-2 0,1 0,2", "5-6 -1,0 -2,0"


def test_a_followed_square_gets_a_step_for_each_draw_and_lay(start, table):
    game = start("domingo")
    for seen in (square(3), square(3, drawn=(1, 2)), square(3, FIRST), square(3, SECOND, FIRST)):
        game.film(seen)
    events = [step.event for step in table.steps(game.game)[2:]]
    assert events == ["Drew the 1-2.", "Laid the 1-2.", "Laid the 6-5."]
    assert game.seat.moves == 2


def test_a_tile_that_goes_back_is_a_take_back(start):
    dealt = columns("patience", "1-3 | 1 3-5 | 2 5-2 | 3 2-6 | 4 0-0 | 5 4-4 | 6 6-1")
    moved = columns("patience", "1-3 3-5 | 4-0 | 2 5-2 | 3 2-6 | 4 0-0 | 5 4-4 | 6 6-1")
    game = start(dealt)
    game.film(moved)
    assert game.game.step.event == "Moved the 3-5 from column 2 to column 1."
    game.film(dealt)
    assert (game.position, game.seat.moves) == (dealt, 0)
    assert game.news.startswith("Took back")


def test_news_and_questions_reach_the_phones_without_a_step(start):
    game = start(square(3))
    version = game.game.version
    question = Question("which", "Which?", (Choice("3", square(3)), Choice("5", square(5))))
    game.take(lambda _: Verdict("asked", "Not so.", questions=(question,)))
    assert (game.game.length, game.game.version) == (1, version + 1)
    assert (game.news, game.seat.questions) == ("Not so.", (question,))


def test_the_callers_drawn_tile_is_called_for_all(start):
    game = start("domingo", ["Ann", "Ben"], mode="same-tile")
    game.film(square(3))
    game.film(square(3, drawn=(1, 2)))
    assert [seat.position.drawn.tile for seat in game.game.state.seats] == [(1, 2), (1, 2)]
