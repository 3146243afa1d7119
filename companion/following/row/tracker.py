"""The moves of a row: tiles are drawn to its end and removed, and some of them never seen."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile

from companion.following.flat.steps import RARE_SLIP, Step, Steps, against_the_rules
from companion.following.flat.tracker import FlatTracker
from companion.following.hypothesis import ILLEGAL, MISREAD, Hypothesis, Sight
from companion.following.record import Record
from companion.reading.flat.spots import BLANK, Spot
from companion.reading.results import Doubt, Reading
from companion.rules import (
    ALL_TILES,
    UNKNOWN,
    DrawNext,
    Position,
    Remove,
    Row,
    TurnUp,
    as_row,
    columns,
    say,
    tile_name,
    tile_of,
)
from companion.vision.detections import Detections

_QUICK = 0.5
"""A draw takes no thought, so it costs this share of another move that no view has shown."""
_SEEN_ASIDE, _NEVER_SEEN = 0.5, 1.5
"""The cost of a tile being drawn and removed between two views, by whether it is then in view."""
_NOT_WITH_THE_REST = 2.0
"""The cost of such a tile being out of view, where another new one lies outside the row."""
_STRAY = 6.5
"""The cost of each tile that lies face up outside the row, though it should be in the stock."""
_MANY_DRAWS = 3
"""So many new tiles are tried together as well as one by one."""
_MOST_UNSEEN = 3
"""A stock that looks smaller by more tiles than this lies partly out of view."""
_VIEWS_TRIED, _NAMES_TRIED = 4, 3
"""The next tile is sought in so many views, by so many of its likeliest names."""


def _likely(spot: Spot) -> Iterator[str]:
    return (name for name, cost in spot.costs.items() if name and cost <= MISREAD)


class _RowSteps(Steps):
    sizes = (1, 3)

    def legal(self, position: Position) -> Iterator[Step]:
        row = as_row(position)
        if UNKNOWN in row.row:
            yield from (Step((move,)) for move in self._unseen_removals(row))
        else:
            yield from (step for step in super().legal(row) if step.moves != (DrawNext(),))
        if row.stock and UNKNOWN not in row.row[:-1]:
            strays = self._strays(row)
            names = dict.fromkeys(strays, _SEEN_ASIDE) | self._new_names(row)
            for name, extra in names.items():
                yield Step((DrawNext(), TurnUp(0, name)), extra, _QUICK)
            if UNKNOWN not in row.row:
                yield Step((DrawNext(),), _NEVER_SEEN + _NOT_WITH_THE_REST * bool(strays), _QUICK)
                yield from self._long_draws(row)
                yield from self._two_unseen(row)

    def _two_unseen(self, row: Row) -> Iterator[Step]:
        """Yield the last tile leaving with two more, which looks just like its being put back."""
        last = tile_of(row.row[-1]) if row.row and row.stock > 1 else None
        if any(sum(pips in tile for tile in columns.unseen(row)) > 1 for pips in last or ()):
            moves = DrawNext(), DrawNext(), Remove((row.row[-1], UNKNOWN, UNKNOWN))
            yield Step(moves, 2 * _NEVER_SEEN, 2 * _QUICK + 1)

    def _long_draws(self, row: Row) -> Iterator[Step]:
        """Yield many draws in one step, since no view fits well until nearly all are made."""
        spots = [spot for spot in self.evidence.views[0].piles[0] if spot.best]
        new = [*takewhile(lambda spot: spot.best not in row.row, reversed(spots))][::-1]
        if not _MANY_DRAWS <= len(new) <= row.stock:
            return
        best = [str(spot.best) for spot in new]
        others = (
            [*best[:n], name, *best[n + 1 :]] for n, s in enumerate(new) for name in _likely(s)
        )
        for names in {*map(tuple, others)}:
            if len({*names, *row.contents.values()}) == len(names) + len(row.contents):
                moves = (move for name in names for move in (DrawNext(), TurnUp(0, name)))
                yield Step(tuple(moves), pace=_QUICK * len(names))

    def _unseen_removals(self, row: Row) -> Iterator[Remove]:
        """Yield the removals that take the "?" with them, if any tile would make them legal."""
        n = row.row.index(UNKNOWN)
        for first, last in ((n, n + 1), (n - 2, n + 1), (n - 1, n + 2)):
            named = (row.with_entry((0, n), tile_name(tile)) for tile in columns.unseen(row))
            if first >= 0 and last <= len(row.row):
                reasons = (self.game.why_not(p, Remove(p.row[first:last])) for p in named)
                yield from [Remove(row.row[first:last])] * any(not reason for reason in reasons)

    def _new_names(self, row: Row, at_left: bool = False) -> dict[str, float]:
        """Return the tiles that the picture suggests as the next to be drawn."""
        known, names = set(row.contents.values()), dict[str, float]()
        for number in {self.evidence.fit(row)[1], *range(_VIEWS_TRIED)}:
            for spot in self._next_spots(row, number, at_left):
                likely = (name for name in _likely(spot) if name not in known)
                names |= dict.fromkeys(islice(likely, _NAMES_TRIED), 0.0)
        return names

    def _next_spots(self, row: Row, number: int, at_left: bool) -> list[Spot]:
        """Return the spot after the row's known tiles, and the next too if that may be misread."""
        runs = (view.piles[0] for view in self.evidence.views[number : number + 1])
        spots = [spot for run in runs for spot in run if spot.best]
        if at_left or not spots:
            return spots[:1]
        first = max((n + 1 for n, spot in enumerate(spots) if spot.best in row.row), default=0)
        shown = self.evidence.shown(row, number).values()
        return spots[first : first + 1 + sum(spot in shown for spot in spots[first:])]

    def _strays(self, row: Row) -> list[str]:
        """Return the tiles outside the row's likeliest place that the position does not know."""
        view = self.evidence.views[self.evidence.fit(row)[1]]
        loose = (t for t in self.evidence.spread.tiles if t not in view.spots and t.is_clear)
        known = set(row.contents.values())
        return sorted({str(tile.best) for tile in loose if not tile.is_plain and tile.best} - known)

    def untold(self, position: Position) -> float:
        """Strays are only counted against the stock, so that a misread one invents no draw."""
        row = as_row(position)
        faces = sum(bool(tile.best) and not tile.is_plain for tile in self.evidence.spread.tiles)
        faces += BLANK in row.contents.values()
        too_many = faces - (len(ALL_TILES) - row.stock)
        return _STRAY * min(too_many, len(self._strays(row))) if too_many > 0 else 0.0

    def slips(self, position: Position, missing: tuple[str, ...]) -> Iterator[Step]:
        yield from super().slips(position, missing)
        row, reason = as_row(position), say("New tiles join the row at its right end.")
        for name in self._new_names(row, at_left=bool(row.stock)):
            if not row.stock:
                step = against_the_rules(DrawNext(), self.game.why_not(row, DrawNext()))
                yield replace(step, moves=(DrawNext(), TurnUp(0, name)))
            else:
                wrong_end = replace(row, row=(name, *row.row), stock=row.stock - 1)
                yield against_the_rules(
                    wrong_end, reason, RARE_SLIP if not self.record.moves else ILLEGAL
                )

    def cost_of_removing(self, position: Position, entries: tuple[str, ...]) -> float:
        """A last tile that has gone by itself has more likely been put back into the stock."""
        is_last = entries == as_row(position).row[-1:]
        return RARE_SLIP if is_last else super().cost_of_removing(position, entries)


