"""Where to lay a tile in Domingo, and what another place costs."""

from collections.abc import Iterable
from itertools import accumulate, product

import numpy as np

from companion.advice.results import PlaceValue, Review, SquareHint
from companion.advice.squares import wording
from companion.advice.squares.field import Field
from companion.advice.squares.lessons import unfillable_places
from companion.advice.squares.search import SOLVED, Boards
from companion.advice.squares.shapes import FRAME_CELLS, outlook, slots
from companion.rules import (
    CompanionError,
    Drawn,
    Placement,
    Rules,
    Square,
    Tile,
    domingo,
    say,
    score,
    tile_name,
)

WORK = 500_000
"""The network may look at this many empty cells for each second of thinking."""
SHOWN = 3
"""A hint offers this many places."""
CLOSE = 0.6
"""A place that seems this many points worse than the best hardly ever wins on a closer look."""
AS_GOOD = 0.25
"""The values of two places are off by up to this many points against each other."""


class _Ranking:
    """The legal places for a drawn tile. The likeliest few are searched deeper, and come first."""

    def __init__(self, field: Field, drawn: Drawn, think: float) -> None:
        self.field = field
        # Under `roll-after` a roll that is already told counts for nothing in choosing the place.
        self._known = drawn.tile if "roll-after" in field.rules else drawn.values
        self._rolls = np.array(list(product(*([v] if v else range(1, 7) for v in self._known))))
        legal = [at for at in field.placements() if at == self.plain(at)]
        useful = field.search.useful_slots(field.shape)
        places = [at for at in legal if tuple(sorted(map(field.index, at))) in useful]
        places = places if len(places) >= SHOWN else legal
        estimates = field.search.estimates([self._after(at) for at in places])
        self.values = {at: float(each.mean()) for at, each in zip(places, estimates, strict=True)}

        order = sorted(places, key=self.values.__getitem__, reverse=True)
        close = sum(self.values[at] > self.values[order[0]] - CLOSE for at in order)
        searched = []
        for at, work in zip(order[: max(close, SHOWN)], accumulate(map(self._cost, order))):  # noqa: B905
            if work > WORK * think:
                break
            searched.append(at)
        self._looks_ahead = len(searched) >= min(SHOWN, len(order))
        if self._looks_ahead and field.shape.tiles_left > SOLVED + 1:
            self.values = {at: self._value(at) for at in searched}
        self.best = sorted(self.values, key=self.values.__getitem__, reverse=True)

    def plain(self, at: Placement) -> Placement:
        """Return one of the two ways round, where they come to the same."""
        return min(at, (at[1], at[0])) if self._known[0] == self._known[1] else at

    def _after(self, at: Placement) -> Boards:
        return self.field.boards.plus(
            (self.field.index(at[0]), self.field.index(at[1])), self._rolls
        )

    def _cost(self, at: Placement) -> int:
        shape = self._after(at).shape
        shapes = (shape.plus(*slot) for slot in self.field.search.useful_slots(shape))
        frames = sum(len(outlook(each).frames) for each in shapes)
        return frames * 36 * len(self._rolls) * 2 * shape.tiles_left

    def _value(self, at: Placement) -> float:
        search, boards = self.field.search, self._after(at)
        values = (
            search.looking_ahead(boards) if self._looks_ahead else search.estimates([boards])[0]
        )
        return float(values.mean())

    def changes(self, at: Placement) -> list[wording.LineChange]:
        """Return what a place does to its lines, in the frame that then promises most."""
        field, boards = self.field, self._after(at)
        frames = outlook(boards.shape).frames
        promise = field.search.frame_values([boards])[0].mean(axis=0) if frames[1:] else [0]
        cells = FRAME_CELLS[frames[np.argmax(promise)]]
        corner = field.cell(int(cells[0]))
        return wording.changed_lines(
            field.values[cells], boards.values[:, cells], corner, field.rules
        )

    def describe(self, at: Placement) -> PlaceValue:
        value = self.values[self.plain(at)] if self.plain(at) in self.values else self._value(at)
        helps, can_finish = (
            wording.most_helped(self.changes(at)),
            outlook(self._after(at).shape).can_finish,
        )
        return PlaceValue(
            at,
            round(max(value, 0.0), 2),
            tuple(each.line for each in helps),
            tuple(each.cells for each in helps),
            can_finish,
            wording.reason(helps, can_finish, outlook(self.field.shape).can_finish),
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
    field, total = Field(square, rules, gone), score(square, rules).total
    if domingo.is_full(square):
        return SquareHint((), total, say("The square is finished."))
    if not slots(field.shape):
        return SquareHint((), total, say("No tile fits any more, so the game ends here."))
    ranking = _Ranking(field, _drawn(square, rules), think)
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
    field = Field(square, rules, gone)
    drawn = _drawn(square, rules)
    if reason := domingo.why_not_lay(square, at, field.rules - {"match"}):
        raise CompanionError("illegal-move", reason)
    if not field.shape.plus(*map(field.index, at)).frames:
        # The player's place shows that the die of a typed grid is not where it was guessed.
        field = Field(square, rules - {"centre"}, gone)
    ranking = _Ranking(field, drawn, think)
    chosen = ranking.describe(at)
    rivals = [chosen, *map(ranking.describe, ranking.best[:1])]
    best = max(rivals, key=lambda option: option.expected_score)
    if best.expected_score - chosen.expected_score < AS_GOOD:
        return Review(chosen, best, say("This was as good as the hint."))
    if best.can_finish and (why := unfillable_places(square, field.rules - {"match"}).get(at)):
        return Review(chosen, best, why)
    return Review(chosen, best, *wording.why_worse(*map(ranking.changes, (at, best.place))))
