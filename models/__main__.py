"""Train the nets: `python -m models`. Run the same command again to go on after a break."""

import os
import shutil
from pathlib import Path

import click

from companion.vision import nets
from models import corpus
from models.runs import LOW_ROUNDS, ROUNDS, Run
from models.scenes.generate import Scene
from models.scenes.tables import TEXTURES

_NETS = ("finder", "reader")
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def _train(run: Run, folder: Path) -> None:
    """Do every round that is not yet done, and export each to a folder of its own."""
    from models.training import Trainer  # PyTorch takes seconds to import

    finder = nets.Net("finder", run.start) if run.start else None
    held_out = corpus.shard(folder, run.seed, 0, finder, run.focus_in(1))
    trainers = [Trainer(name, run, folder, held_out) for name in run.nets]
    scenes: list[Scene] = []
    for number in range(1, run.rounds + 1):
        for shard in range(len(scenes) // corpus.SHARD, run.shards_by(number)):
            scenes += corpus.shard(folder, run.seed, 1 + shard, finder, run.focus_in(number))
        latest = folder / f"round-{number:02}"
        latest.mkdir(exist_ok=True)
        for trainer in trainers:
            if not (file := latest / f"{trainer.name}.onnx").exists():
                trainer.train(scenes, run.steps_by(trainer.name, number))
                trainer.export(file)
                losses = ", ".join(
                    f"{part} {loss:.3f}" for part, loss in trainer.validate().items()
                )
                click.echo(f"Round {number} of {run.rounds}, {trainer.name}, held out: {losses}")
        finder = finder if run.low else nets.Net("finder", latest)


@click.command(help=__doc__)
@click.option("--seed", default=0, show_default=True)
@click.option("--work", type=Path, default="models/work", help="Each run gets a folder in here.")
@click.option("--tables", type=_FOLDER, help="A folder of JPEG textures to use as tables too.")
@click.option(
    "--share",
    type=click.FloatRange(0, min_open=True),
    default=1.0,
    help="Do this share of the usual work: 0.01 is a trial.",
)
@click.option("--start", type=_FOLDER, help="Go on from the ONNX files in this folder.")
@click.option("--low", is_flag=True, help="Make the low reader out of the reader in --start.")
@click.option(
    "--install",
    metavar="ROUND",
    type=click.IntRange(1, ROUNDS),
    help="Replace the package's weights with those of this round.",
)
def main(
    seed: int,
    work: Path,
    tables: Path | None,
    share: float,
    start: Path | None,
    low: bool,
    install: int | None,
) -> None:
    if install and share < 1:
        raise click.UsageError("A trial's weights are not fit to ship. Leave out --install.")
    if low and (not start or (install or 0) > LOW_ROUNDS):
        raise click.UsageError(f"A low run needs --start, and has {LOW_ROUNDS} rounds.")
    if start and not all((start / f"{name}.onnx").exists() for name in _NETS):
        raise click.UsageError(f"{start} must hold finder.onnx and reader.onnx.")
    os.environ[TEXTURES] = str(tables or "")
    run = Run(seed, share, start, tables, low)
    (folder := run.folder(work)).mkdir(parents=True, exist_ok=True)
    _train(run, folder)
    click.echo(f"Each round's weights are in {folder}.")
    if install:
        shutil.copytree(folder / f"round-{install:02}", nets.WEIGHTS, dirs_exist_ok=True)


if __name__ == "__main__":
    main()
