"""Muon for the inner layers, which learns in far fewer steps here, and AdamW for the rest.

PyTorch's own Muon works in bfloat16, which doubles a step's time on a CPU without it.
"""

from typing import Any

import torch
from torch import Tensor, nn

HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()
_MOMENTUM, _DECAY = 0.95, 0.06
"""Muon's usual momentum, and the share of the learning rate by which a step shrinks a kernel."""
_QUINTIC, _ROUNDS = (3.4445, -4.7750, 2.0315), 4
"""Keller Jordan's polynomial, which drives all singular values towards one."""


def _orthogonal(matrix: Tensor) -> Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    linear, cubic, quintic = _QUINTIC
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    matrix = matrix.bfloat16() if HAS_BFLOAT16 else matrix
    for _ in range(_ROUNDS):
        gram = matrix @ matrix.T
        matrix = linear * matrix + (cubic * gram + quintic * gram @ gram) @ matrix
    return matrix.float()


class Optimiser:
    def __init__(self, net: nn.Module) -> None:
        named = list(net.named_parameters())
        self._inner = [p for name, p in named if p.ndim > 1 and not name.startswith("head")]
        self._momenta = [torch.zeros_like(kernel) for kernel in self._inner]
        rest = [p for _, p in named if all(p is not q for q in self._inner)]
        self._adam = torch.optim.AdamW(rest, weight_decay=0.0, fused=True)

    def step(self, rate: float) -> None:
        for kernel, momentum in zip(self._inner, self._momenta, strict=True):
            momentum.lerp_(kernel.grad, 1 - _MOMENTUM)
            way = _orthogonal(kernel.grad.lerp(momentum, _MOMENTUM).flatten(1))
            size = 0.2 * max(way.shape) ** 0.5  # that of AdamW's steps, so one rate serves both
            kernel.data.mul_(1 - rate * _DECAY).sub_(way.reshape(kernel.shape), alpha=rate * size)
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()

    def state_dict(self) -> dict[str, Any]:
        return {"momenta": self._momenta, "adam": self._adam.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._momenta = state["momenta"]
        self._adam.load_state_dict(state["adam"])
