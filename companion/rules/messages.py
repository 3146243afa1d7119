"""Sentences for players, kept translatable without the rules knowing of any language."""

from collections.abc import Iterable
from typing import Any, Self


class Message(str):
    """An English sentence that remembers its template, so that the page can translate it."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, values: dict[str, object]) -> Self:
        message = super().__new__(cls, template.format(**values))
        message.template, message.values = template, values
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.template, self.values)


def say(template: str, /, **values: object) -> Message:
    """Word a message. The template must be a literal: the catalogue is extracted from the source.

    >>> say("Roll a die for row {row}.", row=2)
    'Roll a die for row 2.'
    """
    return Message(template, values)


def joined(messages: Iterable[str], between: str = " ") -> Message:
    """Several messages as one, each of which can still be translated.

    >>> joined([say("One."), say("Two.")])
    'One. Two.'
    """
    values: dict[str, object] = {f"part{k}": message for k, message in enumerate(messages)}
    return Message(between.join(f"{{{name}}}" for name in values), values)
