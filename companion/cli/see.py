"""`companion see`."""

from functools import partial
from pathlib import Path

import click

from companion import api
from companion.cli.batch import answer_each
from companion.cli.known_set import with_known_set
from companion.cli.options import json_option, overlay_option


@click.command()
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True)
@click.option(
    "--set",
    "highest",
    type=click.Choice(api.SET_SIZES),
    default=6,
    help="Read a double-nine or double-twelve set.",
)
@overlay_option
@json_option
def see(photos: tuple[str, ...], highest: int, overlay: Path | None, as_json: bool) -> None:
    """List the tiles and dice in each photo, however they lie, and count the pips."""
    from companion.vision.photo import open_photo

    answer = with_known_set(partial(api.see, highest=highest))
    answer_each(photos, open_photo, answer, as_json, overlay)
