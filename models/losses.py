"""How wrong each net is on a batch, by named parts that are summed."""

import torch
from torch import Tensor
from torch.nn import functional

from companion.vision import classes
from models.reader_batches import UNASKED
from models.scenes.bodies import Array


def finder_losses(found: Tensor, maps: Array, weights: Array) -> dict[str, Tensor]:
    wanted, weight = torch.from_numpy(maps), torch.from_numpy(weights)
    heat = functional.binary_cross_entropy_with_logits(
        found[..., :3], wanted[..., :3], weight[..., :3], reduction="none"
    ).mean((0, 1, 2))
    marked = (weight[..., classes.HALF_SHAPE.start] + weight[..., classes.DIE_SHAPE.start]) > 0
    errors = functional.smooth_l1_loss(found[marked], wanted[marked], reduction="none", beta=0.1)
    errors = (errors * weight[marked]).sum(0) / len(found)
    return {
        "halves": 25 * heat[classes.HALF_HEAT],
        "dice": 60 * heat[classes.DIE_HEAT],
        "hand": 3 * heat[classes.HAND_MAP],
        "half shape": (errors[classes.HALF_SHAPE].sum() + errors[classes.LEVEL]) / 50,
        "die shape": errors[classes.DIE_SHAPE].sum() / 30,
    }


def reader_losses(said: Tensor, answers: Array) -> dict[str, Tensor]:
    def column(name: str) -> Tensor:
        return torch.from_numpy(answers[name].copy())

    def choice(part: slice, name: str) -> Tensor:
        return functional.cross_entropy(
            said[:, part],
            column(name),
            ignore_index=UNASKED,
            reduction="sum",
            label_smoothing=0.001,
        )

    def fit(part: slice, name: str) -> Tensor:
        errors = functional.smooth_l1_loss(
            said[:, part], column("fit") * classes.FIT_GAIN, reduction="none", beta=0.1
        )
        return 0.08 * errors[column(name)].sum()

    as_cell = column("kind") != UNASKED
    obscured = functional.binary_cross_entropy_with_logits(
        said[as_cell, classes.OBSCURED], column("obscured")[as_cell], reduction="sum"
    )
    parts = {
        "high pips": 1.5 * choice(classes.HIGH_PIPS, "high_pips"),
        "obscured": 0.5 * obscured,
        "kind": choice(classes.KIND, "kind"),
        "die here": choice(classes.DIE_HERE, "die_here"),
        "partner": 0.6 * choice(classes.PARTNER, "partner"),
        "die face": 1.5 * choice(classes.DIE_FACE, "die_face"),
        "fit": fit(classes.CELL_FIT, "fit_cell") + fit(classes.DIE_FIT, "fit_die"),
    }
    return {name: part / len(said) for name, part in parts.items()}
