"""What "learn my set" gains, on generated renders: `python -m benchmarks.known_sets`.

Each set is learnt from one picture, and then read in other pictures, on other tables. Pips that
are hollow rings were left out of training.
"""

from collections import Counter
from dataclasses import replace

import click
import numpy as np

from companion.reading import learn_set
from companion.rules import ALL_TILES
from companion.vision import classes
from companion.vision.photo import Photo
from companion.vision.pyramid import Pyramid
from companion.vision.reader import Reader
from models.scenes.bodies import RING, ROUND
from models.scenes.render import random_room
from models.scenes.stage import random_stage
from models.scenes.trials import spread_out

_PICTURES = 3


def tried(seed: int, shape: int) -> Counter[str]:
    rng = np.random.default_rng([seed, 0, 3])
    stage = random_stage(rng, gentle=True, shape=shape)
    faces, backs = (spread_out(rng, stage, tiles, 10) for tiles in (ALL_TILES, [None] * 7))
    known = learn_set(Photo.from_array(faces.picture), Photo.from_array(backs.picture)).known_set
    tally = Counter(learnt=int(known is not None))
    for _ in range(_PICTURES):
        elsewhere = replace(stage, room=random_room(rng, gentle=True))
        shot = spread_out(rng, elsewhere, ALL_TILES, rng.uniform(25, 50))
        pyramid = Pyramid(Photo.from_array(shot.picture))
        for name, adapter in (("before", None), ("after", known.adapter if known else None)):
            kinds = Reader(pyramid, adapter).cells(shot.labels["patch"].astype(float)).kinds
            tally[name] += int(
                (kinds[:, : classes.BACK + 1].argmax(1) != shot.labels["kind"]).sum()
            )
        tally["halves"] += len(shot.labels)
    return tally


@click.command(help=__doc__)
@click.option("--count", default=20, show_default=True, help="Sets of each kind.")
@click.option("--seed", default=100, show_default=True)
def main(count: int, seed: int) -> None:
    for name, shape in (("Hollow pips", RING), ("Ordinary pips", ROUND)):
        tally = sum((tried(seed + k, shape) for k in range(count)), Counter[str]())
        click.echo(
            f"{name}: {tally['learnt']} of {count} sets were learnt. Of {tally['halves']} halves, "
            f"{tally['before']} were misread before, and {tally['after']} after."
        )


if __name__ == "__main__":
    main()
