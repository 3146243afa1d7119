"""Eight phones send photos at once, while a ninth device keeps asking for news.

    python -m benchmarks.crowd [--megapixels 12] [--rounds 5]

The photos are the Domingo samples enlarged, and are sent as they are, as the page sends them.
It fails unless all are answered with the right score, in under 1 GB.
"""

import argparse
import json
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait

import cv2
import numpy as np

from benchmarks.serving import Served, serving
from companion.samples import FOLDER

PHONES = 8
SAMPLES = ("domingo.jpg", "domingo-black.jpg")
LIMIT_MB = 1000


def enlarged(name: str, megapixels: float) -> bytes:
    small = np.asarray(cv2.imread(str(FOLDER / name)))
    scale = (megapixels * 1e6 / (small.shape[0] * small.shape[1])) ** 0.5
    large = cv2.resize(small, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    grain = np.asarray(np.random.default_rng(0).integers(0, 7, large.shape, dtype=np.uint8))
    return cv2.imencode(".jpg", cv2.add(large, grain), [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()


def timed(server: Served, path: str, body: object = None) -> tuple[float, list[int]]:
    start = time.perf_counter()
    view = server.ask(path, body)
    return time.perf_counter() - start, [seat["score"] for seat in view["seats"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megapixels", type=float, default=12)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    truth = json.loads((FOLDER / "truth.json").read_text())
    photos = {name: enlarged(name, options.megapixels) for name in SAMPLES}
    names = [SAMPLES[seat % len(SAMPLES)] for seat in range(PHONES)]
    settings = {"game": "domingo", "mode": "results", "players": [f"P{n}" for n in range(PHONES)]}
    waits, polls, right = [], [], 0
    with tempfile.TemporaryDirectory() as folder, serving(folder) as server:
        for _ in range(options.rounds):
            url = f"/api/games/{server.ask('/api/games', settings)['id']}"
            with ThreadPoolExecutor(PHONES) as phones:
                sent = [
                    phones.submit(timed, server, f"{url}/seats/{seat}/photo", photos[name])
                    for seat, name in enumerate(names)
                ]
                while wait(sent, timeout=0.2).not_done:
                    polls.append(timed(server, url)[0])
            waits += [answer.result()[0] for answer in sent]
            scores = zip(timed(server, url)[1], names, strict=True)
            right += sum(score == truth[name]["score"] for score, name in scores)
        peak = server.peak_mb()
    print(
        f"{len(waits)} photos of {options.megapixels:g} MP answered, {right} with the right score"
    )
    print(f"longest wait {max(waits):.1f} s; longest wait for news {max(polls, default=0):.2f} s")
    print(f"the server's peak memory: {peak} MB")
    sys.exit(right < len(waits) or peak >= LIMIT_MB)


if __name__ == "__main__":
    main()
