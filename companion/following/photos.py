"""Single photos of a game: views that are taken from any side, after any number of moves."""

from companion.following.follower import Follower
from companion.following.hypothesis import PHOTOS
from companion.following.record import Record
from companion.following.verdict import Verdict
from companion.reading.known_sets import KnownSet
from companion.reading.photos import read, warm_up
from companion.reading.pieces import see
from companion.reading.results import Reading
from companion.vision.photo import Photo

__all__ = ["begin_with", "judge", "read", "see", "warm_up"]


def judge(photo: Photo, record: Record, known_set: KnownSet | None = None) -> Verdict:
    return Follower(record.game, known_set=known_set, pace=PHOTOS).settle(photo, record)


def begin_with(reading: Reading, record: Record) -> Verdict:
    return Follower(record.game, pace=PHOTOS).begin_with(reading, record)
