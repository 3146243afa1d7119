"""The games of one laptop. Every change is one transaction, saved before it is answered."""

import hashlib
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from companion.reading.results import Outline, Place, Question, Reading
from companion.rules import (
    Columns,
    CompanionError,
    Position,
    checked_rules,
    domingo,
    say,
    solitaire,
)
from companion.table import actions, camera, column_photos, rounds, square_photos
from companion.table.database import Database
from companion.table.fields import Field
from companion.table.play import Play, refuse_move
from companion.table.state import (
    MAX_PLAYERS,
    MAX_STEPS,
    Game,
    News,
    Round,
    Seat,
    Setup,
    State,
    Step,
)
from companion.table.store import Store, no_such_game


@dataclass(frozen=True)
class Shown:
    """A game after a photo, and where its table places lie there. None for a repeated request."""

    game: Game
    outlines: Mapping[Place, Outline] | None = None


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
        reading: Reading | None = None,
        request: str | None = None,
    ) -> Shown:
        """A new game: from its beginning, or from the position in a photo."""
        setup = setup or Setup()
        play = Play(setup, [Step(say("The game began."), _opening(game, setup, players))])
        outlines = _compare(play, reading) if reading else {}
        steps = play.steps[-1:]
        game_id = hashlib.sha256((request or secrets.token_hex()).encode()).hexdigest()[:16]
        with self.database.transaction(write=True) as db:
            store = Store(db)
            if store.version(game_id):
                return Shown(store.game(game_id))
            started = Game(game_id, setup, steps[0], int(time.time()))
            store.save(started, steps, 0)
        return Shown(started, outlines)

    def game(self, game_id: str) -> Game:
        with self.database.transaction() as db:
            return Store(db).game(game_id)

    def version(self, game_id: str) -> int:
        """A cheap way to tell whether a game has changed."""
        with self.database.transaction() as db:
            if (version := Store(db).version(game_id)) is None:
                raise no_such_game()
        return version

    def steps(self, game: Game) -> list[Step]:
        """From the beginning to the current one."""
        with self.database.transaction() as db:
            return Store(db).steps(game, 0, game.cursor)

    def delete(self, game_id: str) -> None:
        with self.database.transaction(write=True) as db:
            Store(db).delete(game_id)

    def act(self, game_id: str, action: Mapping[str, object]) -> Game:
        """Do what a phone asks. With a `version`, only if what it depends on is as it was then."""
        asked = Field(action)
        kind = asked["type"].text(20)
        index = asked["seat"].otherwise(0).whole(0, MAX_PLAYERS - 1)
        known = asked["version"].whole(0, 2**53) if asked["version"] else None

        def change(store: Store, game: Game) -> Game:
            if known is not None and not _last_touched(game, kind, index) <= known <= game.version:
                message = say("Someone else changed this first. Look again, then try again.")
                raise CompanionError("conflict", message)
            if kind in ("undo", "redo"):
                return _go_to(store, game, game.cursor + (1 if kind == "redo" else -1))
            play = _play(game, index)
            actions.perform(play, asked)
            return _commit(store, game, play)

        return self._change(game_id, asked["request"].otherwise("").text(100), change)

    def show(self, game_id: str, reading: Reading, seat: int = 0, request: str = "") -> Shown:
        """Compare a photo's reading with the game so far."""
        outlines = None

        def change(store: Store, game: Game) -> Game:
            nonlocal outlines
            play = _play(game, seat)
            outlines = _compare(play, reading)
            rounds.close_line(play)
            return _commit(store, game, play)

        game = self._change(game_id, request, change)
        return Shown(game, outlines)

    def follow(
        self,
        game_id: str,
        positions: Sequence[Position],
        seat: int = 0,
        news: News | None = None,
        questions: Sequence[Question] | None = None,
    ) -> Game:
        """Record what a camera has followed: a position after each move, or with a drawn tile.

        One equal to the position before it adds no step, so with none this only spreads `news`.
        `questions`, if given, take the place of the seat's own.
        """

        def change(store: Store, game: Game) -> Game:
            play = _play(game, seat)
            for position in positions:
                camera.record(play, position)
            if questions is not None:
                play.seat = replace(play.seat, questions=tuple(questions))
            if news:
                play.lines, play.tone = list(news.lines), news.tone
            return _commit(store, game, play)

        return self._change(game_id, "", change)

    def take_back(self, game_id: str, position: Position, seat: int = 0) -> Game:
        """A camera saw a move taken back. Alone, that is an undo; among others, a new step."""

        def change(store: Store, game: Game) -> Game:
            play = _play(game, seat)
            wanted = camera.seated(play.seat, position).position
            first = max(game.cursor - 4, 0)
            earlier = store.steps(game, first, game.cursor - 1) if game.setup.mode == "solo" else []
            for number, step in reversed(list(enumerate(earlier, first))):
                if step.state.seats[0].position == wanted:
                    return _go_to(store, game, number)
            camera.record(play, position, say("A move was taken back."))
            return _commit(store, game, play)

        return self._change(game_id, "", change)

    def _change(self, game_id: str, request: str, change: Callable[[Store, Game], Game]) -> Game:
        with self.database.transaction(write=True) as db:
            store = Store(db)
            game = store.game(game_id)
            return game if request and store.is_repeat(game_id, request) else change(store, game)


