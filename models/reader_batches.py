"""Questions for the reader about places in scenes, and their answers."""

from collections.abc import Sequence

import numpy as np

from companion.vision import affine
from companion.vision.classes import ASKEW, BACK, COVERED, HAND, LONE_DIE, MANY, SIDES, TABLE
from models.augment import glare, recolour, with_faults
from models.scenes.bodies import Array, Rng, chance
from models.scenes.camera import from_jpeg
from models.scenes.generate import BY_HAND, SIZE, Scene
from models.scenes.stage import DIE_TOP

UNASKED = -100
_CHOICES = ("kind", "die_here", "partner", "die_face", "high_pips")
ANSWER = np.dtype(
    [
        *((name, "i8") for name in _CHOICES),
        ("obscured", "f4"),
        ("fit", "f4", 6),
        ("fit_cell", "?"),
        ("fit_die", "?"),
    ]
)
_NO_ANSWER = np.array((*[UNASKED] * len(_CHOICES), 0, np.zeros(6), False, False), ANSWER)
_INTEREST = {DIE_TOP: 2.4, COVERED: 2.5, LONE_DIE: 1.5, BACK: 1, HAND: 0.3, MANY: 2.5, 0: 1.5}
"""How often each kind is asked about, relative to a half of one to six pips, which is easiest."""
_HIDDEN_INTEREST = 20
"""The same for a half behind a die, in low scenes: enough to ask about nearly every one."""
_PROBES = np.array([(x, y, 1) for x in (-0.3, 0, 0.3) for y in (-0.3, 0, 0.3)])
"""The nine places in a square where pips may be."""
_UNIT = affine.CROP / affine.CROP_SPAN
_PROBE_PIXELS = (_PROBES[:, :2] * _UNIT + affine.CROP / 2).astype(int).T
_GLARE_SHARE = 0.06
"""The share of the crops that get a lamp's reflection."""


def _die_front(top: Array, drop: Array) -> Array:
    """Return the patch of the side of a die that faces the camera most."""
    turns = affine.turned(np.stack([top] * 4), np.arange(4))
    nearest = turns[(turns[:, :, 1] @ drop).argmax()]
    return np.stack([nearest[:, 0], drop, top[:, 2] + (nearest[:, 1] + drop) / 2], -1)


def _jitter(rng: Rng, patches: Array) -> Array:
    count = len(patches)
    strength = np.where(rng.random(count) < 0.7, 0.6, 1.5)[:, None, None]
    noise = rng.normal(0, 1, (count, 2, 3)) * (0.04, 0.04, 0.065)
    noise[:, :, :2] += rng.normal(0, 0.045, (count, 1, 1)) * np.eye(2)
    noise[:, :, :2] += rng.normal(0, 0.07, (count, 1, 1)) * np.array([[0, -1], [1, 0]])
    return affine.compose(patches, np.eye(2, 3) + (noise * strength).clip(-0.23, 0.23))


def _questions(rng: Rng, scene: Scene, low: bool) -> tuple[Array, Array]:
    """Return patches to ask about, and for each whether it is asked about as a die's top."""
    labels = scene.labels[np.abs(scene.labels["patch"][:, :, 2] - SIZE / 2).max(1) < SIZE / 2 - 8]
    patches, as_die = [], []
    if len(labels):
        tops = labels["kind"] == DIE_TOP
        only_dice = np.isin(labels["kind"], (DIE_TOP, LONE_DIE)).all()
        interest = np.array([_INTEREST.get(kind, 1.0) for kind in labels["kind"].tolist()], float)
        interest *= np.where(only_dice & ~tops, 0.15, 1) * np.where(labels["visible"] < 0.2, 0.4, 1)
        if low:
            pipped = (labels["kind"] >= 0) & (labels["kind"] < MANY)
            interest[pipped] = np.where(labels["visible"][pipped] < 0.95, _HIDDEN_INTEREST, 1.5)
        count = min(len(labels), 7 if low else 9)
        for k in rng.choice(len(labels), count, replace=False, p=interest / interest.sum()):
            patches.append(labels["patch"][k])
            as_die.append(tops[k])
        for k in rng.choice(len(labels), 2 if low else 3, p=interest / interest.sum()):
            patch = labels["patch"][k].copy()
            front = _die_front(patch, labels["drop"][k]) if tops[k] else patch
            if tops[k] and np.linalg.det(front[:, :2]) > 0.4 * affine.sizes(patch) ** 2:
                patch = front
            elif tops[k]:  # a die's side is no top
                patch[:, 2] += labels["drop"][k] * rng.uniform(0.4, 1.1) + rng.normal(0, 5, 2)
            elif chance(rng, 0.75):
                patch = affine.shifted(
                    patch, np.array(SIDES[rng.integers(4)]) * rng.uniform(1, 1.08)
                )
            else:
                patch = affine.shifted(patch, rng.uniform(-1.3, 1.3, 2))
            patches.append(patch)
            as_die.append(tops[k] != chance(rng, 0.2))
        if chance(rng, 0.5):  # a half is no die's top, and a die's top is no half
            k = rng.choice(len(labels))
            patches.append(labels["patch"][k])
            as_die.append(not tops[k])
    for _ in range(1 if len(labels) else 2):
        shape = np.array([[3 * np.log(scene.unit / affine.BEST_SIZE), 0, 0, 0, 0]]) + rng.normal(
            0, 0.4, 5
        )
        patches.append(affine.from_shape(shape, rng.uniform(20, SIZE - 20, (1, 2)))[0])
        as_die.append(chance(rng, 0.3))
    for is_die, wrong in enumerate(scene.hard_negatives):
        for k in rng.permutation(len(wrong))[: 2 if len(labels) else 5]:
            patches.append(wrong[k])
            as_die.append(bool(is_die))
    asked = _jitter(rng, np.array(patches, float))
    quarters = affine.quarters_to_upright(asked) + (rng.random(len(asked)) < 0.15) * rng.integers(
        1, 4
    )
    return affine.turned(asked, quarters), np.array(as_die, bool)


