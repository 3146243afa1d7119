"""Questions for the reader about places in scenes, and their answers."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from companion.vision import affine
from companion.vision.classes import ASKEW, BACK, COVERED, HAND, LONE_DIE, MANY, SIDES, TABLE
from models.augment import recolour
from models.scenes.bodies import Array, Rng, chance
from models.scenes.camera import from_jpeg
from models.scenes.generate import SIZE, Scene
from models.scenes.stage import DIE_TOP

UNASKED = -100
ANSWER = np.dtype(
    [
        *((name, "i8") for name in ("kind", "die_here", "partner", "die_face")),
        ("fit", "f4", 6),
        ("fit_cell", "?"),
        ("fit_die", "?"),
    ]
)
Lures = Mapping[int, tuple[Array, Array]]
"""For a scene's number, the patches that the finder wrongly takes for halves, and for dice."""
_INTEREST = {DIE_TOP: 2.2, COVERED: 2.5, LONE_DIE: 1.5, BACK: 0.8, HAND: 0.3, MANY: 2, 0: 1.5}


def _jitter(rng: Rng, patches: Array) -> Array:
    count = len(patches)
    strength = np.where(rng.random(count) < 0.7, 0.6, 1.5)[:, None, None]
    noise = rng.normal(0, 1, (count, 2, 3)) * (0.04, 0.04, 0.065)
    noise[:, :, :2] += rng.normal(0, 0.045, (count, 1, 1)) * np.eye(2)
    noise[:, :, :2] += rng.normal(0, 0.07, (count, 1, 1)) * np.array([[0, -1], [1, 0]])
    return affine.compose(patches, np.eye(2, 3) + (noise * strength).clip(-0.23, 0.23))


def _questions(rng: Rng, scene: Scene, lures: tuple[Array, Array] | None) -> tuple[Array, Array]:
    """Patches to ask about, and for each whether it is asked about as a die's top."""
    labels = scene.labels[np.abs(scene.labels["patch"][:, :, 2] - SIZE / 2).max(1) < SIZE / 2 - 8]
    patches, as_die = [], []
    if len(labels):
        tops = labels["kind"] == DIE_TOP
        only_dice = np.isin(labels["kind"], (DIE_TOP, LONE_DIE)).all()
        interest = np.array([_INTEREST.get(kind, 1.0) for kind in labels["kind"].tolist()], float)
        interest *= np.where(only_dice & ~tops, 0.15, 1) * np.where(labels["visible"] < 0.2, 0.4, 1)
        count = min(len(labels), 9)
        for k in rng.choice(len(labels), count, replace=False, p=interest / interest.sum()):
            patches.append(labels["patch"][k])
            as_die.append(tops[k])
        for k in rng.choice(len(labels), 3, p=interest / interest.sum()):
            patch = labels["patch"][k].copy()
            if tops[k]:  # a die's side is no top
                patch[:, 2] += labels["drop"][k] * rng.uniform(0.4, 1.1) + rng.normal(0, 5, 2)
            elif chance(rng, 0.75):
                patch = affine.shifted(
                    patch, np.array(SIDES[rng.integers(4)]) * rng.uniform(1, 1.08)
                )
            else:
                patch = affine.shifted(patch, rng.uniform(-1.3, 1.3, 2))
            patches.append(patch)
            as_die.append(tops[k] != chance(rng, 0.12))
    for _ in range(1 if len(labels) else 3):
        shape = np.array([[3 * np.log(scene.unit / affine.BEST_SIZE), 0, 0, 0, 0]]) + rng.normal(
            0, 0.4, 5
        )
        patches.append(affine.from_shape(shape, rng.uniform(20, SIZE - 20, (1, 2)))[0])
        as_die.append(chance(rng, 0.3))
    for is_die, wrong in enumerate(lures or ()):
        for k in rng.permutation(len(wrong))[: 1 if len(labels) else 3]:
            patches.append(wrong[k])
            as_die.append(bool(is_die))
    asked = _jitter(rng, np.array(patches, float))
    quarters = affine.quarters_to_upright(asked) + (rng.random(len(asked)) < 0.15) * rng.integers(
        1, 4
    )
    return affine.turned(asked, quarters), np.array(as_die, bool)


def _answer(scene: Scene, patch: Array, as_die: bool, relative: Array, answer: Array) -> bool:
    """Fill in the truth about one patch. False if it is too near a border to have one answer."""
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
                answer["die_face"], answer["fit_die"] = labels["die"][k], True
                return bool(labels["visible"][k] > 0.4)
            answer["kind"], answer["fit_cell"] = kind, kind <= COVERED
            if kind in (COVERED, LONE_DIE):
                answer["die_here"] = labels["die"][k] - 1
            if kind <= COVERED:
                answer["partner"] = -quarters % 4
            return True
        if away[k] < (0.55 if lone else 0.42) and askew < 0.48:
            return False
        over_tile = away[k] < 0.53 and kind <= COVERED
    x, y = (patch[:, 2] // 4).astype(int).clip(0, SIZE // 4 - 1)
    if as_die:
        answer["die_face"] = 0
    else:
        answer["kind"] = HAND if scene.hand_mask()[y, x] else ASKEW if over_tile else TABLE
    return True


def reader_batch(
    rng: Rng, scenes: Sequence[Scene], lures: Lures, count: int
) -> tuple[Array, Array]:
    crops: list[Array] = []
    answers: list[Array] = []
    while len(crops) < count:
        number = int(rng.integers(len(scenes)))
        scene, picture = scenes[number], recolour(rng, from_jpeg(scenes[number].jpeg))
        patches, as_die = _questions(rng, scene, lures.get(number))
        if chance(rng, 0.5):
            patches[:, :, 0] *= -1
        relative = affine.compose(affine.inverse(patches)[:, None], scene.labels["patch"][None])
        relative[..., 1] *= np.sign(np.linalg.det(patches[0, :, :2]))
        for k, patch in enumerate(patches):
            answer = np.array(
                (UNASKED, UNASKED, UNASKED, UNASKED, np.zeros(6), False, False), ANSWER
            )
            if _answer(scene, patch, as_die[k], relative[k], answer):
                crop = affine.cut(picture, patch)
                crops.append(cv2.blur(crop, (3, 3)) if chance(rng, 0.04) else crop)
                answers.append(answer)
    return np.stack(crops[:count]), np.stack(answers[:count])
