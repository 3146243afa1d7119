"""From bodies, a table, a light and a camera to a picture."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import cv2
import numpy as np

from models.scenes import tracer
from models.scenes.bodies import (
    BODY,
    DECAL_SIZE,
    PIPS,
    SKIN,
    Array,
    Marks,
    Rng,
    chance,
    log_uniform,
    record,
)
from models.scenes.camera import Camera
from models.scenes.tables import clouds, table_texture

_NUMBERS = """ground_x ground_y ground_scale occlusion lean_x lean_y penumbra table_turn table_scale
    table_gloss pixel wall fill_x fill_y glint polish sheen exposure"""
LOOK = np.dtype(
    [
        *((name, "f4") for name in _NUMBERS.split()),
        *((name, "f4", 3) for name in ("lamp", "room", "sun")),
    ],
    align=True,
)
_CORNERS = np.array(list(product((-1, 1), repeat=3)))
_GROUND = 448


@dataclass(frozen=True)
class Room:
    """The table and its light. `shade` is the shadow of things out of sight, such as the phone."""

    table: Array
    look: Array
    shade: Array


def random_room(rng: Rng, gentle: bool = False) -> Room:
    """A `gentle` room has no extremes of exposure or glare: one in which people would play."""
    angle, slant = rng.uniform(0, 2 * np.pi), np.tan(np.radians(rng.uniform(3, 58)))
    lean = slant * np.array([np.cos(angle), np.sin(angle)])
    direct, warmth = rng.uniform(0.1, 0.85), rng.normal(0.03, 0.12)
    tint = np.array([1 - 1.3 * warmth, 1 + rng.normal(0, 0.03), 1 + warmth]).clip(0.35)
    dim = chance(rng, 0.15) and not gentle
    look = record(
        LOOK,
        lamp=np.array([*lean, 1]) * rng.uniform(18, 60),
        lean_x=lean[0],
        lean_y=lean[1],
        room=(1 - direct) * tint * rng.uniform(0.93, 1.07, 3),
        sun=direct * tint * np.hypot(1, slant) ** 0.8,
        occlusion=rng.uniform(0.7, 3.5),
        penumbra=log_uniform(rng, 0.08, 1.2),
        table_turn=rng.uniform(0, 2 * np.pi),
        table_scale=log_uniform(rng, 9, 45),
        table_gloss=rng.random() ** 3 * 0.4,
        wall=rng.uniform(0.05, 0.6),
        fill_x=rng.normal(0, 0.2),
        fill_y=rng.normal(0, 0.2),
        glint=log_uniform(rng, 0.1, 0.5 if gentle else 1.3),
        polish=log_uniform(rng, 20, 500),
        sheen=log_uniform(rng, 0.003, 0.05),
        exposure=rng.uniform(0.3, 0.7) if dim else rng.uniform(0.72, 1.05 if gentle else 1.2),
    )
    shade = np.ones((64, 64), np.float32)
    if chance(rng, 0.4):
        cv2.fillPoly(shade, [rng.integers(0, 64, (rng.integers(3, 7), 2), np.int32)], 0.0)
        shade = cv2.GaussianBlur(shade, (0, 0), log_uniform(rng, 0.4, 4)).astype(np.float32)
    return Room(table_texture(rng), look, shade)


@cache
def _veins() -> Array:
    rng = np.random.default_rng(1)
    layers = [(clouds(rng, 256, 24) - 0.5) * 3 + 0.5, clouds(rng, 256, 40), clouds(rng, 256, 40)]
    return np.dstack(layers).clip(0, 1).astype(np.float32)


def _corners(bodies: Array) -> Array:
    local = _CORNERS * np.stack([bodies["hx"], bodies["hy"], bodies["hz"]], -1)[:, None]
    plan = (local[..., 0] + 1j * local[..., 1]) * np.exp(1j * bodies["yaw"])[:, None]
    centres = np.stack([bodies["x"], bodies["y"], bodies["z"]], -1)[:, None]
    corners: Array = np.stack([plan.real, plan.imag, local[..., 2]], -1) + centres
    return corners


def _ground(bodies: Array, corners: Array, room: Room, camera: Camera, look: Array) -> Array:
    """Heights seen from above (sharp, soft and softer), and the lamp's share after far shadows."""
    span = 1.7 * max(camera.size) / camera.pixels_a_half
    origin, scale = np.array(camera.target) - span / 2, _GROUND / span
    look["ground_x"], look["ground_y"], look["ground_scale"] = origin[0], origin[1], scale
    heights = np.zeros((_GROUND, _GROUND), np.float32)
    hands = np.ones((_GROUND // 4, _GROUND // 4), np.float32)
    for k in np.argsort(bodies["z"] + bodies["hz"]):
        b, plan = bodies[k], corners[k, [0, 2, 6, 4], :2]
        centre = plan.mean(0)
        if b["kind"] == SKIN:
            cast = (plan - b["z"] * np.array([look["lean_x"], look["lean_y"]]) - origin) * scale / 4
            cv2.fillConvexPoly(hands, cast.astype(np.int32), 0.0)
            continue
        inset = np.clip((0.3 * b["corner"] + 0.6 / scale) / np.array([b["hy"], b["hx"]]), 0, 0.45)
        edges = np.roll(plan, -1, 0) - plan
        cuts = np.tile(inset, 2)[:, None] * edges * (0.5 if b["corner"] < 0.2 else 0.9)
        outline = np.stack([plan + cuts, plan + edges - cuts], 1).reshape(-1, 2)
        outline = centre + (outline - centre) * (1 - 0.5 / scale / max(b["hx"], 0.3))
        points = ((outline - origin) * scale * 16).astype(np.int32)
        cv2.fillConvexPoly(heights, points, float(b["z"] + b["hz"]), shift=4)
    near = cv2.GaussianBlur(heights, (0, 0), max(0.6, 0.1 * scale))
    small = cv2.resize(heights, hands.shape, interpolation=cv2.INTER_AREA)
    wide = cv2.GaussianBlur(small, (0, 0), 0.16 * scale)
    cover = cv2.GaussianBlur(hands, (0, 0), 0.1 * scale) * cv2.resize(room.shade, hands.shape)
    far = [cv2.resize(layer, heights.shape) for layer in (wide, cover)]
    return cv2.merge([heights, near, *far])


def render(
    parts: list[Array], marks: Marks, room: Room, camera: Camera, finer: float = 1.25
) -> tuple[Array, Array]:
    """The picture, and which body each pixel shows (-1: the table)."""
    width, height = (round(side * finer) for side in camera.size)
    fine = replace(camera, size=(width, height), pixels_a_half=camera.pixels_a_half * finer)
    bodies = np.array(parts, BODY).reshape(-1)
    placed, on_edge = bodies.copy(), bodies["on_edge"] > 0
    placed["hy"][on_edge], placed["hz"][on_edge] = bodies["hz"][on_edge], bodies["hy"][on_edge]
    corners = _corners(placed)
    seen = fine.project(corners)
    boxes = np.hstack([seen.min(1), seen.max(1) + 2]).clip(0, [width, height] * 2).astype(np.int32)
    eye, rays = fine.eye, np.linalg.inv(fine.matrix)
    depth = np.full((height, width), 1e6, np.float32)
    owner = np.full((height, width), -1, np.int16)
    tracer.cast_rays(bodies, boxes, eye, rays, depth, owner)

    look = record(LOOK, room.look, pixel=1.2 / (fine.pixels_a_half * fine.distance))
    ground = _ground(placed, corners, room, camera, look)
    decals = np.array(marks.decals, np.float32).reshape(-1, DECAL_SIZE, DECAL_SIZE, 6)
    scene = bodies, np.array(marks.pips, PIPS), decals, _veins(), room.table, ground
    light = np.empty((height, width, 3), np.float32)
    tracer.shade(scene, look.reshape(1), eye, rays, (depth, owner), light)
    picture = cv2.convertScaleAbs(light, alpha=255 * float(look["exposure"]))
    return (
        cv2.resize(picture, camera.size, interpolation=cv2.INTER_AREA),
        cv2.resize(owner, camera.size, interpolation=cv2.INTER_NEAREST_EXACT),
    )
