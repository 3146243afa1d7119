"""What a solitaire player does: move, remove, draw, name a tile, take back, and correct."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.rules import (
    ALL_TILES,
    FACE_DOWN,
    UNKNOWN,
    AnyMove,
    DrawNext,
    Mend,
    Move,
    Place,
    Position,
    Remove,
    TakeBack,
    TurnUp,
    as_piles,
    as_row,
    columns,
    game_of,
    pile_game,
    say,
)
from companion.rules.games.face_up import places_of
from companion.table.edit import GameEdit, refuse_move
from companion.table.state import Seat, Setup

_STOCK: Place = (2, 0)
"""The place under which a corrected count of a row's stock is remembered."""


def is_done(setup: Setup, seat: Seat) -> bool:
    """A loss that rests on a doubtful tile, or on the guess at a question, is not proved."""
    status = game_of(seat.position).status(seat.position, setup.rules)
    is_certain = not (seat.questions or any(doubt.at for doubt in seat.doubts))
    return status == "won" or (status == "lost" and is_certain)


def play(edit: GameEdit, move: AnyMove, anyway: bool = False) -> None:
    """Make a player's move. `anyway` allows a house rule."""
    seat = edit.seat
    reason = edit.game.why_not(seat.position, move, edit.rules)
    if reason and not (anyway and _is_possible(seat, move)):
        refuse_move(reason)
    if isinstance(move, Remove):
        move = replace(move, places=places_of(seat.piles, move))
    after = edit.game.apply(seat.position, move)
    edit.begin(edit.game.describe(seat.position, move))
    edit.note(move, *_uncovered(seat, move))
    edit.seat = replace(_carried(seat, move, after), moves=seat.moves + 1)


def _is_possible(seat: Seat, move: AnyMove) -> bool:
    """Whether the tiles that a move needs are there, whatever the rules say of it."""
    if isinstance(move, Move):
        columns = seat.columns.columns
        return (
            move.source != move.target and max(move) < len(columns) and bool(columns[move.source])
        )
    if isinstance(move, Remove):
        return Counter(move.entries) <= Counter(seat.piles.tiles_in_play)
    return len(seat.position.contents) < len(ALL_TILES)


def _uncovered(seat: Seat, move: AnyMove) -> list[TurnUp]:
    if isinstance(move, Move) and seat.columns.columns[move.source][-2:-1] == (FACE_DOWN,):
        return [TurnUp(move.source, UNKNOWN)]
    return [TurnUp(0, UNKNOWN)] if isinstance(move, DrawNext) else []


def _carried(seat: Seat, move: AnyMove, after: Position) -> Seat:
    """A doubt goes with its tile. A correction was of the tile at its place, and ends on a move."""
    if isinstance(move, Move):
        was = seat.on_table((move.source, len(seat.columns.columns[move.source]) - 1))
        now = seat.on_table((move.target, len(seat.columns.columns[move.target])))
        doubts = (replace(d, at=now) if d.at == was else d for d in seat.doubts if d.at != now)
        fixes = (fix for fix in seat.fixes if fix.at not in (was, now))
        return replace(seat, position=after, doubts=tuple(doubts), fixes=tuple(fixes))
    return _found_again(seat, after)


def read_again(edit: GameEdit, position: Position) -> None:
    """Take another reading of the same tiles. What is in doubt about them still is."""
    edit.note(Mend(position, afresh=True))
    edit.seat = replace(_found_again(edit.seat, position), moves=0)


def _found_again(seat: Seat, after: Position) -> Seat:
    """Go on to a position in which tiles have other places, and find them by their names."""
    in_play = as_piles(after).in_play
    places = {entry: at for at, entry in after.contents.items() if at[0] < in_play}

    def moved(at: Place) -> Place | None:
        entry = seat.position.contents.get(at)
        return at if after.contents.get(at) == entry else places.get(entry or "")

    return _with_marks_moved(replace(seat, position=after), moved)


def _with_marks_moved(seat: Seat, moved: Callable[[Place], Place | None]) -> Seat:
    """Move doubts and corrections to other table places. Those that are given none end."""
    doubts = (replace(d, at=d.at and moved(d.at)) for d in seat.doubts if not d.at or moved(d.at))
    fixes = (replace(f, at=f.at and moved(f.at)) for f in seat.fixes if not f.at or moved(f.at))
    return replace(seat, doubts=tuple(doubts), fixes=tuple(fixes))


def earlier(edit: GameEdit) -> list[Position]:
    """The moves are undone on the position as it is now, so that corrections are kept."""
    positions, game = [edit.seat.position], pile_game(edit.seat.position)
    for made, *chance in reversed(edit.turns):
        if (before := game.taken_back(positions[-1], made, bool(chance))) is None:
            break
        positions.append(before)
    return positions[1:]


def take_back(edit: GameEdit) -> None:
    if not (positions := earlier(edit)):
        refuse_move(say("There is no move to take back."))
    seat, (made, *_), before = edit.seat, edit.turns[-1], positions[0]
    edit.begin(say("Took back: {move}", move=edit.game.describe(before, made)))
    edit.note(TakeBack())
    back = Move(made.target, made.source) if isinstance(made, Move) else TakeBack()
    edit.seat = replace(_carried(seat, back, before), moves=max(seat.moves - 1, 0))


