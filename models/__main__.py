"""Train both nets: `python -m models`. Run it again to go on after a break."""

import os
from pathlib import Path

import click
from rich.progress import track

from companion.vision import nets
from models import corpus, training
from models.scenes.tables import TEXTURES

SHARDS = 92
STEPS = {"finder": 16_000, "reader": 21_000}
_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.option("--seed", default=0, show_default=True)
@click.option("--work", type=_FOLDER, default="models/work", help="For scenes and checkpoints.")
@click.option("--out", type=_FOLDER, default=nets.WEIGHTS, help="For the ONNX files.")
@click.option("--tables", type=_FOLDER, help="A folder of JPEG textures to use as tables too.")
@click.option("--share", default=1.0, help="Do only this share of the work, as a trial.")
@click.option("--start", type=_FOLDER, help="Go on from the ONNX files in this folder.")
def main(
    seed: int, work: Path, out: Path, tables: Path | None, share: float, start: Path | None
) -> None:
    if tables:
        os.environ[TEXTURES] = str(tables)
    for folder in (work, out):
        folder.mkdir(parents=True, exist_ok=True)
    shards = range(max(1, round(SHARDS * share)))
    for number in track(shards, "Drawing scenes"):
        corpus.make_shard(work, seed, number)
    for name, full in STEPS.items():
        steps = max(1, round(full * share))
        scenes, lures = corpus.load_corpus(work)
        state = training.start_from(name, start, scenes) if start else None
        run = training.train(
            name, training.losses_of(name, scenes, lures), work, steps, seed, state
        )
        for _ in track(run, f"Training the {name}", steps):
            pass
        training.export(name, work, out)
        if name == "finder":
            finder = nets.Net(name, out)
            for number in track(shards, "Collecting its mistakes"):
                corpus.mine_shard(work, seed, number, finder)


if __name__ == "__main__":
    main()
