import json
from string import Formatter

import numpy as np
import pytest

from companion.following.verdict import Verdict
from companion.reading.results import Choice, Question
from companion.rules.messages import Message, joined, say
from companion.table import stored_words
from companion.table.forms import parse_json
from companion.web.catalogue import sentences
from tests.table.positions import square


def saved_and_read(message):
    return stored_words.read_words(parse_json(json.dumps(stored_words.write_words(message))))


@pytest.mark.parametrize("number", [3, np.int64(3)])
def test_every_message_in_the_source_can_be_saved_alone_and_joined(number):
    templates = {text for text, file in sentences() if file.endswith(".py")}
    assert len(templates) > 100
    for template in templates:
        names = [name for _, name, _, _ in Formatter().parse(template) if name]
        message = Message(template, dict.fromkeys(names, number))
        again = saved_and_read(joined([message] * 30))
        assert again == " ".join([message] * 30)
        assert again.values["part29"].template == template


@pytest.mark.parametrize("value", [True, None, (1, 2), np.float32(0.5), "{part0}", ""])
def test_a_value_of_any_kind_reads_as_it_did(value):
    message = say("Undone: {event}", event=value)
    assert saved_and_read(message) == message


def test_a_question_made_of_several_sentences_is_saved(start, table):
    game = start(square(3))
    words = joined([say("The game began."), say("A move was taken back.")])
    question = Question("which-move", words, (Choice(words, square(4)),))
    game.take(lambda _: Verdict("asked", words, questions=(question,)))
    assert table.game(game.game.id).state.seats[0].questions == (question,)
