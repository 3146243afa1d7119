"""The set that the player has taught, for the commands that read photos."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

import click

from companion.rules import CompanionError, Position

if TYPE_CHECKING:
    from companion.api import Answer
    from companion.reading import KnownSet

_OUTDATED = "Your set was learnt with older models. Learn it again: `companion calibrate set`."


def _set_in_use() -> "KnownSet | None":
    """Return the taught set, if any. A photo can be read without it, so damage is only told."""
    from companion.live.saved import CalibrationFile

    try:
        known_set = CalibrationFile().load().known_set()
    except CompanionError as error:
        click.echo(error.message, err=True)
        return None
    if known_set and known_set.adapter is None:
        click.echo(_OUTDATED, err=True)
    return known_set


def with_known_set(answer: "Callable[..., Answer]") -> "Callable[[Any], Answer]":
    """Pass the taught set to `answer` with each photo. Typed positions never load it."""
    known_set = cache(_set_in_use)
    return lambda source: answer(
        source, known_set=None if isinstance(source, Position) else known_set()
    )
