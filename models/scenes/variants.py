"""Less usual sets, dice and tables, made by changing a usual stage.

Only training scenes have them. Benchmarks and tests keep to the usual stages, so their pictures
stay the same when a variant is added.
"""

from dataclasses import replace

import cv2
import numpy as np

from models.scenes.bodies import (
    BODY,
    DECAL_SIZE,
    Array,
    Marks,
    Rng,
    any_colour,
    chance,
    hsv,
    lightness,
    log_uniform,
    pick,
    record,
    vivid,
)
from models.scenes.sets import Dice, DominoSet, coloured_ink, glints, plain_ink, spots_of
from models.scenes.stage import Stage
from models.scenes.tables import SIZE, clouds, doodle, ornament, write

_ACROSS = np.linspace(-1, 1, DECAL_SIZE, dtype=np.float32)
_CLUB_COLOURS = (
    *((200, 0.85, 0.8), (105, 0.8, 0.7), (355, 0.85, 0.8), (25, 0.55, 0.6), (225, 0.75, 0.55)),
    *((46, 0.85, 0.95), (315, 0.7, 0.7), (170, 0.85, 0.6), (275, 0.6, 0.45), (24, 0.85, 0.95)),
    *((350, 0.7, 0.35), (200, 0.08, 0.62), (140, 0.6, 0.3)),
)
"""The hue, saturation and value of the paints in sets that give each number its own colour."""


def _decal(canvas: Array) -> Array:
    return cv2.resize(canvas, (DECAL_SIZE,) * 2, interpolation=cv2.INTER_AREA) / np.float32(255)


def _bold_word(rng: Rng, width: int, height: int, letters: int) -> Array:
    """Return a mask of so many letters, stretched to fill a box."""
    canvas = np.zeros((110, 90 * letters), np.uint8)
    write(rng, canvas, (8, 80), letters, 2.4)
    thick = cv2.dilate(canvas, np.ones((int(rng.integers(1, 8)),) * 2, np.uint8))
    x, y, w, h = cv2.boundingRect(thick)
    return cv2.resize(thick[y : y + h, x : x + w], (width, height), interpolation=cv2.INTER_AREA)


def _brand(rng: Rng) -> Array:
    """Return the mask of a maker's or a brewer's name, across a back or along it."""
    across = chance(rng, 0.55)
    canvas = np.zeros((192, 96) if across else (96, 192), np.uint8)
    rows, columns = canvas.shape
    width, height = int(columns * rng.uniform(0.6, 0.98)), int(rng.integers(28, 66))
    left, top = (columns - width) // 2, (rows - height) // 2 - int(rng.integers(0, 12))
    letters = int(rng.integers(1, 4) if across else rng.integers(2, 7))
    word = _bold_word(rng, width, height, letters)
    canvas[top : top + height, left : left + width] = 255 - word if chance(rng, 0.12) else word
    if chance(rng, 0.6):
        strip = canvas[top + height + 4 : top + height + int(rng.integers(10, 20))]
        small = _bold_word(rng, width, len(strip), 7)
        strip[:, left : left + width] = 255 - small // 2 if chance(rng, 0.5) else small
    return _decal(np.ascontiguousarray(canvas.T) if across else canvas)


def _other_back(rng: Rng, marks: Marks, back: Array) -> Array:
    ground, style = back["colour"], pick(rng, brand=4, domed=4, plain=1.5, picture=1)
    if style == "brand":
        ink = coloured_ink(rng, ground) if chance(rng, 0.6) else plain_ink(rng, ground)
        return record(BODY, back, decal=marks.add_decal(ink, _brand(rng) * rng.uniform(0.55, 1)))
    if style == "picture":
        colours = np.dstack([clouds(rng, DECAL_SIZE, 4) for _ in "bgr"])
        colours *= 1 - 0.8 * doodle(rng, DECAL_SIZE, 5)[..., None]
        panel = np.maximum.outer(np.abs(_ACROSS), np.abs(_ACROSS)) < rng.uniform(0.6, 0.92)
        return record(BODY, back, decal=marks.add_decal(colours, panel))
    if style == "plain":
        return record(BODY, back, decal=-1)
    dome = -np.add.outer(_ACROSS**4, 0.6 * _ACROSS**8) * rng.uniform(1, 6)
    sheen = np.outer(
        np.exp(-(((_ACROSS - rng.uniform(-0.8, 0.8)) / rng.uniform(0.08, 0.6)) ** 2)),
        np.exp(-(((_ACROSS - rng.normal(0, 0.25)) / 0.75) ** 4)),
    )
    decal = marks.add_decal(np.ones(3), sheen * rng.uniform(0, 0.35), dome)
    return record(BODY, back, decal=decal, gloss=rng.uniform(0.5, 1))


