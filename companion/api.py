"""`see`, `read`, `score` and `hint`, on a photo or on a position in any of its forms."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from companion import reading as reader
from companion.reading.results import Pieces, Reading
from companion.rules import (
    GAMES,
    MAX_SETS,
    MAX_TEXT_BYTES,
    CompanionError,
    Position,
    Rules,
    ScoredLine,
    Square,
    Tile,
    checked_rules,
    domingo,
    parse_position,
    position_from_json,
    problems,
    say,
    scoring,
)
from companion.vision import formats

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from companion.advice import ColumnsHint, SquareHint
    from companion.reading import KnownSet
    from companion.vision.photo import Photo

    File = str | os.PathLike[str] | bytes
    Picture = File | NDArray[np.uint8] | Photo
    Source = Picture | dict[str, Any] | Position | Reading

THINK = 0.5
SET_SIZES = (6, 9, 12)


@dataclass(frozen=True)
class Scored:
    """A Domingo reading, with its total and all twelve lines."""

    reading: Reading
    total: int
    lines: tuple[ScoredLine, ...]

    def to_json(self) -> dict[str, Any]:
        return self.reading.to_json() | scoring.Score(self.lines).to_json()


@dataclass(frozen=True)
class Hinted:
    """A reading, and what to play there."""

    reading: Reading
    advice: SquareHint | ColumnsHint

    def to_json(self) -> dict[str, Any]:
        return self.reading.to_json() | self.advice.to_json()


Answer = Pieces | Reading | Scored | Hinted


def see(source: Picture, *, highest: int = 6, known_set: KnownSet | None = None) -> Pieces:
    """The tiles, backs and dice in a photo, in any arrangement, and the sum of the tiles' pips.

    `highest` is 9 or 12 for a double-nine or double-twelve set.
    """
    if highest not in SET_SIZES:
        raise ValueError(f"highest must be 6, 9 or 12, not {highest!r}")
    return reader.see(_photo(source), int(highest), known_set)


def read(
    source: Source,
    game: str | None = None,
    *,
    rules: Iterable[str] = (),
    sets: int | None = None,
    known_set: KnownSet | None = None,
) -> Reading:
    r"""The position in a photo, a text or JSON, with its doubts and the rules that it breaks.

    A `str` is a file's path, and `bytes` are a file's content.

    >>> read(b"3 0 5").problems[0].message
    'Roll a die for row 1, column 2.'
    """
    if game is not None and game not in GAMES:
        raise ValueError(f"game must be one of {', '.join(GAMES)}, not {game!r}")
    if sets is not None and not 1 <= sets <= MAX_SETS:
        raise ValueError(f"sets must be from 1 to {MAX_SETS}, not {sets!r}")
    options = _options(rules, game)
    if isinstance(source, str | os.PathLike):
        source = formats.read_file(Path(source))
    if isinstance(source, bytes):
        source = photo_or_position(source, game, options)
    if isinstance(source, Reading):
        position_from_json(source.position.to_json(), game)  # raises if it is of another game
        return source
    if isinstance(source, Position):
        source = source.to_json()  # so that a position built in code is checked as any other is
    if isinstance(source, dict):
        position = position_from_json(source, game, options)
        if sets and isinstance(position, Square):
            position = replace(position, sets=sets)
        return Reading(position, problems(position, options))
    photo = _photo(source)
    return reader.read(photo, game, options, sets or 1, known_set)


def score(
    source: Source,
    *,
    rules: Iterable[str] = (),
    sets: int | None = None,
    known_set: KnownSet | None = None,
) -> Scored:
    """Read a Domingo square, finished or not, and score its lines."""
    options = _options(rules, "domingo")
    reading = read(source, "domingo", rules=options, sets=sets, known_set=known_set)
    assert isinstance(reading.position, Square)
    scored = scoring.score(reading.position, options)
    return Scored(reading, scored.total, scored.lines)


def hint(
    source: Source,
    game: str | None = None,
    *,
    rules: Iterable[str] = (),
    sets: int | None = None,
    think: float = THINK,
    drawn: Tile | None = None,
    rolls: Sequence[int] = (),
    known_set: KnownSet | None = None,
) -> Hinted:
    """Read a position, and find what to play within `think` seconds.

    In Domingo, `drawn` names the tile to be laid, and `rolls` are the dice for its blanks.
    """
    from companion import advice

    if not think >= 0:  # nor nan
        raise ValueError(f"think must be 0 seconds or more, not {think!r}")
    if drawn or rolls:
        game = game or "domingo"
    options = _options(rules, game)
    reading = read(source, game, rules=options, sets=sets, known_set=known_set)
    if drawn or rolls:
        reading = _with_drawn(reading, drawn, rolls, options)
    return Hinted(reading, advice.hint(reading.position, options, think))


def photo_or_position(data: bytes, game: str | None, rules: Rules) -> Photo | Position:
    """Tell a file by its content. A photo's pixels are not decoded yet."""
    large_binary = len(data) > MAX_TEXT_BYTES and 0 in data[:4096]
    if formats.picture_format(data) is None and not large_binary:
        formats.refuse_other_files(data)
        return parse_position(data, game, rules)
    return _photo(data)


def _photo(source: Picture) -> Photo:
    import numpy as np

    from companion.vision.photo import Photo, open_photo

    if isinstance(source, Photo):
        return source
    if isinstance(source, np.ndarray):
        return Photo.from_array(source)
    # Path raises the TypeError for anything else.
    return open_photo(source if isinstance(source, bytes) else Path(source))


def _options(rules: Iterable[str], game: str | None) -> Rules:
    return checked_rules([rules] if isinstance(rules, str) else rules, game)


def _with_drawn(reading: Reading, tile: Tile | None, rolls: Sequence[int], rules: Rules) -> Reading:
    square = reading.position
    if not isinstance(square, Square):
        raise CompanionError("bad-position", say("Only Domingo has a drawn tile."))
    tile = tile or (square.drawn.tile if square.drawn else None)
    if tile is None:
        return reading  # the hint will ask for it
    if len(rolls) > tile.count(0):
        message = say("There are more rolls than the drawn tile has blanks. Leave one out.")
        raise CompanionError("bad-position", message)
    dice = iter(rolls)
    first, second = (half or next(dice, 0) for half in tile)
    told = read(domingo.draw(square, tile, (first, second)), rules=rules)
    return replace(reading, position=told.position, problems=told.problems)
