"""Fit the doubt thresholds on generated renders that were not trained on.

    python -m calibration.doubts

Each threshold is the lowest at which at most one picture in 200 is read wrong and called sure.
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

CANDIDATES = (0.98, 0.985, 0.99, 0.995)
"""None is lower, since the nets know the generator better than they know any real table."""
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


def _fit(kind: str, judge: Judge, trials: list[Trial]) -> float:
    wrong = [made for made in track(trials, f"Reading ({kind})") if not judge(made)[0]]
    misled = wrong
    for level in CANDIDATES:
        misled = [made for made in misled if _at(level, kind, judge, made)[1]]
        if len(misled) <= MOST_SURE_AND_WRONG * len(trials):
            break
    click.echo(
        f"{kind}: {level}. Of {len(trials)}, {len(wrong)} are wrong, {len(misled)} of them sure."
    )
    return level


def _trial(number: int, game: str) -> Trial:
    rng = np.random.default_rng(number)
    return trial(_FIRST_SEED + number, game, tilt=rng.uniform(0, 45), blur=rng.uniform(0, 0.04))


@click.command(help=__doc__)
@click.option("--count", default=400, show_default=True, help="Squares; half as many solitaires.")
def main(count: int) -> None:
    squares = [_trial(k, "domingo") for k in track(range(count), "Drawing squares")]
    columns = [_trial(k, SOLITAIRES[k % 3]) for k in track(range(count // 2), "Drawing columns")]
    fitted = {
        "square": _fit("square", _position, squares),
        "columns": _fit("columns", _position, columns),
        "pieces": _fit("pieces", _pieces, squares),
    }
    doubts.THRESHOLDS_FILE.write_text(json.dumps(fitted) + "\n")


if __name__ == "__main__":
    main()
