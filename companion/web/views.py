"""A game as the page needs it. Places here are those of each seat's `position`."""

import secrets
from collections.abc import Callable
from typing import Any

from companion import advice
from companion.reading.results import Outline
from companion.rules import (
    FACE_DOWN,
    Kind,
    Place,
    columns,
    domingo,
    game_named,
    pile_game,
    problems,
    score,
    standings,
    tile_of,
)
from companion.table import SavedGame, Seat, Setup, State, outcome, rounds
from companion.table.table import Evening
from companion.web.photos import Shot

_RUN = secrets.token_hex(2)
"""After a backup has been put back, a page on the same version number must look again."""
Json = dict[str, Any]


def stamp(version: int, shots: dict[int, Shot]) -> str:
    """Changes whenever a game's view does."""
    return f"{version}-{_RUN}-{sum(shot.serial for shot in shots.values())}"


def game_view(game: SavedGame, shots: dict[int, Shot], evening: Evening) -> Json:
    setup, state, rules = game.setup, game.state, game_named(game.state.game)
    results, waits = outcome.results(setup, state), outcome.waits(setup, state)
    seats = [
        _seat(setup, seat)
        | {
            "photo": _photo(game.id, index, seat, shots.get(index)),
            "waits": waits[index],
            "counts": bool(results) and results[index].counts,
            "rounds": evening.points[index],
            "total": sum(filter(None, evening.points[index])),
            "points": seat.points,
            "aided": setup.is_aided(seat),
        }
        for index, seat in enumerate(state.seats)
    ]
    return {
        "id": game.id,
        "version": game.version,
        "stamp": stamp(game.version, shots),
        "game": state.game,
        "title": rules.title,
        "layout": rules.layouts[0],
        "end_to_end": getattr(rules, "end_to_end", False),
        "mode": setup.mode,
        "rules": {
            option.name: option.title for option in rules.options if option.name in setup.rules
        },
        "sample": setup.sample,
        "deal": setup.number,
        "dealt": bool(setup.deal),
        "guided": setup.guided,
        "retry": setup.retry,
        "status": outcome.status(setup, state),
        "news": {"lines": game.news.lines, "tone": game.news.tone},
        "undo": game.step.event if game.cursor else None,
        "redo": game.cursor + 1 < game.length,
        "seats": seats,
        "winners": [index for index, result in enumerate(results) if result.won],
        "next": evening.next_id,
        "round": _round(setup, state) if setup.mode in ("same-tile", "draft") else None,
        "standings": _standings(setup, state) if setup.mode != "solo" else None,
    }


def _seat(setup: Setup, seat: Seat) -> Json:
    offer = seat.offer
    view: Json = {
        "name": seat.name,
        "key": seat.key,
        "position": seat.position.to_json(),
        "moves": seat.moves,
        "problems": [problem.to_json() for problem in problems(seat.position, setup.rules)],
        "doubts": [doubt.moved(seat.in_position).to_json() for doubt in seat.doubts],
        "questions": [question.to_json() for question in seat.questions],
        "offer": offer
        and {
            "reason": offer.reason,
            "position": offer.seat.position.to_json(),
            "differs": _differences(seat, offer.seat),
        },
    }
    return view | _BY_KIND[seat.position.kind](setup, seat)


def _differences(known: Seat, offered: Seat) -> list[Place]:
    """The places of an offered position at which the game has something else."""
    was = {offered.in_position(known.on_table(at)): e for at, e in known.position.contents.items()}
    now = offered.position.contents
    return sorted(at for at in was.keys() | now.keys() if was.get(at) != now.get(at))


def _square(setup: Setup, seat: Seat) -> Json:
    square, scored = seat.square, score(seat.square, setup.rules)
    is_open = not outcome.is_done(setup, seat)
    spoiling = advice.unfillable_places(square, setup.rules) if is_open and square.drawn else {}
    return {
        "score": scored.total,
        "unfillable": [{"place": place, "reason": why} for place, why in spoiling.items()],
        "needs": [
            line.to_json() | {"titles": [hand.title for hand, _ in line.hands]}
            for line in (advice.line_needs(square, setup.rules) if is_open else ())
        ],
        "lines": [
            line.to_json() | {"title": line.line.title, "hand_title": line.hand and line.hand.title}
            for line in scored.lines
        ],
        "room": domingo.placements(square, setup.rules - {"match"}),
        "placements": domingo.placements(square, setup.rules) if square.drawn else [],
        "stock": domingo.stock(square),
        "waiting": [drawn.to_json() for drawn in seat.waiting],
        "done": not is_open,
    }


def _piles(setup: Setup, seat: Seat) -> Json:
    position, game = seat.piles, pile_game(seat.position)
    return {
        "legal": [game.written(position, move) for move in game.legal_moves(position, setup.rules)],
        "stock": columns.unseen(position),
        "face_down": [*position.contents.values()].count(FACE_DOWN),
    }


_BY_KIND: dict[Kind, Callable[[Setup, Seat], Json]] = {"square": _square, "piles": _piles}
_PIECES_STAY: dict[Kind, bool] = {"square": True, "piles": False}
"""Whether a photo still shows part of the game after further moves."""


def _photo(game_id: str, index: int, seat: Seat, shot: Shot | None) -> Json | None:
    """While a table is on offer, the photo is labelled as that."""
    shown = seat.offer.seat if seat.offer else seat
    if shot is None or shot.player != seat.key:
        return None
    if not (_PIECES_STAY[seat.position.kind] or shown.moves == shot.moves):
        return None
    return {
        "url": f"/api/games/{game_id}/seats/{index}/photo?n={shot.serial}",
        "size": shot.size,
        "outlines": [{"at": at, "points": o} for at, o in _outlines(shown, shot).items()],
        "drawn_outline": shot.drawn_outline if shown.moves == shot.moves else None,
        "current": shown.moves == shot.moves and not seat.offer,
    }


def _outlines(seat: Seat, shot: Shot) -> dict[Place, Outline]:
    """A tile that an answer or a correction has given another place takes its outline along."""
    contents = seat.position.contents
    places = {entry: at for at, entry in contents.items() if tile_of(entry)}
    stayed, moved = {}, {}
    for at, outline in shot.outlines.items():
        entry = shot.contents.get(at, "")
        if entry in places and contents.get(seat.in_position(at)) != entry:
            moved[places[entry]] = outline
        else:
            stayed[seat.in_position(at)] = outline
    return stayed | moved


def _round(setup: Setup, state: State) -> Json:
    now, whose = state.round, rounds.picker(state, setup.rules)
    return {
        "open": any(rounds.wants_tile(seat, setup.rules) for seat in state.seats),
        "stock": rounds.stock(setup, state),
        "called": now.turned if setup.mode == "same-tile" else [],
        "can_correct": setup.mode == "same-tile" and rounds.can_correct_call(state),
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
    """Once the game is over, the squares that count are ranked, and the others come after."""
    seats = range(len(state.seats))
    if outcome.status(setup, state) == "playing":
        return _ranked(setup, state, [*seats])
    sound = [k for k, result in enumerate(outcome.results(setup, state)) if result.counts]
    rest = _ranked(setup, state, [k for k in seats if k not in sound])
    return _ranked(setup, state, sound) + [e | {"place": e["place"] + len(sound)} for e in rest]


def _ranked(setup: Setup, state: State, seats: list[int]) -> list[Json]:
    scores = [score(state.seats[k].square, setup.rules) for k in seats]
    return [
        {
            "seat": seats[standing.player],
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
