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
        now, place = edit.state.round, _place_in_line(edit, tile)
        if place is not None and len(held) == (edit.index in now.takers):
            rounds.put_marker(edit, place)  # out of turn, or not the one that was tapped
        else:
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


def _place_in_line(edit: GameEdit, tile: Tile) -> int | None:
    now = edit.state.round
    free = (place for place, taker in enumerate(now.takers) if taker is None)
    return next((place for place in free if low_first(now.line[place]) == low_first(tile)), None)


def _call_or_pick(edit: GameEdit, tile: Tile) -> None:
    if edit.setup.mode == "same-tile":
        return rounds.call(edit, tile)
    if edit.setup.mode == "results":
        return squares.draw(edit, tile)
    if (place := _place_in_line(edit, tile)) is not None:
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
    """Make a square the seat's own. A tile beside the caller's first is called."""
    old, mode = edit.seat, edit.setup.mode
    edit.begin(say("Read from the picture."))
    edit.seat = replace(
        old,
        position=square,
        origin=origin,
        moves=0,
        fixes=(),
        doubts=(),
        questions=(),
        vacancies=(),
    )
    if mode not in ("same-tile", "draft"):
        edit.seat = replace(edit.seat, waiting=())
        return
    before, edit.seat = edit.state, squares.holding(edit.seat, old.held)
    rounds.settle(edit, before)
    is_first_call = mode == "same-tile" and not (edit.index or old.square.tiles or edit.seat.held)
    drawn = square.drawn if is_first_call and rounds.wants_tile(edit.seat, edit.rules) else None
    if drawn and low_first(drawn.tile) in rounds.stock(edit.setup, edit.state):
        rounds.call(edit, drawn.tile)
        edit.seat = squares.holding(edit.seat, (drawn,))
