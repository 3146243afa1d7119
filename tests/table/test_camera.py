from companion.reading.results import Choice, Question
from companion.table import News
from tests.table.positions import columns, square

FIRST, SECOND = "1-2 0,1 0,2", "5-6 -1,0 -2,0"


def test_a_followed_square_gets_a_step_for_each_draw_and_lay(start, table):
    game = start("domingo").game
    seen = [square(3), square(3, drawn=(1, 2)), square(3, FIRST), square(3, SECOND, FIRST)]
    game = table.follow(game.id, seen)
    events = [step.event for step in table.steps(game)[2:]]
    assert events == ["Drew the 1-2.", "Laid the 1-2.", "Laid the 5-6."]
    assert game.state.seats[0].moves == 2


def test_a_take_back_is_an_undo(start, table):
    dealt = columns("patience", "1-3 | 1 3-5 | 2 5-2 | 3 2-6 | 4 0-0 | 5 4-4 | 6 6-1")
    moved = columns("patience", " | 1 3-5 | 2 5-2 | 3 2-6 | 4 0-0 | 5 4-4 | 6 6-1 1-3")
    game = table.follow(start(dealt).game.id, [moved])
    assert game.step.event == "Moved the 1-3 from column 1 to column 7."
    game = table.take_back(game.id, dealt)
    assert (game.cursor, game.length) == (0, 2)


def test_news_and_questions_reach_the_phones_without_a_step(start, table):
    before = start(square(3)).game
    question = Question("which", "Which?", (Choice("3", square(3)), Choice("5", square(5))))
    table.follow(before.id, [square(3)], news=News(("Not so.",), "warning"), questions=[question])
    game = table.game(before.id)
    assert (game.length, game.version) == (1, before.version + 1)
    assert (game.news.lines, game.state.seats[0].questions) == (("Not so.",), (question,))


def test_the_callers_drawn_tile_is_called_for_all(start, table):
    game = start("domingo", ["Ann", "Ben"], mode="same-tile").game
    game = table.follow(game.id, [square(3), square(3, drawn=(1, 2))])
    assert [seat.position.drawn.tile for seat in game.state.seats] == [(1, 2), (1, 2)]
