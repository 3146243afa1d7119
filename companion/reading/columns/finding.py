"""Columns that lie flat: which way they run, where each place is, and what lies there."""

from dataclasses import dataclass, replace

import numpy as np

from companion.reading.columns.ends import LATE, from_their_bases, slots_of, to_their_ends
from companion.reading.columns.evidence import DetectedColumn, DetectedColumns
from companion.rules import ALL_TILES
from companion.rules.positions import COLUMNS
from companion.vision import affine, classes
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.plane import Plane
from companion.vision.reader import Cells
from companion.vision.regions import upright_size

ASKEW = 0.35
"""A half that is further out of line than this belongs to no column."""
_SAME_COLUMN = 0.48
"""Halves across within which two tiles are of one column: just under half a tile's width."""
_SAME_HALF = 0.25
"""Halves within which a found half counts as the one at a place, and is not asked about again."""
_GRID = 0.08
"""Halves between the places that are tried for a tile's middle."""
_LONGEST_GAP = 5.5
"""Halves of a column that may go unfound: two plain backs, and the gaps beside them."""
_LEAST_HALVES = 4
"""Fewer halves give no plane."""
_MOST_OF_A_SET = 44
"""From so many clear halves of the 56, the faint ones are not needed."""
_SLANTED = 45
"""Degrees from straight down from which the columns tell the perspective better than the halves."""
_STRAIGHT = (10.0, 100.0)
"""These hold the columns' lean and their convergence near none, as one short column would."""


@dataclass(frozen=True)
class Direction:
    """One of the four ways that the columns may run: along the plane's y, from its low end."""

    plane: Plane
    halves: Cells
    places: Array
    sideways: bool
    groups: list[list[int]]
    cost: float

    @property
    def rightwards(self) -> Array:
        axis = self.plane.patches_at(self.places.mean(0))[0, :, 0]
        unit: Array = axis / np.linalg.norm(axis)
        return unit


def _middles(halves: Cells, places: Array, sideways: bool) -> Array:
    """The middle of each half's tile, going by the side on which its partner seems to lie."""
    chances, axis = np.exp(halves.partners), int(not sideways)
    middles = places.copy()
    towards, away = chances[:, axis], chances[:, axis + 2]
    middles[:, axis] += 0.5 * (towards - away) / (towards + away + 1e-9)
    return middles


def _grouped(middles: Array, usable: Array) -> list[list[int]]:
    groups: list[list[int]] = []
    xs: list[float] = []
    for k in np.argsort(middles[:, 1]).tolist():
        x, y = middles[k].tolist()
        near = [
            (abs(x - at), n)
            for n, at in enumerate(xs)
            if abs(x - at) < _SAME_COLUMN and y - middles[groups[n][-1], 1] < _LONGEST_GAP
        ]
        if usable[k] and near:
            n = min(near)[1]
            groups[n].append(k)
            xs[n] += (x - xs[n]) / min(len(groups[n]), 4)
        elif usable[k]:
            groups.append([k])
            xs.append(x)
    return groups


