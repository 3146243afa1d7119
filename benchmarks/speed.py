"""How long a 12 MP photo takes from bytes to score, against merely opening it with cv2.imread.

    python -m benchmarks.speed [PICTURE...]

The pictures, by default the Domingo samples, are enlarged to 12 MP and given a sensor's grain.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.command_cost import COMPANION, Cost, prepare, run
from companion.samples import FOLDER

PHOTOS = 16
REPEATS = 5


def make_files(pictures: list[Path], files: list[Path]) -> None:
    import cv2
    import numpy as np

    from companion.vision.photo import open_photo

    random = np.random.default_rng(0)
    for picture, file in zip(cycle(pictures), files):
        pixels = open_photo(picture).pixels(4032)
        scale = 4032 / max(pixels.shape)
        large = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
        grain = random.integers(0, 7, (*large.shape[:2], 1), dtype=np.uint8).repeat(3, axis=2)
        cv2.imwrite(str(file), cv2.add(large, grain), [cv2.IMWRITE_JPEG_QUALITY, 92])


def median_run(command: list[str | Path]) -> Cost:
    return sorted((run(command) for _ in range(REPEATS)), key=lambda c: c.seconds)[REPEATS // 2]


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def seconds_by_stage(files: list[Path]) -> dict[str, float]:
    """For one photo at a time, in a process that has read one before."""
    import companion
    from companion.vision.nets import Net
    from companion.vision.photo import Photo

    stages: dict[str, float] = defaultdict(float)

    def timed(owner: type, method: str, stage: Callable[[Any], str]) -> Any:
        original = getattr(owner, method)

        def wrapper(self: object, *arguments: object, **options: object) -> object:
            start = time.perf_counter()
            result = original(self, *arguments, **options)
            stages[stage(self)] += time.perf_counter() - start
            return result

        return patch.object(owner, method, wrapper)

    companion.score(files[0])
    with timed(Photo, "pixels", lambda _: "decoding"), timed(Net, "run", lambda n: f"net {n.name}"):
        total = sum(seconds_of(partial(companion.score, file)) for file in files)
    stages["crops, geometry and rules"] = total - sum(stages.values())
    return {stage: seconds / len(files) for stage, seconds in stages.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pictures", nargs="*", type=Path)
    pictures = parser.parse_args().pictures or sorted(FOLDER.glob("domingo*.jpg"))
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{k}.jpg") for k in range(PHOTOS)]
        prepare(make_files, pictures, files)
        cold = median_run([COMPANION, "score", "--json", files[0]])
        batch = median_run([COMPANION, "score", "--json", *files])
        if batch.output.count('"score"') != PHOTOS:
            sys.exit(f"Not every photo was scored:\n{batch.output}")
        bare = f"import cv2, onnxruntime; cv2.imread({str(files[0])!r})"
        floor = median_run([sys.executable, "-c", bare])

        import cv2

        imread = statistics.median(seconds_of(partial(cv2.imread, str(file))) for file in files)
        stages = seconds_by_stage(files)

    for label, seconds in {
        "cv2.imread": imread,
        **{f"  {stage}": seconds for stage, seconds in stages.items()},
        "one photo alone": sum(stages.values()),
        f"each of {PHOTOS}, by the command": (batch.seconds - cold.seconds) / (PHOTOS - 1),
    }.items():
        print(f"{label:32}{seconds * 1000:6.0f} ms {seconds / imread:6.2f} × cv2.imread")
    ratio = cold.seconds / floor.seconds
    print(f"{'cold start':32}{cold.seconds * 1000:6.0f} ms {ratio:6.2f} × imports and cv2.imread")
    print(f"{'peak memory':32}{cold.peak_mb:6.0f} MB for one, {batch.peak_mb:.0f} MB for {PHOTOS}")


if __name__ == "__main__":
    main()