def _shine(rng: Rng, marks: Marks, patterns: list[int]) -> None:
    """Give pips the highlight of wet paint, or the half shadow of a deep hollow."""
    shine = rng.uniform(0.3, 0.95) if chance(rng, 0.6) else -rng.uniform(0.3, 0.85)
    reach = rng.uniform(0.2, 0.5) if shine > 0 else rng.uniform(0.5, 1)
    spot = (*rng.normal(0, 0.4, 2), reach)
    for number in patterns:
        marks.pips[number]["shine"], marks.pips[number]["shine_spot"] = shine, spot


def _club_set(rng: Rng, marks: Marks, usual: DominoSet) -> DominoSet:
    """Return a thick white set with a heavy bar and wide, coloured pips, as most large sets are."""
    ground = hsv(rng.uniform(30, 60), rng.uniform(0, 0.16), rng.uniform(0.82, 0.98))
    wide, radius = rng.uniform(0.26, 0.33), rng.uniform(0.09, 0.13)
    spread, bar = np.array([wide * rng.uniform(0.86, 1), wide]), rng.uniform(0.025, 0.07)
    paints, depth, rim = rng.permutation(_CLUB_COLOURS), rng.uniform(0, 1), rng.uniform(0, 0.35)
    mirror, turned, black = rng.choice([-1, 1]), chance(rng, 0.1), chance(rng, 0.12)
    patterns = []
    for value in range(len(usual.patterns)):
        spots = spots_of(value) * (1, mirror)
        if value == 10 and chance(rng, 0.12):  # some makers put the row of four in the middle
            sides = [(x, y) for x in (-1, 0, 1) for y in (-1, 1)]
            spots = np.array([*sides, *((x, 0) for x in (-1.1, -0.37, 0.37, 1.1))])
        spots = (spots[:, ::-1] if turned and value > 6 else spots) * spread + (bar / 2, 0)
        largest = spread[0] * (rng.uniform(0.27, 0.35) if value > 9 else 0.47)
        hue, saturation, level = paints[value] * rng.uniform(0.88, 1.05, 3)
        colour = hsv(hue, min(saturation, 1), 0.12 if black else min(level, 1))
        patterns.append(
            marks.add_pips(
                spots, radius=min(radius, largest), colour=colour, depth=depth, rim=rim, paint=1
            )
        )
    look = {"colour": ground, "lower": ground, "grain": 0, "hz": rng.uniform(0.14, 0.25)}
    look["corner"] = max(float(usual.face["edge"]), rng.uniform(0.08, 0.2))
    face = record(
        BODY, usual.face, **look, decal=-1, bar_width=bar, bar_paint=1, bar_colour=0.08,
        bar_length=rng.uniform(0.36, 0.46), spinner=usual.face["spinner"] * chance(rng, 0.3),
    )  # fmt: skip
    return DominoSet(face, record(BODY, usual.back, **look, decal=-1), patterns)


def _card_set(rng: Rng, marks: Marks, usual: DominoSet) -> DominoSet:
    """Return dominoes printed on card: thin, often long, and with large flat pips."""
    ground = hsv(rng.uniform(40, 60), rng.choice([0.05, 0.3, 0.85]), rng.uniform(0.8, 0.98))
    ink = coloured_ink(rng, ground) if chance(rng, 0.5) else plain_ink(rng, ground)
    spread, mirror, patterns = rng.uniform(0.21, 0.29), rng.choice([-1, 1]), []
    large = rng.uniform(0.08, 0.19)
    for value in range(7):
        radius = min(large, spread * (0.48 if value == 6 else 0.68))
        radius *= rng.uniform(1, 1.6) if value == 1 else 1
        spots = spots_of(value) * spread * (1, mirror)
        patterns.append(marks.add_pips(spots, radius=radius, colour=ink, paint=1))
    face = record(
        BODY, usual.face, hx=rng.choice([1, rng.uniform(1, 1.3)]), hz=0.015, edge=0.01,
        corner=0.03, colour=ground, lower=ground, grain=0, decal=-1, spinner=0, bar_colour=ink,
        bar_paint=1, bar_length=0.52, bar_width=rng.uniform(0.012, 0.03),
    )  # fmt: skip
    return DominoSet(face, record(BODY, usual.back, hx=face["hx"], hz=0.015, edge=0.01), patterns)