def _distinct(groups: list[list[int]], middles: Array, width: int) -> list[list[int]]:
    """The groups without the strays that a larger group leaves no room for."""
    kept: list[list[int]] = []
    for group in sorted(groups, key=len, reverse=True):
        x, y = middles[group[len(group) // 2]]
        nearest = (other[int(np.abs(middles[other, 1] - y).argmin())] for other in kept)
        if all(abs(middles[k, 0] - x) > 0.85 * width for k in nearest):
            kept.append(group)
    return kept


def _direction(plane: Plane, halves: Cells) -> Direction:
    places, quarters, askew = plane.align(halves.patches)
    halves, places = halves.turned(quarters)[askew < ASKEW], places[askew < ASKEW]
    chances = np.exp(halves.partners)
    sideways = bool(chances[:, ::2].sum() > chances[:, 1::2].sum())
    middles = _middles(halves, places, sideways)
    # Sideways, a half's column is known only once its partner's side is.
    groups = _grouped(middles, (np.abs(middles - places)[:, 0] > 0.3) | (not sideways))
    if not (groups := _distinct(groups, middles, 1 + sideways)):
        return Direction(plane, halves, places, sideways, [], np.inf)
    starts = np.array([middles[group, 1].min() for group in groups])
    sizes = np.array([len(group) for group in groups])
    base = starts[(np.minimum(np.abs(starts - starts[:, None]), 1) @ np.sqrt(sizes)).argmin()]
    late = np.abs(starts - base).clip(0, LATE)
    backs = halves.chance_of(classes.BACK) > 0.5
    faces = np.array([(~backs[group]).sum() for group in groups])
    order = np.argsort(late - np.minimum(sizes, 4) - 1.5 * np.minimum(faces, 2), kind="stable")
    kept = np.array([n for n in order[:COLUMNS] if late[n] < LATE or sizes[n] > 4], int)
    # A face-up tile far from the base line may end a column whose backs were all missed.
    perhaps = [n for n in order[: COLUMNS + 1] if n not in kept and faces[n]]
    misplaced = sum((backs[groups[n]] & (np.cumsum(~backs[groups[n]]) > 1)).sum() for n in kept)
    cost = 2 * late[kept].sum() + misplaced + 4 * (faces[kept] == 0).sum()
    cost += 2 * (len(halves) - sizes[kept].sum())
    chosen = [groups[n] for n in (*kept, *perhaps)]
    chosen.sort(key=lambda group: middles[group[:4], 0].mean())
    return Direction(
        plane.moved(origin=(0, base)), halves, places - (0, base), sideways, chosen, cost
    )


def _with_parallel_columns(direction: Direction) -> Plane:
    """The plane in which the columns do not converge. The finder underrates a far tile's slant."""
    middles = _middles(direction.halves, direction.places, direction.sideways)
    if not direction.groups:
        return direction.plane
    centre = middles[np.concatenate(direction.groups)].mean(0)
    columns = [middles[group] - centre for group in direction.groups]
    across, along = np.concatenate([column - column.mean(0) for column in columns]).T
    xs = np.concatenate([np.full(len(column), column[:, 0].mean()) for column in columns])
    terms = np.c_[along, -xs * along]
    lean, converging = np.linalg.solve(terms.T @ terms + np.diag(_STRAIGHT), terms.T @ across)
    change = np.array([[1, lean, 0], [0, 1, 0], [0, converging, 1]])
    return Plane(direction.plane.moved(origin=tuple(centre)).matrix @ change)


def directions(detections: Detections) -> list[Direction]:
    """The ways that the columns may run. Of equally likely ones, the player's is the bottom."""
    # A checked cloth is full of faint backs. Where most of a set is clear, those are not needed.
    least = 0.95 if (detections.half_chances > 0.99).sum() > _MOST_OF_A_SET else 0.5
    halves = detections.halves[detections.half_chances > least][: 2 * len(ALL_TILES) + 2]
    if len(halves) < _LEAST_HALVES:
        return []
    clear = halves.is_half > 0.97
    patches = halves.patches[clear] if clear.sum() >= 3 * _LEAST_HALVES else halves.patches
    plane = Plane.under(patches, upright_size(detections.pyramid, patches))
    found = [_direction(plane.moved(quarters), halves) for quarters in range(4)]
    best = min(range(4), key=lambda quarters: found[quarters].cost)
    if found[best].groups and np.median(affine.tilts(patches)) > _SLANTED:
        parallel = found[best]
        for _ in range(2):  # the second time, far halves have joined their columns
            parallel = _direction(_with_parallel_columns(parallel), halves)
        # Columns may also have been laid to converge, so the first plane stays as a rival.
        found.insert(0, replace(parallel, cost=found[best].cost))
    return sorted((each for each in found if each.groups), key=lambda each: each.cost)


def arms(sideways: bool) -> Array:
    """From a tile's middle to its two halves."""
    return np.array([(-0.5, 0), (0.5, 0)] if sideways else [(0, -0.5), (0, 0.5)])


def _least_step(direction: Direction) -> float:
    return 1.02 if direction.sideways else 2.02


def _step(direction: Direction, middles: Array) -> float:
    """From one tile of a column to the next: the rhythm that the tiles' middles keep best."""
    steps = _least_step(direction) + np.arange(-0.2, 0.6, 0.0125) * (2 - direction.sideways)
    steps = steps[steps < _least_step(direction) + 0.7]
    apart = np.concatenate(
        [np.subtract.outer(*[middles[g, 1]] * 2).ravel() for g in direction.groups]
    )
    apart = apart[(apart > 0.5) & (apart < 4.5 * _least_step(direction))]
    usual = np.abs(steps - _least_step(direction))
    return float(steps[(np.cos(2 * np.pi * apart / steps[:, None]).sum(1) - 3 * usual).argmax()])


def _rhythm(direction: Direction, group: list[int], step: float) -> Array:
    """The middles of a column's tiles, by the path that its halves support best.

    Where plain backs touch, their halves are found roughly or not at all; the base line, the
    even step and the face-up tiles then fix how many there are.
    """
    halves, ys = direction.halves[group], direction.places[group, 1]
    grid = np.arange(min(-0.6, ys.min() - 0.6), ys.max() + 0.8, _GRID)
    weights = 1 - 0.6 * halves.chance_of(classes.BACK)
    support = np.zeros(len(grid))
    for arm, side in zip(
        arms(direction.sideways), (0, 2) if direction.sideways else (1, 3), strict=True
    ):
        near = np.exp(-(((grid[:, None] + arm[1] - ys) / 0.25) ** 2))
        support += (near * weights * (0.15 + np.exp(halves.partners[:, side]))).max(1)
    strain = ((grid[:, None] - grid - step) / 0.3) ** 2
    scores, came_from = [support - np.minimum((grid / 0.6) ** 2, 2.5)], []
    for _ in range(int((grid[-1] - grid[0]) / step) + 1):
        options = scores[-1] - strain
        came_from.append(options.argmax(1))
        scores.append(options.max(1) + support - 0.05)
    count, last = np.unravel_index(np.argmax(scores), (len(scores), len(grid)))
    path = [last]
    for before in reversed(came_from[:count]):
        path.append(before[path[-1]])
    return grid[path[::-1]]


def _march(
    direction: Direction, group: list[int], middles: Array, step: float
) -> tuple[Array, Array]:
    """Each half's place down a column, and the number of the half that was found there, or -1."""
    ys = _rhythm(direction, group, step)
    before = ys[0] - step * np.arange(max(0, round(ys[0] / step)), 0, -1)
    ys = np.concatenate([before, ys, [ys[-1] + step]])
    nearness = np.exp(-np.abs(ys[:, None] - middles[group, 1]).clip(0, 40) / 1.5)
    xs = nearness @ middles[group, 0] / nearness.sum(1)
    places = (np.stack([xs, ys], -1)[:, None] + arms(direction.sideways)).reshape(-1, 2)
    away = np.abs(places[:, None] - direction.places).max(-1)
    return places, np.where(away.min(1) < _SAME_HALF, away.argmin(1), -1)


def detect_columns(detections: Detections, direction: Direction) -> DetectedColumns:
    """Ask about every place from the bases to one past each last tile."""
    middles = _middles(direction.halves, direction.places, direction.sideways)
    if (step := _step(direction, middles)) < _least_step(direction):
        # Tiles cannot overlap, so the slant was underrated and the plane's lengths are too short.
        stretch, step = np.array([1, _least_step(direction) / step]), _least_step(direction)
        plane = Plane(direction.plane.matrix / np.append(stretch, 1))
        direction = replace(direction, plane=plane, places=direction.places * stretch)
        middles = _middles(direction.halves, direction.places, direction.sideways)
    marches = [_march(direction, group, middles, step) for group in direction.groups]
    places = np.concatenate([places for places, _ in marches])
    found = np.concatenate([numbers for _, numbers in marches])
    asked = detections.reader.cells(direction.plane.patches_at(places[found < 0]))
    found[found < 0] = len(direction.halves) + np.arange(len(asked))
    cells = (direction.halves + asked)[found]
    slots = iter(slots_of(detections, cells))
    columns = [[next(slots) for _ in own[::2]] for own, _ in marches]
    columns = to_their_ends(detections, direction.plane, columns, arms(direction.sideways), step)
    detected = (
        DetectedColumn(float(own[:2, 0].mean()), tuple(column))
        for (own, _), column in zip(marches, from_their_bases(columns, step), strict=True)
        if column
    )
    width = 2 if direction.sideways else 1
    return DetectedColumns(tuple(detected), width, direction.rightwards, plane=direction.plane)
