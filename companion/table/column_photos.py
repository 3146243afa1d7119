"""A photo of a solitaire, compared with the game so far."""

from dataclasses import dataclass, replace

from companion.reading.results import Choice, Doubt, Place, Question, Reading
from companion.rules import FACE_DOWN, UNKNOWN, Columns, low_first, say, tile_name, tile_of
from companion.table import columns as moves
from companion.table.missed_moves import Route, Search, with_names
from companion.table.play import Play
from companion.table.questions import shifted, worth_asking
from companion.table.state import Fix, Offer, Seat

Lists = list[list[str]]


@dataclass(frozen=True)
class _Sight:
    """One way to take the photo: moved sideways by `shift`, and perhaps with fixes put in."""

    seen: Columns
    shift: int
    search: Search


def plain(position: Columns) -> Columns:
    """In the stacked games a tile has no way round, so it is always named low half first."""
    if position.game == "patience":
        return position
    columns = tuple(tuple(map(_either_way, column)) for column in position.columns)
    return replace(position, columns=columns)


def compare(play: Play, reading: Reading) -> dict[Place, Place]:
    """Play what the photo shows if that is legal, and otherwise offer it as it is.

    Gives the table place of each place in the photo.
    """
    assert isinstance(reading.position, Columns)
    seat, read = play.seat, plain(reading.position)
    tops = any(question.code == "stacks" for question in reading.questions)
    if not _places(seat.columns.columns):
        play.begin(say("Read from the photo."))
        play.seat = _as_read(play, reading, read)
        return _mapping(reading, 0, play.seat, tops)
    sights = _sights(play, read, reading.doubts, tops)
    for sight in sights[:3]:
        if routes := sight.search.routes():
            _follow(play, routes, sight.seen, tops)
            places = _mapping(reading, sight.shift, play.seat, tops)
            play.seat = replace(play.seat, doubts=_doubts(seat, play.seat, reading, places))
            return places
    sight = sights[0]
    if routes := sight.search.routes(one_illegal=True):
        reason = routes[0].broken or ""
        position = _filled(routes[0].end, sight.seen, tops)
    else:
        reason = say("No legal moves were found that lead to this position.")
        position = _with_buried(seat.columns, sight.seen) if tops else sight.seen
    table = replace(seat, position=position, moves=seat.moves + 1, questions=(), offer=None)
    places = _mapping(reading, sight.shift, table, tops)
    table = replace(table, doubts=_doubts(seat, table, reading, places))
    play.seat = replace(seat, offer=Offer(reason, table))
    play.tell(say("The photo does not follow from the game so far."), "warning")
    return places


def _as_read(play: Play, reading: Reading, read: Columns) -> Seat:
    def named_alike(choice: Choice) -> Choice:
        assert isinstance(choice.position, Columns)
        columns = plain(replace(choice.position, game=read.game)).columns
        return Choice(choice.label, replace(choice.position, columns=columns))

    asked = (replace(q, choices=tuple(map(named_alike, q.choices))) for q in reading.questions)
    return Seat(read, doubts=reading.doubts, questions=worth_asking(asked, play.rules))


def _either_way(entry: str) -> str:
    return tile_name(low_first(tile)) if (tile := tile_of(entry)) else entry


def _places(columns: Lists | tuple[tuple[str, ...], ...]) -> dict[str, Place]:
    """Where each face-up tile is."""
    return {
        entry: (k, n)
        for k, column in enumerate(columns)
        for n, entry in enumerate(column)
        if tile_of(entry)
    }


