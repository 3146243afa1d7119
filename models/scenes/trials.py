"""Whole legal positions, laid out and pictured as a player would, for tests and benchmarks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from companion.rules import ALL_TILES, Columns, Drawn, Laid, Position, Row, Square, tile_of
from companion.rules.games import solitaire_named
from models.scenes.bodies import Array, Rng, chance
from models.scenes.camera import Camera, add_noise, from_jpeg, metered_gain, to_jpeg
from models.scenes.layouts import (
    ColumnPlan,
    Habits,
    Piece,
    Tile,
    random_habits,
    random_plan,
    random_tiling,
    strew,
)
from models.scenes.stage import Shot, Stage, bury, random_stage

_LID_SIZE, _LID_HEIGHT, _LID_LENS = (1280, 720), 9.0, 0.78
"""A laptop's webcam: its pixels, its height in halves, and its focal length in picture widths."""


@dataclass(frozen=True)
class Trial:
    picture: Array
    position: Position
    pieces: list[Piece]


def draw_tiles(rng: Rng, count: int) -> list[Drawn]:
    """Different tiles, either way round, with their blanks rolled."""
    drawn = []
    for k in rng.permutation(len(ALL_TILES))[:count]:
        a, b = ALL_TILES[k][:: rng.choice([-1, 1])]
        drawn.append(Drawn((a, b), (a or int(rng.integers(1, 7)), b or int(rng.integers(1, 7)))))
    return drawn


def random_square(rng: Rng, habits: Habits, count: int) -> tuple[Square, list[Piece]]:
    """So many tiles and, if that is not all, sometimes a drawn one beside them."""
    start, pairs = random_tiling(rng, count)
    *drawn, spare = draw_tiles(rng, count + 1)
    cells = {start: int(rng.integers(1, 7))}
    pieces: list[Piece] = [habits.die(rng, habits.cell(start), cells[start], False)]
    for each, at in zip(drawn, pairs, strict=True):
        cells.update(zip(at, each.values, strict=True))
        pieces += habits.laid(rng, each.tile, at, each.values)
    tiles = [Laid(each.tile, at) for each, at in zip(drawn, pairs, strict=True)]
    square, middle = Square.from_cells(cells, tiles), habits.cell((2, 2))
    if count < 12 and chance(rng, 0.5):
        strew(rng, pieces, [spare.tile], middle, 2.5, 0.7)
        square = replace(square, drawn=Drawn(spare.tile, spare.tile))
    if chance(rng, 0.3):
        strew(rng, pieces, [None] * int(rng.integers(1, 4)), middle, 3, 0.5)
    return square, pieces


def random_columns(rng: Rng, game: str, moves: int) -> Columns:
    dealer = Random(int(rng.integers(1 << 30)))
    deal = solitaire_named(game).deal(dealer)
    for _ in range(moves):
        if legal := deal.game.legal_moves(deal.position):
            deal = deal.play(dealer.choice(legal))
    return deal.position


def column_tiles(rng: Rng, plan: ColumnPlan, position: Columns) -> list[Piece]:
    pieces: list[Piece] = []
    for k, column in enumerate(position.columns):
        tiles = [plan.tile(rng, k, depth, tile_of(entry)) for depth, entry in enumerate(column)]
        pieces += bury(tiles) if plan.stacked else tiles
    return pieces


def extent_of(pieces: list[Piece], stage: Stage) -> Array:
    """Points that a camera must take in to show the pieces whole."""
    points = []
    for piece in pieces:
        level = piece.level + 1 if isinstance(piece, Tile) else 3
        for at in (piece.half(0), piece.half(1)) if isinstance(piece, Tile) else (piece.at,):
            corners = at + 0.75 * np.array([1, -1, 1j, -1j])
            points += [
                (c.real, c.imag, z) for c in corners for z in (0, level * stage.tiles.thickness)
            ]
    return np.array(points)


def framing(
    points: Array, size: tuple[int, int], tilt: float, turn: float, fill: float, lens: float = 0.85
) -> Camera:
    """A camera for which the points span `fill` of the picture. `lens` is its focal length."""
    focal, target = lens * max(size), (points.min(0) + points.max(0))[:2] / 2
    distance = 30.0
    for _ in range(12):
        camera = Camera(size, tuple(target), focal / distance, distance, tilt, turn)
        seen = camera.project(points)
        across, down = ((seen.min(0) + seen.max(0)) / 2 - np.array(size) / 2) / camera.pixels_a_half
        right = camera.axes[0, :2]
        target = target + 0.8 * (across * right + down * np.array([right[1], -right[0]]))
        distance *= (np.ptp(seen, axis=0) / size / fill).max() ** 0.6
    return camera


