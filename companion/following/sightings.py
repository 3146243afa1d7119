"""What one look at a still table tells of a game that is being followed."""

from dataclasses import dataclass
from typing import Any, Literal

from companion.reading.results import Question, Reading
from companion.rules import Position

EventKind = Literal[
    "waiting",  # no game is in view yet
    "started",
    "unchanged",
    "hand",
    "drawn",  # Domingo: a tile was laid beside the square
    "moved",
    "taken-back",
    "illegal",
    "unclear",  # nothing explains the picture well, so nothing is committed
    "asked",  # two moves would look the same
]


@dataclass(frozen=True)
class Event:
    kind: EventKind
    message: str


@dataclass(frozen=True)
class Sighting:
    """The game as now known, and what led there.

    `steps` holds the position after each move that this look committed, the last being the
    reading's. `settled` is false while another frame of the same still table could change the
    verdict.
    """

    event: Event
    reading: Reading | None = None
    steps: tuple[Position, ...] = ()
    questions: tuple[Question, ...] = ()
    settled: bool = True

    def to_json(self) -> dict[str, Any]:
        return {
            "position": self.reading.position.to_json() if self.reading else None,
            "event": {"kind": self.event.kind, "message": self.event.message},
            "questions": [question.to_json() for question in self.questions],
        }
