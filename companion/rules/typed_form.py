"""Typed positions and spreadsheets' CSV, turned into the JSON form."""

import re
from collections.abc import Collection
from typing import Any, NoReturn

from companion.rules.errors import CompanionError
from companion.rules.games import GAMES, SOLITAIRES, game_named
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
_PILES = {"reserve": "0-5 1-3", "row": "2-6 0-3", "stock": "20", "removed": "0-0"}
_JAPANESE_PILES = {"予備": "reserve", "列": "row", "山札": "stock", "除いた牌": "removed"}
_PILE = re.compile(rf"\W*({'|'.join(_PILES | _JAPANESE_PILES)})(?![^\W\d])[\s:=,;|]*(.*)", re.I)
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
    typed = [line for line in typed if not _take_keyword(line, data) and not _is_ruler(line)]
    if face_up := data.get("game", game) or _face_up_game(typed):
        opening = game_named(face_up).opening().to_json()
        if opening.keys() & _PILES:
            return {"game": face_up} | data | _named_piles(typed, opening)
    rows, notes, across = rows_and_notes(typed)
    if not rows:
        raise CompanionError("unreadable", say("This is neither a picture nor a typed position."))
    has_tiles = any(_TILE.search(row.text) for row in rows)
    if data.get("game", game) in SOLITAIRES and len(rows) == 7:
        has_tiles = True
    _refuse_dates((rows if len(rows) == 7 else notes + rows) if has_tiles else [])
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


def _refuse_dates(lines: list[Line]) -> None:
    for line in lines:
        if _TILE_AS_DATE.match("".join(line.words[-1:])):
            message = say(
                "Line {line} has a date where a tile should be. "
                "Format the spreadsheet's cells as text, and type the tiles again.",
                line=line.number,
            )
            refuse(message)


def _pile_line(line: Line) -> tuple[str, Line] | None:
    """The name and the rest of a line such as "reserve: 0-5 1-3". "Row 1:" is only a label."""
    found = _PILE.fullmatch(line.text)
    if not found:
        return None
    key = _JAPANESE_PILES.get(found[1], found[1].lower())
    is_label = key == "row" and re.match(r"\d(?![\d/・-]| [-/] )", found[2])
    return None if is_label else (key, Line(line.number, found[2]))


def _is_empty(pile: Line) -> bool:
    return " ".join(pile.words).lower() in (*_EMPTY, "none", "empty", "なし")


def _face_up_game(lines: list[Line]) -> str | None:
    """The game that a title names, or else the one that has a pile which is listed by name."""
    if not any(_TILE.search(line.text) for line in lines):
        return None
    if titled := _game_named(" ".join(line.text for line in lines)):
        return titled
    piles = {
        key
        for key, rest in filter(None, map(_pile_line, lines))
        if _TILE.search(rest.text) or (key == "reserve" and _is_empty(rest))
    }
    owners = (name for name, game in GAMES.items() if piles & game.opening().to_json().keys())
    return next(owners, None)


def _named_piles(lines: list[Line], opening: dict[str, Any]) -> dict[str, Any]:
    """Read a game that names some piles. The other lines are its columns, or go on with its row."""
    data: dict[str, Any] = {}
    others = _take_piles(lines, opening.keys(), data)
    rows, notes, _ = rows_and_notes(others)
    if not (rows or data):
        raise CompanionError("unreadable", say("This is neither a picture nor a typed position."))
    _refuse_dates(rows if len(rows) == len(opening.get("columns", ())) else notes + rows)
    lacks_stock = "stock" in opening.keys() - data.keys()
    for note in notes:
        is_after_first = bool(rows) and rows[0].number < note.number
        is_between = is_after_first and note.number < rows[-1].number
        may_be_stock = lacks_stock and is_after_first and re.fullmatch(r"\D+\d\d?\D*", note.text)
        if is_between or may_be_stock or re.search(r"(?<![\d/-])[0-6]-[0-6](?![\d/-])", note.text):
            _refuse_pile(note, opening)
    if "columns" in opening:
        _refuse_rows_as_columns(others)
        return data | {"columns": [_column(row) for row in rows]}
    _refuse_bare_counts(rows)
    return data | {"row": [entry for row in rows for entry in _column(row)]}


def _take_piles(lines: list[Line], keys: Collection[str], data: dict[str, Any]) -> list[Line]:
    """Put the piles that are named into `data`, but for the row, and return the other lines."""
    others, last = [], ""
    for line in lines:
        key, rest = _pile_line(line) or ("", line)
        if key not in keys or key == "row":
            others.append(rest if key == "row" else line)
            if last == "removed" and not key and _TILE.search(line.text):
                _refuse_pile(line, keys)  # it may go on with the removed tiles, or be the row
        elif key in data:
            refuse(say("“{key}” is given twice. Keep one.", key=key))
        elif key == "stock":
            count = re.fullmatch(r"(\d{1,3})(\.0+)? ?(tiles?|left|枚)?", " ".join(rest.words), re.I)
            data[key] = int(count[1]) if count else rest.text
        else:
            _refuse_dates([rest])
            data[key] = [] if _is_empty(rest) else _column(rest)
        last = key or last
    return others


def _refuse_pile(line: Line, keys: Collection[str]) -> NoReturn:
    message = say(
        "Line {line}, “{found}”, is not understood. The lines with a name are like these: {lines}",
        line=line.number,
        found=quoted(" ".join(line.text.split())),
        lines=", ".join(f"“{key}: {typed}”" for key, typed in _PILES.items() if key in keys),
    )
    refuse(message)


def _refuse_rows_as_columns(lines: list[Line]) -> None:
    """Five columns of five would pass just as well if they were typed across."""
    for line in lines:
        if re.match(r"\W*(row\W*\d|第?\d\s*[行段])", line.text, re.I):
            message = say(
                "Line {line} is called a row, but each line is one column, from its top down.",
                line=line.number,
            )
            refuse(message)


def _refuse_bare_counts(rows: list[Line]) -> None:
    """Among tiles that have hyphens, a lone 20 is likelier the stock than the 2-0."""
    for row in rows:
        if re.fullmatch(r"\d\d", " ".join(row.words)) and any(_TILE.search(r.text) for r in rows):
            message = say(
                "Line {line} may be a count or a tile. Write it like “stock: 20”, or like 2-0.",
                line=row.number,
            )
            refuse(message)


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
