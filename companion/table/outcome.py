"""Whether a game is over, what it still waits for, and how it came out."""

from dataclasses import dataclass

from companion.rules import domingo, game_of, problems, score, standings
from companion.table.kinds import handling_of
from companion.table.state import Seat, Setup, State


@dataclass(frozen=True)
class Result:
    """One Domingo player's. Only a square that is played out and beyond doubt `counts`."""

    name: str
    score: int
    place: int
    counts: bool
    won: bool | None = None
    """None unless there are rivals, and the game has been decided."""


def status(setup: Setup, state: State) -> str:
    """`playing`; then `finished` for Domingo, and `won` or `lost` for a solitaire."""
    first = state.seats[0].position
    if not is_played_out(setup, state):
        return "playing"
    if not _has_points(state):
        return "won" if game_of(first).status(first, setup.rules) == "won" else "lost"
    is_open = not state.ended and any(_unsettled(setup, seat) for seat in state.seats)
    return "playing" if is_open else "finished"


def is_done(setup: Setup, seat: Seat) -> bool:
    return handling_of(seat).is_done(setup, seat)


def is_played_out(setup: Setup, state: State) -> bool:
    """Whether no move is left to make, though a square may still have to be checked."""
    return state.ended or all(is_done(setup, seat) for seat in state.seats)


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


def _unsettled(setup: Setup, seat: Seat) -> str | None:
    """What keeps a square that is done from being final."""
    codes = {problem.code for problem in problems(seat.square, setup.rules)}
    if seat.doubts or any(question.choices for question in seat.questions):
        return "doubt"
    if codes:
        return "die" if codes == {"no-value"} else "rule"
    # Under `match`, a square ends with room to spare when its tile fits nowhere.
    is_whole = "match" in setup.rules or domingo.is_over(seat.square, setup.rules)
    return None if is_whole else "part"


def waits(setup: Setup, state: State) -> list[str | None]:
    """What the game waits for from each seat. docs/routes.md lists the words."""

    def wait(seat: Seat) -> str | None:
        if seat.offer:
            return "offer"
        if is_done(setup, seat):
            return _unsettled(setup, seat)
        if setup.mode == "results":
            return "photo"
        return "lay" if seat.held else "die" if 0 in seat.square.cells.values() else None

    is_waiting = _has_points(state) and status(setup, state) == "playing"
    return [wait(seat) if is_waiting else None for seat in state.seats]


def results(setup: Setup, state: State) -> list[Result]:
    """Each player's result, in the seats' order. A game without points has none."""
    if not _has_points(state):
        return []
    scores = [score(seat.square, setup.rules) for seat in state.seats]
    faults = [_unsettled(setup, seat) if is_done(setup, seat) else "part" for seat in state.seats]
    sound = [k for k, fault in enumerate(faults) if not fault]
    # A broken rule puts a square out of the running. Any other square might yet be the best.
    is_decided = {*faults} <= {None, "rule"} and status(setup, state) == "finished"
    ranked = standings([scores[k] for k in sound])
    winners = [sound[standing.player] for standing in ranked if standing.place == 1]
    places = {standing.player: standing.place for standing in standings(scores)}
    has_winner = is_decided and len(scores) > 1
    return [
        Result(
            seat.name, scores[k].total, places[k], k in sound, k in winners if has_winner else None
        )
        for k, seat in enumerate(state.seats)
    ]


def points(setup: Setup, state: State) -> dict[str, int]:
    """What a game adds to each player's running total, by their key."""
    scored = zip(state.seats, results(setup, state), strict=False)
    return {seat.key: seat.points + each.score * each.counts for seat, each in scored}
