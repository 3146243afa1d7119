"""A seat's turns beside the hints, and how a numbered deal goes by the hints."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from companion import advice
from companion.advice import Decision, GameReview
from companion.rules import (
    UNKNOWN,
    CompanionError,
    Drawn,
    DrawNext,
    Lay,
    Mend,
    Move,
    Remove,
    Rules,
    Square,
    TakeBack,
    TurnUp,
    game_of,
    low_first,
    pile_game,
    problems,
    say,
)
from companion.rules.deals import NumberedDeal
from companion.table import SavedGame, Table, outcome
from companion.web.hints import gone_tiles

Json = dict[str, Any]


def decisions(table: Table, game: SavedGame, index: int) -> list[Decision]:
    """List the seat's moves that stand, each with the position as the player knew it."""
    return list(_BY_KIND[game.state.seats[index].position.kind].decisions(table, game, index))


def review(table: Table, game: SavedGame, index: int) -> Json:
    seat, rules = game.state.seats[index], game.setup.rules
    made = decisions(table, game, index)
    whole, turns = _BY_KIND[seat.position.kind].judge(made, seat.position, rules)
    return {
        "name": seat.name,
        "score": game_of(seat.position).score(seat.position, rules) or 0,
        "turns": turns,
        "unit": whole.unit,
        "expected": whole.expected,
        "cost": whole.cost if whole.turns else None,
        "luck": whole.result - whole.expected + whole.cost,
        "result": whole.result,
        "is_forecast": whole.unit != "points" and not outcome.is_done(game.setup, seat),
    }


def _laid(table: Table, game: SavedGame, index: int) -> Iterator[Decision]:
    """The turns are taken from the square as it lies now, so they include every correction."""
    seat = game.state.seats[index]
    tiles, cells = seat.square.tiles or (), seat.square.cells
    for number, laid in list(enumerate(tiles))[max(len(tiles) - seat.moves, 0) :]:
        later = {cell for each in tiles[number:] for cell in each.at}
        earlier = {cell: value for cell, value in cells.items() if cell not in later}
        values = cells.get(laid.at[0], 0), cells.get(laid.at[1], 0)
        drawn = Drawn(laid.tile, laid.tile if "roll-after" in game.setup.rules else values)
        before = Square.from_cells(earlier, tiles[:number], drawn, seat.square.sets)
        top, left = map(min, zip(*earlier or [(0, 0)], strict=True))
        first, second = ((row - top, column - left) for row, column in laid.at)
        seen = game.state.round.turned[: (number + 1) * len(game.state.seats)]
        gone = gone_tiles(seen, before, []) if game.setup.mode == "draft" else []
        yield Decision(before, Lay((first, second)), gone)


def _judge_square(made: list[Decision], end: Any, rules: Any) -> tuple[GameReview, list[Json]]:
    """Each turn is judged alone, so that one which broke a rule spoils no other."""
    judged, turns = [], list[Json]()
    for index, decision in enumerate(made):
        square, chosen = decision.position, {"place": decision.move.at}
        turn = {"index": index, "number": len(square.tiles) + 1, "position": square.to_json()}
        turns.append(turn | {"chosen": chosen, "best": None, "cost": None})
        with suppress(CompanionError):
            [each] = advice.review_game([decision], end, rules).turns
            judged.append(each)
            turns[-1] |= {
                "chosen": chosen | {"expected_score": round(each.expected - each.cost, 2)},
                "best": {"place": each.best[0].at, "expected_score": each.expected},
                "cost": each.cost,
                "why": each.why,
                "marked": each.marked,
            }
    return GameReview("points", tuple(judged), game_of(end).score(end, rules) or 0), turns


def _moved(table: Table, game: SavedGame, index: int) -> Iterator[Decision]:
    """A move is left out if it broke a rule, or was made while a tile in play was not known."""
    made, steps = list[Decision](), table.steps(game)
    rules = pile_game(game.state.seats[index].position)
    for before, step in pairwise(steps):
        position: Any = before.state.seats[index].position
        for _, move in step.moves:
            match move:
                case Move(source) if not position.piles[source]:
                    continue
                case Move() | Remove() | DrawNext():
                    made.append(Decision(position, move))
                    position = rules.apply(position, move)
                case TurnUp(column) if UNKNOWN in position.piles[column]:
                    position = rules.apply(position, move)
                case TakeBack():
                    del made[-1:]
                case Mend(mended, _, afresh):
                    made, position = [] if afresh else made, mended
    for each in made:
        is_legal = not rules.why_not(each.position, each.move, game.setup.rules)
        if is_legal and _is_sound(each.position, game.setup.rules):
            yield each


def _is_sound(position: Any, rules: Rules) -> bool:
    return not (problems(position, rules) or game_of(position).chances(position, rules))


def _judge_piles(made: list[Decision], end: Any, rules: Any) -> tuple[GameReview, list[Json]]:
    if not made:
        return GameReview("chance", (), 0), []
    game = pile_game(end)
    end = game.apply(*made[-1][:2]) if problems(end, rules) else end
    whole = advice.review_game(made, end, rules)

    def written(position: Any, moves: Sequence[Any]) -> Json:
        befores = accumulate(moves, game.apply, initial=position)
        return {"moves": [*map(game.written, befores, moves)]}

    return whole, [
        {
            "index": each.index,
            "number": number,
            "position": each.position.to_json(),
            "chosen": written(each.position, each.played),
            "best": written(each.position, each.best),
            "cost": each.cost,
            "why": each.why,
        }
        for number, each in enumerate(whole.turns, 1)
    ]


def _is_as_dealt(deal: NumberedDeal, square: Square) -> bool:
    tiles, cells = square.tiles or (), square.cells
    values = {at: n for t in tiles for at, n in zip(t.at, deal.rolled(t.tile), strict=True)}
    dealt = sorted(deal.tiles(square.sets)[: len(tiles)])
    is_rolled = all(value == values.get(at, deal.starting_die) for at, value in cells.items())
    return is_rolled and sorted(low_first(each.tile) for each in tiles) == dealt


def par(game: SavedGame) -> Json:
    """A square whose tiles or dice were corrected away from the deal is not `as_dealt`."""
    setup, seats = game.setup, game.state.seats
    if not setup.number or setup.mode == "draft":
        raise CompanionError("not-found", say("This game has no par."))
    if not outcome.is_played_out(setup, game.state):
        raise CompanionError("not-found", say("The par is shown once the game is over."))
    deal, kind = NumberedDeal(game.state.game, setup.number), seats[0].position.kind
    as_dealt = [_BY_KIND[kind].is_as_dealt(deal, seat.position) for seat in seats]
    return asdict(advice.par(deal, setup.rules)) | {"as_dealt": as_dealt}


class _Reviewer(NamedTuple):
    decisions: Callable[[Table, SavedGame, int], Iterator[Decision]]
    judge: Callable[[list[Decision], Any, Any], tuple[GameReview, list[Json]]]
    is_as_dealt: Callable[[NumberedDeal, Any], bool] = lambda *_: True


_BY_KIND = {
    "square": _Reviewer(_laid, _judge_square, _is_as_dealt),
    "piles": _Reviewer(_moved, _judge_piles),
}
