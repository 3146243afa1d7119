"""The games of one laptop. Every change is one transaction, saved before it is answered."""

import hashlib
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from companion.following.record import Record
from companion.following.verdict import Verdict
from companion.reading.results import Outline
from companion.rules import CompanionError, Place, Position, checked_rules, game_named, say
from companion.table import actions, numbered, outcome, pictures
from companion.table.database import Database
from companion.table.edit import GameEdit, refuse_move
from companion.table.forms import Form, Request, SeatNumber, checked, text, whole
from companion.table.players import seated
from companion.table.state import (
    MAX_ROUNDS,
    MAX_STEPS,
    News,
    Round,
    SavedGame,
    Seat,
    Setup,
    State,
    Step,
)
from companion.table.store import Store, no_such_game

Judge = Callable[[Record], Verdict]
"""Looks at one picture, given what is known of the game."""
_CONFLICT = say("Someone else changed this first. Look again, then try again.")
_MOST_JUDGINGS = 3
"""A photo is judged again if its seat changes meanwhile, but not for ever."""


class _Envelope(Form):
    """What any action may have, beside its own keys."""

    type: Annotated[str, text(20)]
    seat: SeatNumber = 0
    version: Annotated[int, whole(0, 2**53)] | None = None
    request: Request = ""


@dataclass(frozen=True)
class Shown:
    """A game after a photo, and where its table places lie there. None for a repeated request."""

    game: SavedGame
    outlines: Mapping[Place, Outline] | None = None
    drawn_outline: Outline | None = None


@dataclass(frozen=True)
class Evening:
    """Each seat's points in every round so far, or None where they did not play."""

    points: list[list[int | None]]
    next_id: str | None


