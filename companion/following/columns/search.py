"""The likeliest runs of moves from the record to a view of columns, by best-first search."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from companion.following.columns.view import TURN_UP, UNSEEN, Pile, View
from companion.following.explain import ENOUGH
from companion.following.hypothesis import (
    CAMERA,
    ILLEGAL,
    MISREAD,
    OPEN_CHOICE,
    TAKE_BACK,
    WAS_DOUBTED,
    WAS_MISREAD,
    WINDOW,
    Hypothesis,
    Pace,
)
from companion.following.record import Record
from companion.rules import (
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
    say,
    solitaire_named,
    tile_of,
)

_UNSEEN_FITS = 2.0
"""The cost of a move with a tile that no view has shown, which fits about one time in three."""
_LEFT_FACE_DOWN = 3.5
"""The cost of playing on while a free tile is still face down. More likely, that is the 0-0."""
_WAS_ANOTHER_TILE = WAS_MISREAD + 4
"""The cost of both halves of a tile being wrong in the record."""
_TURNED_DOWN_AGAIN = 2.5
"""The cost of a move being taken back after the player has seen what it turned up."""
_TURNED_ROUND = 5.0
"""The cost of a tile being turned round, in a game that forbids it."""
_AS_DEALT = 5.0
"""Stacks whose heights fit a deal's worse than the best by this cost have been played from."""
_HOPELESS = 45.0
"""No account of this cost is looked for. It is that of ten moves that each turn a tile up."""
_MOST_TRIED = {True: 2500, False: 15_000}
"""Positions weighed, at about 30 µs each: for a camera that must keep up, and for all else."""
_PLAIN = 2.5
"""A column that costs less than this is explained, and not merely not ruled out."""
_MOST_IN_A_COLUMN, _MOST_IN_ALL = 6.5, 13.0
"""The cost that may stay unexplained: in a column that a move touched, and in the whole view."""


@dataclass(frozen=True)
class _Run:
    """`uncovered` is the column whose tile the last move freed, and which may still be named."""

    cost: float
    position: Columns
    moves: tuple[AnyMove, ...] = ()
    played: int = 0
    objection: Callable[[], str] | None = None
    """Words the rule that it breaks, which most runs never get far enough to need."""
    uncovered: int | None = None


