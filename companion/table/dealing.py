"""After any change, each player holds just the tiles that the round owes them.

Taps, photos, cameras and corrections all change a square. None of them keeps the round's books:
`settle` works out from the squares what is still to be laid, so no tile is lost or doubled.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from companion.rules import Cell, Drawn, Tile, domingo, low_first, say, tile_name
from companion.rules.positions import TURNS
from companion.table.edit import GameEdit
from companion.table.square_edit import SquareEdit
from companion.table.squares import holding
from companion.table.state import Seat, State

_Die = tuple[Tile, int] | None
"""Which die it is: that of a tile's first or second blank, or with None the starting die."""


def laid(seat: Seat) -> list[Tile]:
    return [each.tile for each in seat.square.tiles or ()]


def without(tiles: Iterable[Tile], others: Iterable[Tile]) -> list[Tile]:
    """The tiles in their order, less the first match of each of the others, either way round."""
    left, kept = Counter(map(low_first, others)), []
    for tile in tiles:
        left[low_first(tile)] -= 1
        if left[low_first(tile)] < 0:
            kept.append(tile)
    return kept


def settle(edit: GameEdit, before: State, is_tapped: bool = True) -> None:
    """Bring the round up to date with what the acting seat has done since `before`."""
    is_same_player = len(before.seats) == len(edit.state.seats)
    was = before.seats[edit.index] if is_same_player else edit.seat
    if edit.setup.mode == "same-tile":
        _follow_calls(edit, was)
        deal_calls(edit)
        if "shared-dice" in edit.rules:
            _share_dice(edit, was, overrules=is_tapped or edit.index == 0)
    elif edit.setup.mode == "draft":
        for index, seat in enumerate(edit.state.seats):
            unpicked = len(without(laid(seat), seat.picked))
            is_ahead = len(laid(seat)) > len(seat.picked) + seat.brought
            brought = unpicked if is_ahead else min(seat.brought, unpicked)
            edit.update(index, _owed(edit, replace(seat, brought=brought), seat.picked, brought))


def deal_calls(edit: GameEdit) -> None:
    for index, seat in enumerate(edit.state.seats):
        edit.update(index, _owed(edit, seat, edit.state.round.turned))


def _owed(edit: GameEdit, seat: Seat, given: Sequence[Tile], brought: int = 0) -> Seat:
    """The seat holding what it was given and has not laid. A wrong tile used up a turn too."""
    count = max(min(len(given) + brought, TURNS) - len(laid(seat)), 0)
    missing = without(given, laid(seat))
    held, unclaimed = list[Drawn](), missing
    for drawn in seat.held:
        if len(rest := without(unclaimed, [drawn.tile])) < len(unclaimed):
            held, unclaimed = [*held, drawn], rest
    if not domingo.is_over(holding(seat, tuple(held)).square, edit.rules):
        wanted = max(count - len(held), 0)
        held += (Drawn(tile, tile) for tile in unclaimed[::-1][:wanted])
    if held != list(seat.held):
        held.sort(key=lambda drawn: [*map(low_first, missing)].index(low_first(drawn.tile)))
    return holding(seat, tuple(held[max(len(held) - count, 0) :]))


def _follow_calls(edit: GameEdit, was: Seat) -> None:
    """A square that is ahead of the calls makes them, and the caller's corrected tile mends one."""
    called, tiles = list(edit.state.round.turned), laid(edit.seat)
    uncalled = without(dict.fromkeys(map(low_first, tiles)), called)
    gone, came = without(laid(was), tiles), without(tiles, laid(was))
    in_use = [tile for seat in edit.state.seats for tile in laid(seat)]
    if edit.index == 0 and len(gone) == len(came) == 1 and low_first(came[0]) in uncalled:
        for number, old in enumerate(called):
            if low_first(old) == low_first(gone[0]) and without([old], in_use):
                called[number] = came[0]
                names = {"new": tile_name(came[0]), "old": tile_name(old)}
                edit.tell(say("The call was the {new}, not the {old}.", **names), named=False)
    called += without(uncalled, called)[: max(min(len(tiles), TURNS) - len(called), 0)]
    edit.state = replace(edit.state, round=replace(edit.state.round, turned=tuple(called)))


def _blanks(tile: Tile) -> dict[int, _Die]:
    """The die of each half that takes one."""
    halves = [half for half in (0, 1) if not tile[half]]
    return {half: (low_first(tile), number) for number, half in enumerate(halves)}


def _die_cells(square: SquareEdit) -> dict[Cell, _Die]:
    cells = {t.at[half]: die for t in square.tiles for half, die in _blanks(t.tile).items()}
    return cells | dict.fromkeys(square.loose if len(square.loose) == 1 else ())


def _dice(seat: Seat) -> dict[_Die, int]:
    square = SquareEdit.of(seat)
    found = [(die, square.cells[cell]) for cell, die in _die_cells(square).items()]
    found += ((die, d.values[half]) for d in seat.held for half, die in _blanks(d.tile).items())
    return {die: value for die, value in found if value}


def _share_dice(edit: GameEdit, was: Seat, overrules: bool) -> None:
    """Fill every bare blank. A die that was corrected changes for all who had its old value."""
    old, now = _dice(was), _dice(edit.seat)
    changes = {(die, old[die]): now[die] for die in old.keys() & now.keys() if overrules}
    known = {die: n for seat in edit.state.seats[::-1] for die, n in _dice(seat).items()}

    def shared(die: _Die, value: int) -> int:
        value = value or known.get(die, 0)
        return changes.get((die, value), value)

    def rolled(drawn: Drawn) -> Drawn:
        dice = _blanks(drawn.tile)
        first, second = (shared(dice[h], n) if h in dice else n for h, n in enumerate(drawn.values))
        return Drawn(drawn.tile, (first, second))

    for index, seat in enumerate(edit.state.seats):
        square = SquareEdit.of(seat)
        square.cells |= {c: shared(die, square.cells[c]) for c, die in _die_cells(square).items()}
        edit.update(index, holding(square.into(seat), tuple(map(rolled, seat.held))))
