"""Turns an exported net back into one that can be trained further."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

_KERNEL_RMS = 0.1
"""About where training leaves a kernel. Its size sets how far one step turns it."""


def load_onnx(net: nn.Module, file: Path, pixels: Tensor) -> None:
    """Give `net` the file's answers, and leave any outputs that the file lacks untrained.

    `pixels` is a typical batch, from which the batch norms get their statistics.
    """
    graph = onnx.load(file).graph
    stored = {
        each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer
    }
    for name, own in net.state_dict().items():
        if name in stored:
            own[: len(stored[name])] = stored[name]
    hooks = []
    for node in graph.node:
        if node.op_type not in ("Conv", "MatMul") or node.input[1].startswith("head"):
            continue
        name = node.name.split("/")[-2]
        layer, weights = net.get_submodule(name), [stored[each] for each in node.input[1:]]
        if node.op_type == "MatMul":
            layer.weight.data.copy_(weights[0].T)
        else:
            norm = net.get_submodule(name.removesuffix("0") + "1")
            hooks.append(_unfold(layer, norm, *weights))
    with torch.no_grad():
        net.eval()(pixels)
    for hook in hooks:
        hook.remove()
    net.train()


def _unfold(
    convolution: nn.Module, norm: nn.Module, kernel: Tensor, bias: Tensor
) -> torch.utils.hooks.RemovableHandle:
    """Part a convolution from its batch norm, which the export merged, when a batch next passes."""
    scale = kernel.flatten(1).square().mean(1).sqrt().clamp(min=1e-8) / _KERNEL_RMS
    convolution.weight.data.copy_(kernel / scale[:, None, None, None])

    def measure(_: nn.Module, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
        norm.running_mean.copy_(mean)
        norm.running_var.copy_(variance)
        norm.weight.copy_(scale * (variance + norm.eps).sqrt())
        norm.bias.copy_(bias + scale * mean)

    return norm.register_forward_pre_hook(measure)
