"""Whole games as a fixed webcam would film them: with hands, noise, and what goes wrong in play."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from companion.rules import Position
from models.scenes import clutter
from models.scenes.bodies import Array
from models.scenes.camera import Camera, metered_gain
from models.scenes.face_up import TABLES, face_up_acts
from models.scenes.layouts import Piece, Tile, random_habits
from models.scenes.plays import Act, domingo_acts, solitaire_acts
from models.scenes.stage import random_stage
from models.scenes.trials import extent_of, framing

STILL_SECONDS = 1.0
"""How long the table stands still after each act."""
NOISE = 3.0
"""A webcam's noise in indoor light, in levels out of 255."""
_LID_HEIGHT, _LID_LENS = 9.0, 0.78
"""A laptop's webcam: halves above the table, and its focal length in picture widths."""


@dataclass(frozen=True)
class Take:
    """The table after an act and, if a hand did it, as it was half-way through."""

    kind: str
    position: Position
    picture: Array
    with_hand: Array | None


@dataclass(frozen=True)
class Film:
    """`layout` is "upright", "sideways" or "stacked". `shape` asks for pips of an unusual kind."""

    game: str
    seed: int
    tilt: float = 30
    layout: str = "upright"
    far_side: bool = False
    most_moves: int = 60
    mishaps: bool = True
    size: tuple[int, int] = (1280, 720)
    shape: int | None = None
    laptop: bool = False

    def takes(self) -> Iterator[Take]:
        rng = np.random.default_rng([self.seed, 0, 2])  # apart from the training scenes' seeds
        stage = random_stage(rng, gentle=True, shape=self.shape)
        habits = random_habits(rng, stage.tiles.length)
        if self.game == "domingo":
            acts = domingo_acts(rng, habits, self.most_moves, self.mishaps)
        elif self.game in TABLES:
            acts = face_up_acts(rng, habits, self.game, self.most_moves, self.mishaps)
        else:
            acts = solitaire_acts(
                rng, habits, self.game, self.layout, self.most_moves, self.mishaps
            )
        everything = list({piece for act in acts for piece in act.pieces})
        turn = 180 * self.far_side + rng.uniform(-10, 10)
        camera = framing(extent_of(everything, stage), self.size, self.tilt, turn, 0.84)
        if self.laptop:
            camera = framing(
                extent_of(everything, stage), self.size, self.tilt, turn, 0.9, _LID_LENS
            )
            distance = max(camera.distance, _LID_HEIGHT / np.cos(np.radians(self.tilt)))
            camera = replace(
                camera, distance=distance, pixels_a_half=_LID_LENS * self.size[0] / distance
            )
        light, before = 1.0, list[Piece]()
        for act in acts:
            if act.kind == "bump":
                camera = _bumped(camera, rng.choice([-1, 1]))
            picture = stage.shoot(act.pieces, camera, finer=1).picture
            light *= 0.7 if act.kind == "light" else 1
            gain = light * metered_gain(picture)  # a webcam meters anew as the table fills
            with_hand = None
            if before and (touched := set(map(_bare, before)) ^ set(map(_bare, act.pieces))):
                hand = _hand_over(rng, touched, act, stage.tiles.thickness)
                resting = [
                    piece if piece in act.pieces else _bare(piece)
                    for piece in before
                    if _bare(piece) not in touched
                ]
                with_hand = _exposed(stage.shoot(resting, camera, hand, finer=1).picture, gain)
            before = list(act.pieces)
            yield Take(act.kind, act.position, _exposed(picture, gain), with_hand)


def _bare(piece: Piece) -> Piece:
    """A tile that is covered or uncovered has not itself been touched."""
    return replace(piece, buried=False) if isinstance(piece, Tile) else piece


def _exposed(picture: Array, gain: float) -> Array:
    return cv2.GaussianBlur(cv2.convertScaleAbs(picture, alpha=gain), (0, 0), 0.7)


def _bumped(camera: Camera, way: int) -> Camera:
    """By 40 px of 720 and five degrees."""
    shift = way * camera.size[1] / 18 / camera.pixels_a_half
    return replace(
        camera, target=(camera.target[0] + shift, camera.target[1]), turn=camera.turn + 5 * way
    )


def _hand_over(
    rng: np.random.Generator, touched: set[Piece], act: Act, thick: float
) -> list[Array]:
    places = sorted((piece.at.real, piece.at.imag) for piece in touched)
    tip = complex(*places[rng.integers(len(places))])
    highest = max((piece.level for piece in act.pieces if isinstance(piece, Tile)), default=0)
    return clutter.hand(
        rng, tip + 0.5j, 1j * np.exp(1j * rng.normal(0, 0.4)), highest * thick + 1.2
    )


def hand_seconds(rng: np.random.Generator) -> float:
    """How long a hand is in view. Now and then it stops, long enough to be read."""
    return 0.7 if rng.random() < 0.3 else 0.3
