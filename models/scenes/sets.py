"""Kinds of domino sets and of dice."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.scenes.bodies import (
    BODY,
    DECAL_SIZE,
    DIAMOND,
    DIE,
    FACE,
    PLAIN,
    ROUND,
    Array,
    Marks,
    Rng,
    any_colour,
    body,
    chance,
    hsv,
    lightness,
    log_uniform,
    pick,
    record,
    vivid,
)
from models.scenes.tables import clouds, ornament, write

_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
_SIX = [*_CORNERS, (0, -1), (0, 1)]
_EIGHT = [*_SIX, (-1, 0), (1, 0)]
_RAILS = [(x, y) for x in (-1.1, -0.37, 0.37, 1.1) for y in (-1, 1)]
_SPOTS: list[list[tuple[float, float]]] = [
    list(spots)
    for spots in (
        *([], [(0, 0)], _CORNERS[:2], [*_CORNERS[:2], (0, 0)], _CORNERS, [*_CORNERS, (0, 0)], _SIX),
        *([*_SIX, (0, 0)], _EIGHT, [*_EIGHT, (0, 0)]),
        [*_RAILS, (-1.1, 0), (1.1, 0)],
        [*_RAILS, (-1.1, 0), (1.1, 0), (0, 0)],
        [*_RAILS, (-1.1, 0), (1.1, 0), (-0.37, 0), (0.37, 0)],
    )
]


def spots_of(value: int) -> Array:
    return np.array(_SPOTS[value], float).reshape(-1, 2)


def _white(rng: Rng) -> Array:
    return hsv(rng.uniform(30, 60), rng.uniform(0, 0.12), rng.uniform(0.8, 0.98))


def _black(rng: Rng) -> Array:
    return hsv(rng.uniform(0, 360), rng.uniform(0, 0.25), rng.uniform(0.05, 0.2))


def plain_ink(rng: Rng, ground: Array) -> Array:
    light = lightness(ground) + rng.uniform(-0.12, 0.12)
    return _black(rng) if light > 0.55 else _white(rng)


def coloured_ink(rng: Rng, ground: Array) -> Array:
    while True:
        colour = hsv(rng.uniform(0, 360), rng.uniform(0.25, 1), rng.uniform(0.25, 0.98))
        if np.abs(colour - ground).max() > 0.4 and abs(lightness(colour - ground)) > 0.14:
            return colour


@dataclass(frozen=True)
class DominoSet:
    face: Array
    back: Array
    patterns: list[int]

    @property
    def length(self) -> float:
        return 2 * float(self.face["hx"])

    @property
    def thickness(self) -> float:
        return 2 * float(self.face["hz"])


@dataclass(frozen=True)
class Dice:
    cube: Array
    patterns: list[int]
    side_pips: bool
    emblem: tuple[int, int] | None = None
    """The value whose face bears an emblem in place of pips, and that emblem's decal."""

    def showing(self, rng: Rng, value: int) -> Array:
        around = rng.permutation([v for v in (1, 2, 3) if v not in (value, 7 - value)])
        a, b = (int(v if chance(rng, 0.5) else 7 - v) for v in around)
        sides = [self.patterns[v] if self.side_pips else 0 for v in (a, 7 - a, b, 7 - b)]
        if self.emblem and self.emblem[0] == value:
            return record(BODY, self.cube, faces=[0, *sides], decal=self.emblem[1])
        return record(BODY, self.cube, faces=[self.patterns[value], *sides])


