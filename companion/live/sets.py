"""Learning the player's own set, and keeping what was learnt."""

from typing import TYPE_CHECKING

from companion import reading
from companion.live.saved import CalibrationFile
from companion.vision.photo import Photo

if TYPE_CHECKING:
    from companion.reading import SetReport


def learn(file: CalibrationFile, name: str, faces: Photo, backs: Photo | None) -> "SetReport":
    """Check how well a set is read. If anything was learnt, it is saved and put to use."""
    report = reading.learn_set(faces, backs)
    if report.known_set:
        with file.editing() as saved:
            saved.sets[name] = report.known_set.to_json()
            saved.use_set(name)
    return report
