"""Options that several commands take."""

from pathlib import Path

import click

from companion.rules import GAMES, MAX_SETS, OPTIONS, CompanionError, Rules, checked_rules

ABOUT_INPUTS = """INPUT is a photo, or a text or JSON file with a position.
- reads one JSON position a line from standard input."""

inputs_argument = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object a line, and nothing else."
)
game_option = click.option(
    "--game",
    type=click.Choice(GAMES, case_sensitive=False),
    help="Left out, it is told from the input.",
)
rule_option = click.option(
    "--rule",
    "rules",
    metavar="NAME",
    multiple=True,
    type=click.Choice([option.name for option in OPTIONS], case_sensitive=False),
    callback=lambda _context, _option, names: frozenset(names),
    help=f"Switch on an option; repeatable: {', '.join(option.name for option in OPTIONS)}.",
)
sets_option = click.option(
    "--sets",
    metavar="N",
    type=click.IntRange(1, MAX_SETS),
    help="How many sets a Domingo square's tiles come from, as in a draft.",
)
overlay_option = click.option(
    "--overlay",
    metavar="OUT",
    type=click.Path(path_type=Path),
    help="Draw the answer on the photo: a .jpg, .png or .webp file, or a folder for several.",
)


def check_rules(rules: Rules, game: str | None) -> None:
    """An option of another game is a wrong call, not a failed input."""
    try:
        checked_rules(rules, game)
    except CompanionError as error:
        raise click.BadParameter(error.message, param_hint="--rule") from error