def _other_set(rng: Rng, marks: Marks, tiles: DominoSet, may_be_card: bool) -> DominoSet:
    larger = len(tiles.patterns) > 7
    if chance(rng, 0.75 if larger else 0.12):
        tiles = _club_set(rng, marks, tiles)
    elif may_be_card and not larger and chance(rng, 0.15):
        return _card_set(rng, marks, tiles)
    if chance(rng, 0.35):
        _shine(rng, marks, tiles.patterns)
    if tiles.face["decal"] < 0 and chance(rng, 0.12):
        tiles = replace(tiles, face=record(BODY, tiles.face, decal=glints(rng, marks)))
    return replace(tiles, back=_other_back(rng, marks, tiles.back)) if chance(rng, 0.5) else tiles


def _clear_top(rng: Rng, marks: Marks, ground: Array) -> int:
    """Return the top of a clear die: a dark rim, an inner glow, and the far pips' ghosts."""
    ghosts = np.zeros((DECAL_SIZE,) * 2, np.float32)
    middle, spread = rng.normal(48, 9, 2), rng.uniform(14, 24)
    for spot in spots_of(int(rng.integers(1, 7))) * spread + middle:
        cv2.circle(ghosts, spot.astype(int).tolist(), int(rng.integers(5, 9)), 1.0, -1)
    soft = cv2.GaussianBlur(ghosts, (0, 0), rng.uniform(1.5, 4)) * rng.uniform(0, 0.3)
    rim = np.maximum.outer(np.abs(_ACROSS), np.abs(_ACROSS)) ** 4 * rng.uniform(-0.8, 0.5)
    glow = (clouds(rng, DECAL_SIZE, 4) - 0.5) * rng.uniform(0.3, 1.6)
    colours = ground * (1 + rim + glow).clip(0.1)[..., None] + soft[..., None]
    return marks.add_decal(colours.clip(0, 1), np.ones_like(ghosts))


def _other_dice(rng: Rng, marks: Marks, dice: Dice) -> Dice:
    cube, patterns = dice.cube.copy(), dice.patterns[1:]
    style = pick(rng, usual=12, clear=3, glitter=1.5, casino=1.2, emblem=1, rounded=1.5, small=1)
    if style in ("clear", "casino"):
        cube["colour"] = cube["lower"] = cube["vein"] = vivid(rng) * rng.uniform(0.4, 0.9)
        cube["decal"] = _clear_top(rng, marks, cube["colour"])
        for number in patterns:
            marks.pips[number]["colour"] = rng.uniform(0.8, 0.95)
    ink = marks.pips[patterns[1]]["colour"]
    if style == "casino":
        cube["edge"] = cube["corner"] = 0.01
        cube["ball"], serial = 0, np.zeros((DECAL_SIZE,) * 2, np.uint8)
        serial[38:58, 16:80] = cv2.erode(_bold_word(rng, 64, 20, 3), np.ones((2, 2), np.uint8))
        if chance(rng, 0.5):
            cube["decal"] = marks.add_decal(hsv(45, 0.5, 0.9), _decal(serial) * rng.uniform(0.3, 1))
        spread = rng.uniform(0.24, 0.3)
        for value, number in enumerate(patterns, 1):
            marks.pips[number]["spots"][:value] = spots_of(value) * spread
            marks.pips[number]["radius"], marks.pips[number]["depth"] = 0.42 * spread, 0
    elif style == "glitter":
        specks = ((clouds(rng, DECAL_SIZE, int(rng.integers(10, 32))) - 0.55) * 6).clip(0, 1)
        cube["decal"] = marks.add_decal(any_colour(rng), specks * rng.uniform(0.3, 0.8))
    elif style == "rounded":
        cube["ball"] = 2 * cube["hx"] * rng.uniform(0.65, 0.71)
    elif style == "small":
        shrink = rng.uniform(0.6, 0.85)
        for number in patterns:
            marks.pips[number]["radius"] *= shrink
    elif style == "emblem":
        emblem = np.zeros((DECAL_SIZE,) * 2, np.float32)
        emblem[18:78, 18:78] = ornament(rng, 60) if chance(rng, 0.5) else doodle(rng, 60, 4)
        return replace(dice, emblem=(int(rng.choice([1, 6])), marks.add_decal(ink, emblem)))
    if chance(rng, 0.25):
        _shine(rng, marks, patterns)
    return replace(dice, cube=cube)


