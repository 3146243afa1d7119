"""Moves that a picture shows on a square, made as the player would tap them: through the round."""

from collections.abc import Sequence
from dataclasses import replace

from companion.following.record import Fix
from companion.rules import (
    AnyMove,
    Draw,
    Drawn,
    Lay,
    Mend,
    RollCell,
    RollHalf,
    Square,
    TakeBack,
    Tile,
    low_first,
    say,
    tile_name,
)
from companion.table import rounds, squares
from companion.table.edit import GameEdit, refuse_move
from companion.table.square_edit import SquareEdit
from companion.table.state import Seat


def make(edit: GameEdit, moves: Sequence[AnyMove], anyway: bool) -> None:
    before_draw = None
    for move in moves:
        seat = edit.seat
        match move:
            case Draw(tile):
                before_draw = edit.trial() if edit.setup.mode in ("solo", "results") else None
                _come_by(edit, tile, anyway)
            case RollHalf(half, value) if seat.held[0].values[half] != value:
                squares.roll_for_drawn(trial := edit.trial(), half, value)
                edit.accept_as_one(trial)
            case RollCell(cell, value):
                squares.set_cell(edit, seat.on_table(cell), value, die=True)
                edit.seat = replace(edit.seat, fixes=seat.fixes)  # seen, and so no correction
            case Lay((first, second)):
                squares.lay(edit, (seat.on_table(first), seat.on_table(second)), anyway)
                if before_draw and len(edit.steps) == len(before_draw.steps) + 2:
                    # A tile that was never seen beside the square is drawn and laid in one step.
                    drew, laid = edit.steps[-2:]
                    edit.steps[-2:] = [replace(laid, moves=drew.moves + laid.moves)]
                    del edit.lines[len(before_draw.lines)]
                before_draw = None
            case TakeBack():
                squares.take_back(edit)
            case Mend(Square() as square, shift, afresh):
                (_read_afresh if afresh else _mend)(edit, square, seat.on_table(shift))
                edit.note(move)


def _come_by(edit: GameEdit, tile: Tile, anyway: bool) -> None:
    """Have this tile next, this way round: one that is held, or else by a draw, call or pick."""
    held, mode = edit.seat.held, edit.setup.mode
    own = next((each for each in held if low_first(each.tile) == low_first(tile)), None)
    if mode == "solo" and not own:
        fixes = edit.seat.fixes
        squares.draw(edit, tile, anyway)
        # A tile that gave way to another was lying about, and is not to be drawn again unasked.
        spare = [Fix(None, None, tile_name(each.tile)) for each in held[:1]]
        edit.seat = replace(edit.seat, fixes=(*fixes, *spare))
    elif not own and anyway:
        edit.seat = squares.holding(edit.seat, (Drawn(tile, tile), *held[1:]))
    elif held and own != held[0] and not (mode == "solo" or anyway):
        refuse_move(
            say(
                "The tile to lay was the {drawn}, not the {tile}.",
                drawn=tile_name(held[0].tile),
                tile=tile_name(tile),
            )
        )
    elif not own:
        _call_or_pick(edit, tile)
    held = edit.seat.held
    at = next((k for k, each in enumerate(held) if low_first(each.tile) == low_first(tile)), None)
    if at is None:
        refuse_move(say("The square is finished."))
    first, second = held[at].values if held[at].tile == tile else held[at].values[::-1]
    edit.seat = squares.holding(
        edit.seat, (Drawn(tile, (first, second)), *held[:at], *held[at + 1 :])
    )


def _call_or_pick(edit: GameEdit, tile: Tile) -> None:
    now = edit.state.round
    if edit.setup.mode == "same-tile":
        return rounds.call(edit, tile)
    if edit.setup.mode == "results":
        return squares.draw(edit, tile)
    for place, (offered, taker) in enumerate(zip(now.line, now.takers, strict=True)):
        if taker is None and low_first(offered) == low_first(tile):
            return rounds.pick(edit, place)
    refuse_move(say("The {tile} was not picked from the line.", tile=tile_name(tile)))


def _mend(edit: GameEdit, square: Square, origin: tuple[int, int]) -> None:
    old = edit.seat
    new = replace(old, position=replace(square, drawn=old.square.drawn), origin=origin)
    was, now = SquareEdit.of(old).cells, SquareEdit.of(new).cells
    changed = [cell for cell in was.keys() | now.keys() if was.get(cell) != now.get(cell)]
    if len(changed) == 1 and changed[0] in was.keys() & now.keys():
        row, column = (n + 1 for n in new.in_position(changed[0]))
        edit.begin(
            say(
                "Row {row}, column {column} turns out to be {new}, not {old}.",
                row=row,
                column=column,
                new=now[changed[0]],
                old=was[changed[0]],
            )
        )
    else:
        edit.begin(say("The record was put right."))
    moves = min(old.moves, len(square.tiles or ()))
    doubts = tuple(doubt for doubt in old.doubts if doubt.at not in changed and not doubt.pair)
    edit.seat = replace(new, moves=moves, doubts=doubts)


def _read_afresh(edit: GameEdit, square: Square, origin: tuple[int, int]) -> None:
    """Make a square the seat's own. Called or picked tiles that now lie in it are done with."""
    old, mode = edit.seat, edit.setup.mode
    edit.begin(say("Read from the picture."))
    edit.seat = Seat(square, old.name, origin)
    if mode not in ("same-tile", "draft"):
        return
    added = len(square.tiles or ()) - len(old.square.tiles or ())
    edit.seat = squares.holding(edit.seat, old.held[max(added, 0) :])
    if not old.square.tiles and not old.held:
        now = edit.state.round
        laid = [low_first(laid.tile) for laid in square.tiles or ()]
        if mode == "same-tile":
            laid = [tile for tile in laid if tile not in map(low_first, now.turned)]
        edit.state = replace(edit.state, round=replace(now, turned=(*laid, *now.turned)))
        can_call = rounds.wants_tile(edit.seat, edit.rules) and mode == "same-tile"
        if (
            can_call
            and square.drawn
            and low_first(square.drawn.tile) in rounds.stock(edit.setup, edit.state)
        ):
            rounds.call(edit, square.drawn.tile, square.drawn.values)
