"""`companion see`."""

from pathlib import Path

import click

from companion import api
from companion.cli.batch import answer_each
from companion.cli.options import json_option, overlay_option


@click.command()
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True)
@overlay_option
@json_option
def see(photos: tuple[str, ...], overlay: Path | None, as_json: bool) -> None:
    """List the tiles and dice in each photo, however they lie."""
    from companion.vision.photo import open_photo

    answer_each(photos, open_photo, api.see, as_json, overlay)
