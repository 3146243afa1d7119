"""`companion follow`."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from companion.cli import options
from companion.rules import GAMES, CompanionError, Rules, say

SIDES = ("bottom", "top", "left", "right")


@click.command()
@click.argument("source")
@click.option("--game", required=True, type=click.Choice(GAMES, case_sensitive=False))
@options.rule_option
@options.sets_option
@click.option(
    "--from",
    "start",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Join a game mid-way, from a typed or JSON position.",
)
@click.option(
    "--side",
    type=click.Choice(SIDES, case_sensitive=False),
    help="Where the player sits in the picture. Left out, it is as calibrated, or worked out.",
)
@click.option("--calibration", metavar="NAME", help="Use this saved camera's view and lens.")
@click.option(
    "--hints/--no-hints",
    default=None,
    help="Give a hint after each move. Left out, only a drawn Domingo tile gets one.",
)
@options.json_option
def follow(
    source: str,
    game: str,
    rules: Rules,
    sets: int | None,
    start: Path | None,
    side: str | None,
    calibration: str | None,
    hints: bool | None,
    as_json: bool,
) -> None:
    """Follow a game, move by move.

    SOURCE is a camera's number (0 is the first), a video, or a folder with a picture of each
    position. Ctrl+C stops it.
    """
    from dataclasses import replace

    from companion import api, following
    from companion.cli.commentary import Commentary
    from companion.live.calibration import side_named
    from companion.live.saved import CalibrationFile
    from companion.live.sources import Source
    from companion.live.watcher import Watcher
    from companion.table.unsaved import UnsavedGame

    options.check_rules(rules, game)
    if hints is None:
        hints = GAMES[game].layouts[0] == "square" and not as_json
    frames = Source(source)
    followed = UnsavedGame(game, rules, sets or 1)
    commentary = Commentary(frames, followed, rules, hints=hints, as_json=as_json)
    try:
        saved = CalibrationFile().load()
        if calibration is not None and calibration not in saved.cameras:
            message = say("No camera is saved as “{name}”.", name=calibration)
            raise CompanionError("not-found", message)
        chosen = saved.camera(calibration or frames.calibration_name or "")
        if side:
            chosen = replace(chosen, view=replace(chosen.view, side=side_named(side)))
        if start:
            followed.join(api.read(start, game, rules=rules, sets=sets).position)
        follower = following.Follower(GAMES[game], chosen.side, saved.known_set())
        with suppress(KeyboardInterrupt):
            commentary.run(Watcher(follower, chosen))
    except CompanionError as error:
        commentary.fail(source, error)
    sys.exit(int(commentary.failed))
