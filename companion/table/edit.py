"""A change to a game in the making."""

from dataclasses import dataclass, field, replace
from typing import NoReturn

from companion.rules import AnyGame, AnyMove, CompanionError, Mend, Rules, TakeBack, game_of, say
from companion.rules.deals import NumberedDeal
from companion.rules.moves import PLAYERS_MOVES
from companion.table import questions
from companion.table.state import News, Played, Seat, Setup, State, Step, Tone


def refuse_move(reason: str) -> NoReturn:
    raise CompanionError("illegal-move", reason)


@dataclass
class GameEdit:
    """`steps` starts as the current step alone. Changes go into the last, and `begin` adds one.

    `index` is the seat that acts, and `before` the moves of the steps before the current one.
    """

    setup: Setup
    steps: list[Step]
    index: int = 0
    before: tuple[Played, ...] = ()
    lines: list[str] = field(default_factory=list)
    tone: Tone = "plain"

    @property
    def rules(self) -> Rules:
        return self.setup.rules

    @property
    def game(self) -> AnyGame:
        return game_of(self.seat.position)

    @property
    def deal(self) -> NumberedDeal | None:
        return NumberedDeal(self.state.game, self.setup.deal) if self.setup.deal else None

    @property
    def state(self) -> State:
        return self.steps[-1].state

    @state.setter
    def state(self, state: State) -> None:
        self.steps[-1] = replace(self.steps[-1], state=state)

    @property
    def seat(self) -> Seat:
        return self.state.seats[self.index]

    @seat.setter
    def seat(self, seat: Seat) -> None:
        self.update(self.index, seat)

    @property
    def news(self) -> News:
        return News(tuple(self.lines), self.tone)

    @property
    def turns(self) -> list[list[AnyMove]]:
        """The acting seat's moves that stand, each with what chance did after it."""
        turns: list[list[AnyMove]] = []
        for seat, move in (*self.before, *(each for step in self.steps for each in step.moves)):
            if seat != self.index:
                continue
            if isinstance(move, PLAYERS_MOVES):
                turns.append([move])
            elif isinstance(move, TakeBack):
                del turns[-1:]
            elif isinstance(move, Mend):
                turns = [] if move.afresh else turns
            elif turns:
                turns[-1].append(move)
        return turns

    def update(self, index: int, seat: Seat) -> None:
        """Change a seat. If its position changes, open questions follow and an offer lapses."""
        seats = list(self.state.seats)
        old = seats[index]
        if seat.position != old.position:
            if seat.questions is old.questions:
                seat = replace(seat, questions=questions.carried(old, seat, self.rules))
            if seat.offer is old.offer:
                seat = replace(seat, offer=None)
        if seat.undone is old.undone and seat.position.contents != old.position.contents:
            seat = replace(seat, undone=None)
        seats[index] = seat
        self.state = replace(self.state, seats=tuple(seats))

    def begin(self, event: str, *, named: bool = True) -> None:
        """Start a step that can be undone."""
        self.tell(event, named=named)
        self.steps.append(Step(self.lines[-1], self.state))

    def note(self, *moves: AnyMove) -> None:
        """Store moves of the acting seat with the step that is being made."""
        played = (Played(self.index, move) for move in moves)
        self.steps[-1] = replace(self.steps[-1], moves=(*self.steps[-1].moves, *played))

    def tell(self, line: str, tone: Tone | None = None, *, named: bool = True) -> None:
        name = self.seat.name if named and self.setup.mode != "solo" else ""
        self.lines.append(say("{name}: {event}", name=name, event=line) if name else line)
        if tone and self.tone != "warning":
            self.tone = tone

    def trial(self) -> "GameEdit":
        """A copy, for a change that may turn out to be illegal."""
        return replace(self, steps=list(self.steps), lines=list(self.lines))

    def accept(self, trial: "GameEdit") -> None:
        self.steps, self.lines, self.tone = trial.steps, trial.lines, trial.tone

    def accept_as_one(self, trial: "GameEdit") -> None:
        """Take all that a trial has done into the current step, to be undone together."""
        moves = (move for step in trial.steps[len(self.steps) - 1 :] for move in step.moves)
        self.steps[-1] = Step(self.steps[-1].event, trial.state, tuple(moves))