def make(edit: GameEdit, moves: Sequence[AnyMove], anyway: bool) -> None:
    for each in moves:
        if isinstance(each, Move | Remove | DrawNext):
            play(edit, each, anyway or _involves_unknown(edit.seat, each))
        elif isinstance(each, TurnUp) and each.entry != UNKNOWN:
            pile = edit.seat.piles.piles[each.column]
            untold = [n for n, entry in enumerate(pile) if entry == UNKNOWN]
            set_entry(edit, (each.column, max(untold, default=len(pile) - 1)), each.entry)
        elif isinstance(each, TakeBack):
            take_back(edit)
        elif isinstance(each, Mend):
            _mend(edit, each)


def _involves_unknown(seat: Seat, move: AnyMove) -> bool:
    """A picture may show a move with a tile that nobody saw, which no rule can judge."""
    if isinstance(move, Move):
        return bool({*move} & {*columns.waiting_columns(seat.columns)})
    return UNKNOWN in seat.piles.tiles_in_play


def _mend(edit: GameEdit, mend: Mend) -> None:
    seat = edit.seat
    if mend.afresh:
        edit.begin(say("Read from the picture."))
        edit.note(mend)
        edit.seat = Seat(mend.position, seat.name)
        return
    for (k, n), entry in mend.position.contents.items():
        if (was := seat.position.contents.get((k, n), entry)) == UNKNOWN != entry:
            set_entry(edit, (k, n), entry)
        elif was != entry:
            if entry == UNKNOWN:
                edit.begin(say("The {old} was another tile.", old=was))
            else:
                edit.begin(say("The {old} turns out to be the {new}.", old=was, new=entry))
            edit.note(mend)
            doubts = tuple(doubt for doubt in edit.seat.doubts if doubt.at != seat.on_table((k, n)))
            edit.seat = replace(
                edit.seat, position=edit.seat.piles.with_entry((k, n), entry), doubts=doubts
            )
    if mend.position != edit.seat.position:
        edit.begin(say("Counted the tiles again."))
        edit.note(mend)
        edit.seat = replace(edit.seat, position=mend.position)


def set_entry(edit: GameEdit, place: Place, entry: str | None, insert: bool = False) -> None:
    """Say what lies at a place: a tile, a back, or nothing. One past the end adds a tile."""
    k, n = place
    seat = edit.seat
    column = seat.piles.piles[k] if k < len(seat.piles.piles) else None
    if column is None or not 0 <= n <= len(column) or (n == len(column) and entry is None):
        refuse_move(say("No tile lies there."))
    seen = None if insert or n == len(column) else column[n]
    rest = column[n if seen is None else n + 1 :]
    changed = _with_column(seat, k, column[:n] + ((entry,) if entry else ()) + rest, n)
    if seen == UNKNOWN and entry and entry != FACE_DOWN:
        # Naming a turned-up tile is part of the move that freed it, and is undone with that.
        edit.tell(edit.game.describe(seat.position, TurnUp(k, entry)))
        *others, last = edit.steps[-1].moves or [None]
        if last and last.move == TurnUp(k, UNKNOWN) and n == len(column) - 1:
            edit.steps[-1] = replace(edit.steps[-1], moves=tuple(filter(None, others)))
            edit.note(TurnUp(k, entry))
        doubts = tuple(doubt for doubt in changed.doubts if doubt.at != seat.on_table(place))
        edit.seat = replace(changed, doubts=doubts)
        return
    edit.begin(pile_game(seat.position).corrected(k))
    # With a face-up tile more or less, the moves so far no longer lead here.
    is_recount = None in (seen, entry) and FACE_DOWN not in (seen, entry)
    edit.note(Mend(changed.position, afresh=is_recount and k < seat.piles.in_play))
    edit.seat = changed.fixed(seat.on_table(place), entry, seen)


def set_backs(edit: GameEdit, k: int, count: int) -> None:
    seat = edit.seat
    column = seat.columns.columns[k]
    faces = tuple(entry for entry in column if entry != FACE_DOWN)
    backs = len(column) - len(faces)
    settled = {seat.on_table((k, n)) for n in range(backs)}
    seat = replace(seat, doubts=tuple(doubt for doubt in seat.doubts if doubt.at not in settled))
    changed = _with_column(seat, k, (FACE_DOWN,) * count + faces, backs - 1)
    edit.begin(say("Column {column} has {count} face down.", column=k + 1, count=count))
    edit.note(Mend(changed.position))
    edit.seat = changed.fixed(seat.on_table((k, -1)), count, backs)


def set_stock(edit: GameEdit, count: int) -> None:
    """Say how many tiles of a row's stock are left, which answers any question about them."""
    seat, row = edit.seat, as_row(edit.seat.position)
    changed = replace(seat, position=replace(row, stock=count))
    edit.begin(say("The stock has {count} face down.", count=count))
    edit.note(Mend(changed.position))
    edit.seat = changed.fixed(_STOCK, count, row.stock)
    asked = tuple(question for question in edit.seat.questions if question.code != "stock")
    edit.seat = replace(edit.seat, questions=asked)


def _with_column(seat: Seat, k: int, column: tuple[str, ...], edited: int) -> Seat:
    """Doubts and corrections after the edited place stay with their tiles."""
    growth = len(column) - len(seat.piles.piles[k])
    if growth > 0 and len(seat.position.contents) + growth > 2 * len(ALL_TILES):
        refuse_move(say("There are far more tiles here than a set has. Remove some first."))

    def moved(at: Place) -> Place:
        is_after = at[0] == seat.on_table((k, 0))[0] and at[1] > edited
        return (at[0], at[1] + growth) if is_after else at

    return _with_marks_moved(replace(seat, position=seat.piles.corrected(k, column)), moved)
