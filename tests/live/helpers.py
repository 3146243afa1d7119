"""Plain scenes and a scripted follower, for testing what lies around the reader."""

import cv2
import numpy as np

from companion import following
from companion.following.hypothesis import CAMERA
from companion.following.verdict import Verdict
from companion.rules import domingo
from tests.following.ideal import verdict_on

PIPS = {2: [(-1, -1), (1, 1)], 3: [(-1, -1), (0, 0), (1, 1)]}


def table(size=(1280, 720)):
    """Wood grain, with a row of white tiles whose edges are as sharp as any can be."""
    rng = np.random.default_rng(1)
    grain = cv2.resize(rng.normal(0, 14, (90, 12)), size, interpolation=cv2.INTER_CUBIC)
    frame = np.clip(grain[..., None] + (70, 105, 150), 0, 255).astype(np.uint8)
    for column in range(8):
        half_tile(frame, (size[0] // 2 - 120 + 30 * column, size[1] // 2 - 40), 2)
    return frame


def half_tile(frame, corner, pips):
    x, y = corner
    frame[y : y + 25, x : x + 25] = 245
    for across, down in PIPS[pips]:
        cv2.circle(frame, (x + 12 + 7 * across, y + 12 + 7 * down), 2, (20, 20, 20), -1)
        frame[y + 11 + 7 * down : y + 15 + 7 * down, x + 11 + 7 * across : x + 15 + 7 * across] = 20
    return frame


def noisy(frame, seed, sigma=6.0, gain=1.0):
    cv2.setRNGSeed(seed + 1)
    noise = cv2.randn(np.empty(frame.shape, np.float32), (0,) * 3, (sigma,) * 3)
    return np.clip(frame * np.float32(gain) + noise, 0, 255).astype(np.uint8)


class ScriptedFollower:
    """Gives these verdicts in turn, or those on these positions, and then the last for ever."""

    def __init__(self, *script):
        self.script = list(script) or [Verdict("unchanged", "Nothing has changed.")]
        self.photos, self.records, self.disturbed = [], [], 0

    def look(self, photo, record):
        self.photos.append(photo)
        self.records.append(record)
        seen = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        return seen if isinstance(seen, Verdict) else verdict_on(record, seen, pace=CAMERA)

    def disturb(self):
        self.disturbed += 1


def write_video(path, frames, rate=10):
    size = frames[0].shape[1::-1]
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate, size)
    for frame in frames:
        writer.write(frame)
    writer.release()
    return path


def use_follower(monkeypatch, *script):
    """Have every follower be one scripted one. Its `made` lists what each was made with."""
    follower = ScriptedFollower(*script)
    follower.made = []

    def make(game, side, known_set):
        follower.made.append({"game": game.name, "side": side})
        return follower

    monkeypatch.setattr(following, "Follower", make, raising=False)
    return follower


def jpeg(frame):
    return cv2.imencode(".jpg", frame)[1].tobytes()


def scene(number):
    """Small frames, each clearly different from the others."""
    frame = np.full((180, 320, 3), 110, np.uint8)
    frame[70:110, 90 + 20 * (number % 7) :][:, :30] = 250
    return frame


DIE = domingo.new_square(3)
DRAWN = domingo.draw(DIE, (2, 5))
LAID = domingo.lay(DRAWN, ((0, -2), (0, -1)))
TWO_LAID = domingo.lay(domingo.draw(LAID, (4, 4)), ((1, 0), (1, 1)))
