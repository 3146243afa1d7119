"""What a solitaire player does: move a tile, name a turned-up one, and correct."""

from dataclasses import replace

from companion.reading.results import Place
from companion.rules import ALL_TILES, FACE_DOWN, UNKNOWN, Move, say, solitaire
from companion.table.play import Play, refuse_move
from companion.table.state import Seat


def move(play: Play, move: Move, anyway: bool = False) -> None:
    """`anyway` allows a house rule."""
    seat = play.seat
    source, target = (seat.columns.columns[column] for column in move)
    reason = solitaire.why_not_move(seat.columns, move, play.rules)
    if reason and not (anyway and source and move.source != move.target):
        refuse_move(reason)
    play.begin(
        say(
            "Moved the {tile} from column {source} to column {target}.",
            tile=source[-1],
            source=move.source + 1,
            target=move.target + 1,
        )
    )
    was = seat.on_table((move.source, len(source) - 1))
    now = seat.on_table((move.target, len(target)))
    play.seat = replace(
        seat,
        position=solitaire.shift(seat.columns, move),
        moves=seat.moves + 1,
        doubts=tuple(replace(d, at=now) if d.at == was else d for d in seat.doubts),
    )


def set_entry(play: Play, place: Place, entry: str | None, insert: bool = False) -> None:
    """Say what lies at a place: a tile, a back, or nothing. One past the end adds a tile."""
    k, n = place
    seat = play.seat
    column = seat.columns.columns[k]
    if not 0 <= n <= len(column) or (n == len(column) and entry is None):
        refuse_move(say("No tile lies there."))
    seen = None if insert or n == len(column) else column[n]
    rest = column[n if seen is None else n + 1 :]
    changed = _with_column(seat, k, column[:n] + ((entry,) if entry else ()) + rest, n)
    if seen == UNKNOWN and entry not in (None, FACE_DOWN):
        # Naming a turned-up tile is part of the move that freed it, and is undone with that.
        play.tell(say("Column {column} shows the {tile}.", column=k + 1, tile=entry))
        doubts = tuple(doubt for doubt in changed.doubts if doubt.at != seat.on_table(place))
        play.seat = replace(changed, doubts=doubts)
        return
    play.begin(say("Corrected column {column}.", column=k + 1))
    play.seat = changed.fixed(seat.on_table(place), entry, seen)


def set_backs(play: Play, k: int, count: int) -> None:
    seat = play.seat
    column = seat.columns.columns[k]
    faces = tuple(entry for entry in column if entry != FACE_DOWN)
    backs = len(column) - len(faces)
    settled = {seat.on_table((k, n)) for n in range(backs)}
    seat = replace(seat, doubts=tuple(doubt for doubt in seat.doubts if doubt.at not in settled))
    changed = _with_column(seat, k, (FACE_DOWN,) * count + faces, backs - 1)
    play.begin(say("Column {column} has {count} face down.", column=k + 1, count=count))
    play.seat = changed.fixed(seat.on_table((k, -1)), count, backs)


def _with_column(seat: Seat, k: int, column: tuple[str, ...], edited: int) -> Seat:
    """Doubts after the edited place stay with their tiles."""
    columns = list(seat.columns.columns)
    growth = len(column) - len(columns[k])
    if growth > 0 and sum(map(len, columns)) + growth > 2 * len(ALL_TILES):
        refuse_move(say("There are far more tiles here than a set has. Remove some first."))
    columns[k] = column
    table_column = seat.on_table((k, 0))[0]
    doubts = tuple(
        replace(doubt, at=(table_column, doubt.at[1] + growth))
        if doubt.at and doubt.at[0] == table_column and doubt.at[1] > edited
        else doubt
        for doubt in seat.doubts
    )
    return replace(seat, position=replace(seat.columns, columns=tuple(columns)), doubts=doubts)
