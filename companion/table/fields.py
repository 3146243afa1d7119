"""Checked access to JSON that came from outside."""

import json
import re
import unicodedata
from collections.abc import Collection
from typing import NoReturn

from companion.rules import Cell, CompanionError, Tile, say
from companion.table.state import MAX_NAME

MAX_NESTING = 24
REACH = 200
"""No table place is further from the first than this."""
_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


class Field:
    """A JSON value and the key it came under. Each method gives it as one type, or refuses it.

    >>> Field({"at": [1, 2]})["at"].cell()
    (1, 2)
    """

    def __init__(self, value: object, key: str = "JSON") -> None:
        self.value, self._key = value, key

    def refuse(self) -> NoReturn:
        message = say("“{key}” is missing, or has a value that it cannot have.", key=self._key)
        raise CompanionError("bad-request", message)

    def __getitem__(self, key: str) -> "Field":
        if not isinstance(self.value, dict):
            self.refuse()
        return Field(self.value.get(key), key)

    def __bool__(self) -> bool:
        return self.value is not None

    def otherwise(self, default: object) -> "Field":
        return self if self else Field(default, self._key)

    def whole(self, low: int, high: int) -> int:
        if type(self.value) is not int or not low <= self.value <= high:
            self.refuse()
        return self.value

    def flag(self) -> bool:
        if not isinstance(self.value, bool | None):
            self.refuse()
        return bool(self.value)

    def text(self, longest: int) -> str:
        if not isinstance(self.value, str):
            self.refuse()
        text = unicodedata.normalize("NFC", self.value[: 4 * longest + 1])
        if len(text) > longest or _UNSTORABLE.search(text):
            self.refuse()
        return text

    def one_of(self, allowed: Collection[str]) -> str:
        if not isinstance(self.value, str) or self.value not in allowed:
            self.refuse()
        return self.value

    def items(self, most: int, least: int = 0) -> list["Field"]:
        items = [] if self.value is None else self.value
        if not isinstance(items, list) or not least <= len(items) <= most:
            self.refuse()
        return [Field(item, self._key) for item in items]

    def tile(self) -> Tile:
        first, second = self.items(2, 2)
        return first.whole(0, 6), second.whole(0, 6)

    def cell(self, reach: int = REACH) -> Cell:
        first, second = self.items(2, 2)
        return first.whole(-reach, reach), second.whole(-reach, reach)

    def name(self) -> str:
        """A player's name as typed, less stray spaces and control characters."""
        spaced = " ".join(self.text(1000).split())
        name = "".join(letter for letter in spaced if unicodedata.category(letter) != "Cc").strip()
        if not 0 < len(name) <= MAX_NAME:
            message = say("A name needs 1 to {limit} characters.", limit=MAX_NAME)
            raise CompanionError("bad-request", message)
        return name


def parse_json(data: bytes | str) -> Field:
    """JSON in any Unicode encoding, with or without a byte order mark."""
    too_deep = say("The JSON is nested more than {limit} deep.", limit=MAX_NESTING)
    try:
        value = json.loads(data)
    except RecursionError as error:
        raise CompanionError("bad-request", too_deep) from error
    except json.JSONDecodeError as error:
        message = say(
            "This is not whole JSON: it goes wrong at line {line}, column {column}.",
            line=error.lineno,
            column=error.colno,
        )
        raise CompanionError("bad-request", message) from error
    except ValueError as error:
        raise CompanionError("bad-request", say("This is not JSON in UTF-8.")) from error
    level = [value]
    for _ in range(MAX_NESTING):
        holders = (v.values() if type(v) is dict else v for v in level if type(v) in (dict, list))
        level = [item for holder in holders for item in holder if type(item) in (dict, list)]
    if level:
        raise CompanionError("bad-request", too_deep)
    return Field(value)
