"""Typed positions and spreadsheets' CSV, turned into the JSON form."""

import re
from typing import Any, NamedTuple, NoReturn

from companion.rules.errors import CompanionError
from companion.rules.games import SOLITAIRES
from companion.rules.json_form import quoted, refuse
from companion.rules.messages import say

MAX_LINES = 2000
"""And letters in a line."""

_GAME_WORDS = {
    "domingo": "domingo|ドミンゴ",
    "patience": "patience|忍耐",
    "buccaneer": "buccaneer|海賊",
    "jubilee": "jubilee|祝祭",
}
_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("。・·", ".")
    | dict.fromkeys("\"'“”‘’[]()`", " ")
    | {"、": ",", "♯": "#"}
)
_DELIMITER = re.compile(r"[,;\t|]")
_KEYWORD = re.compile(r"\W*(game|tile|drawn|sets)\b[\s:=,;|]*(.*)", re.IGNORECASE)
_LABEL = re.compile(
    r"^\s*(?:(?:row|col|column|r|c|行|列)\s*\d[\s:,;]|\d\s*(?:[行列]目?)?\s*:\s)", re.I
)
_MARK = re.compile(r"[\d.#?_/-]+")
_TILE = re.compile(r"(?<![\d/-])\d[-/]\d(?![\d/-])|#(?![A-Z])")
_DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}")
_TILE_AS_DATE = re.compile(
    r"0?[1-6][- ](?:jan|feb|mar|apr|may|jun)\b|[1-6]月[1-6]日|\b(?:jan|feb|mar|apr|may|jun)-0\d",
    re.I,
)
_EMPTY = ("", ".", "-", "_")


class _Line(NamedTuple):
    number: int
    text: str


def typed_to_json(text: str, game: str | None) -> dict[str, Any]:
    data: dict[str, Any] = {}
    rows: list[_Line] = []
    titles: list[_Line] = []
    lines = [line.rstrip(" ") for line in text.splitlines()]
    if len(lines) > MAX_LINES or max(map(len, lines)) > MAX_LINES:
        message = say(
            "This is too long for a position: over {limit} lines, or letters in a line.",
            limit=MAX_LINES,
        )
        raise CompanionError("too-large", message)
    for number, raw in enumerate(lines, 1):
        # The long vowel mark is what a Japanese keyboard gives for a hyphen.
        plain = re.sub(r"(?<=\d)ー(?=\d)", "-", raw).translate(_LOOK_ALIKES)
        line = _Line(number, plain.rstrip(" "))
        if _take_keyword(line, data) or not re.search(r"[^\s,;|:=+*~_-]", line.text):
            continue
        line = _Line(number, _LABEL.sub("", line.text).replace("=", ""))
        (titles if _is_prose(line.text) else rows).append(line)
    if not rows:
        raise CompanionError("unreadable", say("This is neither a picture nor a typed position."))
    has_tiles = any(_TILE.search(row.text) for row in rows)
    if has_tiles and (dated := [t for t in titles + rows if _TILE_AS_DATE.match(_last(t.text))]):
        _refuse_date(dated[0], len(rows))
    for title in titles:
        if rows[0].number < title.number < rows[-1].number:
            _refuse_line(title)
    if not has_tiles and data.get("game", game) not in SOLITAIRES:
        return data | {"grid": _grid(rows)}
    if not has_tiles and len(rows) != 7:
        return data | {"grid": _grid(rows), "game": "domingo"}
    if game is None:
        data.setdefault("game", _game_named(" ".join(title.text for title in titles), SOLITAIRES))
    return data | {"columns": [_column(row) for row in rows]}


def _words(text: str) -> list[str]:
    return _DELIMITER.sub(" ", text).split()


def _last(text: str) -> str:
    return "".join(_words(text)[-1:])


def _is_prose(text: str) -> bool:
    """Whether a line is a title or a note. A row with a slip in it must not pass for one."""
    undated = _DATE.sub("date", text)
    marks = [bool(_MARK.fullmatch(word)) for word in _words(undated.lstrip("# "))]
    mostly_marks = marks[:2] == [True] * 2 or (marks[:1] == [True] and 2 * sum(marks) > len(marks))
    if mostly_marks or marks[-4:] == [True] * 4 or re.match(r"\s*[0-6.]{5}", undated):
        return False
    letters = re.findall(r"[^\W\d_]", undated)
    return len(letters) > 1 or not "".join(letters).isascii()


