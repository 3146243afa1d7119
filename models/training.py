"""The training loop, with checkpoints, and the export to ONNX."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from companion.vision.affine import CROP
from models.finder_batches import SIDE, finder_batch
from models.losses import finder_losses, reader_losses
from models.networks import Finder, Reader
from models.optimiser import Optimiser
from models.reader_batches import Lures, reader_batch
from models.revival import revive
from models.scenes.bodies import Rng
from models.scenes.generate import Scene

Losses = Callable[[nn.Module, Rng], dict[str, Tensor]]
_CHECKPOINT_EVERY = 250
_RATE, _RATE_TO_GO_ON = 0.004, 0.0015
_HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


def _run(net: nn.Module, pixels: np.ndarray) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16):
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


def start_from(name: str, folder: Path, scenes: Sequence[Scene]) -> dict[str, Tensor]:
    """The state of the exported net in this folder."""
    net, rng = _new(name)[0], np.random.default_rng(0)
    batch = (
        finder_batch(rng, scenes, 64) if name == "finder" else reader_batch(rng, scenes, {}, 640)
    )
    revive(net, folder / f"{name}.onnx", torch.from_numpy(batch[0]))
    return dict(net.state_dict())


def train(
    name: str,
    losses: Losses,
    work: Path,
    steps: int,
    seed: int,
    start: dict[str, Tensor] | None = None,
) -> Iterator[tuple[int, dict[str, float]]]:
    """Go on from the checkpoint, if there is one, yielding each step and its losses."""
    torch.manual_seed(seed)
    (net, average), checkpoint, done = _new(name), work / f"{name}.pt", 0
    if start:
        net.load_state_dict(start)
    optimiser, rate = Optimiser(net), _RATE_TO_GO_ON if start else _RATE
    kept = [net, average, optimiser]
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(kept, states, strict=True):
            part.load_state_dict(state)
    for step in range(done + 1, steps + 1):
        parts = losses(net, np.random.default_rng([seed, step]))
        net.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        optimiser.step(rate * min(step / 60, 1, 0.01 + (1 - step / steps) / 0.6))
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