class Table:
    """A `request` names a change, so that it counts once however often it is sent."""

    def __init__(self, folder: Path) -> None:
        self.database = Database(folder / "games.sqlite3")

    def start(
        self,
        game: str,
        setup: Setup | None = None,
        players: Sequence[str] = (),
        *,
        judge: Judge | None = None,
        request: str | None = None,
        position: Position | None = None,
    ) -> Shown:
        """A new game: from its beginning, from the position in a photo, or from `position`."""
        setup = setup or Setup()
        state = _opening(game, setup, players)
        if position:
            state = State((replace(state.seats[0], position=position),))
        edit = _begun(setup, state)
        verdict = _of_use(judge(pictures.record_of(edit))) if judge else None
        outlines = _shown(edit, verdict) if verdict else {}
        steps, game_id = edit.steps[-1:], _id_for(request or secrets.token_hex())
        with self.database.transaction(write=True) as db:
            store = Store(db)
            if store.version(game_id):
                return Shown(store.game(game_id))
            started = SavedGame(game_id, setup, steps[0], int(time.time()))
            store.save(started, steps, 0)
        return Shown(started, outlines, verdict.drawn_outline if verdict else None)

    def again(self, game_id: str) -> SavedGame:
        """The evening's next round. Whoever asks for it, and however often, it is the same game."""
        with self.database.transaction(write=True) as db:
            store, next_id = Store(db), _id_after(game_id)
            last = store.game(game_id)
            if store.version(next_id):
                return store.game(next_id)
            if outcome.status(last.setup, last.state) == "playing":
                refuse_move(say("This game is not over yet. Finish it, or end it from the menu."))
            earlier = (*last.setup.earlier, game_id) * (not last.setup.sample)
            setup = _after(
                last.setup, earlier[-MAX_ROUNDS:], last.setup.deal and numbered.any_deal()
            )
            opening = game_named(last.state.game).opening(setup.sets)
            seats = tuple(Seat(opening, s.name, first_name=s.first_name) for s in last.state.seats)
            [step] = _begun(setup, _first_round(setup, seats)).steps
            store.save(started := SavedGame(next_id, setup, step, int(time.time())), [step], 0)
            # A new version, so that every phone that shows the last round hears of this one.
            store.save(replace(last, version=last.version + 1), [], 0, store.updated(game_id))
        return started

    def evening(self, game: SavedGame) -> Evening:
        """An earlier round that has been deleted, or is damaged, counts for nothing."""
        with self.database.transaction() as db:
            store, games = Store(db), []
            for game_id in game.setup.earlier:
                with suppress(CompanionError):
                    games.append(store.game(game_id))
            next_id = _id_after(game.id) if store.version(_id_after(game.id)) else None
        rounds = [outcome.points(each.setup, each.state) for each in (*games, game)]
        return Evening([[each.get(s.key) for each in rounds] for s in game.state.seats], next_id)

    def game(self, game_id: str) -> SavedGame:
        with self.database.transaction() as db:
            return Store(db).game(game_id)

    def version(self, game_id: str) -> int:
        """A cheap way to tell whether a game has changed."""
        with self.database.transaction() as db:
            if (version := Store(db).version(game_id)) is None:
                raise no_such_game()
        return version

    def steps(self, game: SavedGame) -> list[Step]:
        """From the beginning to the current one."""
        with self.database.transaction() as db:
            return Store(db).steps(game, 0, game.cursor)

    def delete(self, game_id: str) -> None:
        with self.database.transaction(write=True) as db:
            Store(db).delete(game_id)

    def act(self, game_id: str, action: Mapping[str, object]) -> SavedGame:
        """Do what a phone asks. With a `version`, only if what it depends on is as it was then."""
        asked = checked(_Envelope, action)
        kind, index, known = asked.type, asked.seat, asked.version

        def change(store: Store, game: SavedGame) -> SavedGame:
            if known is not None and not _last_touched(game, kind, index) <= known <= game.version:
                raise CompanionError("conflict", _CONFLICT)
            if game.setup.deal and kind in ("undo", "take-back"):
                # The deal has shown what comes next, and will bring the same again.
                movers = {seat for seat, _ in game.step.moves} if kind == "undo" else {index}
                game = _aided(game, movers)
            if kind in ("undo", "redo"):
                return _go_to(store, game, game.cursor + (1 if kind == "redo" else -1))
            edit = _edit(store, game, index)
            actions.perform(edit, action)
            return _commit(store, game, edit)

        return self._change(game_id, asked.request, change)

    def note_hint(self, game: SavedGame, seat: int) -> None:
        """Mark a player as aided. A full disk does not keep the hint from them."""
        if game.setup.is_aided(game.state.seats[seat]):
            return
        with suppress(CompanionError), self.database.transaction(write=True) as db:
            game = (store := Store(db)).game(game.id)
            if not outcome.is_played_out(game.setup, game.state):
                store.save(_aided(game, {seat}), [], 0)

    def record(self, game: SavedGame, seat: int) -> Record:
        """What a picture of a seat is judged against."""
        with self.database.transaction() as db:
            return pictures.record_of(_edit(Store(db), game, seat))

    def show(self, game_id: str, judge: Judge, seat: int = 0, request: str = "") -> Shown:
        """Take a photo into a game. One of the next board or deal starts a new game instead."""
        for _ in range(_MOST_JUDGINGS):
            game = self.game(game_id)
            record = self.record(game, seat)
            verdict = _of_use(judge(record))
            if verdict.is_next_game:
                return self._start_next(game, verdict, request)
            if shown := self.take(game_id, seat, record, verdict, request):
                return shown
        raise CompanionError("conflict", _CONFLICT)

    def _start_next(self, game: SavedGame, verdict: Verdict, request: str) -> Shown:
        if game.setup.mode != "solo":
            refuse_move(say("This game is over, and that is another square. Tap “Play again”."))
        assert verdict.offer
        first = replace(verdict, moves=verdict.offer.moves, matches=True, is_next_game=False)
        setup = _after(game.setup, (), None)
        return self.start(game.state.game, setup, judge=lambda _: first, request=request)

    def take(
        self, game_id: str, seat: int, record: Record, verdict: Verdict, request: str | None = None
    ) -> Shown | None:
        """Act on a verdict, unless the record has changed since. A camera gives no `request`."""
        with self.database.transaction(write=True) as db:
            store = Store(db)
            edit = _edit(store, game := store.game(game_id), seat)
            if pictures.record_of(edit) != record:
                return None
            if request and store.is_repeat(game_id, request):
                return Shown(game)
            outlines = _shown(edit, verdict, is_photo=request is not None)
            if request is None and edit.steps == [game.step] and edit.news in (News(), game.news):
                return Shown(game, outlines)
            return Shown(_commit(store, game, edit), outlines, verdict.drawn_outline)

    def _change(
        self, game_id: str, request: str, change: Callable[[Store, SavedGame], SavedGame]
    ) -> SavedGame:
        with self.database.transaction(write=True) as db:
            store = Store(db)
            game = store.game(game_id)
            return game if request and store.is_repeat(game_id, request) else change(store, game)


def _id_for(request: str) -> str:
    return hashlib.sha256(request.encode()).hexdigest()[:16]


def _id_after(game_id: str) -> str:
    return _id_for(f"\0after {game_id}")  # no request's name can hold a NUL


def _after(setup: Setup, earlier: tuple[str, ...], deal: int | None) -> Setup:
    return Setup(setup.mode, setup.rules, setup.sets, earlier=earlier, deal=deal)