class _Search:
    def __init__(self, record: Record, pace: Pace) -> None:
        self.record, self.known, self.pace = record, as_columns(record.position), pace
        self.game = solitaire_named(record.position.game)

    def starts(self, view: View) -> Iterator[_Run]:
        """The record as it stands, taken back, mended, or gone on from an open question."""
        if self.record.is_blank:
            yield from self._deals(view)
            return
        yield _Run(0, self.known)
        for back, earlier in enumerate(self.record.earlier, 1):
            hidden = as_columns(earlier).face_down - self.known.face_down
            cost = TAKE_BACK * back + _TURNED_DOWN_AGAIN * hidden
            yield _Run(cost, as_columns(earlier), (TakeBack(),) * back, played=1)
        for choice in self.record.open_choices:
            if choice.moves:
                start = _Run(OPEN_CHOICE, as_columns(choice.position), choice.moves)
                yield from self._moved(start, view, may_break=False, room=_HOPELESS)
        for place, entry in self.known.contents.items():
            if tile_of(entry):
                yield from self._mended(place, entry, view)
        for doubt in self.record.doubts:
            if doubt.at and self.known.contents.get(doubt.at) == UNKNOWN:
                for name in {*map(str, doubt.candidates)} - {*self.known.contents.values()}:
                    position = self.known.with_entry(doubt.at, name)
                    yield _Run(WAS_DOUBTED, position, (Mend(position),))

    def _deals(self, view: View) -> Iterator[_Run]:
        """The fresh deal with its likeliest free tiles, and with each other name for any one."""
        piles, names = self.known.columns, [*view.new_tiles, UNKNOWN]
        costs = {
            (k, name): column.cost((*piles[k][:-1], name)) + TURN_UP * (name != UNKNOWN)
            for k, column in enumerate(view.columns)
            for name in names
        }

        def is_unused(name: str, tops: dict[int, str]) -> bool:
            return name == UNKNOWN or not {name, name[::-1]} & {*tops.values()}

        best: dict[int, str] = {}
        for k, name in sorted(costs, key=costs.__getitem__):
            if k not in best and is_unused(name, best):
                best[k] = name
        for tops in (best, *(best | {k: name} for k, name in costs if is_unused(name, best))):
            dealt = tuple((*pile[:-1], tops[k]) for k, pile in enumerate(piles))
            if view.height_cost(dealt) < _AS_DEALT and view.ends_in_line(dealt):
                position = Columns(self.known.game, dealt)
                named = sum(name != UNKNOWN for name in tops.values())
                yield _Run(TURN_UP * named, position, (Mend(position),))

    def _mended(self, place: Place, entry: str, view: View) -> Iterator[_Run]:
        doubts = [doubt for doubt in self.record.doubts if doubt.at == place]
        rivals = {self.game.named(str(other)) for d in doubts for other in d.candidates}
        # A correction holds while its tile lies still, but may have been a slip of the finger.
        overruled = {fix.seen for fix in self.record.fixes if fix.at == place}
        costs = {UNKNOWN: WAS_DOUBTED + TURN_UP if doubts else _WAS_ANOTHER_TILE}
        for name in view.new_tiles:
            is_alike = name in overruled or bool(set(name[::2]) & set(entry[::2]))
            costs[name] = WAS_MISREAD if is_alike or doubts else _WAS_ANOTHER_TILE
            costs[name] = WAS_DOUBTED if name in rivals else costs[name]
        for name, cost in costs.items():
            position = self.known.with_entry(place, name)
            yield _Run(cost, position, (Mend(position),))
        if self.game.end_to_end and entry != entry[::-1]:
            position = self.known.with_entry(place, entry[::-1])
            reason = partial(_turned_round, entry)
            if entry[::-1] in rivals:
                yield _Run(WAS_DOUBTED, position, (Mend(position),))
            else:
                yield _Run(_TURNED_ROUND, position, (Mend(position),), objection=reason)

    def onward(self, run: _Run, view: View, room: float) -> Iterator[_Run]:
        """Each way to go on, but for moves that would add more than `room` to the run's bound."""
        if self.record.is_blank:
            return  # a game that has begun is read by itself, as its moves cannot be told
        yield from self._named(run, view)
        # Under stacks, an illegal move among unseen ones could explain anything.
        may_break = not (run.objection and run.played) and not (run.moves and view.detected.stacked)
        yield from self._moved(run, view, may_break, room)

    def _named(self, run: _Run, view: View) -> Iterator[_Run]:
        piles = run.position.columns
        untold = [
            (k, n) for k, pile in enumerate(piles) for n, e in enumerate(pile) if e == UNKNOWN
        ]
        if view.detected.stacked:
            untold = [(k, n) for k, n in untold if n == len(piles[k]) - 1]
        if run.uncovered is not None:
            untold = [(run.uncovered, len(piles[run.uncovered]) - 1)]
        seen = {entry for pile in piles for entry in pile} if untold else set()
        for name in view.new_tiles if untold else ():
            if name in seen or name[::-1] in seen:
                continue
            for place in untold:
                position = run.position.with_entry(place, name)
                moves = run.moves[:-1] if run.uncovered is not None else run.moves
                move = Mend(position) if run.uncovered is None else TurnUp(place[0], name)
                yield _Run(run.cost + TURN_UP, position, (*moves, move), run.played, run.objection)

    def _moved(self, run: _Run, view: View, may_break: bool, room: float) -> Iterator[_Run]:
        position, piles, further = run.position, run.position.columns, self.pace.further
        legal = set(self.game.legal_moves(position, self.record.rules))
        untold = {k for k, pile in enumerate(piles) if pile and not tile_of(pile[-1])}
        cost = further if run.played else self.pace.first
        cost += _LEFT_FACE_DOWN * sum(_looks_face_down(view, k, piles[k]) for k in untold)
        bounds = [column.bound(p, further) for column, p in zip(view.columns, piles, strict=True)]
        played_on = [(*p[:-1], UNSEEN) if k in untold else p for k, p in enumerate(piles)]
        for source, pile in enumerate(played_on):
            uncovers = pile[-2:-1] == (FACE_DOWN,)
            rest = (*pile[:-2], UNKNOWN) if uncovers else pile[:-1]
            leaving = cost + view.columns[source].bound(rest, further) - bounds[source]
            for target, below in enumerate(played_on if pile else ()):
                is_unseen = source in untold or target in untold
                is_illegal = not is_unseen and (source, target) not in legal
                extra = _UNSEEN_FITS * is_unseen + ILLEGAL * is_illegal
                if source == target or (is_illegal and not may_break):
                    continue
                grown = (*below, pile[-1])
                if (
                    leaving + extra + view.columns[target].bound(grown, further) - bounds[target]
                    > room
                ):
                    continue
                move, after = Move(source, target), list(piles)
                after[source], after[target] = rest, grown
                yield _Run(
                    run.cost + cost + extra,
                    Columns(position.game, tuple(after)),
                    (*run.moves, move, *[TurnUp(source, UNKNOWN)] * uncovers),
                    run.played + 1,
                    run.objection
                    or (partial(self._objection, position, move) if is_illegal else None),
                    source if uncovers else None,
                )

    def _objection(self, position: Columns, move: Move) -> str:
        return say(
            "That move is not allowed. {reason} Put the tile back from column {target} to column "
            "{source}.",
            reason=self.game.why_not(position, move, self.record.rules),
            source=move.source + 1,
            target=move.target + 1,
        )

    def account(self, run: _Run, view: View, cost: float) -> Hypothesis:
        end = _told(run.position)
        moves = tuple(
            replace(m, position=_told(m.position)) if isinstance(m, Mend) else m for m in run.moves
        )
        piles = zip(view.columns, run.position.columns, self.known.columns, strict=True)
        # A tile that has come up was bound to cost something, whichever it is.
        left = [
            (column.cost(pile) - TURN_UP * (UNKNOWN in pile[-1:]), len(pile) != len(was))
            for column, pile, was in piles
        ]
        explains = sum(cost for cost, _ in left) < _MOST_IN_ALL and all(
            cost < _MOST_IN_A_COLUMN for cost, touched in left if touched or not run.played
        )
        broken = len(self.game.problems(end, self.record.rules))
        if not run.objection and broken > len(self.game.problems(self.known, self.record.rules)):
            explains, cost = False, cost + _WAS_ANOTHER_TILE
        objection = run.objection() if run.objection else None
        # A deal with a stack that is not found must show at which end that one stands.
        is_dealt_in_stacks = self.record.is_blank and view.detected.stacked
        return Hypothesis(
            cost,
            explains,
            moves,
            end,
            view.numbers if is_dealt_in_stacks else self._shape(end, moves),
            objection,
            self._is_plain(end, view),
            view,
        )

    def _is_plain(self, end: Columns, view: View) -> bool:
        """Whether each tile that has become free is read there, and not merely not ruled out."""
        for column, pile, was in zip(view.columns, end.columns, self.known.columns, strict=True):
            if column.cost(pile) > _PLAIN + (TURN_UP + 1) * (UNKNOWN in pile):
                return False
            if pile and pile != was:
                place = column.shown(pile).get(len(pile) - 1)
                if not place or place.slot.cost(pile[-1], not self.game.end_to_end) > _PLAIN:
                    return False
        return True

    def _shape(self, end: Columns, moves: Sequence[AnyMove]) -> object:
        """The piles, with each tile that the record knew called by the name that it had there."""
        names = {entry: entry for entry in self.known.contents.values() if tile_of(entry)}
        for move in moves:
            if (
                isinstance(move, Mend)
                and move.position.contents.keys() == self.known.contents.keys()
            ):
                pairs = zip(
                    move.position.contents.values(), self.known.contents.values(), strict=True
                )
                names |= {new: old for new, old in pairs if new != old and tile_of(old)}
                break
        lost = set(names.values()) - {names.get(e) for e in end.contents.values()}
        shape = [[names.get(entry) for entry in pile] for pile in end.columns]
        if len(lost) == 1 and moves and isinstance(moves[0], Mend):
            # A tile that was mended to "?" stays where it was, unless a move says otherwise.
            [(k, n)] = [at for at, entry in self.known.contents.items() if entry in lost][:1]
            if n < len(shape[k]) and shape[k][n] is None:
                shape[k][n] = lost.pop()
        return tuple(map(tuple, shape))


