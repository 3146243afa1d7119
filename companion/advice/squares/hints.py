"""Where to lay a tile in Domingo, what another place costs, and which tile to pick."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from companion.advice.results import PickHint, PickValue, PlaceValue, Review, SquareHint
from companion.advice.squares import wording
from companion.advice.squares.board import Board
from companion.advice.squares.patterns import Array
from companion.advice.squares.shapes import FRAME_CELLS, Shape, outlook, slots
from companion.rules import (
    ALL_TILES,
    CompanionError,
    Drawn,
    Placement,
    Rules,
    Square,
    Tile,
    domingo,
    low_first,
    say,
    score,
    tile_name,
)

WORK = 200_000
"""Frames that may be valued for each second of thinking."""
CALL_WORK = 80
"""What setting out on a batch costs, in frames."""
LARGEST_BATCH = 8000
SHOWN = 3
MOST_SEARCHED = 12


def _costs(shape: Shape, boards: int, draws: int) -> Iterator[float]:
    """The work of each batch in a search, without doing it."""
    if draws and slots(shape):
        for slot in slots(shape):
            yield from _costs(shape.plus(*slot), 36 * boards, draws - 1)
    else:
        frames = boards * len(outlook(shape).frames)
        yield CALL_WORK + frames if frames <= LARGEST_BATCH else math.inf


class _Ranking:
    """The legal places for a drawn tile. The likeliest few are searched deeper, and come first."""

    def __init__(self, board: Board, drawn: Drawn, think: float) -> None:
        self.board = board
        # Under `roll-after` a roll that is already told counts for nothing in choosing the place.
        known = drawn.tile if "roll-after" in board.rules else drawn.values
        self._rolls = np.array(list(product(*([v] if v else range(1, 7) for v in known))))
        self._known = known
        self._glances = {
            at: self._worth(at, 0) for at in board.placements() if at == self.plain(at)
        }
        order = sorted(self._glances, key=self._glances.__getitem__, reverse=True)

        self._draws, searched = 0, order[:SHOWN]
        for draws in (1, 2):
            affordable = self._affordable(order[:MOST_SEARCHED], draws, WORK * think)
            if len(affordable) < min(SHOWN, len(order)):
                break
            self._draws, searched = draws, affordable
        self.values = {at: self._worth(at, self._draws) for at in searched}
        self.best = sorted(searched, key=self.values.__getitem__, reverse=True)

    def plain(self, at: Placement) -> Placement:
        """One of the two ways round, where they come to the same."""
        return min(at, (at[1], at[0])) if self._known[0] == self._known[1] else at

    def _after(self, at: Placement) -> tuple[Shape, Array]:
        cells = [self.board.index(cell) for cell in at]
        boards = np.tile(self.board.values, (len(self._rolls), 1))
        boards[:, cells] = self._rolls
        return self.board.shape.plus(*cells), boards

    def _affordable(self, order: list[Placement], draws: int, work: float) -> list[Placement]:
        """As many of the places, from the first, as can be searched so deep with so much work."""
        for count, at in enumerate(order):
            for cost in _costs(self._after(at)[0], len(self._rolls), draws):
                work -= cost
                if work < 0:
                    return order[:count]
        return order

    def _worth(self, at: Placement, draws: int) -> float:
        shape, boards = self._after(at)
        stocks = np.tile(self.board.stock, (len(boards), 1))
        return float(self.board.evaluator.worth(shape, boards, stocks, draws).mean())

    def describe(self, at: Placement) -> PlaceValue:
        value = self.values.get(self.plain(at))
        if value is None:
            value = self._worth(at, self._draws)
        board, (shape, boards) = self.board, self._after(at)
        stocks, view = np.tile(board.stock, (len(boards), 1)), outlook(shape)

        def promise(frame: int) -> float:
            alone = shape._replace(frames=(frame,))
            return float(board.evaluator.worth(alone, boards, stocks, 0).mean())

        field = FRAME_CELLS[max(view.frames, key=promise)].reshape(5, 5)
        helps = wording.helped_lines(board.values[field], boards[:, field], board.rules)
        return PlaceValue(
            at,
            round(max(value, 0.0), 2),
            tuple(each.line for each in helps),
            tuple(tuple(board.cell(int(field[cell])) for cell in h.cells) for h in helps),
            view.can_finish,
            wording.reason(helps, view.can_finish, outlook(board.shape).can_finish),
        )


def _drawn(square: Square, rules: Rules) -> Drawn:
    if square.drawn is None:
        message = say("Say which tile was drawn, or lay it face up beside the square.")
        raise CompanionError("no-drawn-tile", message)
    if 0 in square.drawn.values and "roll-after" not in rules:
        message = say(
            "Roll a die for each blank of the {tile}, and give its value.",
            tile=tile_name(square.drawn.tile),
        )
        raise CompanionError("needs-value", message)
    return square.drawn


def square_hint(square: Square, rules: Rules, think: float, gone: Iterable[Tile]) -> SquareHint:
    board, total = Board(square, rules, gone), score(square, rules).total
    if domingo.is_full(square):
        return SquareHint((), total, say("The square is finished."))
    if not slots(board.shape):
        return SquareHint((), total, say("No tile fits any more, so the game ends here."))
    ranking = _Ranking(board, _drawn(square, rules), think)
    if not ranking.best:
        return SquareHint((), total, say("This tile fits nowhere, so the game ends here."))
    options = tuple(map(ranking.describe, ranking.best[:SHOWN]))
    return SquareHint(options, options[0].expected_score, options[0].message)


def review(
    square: Square,
    at: Placement,
    rules: Rules = frozenset(),
    think: float = 0.1,
    gone: Iterable[Tile] = (),
) -> Review:
    """Value a place for the drawn tile beside the best. It must fit, but need not match."""
    board = Board(square, rules, gone)
    drawn = _drawn(square, rules)
    if reason := domingo.why_not_lay(square, at, board.rules - {"match"}):
        raise CompanionError("illegal-move", reason)
    if not board.shape.plus(*map(board.index, at)).frames:
        # The player's place shows that the die of a typed grid is not where it was guessed.
        board = Board(square, rules - {"centre"}, gone)
    ranking = _Ranking(board, drawn, think)
    chosen = ranking.describe(at)
    rivals = [chosen, *map(ranking.describe, ranking.best[:1])]
    return Review(chosen, max(rivals, key=lambda option: option.expected_score))


def pick_hint(
    square: Square, offered: Sequence[Tile], rules: Rules = frozenset(), gone: Iterable[Tile] = ()
) -> PickHint:
    """Which tile of a draft's line suits a square best, before any blank is rolled.

    It does not weigh the next round's order, or what the others could do with a tile.
    """
    if not offered:
        raise CompanionError("no-drawn-tile", say("There is no tile to pick."))
    board = Board(replace(square, drawn=None), rules, [*gone, *offered])
    worth = board.evaluator.by_tile(board.shape, board.values[None], board.stock[None], 0)[0]
    options = tuple(
        PickValue(tile, round(float(worth[ALL_TILES.index(low_first(tile))]), 2))
        for tile in offered
    )
    index = max(range(len(options)), key=lambda k: options[k].expected_score)
    message = say("The {tile} suits this square best.", tile=tile_name(offered[index]))
    return PickHint(index, options, message)
