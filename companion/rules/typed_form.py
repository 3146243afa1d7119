"""Typed positions and spreadsheets' CSV, turned into the JSON form."""

import re
from typing import Any, NoReturn

from companion.rules.errors import CompanionError
from companion.rules.games import GAMES, SOLITAIRES
from companion.rules.json_form import quoted, refuse
from companion.rules.messages import say
from companion.rules.typed_rows import Line, may_be_row, rows_and_notes, used_span

MAX_LINES = 2000
"""The most lines that a typed position may have, and the most letters in one."""

_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("‐‑‒–—―−─", "-")
    | dict.fromkeys("\"'“”‘’`", " ")
    | {"。": ".", "·": "・", "、": ",", "♯": "#"}
)
_JAPANESE_KEYWORDS = {"ゲーム": "game", "引いた牌": "drawn", "牌": "tile", "セット数": "sets"}
_KEYWORD = re.compile(
    rf"\W*(game|tile|drawn|sets|{'|'.join(_JAPANESE_KEYWORDS)})\b[\s:=,;|]*(.*)", re.IGNORECASE
)
_KEYWORD_SLIP = re.compile(r"\D+[:\s]\d[-/・]\d(\s+(as|r\d).*)?[\s,;|]*", re.IGNORECASE)
_TILE = re.compile(r"(?<![\d/-])\d[-/]\d(?![\d/-])|#(?![A-Z])")
_TILE_AS_DATE = re.compile(
    r"0?[1-6][- ](?:jan|feb|mar|apr|may|jun)\b|[1-6]月[1-6]日|\b(?:jan|feb|mar|apr|may|jun)-0\d",
    re.I,
)
_EMPTY = ("", ".", "・", "-", "_")


def typed_to_json(text: str, game: str | None) -> dict[str, Any]:
    data: dict[str, Any] = {}
    lines = [line.rstrip(" ") for line in text.splitlines()]
    if len(lines) > MAX_LINES or max(map(len, lines)) > MAX_LINES:
        message = say(
            "This is too long for a position: over {limit} lines, or letters in a line.",
            limit=MAX_LINES,
        )
        raise CompanionError("too-large", message)
    typed = [Line(number, _plain(raw)) for number, raw in enumerate(lines, 1)]
    rows, notes, across = rows_and_notes(
        [line for line in typed if not _take_keyword(line, data) and not _is_ruler(line)]
    )
    if not rows:
        raise CompanionError("unreadable", say("This is neither a picture nor a typed position."))
    has_tiles = any(_TILE.search(row.text) for row in rows)
    if data.get("game", game) in SOLITAIRES and len(rows) == 7:
        has_tiles = True
    for line in notes + rows if has_tiles else []:
        if _TILE_AS_DATE.match("".join(line.words[-1:])) and (len(rows) != 7 or line in rows):
            message = say(
                "Line {line} has a date where a tile should be. "
                "Format the spreadsheet's cells as text, and type the tiles again.",
                line=line.number,
            )
            refuse(message)
    for note in notes:
        if rows[0].number < note.number < rows[-1].number:
            note.refuse()
    if not has_tiles:
        grid = _grid(rows, notes)
        named = {"game": "domingo"} if data.get("game", game) in SOLITAIRES else {}
        return data | {"grid": [*map(list, zip(*grid, strict=True))] if across else grid} | named
    if game is None:
        data.setdefault("game", _game_named(" ".join(note.text for note in notes), SOLITAIRES))
    return data | {"columns": [_column(row) for row in rows]}


def _plain(raw: str) -> str:
    """A Japanese keyboard gives the long vowel mark for a hyphen. In a word it follows a kana."""
    return re.sub(r"(?<![ぁ-ヶ])ー", "-", raw).translate(_LOOK_ALIKES).rstrip(" ")


def _is_ruler(line: Line) -> bool:
    """A line of lone dashes is no ruler, but a row of empty cells."""
    is_empty_row = set(line.words) in ({"-"}, {"_"})
    return not is_empty_row and not re.search(r"[^][()\s,;|:=+*~_-]", line.text)


def _game_named(text: str, games: tuple[str, ...] = tuple(GAMES)) -> str | None:
    found = [g for g in games if any(word in text.lower() for word in (g, *GAMES[g].aliases))]
    return found[0] if len(found) == 1 else None


def _refuse_keyword(line: Line) -> NoReturn:
    refuse(
        say(
            "Line {line} is not understood. Write it like “drawn: 2-5”, "
            "“drawn: 0-6 as 1-6”, “tile: 0-5 r1c2 r1c3” or “sets: 2”.",
            line=line.number,
        )
    )


def _take_keyword(line: Line, data: dict[str, Any]) -> bool:
    """Put a line such as "drawn: 0-6 as 1-6" into `data`, if it is one."""
    keyword = _KEYWORD.fullmatch(" ".join(line.text.split()))
    if keyword is None:
        return False
    key, rest = keyword[1].lower(), keyword[2].lower().rstrip(" ,;|")
    key = _JAPANESE_KEYWORDS.get(key, key)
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
    elif numbers or (":" in line.text and rest not in ("", "-", "none", "なし")):
        _refuse_keyword(line)
    else:
        return False
    if data.setdefault(key, value) != value:
        refuse(say("“{key}” is given twice. Keep one.", key=key))
    return True


def _grid(rows: list[Line], notes: list[Line]) -> list[list[int | None]]:
    span = used_span(rows)
    grid = [[_cell(field, row) for field in row.fields[span]] for row in rows]
    for row, cells in zip(rows, grid, strict=True):
        if len(cells) != len(grid[0]):
            message = say(
                "Line {line} has {count} cells, but line {top} has {first}. "
                "Give every cell: an empty one is “.”.",
                line=row.number,
                count=len(cells),
                top=rows[0].number,
                first=len(grid[0]),
            )
            refuse(message)
    for note in notes:
        if _KEYWORD_SLIP.fullmatch(note.text):
            _refuse_keyword(note)
        if may_be_row(note, len(grid[0])):
            note.refuse()
    return grid


def _cell(field: str, row: Line) -> int | None:
    if field in _EMPTY:
        return None
    if digit := re.fullmatch(r"\+?([0-6])(\.0+)?([eE]\+?0+)?", field):
        return int(digit[1])
    refuse(
        say(
            "Line {line} has “{found}”, but a cell is a number from 0 to 6, or “.” if empty.",
            line=row.number,
            found=quoted(field),
        )
    )


def _column(row: Line) -> list[str]:
    """A Japanese keyboard gives the middle dot for a slash."""
    text = re.sub(r"(?<=\d) ?[-/・] ?(?=\d)", "-", row.text)
    words = Line(row.number, re.sub(r"([#?])", r" \1 ", text)).words
    entries = ["-".join(w) if re.fullmatch(r"\d\d", w) else w for w in words if w not in _EMPTY]
    for entry in entries:
        if not re.fullmatch(r"[#?]|[0-6]-[0-6]", entry):
            message = say(
                "Line {line} has “{found}”. Write a tile like 3-4, with numbers from "
                "0 to 6, # for a face-down one, or ? for one that is not known.",
                line=row.number,
                found=quoted(entry),
            )
            refuse(message)
    return entries
