"""What one look at a table comes to: moves to record, a question, an offer or a refusal."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from companion.reading.results import Choice, Doubt, Outline, Question
from companion.rules import AnyMove, CompanionError, Place

Kind = Literal[
    "waiting",  # no game is in view yet
    "started",
    "unchanged",
    "hand",
    "drawn",  # a tile was laid beside the square
    "moved",
    "taken-back",
    "illegal",
    "unclear",  # nothing explains the picture well
    "asked",  # more than one thing explains it
]


@dataclass(frozen=True)
class Verdict:
    """Places are those of the position that the moves, or else the offer's, lead to."""

    kind: Kind
    message: str
    moves: tuple[AnyMove, ...] = ()
    matches: bool = False
    """Whether the table is as the record will be after `moves`."""
    doubts: tuple[Doubt, ...] = ()
    confirmed: frozenset[Place] = frozenset()
    """The places that this view shows beyond doubt."""
    questions: tuple[Question, ...] = ()
    offer: Choice | None = None
    """A table that no legal play leads to. Its label says why."""
    is_next_game: bool = False
    """Whether the offer is another board or deal, which must not take this game's place."""
    refusal: CompanionError | None = None
    outlines: Mapping[Place, Outline] = field(default_factory=dict)
    drawn_outline: Outline | None = None
    needs_side: bool = False
    """Whether the table does not show on which side the player sits, and nobody has said."""
    settled: bool = True
    """False while a second look at the same still table could change the verdict."""
