"""The inner loops of the renderer: rays against rounded boxes, then light and shadow."""

from collections.abc import Callable
from math import cos, exp, sin, sqrt
from typing import Any, TypeVar, cast

import numba

from models.scenes.bodies import DECAL_SIZE, DIAMOND, DIE, FACE, RING, SKIN, Array

Function = TypeVar("Function", bound=Callable[..., Any])
Triple = tuple[float, float, float]


def compiled(function: Function) -> Function:
    compiler: Any = numba.njit
    # Nothing here allocates, and counting references to the arrays would double the time.
    options = {"cache": True, "fastmath": True, "error_model": "numpy", "_nrt": False}
    return cast(Function, compiler(**options)(function))


@compiled
def _clamp(value: float) -> float:
    return min(1.0, max(0.0, value))


@compiled
def _unit(x: float, y: float, z: float) -> Triple:
    scale = 1 / sqrt(x * x + y * y + z * z + 1e-12)
    return x * scale, y * scale, z * scale


@compiled
def _mix(a: Triple, b: Any, share: float) -> Triple:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share


@compiled
def _distance(b: Any, x: float, y: float, z: float) -> float:
    qx, qy = abs(x) - b.hx + b.corner, abs(y) - b.hy + b.corner
    plan = sqrt(max(qx, 0.0) ** 2 + max(qy, 0.0) ** 2) + min(max(qx, qy), 0.0) - b.corner + b.edge
    up = abs(z) - b.hz + b.edge
    box = sqrt(max(plan, 0.0) ** 2 + max(up, 0.0) ** 2) + min(max(plan, up), 0.0) - b.edge
    if b.ball > 0:
        box = max(box, sqrt(x * x + y * y + z * z) - b.ball)
    return box  # type: ignore[no-any-return]


@compiled
def _ray(rays: Array, column: int, row: int) -> Triple:
    return _unit(
        rays[0, 0] * column + rays[0, 1] * row + rays[0, 2],
        rays[1, 0] * column + rays[1, 1] * row + rays[1, 2],
        rays[2, 0] * column + rays[2, 1] * row + rays[2, 2],
    )


@compiled
def _slab(origin: float, direction: float, half: float) -> tuple[float, float]:
    step = 1 / (direction if abs(direction) > 1e-9 else 1e-9)
    a, b = (-half - origin) * step, (half - origin) * step
    return min(a, b), max(a, b)


@compiled
def cast_rays(
    bodies: Array, boxes: Array, eye: Array, rays: Array, depth: Array, owner: Array
) -> None:
    """Fill in each pixel's nearest body and its distance."""
    for k in range(len(bodies)):
        b = bodies[k]
        c, s = cos(b.yaw), sin(b.yaw)
        ox = c * (eye[0] - b.x) + s * (eye[1] - b.y)
        oy = c * (eye[1] - b.y) - s * (eye[0] - b.x)
        oz = eye[2] - b.z
        if b.on_edge:
            oy, oz = oz, -oy
        for row in range(boxes[k, 1], boxes[k, 3]):
            for column in range(boxes[k, 0], boxes[k, 2]):
                wx, wy, dz = _ray(rays, column, row)
                dx, dy = c * wx + s * wy, c * wy - s * wx
                if b.on_edge:
                    dy, dz = dz, -dy
                xs, ys, zs = _slab(ox, dx, b.hx), _slab(oy, dy, b.hy), _slab(oz, dz, b.hz)
                t = max(xs[0], ys[0], zs[0], 0.0)
                far = min(xs[1], ys[1], zs[1], depth[row, column])
                for _ in range(24):
                    if t > far:
                        break
                    gap = _distance(b, ox + t * dx, oy + t * dy, oz + t * dz)
                    if gap < 0.003:
                        depth[row, column], owner[row, column] = t, k
                        break
                    t += gap


@compiled
def _mirrored(value: float, size: int) -> tuple[int, float]:
    span = size - 1.001
    folded = abs(value - 2 * span * int(value / (2 * span) + (0.5 if value > 0 else -0.5)))
    return int(folded), folded - int(folded)


