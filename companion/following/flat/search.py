"""The likeliest runs of moves from the record to a picture of a flat layout, by beam search."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from companion.following.flat.evidence import Evidence, unlikeness
from companion.following.flat.steps import Step, Steps
from companion.following.hypothesis import (
    MISREAD,
    OPEN_CHOICE,
    TAKE_BACK,
    WAS_DOUBTED,
    WAS_MISREAD,
    WINDOW,
    Hypothesis,
    Pace,
)
from companion.reading.flat.spots import Spot
from companion.reading.flat.views import View
from companion.rules import (
    UNKNOWN,
    AnyMove,
    Mend,
    Piles,
    Place,
    Position,
    Remove,
    TakeBack,
    TurnUp,
    tile_of,
)

_HOPELESS = 45.0
"""No run of moves of this cost is looked for. It is more than that of drawing a whole stock."""
_BEAM, _DETOUR = 10, 24.0
"""So many runs go on after each move: those that fit no worse than by two tiles too many."""
_MOST_PASSING = 2
"""Tiles that may come and go between two views. More could clear away any row."""
_MOST_BEFORE_A_SLIP = 2
"""After more unseen moves, an illegal one could explain anything."""
_TURNED_ROUND = 4.0
"""The cost of the first picture having been read from the wrong side of the table."""
_TURNED_DOWN_AGAIN = 3.0
"""The cost of a draw being taken back, though the player has seen the tile."""
_IMPOSSIBLE = 11.0
"""The cost of legal moves or a mended tile leading to a position that breaks a rule."""
_ODD_VIEW, _MOST_LEFT = 4.0, 7.5
"""The most that the way in which tiles lie counts as unexplained, and the most that may be so."""
_PLAIN = 2.5
"""An account that leaves less than this unexplained is seen, and not merely not ruled out."""


@dataclass(frozen=True)
class Seen:
    """The picture as one account takes it."""

    evidence: Evidence
    view: View
    shown: dict[Place, Spot]


@dataclass(frozen=True)
class _Run:
    """`lying` is the table, where a move under way makes it differ from `position`."""

    cost: float
    position: Position
    moves: tuple[AnyMove, ...] = ()
    played: int = 0
    objection: str | None = None
    lying: Position | None = None
    mended: tuple[str, str] | None = None
    """A tile's name in the record, and the name that it should have had."""
    is_whole: bool = True
    """False for a start that accounts for nothing unless play has gone on from it."""


