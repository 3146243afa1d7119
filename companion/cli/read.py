"""`companion read`."""

from functools import partial
from pathlib import Path

import click

from companion import api
from companion.cli import options
from companion.cli.batch import answer_each
from companion.cli.known_set import with_known_set
from companion.rules import Rules


@click.command(epilog=options.ABOUT_INPUTS)
@options.inputs_argument
@options.game_option
@options.rule_option
@options.sets_option
@options.overlay_option
@options.json_option
def read(
    inputs: tuple[str, ...],
    game: str | None,
    rules: Rules,
    sets: int | None,
    overlay: Path | None,
    as_json: bool,
) -> None:
    """Show a position, and any rule that it breaks."""
    options.check_rules(rules, game)
    opener = partial(api.photo_or_position, game=game, rules=rules)
    answer = partial(api.read, game=game, rules=rules, sets=sets)
    answer_each(inputs, opener, with_known_set(answer), as_json, overlay)
