"""The one way from a picture to a verdict. A photo is a view for which nothing is remembered."""

from dataclasses import replace
from statistics import fmean

from companion.following import explain
from companion.following.hands import overlook_table, shades
from companion.following.hypothesis import CAMERA, Hypothesis, Pace
from companion.following.record import Record
from companion.following.trackers import SECOND_LOOKS, TRACKERS
from companion.following.verdict import Verdict
from companion.reading import refusals, retake
from companion.reading.known_sets import KnownSet
from companion.reading.photos import read_detected
from companion.reading.results import Reading
from companion.rules import AnyGame, CompanionError, Mend, Position, say
from companion.rules.positions import COLUMNS
from companion.vision.affine import Array
from companion.vision.detections import Detections
from companion.vision.photo import Photo

MOST_LOOKS = 2
"""Looks at one still table before a close call is asked about. The second is a closer one."""
_FOLLOWED = say("The game is being followed.")
_NOT_PROPOSED = 9.0
"""How far behind the best an account is taken to be, in a look that did not propose it."""


def _may_hide_a_stack(reading: Reading) -> bool:
    """Whether stacks seem to be joined late only because one of them may not have been found."""
    filled = {column for column, _ in reading.position.contents}
    is_stacked = any(question.code == "stacks" for question in reading.questions)
    return is_stacked and len(filled) < COLUMNS and not reading.sure


