"""Fit the doubt thresholds on generated renders that were not trained on.

    python -m calibration.doubts

Each threshold is the lowest at which at most one picture in 200 is read wrong and called sure.
If none is high enough, the command fails and changes nothing.
"""

import json
from collections.abc import Callable
from unittest.mock import patch

import click
import numpy as np
from rich.progress import track

from companion.reading import doubts, read, see
from companion.rules import SOLITAIRES, CompanionError
from companion.vision.photo import Photo
from models.scenes.layouts import Die, Tile
from models.scenes.trials import Trial, same_position, trial

CANDIDATES = (0.95, 0.97, 0.98, 0.985, 0.99, 0.995, 0.998)
LOWEST = {"square": 0.98, "columns": 0.98, "pieces": 0.95}
"""What real pictures need, since the nets know the generator better than any real table."""
MOST_SURE_AND_WRONG = 0.005
_FIRST_SEED = 20_000

Judge = Callable[[Trial], tuple[bool, bool]]
"""Whether a picture is read right, and whether that reading is called sure."""


def _position(made: Trial) -> tuple[bool, bool]:
    try:
        reading = read(Photo.from_array(made.picture), made.position.game)
    except CompanionError:
        return False, False
    return same_position(made.position, reading.position), reading.sure


def _pieces(made: Trial) -> tuple[bool, bool]:
    try:
        seen = see(Photo.from_array(made.picture))
    except CompanionError:
        return False, False
    tiles = sorted(sorted(p.values) for p in made.pieces if isinstance(p, Tile) and p.values)
    dice = sorted(p.value for p in made.pieces if isinstance(p, Die))
    return (seen.tiles, seen.dice) == (tiles, dice), seen.sure


def _at(level: float, kind: str, judge: Judge, made: Trial) -> tuple[bool, bool]:
    with patch.dict(doubts.THRESHOLDS, {kind: level}):
        return judge(made)


def fit(kind: str, judge: Judge, trials: list[Trial]) -> float:
    """Return the lowest threshold that meets the target, or raise ClickException."""
    wrong = [made for made in track(trials, f"Reading ({kind})") if not judge(made)[0]]
    misled = wrong
    for level in CANDIDATES[CANDIDATES.index(LOWEST[kind]) :]:
        misled = [made for made in misled if _at(level, kind, judge, made)[1]]
        tally = f"{kind} {level}: {len(wrong)} of {len(trials)} wrong, {len(misled)} of them sure."
        if len(misled) <= MOST_SURE_AND_WRONG * len(trials):
            click.echo(tally)
            return level
    raise click.ClickException(f"No threshold is high enough, so none was changed. {tally}")


def _trial(number: int, game: str) -> Trial:
    rng = np.random.default_rng(number)
    return trial(_FIRST_SEED + number, game, tilt=rng.uniform(0, 45), blur=rng.uniform(0, 0.04))


@click.command(help=__doc__)
@click.option("--count", default=400, show_default=True, help="Squares; half as many solitaires.")
def main(count: int) -> None:
    squares = [_trial(k, "domingo") for k in track(range(count), "Drawing squares")]
    columns = [_trial(k, SOLITAIRES[k % 3]) for k in track(range(count // 2), "Drawing columns")]
    fitted = {
        "square": fit("square", _position, squares),
        "columns": fit("columns", _position, columns),
        "pieces": fit("pieces", _pieces, squares),
    }
    doubts.THRESHOLDS_FILE.write_text(json.dumps(fitted) + "\n")


if __name__ == "__main__":
    main()
