"""JSON from outside, checked by pydantic, and the types that actions and saved games share."""

import json
import unicodedata
from collections.abc import Callable, Collection
from functools import cache
from typing import Annotated, Any, NoReturn, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from companion.rules import CompanionError, say
from companion.table.state import MAX_NAME, MAX_PLAYERS

T = TypeVar("T")

MAX_NESTING = 24
REACH = 200
"""No table place is further from the first than this many cells."""


class Form(BaseModel):
    """A JSON object in which a key that is null counts as left out."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


def whole(low: int, high: int) -> Any:
    return Field(strict=True, ge=low, le=high)


def text(longest: int) -> StringConstraints:
    """Text that SQLite can store. pydantic refuses half of a surrogate pair by itself."""
    return StringConstraints(strict=True, max_length=longest, pattern=r"^[^\x00]*$")


def one_of(allowed: Collection[str]) -> AfterValidator:
    def check(value: str) -> str:
        if value not in allowed:
            raise ValueError(value)
        return value

    return AfterValidator(check)


def _as_name(typed: str) -> str:
    """A player's name as typed, less stray spaces and control characters."""
    spaced = " ".join(unicodedata.normalize("NFC", typed).split())
    name = "".join(letter for letter in spaced if unicodedata.category(letter) != "Cc").strip()
    if not 0 < len(name) <= MAX_NAME:
        message = say("A name needs 1 to {limit} characters.", limit=MAX_NAME)
        raise CompanionError("bad-request", message)
    return name


Pips = Annotated[int, whole(0, 6)]
TileForm = tuple[Pips, Pips]
_Axis = Annotated[int, whole(-5 * REACH, 5 * REACH)]
PlaceForm = tuple[_Axis, _Axis]
SeatNumber = Annotated[int, whole(0, MAX_PLAYERS - 1)]
Flag = Annotated[bool, Field(strict=True)]
Name = Annotated[str, text(1000), AfterValidator(_as_name)]
GameId = Annotated[str, Field(pattern="^[0-9a-z]{1,32}$")]
Request = Annotated[str, text(100)]

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def refuse(key: str) -> NoReturn:
    message = say("“{key}” is missing, or has a value that it cannot have.", key=key[:40])
    raise CompanionError("bad-request", message)


def refuse_by(error: ValidationError, key: str = "JSON") -> NoReturn:
    """Refuse by the name of the innermost key that pydantic found at fault."""
    keys = [each for each in error.errors()[0]["loc"] if isinstance(each, str) and each.islower()]
    refuse(next((each for each in reversed(keys) if each.isidentifier()), key))


def checked(form: type[T], data: object, key: str = "JSON") -> T:
    """The data as this type, or else a refusal that names the key at fault.

    >>> checked(TileForm, [1, 2])
    (1, 2)
    """
    try:
        found: T = _adapter(form).validate_python(data)
    except ValidationError as error:
        refuse_by(error, key)
    return found


def parse_json(data: bytes | str) -> Any:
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
    return value
