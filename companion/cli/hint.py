"""`companion hint`."""

import re
import unicodedata
from functools import partial
from pathlib import Path

import click

from companion import api
from companion.cli import options
from companion.cli.batch import answer_each
from companion.cli.known_set import with_known_set
from companion.rules import Rules, Square, Tile


def _tile(text: str) -> Tile:
    found = re.fullmatch(r"([0-6])\D?([0-6])", unicodedata.normalize("NFKC", text).strip())
    if not found:
        raise ValueError("Write a tile like 3-5, with numbers from 0 to 6.")
    return int(found[1]), int(found[2])


def _seconds(text: str) -> float:
    if not (seconds := float(text)) >= 0:  # a FloatRange lets nan through
        raise ValueError("Give 0 seconds or more.")
    return seconds


@click.command(epilog=options.ABOUT_INPUTS)
@options.inputs_argument
@options.game_option
@click.option(
    "--think",
    metavar="SECONDS",
    type=_seconds,
    default=api.THINK,
    show_default=True,
    help="How long to search for each hint.",
)
@click.option("--drawn", metavar="TILE", type=_tile, help="Domingo: the tile to lay, such as 3-5.")
@click.option(
    "--roll",
    "rolls",
    metavar="N",
    multiple=True,
    type=click.IntRange(1, 6),
    help="Domingo: the die for the drawn tile's blank; twice for the 0-0.",
)
@options.rule_option
@options.sets_option
@options.overlay_option
@options.json_option
def hint(
    inputs: tuple[str, ...],
    game: str | None,
    think: float,
    drawn: Tile | None,
    rolls: tuple[int, ...],
    rules: Rules,
    sets: int | None,
    overlay: Path | None,
    as_json: bool,
) -> None:
    """Say what to play next, why, and what to expect."""
    if (drawn or rolls) and game not in (None, Square.game):
        raise click.UsageError("--drawn and --roll are for Domingo alone.")
    options.check_rules(rules, game)
    opener = partial(api.photo_or_position, game=game, rules=rules)
    answer = partial(
        api.hint, game=game, rules=rules, sets=sets, think=think, drawn=drawn, rolls=rolls
    )
    answer_each(inputs, opener, with_known_set(answer), as_json, overlay)
