"""The games of one laptop. Every change is one transaction, saved before it is answered."""

import hashlib
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from companion.following.record import Record
from companion.following.verdict import Verdict
from companion.reading.results import Outline
from companion.rules import CompanionError, Place, checked_rules, game_named, say
from companion.table import actions, pictures, rounds
from companion.table.database import Database
from companion.table.edit import GameEdit, refuse_move
from companion.table.forms import Form, Request, SeatNumber, checked, text, whole
from companion.table.state import (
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
    ) -> Shown:
        """A new game: from its beginning, or from the position in a photo."""
        setup = setup or Setup()
        edit = GameEdit(setup, [Step(say("The game began."), _opening(game, setup, players))])
        verdict = _of_use(judge(pictures.record_of(edit))) if judge else None
        outlines = _shown(edit, verdict) if verdict else {}
        steps = edit.steps[-1:]
        game_id = hashlib.sha256((request or secrets.token_hex()).encode()).hexdigest()[:16]
        with self.database.transaction(write=True) as db:
            store = Store(db)
            if store.version(game_id):
                return Shown(store.game(game_id))
            started = SavedGame(game_id, setup, steps[0], int(time.time()))
            store.save(started, steps, 0)
        return Shown(started, outlines, verdict.drawn_outline if verdict else None)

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
            if kind in ("undo", "redo"):
                return _go_to(store, game, game.cursor + (1 if kind == "redo" else -1))
            edit = _edit(store, game, index)
            actions.perform(edit, action)
            return _commit(store, game, edit)

        return self._change(game_id, asked.request, change)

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
            refuse_move(
                say("This game is over, and that is another square. Start a new game for it.")
            )
        assert verdict.offer
        first = replace(verdict, moves=verdict.offer.moves, matches=True, is_next_game=False)
        setup = replace(game.setup, sample=False)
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


def _opening(game: str, setup: Setup, players: Sequence[str]) -> State:
    checked_rules(setup.rules, game)
    rounds.check_players(players)
    opening = game_named(game).opening(setup.sets)
    if setup.mode not in game_named(game).modes:
        raise CompanionError("bad-request", say("A solitaire is played alone."))
    if setup.mode == "solo":
        return State((Seat(opening),))
    if len(players) < (1 if setup.mode == "results" else 2):
        raise CompanionError("bad-request", say("Name at least two players."))
    if setup.mode == "draft" and 2 * setup.sets < len(players):
        raise CompanionError("bad-request", say("At most two players can share a set."))
    order = tuple(range(len(players))) if setup.mode == "draft" else ()
    seats = tuple(Seat(opening, name) for name in players)
    return State(seats, Round(order=order))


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
        seats = [(seat.position, seat.origin, seat.offer, seat.questions) for seat in state.seats]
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
    for k, (now, was) in enumerate(zip(seats, game.state.seats, strict=False)):
        # Until the tile is put back, a picture of the table must not record its move again.
        is_lifted = cursor < game.cursor and now.moves < was.moves
        table = was.undone or (was.position if is_lifted else None)
        is_as_the_table = table is not None and table.contents == now.position.contents
        seats[k] = replace(now, undone=None if is_as_the_table else table)
    step = replace(step, state=replace(step.state, seats=tuple(seats)))
    changed = _advanced(game, step, cursor, game.length, News((line,)))
    store.save(changed, [step], cursor)
    return changed
