"""Which typed lines are rows, and what each holds once its label is off."""

import re
from itertools import pairwise
from typing import NamedTuple, NoReturn

from companion.rules.json_form import quoted, refuse
from companion.rules.messages import say

SIDE = 5
"""Cells across a full square. One row or column more, counting 1, 2, 3, can only be labels."""

_DELIMITER = re.compile(r"[,;\t|]")
_BRACKETS = re.compile(r"[][()「」【】〔〕=]")
_MARK = re.compile(r"[\d.・#?_/-]+")
_DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}")
_COUNTER = r"(?P<count>\d|[a-h]|[一二三四五六七])"
_WORDED_LABEL = re.compile(
    r"[\s,;|]*(?:(?P<word>row|line|col|column|pile|[rc](?=\d)|行|列|段)\.?\s*(?P<count>\d)(?![\d/-])"
    r"|第?(?P<first>\d)\s*(?:[行列段]目?|:(?!\d\d\s*[ap]m)))"
    r"(?:\s*[:)]|(?<!:)\.(?=\s))?(?: *[,;|\t])?",
    re.I,
)
_BARE_LABEL = re.compile(
    rf"[\s,;|]*(?P<open>[(\[【]?){_COUNTER}(?P<gap> *[,;|\t]|[)\]】]|[.:]\s| *[=>:]+\s| )", re.I
)
_HEADING = re.compile(r"\W*(game|round|day|total|score|no\b|ゲーム|合計|得点)", re.I)
_CELL_WORD = re.compile(
    r"zero|one|two|three|four|five|six|blank|empty|none|null|nan?|n/a|なし", re.I
)


class Line(NamedTuple):
    number: int
    text: str

    @property
    def words(self) -> list[str]:
        return _DELIMITER.sub(" ", _BRACKETS.sub(" ", self.text)).split()

    @property
    def fields(self) -> list[str]:
        """The cells as typed. Between two delimiters, nothing is an empty cell."""
        fields = [field.strip() for field in _DELIMITER.split(_BRACKETS.sub(" ", self.text))]
        words = self.words
        if len(words) == 1 and (len(fields) == 1 or not re.fullmatch(r".|\d\.0+", words[0])):
            return words[0].split("-") if re.fullmatch(r"\d(-\d)+", words[0]) else list(words[0])
        return words if any(" " in field for field in fields) else fields

    def refuse(self) -> NoReturn:
        refuse(
            say(
                "Line {line}, “{found}”, is neither a row of a grid (3 4 . 1 6) "
                "nor a column of tiles (# 3-4).",
                line=self.number,
                found=quoted(" ".join(self.text.split())),
            )
        )


def rows_and_notes(lines: list[Line]) -> tuple[list[Line], list[Line], bool]:
    """The rows without their labels, the other lines, and whether the labels say "column"."""
    rows: list[Line] = []
    notes: list[Line] = []
    counts, across = {}, False
    for line in lines:
        label = _WORDED_LABEL.match(line.text)
        if label and _WORDED_LABEL.match(line.text, label.end()):
            continue  # labels side by side are a header
        if label:
            counts[line.number] = int(label["count"] or label["first"])
            across |= (label["word"] or "").lower().startswith("c")
            rows.append(Line(line.number, line.text[label.end() :]))
        else:
            (notes if _is_note(line) else rows).append(line)
    for (_, before), (number, count) in pairwise(counts.items()):
        if count != before + 1:
            message = say(
                "Line {line} is numbered {count}, after {before}. Give every row, in order.",
                line=number,
                count=count,
                before=before,
            )
            refuse(message)
    if len(rows) > 1 and _is_count(rows[0].words, 2) and rows[0].number not in counts:
        # A header of numbers has no label itself, or is a row more than a square can have.
        labelled = len(counts) == len(rows) - 1 or _has_bare_labels(rows[1:])
        is_extra = len(rows) == SIDE + 1 and len(rows[0].words) >= SIDE
        if is_extra or (labelled and not _has_bare_labels(rows)):
            rows = rows[1:]
    if not counts and _has_bare_labels(rows):
        rows = [Line(row.number, _BARE_LABEL.sub("", row.text, 1)) for row in rows]
    return rows, notes, across


def may_be_row(note: Line, width: int) -> bool:
    """Whether a line of words beside a grid of this width could be one of its rows."""
    words = note.words
    if len(words) == 1:  # typed with no spaces, as "xx.45"
        return len(words[0]) == width and bool(re.fullmatch(r"[\d.-]*(.)(\1|[\d.-])*", words[0]))
    cells = [word for word in words if re.fullmatch(r"[0-6.・_?-]", word)]
    named = [word for word in words if _CELL_WORD.fullmatch(word)]
    if _HEADING.match(note.text) or _is_count(words, 2):
        return False
    if len(cells) >= min(max(width, 2), 3) or re.fullmatch(
        rf"[0-6.]{{{max(width, 3)}}}", words[-1]
    ):
        return True
    is_alike = len(set(words)) < len(words) or max(map(len, words)) == 1
    return len(words) == width and bool(cells or named or is_alike)


def _is_note(line: Line) -> bool:
    """Whether a line is a title, a header or a note. A row with a slip must not pass for one."""
    undated = Line(0, _DATE.sub("date", line.text).lstrip("# "))
    marks = [bool(_MARK.fullmatch(word)) for word in undated.words]
    if _BARE_LABEL.match(line.text) and marks[1:] and all(marks[1:]):
        return False
    mostly_marks = marks[:2] == [True] * 2 or (marks[:1] == [True] and 2 * sum(marks) > len(marks))
    if mostly_marks or marks[-4:] == [True] * 4 or re.match(r"\s*[0-6.]{5}", undated.text):
        return False
    letters = re.findall(r"[^\W\d_]", undated.text)
    return len(letters) > 1 or not "".join(letters).isascii()


def _is_count(words: list[str], least: int) -> bool:
    """Whether these run 1, 2, 3 or 0, 1, 2 or a, b, c."""
    text = "".join(words).lower()
    runs = ("0123456789", "123456789", "abcdefghijklmnopqrstuvwxyz", "一二三四五六七")
    return len(text) == len(words) >= least and any(run.startswith(text) for run in runs)


def _has_bare_labels(rows: list[Line]) -> bool:
    """Whether the rows open with 1, 2, 3 or a, b, c, in a way that cells would not."""
    labels = [label for row in rows if (label := _BARE_LABEL.match(row.text))]
    if len(labels) < len(rows) or not _is_count([label["count"] for label in labels], 1):
        return False
    gaps = {(label["open"], label["gap"].strip(" ") or " ") for label in labels}
    if len({(opening, gap.strip()) for opening, gap in gaps}) > 1:
        return False
    first, rests = labels[0], [label.string[label.end() :].strip() for label in labels]
    if not first["count"].isdigit() or any(re.search(r"#|\d-\d", rest) for rest in rests):
        return True
    if not re.fullmatch(r" *[,;|\t]| ", first["gap"]):  # no cell ends like "1)" or "1."
        return len(rows) > 1 or not first["open"]
    span, between = used_span(rows), min(gaps)[1]
    is_set_off = all(len(r) > 1 and between not in r for r in rests)
    return (len(rows) > 1 and is_set_off) or (len(rows) > 2 and span.stop - span.start > SIDE)


def used_span(rows: list[Line]) -> slice:
    """Spreadsheets pad rows with empty cells, on either side, to the width of the sheet."""
    filled = [k for row in rows for k, field in enumerate(row.fields) if field] or [0]
    return slice(min(filled), max(filled) + 1)
