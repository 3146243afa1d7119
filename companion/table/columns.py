"""What a solitaire player does: move a tile, name a turned-up one, take back, and correct."""

from collections.abc import Sequence
from dataclasses import replace

from companion.rules import (
    ALL_TILES,
    FACE_DOWN,
    UNKNOWN,
    AnyMove,
    Columns,
    Mend,
    Move,
    Place,
    Position,
    TakeBack,
    TurnUp,
    as_columns,
    columns,
    game_of,
    say,
)
from companion.table.edit import GameEdit, refuse_move
from companion.table.state import Seat, Setup


def is_done(setup: Setup, seat: Seat) -> bool:
    """A loss that rests on a doubtful tile is not proved."""
    status = game_of(seat.position).status(seat.position, setup.rules)
    return status == "won" or (status == "lost" and not any(doubt.at for doubt in seat.doubts))


def move(edit: GameEdit, move: Move, anyway: bool = False) -> None:
    """Carry a free tile over. `anyway` allows a house rule."""
    seat = edit.seat
    reason = edit.game.why_not(seat.position, move, edit.rules)
    if reason and not (anyway and seat.columns.columns[move.source] and move.source != move.target):
        refuse_move(reason)
    edit.begin(edit.game.describe(seat.position, move))
    uncovers = seat.columns.columns[move.source][-2:-1] == (FACE_DOWN,)
    edit.note(move, *[TurnUp(move.source, UNKNOWN)] * uncovers)
    edit.seat = _carried(seat, move, columns.shift(seat.columns, move), seat.moves + 1)


def _carried(seat: Seat, move: Move, after: Columns, moves: int) -> Seat:
    """A doubt goes with its tile. A correction was of the tile at its place, and ends here."""
    was = seat.on_table((move.source, len(seat.columns.columns[move.source]) - 1))
    now = seat.on_table((move.target, len(seat.columns.columns[move.target])))
    doubts = (replace(d, at=now) if d.at == was else d for d in seat.doubts if d.at != now)
    fixes = (fix for fix in seat.fixes if fix.at not in (was, now))
    return replace(seat, position=after, moves=moves, doubts=tuple(doubts), fixes=tuple(fixes))


def earlier(edit: GameEdit) -> list[Position]:
    """The moves are undone on the position as it is now, so that corrections are kept."""
    positions, position = list[Position](), edit.seat.columns
    for made, *chance in reversed(edit.turns):
        if not isinstance(made, Move) or not position.columns[made.target]:
            break
        turned = bool(chance) and bool(position.columns[made.source])
        positions.append(position := columns.uncarried(position, made, turned))
    return positions


def take_back(edit: GameEdit) -> None:
    if not (positions := earlier(edit)):
        refuse_move(say("There is no move to take back."))
    seat, (made, *_), before = edit.seat, edit.turns[-1], as_columns(positions[0])
    assert isinstance(made, Move)
    edit.begin(say("Took back: {move}", move=edit.game.describe(before, made)))
    edit.note(TakeBack())
    edit.seat = _carried(seat, Move(made.target, made.source), before, max(seat.moves - 1, 0))


def make(edit: GameEdit, moves: Sequence[AnyMove], anyway: bool) -> None:
    for each in moves:
        if isinstance(each, Move):
            # A picture may show a move with a tile that nobody saw, which no rule can judge.
            move(
                edit, each, anyway or bool({*each} & {*columns.waiting_columns(edit.seat.columns)})
            )
        elif isinstance(each, TurnUp) and each.entry != UNKNOWN:
            set_entry(
                edit, (each.column, len(edit.seat.columns.columns[each.column]) - 1), each.entry
            )
        elif isinstance(each, TakeBack):
            take_back(edit)
        elif isinstance(each, Mend):
            _mend(edit, each)


def _mend(edit: GameEdit, mend: Mend) -> None:
    seat = edit.seat
    if mend.afresh:
        edit.begin(say("Read from the picture."))
        edit.note(mend)
        edit.seat = Seat(mend.position, seat.name)
        return
    for (k, n), entry in mend.position.contents.items():
        if (was := seat.position.contents.get((k, n))) == UNKNOWN != entry:
            set_entry(edit, (k, n), entry)
        elif was != entry:
            if entry == UNKNOWN:
                edit.begin(
                    say("The {old} in column {column} was another tile.", old=was, column=k + 1)
                )
            else:
                edit.begin(say("The {old} turns out to be the {new}.", old=was, new=entry))
            edit.note(mend)
            doubts = tuple(doubt for doubt in edit.seat.doubts if doubt.at != seat.on_table((k, n)))
            edit.seat = replace(
                edit.seat, position=edit.seat.columns.with_entry((k, n), entry), doubts=doubts
            )


def set_entry(edit: GameEdit, place: Place, entry: str | None, insert: bool = False) -> None:
    """Say what lies at a place: a tile, a back, or nothing. One past the end adds a tile."""
    k, n = place
    seat = edit.seat
    column = seat.columns.columns[k]
    if not 0 <= n <= len(column) or (n == len(column) and entry is None):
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
    edit.begin(say("Corrected column {column}.", column=k + 1))
    # With a face-up tile more or less, the moves so far no longer lead here.
    edit.note(
        Mend(changed.position, afresh=None in (seen, entry) and FACE_DOWN not in (seen, entry))
    )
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


def _with_column(seat: Seat, k: int, column: tuple[str, ...], edited: int) -> Seat:
    """Doubts and corrections after the edited place stay with their tiles."""
    growth = len(column) - len(seat.columns.columns[k])
    if growth > 0 and len(seat.position.contents) + growth > 2 * len(ALL_TILES):
        refuse_move(say("There are far more tiles here than a set has. Remove some first."))

    def moved(at: Place | None) -> Place | None:
        is_after = at and at[0] == seat.on_table((k, 0))[0] and at[1] > edited
        return (at[0], at[1] + growth) if at and is_after else at

    return replace(
        seat,
        position=seat.columns.with_pile(k, column),
        doubts=tuple(replace(doubt, at=moved(doubt.at)) for doubt in seat.doubts),
        fixes=tuple(replace(fix, at=moved(fix.at)) for fix in seat.fixes),
    )
