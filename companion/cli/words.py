"""Answers as lines of text for a person."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from companion.api import Answer, Scored
from companion.reading.results import Pieces, Place, Reading
from companion.rules import (
    Columns,
    Layout,
    Placement,
    Position,
    Row,
    Square,
    as_square,
    game_of,
    tile_name,
)

if TYPE_CHECKING:
    from companion.advice import ColumnsHint, SquareHint


def answer_lines(answer: Answer) -> list[str]:
    """Paragraphs, with an empty line between them."""
    if isinstance(answer, Pieces):
        paragraphs = [_pieces(answer), _listed("For a better photo:", answer.retake)]
    elif isinstance(answer, Reading):
        paragraphs = [_position(answer), *_remarks(answer)]
    elif isinstance(answer, Scored):
        paragraphs = [_position(answer.reading), _score(answer), *_remarks(answer.reading)]
    else:
        paragraphs = [
            *_WRITERS[answer.reading.position.layout].hint(answer.reading, answer.advice),
            *_remarks(answer.reading),
        ]
    return [line for paragraph in paragraphs if paragraph for line in ["", *paragraph]][1:]


def position_lines(
    position: Position,
    marks: Mapping[Place, str] | None = None,
    to_lay: Mapping[Place, int] | None = None,
) -> list[str]:
    """A grid or columns, with a mark after some places, and a tile `to_lay` in brackets.

    >>> position_lines(Square(((3, 4), (None, 2))), {(0, 1): "?"})
    ['  3  4?', '  .  2']
    """
    return _WRITERS[position.layout].lines(position, marks or {}, to_lay or {})


def _pile_line(title: str, position: Columns | Row, k: int, marks: Mapping[Place, str]) -> str:
    entries = (entry + marks.get((k, n), "") for n, entry in enumerate(position.piles[k]))
    return f"  {title}: {' '.join(entries) or '.'}"


def _columns_lines(position: Columns, marks: Mapping[Place, str], _: object) -> list[str]:
    titles = [*(str(k + 1) for k in range(len(position.columns))), "Reserve"]
    return [_pile_line(titles[k], position, k, marks) for k in range(len(position.piles))]


def _row_lines(position: Row, marks: Mapping[Place, str], _: object) -> list[str]:
    lines = [_pile_line("Row", position, 0, marks), f"  Stock: {position.stock} face down"]
    lines += [_pile_line("Removed", position, 1, marks)] if position.removed else []
    unseen = position.unaccounted
    return [*lines, f"  Removed, but not known: {unseen}"] if unseen > 0 else lines


def _square_lines(
    position: Square, marks: Mapping[Place, str], to_lay: Mapping[Place, int]
) -> list[str]:
    shown = {at: f" {value}{marks.get(at, ' ')}" for at, value in position.cells.items()}
    shown |= {at: click.style(f"[{value}]", bold=True) for at, value in to_lay.items()}
    if not shown:
        return ["  Nothing is laid yet."]
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*shown, strict=True))
    return [
        " " + "".join(shown.get((r, c), f" .{marks.get((r, c), ' ')}") for c in columns).rstrip()
        for r in rows
    ]


def _pieces(pieces: Pieces) -> list[str]:
    def named(kind: str) -> list[str]:
        return sorted(
            "-".join(map(str, sorted(piece.values))) + ("" if piece.sure else "?")
            for piece in pieces.pieces
            if piece.kind == kind
        )

    found = {"Face up": named("tile"), "Dice": named("die")}
    lines = [
        f"{title} ({len(names)}): {' '.join(names)}" for title, names in found.items() if names
    ]
    if pieces.tiles:
        lines.append(f"Pips: {pieces.pips}")
    if pieces.face_down:
        lines.append(f"Face down: {pieces.face_down}")
    if pieces.left_out:
        lines.append(
            f"Left out, but perhaps pieces: {len(pieces.left_out)} (--overlay shows where)"
        )
    doubt = [] if pieces.sure else ["Not all of this is sure: check it against the table."]
    return lines + doubt if pieces.pieces else ["No tiles or dice were found.", *lines]


def _position(reading: Reading, to_lay: Mapping[Place, int] | None = None) -> list[str]:
    position = reading.position
    marks = {at: "!" for problem in reading.problems for at in problem.places}
    marks |= {doubt.at: "?" for doubt in reading.doubts if doubt.at}
    writer = _WRITERS[position.layout]
    heading = writer.heading.format(title=game_of(position).title)
    return [heading, *position_lines(position, marks, to_lay), *writer.beside(position)]


def _drawn_tile(square: Square) -> list[str]:
    if not (drawn := square.drawn):
        return []
    rolled = f", counting {tile_name(drawn.values)}" if drawn.values != drawn.tile else ""
    return [f"Drawn tile: {tile_name(drawn.tile)}{rolled}"]


def _score(scored: Scored) -> list[str]:
    hands = [(each, each.hand) for each in scored.lines if each.hand]
    width = max((len(each.line.title) for each, _ in hands), default=0)
    lines = [
        f"  {each.line.title:{width}}  {' '.join(map(str, each.values))}"
        f"  {hand.title:10}  {hand.points}"
        for each, hand in hands
    ]
    finished = all(all(each.values) for each in scored.lines)
    total = f"Score: {scored.total}" if finished else f"Score so far: {scored.total}"
    return [*lines, click.style(total, bold=True)]


def _square_hint(reading: Reading, advice: SquareHint) -> list[list[str]]:
    square = as_square(reading.position)

    def to_lay(place: Placement | None) -> dict[Place, int]:
        return dict(zip(place, square.drawn.values, strict=True)) if place and square.drawn else {}

    others = (
        [
            f"Or, for {other.expected_score:.1f}: {other.message}",
            *position_lines(square, to_lay=to_lay(other.place)),
        ]
        for other in advice.options[1:]
    )
    expected = f"Expected final score: {advice.expected_score:.1f}"
    return [
        _position(reading, to_lay(advice.place)),
        [click.style(advice.message, bold=True), expected],
        *others,
    ]


def _piles_hint(reading: Reading, advice: ColumnsHint) -> list[list[str]]:
    lines = [f"{number:3}. {step}" for number, step in enumerate(advice.steps, 1)]
    chance = [f"Chance of winning: {_percent(advice.win_chance)}"] if advice.moves else []
    return [
        _position(reading),
        [*lines, click.style(advice.message, bold=True), *chance],
        [f"Or, for {_percent(other.win_chance)}: {other.step}" for other in advice.options[:3]],
    ]


def _percent(chance: float) -> str:
    """Rounding must not make a likely win certain, nor an unlikely one hopeless."""
    return f"{chance if chance in (0, 1) else min(max(chance, 0.01), 0.99):.0%}"


def _remarks(reading: Reading) -> list[list[str]]:
    def with_others(message: str, word: str, others: Iterable[object]) -> str:
        names = ["empty" if other is None else str(other) for other in others]
        return f"{message} ({word} {', '.join(names)})" if names else message

    doubts = (with_others(d.message, "or", d.candidates) for d in reading.doubts)
    questions = (
        with_others(q.message, "taken as:", (choice.label for choice in q.choices[:1]))
        for q in reading.questions
    )
    return [
        _listed("To put right (!):", (problem.message for problem in reading.problems)),
        _listed("Worth a look (?):", doubts),
        _listed("The photo cannot tell:", questions),
        _listed("For a better photo:", reading.retake),
    ]


def _listed(title: str, items: Iterable[str]) -> list[str]:
    lines = [f"  {item}" for item in items]
    return [title, *lines] if lines else []


class _Writer(NamedTuple):
    heading: str
    lines: Callable[..., list[str]]
    beside: Callable[[Any], list[str]]
    hint: Callable[[Reading, Any], list[list[str]]]


_COLUMNS = _Writer("{title}, each column from its base:", _columns_lines, lambda _: [], _piles_hint)
_WRITERS: dict[Layout, _Writer] = {
    "square": _Writer("{title}:", _square_lines, _drawn_tile, _square_hint),
    "columns": _COLUMNS,
    "sideways": _COLUMNS,
    "row": _Writer("{title}, from the left:", _row_lines, lambda _: [], _piles_hint),
}