def _game_named(text: str, games: tuple[str, ...] = tuple(_GAME_WORDS)) -> str | None:
    found = [game for game in games if re.search(_GAME_WORDS[game], text, re.IGNORECASE)]
    return found[0] if len(found) == 1 else None


def _refuse_line(line: _Line) -> NoReturn:
    refuse(
        say(
            "Line {line}, “{found}”, is neither a row of a grid (3 4 . 1 6) "
            "nor a column of tiles (# 3-4).",
            line=line.number,
            found=quoted(" ".join(line.text.split())),
        )
    )


def _refuse_date(line: _Line, rows: int) -> None:
    if rows != 7 or not _is_prose(line.text):
        refuse(
            say(
                "Line {line} has a date where a tile should be. "
                "Format the spreadsheet's cells as text, and type the tiles again.",
                line=line.number,
            )
        )


def _take_keyword(line: _Line, data: dict[str, Any]) -> bool:
    """Put a line such as "drawn: 0-6 as 1-6" into `data`, if it is one."""
    keyword = _KEYWORD.fullmatch(" ".join(line.text.split()))
    if keyword is None:
        return False
    key, rest = keyword[1].lower(), keyword[2].lower().rstrip(" ,;|")
    numbers = [int(digits) for digits in re.findall(r"\d{1,3}", rest)]
    value: object
    if key == "game":
        if (value := _game_named(rest)) is None:
            return False
    elif key == "tile" and (len(numbers) == 6 or rest == "none"):
        cells = [[n - 1 for n in numbers[k : k + 2]] for k in (2, 4)]
        data.setdefault("tiles", []).extend([{"tile": numbers[:2], "at": cells}] if numbers else [])
        return True
    elif key == "drawn" and len(numbers) in (2, 4):
        value = {"tile": numbers[:2], "values": numbers[-2:]}
    elif key == "sets" and len(numbers) == 1:
        value = numbers[0]
    elif numbers:
        refuse(
            say(
                "Line {line} is not understood. Write it like “drawn: 2-5”, "
                "“drawn: 0-6 as 1-6”, “tile: 0-5 r1c2 r1c3” or “sets: 2”.",
                line=line.number,
            )
        )
    else:
        return False
    if data.setdefault(key, value) != value:
        refuse(say("“{key}” is given twice. Keep one.", key=key))
    return True


def _fields(text: str) -> list[str]:
    """A row's cells as typed. Between two delimiters, nothing is an empty cell."""
    fields = [field.strip() for field in _DELIMITER.split(text)]
    words = _words(text)
    if len(words) == 1 and (len(fields) == 1 or len(words[0]) > 1):
        return words[0].split("-") if re.fullmatch(r"\d(-\d)+", words[0]) else list(words[0])
    return words if any(" " in field for field in fields) else fields


def _cell(field: str) -> int | str | None:
    if field in _EMPTY:
        return None
    digit = re.fullmatch(r"\+?(\d)(\.0+)?([eE]\+?0+)?", field)
    return int(digit[1]) if digit else field


def _grid(rows: list[_Line]) -> list[list[int | str | None]]:
    typed = [_fields(row.text) for row in rows]
    # Spreadsheets pad rows with empty cells, on either side, to the width of the sheet.
    filled = [k for fields in typed for k, field in enumerate(fields) if field] or [0]
    used = slice(min(filled), max(filled) + 1)
    return [[_cell(field) for field in fields[used]] for fields in typed]


def _column(row: _Line) -> list[str]:
    text = re.sub(r"(?<=\d) ?[-/] ?(?=\d)", "-", row.text)
    words = _words(re.sub(r"([#?])", r" \1 ", text))
    entries = [word for word in words if word not in _EMPTY]
    return ["-".join(entry) if re.fullmatch(r"\d\d", entry) else entry for entry in entries]