def _back_decal(rng: Rng, marks: Marks, ground: Array) -> int:
    style = pick(rng, plain=3.5, embossed=2.5, printed=4)
    if style == "plain":
        return -1
    canvas = np.zeros((DECAL_SIZE, 2 * DECAL_SIZE), np.uint8)
    centre, weight = (DECAL_SIZE, DECAL_SIZE // 2), int(rng.integers(2, 7))
    reach = int(rng.integers(25, 80)), int(rng.integers(18, 38))
    motifs = {"frame": 2, "rings": 2, "diamond": 3, "words": 3, "scroll": 2, "hatch": 1}
    parts = {pick(rng, **motifs) for _ in range(rng.integers(1, 3))}
    for part in sorted(parts):
        if part == "frame":
            inset = int(rng.integers(6, 16))
            cv2.rectangle(canvas, (inset, inset), (191 - inset, 95 - inset), 255, weight)
        elif part == "rings":
            axes = np.array(reach if chance(rng, 0.5) else (reach[1], reach[1]))
            for share in (1, 0.65, 0.3)[: rng.integers(1, 4)]:
                cv2.ellipse(
                    canvas, centre, (axes * share).astype(int).tolist(), 0, 0, 360, 255, weight
                )
        elif part == "diamond":
            points = (centre + np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]) * reach).astype(
                np.int32
            )
            cv2.drawContours(canvas, [points], 0, 255, weight if chance(rng, 0.75) else -1)
        elif part == "words" and chance(rng, 0.5):
            write(rng, canvas, (int(rng.integers(12, 50)), 62), 5, rng.uniform(0.8, 1.8))
        elif part == "words":
            upright = np.zeros(canvas.shape[::-1], np.uint8)
            write(rng, upright, (8, int(rng.integers(60, 130))), 2, rng.uniform(1.3, 2.8))
            cv2.line(
                upright, (10, 125), (86, 125), 255 * chance(rng, 0.4), int(rng.integers(3, 14))
            )
            write(rng, upright, (8, int(rng.integers(120, 170))), 7, 0.55)
            canvas |= upright.T
        elif part == "scroll":
            scroll = cv2.resize(ornament(rng, 96), (160, 76)) * 255
            canvas[10:86, 16:176] |= scroll.astype(np.uint8)
        else:
            y, x, step = *np.mgrid[10:86, 10:182], rng.integers(8, 22)
            canvas[10:86, 10:182][((x + y) % step < 3) | ((x - y) % step < 3)] = 255
    mask = cv2.resize(canvas, (DECAL_SIZE,) * 2, interpolation=cv2.INTER_AREA) / np.float32(255)
    if style == "embossed":
        return marks.add_decal(ground * 0.6, mask * rng.uniform(0, 0.5), mask * rng.normal(0, 1.5))
    ink = coloured_ink(rng, ground) if chance(rng, 0.7) else plain_ink(rng, ground)
    return marks.add_decal(ink, mask * rng.uniform(0.5, 1))


def _face_decal(rng: Rng, marks: Marks, ground: Array, spread: Array, moulded: bool) -> int:
    """Unpainted sockets or a fine mesh, as cheap moulded sets have; or stains and glints."""
    if moulded:
        canvas = np.zeros((DECAL_SIZE, 2 * DECAL_SIZE), np.uint8)
        if chance(rng, 0.6):
            radius = int(rng.integers(8, 13))
            for spot in np.vstack([spots_of(9) * spread * 96 + (x, 48) for x in (48, 144)]):
                cv2.circle(canvas, spot.astype(int).tolist(), radius, 255, 3)
        else:
            motif = ornament(rng, int(rng.choice([16, 24, 32])))
            canvas = (np.tile(motif, (6, 12))[:96, :192] * 255).astype(np.uint8)
        mask = cv2.resize(canvas, (DECAL_SIZE,) * 2, interpolation=cv2.INTER_AREA) / np.float32(255)
        tone = ground + rng.uniform(-0.06, 0.14)
        return marks.add_decal(tone.clip(0), mask, mask * rng.normal(0, 1.0))
    if chance(rng, 0.75):
        return -1
    spots = ((clouds(rng, DECAL_SIZE, int(rng.integers(4, 16))) - 0.72) * 8).clip(0, 1)
    tone = np.ones(3) if chance(rng, 0.6) else ground * 0.6
    return marks.add_decal(tone, spots * rng.uniform(0.1, 0.7), clouds(rng, DECAL_SIZE, 8) * 2)


