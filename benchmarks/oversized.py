"""Give `companion score` very large inputs, under a cap on memory and time.

    python -m benchmarks.oversized

Within the limits, the sample must get its score. Past them, the refusal must be quick.
"""

import json
import struct
import sys
import tempfile
import zlib
from pathlib import Path
from typing import NamedTuple

from benchmarks.command_cost import COMPANION, prepare, run
from companion.samples import FOLDER

SAMPLE = "domingo.jpg"
CAP_MB, CAP_SECONDS = 1500, 30


class Case(NamedTuple):
    file: str
    refusal: str | None
    most_mb: int
    most_seconds: float


CASES = [
    Case("12 MP.jpg", None, 300, 5),
    Case("120 MP.jpg", None, 300, 5),
    Case("200 MP.jpg", None, 300, 5),
    Case("120 MP progressive.jpg", None, 700, 15),
    Case("120 MP.png", None, 900, 15),
    Case("200 MP cut off.jpg", "unreadable", 300, 5),
    Case("4 gigapixels.jpg", "too-large", 150, 2),
    Case("900 MP bomb.png", "too-large", 150, 2),
    Case("10 GB.jpg", "too-large", 150, 2),
    Case("100 MB of digits.txt", "too-large", 250, 2),
    Case("deeply nested.json", "bad-position", 150, 2),
]


def png_bomb(side: int) -> bytes:
    """A sound black PNG, a thousand times as large when it is decoded."""
    packer = zlib.compressobj()
    rows = b"".join(packer.compress(bytes(1 + side // 8)) for _ in range(side)) + packer.flush()
    chunks = [b"IHDR" + struct.pack(">IIB4x", side, side, 1), b"IDAT" + rows, b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks
    )


def make_files(folder: Path) -> None:
    import cv2

    from companion.vision.photo import open_photo

    sample = open_photo(FOLDER / SAMPLE).pixels(2000)
    for megapixels, width in {12: 4032, 120: 12648, 200: 16320}.items():
        picture = cv2.resize(sample, (width, width * 3 // 4))
        name = f"{folder}/{megapixels} MP"
        cv2.imwrite(f"{name}.jpg", picture)
        if megapixels == 120:
            cv2.imwrite(f"{name} progressive.jpg", picture, [cv2.IMWRITE_JPEG_PROGRESSIVE, 1])
            cv2.imwrite(f"{name}.png", picture)
    largest = (folder / "200 MP.jpg").read_bytes()
    (folder / "200 MP cut off.jpg").write_bytes(largest[: len(largest) // 2])
    true_size, claimed = struct.pack(">HH", 12240, 16320), struct.pack(">HH", 65000, 65000)
    (folder / "4 gigapixels.jpg").write_bytes(largest.replace(true_size, claimed, 1))
    (folder / "900 MP bomb.png").write_bytes(png_bomb(30_000))
    with (folder / "10 GB.jpg").open("wb") as sparse:
        sparse.write(largest[:1000])
        sparse.truncate(10**10)
    (folder / "100 MB of digits.txt").write_bytes(b"1 2 3 4 5\n" * 10**7)
    (folder / "deeply nested.json").write_text('{"grid": ' + "[" * 10_000 + "]" * 10_000 + "}")


def main() -> int:
    score = json.loads((FOLDER / "truth.json").read_bytes())[SAMPLE]["score"]
    missed = 0
    with tempfile.TemporaryDirectory() as name:
        prepare(make_files, Path(name))
        print(f"{'input':24}{'answer':>14}{'seconds':>9}{'peak MB':>9}")
        for case in CASES:
            cost = run([COMPANION, "score", "--json", Path(name, case.file)], CAP_MB, CAP_SECONDS)
            answer = json.loads(cost.output or "{}")
            got = answer["error"]["code"] if "error" in answer else answer.get("score")
            within = cost.peak_mb <= case.most_mb and cost.seconds <= case.most_seconds
            good = within and got == (case.refusal or score)
            missed += not good
            row = f"{case.file:24}{got!s:>14}{cost.seconds:9.2f}{cost.peak_mb:9.0f}"
            print(row if good else f"{row}  MISSED {case}", flush=True)
    return min(missed, 1)


if __name__ == "__main__":
    sys.exit(main())
