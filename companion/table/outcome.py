"""Whether a game is over, and how it came out."""

from dataclasses import dataclass

from companion.rules import game_of, problems, score, standings
from companion.table.layouts import layout_of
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
    first = state.seats[0].position
    if not (state.ended or all(is_done(setup, seat) for seat in state.seats)):
        return "playing"
    if _has_points(state):
        return "finished"
    return "won" if game_of(first).status(first, setup.rules) == "won" else "lost"


def is_done(setup: Setup, seat: Seat) -> bool:
    return layout_of(seat).is_done(setup, seat)


def is_settled(setup: Setup, seat: Seat) -> bool:
    """Whether a seat is done, so that a camera has nothing left to follow."""
    game, position = game_of(seat.position), seat.position
    waits = any(problem.code == "no-value" for problem in game.problems(position, setup.rules))
    is_played_out = is_done(setup, seat) and game.status(position, setup.rules) != "playing"
    # A lost solitaire still has moves, which a player may go on making.
    return is_played_out and not waits and game.status(position, setup.rules) != "lost"


def _has_points(state: State) -> bool:
    position = state.seats[0].position
    return game_of(position).score(position) is not None


def results(setup: Setup, state: State) -> list[Result]:
    """Each player's result, in the seats' order. A game without points has none."""
    if not _has_points(state):
        return []
    scores = [score(seat.square, setup.rules) for seat in state.seats]
    places = {standing.player: standing.place for standing in standings(scores)}
    return [
        Result(seat.name, scores[k].total, places[k], not problems(seat.square, setup.rules))
        for k, seat in enumerate(state.seats)
    ]
