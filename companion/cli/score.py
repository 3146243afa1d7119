"""`companion score`."""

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
@options.rule_option
@options.sets_option
@options.overlay_option
@options.json_option
def score(
    inputs: tuple[str, ...], rules: Rules, sets: int | None, overlay: Path | None, as_json: bool
) -> None:
    """Score a Domingo square, line by line."""
    options.check_rules(rules, "domingo")
    opener = partial(api.photo_or_position, game="domingo", rules=rules)
    answer = with_known_set(partial(api.score, rules=rules, sets=sets))
    answer_each(inputs, opener, answer, as_json, overlay)
