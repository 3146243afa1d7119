"""A photo of a Domingo square, compared with the game so far."""

from collections.abc import Collection
from dataclasses import replace

from companion.reading.results import Reading
from companion.rules import (
    Cell,
    CompanionError,
    Drawn,
    Laid,
    Rules,
    Square,
    domingo,
    low_first,
    say,
    tile_name,
    tile_of,
)
from companion.rules.tilings import pairings
from companion.table import rounds, squares
from companion.table.alignment import View, best_view
from companion.table.bare_start import likeliest_start, place_bare_start, start_doubt
from companion.table.board import Board, with_tiles
from companion.table.play import Play, refuse_move
from companion.table.questions import worth_asking
from companion.table.state import Offer, Seat


def compare(play: Play, reading: Reading) -> View:
    """Play what the photo shows if that is legal, and otherwise offer it as it is."""
    assert isinstance(reading.position, Square)
    seat, square = play.seat, with_tiles(reading.position)
    if not _draws_from_photos(play):
        square = replace(square, drawn=None)
    if play.setup.mode != "solo" or (play.seat.moves and not square.start):
        # Stock beside the square, or a start with no die, is to be expected here.
        useful = (d for d in reading.doubts if d.at or d.message in reading.retake)
        reading = replace(reading, doubts=tuple(useful))
    known = Board.of(seat)
    if not known.tiles and _is_joined(play, square):
        return _join(play, replace(reading, position=square))
    view = best_view(known, square, seat.quarter_turns)
    if not known.tiles and square.cells and square.start is None:
        view = View(seat.quarter_turns)
    seen = Board.moved(square, view)
    doubts = tuple(replace(d, at=view(d.at)) if d.at else d for d in reading.doubts)
    start_doubts = place_bare_start(seat, known, seen, play.rules)
    _drop_phantoms(seat, known, seen)
    kept, differing = _reconcile(seat, known, seen, {d.at for d in doubts if d.at})
    if len(differing) > max(len(known.cells) / 2, 2):
        other = _as_read(seat, replace(reading, position=square), play.rules)
        _offer(play, say("This does not look like the same square."), other)
        return View()
    was_doubted = {doubt.at for doubt in seat.doubts}
    settled = (known.cells.keys() - was_doubted - set(differing)) | {
        f.at for f in seat.fixes if f.at
    }
    doubts = tuple(doubt for doubt in doubts if doubt.at not in settled) + start_doubts
    trial = play.trial()
    try:
        for cell in differing:
            refuse_move(_difference(seat, cell, seen.cells.get(cell)))
        trial.seat = replace(known.into(seat), quarter_turns=view.quarter_turns, offer=None)
        _lay_new_tiles(trial, known, seen)
        _take_drawn(trial, seen.drawn)
    except CompanionError as error:
        for cell in kept:
            seen.set(cell, known.cells[cell], known.takes_die(cell))
        order = [set(laid.at) for laid in known.tiles]
        seen.tiles.sort(key=lambda t: order.index(set(t.at)) if set(t.at) in order else len(order))
        table = replace(seen.into(seat), doubts=doubts, quarter_turns=view.quarter_turns)
        moves = seat.moves + len(seen.tiles) - len(known.tiles)
        _offer(play, error.message, replace(table, moves=max(moves, 0), questions=()))
        return view
    trial.seat = replace(trial.seat, doubts=doubts)
    if trial.seat.moves > seat.moves:
        trial.tell(say("That is legal."), "good", named=False)
    elif not trial.lines:
        same = trial.seat.position == seat.position
        trial.tell(say("Nothing has changed.") if same else say("Updated from the photo."))
    play.accept(trial)
    return view


def take_as_it_is(play: Play, table: Seat) -> None:
    """Make a square the seat's own. Called or picked tiles that now lie in it are done with."""
    seat = play.seat
    if play.setup.mode in ("same-tile", "draft"):
        added = len(table.square.tiles or ()) - len(seat.square.tiles or ())
        table = squares.holding(table, squares.held(seat)[max(added, 0) :])
    play.seat = table


