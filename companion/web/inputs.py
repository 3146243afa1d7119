"""A request's JSON body and query, checked."""

from typing import Annotated, Any, TypeVar

from flask import request

from companion.rules import MAX_SETS, Rules, checked_rules
from companion.table.forms import Request, checked, parse_json, whole

T = TypeVar("T")

MAX_ACTION_BYTES = 64_000


def body(form: type[T], limit: int = MAX_ACTION_BYTES) -> T:
    request.max_content_length = limit
    return checked(form, parse_json(request.get_data()))


def query(name: str, form: Any, default: object = None) -> Any:
    return checked(form, request.args.get(name, default), name)


def query_number(name: str, low: int, high: int, default: int | None = None) -> int:
    text = request.args.get(name, str(default))
    is_number = text.isascii() and text.isdigit() and len(text) < 11
    form: Any = Annotated[int, whole(low, high)]
    return int(checked(form, int(text) if is_number else None, name))


def query_rules(game: str | None) -> Rules:
    return checked_rules(request.args.getlist("rule"), game)


def query_sets() -> int | None:
    return query_number("sets", 1, MAX_SETS) if "sets" in request.args else None


def query_request() -> str:
    return str(query("request", Request, ""))
