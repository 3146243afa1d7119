"""The training loop of one net, with its checkpoints, its validation and its export to ONNX."""

import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from companion.vision.affine import CROP
from models.finder_batches import SIDE, finder_batch
from models.losses import finder_losses, reader_losses
from models.networks import Finder, Reader
from models.onnx_import import load_onnx
from models.optimiser import HAS_BFLOAT16, Optimiser
from models.reader_batches import reader_batch
from models.runs import ROUNDS, Run
from models.scenes.bodies import Array, Rng
from models.scenes.generate import Scene

_BATCH = {"finder": 32, "reader": 160, "low_reader": 128}
"""Crops in a step. Each makes a step of about a fifth of a second on one core."""
_RATE, _RATE_TO_GO_ON = 0.004, 0.0013
"""The highest learning rates: from nothing, and from trained weights, which it must not undo."""
_WARM_UP_STEPS, _COOLING_SHARE = 60, 0.7
"""The rate rises for so many steps. Over this last share of a run one round longer it would fall
to nothing, so it ends at a fifth: the running mean of the weights does the rest."""
_LOW_END = 0.02
"""The share of the highest rate at which a low run ends."""
_AVERAGE_EVERY, _AVERAGE_DECAY = 4, 0.985
"""The exported weights are a running mean over about 270 steps, which evens out the last ones."""
_CHECKPOINT_STEPS, _VALIDATION_BATCHES = 200, 16


class Trainer:
    """One net in training. It goes on from its checkpoint in `folder`, if there is one."""

    def __init__(self, name: str, run: Run, folder: Path, held_out: Sequence[Scene]) -> None:
        torch.manual_seed(run.seed)
        self.name, self._run, self._held_out = name, run, held_out
        self._net = (Finder() if name == "finder" else Reader()).to(
            memory_format=torch.channels_last
        )
        if run.start:
            pixels = self._batch(np.random.default_rng(0), held_out, 4 * _BATCH[name])[0]
            start = run.start / f"{name.removeprefix('low_')}.onnx"
            load_onnx(self._net, start, torch.from_numpy(pixels))
        self._average = AveragedModel(
            self._net, multi_avg_fn=get_ema_multi_avg_fn(_AVERAGE_DECAY), use_buffers=True
        )
        self._optimiser, self._done = Optimiser(self._net), 0
        self._checkpoint = folder / f"{name}.pt"
        self._kept = self._net, self._average, self._optimiser
        if self._checkpoint.exists():
            self._done, states = torch.load(self._checkpoint)
            for part, state in zip(self._kept, states, strict=True):
                part.load_state_dict(state)

    def _batch(self, rng: Rng, scenes: Sequence[Scene], count: int) -> tuple[Array, ...]:
        if self.name == "finder":
            return finder_batch(rng, scenes, count)
        return reader_batch(rng, scenes, count, self._run.low)

    def _losses(self, net: nn.Module, rng: Rng, scenes: Sequence[Scene]) -> dict[str, Tensor]:
        pixels, *wanted = self._batch(rng, scenes, _BATCH[self.name])
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            said = net(torch.from_numpy(pixels)).float()
        return (
            finder_losses(said, *wanted) if self.name == "finder" else reader_losses(said, *wanted)
        )

    def train(self, scenes: Sequence[Scene], until: int) -> None:
        """Take steps until `until` of them have been taken in the whole run."""
        last = self._run.steps_by(self.name, ROUNDS + 1)
        end = self._run.steps_by(self.name, self._run.rounds)
        rate = _RATE_TO_GO_ON if self._run.start else _RATE
        for step in range(self._done + 1, until + 1):
            parts = self._losses(self._net, np.random.default_rng([self._run.seed, step]), scenes)
            self._net.zero_grad()
            torch.stack(list(parts.values())).sum().backward()
            cooling = 0.01 + (1 - step / last) / _COOLING_SHARE
            if self._run.low:
                cooling = min(cooling, _LOW_END + (end - step) / self._run.steps_by(self.name, 1))
            self._optimiser.step(rate * min(step / _WARM_UP_STEPS, 1, cooling))
            self._done = step
            if step % _AVERAGE_EVERY == 0:
                self._average.update_parameters(self._net)
            if step % _CHECKPOINT_STEPS == 0 or step == until:
                part = self._checkpoint.with_suffix(".part")
                torch.save((step, [each.state_dict() for each in self._kept]), part)
                part.replace(self._checkpoint)

    def validate(self) -> dict[str, float]:
        """Return the mean losses on scenes that are never trained on, always in the same crops."""
        rng, sums = np.random.default_rng(0), Counter[str]()
        with torch.no_grad():
            for _ in range(_VALIDATION_BATCHES):
                parts = self._losses(self._average.module.eval(), rng, self._held_out)
                sums.update({part: loss.item() for part, loss in parts.items()})
        return {part: total / _VALIDATION_BATCHES for part, total in sums.items()}

    def export(self, file: Path) -> None:
        side = SIDE if self.name == "finder" else CROP
        free = {0: "count", 1: "height", 2: "width"} if self.name == "finder" else {0: "count"}
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                self._average.module.eval(),
                (torch.zeros(2, side, side, 3, dtype=torch.uint8),),
                file.with_suffix(".part"),
                input_names=["pixels"],
                dynamic_axes={"pixels": free},
                opset_version=17,
                dynamo=False,
            )
        file.with_suffix(".part").replace(file)