class RowTracker(FlatTracker):
    invitation = say("Turn up three tiles side by side, with room for the row to grow.")
    steps, set_aside_whole = _RowSteps, max(_RowSteps.sizes)

    def sight(self, detections: Detections, record: Record, account: Hypothesis) -> Sight:
        """A tile that was drawn and removed alone between two photos shows only in the stock."""
        sight, evidence = super().sight(detections, record, account), account.view.evidence
        backs = sum(tile.is_back for tile in evidence.spread.others(account.view.view.spots))
        stock = as_row(account.end).stock
        if evidence.is_placed or not (
            account.moves and backs and 0 < stock - backs <= _MOST_UNSEEN
        ):
            return sight
        message = say("The stock was taken to have {count} tiles. Check that.", count=stock)
        return replace(sight, doubts=(Doubt(message),))

    def as_it_is(self, record: Record, reading: Reading) -> tuple[Reading, bool]:
        """What the record knows of the stock and of the removed tiles is kept."""
        reading, is_same = super().as_it_is(record, reading)
        if not (record.moves and is_same):
            return reading, is_same
        known, seen = as_row(record.position), as_row(reading.position)
        gone = dict.fromkeys((*known.removed, *known.row, *seen.removed))
        removed = tuple(entry for entry in gone if entry not in (*seen.row, UNKNOWN))
        stock = known.stock - (len(seen.row) + len(removed) - len(known.contents))
        position = replace(seen, stock=max(stock, 0), removed=removed)
        questions = tuple(question for question in reading.questions if question.code != "stock")
        return replace(reading, position=position, questions=questions), True