def _turned_round(entry: str) -> str:
    return say("No tile may be turned round. Turn the {tile} back.", tile=entry)


def _told(position: Position) -> Columns:
    """The position as the record keeps it, with "?" for each tile that nobody saw."""
    piles = (
        tuple(UNKNOWN if e == UNSEEN else e for e in pile) for pile in as_columns(position).columns
    )
    return Columns(position.game, tuple(piles))


def _looks_face_down(view: View, k: int, pile: Pile) -> bool:
    place = view.columns[k].shown(pile).get(len(pile) - 1)
    return place is not None and place.back == 0 and place.slot.back < 0.5


def _with_turn_ups(bound: float, position: Columns, view: View, pace: Pace) -> float:
    """A bound raised by the new tiles in view: each must come up by a move, or be a misreading."""
    entries = [entry for pile in position.columns for entry in pile]
    missing = max(len(view.plainly_new.difference(entries)) - entries.count(UNKNOWN), 0)
    naming = TURN_UP * missing * view.detected.stacked
    return max(bound + naming, missing * min(pace.further + TURN_UP, MISREAD))


def accounts(views: Sequence[View], record: Record, pace: Pace) -> list[Hypothesis]:
    """The likeliest accounts of any of these views, the best first and each with another end."""
    search, ticket = _Search(record, pace), count()
    queue: list[tuple[float, int, int, _Run]] = []
    cheapest: dict[tuple[int, Columns, int | None], float] = {}
    found: dict[Position, Hypothesis] = {}
    best = _HOPELESS

    def add(number: int, run: _Run) -> None:
        key = number, run.position, run.uncovered
        if run.cost < cheapest.get(key, best + WINDOW):
            cheapest[key], view = run.cost, views[number]
            piles = zip(view.columns, run.position.columns, strict=True)
            # The first move is cheaper than the bounds take each to be.
            credit = 0 if run.played else pace.further - pace.first
            ahead = sum(column.bound(pile, pace.further) for column, pile in piles)
            ahead = _with_turn_ups(ahead, run.position, view, pace) - credit
            if (least := view.cost + run.cost + max(ahead, 0)) < best + WINDOW:
                heapq.heappush(queue, (least, next(ticket), number, run))

    for number, view in enumerate(views):
        for start in search.starts(view):
            add(number, start)
    most = _MOST_TRIED[pace is CAMERA]
    while queue and queue[0][0] < best + WINDOW and len(cheapest) < most:
        least, _, number, run = heapq.heappop(queue)
        view, piles = views[number], run.position.columns
        if run.cost > cheapest[number, run.position, run.uncovered]:
            continue
        cost = (
            view.cost + run.cost + sum(c.cost(p) for c, p in zip(view.columns, piles, strict=True))
        )
        if cost < best + WINDOW and (cost := cost + view.height_cost(piles)) < best + WINDOW:
            account = search.account(run, view, cost)
            if account.end not in found or account.cost < found[account.end].cost:
                found[account.end], best = account, min(best, account.cost)
        for onward in search.onward(
            run, view, best + WINDOW - least + pace.further * (not run.played)
        ):
            add(number, onward)
    ranked = sorted(found.values(), key=lambda account: account.cost)
    if queue and queue[0][0] < best + ENOUGH:
        return []  # the search was cut short, and a better account or a close rival may be left
    return [account for account in ranked if account.cost < best + WINDOW]
