"""Sentences in a saved game. Each keeps its template, to be shown in another language later."""

import re
from numbers import Integral, Real
from typing import Annotated, Any

from pydantic import PlainValidator

from companion.rules import Message
from companion.table.forms import Form, checked, text

_LONGEST_TEMPLATE = 2000
_LONGEST_SENTENCE = 20_000
"""Characters, with room for a message that joins one sentence for every place on the table."""
_PLACEHOLDER = re.compile(r"\{([a-z_][a-z_0-9]*)(?::\+?\.?\d?[dfg%])?\}")
_Sentence: Any = Annotated[str, text(_LONGEST_SENTENCE)]


class _Said(Form):
    say: Annotated[str, text(_LONGEST_TEMPLATE)]
    values: dict[str, Any] = {}  # noqa: RUF012


def write_words(words: object) -> Any:
    if isinstance(words, Message):
        values = {name: write_words(value) for name, value in words.values.items()}
        return {"say": words.template, "values": values}
    if isinstance(words, Real) and not isinstance(words, bool):
        return int(words) if isinstance(words, Integral) else float(words)
    return str(words)


def _read(data: object) -> str:
    if not isinstance(data, dict):
        return str(checked(_Sentence, data, "values"))
    said = checked(_Said, data)
    if set("{}") & set(_PLACEHOLDER.sub("", said.say)):
        raise ValueError("a template may only name its values")
    given = {name: said.values.get(name) for name in _PLACEHOLDER.findall(said.say)}
    try:
        message = Message(
            said.say, {n: v if type(v) in (int, float) else _read(v) for n, v in given.items()}
        )
    except OverflowError as error:
        raise ValueError(error) from error
    if len(message) > _LONGEST_SENTENCE:
        raise ValueError("too long")
    return message


Words = Annotated[str, PlainValidator(_read)]


def read_words(data: object) -> str:
    return checked(Words, data, "say")