def _sights(play: Play, read: Columns, doubts: tuple[Doubt, ...], tops: bool) -> list[_Sight]:
    """The likeliest first. One photo cannot tell on which side an empty outer column is."""
    sights: dict[Columns, _Sight] = {}
    by_shift = {by: moved for by in sorted(range(-6, 7), key=abs) if (moved := shifted(read, by))}
    best = min(by_shift, key=lambda by: _distance(play, by_shift[by], tops))
    if not tops:
        _settle_old_doubts(
            play, by_shift[best], {(d.at[0] + best, d.at[1]) for d in doubts if d.at}
        )
    seat = play.seat
    for by in sorted(by_shift, key=lambda by: _distance(play, by_shift[by], tops)):
        for trust_counts in (False, True):
            columns = [list(column) for column in by_shift[by].columns]
            _prefer_known(columns, seat.columns, doubts, by)
            for fix in seat.fixes:
                _apply(fix, columns, seat, tops, trust_counts)
            _keep_backs(columns, seat.columns)
            seen = Columns(seat.columns.game, tuple(map(tuple, columns)))
            sights.setdefault(seen, _Sight(seen, by, Search(seat.columns, seen, tops, play.rules)))
    return list(sights.values())


def _distance(play: Play, seen: Columns, tops: bool) -> int:
    return Search(play.seat.columns, seen, tops, play.rules).distance(play.seat.columns)


def _settle_old_doubts(play: Play, seen: Columns, doubtful: set[Place]) -> None:
    """Where the last photo was in doubt and this one is sure of another candidate, take that."""
    seat = play.seat
    columns = [list(column) for column in seat.columns.columns]
    for doubt in seat.doubts:
        if not doubt.at:
            continue
        k, n = seat.in_position(doubt.at)
        if not (0 <= k < len(columns) and 0 <= n < len(columns[k])) or (k, n) in doubtful:
            continue
        known, shown = columns[k], seen.columns[k]
        if known[n] == FACE_DOWN and _first_face(known) == _first_face(shown):
            known[: known.count(FACE_DOWN)] = [FACE_DOWN] * shown.count(FACE_DOWN)
        elif n < len(shown) and tile_of(shown[n]) and known[n] not in _places(seen.columns):
            others = {_either_way(str(candidate)) for candidate in doubt.candidates}
            known[n] = shown[n] if _either_way(shown[n]) in others else known[n]
    play.seat = replace(seat, position=replace(seat.columns, columns=tuple(map(tuple, columns))))


def _prefer_known(columns: Lists, known: Columns, doubts: tuple[Doubt, ...], by: int) -> None:
    """A doubtful tile is taken for a candidate that is known to be face up and is not seen."""
    lost = _places(known.columns).keys() - _places(columns).keys()
    for doubt in doubts:
        k, n = (doubt.at[0] + by, doubt.at[1]) if doubt.at else (-1, 0)
        if 0 <= k < len(columns) and 0 <= n < len(columns[k]):
            names = map(str, doubt.candidates)
            names = names if known.game == "patience" else map(_either_way, names)
            columns[k][n] = next((name for name in names if name in lost), columns[k][n])


def _apply(fix: Fix, columns: Lists, seat: Seat, tops: bool, trust_counts: bool) -> None:
    """Make the same correction again, if the camera has made the same mistake again."""
    k, n = seat.in_position(fix.at or (0, 0))
    if not 0 <= k < len(columns):
        return
    column, known = columns[k], _places(seat.columns.columns)
    if isinstance(fix.true, int) and isinstance(fix.seen, int):
        backs = column.count(FACE_DOWN)
        if not trust_counts:
            column[:backs] = [FACE_DOWN] * max(backs + fix.true - fix.seen, 0)
    elif fix.true in (None, FACE_DOWN):
        if fix.seen and column[n : n + 1] == [fix.seen] and known.get(str(fix.seen)) != (k, n):
            column[n : n + 1] = [FACE_DOWN] if fix.true else []
    elif fix.true in known and fix.true not in _places(columns):
        true = str(fix.true)
        k, n = known[true]
        if tops and n != len(seat.columns.columns[k]) - 1:
            return
        copies = [
            (j, m) for j, each in enumerate(columns) for m, e in enumerate(each) if e == fix.seen
        ]
        strays = [p for p in copies if fix.seen != FACE_DOWN and p != known.get(str(fix.seen))]
        if (k, n) in copies or strays:
            k, n = (k, n) if (k, n) in copies else strays[0]
            columns[k][n] = true
        elif fix.seen is None and not tops:
            columns[k].insert(n, true)


