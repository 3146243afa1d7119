"""Where reading breaks down, on generated renders: `python -m benchmarks.limits`.

One thing is made worse at a time, on the same positions, sets and tables.
"""

from collections import Counter

import click

from companion.reading import read
from companion.rules import CompanionError
from companion.vision.photo import Photo
from models.scenes.trials import same_position, trial

STEPS = {
    "tilt": (20, 30, 40, 50, 60),
    "pixels": (24, 18, 14, 11),
    "blur": (0.03, 0.05, 0.07, 0.09),
    "light": (0.3, 0.15, 0.08),
}


def outcome(seed: int, game: str, **setting: float) -> Counter[str]:
    made = trial(seed, game, **setting)  # type: ignore[arg-type]
    try:
        reading = read(Photo.from_array(made.picture), game)
    except CompanionError:
        return Counter(advised=1)
    right = same_position(made.position, reading.position)
    return Counter(
        right=right,
        sure=reading.sure,
        sure_wrong=reading.sure and not right,
        advised=bool(reading.retake),
    )


@click.command(help=__doc__)
@click.argument("limits", nargs=-1, type=click.Choice(list(STEPS)))
@click.option("--game", default="domingo", show_default=True)
@click.option("--count", default=40, show_default=True)
@click.option("--seed", default=5000, show_default=True)
def main(limits: tuple[str, ...], game: str, count: int, seed: int) -> None:
    click.echo(
        f"| of {count} | right | sure | sure and wrong | told to retake |\n|---|---|---|---|---|"
    )
    for name in limits or STEPS:
        for value in STEPS[name]:
            tally = sum(
                (outcome(seed + k, game, **{name: value}) for k in range(count)), Counter[str]()
            )
            cells = (str(tally[key]) for key in ("right", "sure", "sure_wrong", "advised"))
            click.echo(f"| {name} {value} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