def random_set(
    rng: Rng, marks: Marks, highest: int = 6, shape: int | None = None, hard: bool = False
) -> DominoSet:
    """`shape` asks for pips that training may never have seen. `hard` favours undivided sets."""
    material = pick(rng, ivory=4, white=3, black=9 if hard else 3.2, wood=1, tinted=1.6)
    ground = {
        "ivory": hsv(rng.uniform(32, 62), rng.uniform(0.1, 0.38), rng.uniform(0.72, 0.97)),
        "white": _white(rng),
        "black": _black(rng) + rng.uniform(0, 0.08),
        "wood": hsv(rng.uniform(20, 40), rng.uniform(0.3, 0.7), rng.uniform(0.4, 0.9)),
        "tinted": vivid(rng),
    }[material]
    ink = plain_ink(rng, ground) if chance(rng, 0.92) else coloured_ink(rng, ground)
    by_value = chance(rng, 0.7 if highest > 6 else 0.4 if material in ("ivory", "white") else 0.08)
    moulded = chance(rng, (0.85 if hard else 0.4) if material == "black" else 0.03)
    spread = rng.uniform(0.21, 0.31) * rng.uniform(0.93, 1.05, 2)
    outward = rng.uniform(-0.01, 0.04)
    if moulded:
        spread, outward = rng.uniform(0.28, 0.36) * rng.uniform(0.96, 1.02, 2), 0.0
    radius = min(rng.uniform(0.075, 0.135), 0.48 * spread[0])
    mirror, across = rng.choice([-1, 1]), chance(rng, 0.06)
    depth, rim = rng.uniform(-0.2, 1), rng.random() ** 2 * 0.6
    if shape is None:
        shape = DIAMOND if chance(rng, 0.02) else ROUND
    patterns = []
    for value in range(highest + 1):
        spots = spots_of(value) * (1, -mirror if chance(rng, 0.1) else mirror)
        patterns.append(
            marks.add_pips(
                (spots[:, ::-1] if across else spots) * spread + (outward, 0),
                radius=min(radius, 0.085) if value > 9 else radius,
                colour=coloured_ink(rng, ground) if by_value else ink,
                shape=shape,
                depth=depth,
                rim=rim,
                paint=rng.uniform(0.82, 1),
            )
        )
    bar = "none" if moulded and chance(rng, 0.75) else pick(rng, painted=14, faint=2, cut=3, none=1)
    edge = log_uniform(rng, 0.02, 0.11)
    under = any_colour(rng) if chance(rng, 0.4) else _black(rng)
    under = under if chance(rng, 0.22) else ground
    split = rng.uniform(-0.6, 0.3)
    face = body(
        kind=FACE,
        hx=rng.uniform(0.97, 1.03),
        hy=0.5,
        hz=max(edge, rng.uniform(0.1, 0.26)),
        edge=edge,
        corner=max(edge, log_uniform(rng, 0.02, 0.06 if moulded else 0.19)),
        colour=ground,
        lower=under,
        split=split,
        vein=ground * rng.uniform(0.55, 0.9),
        grain=rng.uniform(0.3, 1) if material == "wood" else rng.random() ** 3 * 0.4,
        streak=rng.uniform(2, 5) if material == "wood" else 15,
        gloss=rng.uniform(0.1, 1),
        decal=_face_decal(rng, marks, ground, spread, moulded),
        bar_width=0 if bar == "none" else log_uniform(rng, 0.012, 0.055),
        bar_length=rng.uniform(0.34, 0.52),
        bar_paint={"painted": 1, "faint": rng.uniform(0.2, 0.5)}.get(bar, rng.uniform(0, 0.25)),
        bar_colour=ground * 0.3 if bar == "cut" else ink,
        spinner=rng.uniform(0.035, 0.085) if chance(rng, 0.27) and not moulded else 0,
        metal=hsv(rng.uniform(35, 50), rng.uniform(0.1, 0.8), rng.uniform(0.4, 0.9)),
    )
    back = record(BODY, face, kind=PLAIN, colour=under, lower=ground, split=-split)
    back["decal"], back["vein"] = _back_decal(rng, marks, under), under * 0.75
    return DominoSet(face, back, patterns)


