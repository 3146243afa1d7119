"""Learn the hints' weights by self-play: of every game, or of those that are named."""

from importlib import import_module
from pathlib import Path

import click
import numpy as np

from companion.advice.weights import FOLDER

MODULES = {"domingo": "domingo", "patience": "patience", "buccaneer": "stacks", "jubilee": "stacks"}


@click.command(help=__doc__)
@click.argument("games", nargs=-1, type=click.Choice(MODULES))
@click.option("--seed", default=1, show_default=True)
@click.option("--effort", default=1.0, show_default=True, help="Scales the number of games.")
@click.option("--resume", is_flag=True, help="Start from the weights that the hints use now.")
@click.option("--out", default=FOLDER, type=click.Path(file_okay=False, path_type=Path))
def main(games: tuple[str, ...], seed: int, effort: float, resume: bool, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for game in games or MODULES:
        for name, weights in import_module(f"tuning.{MODULES[game]}").tune(
            game, seed, effort, resume
        ):
            np.savez_compressed(out / f"{name}.npz", **weights)


if __name__ == "__main__":
    main()