@compiled
def _sample(image: Array, x: float, y: float, first: int) -> Triple:
    i, u = _mirrored(x, image.shape[1])
    j, v = _mirrored(y, image.shape[0])
    a, b, c, d = (1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v
    p, q, r = first, first + 1, first + 2
    i2, j2 = i + 1, j + 1
    return (
        a * image[j, i, p] + b * image[j, i2, p] + c * image[j2, i, p] + d * image[j2, i2, p],
        a * image[j, i, q] + b * image[j, i2, q] + c * image[j2, i, q] + d * image[j2, i2, q],
        a * image[j, i, r] + b * image[j, i2, r] + c * image[j2, i, r] + d * image[j2, i2, r],
    )


@compiled
def _pip(p: Any, s: float, t: float, soft: float, colour: Triple) -> tuple[Triple, float, float]:
    """The colour at a point of a face one unit wide, and the slope of the hollow there."""
    for k in range(p.count):
        ds, dt = s - p.spots[k, 0], t - p.spots[k, 1]
        if abs(ds) > 1.5 * p.radius or abs(dt) > 1.5 * p.radius:
            continue
        away = 0.8 * (abs(ds) + abs(dt)) if p.shape == DIAMOND else sqrt(ds * ds + dt * dt)
        inside = _clamp((p.radius - away) / soft + 0.5)
        if p.shape == RING:
            inside *= _clamp((away - 0.65 * p.radius) / soft + 0.5)
        if inside > 0:
            colour = _mix(colour, p.colour, inside * p.paint)
            colour = _mix(colour, (0.0, 0.0, 0.0), inside * p.rim * (away / p.radius) ** 4)
            if p.shine != 0:
                off = sqrt(
                    (ds / p.radius - p.shine_spot[0]) ** 2 + (dt / p.radius - p.shine_spot[1]) ** 2
                )
                tone = 1.0 if p.shine > 0 else 0.0
                share = _clamp((p.shine_spot[2] - off) * p.radius / soft + 0.5)
                colour = _mix(colour, (tone, tone, tone), inside * share * abs(p.shine))
            slope = -inside * p.depth / p.radius
            return colour, slope * ds, slope * dt
    return colour, 0.0, 0.0


@compiled
def _tile_face(
    b: Any, pips: Array, x: float, y: float, soft: float, colour: Triple
) -> tuple[Triple, float, float]:
    turn = 1.0 if x > 0 else -1.0
    pattern = pips[b.faces[1 if x > 0 else 0]]
    colour, sx, sy = _pip(pattern, abs(x) / b.hx - 0.5, turn * y / (2 * b.hy), soft, colour)
    sx, sy = sx * turn, sy * turn
    if b.bar_width > 0:
        bar = _clamp((b.bar_width - abs(x)) / soft + 0.5) * _clamp((b.bar_length - abs(y)) / soft)
        colour = _mix(colour, b.bar_colour, bar * b.bar_paint)
        sx -= 0.7 * bar * max(-1.0, min(1.0, x / b.bar_width))
    if b.spinner > 0:
        pin = _clamp((b.spinner - sqrt(x * x + y * y)) / soft + 0.5)
        colour = _mix(colour, b.metal, pin)
        sx, sy = sx + pin * (x / b.spinner - sx), sy + pin * y / b.spinner
    return colour, sx, sy


@compiled
def _surface(
    b: Any, pips: Array, decals: Array, noise: Array, at: Triple, soft: float
) -> tuple[Triple, Triple]:
    """The colour and the normal of a body, at a point in its own frame."""
    x, y, z = at
    here, e = _distance(b, x, y, z), 0.004
    nx, ny, nz = _unit(
        _distance(b, x + e, y, z) - here,
        _distance(b, x, y + e, z) - here,
        _distance(b, x, y, z + e) - here,
    )
    base = b.colour if z >= b.split * b.hz else b.lower
    offset = 37.0 * b.hz + 91.0 * b.yaw + 53.0 * b.x
    grain = _sample(noise, (x + z) * b.streak + offset, (y - 0.7 * z) * 22 + offset, 0)
    colour = _mix((1.0 * base[0], 1.0 * base[1], 1.0 * base[2]), b.vein, b.grain * grain[0])
    nx, ny = nx + 0.05 * (grain[1] - 0.5), ny + 0.05 * (grain[2] - 0.5)
    if b.decal >= 0 and nz > 0.7:
        u, v = (x / b.hx + 1) * DECAL_SIZE / 2, (y / b.hy + 1) * DECAL_SIZE / 2
        opacity, sx, sy = _sample(decals[b.decal], u, v, 3)
        colour = _mix(colour, _sample(decals[b.decal], u, v, 0), opacity)
        nx, ny = nx - sx, ny - sy
    if b.kind == FACE and nz > 0.5:
        colour, sx, sy = _tile_face(b, pips, x, y, soft, colour)
        nx, ny = nx + sx, ny + sy
    elif b.kind == DIE:
        u, v, w, blur = x / (2 * b.hx), y / (2 * b.hy), z / (2 * b.hz), soft / (2 * b.hx)
        if w > max(abs(u), abs(v)):
            colour, sx, sy = _pip(pips[b.faces[0]], u, v, blur, colour)
            nx, ny = nx + sx, ny + sy
        elif abs(u) > abs(v):
            colour, sy, sz = _pip(pips[b.faces[1 if u > 0 else 2]], v, w, blur, colour)
            ny, nz = ny + sy, nz + sz
        else:
            colour, sx, sz = _pip(pips[b.faces[3 if v > 0 else 4]], w, u, blur, colour)
            nz, nx = nz + sx, nx + sz
    return colour, _unit(nx, ny, nz)


@compiled
def _shelter(ground: Array, look: Any, at: Triple, normal: Triple) -> tuple[float, float]:
    """How much of the room's light and of the lamp's reaches a point, by a map of heights."""
    scale, last = look.ground_scale, ground.shape[0] - 1
    x = (at[0] + 0.07 * normal[0] - look.ground_x) * scale
    y = (at[1] + 0.07 * normal[1] - look.ground_y) * scale
    near, wide, cover = _sample(ground, min(max(x, 0.0), last), min(max(y, 0.0), last), 1)
    room = exp(-look.occlusion * (max(near - at[2], 0.0) + 0.6 * min(max(wide - at[2], 0.0), 1.0)))
    lamp, rise = 1.0, 0.04
    if wide > 0.001:
        for _ in range(9):
            i = min(max(int(x + rise * look.lean_x * scale + 0.5), 0), last)
            j = min(max(int(y + rise * look.lean_y * scale + 0.5), 0), last)
            height = ground[j, i, 0 if rise * look.penumbra < 0.12 else 1]
            lamp = min(lamp, 1 + (at[2] + rise - height) / (0.02 + look.penumbra * rise))
            rise = rise * 1.35 + 0.04
    return room * (0.75 + 0.25 * cover), _clamp(lamp) * cover


@compiled
def shade(
    scene: tuple[Array, Array, Array, Array, Array, Array],
    looks: Array,
    eye: Array,
    rays: Array,
    hits: tuple[Array, Array],
    out: Array,
) -> None:
    """Fill `out` with the light that reaches each pixel."""
    bodies, pips, decals, noise, table, ground = scene
    depth, owner = hits
    look = looks[0]
    table_cos, table_sin = cos(look.table_turn), sin(look.table_turn)
    for row in range(out.shape[0]):
        for column in range(out.shape[1]):
            dx, dy, dz = _ray(rays, column, row)
            k = owner[row, column]
            t = depth[row, column] if k >= 0 else eye[2] / max(-dz, 0.02)
            x, y, z = eye[0] + t * dx, eye[1] + t * dy, max(eye[2] + t * dz, 0.0)
            if k < 0:
                u = (table_cos * x + table_sin * y) * look.table_scale + 150
                v = (table_cos * y - table_sin * x) * look.table_scale + 150
                colour, normal, gloss = _sample(table, u, v, 0), (0.0, 0.0, 1.0), look.table_gloss
                gloss *= 0.4 + colour[1]
            else:
                b = bodies[k]
                c, s = cos(b.yaw), sin(b.yaw)
                at = (c * (x - b.x) + s * (y - b.y), c * (y - b.y) - s * (x - b.x), z - b.z)
                if b.on_edge:
                    at = at[0], at[2], -at[1]
                colour, n = _surface(b, pips, decals, noise, at, t * look.pixel)
                if b.on_edge:
                    n = n[0], -n[2], n[1]
                normal, gloss = (c * n[0] - s * n[1], s * n[0] + c * n[1], n[2]), b.gloss
                # The map of heights has no rounded edges, which would lie in their own shadow.
                z += min(b.z + (b.hy if b.on_edge else b.hz) - z, 0.25) * _clamp(4 * n[2])
            nx, ny, nz = normal
            if k >= 0 and bodies[k].kind == SKIN:
                room, lamp = 1.0, 1.0
            else:
                room, lamp = _shelter(ground, look, (x, y, z), normal)
            lx, ly, lz = _unit(look.lamp[0] - x, look.lamp[1] - y, look.lamp[2] - z)
            direct = lamp * max(0.0, nx * lx + ny * ly + nz * lz)
            ambient = room * (1 + look.wall * (nz - 1) + look.fill_x * nx + look.fill_y * ny)
            hx, hy, hz = _unit(lx - dx, ly - dy, lz - dz)
            off = 1 - (nx * hx + ny * hy + nz * hz)
            glint = look.glint / (1 + off * look.polish) ** 3 + 0.12 / (1 + off * 12) ** 2
            grazing = (1 + nx * dx + ny * dy + nz * dz) ** 2
            shine = gloss * (lamp * glint + room * look.sheen * (1 + 6 * grazing * grazing))
            for i in range(3):
                light = look.room[i] * max(ambient, 0.03) + look.sun[i] * direct
                out[row, column, i] = sqrt(colour[i] * colour[i] * light + shine)