def _first_face(column: list[str] | tuple[str, ...]) -> str | None:
    return next((entry for entry in column if entry != FACE_DOWN), None)


def _keep_backs(columns: Lists, known: Columns) -> None:
    """Under a tile that has not moved, the number of backs cannot have changed."""
    for column, was in zip(columns, known.columns, strict=True):
        backs = column.count(FACE_DOWN)
        if backs and _first_face(column) == _first_face(was):
            column[:backs] = [FACE_DOWN] * was.count(FACE_DOWN)


def _filled(position: Columns, seen: Columns, tops: bool) -> Columns:
    """With each "?" that the photo shows named."""
    columns = [list(column) for column in position.columns]
    for column, shown in zip(columns, seen.columns, strict=True):
        for back in range(1, min(len(column), len(shown), 1 if tops else len(column)) + 1):
            if column[-back] == UNKNOWN:
                column[-back] = shown[-back]
    return replace(position, columns=tuple(map(tuple, columns)))


def _with_buried(known: Columns, seen: Columns) -> Columns:
    """The stacks as guessed from their tops, but as they are known where the top is the same."""
    pairs = zip(known.columns, seen.columns, strict=True)
    return replace(known, columns=tuple(was if was[-1:] == now[-1:] else now for was, now in pairs))


def _follow(play: Play, routes: list[Route], seen: Columns, tops: bool) -> None:
    def name(position: Columns) -> None:
        play.seat = replace(play.seat, position=position)

    before = play.seat.position
    play.seat = replace(play.seat, offer=None)
    for move, names in routes[0].steps:
        name(with_names(play.seat.columns, names))
        moves.move(play, move, anyway=True)
    name(_filled(play.seat.columns, seen, tops))
    if routes[0].steps:
        play.tell(say("That is legal."), "good")
    else:
        same = play.seat.position == before
        play.tell(say("Nothing has changed.") if same else say("Updated from the photo."))
    choices = (Choice(_label(route), _filled(route.end, seen, tops)) for route in routes[:6])
    message = say("More than one play would look like this. Which was it?")
    asked = worth_asking([Question("which-move", message, tuple(choices))], play.rules)
    play.seat = replace(play.seat, questions=(*play.seat.questions, *asked)[-8:])


def _label(route: Route) -> str:
    played = ", ".join(f"{move.source + 1} → {move.target + 1}" for move, _ in route.steps)
    return say("Columns {moves}", moves=played)


def _mapping(reading: Reading, shift: int, seat: Seat, tops: bool) -> dict[Place, Place]:
    """Columns are lined up at their free ends, as their counts of backs may differ."""
    assert isinstance(reading.position, Columns)
    read, known = reading.position.columns, seat.columns.columns
    return {
        (k, n): seat.on_table((k + shift, n + len(known[k + shift]) - len(read[k])))
        for k, n in {*reading.outlines, *(doubt.at for doubt in reading.doubts if doubt.at)}
        if 0 <= k + shift < len(known)
        and 0 <= k < len(read)
        and not (tops and n < len(read[k]) - 1)
    }


def _doubts(
    old: Seat, new: Seat, reading: Reading, places: dict[Place, Place]
) -> tuple[Doubt, ...]:
    """The photo's doubts, less those about what was known for sure before."""
    doubted = {old.in_position(doubt.at) for doubt in old.doubts if doubt.at}
    sure = {entry for entry, place in _places(old.columns.columns).items() if place not in doubted}
    kept = []
    for doubt in reading.doubts:
        if doubt.message in reading.retake:
            kept.append(doubt)
        elif doubt.at and doubt.at in places:
            k, n = new.in_position(places[doubt.at])
            entry = new.columns.columns[k][max(n, 0) : n + 1]
            if entry and entry[0] not in sure and (entry[0] != FACE_DOWN or (k, n) in doubted):
                kept.append(replace(doubt, at=places[doubt.at]))
    return tuple(kept)