def _lid(points: Array, tilt: float, turn: float) -> Camera:
    """A laptop's webcam. Where the points would not fit, they are moved off and seen lower."""
    focal = _LID_LENS * _LID_SIZE[0]
    while True:
        camera = framing(points, _LID_SIZE, tilt, turn, 0.95, _LID_LENS)
        if (distance := _LID_HEIGHT / np.cos(np.radians(tilt))) > camera.distance:
            return replace(camera, distance=distance, pixels_a_half=focal / distance)
        tilt += 1


def developed(rng: Rng, picture: Array, light: float = 1, blur: float = 0) -> Array:
    """As a phone would save it. `light` scales the exposure, and `blur` is in pixels."""
    picture = cv2.convertScaleAbs(picture, alpha=light * metered_gain(picture))
    picture = cv2.GaussianBlur(picture, (0, 0), float(np.hypot(blur, 0.6)))
    return from_jpeg(to_jpeg(add_noise(rng, picture, 2.5), 88))


def trial(
    seed: int,
    game: str,
    *,
    tilt: float | None = None,
    pixels: float | None = None,
    light: float = 1,
    blur: float = 0,
    shape: int | None = None,
    laptop: bool = False,
) -> Trial:
    """One picture of a random position. `pixels` is a half's side, and `blur` a share of that.

    A `laptop` sees it through its own webcam, from the far side.
    """
    rng = np.random.default_rng([seed, 0, 1])  # apart from the training scenes' seeds
    stage = random_stage(rng, gentle=True, shape=shape)
    habits = random_habits(rng, stage.tiles.length)
    position: Position
    if game == "domingo":
        position, pieces = random_square(
            rng, habits, 12 if chance(rng, 0.7) else int(rng.integers(2, 12))
        )
    else:
        position = random_columns(rng, game, int(rng.integers(0, 25)))
        plan = random_plan(rng, habits, False, game != "patience" and chance(rng, 0.6))
        pieces = column_tiles(rng, plan, position)
    usual_tilt, turn = rng.uniform(0, 35), rng.choice([0, 90, 180, 270]) + rng.normal(0, 15)
    points, size = extent_of(pieces, stage), (640, 480) if game == "domingo" else (1024, 768)
    camera = framing(
        points, size, usual_tilt if tilt is None else tilt, turn, rng.uniform(0.75, 0.92)
    )
    if laptop:
        camera = _lid(points, rng.uniform(45, 62) if tilt is None else tilt, rng.normal(180, 7))
    if pixels is not None:
        scale = pixels / camera.pixels_a_half
        camera = replace(
            camera, size=(round(size[0] * scale), round(size[1] * scale)), pixels_a_half=pixels
        )
    shot = stage.shoot(pieces, camera, finer=max(1, 32 / camera.pixels_a_half))
    return Trial(developed(rng, shot.picture, light, blur * camera.pixels_a_half), position, pieces)


def spread_out(
    rng: Rng, stage: Stage, tiles: Sequence[tuple[int, int] | None], tilt: float
) -> Shot:
    """Tiles in rows of seven with small gaps, as for learning a set. None is face down."""
    pieces: list[Piece] = [
        Tile(complex(k % 7 * 1.35, k // 7 * 2.35), np.pi / 2 + rng.normal(0, 0.04), tiles[n])
        for k, n in enumerate(rng.permutation(len(tiles)).tolist())
    ]
    camera = framing(extent_of(pieces, stage), (512, 448), tilt, rng.normal(0, 8), 0.9)
    shot = stage.shoot(pieces, camera, finer=1)
    return replace(shot, picture=developed(rng, shot.picture))


def same_position(truth: Position, read: Position | None, exact: bool = False) -> bool:
    """Unless `exact`, a square may be turned, and an empty outer column be at either end."""
    if isinstance(truth, Square):
        if not isinstance(read, Square):
            return False
        drawn = [sorted(each.drawn.tile) if each.drawn else None for each in (truth, read)]
        grid = np.array(read.grid, object)
        turns = (np.rot90(grid, k).tolist() for k in range(1 if exact else 4))
        return drawn[0] == drawn[1] and [list(row) for row in truth.grid] in turns

    if isinstance(truth, Row):
        return isinstance(read, Row) and truth.row == read.row

    def plain(position: Columns) -> list[list[str]]:
        order = str if truth.game == "patience" else lambda entry: "".join(sorted(entry))
        filled = [k for k, column in enumerate(position.columns) if column or exact] or [0]
        piles = (*position.columns[filled[0] : filled[-1] + 1], sorted(position.reserve or ()))
        return [[order(entry) for entry in pile] for pile in piles]

    return isinstance(read, Columns) and isinstance(truth, Columns) and plain(truth) == plain(read)