def _opening(game: str, setup: Setup, players: Sequence[str]) -> State:
    checked_rules(setup.rules, game)
    rounds.check_players(players)
    if setup.mode == "solo":
        first = domingo.new_square(0, setup.sets) if game == "domingo" else solitaire.opening(game)
        return State((Seat(first),))
    if game != "domingo":
        raise CompanionError("bad-request", say("A solitaire is played alone."))
    if len(players) < (1 if setup.mode == "results" else 2):
        raise CompanionError("bad-request", say("Name at least two players."))
    if setup.mode == "draft" and 2 * setup.sets < len(players):
        raise CompanionError("bad-request", say("At most two players can share a set."))
    order = tuple(range(len(players))) if setup.mode == "draft" else ()
    seats = tuple(Seat(domingo.new_square(0, setup.sets), name) for name in players)
    return State(seats, Round(order=order))


def _play(game: Game, seat: int) -> Play:
    if not 0 <= seat < len(game.state.seats):
        raise CompanionError("bad-request", say("There is no such player."))
    return Play(game.setup, [game.step], seat)


def _compare(play: Play, reading: Reading) -> dict[Place, Outline]:
    if type(reading.position) is not type(play.seat.position):
        refuse_move(say("This is a position of another game."))
    if isinstance(reading.position, Columns):
        places = column_photos.compare(play, reading)
        return {places[at]: outline for at, outline in reading.outlines.items() if at in places}
    view = square_photos.compare(play, reading)
    return {view(at): outline for at, outline in reading.outlines.items()}


def _last_touched(game: Game, kind: str, index: int) -> int:
    if kind in ("undo", "redo"):
        return max(game.touched, default=0)
    scope = 0 if kind in actions.SHARED else index + 1
    return game.touched[scope] if scope < len(game.touched) else 0


def _advanced(game: Game, step: Step, cursor: int, length: int, news: News) -> Game:
    def parts(state: State) -> list[object]:
        seats = [(seat.position, seat.origin, seat.offer, seat.questions) for seat in state.seats]
        return [(state.round, state.ended, len(seats)), *seats]

    version, before = game.version + 1, parts(game.state)
    was = dict(enumerate(game.touched))
    touched = tuple(
        was.get(scope, 0) if before[scope : scope + 1] == [part] else version
        for scope, part in enumerate(parts(step.state))
    )
    return Game(game.id, game.setup, step, game.started, cursor, length, version, touched, news)


def _commit(store: Store, game: Game, play: Play) -> Game:
    cursor = game.cursor + len(play.steps) - 1
    if cursor >= MAX_STEPS:
        refuse_move(say("This game has reached {limit} steps. Start a new one.", limit=MAX_STEPS))
    positions = [[seat.position for seat in each.seats] for each in (game.state, play.state)]
    can_redo = cursor == game.cursor and positions[0] == positions[1]
    changed = _advanced(
        game, play.steps[-1], cursor, game.length if can_redo else cursor + 1, play.news
    )
    store.save(changed, play.steps, game.cursor)
    return changed


def _go_to(store: Store, game: Game, cursor: int) -> Game:
    if not 0 <= cursor < game.length:
        refuse_move(
            say("There is nothing to undo.") if cursor < 0 else say("There is nothing to redo.")
        )
    [step] = store.steps(game, cursor, cursor)
    if cursor < game.cursor:
        line = say("Undone: {event}", event=game.step.event)
    else:
        line = say("Redone: {event}", event=step.event)
    changed = _advanced(game, step, cursor, game.length, News((line,)))
    store.save(changed, [], cursor)
    return changed