def _draws_from_photos(play: Play) -> bool:
    """Beside other squares, face-up tiles are stock or the line."""
    return play.setup.mode == "solo" or (play.setup.mode == "same-tile" and play.index == 0)


def _is_joined(play: Play, square: Square) -> bool:
    """Whether a seat with no tile yet starts from this photo, rather than having been followed."""
    if squares.held(play.seat):
        return False
    untouched = not any(play.seat.square.cells.values())
    return untouched or len(square.tiles or ()) > 3 or play.setup.mode == "results"


def _as_read(seat: Seat, reading: Reading, rules: Rules) -> Seat:
    assert isinstance(reading.position, Square)
    board = Board.moved(reading.position, View())
    start = Board.of(seat).loose
    value = Board.of(seat).cells[start[0]] if len(start) == 1 and not seat.square.tiles else 0
    doubts = reading.doubts
    if not board.loose:
        cell, guessed = likeliest_start(board, rules)
        board.cells[cell] = value
        doubts += (start_doubt(cell),) if guessed else ()
    fresh = Seat(seat.position, seat.name, doubts=doubts)
    return replace(board.into(fresh), questions=worth_asking(reading.questions, rules))


def _join(play: Play, reading: Reading) -> View:
    table = _as_read(play.seat, reading, play.rules)
    play.begin(say("Read from the photo."))
    take_as_it_is(play, table)
    if play.setup.mode in ("same-tile", "draft"):
        now = play.state.round
        laid = [low_first(laid.tile) for laid in table.square.tiles or ()]
        if play.setup.mode == "same-tile":
            laid = [tile for tile in laid if tile not in map(low_first, now.turned)]
        play.state = replace(play.state, round=replace(now, turned=(*laid, *now.turned)))
        if table.square.drawn and table.square.drawn.tile in _callable(play):
            rounds.call(play, table.square.drawn.tile, table.square.drawn.values)
    return View()


def _callable(play: Play) -> set[tuple[int, int]]:
    left = rounds.stock(play.setup, play.state) if rounds.wants_tile(play.seat, play.rules) else ()
    return {*left, *((second, first) for first, second in left)}


def _offer(play: Play, reason: str, table: Seat) -> None:
    play.seat = replace(play.seat, offer=Offer(reason, replace(table, offer=None)))
    play.tell(say("The photo does not follow from the game so far."), "warning")


def _drop_phantoms(seat: Seat, known: Board, seen: Board) -> None:
    """What the player has removed once is not taken in again."""
    for fix in seat.fixes:
        if fix.at and fix.at not in known.cells and seen.cells.get(fix.at) == fix.seen:
            laid = seen.tile_at(fix.at)
            removed = {other.at for other in seat.fixes if other.true is None}
            if not laid or all(cell in removed or cell in known.cells for cell in laid.at):
                seen.remove(fix.at)


def _reconcile(
    seat: Seat, known: Board, seen: Board, doubtful: Collection[Cell]
) -> tuple[list[Cell], list[Cell]]:
    """Improve `known` by the photo. Gives the cells kept in spite of it, and those that clash."""
    fixed = {fix.at for fix in seat.fixes}
    was_doubted = {doubt.at for doubt in seat.doubts}
    kept, differing = [], []
    for cell, value in known.cells.items():
        shown = seen.cells.get(cell)
        bare = shown == 0 and known.takes_die(cell)
        if value == 0 and shown:
            known.cells[cell] = shown
        elif cell in fixed or bare or cell in doubtful:
            kept.append(cell)
        elif cell in was_doubted and shown is not None:
            known.set(cell, shown, seen.takes_die(cell))
        elif shown != value:
            differing.append(cell)
    return kept, differing


def _difference(seat: Seat, cell: Cell, shown: int | None) -> str:
    place = seat.in_position(cell)
    row, column, value = place[0] + 1, place[1] + 1, seat.square.cells.get(place, 0)
    if shown is None:
        return say(
            "Row {row}, column {column} was {value}, and is now empty. A laid tile stays put.",
            row=row,
            column=column,
            value=value,
        )
    return say(
        "Row {row}, column {column} was {value}, and is now {shown}. A laid tile stays put.",
        row=row,
        column=column,
        value=value,
        shown=shown,
    )


