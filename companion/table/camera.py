"""Positions from a camera that follows the game, taken into a seat."""

from dataclasses import replace

from companion.rules import Columns, Position, say, tile_name
from companion.table import squares
from companion.table.alignment import best_view
from companion.table.board import Board, with_tiles
from companion.table.column_photos import plain
from companion.table.play import Play, refuse_move
from companion.table.rounds import call, wants_tile
from companion.table.rounds import stock as uncalled
from companion.table.square_photos import take_as_it_is
from companion.table.state import Seat


def seated(seat: Seat, position: Position) -> Seat:
    """The seat with this position, a square being laid where it best covers the known one."""
    if type(position) is not type(seat.position):
        refuse_move(say("This is a position of another game."))
    if isinstance(position, Columns):
        return replace(seat, position=plain(position))
    square = with_tiles(position)
    known = Board.of(seat)
    view = best_view(known, square, 0)
    if view.quarter_turns:  # the follower's way up is kept, so that its outlines stay right
        return Seat(square, seat.name, waiting=seat.waiting)
    board = Board.moved(square, view)
    order = [set(laid.at) for laid in known.tiles]
    board.tiles.sort(key=lambda t: order.index(set(t.at)) if set(t.at) in order else len(order))
    return board.into(seat)


def record(play: Play, position: Position, event: str | None = None) -> None:
    """One step, which the follower has already judged. It is worded here unless `event` is."""
    trial = play.trial()
    _record(trial, position, event)
    if trial.seat.position != play.seat.position:
        play.accept(trial)


def _record(play: Play, position: Position, event: str | None) -> None:
    old, new = play.seat, seated(play.seat, position)
    moved = _move_between(old, new)
    play.begin(event or moved or _drawing(old, new) or say("Followed by the camera."))
    moves = new.moves + 1 if moved else new.moves
    if isinstance(position, Columns):
        play.seat = replace(new, moves=moves, doubts=())
        return
    take_as_it_is(play, replace(new, moves=moves, doubts=()))
    drawn = position.drawn
    if drawn and play.setup.mode == "same-tile" and not squares.held(play.seat):
        left = uncalled(play.setup, play.state) if wants_tile(play.seat, play.rules) else ()
        if drawn.tile in left or drawn.tile[::-1] in left:
            call(play, drawn.tile, drawn.values)


def _move_between(old: Seat, new: Seat) -> str | None:
    if isinstance(old.position, Columns):
        pairs = zip(old.columns.columns, new.columns.columns, strict=True)
        growth = [len(now) - len(was) for was, now in pairs]
        if sorted(filter(None, growth)) != [-1, 1]:
            return None
        return say(
            "Moved the {tile} from column {source} to column {target}.",
            tile=new.columns.columns[growth.index(1)][-1],
            source=growth.index(-1) + 1,
            target=growth.index(1) + 1,
        )
    tiles = new.square.tiles or ()
    if len(tiles) != len(old.square.tiles or ()) + 1:
        return None
    return say("Laid the {tile}.", tile=tile_name(tiles[-1].tile))


def _drawing(old: Seat, new: Seat) -> str | None:
    if isinstance(old.position, Columns) or not new.square.drawn or old.square.drawn:
        return None
    return say("Drew the {tile}.", tile=tile_name(new.square.drawn.tile))