def _aided(game: SavedGame, seats: set[int]) -> SavedGame:
    keys = (seat.key for k, seat in enumerate(game.state.seats) if k in seats)
    aided = tuple(dict.fromkeys((*game.setup.aided, *keys)))[-100:]
    return replace(game, setup=replace(game.setup, aided=aided))


def _begun(setup: Setup, state: State) -> GameEdit:
    numbered.settle(edit := GameEdit(setup, [Step(say("The game began."), state)]))
    return edit


def _opening(game: str, setup: Setup, names: Sequence[str]) -> State:
    checked_rules(setup.rules, game)
    opening = game_named(game).opening(setup.sets)
    if setup.mode not in game_named(game).modes:
        raise CompanionError("bad-request", say("A solitaire is played alone."))
    if setup.mode == "solo":
        return State((Seat(opening, names[0] if len(names) == 1 else ""),))
    if setup.mode == "results" and setup.deal:
        raise CompanionError("bad-request", say("Finished squares need no deal."))
    if len(names) < (1 if setup.mode == "results" else 2):
        raise CompanionError("bad-request", say("Name at least two players."))
    seats: tuple[Seat, ...] = ()
    for name in names:
        seats = seated(Seat(opening, name), seats, setup)
    return _first_round(setup, seats)


def _first_round(setup: Setup, seats: tuple[Seat, ...]) -> State:
    return State(seats, Round(order=tuple(range(len(seats))) if setup.mode == "draft" else ()))


def _edit(store: Store, game: SavedGame, seat: int) -> GameEdit:
    if not 0 <= seat < len(game.state.seats):
        raise CompanionError("bad-request", say("There is no such player."))
    return GameEdit(game.setup, [game.step], seat, store.moves(game))


def _of_use(verdict: Verdict) -> Verdict:
    if verdict.refusal:
        raise verdict.refusal
    return verdict


def _shown(edit: GameEdit, verdict: Verdict, is_photo: bool = True) -> dict[Place, Outline]:
    seat = pictures.take(edit, verdict, is_photo)
    return {seat.on_table(place): outline for place, outline in verdict.outlines.items()}


def _last_touched(game: SavedGame, kind: str, index: int) -> int:
    if kind in ("undo", "redo"):
        return max(game.touched, default=0)
    scope = 0 if kind in actions.SHARED else index + 1
    return game.touched[scope] if scope < len(game.touched) else 0


def _advanced(game: SavedGame, step: Step, cursor: int, length: int, news: News) -> SavedGame:
    def parts(state: State) -> list[object]:
        seats = [(s.key, s.position, s.origin, s.offer, s.questions) for s in state.seats]
        return [(state.round, state.ended, len(seats)), *seats]

    version, before = game.version + 1, parts(game.state)
    was = dict(enumerate(game.touched))
    touched = tuple(
        was.get(scope, 0) if before[scope : scope + 1] == [part] else version
        for scope, part in enumerate(parts(step.state))
    )
    return SavedGame(
        game.id, game.setup, step, game.started, cursor, length, version, touched, news
    )


def _commit(store: Store, game: SavedGame, edit: GameEdit) -> SavedGame:
    numbered.settle(edit)
    cursor = game.cursor + len(edit.steps) - 1
    if cursor >= MAX_STEPS:
        refuse_move(say("This game has reached {limit} steps. Start a new one.", limit=MAX_STEPS))
    positions = [[seat.position for seat in each.seats] for each in (game.state, edit.state)]
    can_redo = cursor == game.cursor and positions[0] == positions[1]
    changed = _advanced(
        game, edit.steps[-1], cursor, game.length if can_redo else cursor + 1, edit.news
    )
    store.save(changed, edit.steps, game.cursor)
    return changed


def _go_to(store: Store, game: SavedGame, cursor: int) -> SavedGame:
    if not 0 <= cursor < game.length:
        refuse_move(
            say("There is nothing to undo.") if cursor < 0 else say("There is nothing to redo.")
        )
    [step] = store.steps(game, cursor, cursor)
    if cursor < game.cursor:
        line = say("Undone: {event}", event=game.step.event)
    else:
        line = say("Redone: {event}", event=step.event)
    seats = list(step.state.seats)
    before = {seat.key: seat for seat in game.state.seats}
    for k, now in enumerate(seats):
        was = before.get(now.key, now)
        # Until the tile is put back, a picture of the table must not record its move again.
        is_lifted = cursor < game.cursor and now.moves < was.moves
        table = was.undone or (was.position if is_lifted else None)
        is_as_the_table = table is not None and table.contents == now.position.contents
        seats[k] = replace(now, undone=None if is_as_the_table else table)
    step = replace(step, state=replace(step.state, seats=tuple(seats)))
    changed = _advanced(game, step, cursor, game.length, News((line,)))
    store.save(changed, [step], cursor)
    return changed
