"""A game as the page needs it. Places here are those of each seat's `position`."""

from typing import Any

from companion.rules import (
    GAME_NAMES,
    OPTIONS,
    Columns,
    Rules,
    domingo,
    problems,
    score,
    solitaire,
    standings,
)
from companion.table import Game, Seat, Setup, State, outcome, rounds
from companion.web.photos import Shot

Json = dict[str, Any]


def stamp(version: int, shots: dict[int, Shot]) -> str:
    """Changes whenever a game's view does."""
    return f"{version}-{sum(shot.serial for shot in shots.values())}"


def game_view(game: Game, shots: dict[int, Shot]) -> Json:
    setup, state = game.setup, game.state
    seats = [
        _seat(setup, seat) | {"photo": _photo(game.id, index, seat, shots.get(index))}
        for index, seat in enumerate(state.seats)
    ]
    return {
        "id": game.id,
        "version": game.version,
        "stamp": stamp(game.version, shots),
        "game": state.game,
        "title": GAME_NAMES[state.game],
        "mode": setup.mode,
        "rules": {option.name: option.title for option in OPTIONS if option.name in setup.rules},
        "sample": setup.sample,
        "status": outcome.status(setup, state),
        "news": {"lines": game.news.lines, "tone": game.news.tone},
        "undo": game.step.event if game.cursor else None,
        "redo": game.cursor + 1 < game.length,
        "seats": seats,
        "round": _round(setup, state) if setup.mode in ("same-tile", "draft") else None,
        "standings": _standings(setup, state) if setup.mode != "solo" else None,
    }


def _seat(setup: Setup, seat: Seat) -> Json:
    offer = seat.offer
    view: Json = {
        "name": seat.name,
        "position": seat.position.to_json(),
        "moves": seat.moves,
        "problems": [problem.to_json() for problem in problems(seat.position, setup.rules)],
        "doubts": [
            doubt.to_json() | {"at": doubt.at and seat.in_position(doubt.at)}
            for doubt in seat.doubts
        ],
        "questions": [question.to_json() for question in seat.questions],
        "offer": offer and {"reason": offer.reason, "position": offer.seat.position.to_json()},
    }
    if isinstance(seat.position, Columns):
        return view | _columns(seat.position, setup.rules)
    square, scored = seat.square, score(seat.square, setup.rules)
    return view | {
        "score": scored.total,
        "lines": [
            line.to_json() | {"title": line.line.title, "hand_title": line.hand and line.hand.title}
            for line in scored.lines
        ],
        "room": domingo.placements(square, setup.rules - {"match"}),
        "placements": domingo.placements(square, setup.rules) if square.drawn else [],
        "stock": domingo.stock(square),
        "waiting": [drawn.to_json() for drawn in seat.waiting],
        "done": outcome.is_done(setup, seat),
    }


def _columns(position: Columns, rules: Rules) -> Json:
    return {
        "legal": [move.to_json() for move in solitaire.legal_moves(position, rules)],
        "stock": solitaire.unseen(position),
        "face_down": position.face_down,
    }


def _photo(game_id: str, index: int, seat: Seat, shot: Shot | None) -> Json | None:
    """While a table is on offer, the photo is labelled as that."""
    shown = seat.offer.seat if seat.offer else seat
    if shot is None or (isinstance(seat.position, Columns) and shown.moves != shot.moves):
        return None
    return {
        "url": f"/api/games/{game_id}/seats/{index}/photo?n={shot.serial}",
        "size": shot.size,
        "outlines": [{"at": shown.in_position(at), "points": o} for at, o in shot.outlines.items()],
        "drawn_outline": shot.reading.drawn_outline if shown.moves == shot.moves else None,
        "current": shown.moves == shot.moves and not seat.offer,
    }


def _round(setup: Setup, state: State) -> Json:
    now, whose = state.round, rounds.picker(state, setup.rules)
    return {
        "open": any(rounds.wants_tile(seat, setup.rules) for seat in state.seats),
        "stock": rounds.stock(setup, state),
        "called": now.turned if setup.mode == "same-tile" else [],
        "line": [
            {"tile": t, "taker": taker} for t, taker in zip(now.line, now.takers, strict=True)
        ],
        "order": [
            index
            for index in now.order
            if index in now.takers or rounds.wants_tile(state.seats[index], setup.rules)
        ],
        "picker": whose,
    }


def _standings(setup: Setup, state: State) -> list[Json]:
    scores = [score(seat.square, setup.rules) for seat in state.seats]
    return [
        {
            "seat": standing.player,
            "place": standing.place,
            "shared": standing.shared,
            "decided_by": standing.decided_by
            and {
                "hand": standing.decided_by.title,
                "count": sum(
                    line.hand == standing.decided_by for line in scores[standing.player].lines
                ),
            },
        }
        for standing in standings(scores)
    ]