def glints(rng: Rng, marks: Marks) -> int:
    """The streaks that a lamp leaves on a polished or clear die."""
    mask = np.zeros((DECAL_SIZE, DECAL_SIZE), np.float32)
    for _ in range(rng.integers(1, 4)):
        start = rng.integers(5, 90, 2)
        end = start + rng.normal(0, 25, 2).astype(int)
        cv2.line(
            mask, start.tolist(), end.tolist(), rng.uniform(0.25, 0.9), int(rng.integers(2, 9))
        )
    return marks.add_decal(np.ones(3), cv2.GaussianBlur(mask, (0, 0), rng.uniform(1, 4)))


def random_dice(rng: Rng, marks: Marks, side: float, squat: bool = False) -> Dice:
    """`squat` dice are low and bare-sided, as they look when pasted into a picture."""
    material = pick(rng, white=4, ivory=1, japanese=2, coloured=4, black=1.3, marbled=1.3, glass=1)
    ground = {
        "white": _white(rng),
        "japanese": _white(rng),
        "ivory": hsv(rng.uniform(30, 55), rng.uniform(0.15, 0.4), rng.uniform(0.7, 0.95)),
        "black": _black(rng),
    }.get(material, vivid(rng) * rng.choice([1, 1, 0.55]))
    ink = plain_ink(rng, ground) if chance(rng, 0.85) else coloured_ink(rng, ground)
    if material == "marbled" and chance(rng, 0.3):
        ink = hsv(45, 0.6, rng.uniform(0.7, 0.95))
    spread = rng.uniform(0.2, 0.285)
    radius, red = min(rng.uniform(0.07, 0.115), 0.46 * spread), hsv(0, 0.9, rng.uniform(0.6, 0.9))
    depth, rim, red_four = rng.uniform(0, 1), rng.random() ** 2 * 0.5, chance(rng, 0.25)
    patterns = [0]
    for value in range(1, 7):
        is_red = material == "japanese" and (value == 1 or (value == 4 and red_four))
        large = value == 1 and (is_red or chance(rng, 0.12))
        narrow = rng.uniform(0.82, 1) if value == 6 else rng.choice([-1, 1])
        patterns.append(
            marks.add_pips(
                spots_of(value) * (spread, spread * narrow),
                radius=rng.uniform(0.13, 0.22) if large else radius,
                colour=red if is_red else ink,
                depth=depth,
                rim=rim,
                paint=rng.uniform(0.8, 1),
            )
        )
    edge, height = (
        side * log_uniform(rng, 0.03, 0.2),
        side * (rng.uniform(0.4, 0.8) if squat else 1),
    )
    veins = {"marbled": vivid(rng), "glass": (ground * 1.5 + 0.1).clip(0, 1)}
    cube = body(
        kind=DIE,
        hx=side / 2,
        hy=side / 2,
        hz=height / 2,
        edge=edge,
        corner=edge * (1.5 if squat else 1),
        ball=side * rng.uniform(0.68, 0.78) if chance(rng, 0.45) else 0,
        colour=ground,
        vein=veins.get(material, ground),
        grain=rng.uniform(0.4, 1),
        streak=rng.uniform(10, 40),
        gloss=rng.uniform(0.2, 1),
        decal=glints(rng, marks) if chance(rng, 0.6 if material == "glass" else 0.15) else -1,
    )
    return Dice(cube, patterns, not squat)
