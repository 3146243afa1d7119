"""Positions from files as people save them, typed or JSON, and back to text."""

import json
import re
import unicodedata
from collections.abc import Callable
from typing import Any

from companion.rules.errors import CompanionError
from companion.rules.json_form import agreed_game, position_from_json, quoted, refuse
from companion.rules.messages import say
from companion.rules.options import Rules
from companion.rules.positions import Columns, Layout, Position, Row, Square
from companion.rules.tiles import tile_name
from companion.rules.typed_form import typed_to_json

MAX_TEXT_BYTES = 256 * 1024
MAX_NESTING = 20

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp932", "euc_jp", "cp1252"]
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u202a-\u202e\u2060\u00ad\x1a]")
# A Markdown fence or a comment, as come with JSON that was pasted.
_JSON_ASIDE = re.compile(r"^[ \t]*(```|//).*", re.MULTILINE)
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')


def parse_position(
    data: bytes | str, game: str | None = None, rules: Rules = frozenset()
) -> Position:
    """Read a typed or JSON position. Without `game`, it is told from the input if it can be.

    >>> parse_position("Tuesday\\r\\n３４５\\r\\n．２２\\r\\n").grid
    ((3, 4, 5), (None, 2, 2))
    """
    if len(data) > MAX_TEXT_BYTES:
        message = say(
            "This is no picture, and over {limit} KB is too long for a position.",
            limit=MAX_TEXT_BYTES // 1024,
        )
        raise CompanionError("too-large", message)
    text = data if isinstance(data, str) else _decode(data)
    if text is None or _BINARY.search(text):
        raise CompanionError("unreadable", say("This is neither a picture nor a typed position."))
    # NFKC would turn the label ① into a cell.
    text = re.sub(r"(?m)^([ \u3000]*+)([①-⑦])", r"\1(\2)", text)
    text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    if not text.strip():
        raise CompanionError("unreadable", say("This is empty. Give a photo or a position."))
    bare = _JSON_ASIDE.sub("", text)
    is_json = re.match(r"\s*(\{|\[\s*[\[{])", bare)

    def read(game: str | None) -> Position:
        return position_from_json(
            _load_json(bare) if is_json else typed_to_json(text, game), game, rules
        )

    try:
        return read(game)
    except CompanionError as error:
        try:
            other = read(None)
        except CompanionError:
            raise error from None
        # A good position of another game is no slip of typing.
        agreed_game(other.game, game)
        raise


def _decode(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # A position is mostly digits and signs, which the default threshold takes for noise.
    best = from_bytes(data, threshold=1.0, cp_isolation=_ENCODINGS).best()
    return None if best is None else str(best)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            refuse(say("“{key}” is given twice. Keep one.", key=quoted(key)))
        found[key] = value
    return found


def _number(text: str) -> int | float:
    value = float(text)
    return int(value) if value.is_integer() else value


def _load_json(text: str) -> object:
    depth = 0
    for bracket in re.findall(r"[][{}]", _JSON_STRING.sub("", text)):
        depth += 1 if bracket in "[{" else -1
        if depth > MAX_NESTING:
            refuse(
                say("This JSON is nested over {limit} deep. A position needs 5.", limit=MAX_NESTING)
            )
    try:
        data = json.loads(
            text, object_pairs_hook=_without_repeats, parse_int=_number, parse_float=_number
        )
    except json.JSONDecodeError as error:
        refuse(
            say(
                "The JSON is broken at line {line}, character {character}. "
                "Check its brackets, commas and straight quotes, and give one position a file.",
                line=error.lineno,
                character=error.colno,
            )
        )
    if isinstance(data, list) and all(isinstance(row, list) for row in data):
        named = any(isinstance(entry, str) for row in data for entry in row)
        return {"columns" if named else "grid": data}
    return data


def position_text(position: Position) -> str:
    """The position as `parse_position` reads it back.

    >>> print(position_text(Square(((3, 4, 5), (None, 2, 2)))))
    3 4 5
    . 2 2
    """
    return _WRITERS[position.layout](position)


def _columns_text(position: Columns) -> str:
    columns = (" ".join(column) or "." for column in position.columns)
    apart = [] if position.reserve is None else [_pile_text("reserve", position.reserve)]
    return "\n".join([f"game: {position.game}", *columns, *apart])


def _row_text(position: Row) -> str:
    row, removed = _pile_text("row", position.row), _pile_text("removed", position.removed)
    return "\n".join([f"game: {position.game}", row, f"stock: {position.stock}", removed])


def _pile_text(name: str, pile: tuple[str, ...]) -> str:
    return f"{name}: {' '.join(pile) or '.'}"


def _square_text(position: Square) -> str:
    lines = [
        " ".join("." if value is None else str(value) for value in row) for row in position.grid
    ]
    for laid in position.tiles or ():
        cells = " ".join(f"r{row + 1}c{column + 1}" for row, column in laid.at)
        lines.append(f"tile: {tile_name(laid.tile)} {cells}")
    if position.tiles == ():
        lines.append("tile: none")
    if drawn := position.drawn:
        rolled = f" as {tile_name(drawn.values)}" if drawn.values != drawn.tile else ""
        lines.append(f"drawn: {tile_name(drawn.tile)}{rolled}")
    if position.sets != 1:
        lines.append(f"sets: {position.sets}")
    return "\n".join(lines)


_WRITERS: dict[Layout, Callable[[Any], str]] = {
    "square": _square_text,
    "columns": _columns_text,
    "sideways": _columns_text,
    "row": _row_text,
}