def _new_tiles(known: Board, seen: Board) -> list[Laid]:
    fresh = seen.cells.keys() - known.cells.keys()
    tiles = [laid for laid in seen.tiles if fresh.issuperset(laid.at)]
    rest = frozenset(fresh.difference(*(laid.at for laid in tiles)))
    pairs = next(pairings(rest), None) if len(rest) <= 24 else None
    if pairs is None:
        refuse_move(say("What is new in the photo does not make whole tiles."))
    for at in pairs:
        first, second = (0 if seen.tile_at(c) and seen.takes_die(c) else seen.cells[c] for c in at)
        tiles.append(Laid((first, second), at))
    return tiles


def _lay_new_tiles(play: Play, known: Board, seen: Board) -> None:
    """Lay them in an order that is legal. Laying one never makes a later one illegal to lay."""
    left = _new_tiles(known, seen)
    while left:
        refusals = []
        for laid in left:
            trial = play.trial()
            try:
                _lay(trial, laid, (seen.cells[laid.at[0]], seen.cells[laid.at[1]]))
            except CompanionError as error:
                refusals.append(error)
                continue
            play.accept(trial)
            left.remove(laid)
            break
        else:
            raise min(refusals, key=lambda error: error.code == "other-tile")


def _lay(play: Play, laid: Laid, values: tuple[int, int]) -> None:
    tile, at, name = laid.tile, laid.at, tile_name(laid.tile)
    if not play.seat.square.drawn:
        _come_by(play, Drawn(tile, values))
    drawn = play.seat.square.drawn
    if not drawn:
        refuse_move(say("The square is finished."))
    if low_first(drawn.tile) != low_first(tile):
        message = say(
            "The tile to lay was the {drawn}, not the {tile}.",
            drawn=tile_name(drawn.tile),
            tile=name,
        )
        raise CompanionError("other-tile", message)
    if drawn.tile != tile:
        at, values = (at[1], at[0]), (values[1], values[0])
    rolled = Drawn(drawn.tile, (values[0] or drawn.values[0], values[1] or drawn.values[1]))
    play.seat = squares.holding(play.seat, (rolled, *play.seat.waiting))
    try:
        squares.lay(play, at)
    except CompanionError as error:
        refuse_move(say("The {tile} may not lie there. {reason}", tile=name, reason=error.message))
    squares.share_dice(play, rolled)


def _come_by(play: Play, drawn: Drawn) -> None:
    """Draw, call or pick a tile that was laid with no word to the page."""
    now = play.state.round
    if play.setup.mode == "same-tile":
        rounds.call(play, drawn.tile, drawn.values)
    elif play.setup.mode == "draft":
        for place, (tile, taker) in enumerate(zip(now.line, now.takers, strict=True)):
            if taker is None and low_first(tile) == low_first(drawn.tile):
                return rounds.pick(play, place)
        message = say("The {tile} was not picked from the line.", tile=tile_name(drawn.tile))
        raise CompanionError("other-tile", message)
    else:
        squares.draw(play, drawn.tile, drawn.values)
        play.lines.pop()


def _take_drawn(play: Play, seen: Drawn | None) -> None:
    """A drawn tile stays drawn when it is out of the picture: it may be in the player's hand."""
    drawn = play.seat.square.drawn
    misread = {tile_of(str(fix.seen)) for fix in play.seat.fixes if fix.at is None}
    if not seen or misread & {seen.tile, seen.tile[::-1]} or domingo.is_full(play.seat.square):
        return
    if drawn and low_first(drawn.tile) == low_first(seen.tile):
        first, second = seen.values if drawn.tile == seen.tile else seen.values[::-1]
        rolled = Drawn(drawn.tile, (first or drawn.values[0], second or drawn.values[1]))
        play.seat = squares.holding(play.seat, (rolled, *play.seat.waiting))
    elif play.setup.mode == "solo":
        play.seat = squares.holding(play.seat, ())
        squares.draw(play, seen.tile, seen.values)
    elif not drawn and seen.tile in _callable(play):
        rounds.call(play, seen.tile, seen.values)
