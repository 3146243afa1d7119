"""Games played out on a table, act by act, with a put-back, an illegal move and a bump."""

from dataclasses import dataclass, replace
from itertools import permutations
from random import Random

import numpy as np

from companion.advice import ColumnsHint, hint
from companion.rules import (
    Columns,
    Drawn,
    Laid,
    Move,
    Position,
    Square,
    game_of,
    solitaire_named,
    tile_of,
)
from companion.rules.games.columns import shift
from models.scenes.bodies import Rng, chance
from models.scenes.layouts import ColumnPlan, Habits, Piece, Tile, random_plan, random_tiling, strew
from models.scenes.stage import bury
from models.scenes.trials import draw_tiles


@dataclass(frozen=True)
class Act:
    """`position` is the game after it, which an illegal move leaves as it was.

    The kinds: start, drawn, move, illegal, mended (the illegal move is put right), put-back (a
    tile is lifted and laid where it was), bump and light.
    """

    kind: str
    position: Position
    pieces: tuple[Piece, ...]


def mishaps_due(rng: Rng, moves: int, wanted: bool) -> dict[int, str]:
    """After which move each happens."""
    kinds = ["put-back", "illegal", "bump", "light"] if wanted and moves > 5 else []
    return (
        dict(zip((1 + rng.permutation(moves - 2)).tolist(), kinds, strict=False)) if kinds else {}
    )


def domingo_acts(rng: Rng, habits: Habits, most_moves: int, mishaps: bool) -> list[Act]:
    start, pairs = random_tiling(rng, min(most_moves, 12))
    cells, tiles = {start: int(rng.integers(1, 7))}, list[Laid]()
    pieces: list[Piece] = [habits.die(rng, habits.cell(start), cells[start], False)]
    side = rng.choice([-1, 1])
    stock = habits.cell((2, 2)) - 5.5 * side
    strew(rng, pieces, [None] * int(rng.integers(0, 4)), stock, 0.4, 0.1)
    acts = [Act("start", Square.from_cells(cells, tiles), tuple(pieces))]
    due = mishaps_due(rng, len(pairs), mishaps)
    for turn, (drawn, at) in enumerate(zip(draw_tiles(rng, len(pairs)), pairs, strict=True)):
        place = habits.cell((2, 2)) + 5 * side + 1j * rng.uniform(-1.5, 1.5)
        beside = Tile(place, rng.uniform(0, 2 * np.pi), drawn.tile)
        rolled = habits.dice_on(rng, beside, drawn.values) if chance(rng, 0.5) else []
        shown = Drawn(drawn.tile, drawn.values if rolled else drawn.tile)
        waiting = Act("drawn", Square.from_cells(cells, tiles, shown), (*pieces, beside, *rolled))
        acts.append(waiting)
        kind = due.get(turn)
        left, right = min(c for _, c in cells), max(c for _, c in cells)
        if kind == "illegal" and right - left >= 3:
            row, column = max(cells, key=lambda cell: cell[1] * side)
            outside = (row, column + side), (row, column + 2 * side)
            wrong = habits.laid(rng, drawn.tile, outside, drawn.values)
            acts += [
                Act(kind, waiting.position, (*pieces, *wrong)),
                replace(waiting, kind="mended"),
            ]
        elif kind == "illegal":
            due[next(later for later in range(turn + 1, 99) if later not in due)] = kind
        elif kind == "put-back":
            nudged = replace(beside, yaw=beside.yaw + 0.05)
            acts.append(Act(kind, waiting.position, (*pieces, nudged, *rolled)))
        elif kind:
            acts.append(replace(waiting, kind=kind))
        cells.update(zip(at, drawn.values, strict=True))
        tiles.append(Laid(drawn.tile, at))
        pieces += habits.laid(rng, drawn.tile, at, drawn.values)
        acts.append(Act("move", Square.from_cells(cells, tiles), tuple(pieces)))
    return acts


class _Table:
    """Keeps each tile just where it was put, so that only a move changes the picture."""

    def __init__(self, rng: Rng, plan: ColumnPlan) -> None:
        self._rng, self._plan = rng, plan
        self._lying: dict[tuple[int, int, str], Tile] = {}

    def lift(self, position: Columns, column: int) -> None:
        del self._lying[column, len(position.columns[column]) - 1, position.columns[column][-1]]

    def showing(self, position: Columns) -> tuple[Piece, ...]:
        before, self._lying, pieces = self._lying, {}, list[Piece]()
        for k, column in enumerate(position.columns):
            for depth, entry in enumerate(column):
                fresh = self._plan.tile(self._rng, k, depth, tile_of(entry))
                self._lying[k, depth, entry] = before.get((k, depth, entry), fresh)
            tiles = [self._lying[k, depth, entry] for depth, entry in enumerate(column)]
            pieces += bury(tiles) if self._plan.stacked else tiles
        return tuple(pieces)


def _played(game: str, dealer: Random, most_moves: int) -> list[Columns]:
    """By the hints, and where they find no way, by any move that leads somewhere new."""
    deal, plan = solitaire_named(game).deal(dealer), list[Move]()
    positions = [deal.position]
    while len(positions) <= most_moves and not deal.game.is_won(deal.position):
        if not plan:
            advice = hint(deal.position, think=0.05)
            assert isinstance(advice, ColumnsHint)
            legal = deal.game.legal_moves(deal.position)
            fresh = [move for move in legal if deal.play(move).position not in positions]
            if not (plan := list(advice.moves) or dealer.sample(fresh, min(1, len(fresh)))):
                break
        deal = deal.play(plan.pop(0))
        positions.append(deal.position)
    return positions


def _tops(position: Columns) -> list[tuple[str, ...]]:
    return [column[-1:] for column in position.columns]


def _illegal_move(rng: Rng, position: Columns, earlier: list[Columns]) -> Columns | None:
    """One that uncovers no face-down tile, so that it can be put right, and is no taking back."""
    moves = [
        Move(source, target)
        for source, target in permutations(range(len(position.columns)), 2)
        if position.columns[source]
        and position.columns[source][-2:-1] != ("#",)
        and game_of(position).why_not(position, Move(source, target))
        and _tops(shift(position, Move(source, target))) not in map(_tops, earlier)
    ]
    return shift(position, moves[rng.integers(len(moves))]) if moves else None


def solitaire_acts(
    rng: Rng, habits: Habits, game: str, layout: str, most_moves: int, mishaps: bool
) -> list[Act]:
    stacked = layout == "stacked"
    table = _Table(rng, random_plan(rng, habits, stacked, layout == "sideways"))
    first, *positions = _played(game, Random(int(rng.integers(1 << 30))), most_moves)
    acts, due = (
        [Act("start", first, table.showing(first))],
        mishaps_due(rng, len(positions), mishaps),
    )
    for turn, position in enumerate(positions):
        acts.append(Act("move", position, table.showing(position)))
        kind = due.get(turn)
        if kind == "illegal":
            if wrong := _illegal_move(rng, position, [first, *positions[:turn]]):
                acts.append(Act(kind, position, table.showing(wrong)))
                acts.append(Act("mended", position, table.showing(position)))
        elif kind:
            if kind == "put-back":
                table.lift(position, max(range(7), key=lambda k: len(position.columns[k])))
            acts.append(Act(kind, position, table.showing(position)))
    return acts
