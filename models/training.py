"""The training loop, with checkpoints, and the export to ONNX."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from companion.vision.frames import CROP
from models.finder_batches import SIDE, finder_batch
from models.losses import finder_losses, reader_losses
from models.networks import Finder, Reader
from models.reader_batches import Lures, reader_batch
from models.scenes.bodies import Rng
from models.scenes.generate import Scene

Losses = Callable[[nn.Module, Rng], dict[str, Tensor]]
_CHECKPOINT_EVERY = 250


class _Optimiser:
    """Muon for the inner layers, which learns in far fewer steps here, and AdamW for the rest."""

    def __init__(self, net: nn.Module) -> None:
        named = list(net.named_parameters())
        self.inner = [p for name, p in named if p.ndim > 1 and not name.startswith("head")]
        # Muon takes matrices alone, so it is given flat views of the kernels' memory.
        self.flat = [self._flat(p.data) for p in self.inner]
        rest = [p for _, p in named if all(p is not q for q in self.inner)]
        self.parts = [
            torch.optim.Muon(
                self.flat, weight_decay=0.06, adjust_lr_fn="match_rms_adamw", ns_steps=4
            ),
            torch.optim.AdamW(rest, weight_decay=0.0, fused=True),
        ]

    @staticmethod
    def _flat(kernel: Tensor) -> Tensor:
        return kernel.permute(0, 2, 3, 1).view(len(kernel), -1) if kernel.ndim == 4 else kernel

    def step(self, rate: float) -> None:
        for flat, kernel in zip(self.flat, self.inner, strict=True):
            flat.grad = self._flat(kernel.grad)
        for part in self.parts:
            part.param_groups[0]["lr"] = rate
            part.step()


def _run(net: nn.Module, pixels: np.ndarray) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16):
        return net(torch.from_numpy(pixels)).float()


def losses_of(name: str, scenes: Sequence[Scene], lures: Lures) -> Losses:
    def finder(net: nn.Module, rng: Rng) -> dict[str, Tensor]:
        crops, maps, weights = finder_batch(rng, scenes, 32)
        return finder_losses(_run(net, crops), maps, weights)

    def reader(net: nn.Module, rng: Rng) -> dict[str, Tensor]:
        crops, answers = reader_batch(rng, scenes, lures, 160)
        return reader_losses(_run(net, crops), answers)

    return finder if name == "finder" else reader


def _new(name: str) -> tuple[nn.Module, AveragedModel]:
    net = (Finder() if name == "finder" else Reader()).to(memory_format=torch.channels_last)
    return net, AveragedModel(net, multi_avg_fn=get_ema_multi_avg_fn(0.98), use_buffers=True)


def train(
    name: str, losses: Losses, work: Path, steps: int, seed: int
) -> Iterator[tuple[int, dict[str, float]]]:
    """Go on from the checkpoint, if there is one, yielding each step and its losses."""
    torch.manual_seed(seed)
    (net, average), checkpoint, done = _new(name), work / f"{name}.pt", 0
    optimiser = _Optimiser(net)
    kept = [net, average, *optimiser.parts]
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(kept, states, strict=True):
            part.load_state_dict(state)
    for step in range(done + 1, steps + 1):
        parts = losses(net, np.random.default_rng([seed, step]))
        net.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        optimiser.step(0.004 * min(step / 60, 1, 0.01 + (1 - step / steps) / 0.45))
        if step % 4 == 0:
            average.update_parameters(net)
        if step % _CHECKPOINT_EVERY == 0 or step == steps:
            torch.save(
                (step, [part.state_dict() for part in kept]), checkpoint.with_suffix(".part")
            )
            checkpoint.with_suffix(".part").replace(checkpoint)
        yield step, {label: part.item() for label, part in parts.items()}


def export(name: str, work: Path, folder: Path) -> None:
    _, average = _new(name)
    average.load_state_dict(torch.load(work / f"{name}.pt")[1][1])
    side = SIDE if name == "finder" else CROP
    free = {0: "count", 1: "height", 2: "width"} if name == "finder" else {0: "count"}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            average.module.eval(),
            (torch.zeros(2, side, side, 3, dtype=torch.uint8),),
            folder / f"{name}.part",
            input_names=["pixels"],
            dynamic_axes={"pixels": free},
            opset_version=17,
            dynamo=False,
        )
    (folder / f"{name}.part").replace(folder / f"{name}.onnx")
