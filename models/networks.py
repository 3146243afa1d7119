"""The two nets. Both take BGR bytes, so that the product needs no preparation of its own."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from companion.vision.classes import FINDER_OUTPUTS, READER_OUTPUTS


def _block(before: int, after: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    padding = (size - stride + 1) // 2
    convolution = nn.Conv2d(before, after, size, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


def _doubled(maps: Tensor) -> Tensor:
    return functional.interpolate(maps, scale_factor=2.0)


class Finder(nn.Module):
    """A small U-shaped net: where halves, dice's tops and hands are, at every fourth pixel."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_block(3, 48, 4, 6), _block(48, 32))
        self.middle = nn.Sequential(_block(32, 64, 2), _block(64, 64))
        self.coarse = _block(64, 96, 2)
        self.context = nn.Sequential(_block(96, 96), _block(96, 96))
        self.to_middle, self.merged = _block(96, 64, size=1), _block(64, 64)
        self.to_fine, self.last = _block(64, 32, size=1), _block(32, 48)
        self.head = nn.Conv2d(48, FINDER_OUTPUTS, 1)
        nn.init.constant_(self.head.bias[:3], -3.0)

    def forward(self, pixels: Tensor) -> Tensor:
        fine = self.fine(pixels.permute(0, 3, 1, 2).float() / 64 - 2)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        middle = self.merged(middle + _doubled(self.to_middle(coarse + self.context(coarse))))
        return self.head(self.last(fine + _doubled(self.to_fine(middle)))).permute(0, 2, 3, 1)


class Reader(nn.Module):
    """What lies in the middle of a crop. Its features are put out too, for learning a set."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_block(3, 48, 3, 5), _block(48, 32), _block(32, 96, 2))
        self.middle, self.down, self.coarse = _block(96, 96), _block(96, 128, 2), _block(128, 128)
        self.squeeze = _block(128, 64, size=1)
        self.features = nn.Sequential(
            nn.Linear(64 * 25, 192, bias=False), nn.BatchNorm1d(192), nn.ReLU()
        )
        self.head = nn.Linear(192, READER_OUTPUTS)

    def forward(self, pixels: Tensor) -> Tensor:
        values = pixels.float().flatten(1)
        values = values - values.mean(1, keepdim=True)
        values = values / (values.abs().mean(1, keepdim=True) + 6)
        fine = self.fine(values.reshape(-1, *pixels.shape[1:]).permute(0, 3, 1, 2))
        coarse = self.down(fine + self.middle(fine))
        features = self.features(self.squeeze(coarse + self.coarse(coarse)).flatten(1))
        return torch.cat([self.head(features), features], 1)
