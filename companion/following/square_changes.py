"""What was played between two squares on one grid, and whether it was legal."""

from dataclasses import dataclass
from itertools import islice, permutations

from companion.following.sightings import Event
from companion.reading.square.reader import corner_of
from companion.reading.square.search import Guess
from companion.rules import (
    Cell,
    Drawn,
    Laid,
    Placement,
    Rules,
    Square,
    domingo,
    low_first,
    say,
    tile_name,
)
from companion.rules.messages import joined

_MOST_ORDERS = 720


@dataclass(frozen=True)
class Change:
    event: Event
    steps: tuple[Square, ...] = ()


def _name(laid: Laid) -> str:
    return tile_name(low_first(laid.tile))


def _square(now: Guess, tiles: list[Laid], loose: dict[Cell, int], sets: int) -> Square:
    values = now.values
    return Square.from_cells(loose | {c: values[c] for t in tiles for c in t.at}, tiles, None, sets)


def _why_not(
    now: Guess, tiles: list[Laid], loose: dict[Cell, int], new: Laid, rules: Rules, sets: int
) -> str | None:
    if not (tiles or loose):
        return say("The square is empty. Roll a die to start it.")
    square = _square(now, tiles, loose, sets)
    if low_first(new.tile) not in domingo.stock(square):
        return say("The {tile} is already in the square.", tile=_name(new))
    top, left = corner_of(loose | {cell: 0 for tile in tiles for cell in tile.at})
    first, second = ((row - top, column - left) for row, column in new.at)
    drawn = Drawn(new.tile, (now.values[new.at[0]], now.values[new.at[1]]))
    if 0 in drawn.values and "roll-after" not in rules:
        rules -= {"match"}  # the die that is still to be put on it may match
    return domingo.why_not_lay(
        domingo.draw(square, drawn.tile, drawn.values), (first, second), rules
    )


def change_between(before: Guess, now: Guess, rules: Rules, sets: int) -> Change | None:
    """None if the two are the same."""
    if before.values == now.values and set(before.tiles) == set(now.tiles):
        return None
    by_place: dict[Placement, Laid] = {laid.at: laid for laid in now.tiles}
    kept = [by_place[at] for at in before.pairs if at in by_place]
    added = [laid for at, laid in by_place.items() if at not in before.pairs]
    gone = [laid for laid in before.tiles if laid.at not in by_place]
    covered = {cell for at in by_place for cell in at}
    loose = {cell: value for cell, value in now.values.items() if cell not in covered}
    base = _square(now, kept, loose, sets)
    if not added:
        if gone:
            message = say("The {tile} was taken back.", tile=_name(gone[-1]))
            return Change(Event("taken-back", message), (base,))
        return Change(Event("moved", say("The values in the square were updated.")), (base,))
    objection = None
    for order in islice(permutations(added), _MOST_ORDERS):
        reasons = (
            (new, _why_not(now, [*kept, *order[:k]], loose, new, rules, sets))
            for k, new in enumerate(order)
        )
        if (broken := next((each for each in reasons if each[1]), None)) is None:
            steps = [_square(now, [*kept, *order[: k + 1]], loose, sets) for k in range(len(order))]
            message = joined(say("The {tile} was laid.", tile=_name(new)) for new in order)
            return Change(Event("moved", message), (*[base] * bool(gone), *steps))
        objection = objection or broken
    assert objection is not None
    message = say(
        "The {tile} may not lie there. {reason} Take it off again.",
        tile=_name(objection[0]),
        reason=objection[1],
    )
    return Change(Event("illegal", message))
