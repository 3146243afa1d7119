"""A request's JSON body and query, checked."""

from flask import request

from companion.rules import MAX_SETS, Rules, checked_rules
from companion.table.fields import Field, parse_json

MAX_ACTION_BYTES = 64_000


def body(limit: int = MAX_ACTION_BYTES) -> Field:
    request.max_content_length = limit
    return parse_json(request.get_data())


def query(name: str) -> Field:
    """A short run of digits counts as a number."""
    text = request.args.get(name)
    is_number = text is not None and text.isascii() and text.isdigit() and len(text) < 10
    return Field(int(text or 0) if is_number else text, name)


def query_rules(game: str | None) -> Rules:
    return checked_rules(request.args.getlist("rule"), game)


def query_sets() -> int | None:
    return query("sets").whole(1, MAX_SETS) if query("sets") else None


def query_request() -> str:
    return Field(request.args.get("request", ""), "request").text(100)