def _game_board(rng: Rng) -> Array:
    """Return a printed board, whose ruled fields hold words, emblems and dots."""
    width = int(log_uniform(rng, 18, 70))
    height = int(width * rng.choice([1, 1, 1.5, 2]))
    ground = any_colour(rng) if chance(rng, 0.6) else hsv(rng.uniform(0, 360), 0.1, 0.85)
    board = np.full((SIZE + height, SIZE + width, 3), ground, np.float32)
    line = np.full(3, 0.1 if lightness(ground) > 0.3 or chance(rng, 0.3) else 0.85)
    dot = np.zeros((64, 64), np.float32)
    cv2.circle(dot, (32, 32), int(rng.integers(4, 14)), 1.0, -1)
    motifs = [dot, ornament(rng, 64), doodle(rng, 64, 4), _bold_word(rng, 64, 64, 2) / 255]
    motifs = [np.pad(motif, int(rng.integers(4, 30))) for motif in motifs]
    masks = [cv2.resize(m, (width, height), interpolation=cv2.INTER_AREA) for m in motifs]
    inks, busy, rule = [line, vivid(rng), any_colour(rng)], rng.random(), int(rng.integers(1, 3))
    for top in range(0, SIZE, height):
        for left in range(0, SIZE, width):
            field = board[top : top + height, left : left + width]
            if chance(rng, 0.25 * busy):
                field[: int(height * rng.choice([0.25, 1]))] = inks[rng.integers(1, 3)]
            if chance(rng, busy):
                field += (inks[rng.integers(3)] - field) * masks[rng.integers(4)][..., None]
            field[:rule], field[:, :rule] = line, line
    return np.ascontiguousarray(board[:SIZE, :SIZE])


def _dotted_cloth(rng: Rng) -> Array:
    """Return a cloth whose dots, in rows or staggered, are often the size and colour of pips."""
    ground = any_colour(rng) if chance(rng, 0.5) else np.full(3, rng.choice([0.1, 0.9]))
    ink = plain_ink(rng, ground) if chance(rng, 0.7) else coloured_ink(rng, ground)
    step = int(log_uniform(rng, 8, 36))
    motif, radius = np.zeros((64, 64), np.float32), int(rng.integers(6, 16))
    for corner in [(32, 32), *[(0, 0), (0, 64), (64, 0), (64, 64)] * chance(rng, 0.6)]:
        cv2.circle(motif, corner, radius, 1.0, -1)
    one = cv2.resize(motif, (step, step), interpolation=cv2.INTER_AREA)
    mask = np.tile(one, (SIZE // step + 1,) * 2)[:SIZE, :SIZE, None]
    return np.ascontiguousarray(ground + (ink - ground) * mask, np.float32)


def with_hard_backs(rng: Rng, stage: Stage) -> Stage:
    """Return the stage with backs that look like something else.

    A name across a back looks like a divider, and dark backs with pale rims like a ruled board.
    """
    marks, tiles, style = stage.marks, stage.tiles, pick(rng, brand=5.5, rimmed=3, other=1.5)
    if chance(rng, 0.25):
        tiles = _club_set(rng, marks, tiles)
    ground = tiles.face["colour"]
    back = record(BODY, tiles.back, colour=ground, lower=ground, vein=ground, decal=-1)
    if style == "brand":
        ink = coloured_ink(rng, ground) if chance(rng, 0.4) else plain_ink(rng, ground)
        back["decal"] = marks.add_decal(ink, _brand(rng) * rng.uniform(0.5, 1))
    elif style == "other":
        back = _other_back(rng, marks, back)
    else:
        layer = plain_ink(rng, ground) if chance(rng, 0.65) else coloured_ink(rng, ground)
        if chance(rng, 0.5):
            back["colour"], back["vein"], back["split"] = layer, layer, rng.uniform(0.6, 0.95)
        else:
            rim = rng.uniform(0.04, 0.18)
            panel = np.outer(np.abs(_ACROSS) < 1 - rim, np.abs(_ACROSS) < 1 - rim / 2)
            back["decal"] = marks.add_decal(layer, panel)
    return replace(stage, tiles=replace(tiles, back=back))


def varied(rng: Rng, stage: Stage, may_be_card: bool = False) -> Stage:
    """Return the stage with, by chance, a less usual set, dice, table or light."""
    marks, room = stage.marks, stage.room
    table = pick(rng, usual=83, board=8, dotted=4, studio=5)
    if table == "studio":  # a shop's picture, whose white ground shows next to no shadow
        look = record(room.look.dtype, room.look, occlusion=0.3, exposure=1.05, table_gloss=0)
        white = np.full((SIZE, SIZE, 3), rng.uniform(1, 2.2), np.float32)
        room = replace(room, table=white, look=look)
    elif table != "usual":
        room = replace(room, table=_game_board(rng) if table == "board" else _dotted_cloth(rng))
    dice = [_other_dice(rng, marks, each) for each in stage.dice]
    return Stage(marks, _other_set(rng, marks, stage.tiles, may_be_card), dice, room)