class _Search:
    def __init__(self, steps: Steps, pace: Pace) -> None:
        self.steps, self.pace = steps, pace
        self.record, self.game, self.evidence = steps.record, steps.game, steps.evidence
        self.layout, self.known = self.evidence.layout, self.record.position
        self.found: dict[Hashable, tuple[float, _Run]] = {}
        self.best = _HOPELESS

    def starts(self) -> Iterator[_Run]:
        """Yield the record as it stands, taken back, turned round, or with an open choice made."""
        yield _Run(0, self.known)
        for back, earlier in enumerate(self.record.earlier, 1):
            seen = max(len(self.known.contents) - len(earlier.contents), 0)
            cost = TAKE_BACK * back + _TURNED_DOWN_AGAIN * seen
            yield _Run(cost, earlier, (TakeBack(),) * back, played=1)
        for choice in self.record.open_choices:
            if choice.moves:
                yield _Run(OPEN_CHOICE, choice.position, choice.moves, is_whole=False)
        if not self.record.moves:
            turned = self.layout.turned_round(self.known)
            yield _Run(_TURNED_ROUND, turned, (Mend(turned, afresh=True),), is_whole=False)

    def mends(self) -> Iterator[_Run]:
        """Yield the record with one tile renamed, as doubts and the runs found so far suggest."""
        assert isinstance(self.known, Piles)
        places = {entry: place for place, entry in self.known.contents.items()}
        costs: dict[tuple[str, str], float] = {}
        ranked = sorted(self.found.values(), key=lambda each: each[0])
        for position in {self.known, *(run.position for _, run in ranked[:3])}:
            for place, spot in self.evidence.shown(
                position, self.evidence.fit(position)[1]
            ).items():
                entry = position.contents[place]
                for name in filter(None, islice(spot.costs, 3)):
                    if tile_of(entry) and spot.costs[name] < min(spot.costs[entry], MISREAD):
                        costs[entry, name] = WAS_MISREAD + unlikeness(entry, name)
        for doubt in self.record.doubts:
            if entry := self.known.contents.get(doubt.at or (-1, -1), ""):
                costs |= {(entry, str(name)): WAS_DOUBTED for name in doubt.candidates}
        for (entry, name), cost in costs.items():
            if entry in places and name not in places and tile_of(name):
                position = self.known.with_entry(places[entry], name)
                yield _Run(cost, position, (Mend(position),), mended=(entry, name))

    def named(self, run: _Run) -> _Run:
        """Return a start with each "?" that a tap has left named as the picture shows it."""
        position, moves = run.position, run.moves
        assert isinstance(position, Piles)
        if UNKNOWN not in position.contents.values():
            return run
        shown = self.evidence.shown(position, self.evidence.fit(position)[1])
        for (k, n), spot in sorted(shown.items(), reverse=True):
            is_last = position.piles[k][n] == UNKNOWN and UNKNOWN not in position.piles[k][n + 1 :]
            if is_last and spot.is_clear and spot.best not in (None, *position.contents.values()):
                moves += (TurnUp(k, str(spot.best)),)
                position = self.game.apply(position, moves[-1])
        return replace(run, position=position, moves=moves)

    def _after(self, run: _Run, step: Step) -> _Run:
        position = run.position
        for move in step.moves:
            position = move.position if isinstance(move, Mend) else self.game.apply(position, move)
        cost = run.cost + step.extra
        further = step.pace if run.played else max(step.pace - 1, 0)
        cost += further * self.pace.further + self.pace.first * (not run.played)
        if step.is_under_way:
            return replace(run, cost=cost, lying=position)
        moves = run.moves + step.moves
        return _Run(cost, position, moves, run.played + 1, step.objection, mended=run.mended)

    def _weigh(self, run: _Run) -> float:
        """Note a run as an account, and return what it costs as one."""
        total = run.cost + self.evidence.fit(run.lying or run.position)[0]
        total += self.steps.untold(run.position)
        if run.is_whole and total < self.best + WINDOW and self._unknowns(run) <= self._unknowns():
            if not run.objection and self._breaks_more(run.position):
                total += _IMPOSSIBLE
            if total < self.found.get(key := self._key(run.position), (_HOPELESS * 2,))[0]:
                self.found[key], self.best = (total, run), min(self.best, total)
        return total

    def _unknowns(self, run: _Run | None = None) -> int:
        return [*(run.position if run else self.known).contents.values()].count(UNKNOWN)

    def _breaks_more(self, position: Position) -> bool:
        now, before = (self.game.problems(p, self.record.rules) for p in (position, self.known))
        return len(now) > len(before)

    def _key(self, position: Position) -> Hashable:
        """Return what tells positions apart. The order in which tiles left does not."""
        stock = self.layout.stock(position)
        return self.layout.in_play(position), frozenset(position.contents.values()), stock

    def go_on(self, starts: Iterable[_Run]) -> None:
        runs = [self.named(run) for run in starts]
        while runs:
            distinct = {self._key(run.position): run for run in sorted(runs, key=lambda r: -r.cost)}
            weighed = sorted(((self._weigh(r), r) for r in distinct.values()), key=lambda w: w[0])
            runs = []
            for total, run in weighed[:_BEAM]:
                if (
                    total < weighed[0][0] + _DETOUR
                    and run.cost + self.pace.first < self.best + WINDOW
                ):
                    runs += (self._after(run, step) for step in self.steps.legal(run.position))
                    self._try_slips(run)
            most = min(self.best + WINDOW, _HOPELESS)
            runs = [run for run in runs if run.cost < most and self._passing(run) <= _MOST_PASSING]

    def _passing(self, run: _Run) -> int:
        """Return how many tiles a run removes that the record has never had in play."""
        known = {*self.known.contents.values(), *(run.mended or ())} - {UNKNOWN}
        known.update(*(earlier.contents.values() for earlier in self.record.earlier))
        removals = (move for move in run.moves if isinstance(move, Remove))
        return sum(entry not in known for move in removals for entry in move.entries)

    def _try_slips(self, run: _Run) -> None:
        cost, number = self.evidence.fit(run.position)
        if run.played > _MOST_BEFORE_A_SLIP or cost < _PLAIN or self._unknowns(run):
            return
        shown, piles = self.evidence.shown(run.position, number), self.layout.in_play(run.position)
        places = ((k, n, entry) for k, pile in enumerate(piles) for n, entry in enumerate(pile))
        missing = (e for k, n, e in places if (k, n) not in shown or not shown[k, n].best)
        for step in self.steps.slips(run.position, tuple(missing)):
            if run.is_whole or not step.is_under_way:
                self._weigh(self._after(run, step))

    def account(self, total: float, run: _Run) -> Hypothesis:
        evidence, end = self.evidence, run.position
        cost, number = evidence.fit(run.lying or end)
        view, shown = evidence.views[number], evidence.shown(end, number)
        oddness = view.cost - evidence.least
        left = cost - max(oddness - _ODD_VIEW, 0)
        # Where every tile has its spot, one more of them may be misread.
        is_matched = {s for s in view.spots if s.best} == set(shown.values())
        is_matched &= len(shown) == sum(map(len, self.layout.in_play(end)))
        # A camera also sees the moment at which tiles are in the hand, and may yet be put back.
        gone = {e for move in run.moves if isinstance(move, Remove) for e in move.entries}
        return Hypothesis(
            total,
            left < _MOST_LEFT + MISREAD * is_matched
            and self.steps.untold(end) < _MOST_LEFT
            and (bool(run.objection) or not self._breaks_more(end)),
            run.moves,
            end,
            self._shape(run),
            run.objection,
            cost - oddness < _PLAIN and (gone <= evidence.names or not evidence.is_placed),
            Seen(evidence, view, shown),
        )

    def _shape(self, run: _Run) -> Hashable:
        """Return the piles, with each tile that the record knew called by its name there."""
        names = {entry: entry for entry in self.known.contents.values() if tile_of(entry)}
        names |= {run.mended[1]: run.mended[0]} if run.mended else {}
        piles = tuple(tuple(map(names.get, pile)) for pile in self.layout.in_play(run.position))
        return piles, len(run.position.contents), self.layout.stock(run.position)


def accounts(steps: Steps, pace: Pace) -> list[Hypothesis]:
    """Return the likeliest accounts of a picture, the best first and each with another end."""
    search = _Search(steps, pace)
    search.go_on(search.starts())
    search.go_on(search.mends())
    ranked = sorted(search.found.values(), key=lambda each: each[0])
    return [search.account(total, run) for total, run in ranked if total < search.best + WINDOW]
