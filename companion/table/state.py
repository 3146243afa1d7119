"""What is known of a game at one moment. Everything here is immutable."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from companion.following.record import Fix
from companion.reading.results import Doubt, Question
from companion.rules import (
    AnyMove,
    Columns,
    Drawn,
    Place,
    Position,
    Row,
    Rules,
    Square,
    Tile,
    as_columns,
    as_piles,
    as_square,
)

MAX_PLAYERS = 8
MAX_NAME = 24
MAX_STEPS = 5000
MAX_ROUNDS = 100

MODES = ("solo", "same-tile", "draft", "results")
"""`results` only compares finished squares."""

Tone = Literal["plain", "good", "warning"]


@dataclass(frozen=True)
class Setup:
    """What is settled before the first move. A `sample` game counts in no statistics."""

    mode: str = "solo"
    rules: Rules = frozenset()
    sets: int = 1
    sample: bool = False
    earlier: tuple[str, ...] = ()
    """The ids of the evening's games before this one."""
    deal: int | None = None
    """The numbered deal by which the companion draws, rolls and turns up."""
    guided: bool = False
    retry: bool = False
    """Whether the game began at a turn of another."""
    aided: tuple[str, ...] = ()
    """The keys of the players who had a hint or a second try. No undo takes that back."""

    @property
    def number(self) -> int | None:
        """The deal that a friend could play too, which a retry is not."""
        return None if self.retry else self.deal

    def is_aided(self, seat: "Seat") -> bool:
        return self.retry or (bool(self.aided) if self.mode == "solo" else seat.key in self.aided)


@dataclass(frozen=True)
class Offer:
    """A table that no legal play leads to, as the seat would be after these moves."""

    reason: str
    seat: "Seat"
    moves: tuple[AnyMove, ...]


@dataclass(frozen=True)
class Seat:
    """One player's part of the table.

    A Domingo grid is boxed in anew as it grows, so whatever must stay with a cell (fixes, doubts,
    outlines on a photo) is kept in *table places*: a place in `position` plus `origin`.
    """

    position: Position
    name: str = ""
    origin: Place = (0, 0)
    moves: int = 0
    """How many moves were recorded. In Domingo they are the last of `position.tiles`, in order."""
    waiting: tuple[Drawn, ...] = ()
    """Tiles called or picked, to be laid after the drawn one."""
    fixes: tuple[Fix, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    questions: tuple[Question, ...] = ()
    offer: Offer | None = None
    vacancies: tuple[int, ...] = ()
    """The turns, from 0, whose tiles a correction has removed. The next tile added takes one."""
    undone: Position | None = None
    """How the table lay when a move was undone on the page, until it is seen to be put back."""
    picked: tuple[Tile, ...] = ()
    """Every tile that the player has taken from a draft's lines."""
    brought: int = 0
    """How many tiles of a drafted square came with no pick, as in a game that is joined late."""
    first_name: str = ""
    points: int = 0
    """Added to the running total by hand."""

    @property
    def key(self) -> str:
        """Who the player is all evening, whatever they come to be called and wherever they sit."""
        return self.first_name or self.name

    @property
    def square(self) -> Square:
        return as_square(self.position)

    @property
    def columns(self) -> Columns:
        return as_columns(self.position)

    @property
    def piles(self) -> Columns | Row:
        return as_piles(self.position)

    @property
    def held(self) -> tuple[Drawn, ...]:
        """The tiles that the player is to lay, in order."""
        drawn: Drawn | None = getattr(self.position, "drawn", None)
        return (drawn, *self.waiting) if drawn else ()

    def on_table(self, place: Place) -> Place:
        return place[0] + self.origin[0], place[1] + self.origin[1]

    def in_position(self, place: Place) -> Place:
        return place[0] - self.origin[0], place[1] - self.origin[1]

    def fixed(self, at: Place | None, true: int | str | None, seen: int | str | None) -> "Seat":
        """The seat with a correction remembered, and the doubt about its place gone."""
        chained = [fix for fix in self.fixes if (fix.at, fix.true) == (at, seen)]
        fix = Fix(at, true, chained[0].seen if chained else seen)
        fixes = (*(other for other in self.fixes if other not in chained), fix)
        doubts = tuple(doubt for doubt in self.doubts if doubt.at != at)
        return replace(self, fixes=fixes[-100:], doubts=doubts)


@dataclass(frozen=True)
class Round:
    """What several players share.

    `turned` is every tile called or put in a line. In a draft, `order` is the markers' order and
    `takers` has, for each tile of `line`, the seat that took it.
    """

    turned: tuple[Tile, ...] = ()
    order: tuple[int, ...] = ()
    line: tuple[Tile, ...] = ()
    takers: tuple[int | None, ...] = ()


@dataclass(frozen=True)
class State:
    seats: tuple[Seat, ...]
    round: Round = Round()
    ended: bool = False
    """By the players, before the rules would end it."""

    @property
    def game(self) -> str:
        return self.seats[0].position.game


class Played(NamedTuple):
    seat: int
    move: AnyMove


@dataclass(frozen=True)
class Step:
    """One thing that can be undone: its words, the state that it led to, and its moves."""

    event: str
    state: State
    moves: tuple[Played, ...] = ()


@dataclass(frozen=True)
class News:
    """What the latest change came to, for every phone to show."""

    lines: tuple[str, ...] = ()
    tone: Tone = "plain"


@dataclass(frozen=True)
class SavedGame:
    """A saved game at its current step. Those after `cursor` have been undone.

    `version` counts changes. `touched` has the version at which the round last changed, and then
    that of each seat.
    """

    id: str
    setup: Setup
    step: Step
    started: int
    cursor: int = 0
    length: int = 1
    version: int = 1
    touched: tuple[int, ...] = ()
    news: News = News()

    @property
    def state(self) -> State:
        return self.step.state
