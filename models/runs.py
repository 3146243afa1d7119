"""What decides a training run's result, and the folder that keeps it apart from other runs."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from models.scenes.generate import Focus

ROUNDS = 7
"""Both nets are trained, validated and exported this many times, so a run can be judged early."""
USUAL_ROUNDS = 4
"""The rounds that add usual scenes. The next adds confusing ones, and the rest add none."""
LOW_ROUNDS = 4
"""A low run ends after this round, in which its learning rate falls to nearly nothing."""
_SHARDS_A_ROUND, _LOW_SHARDS_A_ROUND = 10, 6
_STEPS = {"finder": 3080, "reader": 4900, "low_reader": 3500}
"""In seven rounds: as many as one core takes in under an hour. From nothing, five times more."""


@dataclass(frozen=True)
class Run:
    """`share` scales the scenes and the steps. `start` holds ONNX files to go on from.

    A `low` run makes the low reader out of the reader, and leaves the other nets as they are.
    """

    seed: int = 0
    share: float = 1.0
    start: Path | None = None
    tables: Path | None = None
    low: bool = False

    @property
    def nets(self) -> tuple[str, ...]:
        return ("low_reader",) if self.low else ("finder", "reader")

    @property
    def rounds(self) -> int:
        return LOW_ROUNDS if self.low else ROUNDS

    def focus_in(self, round_number: int) -> Focus:
        return "low" if self.low else "confusing" if round_number > USUAL_ROUNDS else "usual"

    def folder(self, work: Path) -> Path:
        """Return a folder named by all that the result depends on, the training code included."""
        digest = hashlib.sha256(repr((self.seed, self.share, self.low)).encode())
        inputs = (Path(__file__).parent, "**/*.py"), (self.start, "*.onnx"), (self.tables, "*.jpg")
        for folder, pattern in inputs:
            for file in sorted(folder.glob(pattern)) if folder else ():
                digest.update(file.read_bytes())
        return work / f"seed-{self.seed}-{digest.hexdigest()[:10]}"

    def shards_by(self, round_number: int) -> int:
        shards = _LOW_SHARDS_A_ROUND if self.low else _SHARDS_A_ROUND
        return max(1, round(shards * self.share * min(round_number, USUAL_ROUNDS + 1)))

    def steps_by(self, name: str, round_number: int) -> int:
        return max(round_number, round(_STEPS[name] * self.share * round_number / ROUNDS))
