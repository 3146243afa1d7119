"""Columns that lie flat: which way they run, where each place is, and what lies there."""

from dataclasses import dataclass

import numpy as np

from companion.reading.lanes import Lane, Layout, Slot
from companion.rules.positions import COLUMNS
from companion.vision import classes
from companion.vision.frames import Array
from companion.vision.plane import Plane
from companion.vision.reader import Cells
from companion.vision.survey import Survey

_ASKEW, _SAME_LANE, _SAME_HALF = 0.35, 0.48, 0.42
_LONGEST_GAP = 5.5
_LEAST_HALVES = 4


@dataclass(frozen=True)
class Bearing:
    """One of the four ways that the columns may run: along the plane's y, from its low end."""

    plane: Plane
    halves: Cells
    places: Array
    sideways: bool
    groups: list[list[int]]
    cost: float

    @property
    def rightwards(self) -> Array:
        axis = self.plane.frames_at(self.places.mean(0))[0, :, 0]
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
            if abs(x - at) < _SAME_LANE and y - middles[groups[n][-1], 1] < _LONGEST_GAP
        ]
        if usable[k] and near:
            n = min(near)[1]
            groups[n].append(k)
            xs[n] += (x - xs[n]) / min(len(groups[n]), 4)
        elif usable[k]:
            groups.append([k])
            xs.append(x)
    return groups


def _bearing(plane: Plane, halves: Cells) -> Bearing:
    places, quarters, askew = plane.align(halves.frames)
    halves, places = halves.turned(quarters)[askew < _ASKEW], places[askew < _ASKEW]
    chances = np.exp(halves.partners)
    sideways = bool(chances[:, ::2].sum() > chances[:, 1::2].sum())
    middles = _middles(halves, places, sideways)
    # Sideways, a half's column is known only once its partner's side is.
    groups = _grouped(middles, (np.abs(middles - places)[:, 0] > 0.3) | (not sideways))
    if not groups:
        return Bearing(plane, halves, places, sideways, [], np.inf)
    starts = np.array([middles[group, 1].min() for group in groups])
    sizes = np.array([len(group) for group in groups])
    base = starts[(np.minimum(np.abs(starts - starts[:, None]), 1) @ np.sqrt(sizes)).argmin()]
    late = np.abs(starts - base).clip(0, 3)
    kept = np.argsort(late - np.minimum(sizes, 4), kind="stable")[:COLUMNS]
    kept = kept[(late[kept] < 3) | (sizes[kept] > 4)]
    backs = halves.chance_of(classes.BACK) > 0.5
    misplaced = sum((backs[groups[n]] & (np.cumsum(~backs[groups[n]]) > 1)).sum() for n in kept)
    cost = 2 * late[kept].sum() + misplaced + 2 * (len(halves) - sizes[kept].sum())
    chosen = sorted((groups[n] for n in kept), key=lambda group: middles[group[:4], 0].mean())
    return Bearing(
        plane.moved(origin=(0, base)), halves, places - (0, base), sideways, chosen, cost
    )


def bearings(survey: Survey) -> list[Bearing]:
    """The likeliest first. Where nothing tells, the player is at the picture's bottom."""
    halves = survey.halves[survey.half_chances > 0.5]
    if len(halves) < _LEAST_HALVES:
        return []
    plane = Plane.under(halves.frames)
    found = (_bearing(plane.moved(quarters), halves) for quarters in range(4))
    return sorted((each for each in found if each.groups), key=lambda each: each.cost)


def _step(bearing: Bearing, middles: Array) -> float:
    """From one tile of a column to the next."""
    usual = 1.05 if bearing.sideways else 2.05
    steps = np.concatenate([np.diff(np.sort(middles[group, 1])) for group in bearing.groups])
    steps = steps[(steps > 0.85 * usual) & (steps < usual + 0.6)]
    return float(np.median(steps)) if len(steps) else usual


def _march(
    bearing: Bearing, group: list[int], middles: Array, step: float, beyond: int
) -> tuple[list[Array], list[int]]:
    """Each half's place down a column, and the number of the half that was found there, or -1."""
    arms = np.array([(-0.5, 0), (0.5, 0)] if bearing.sideways else [(0, -0.5), (0, 0.5)])
    first, last = middles[group, 1].min(), middles[group, 1].max()
    missed = max(0, round(first / step))
    y = first - missed * step
    at = np.array([np.median(middles[group[:4], 0]), y if abs(y) < 0.4 or not missed else 0.0])
    places, found = [], []
    while at[1] < last + step * (beyond + 0.5):
        offsets = bearing.places - (at + arms)[:, None]
        nearest = np.abs(offsets).max(-1).argmin(1)
        offsets = offsets[[0, 1], nearest]
        there = np.abs(offsets).max(-1) < _SAME_HALF
        if there.any():
            at = at + offsets[there].mean(0)
        places += list(at + arms)
        found += np.where(there, nearest, -1).tolist()
        at = np.add(at, (0, step))
    return places, found


def flat_layout(survey: Survey, bearing: Bearing, beyond: int = 1) -> Layout:
    """Ask about every place from the bases to `beyond` places past each last tile."""
    middles = _middles(bearing.halves, bearing.places, bearing.sideways)
    step = _step(bearing, middles)
    marches = [_march(bearing, group, middles, step, beyond) for group in bearing.groups]
    places = np.concatenate([np.array(places) for places, _ in marches])
    found = np.concatenate([numbers for _, numbers in marches])
    asked = survey.reader.cells(bearing.plane.frames_at(places[found < 0]))
    found[found < 0] = len(bearing.halves) + np.arange(len(asked))
    cells = (bearing.halves + asked)[found]
    hand = survey.finds.hand_at(cells.centres)
    slots = (Slot.of(cells[k : k + 2], hand[k : k + 2]) for k in range(0, len(cells), 2))
    lanes = []
    for lane_places, _ in marches:
        own = [next(slots) for _ in lane_places[::2]]
        while own and own[0].empty <= own[0].least:
            own.pop(0)
        if own:
            lanes.append(Lane(float(np.mean(lane_places[:2], 0)[0]), tuple(own)))
    return Layout(tuple(lanes), 2 if bearing.sideways else 1, bearing.rightwards)