class Follower:
    """A fixed camera on one game. `side` is where the player sits in its picture, if known."""

    def __init__(
        self,
        game: AnyGame,
        side: str | None = None,
        known_set: KnownSet | None = None,
        pace: Pace = CAMERA,
    ) -> None:
        self._layout, self._side, self._pace = game.layouts[0], side, pace
        self._tracker = TRACKERS[self._layout](side)
        self._adapter = known_set.adapter if known_set else None
        self._picture_size: tuple[int, int] | None = None
        self._shades: Array | None = None
        self._looks: list[dict[Position, float]] = []
        self._is_lost = True

    def disturb(self) -> None:
        """The picture has moved, so that the looks so far say nothing of the next."""
        self._looks.clear()

    def settle(self, photo: Photo, record: Record) -> Verdict:
        """Look at one picture for as long as the verdict may change."""
        self.disturb()
        while not (verdict := self.look(photo, record)).settled:
            pass
        return verdict

    def look(self, photo: Photo, record: Record) -> Verdict:
        """Judge a still view. Unless the verdict is `settled`, the next frame may change it."""
        if photo.size != self._picture_size:
            self._picture_size, self._is_lost = photo.size, True
        self._looks.append({})
        is_last = len(self._looks) >= MOST_LOOKS
        detections = self._detections(photo)
        overlook_table(detections, self._shades)
        try:
            retake.refuse_if_black(detections)
            if record.is_blank:
                verdict = self._start(photo, detections, record, is_last)
            else:
                verdict = self._go_on(photo, detections, record, is_last)
        except CompanionError as error:
            verdict = self._refused(error, record, is_last)
        if verdict.matches:
            self._shades = shades(detections)
        if verdict.settled:
            self.disturb()
            self._is_lost = not verdict.outlines and verdict.kind != "hand"
        return replace(verdict, needs_side=not (self._side or self._tracker.shows_side(record)))

    @property
    def _is_camera(self) -> bool:
        return self._pace is CAMERA

    def _detections(self, photo: Photo) -> Detections:
        thorough = len(self._looks) > 1 or self._tracker.is_crowded
        if not self._is_lost and len(self._tracker.patches):
            return Detections(photo, self._tracker.search_region, self._adapter, thorough)
        if second_look := SECOND_LOOKS.get(self._layout):
            return second_look(Detections(photo, adapter=self._adapter))
        return Detections(photo, None, self._adapter, thorough)

    def _refused(self, error: CompanionError, record: Record, is_last: bool) -> Verdict:
        if error.code == refusals.HAND:
            return Verdict("hand", say("Waiting for the hand to leave the table."), refusal=error)
        if not record.is_blank:
            return Verdict("unclear", error.message, refusal=error, settled=is_last)
        is_empty = error.code == "nothing-found"
        message = self._tracker.invitation if is_empty else error.message
        return Verdict("waiting", message, refusal=error, settled=is_last)

    def _read_afresh(self, photo: Photo, detections: Detections, record: Record) -> Reading:
        game = record.position.game
        return read_detected(photo, detections, game, record.rules, record.sets, self._side)

    def _start(
        self, photo: Photo, detections: Detections, record: Record, is_last: bool
    ) -> Verdict:
        try:
            reading = self._read_afresh(photo, detections, record)
        except CompanionError as error:
            is_faint = self._is_camera and is_last and error.code == "nothing-found"
            if is_faint and (started := self._as_opening(detections, record)):
                return started
            raise
        if self._is_camera and detections.found.shows_hand and not reading.sure:
            self._refuse_a_hand(detections, detections.halves.patches)
        is_sound = explain.is_sound(reading) and not (
            self._is_camera and _may_hide_a_stack(reading)
        )
        is_stock = self._is_camera and not self._tracker.can_start(reading)
        if (is_stock or not is_sound) and (started := self._as_opening(detections, record)):
            return started
        if self._is_camera:
            if not is_sound:
                raise refusals.unclear()
            if is_stock:
                raise retake.nothing_found(detections)
            if not is_last and any(doubt.at for doubt in reading.doubts):
                return Verdict("waiting", say("Looking at the table…"), settled=False)
            # Advice on taking a photo is of no use to a camera that stays where it is.
            reading = replace(reading, doubts=tuple(d for d in reading.doubts if d.at))
        return self._anchored(self.begin_with(reading, record), detections, record)

    def _as_opening(self, detections: Detections, record: Record) -> Verdict | None:
        """How a game opens is known, which makes up for a faint die or for uncounted far backs."""
        dealt = [h for h in self._tracker.propose(detections, record, self._pace) if h.explains]
        if not dealt or explain.plays(dealt[0]) or dealt[0].objection:
            return None
        verdict = self._verdict_on(dealt, detections, record)
        return replace(verdict, kind="started", message=_FOLLOWED) if verdict.matches else None

    def begin_with(self, reading: Reading, record: Record) -> Verdict:
        """The verdict that starts a game from a position that was read by itself."""
        reading = self._tracker.as_it_is(record, reading)[0]
        return explain.begin(reading, "started", _FOLLOWED)

    def _anchored(self, verdict: Verdict, detections: Detections, record: Record) -> Verdict:
        """Remember where the pieces of a position that was read afresh lie."""
        if self._is_camera and verdict.matches and isinstance(read := verdict.moves[0], Mend):
            now = Record(read.position, record.rules, record.sets, doubts=verdict.doubts)
            accounts = self._tracker.propose(detections, now, self._pace)
            if same := [each for each in accounts if each.end.contents == now.position.contents]:
                self._tracker.remember(detections, now, same[0])
        return verdict

    def _refuse_a_hand(self, detections: Detections, patches: Array) -> None:
        if refusals.hand_covers(detections, patches):
            raise refusals.hand()

    def _go_on(
        self, photo: Photo, detections: Detections, record: Record, is_last: bool
    ) -> Verdict:
        self._refuse_a_hand(detections, self._tracker.patches)
        ranked = self._pooled(self._tracker.propose(detections, record, self._pace))
        if not (ranked and ranked[0].explains):
            return self._unexplained(photo, detections, record, is_last)
        best, is_clear = ranked[0], explain.lead(ranked) >= explain.CLEAR
        # A hand elsewhere may be holding a tile, or hiding where one has gone.
        is_beyond_doubt = is_clear and best.is_plain and not best.objection
        if best.moves and detections.found.shows_hand and not is_beyond_doubt:
            raise refusals.hand()
        if not is_last and (best.objection or not (is_clear if best.moves else best.is_plain)):
            return Verdict("unclear", say("Looking at the table…"), settled=False)
        verdict = self._verdict_on(ranked, detections, record)
        could_be_better = not record.moves and (record.game.problems(record.position, record.rules))
        if could_be_better and not self._is_camera and verdict.kind != "unchanged":
            retaken = self._unexplained(photo, detections, record, is_last=True)
            return retaken if retaken.matches else verdict
        return verdict

    def _pooled(self, accounts: list[Hypothesis]) -> list[Hypothesis]:
        """The accounts by their mean cost over the looks at this still table, the best first."""
        least = min((each.cost for each in accounts), default=0)
        self._looks[-1] = {each.end: each.cost - least for each in accounts}
        looks = [look for look in self._looks if look]
        costs = (fmean(look.get(each.end, _NOT_PROPOSED) for look in looks) for each in accounts)
        pooled = (replace(each, cost=cost) for each, cost in zip(accounts, costs, strict=True))
        return sorted(pooled, key=lambda each: each.cost)

    def _verdict_on(
        self, ranked: list[Hypothesis], detections: Detections, record: Record
    ) -> Verdict:
        sight = self._tracker.sight(detections, record, ranked[0])
        if sight.is_cut_off and not self._is_camera:
            raise refusals.cut_off()
        verdict = explain.decide(record, ranked, self._tracker)
        if not verdict.matches:
            return replace(verdict, outlines=sight.outlines if verdict.offer else {})
        self._tracker.remember(detections, record, ranked[0])
        if sight.draws and not verdict.moves:
            message = record.game.describe(ranked[0].end, sight.draws[0])
            verdict = replace(verdict, kind="drawn", message=message)
        return replace(
            verdict,
            moves=verdict.moves + sight.draws,
            doubts=verdict.doubts + sight.doubts,
            confirmed=sight.confirmed,
            outlines=sight.outlines,
            drawn_outline=sight.drawn_outline,
        )

    def _unexplained(
        self, photo: Photo, detections: Detections, record: Record, is_last: bool
    ) -> Verdict:
        """No play explains the view: it is of no use, or else of a table that has to be offered."""
        if detections.found.shows_hand:
            raise refusals.hand()
        if not is_last:
            raise refusals.unclear()
        fresh = self._read_afresh(photo, detections, record)
        reading, is_same_game = self._tracker.as_it_is(record, fresh)
        if not explain.is_sound(reading) or len(reading.position.contents) < 2:
            raise refusals.cut_off() if retake.cut_off() in fresh.retake else refusals.unclear()
        if retake.cut_off() in fresh.retake and not self._is_camera:
            raise refusals.cut_off()
        verdict = explain.decide_afresh(record, reading, is_same_game)
        return self._anchored(verdict, detections, record)
