"""Whether a game is over, and how it came out."""

from dataclasses import dataclass

from companion.rules import Columns, domingo, problems, score, solitaire, standings
from companion.table.state import Seat, Setup, State


@dataclass(frozen=True)
class Result:
    """One Domingo player's. A square with a broken rule or a bare blank sets no record."""

    name: str
    score: int
    place: int
    counts: bool


def status(setup: Setup, state: State) -> str:
    """`playing`; then `finished` for Domingo, and `won` or `lost` for a solitaire."""
    position = state.seats[0].position
    if isinstance(position, Columns):
        if solitaire.is_won(position):
            return "won"
        stuck = not (
            solitaire.legal_moves(position, setup.rules)
            or solitaire.waiting_columns(position)
            or problems(position, setup.rules)
            or state.seats[0].doubts
        )
        return "lost" if state.ended or stuck else "playing"
    over = state.ended or all(is_done(setup, seat) for seat in state.seats)
    return "finished" if over else "playing"


def is_done(setup: Setup, seat: Seat) -> bool:
    if setup.mode == "results":
        return bool(seat.square.tiles)
    return domingo.is_over(seat.square, setup.rules)


def results(setup: Setup, state: State) -> list[Result]:
    """In the seats' order."""
    if state.game != "domingo":
        return []
    scores = [score(seat.square, setup.rules) for seat in state.seats]
    places = {standing.player: standing.place for standing in standings(scores)}
    return [
        Result(seat.name, scores[k].total, places[k], not problems(seat.square, setup.rules))
        for k, seat in enumerate(state.seats)
    ]
