"""A change to a game in the making."""

from dataclasses import dataclass, field, replace
from typing import NoReturn

from companion.rules import CompanionError, Rules, say
from companion.table import questions
from companion.table.state import News, Seat, Setup, State, Step, Tone


def refuse_move(reason: str) -> NoReturn:
    raise CompanionError("illegal-move", reason)


@dataclass
class Play:
    """`steps` starts as the current step alone. Changes go into the last; `begin` adds one.

    `index` is the seat that acts.
    """

    setup: Setup
    steps: list[Step]
    index: int = 0
    lines: list[str] = field(default_factory=list)
    tone: Tone = "plain"

    @property
    def rules(self) -> Rules:
        return self.setup.rules

    @property
    def state(self) -> State:
        return self.steps[-1].state

    @state.setter
    def state(self, state: State) -> None:
        self.steps[-1] = Step(self.steps[-1].event, state)

    @property
    def seat(self) -> Seat:
        return self.state.seats[self.index]

    @seat.setter
    def seat(self, seat: Seat) -> None:
        self.update(self.index, seat)

    @property
    def news(self) -> News:
        return News(tuple(self.lines), self.tone)

    def update(self, index: int, seat: Seat) -> None:
        """Change a seat. If its position changes, open questions follow and an offer lapses."""
        seats = list(self.state.seats)
        old = seats[index]
        if seat.position != old.position:
            if seat.questions is old.questions:
                seat = replace(seat, questions=questions.carried(old, seat, self.rules))
            if seat.offer is old.offer:
                seat = replace(seat, offer=None)
        seats[index] = seat
        self.state = replace(self.state, seats=tuple(seats))

    def begin(self, event: str, *, named: bool = True) -> None:
        """Start a step that can be undone."""
        self.tell(event, named=named)
        self.steps.append(Step(self.lines[-1], self.state))

    def tell(self, line: str, tone: Tone | None = None, *, named: bool = True) -> None:
        name = self.seat.name if named else ""
        self.lines.append(say("{name}: {event}", name=name, event=line) if name else line)
        if tone and self.tone != "warning":
            self.tone = tone

    def trial(self) -> "Play":
        """A copy, for a change that may turn out to be illegal."""
        return replace(self, steps=list(self.steps), lines=list(self.lines))

    def accept(self, trial: "Play") -> None:
        self.steps, self.lines, self.tone = trial.steps, trial.lines, trial.tone
