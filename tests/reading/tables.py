"""Generated pictures of a plain table with a clear set, for cases that the samples lack."""

import json
from dataclasses import replace

import numpy as np

from companion import samples
from companion.rules import position_from_json
from companion.vision.photo import Photo
from models.scenes import bodies
from models.scenes.bodies import BODY, PIPS, Marks, record
from models.scenes.layouts import ColumnPlan, Habits
from models.scenes.render import LOOK, random_room
from models.scenes.sets import random_dice, random_set
from models.scenes.stage import Stage
from models.scenes.trials import column_tiles, developed, extent_of, framing

IVORY, INK, FELT = (0.8, 0.88, 0.92), (0.08, 0.08, 0.08), (0.3, 0.42, 0.2)
HABITS = Habits(gap=0.04, wobble=0.008, dice_askew=0.15, length=2)
TRUTH = json.loads((samples.FOLDER / "truth.json").read_text())


def sample_position(name):
    keys = ("game", "grid", "columns")
    return position_from_json({key: TRUTH[name][key] for key in keys if key in TRUTH[name]})


def plain_stage(table=FELT, highest=6, glint=0.1):
    rng, marks = np.random.default_rng(4), Marks()
    tiles, dice = random_set(rng, marks, highest, bodies.ROUND), random_dice(rng, marks, 0.68)
    plain = {"colour": IVORY, "lower": IVORY, "vein": IVORY, "decal": -1, "gloss": 0.5}
    size = {"hx": 1, "hz": 0.17, "edge": 0.05, "corner": 0.09}
    bar = {"bar_width": 0.025, "bar_length": 0.42, "bar_paint": 1, "bar_colour": INK, "spinner": 0}
    tiles = replace(
        tiles,
        face=record(BODY, tiles.face, **plain, **size, **bar),
        back=record(BODY, tiles.back, **plain, **size),
    )
    red = dict.fromkeys(("colour", "lower", "vein"), (0.1, 0.1, 0.7))
    dice = replace(
        dice, cube=record(BODY, dice.cube, **red, decal=-1, ball=0, edge=0.06, corner=0.06)
    )
    for numbers, colour in ((tiles.patterns, INK), (dice.patterns[1:], (0.95, 0.95, 0.95))):
        for k in numbers:
            marks.pips[k] = record(PIPS, marks.pips[k], colour=colour, paint=1, radius=0.09)
    room = random_room(rng, gentle=True)
    light = {"room": 0.6, "sun": 0.4, "lamp": (0, 28, 40), "lean_x": 0, "lean_y": 0.7}
    look = record(LOOK, room.look, **light, glint=glint, polish=150, exposure=0.95, table_gloss=0)
    cloth = np.full_like(room.table, table)
    return Stage(
        marks, tiles, [dice], replace(room, table=cloth, look=look, shade=room.shade * 0 + 1)
    )


def square_pieces(square, habits=HABITS):
    rng, cells = np.random.default_rng(0), square.cells
    pieces = [habits.die(rng, habits.cell(square.start), cells[square.start], False)]
    for laid in square.tiles:
        pieces += habits.laid(rng, laid.tile, laid.at, [cells[cell] for cell in laid.at])
    return pieces


def column_pieces(position, stacked=False, sideways=False):
    lefts = tuple(complex(k * (1.4 + sideways)) for k in range(7))
    plan = ColumnPlan(HABITS, stacked, sideways, lefts, (0,) * 7)
    return column_tiles(np.random.default_rng(0), plan, position)


def camera_for(pieces, tilt=20, turn=0, size=(560, 420), fill=0.8):
    return framing(extent_of(pieces, plain_stage()), size, tilt, turn, fill)


def picture_of(pieces, camera=None, stage=None, extras=(), **view):
    shot = (stage or plain_stage()).shoot(pieces, camera or camera_for(pieces, **view), extras, 1)
    return developed(np.random.default_rng(0), shot.picture)


def photo_of(pieces, *args, **view):
    return Photo.from_array(picture_of(pieces, *args, **view))