def _answer(scene: Scene, patch: Array, as_die: bool, relative: Array, answer: Array) -> bool:
    """Fill in the truth about a patch, or return False if it is too near a border to have one."""
    mine = (scene.labels["kind"] == DIE_TOP) == as_die
    labels, relative = scene.labels[mine], relative[mine]
    over_tile = False
    if len(labels):
        away = np.abs(relative[:, :, 2]).max(1)
        k = int((away - 0.05 * labels["visible"]).argmin())
        kind, quarters = int(labels["kind"][k]), int(affine.quarters_to_match(relative[k]))
        fit = affine.turned(relative[k], quarters) - np.eye(2, 3)
        lone = kind == LONE_DIE
        askew = (
            abs(np.log(affine.sizes(relative[k]))) if lone or as_die else np.abs(fit[:, :2]).max()
        )
        if away[k] < (0.34 if lone else 0.28) and askew < 0.33:
            answer["fit"] = fit.ravel()
            if as_die:
                answer["die_face"], answer["fit_die"] = labels["value"][k], True
                return bool(labels["visible"][k] > 0.4)
            answer["kind"], answer["fit_cell"] = kind, kind <= COVERED
            if kind in (COVERED, LONE_DIE):
                answer["die_here"] = labels["value"][k] - 1
            if kind == MANY:
                answer["high_pips"] = labels["value"][k] - MANY
            answer["obscured"] = not lone and labels["visible"][k] < 0.6
            if kind <= COVERED:
                answer["partner"] = -quarters % 4
            return True
        if away[k] < (0.55 if lone else 0.42) and askew < 0.48:
            return False
        over_tile = away[k] < 0.53 and kind <= COVERED
    if as_die:
        answer["die_face"] = 0
    else:
        cover = scene.cover_at(_PROBES @ patch.T)
        answer["kind"] = HAND if cover[4] == BY_HAND else ASKEW if over_tile else TABLE
        answer["obscured"] = (cover > 0).mean() > 0.4
    return True


def reader_batch(
    rng: Rng, scenes: Sequence[Scene], count: int, low: bool = False
) -> tuple[Array, Array]:
    crops: list[Array] = []
    answers: list[Array] = []
    while len(crops) < count:
        scene = scenes[int(rng.integers(len(scenes)))]
        picture = recolour(rng, from_jpeg(scene.jpeg))
        patches, as_die = _questions(rng, scene, low)
        if chance(rng, 0.5):
            patches[:, :, 0] *= -1
        relative = affine.compose(affine.inverse(patches)[:, None], scene.labels["patch"][None])
        relative[..., 1] *= np.sign(np.linalg.det(patches[0, :, :2]))
        for k, patch in enumerate(patches):
            answer = _NO_ANSWER.copy()
            if _answer(scene, patch, as_die[k], relative[k], answer):
                crop = affine.cut(picture, patch)
                if chance(rng, _GLARE_SHARE):
                    crop, burnt = glare(rng, crop, _UNIT)
                    answer["obscured"] = answer["obscured"] or burnt[*_PROBE_PIXELS].mean() > 0.25
                crops.append(with_faults(rng, crop))
                answers.append(answer)
    return np.stack(crops[:count]), np.stack(answers[:count])
