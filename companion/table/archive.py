"""Saved games as one JSON file, and the rescue of the sound games from a damaged database."""

import hashlib
import json
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from companion.rules import CompanionError, say
from companion.table import stored
from companion.table.database import Database, surviving_rows
from companion.table.forms import Form, GameId, checked, refuse, whole
from companion.table.migration import add_moves
from companion.table.state import MAX_STEPS, SavedGame, Step
from companion.table.store import Store, dump, no_such_game, reading_rows, unsealed

FORMAT = "domino-companion-games"
VERSION = 2
MAX_GAMES = 100_000
_LAST_DATE = 32_000_000_000
"""Seconds since 1970, which is about the year 3000."""


_Version: Any = Annotated[int, whole(1, 10**6)]
_Games: Any = Annotated[list[Any], Field(max_length=MAX_GAMES)]


class _Exported(Form):
    id: GameId
    setup: Any
    steps: Annotated[list[Any], Field(min_length=1, max_length=MAX_STEPS)]
    cursor: Annotated[int, whole(0, MAX_STEPS)]
    started: Annotated[int, whole(0, _LAST_DATE)]
    updated: Annotated[float, Field(strict=True, ge=0, le=_LAST_DATE)] | None = None


class _Whole(NamedTuple):
    game: SavedGame
    steps: list[Step]
    updated: float


class _Rows(NamedTuple):
    """A sound game of the database, as the JSON of an export."""

    exported: str
    version: int

    def whole(self) -> _Whole:
        whole = _read_game(json.loads(self.exported))
        return whole._replace(game=_newer(whole.game, self.version))


class _Survivors:
    """Reads each game in a transaction of its own, so that damage to one costs no other."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.left_out: list[str] = []

    @cached_property
    def _heads(self) -> dict[str, dict[str, Any]]:
        with self._database.transaction(salvage=True) as db:
            return {str(row["id"]): dict(row) for row in surviving_rows(db, "games", "*")}

    @cached_property
    def _step_rows(self) -> dict[str, list[int]]:
        """The rows of each game's steps, found without the index, which may be what is damaged."""
        found = defaultdict(list)
        with self._database.transaction(salvage=True) as db:
            for row in surviving_rows(db, "steps", "game"):
                found[str(row["game"])].append(row["rowid"])
        return found

    def ids(self) -> list[str]:
        """A game whose own row is lost is still known by its steps, or by the index."""
        indexed: list[str] = []
        with suppress(CompanionError), self._database.transaction(salvage=True) as db:
            indexed.extend(str(row["id"]) for row in db.execute("SELECT id FROM games"))
        return list(dict.fromkeys([*self._heads, *indexed, *self._step_rows]))

    def read(self, ids: list[str]) -> Iterator[_Rows]:
        for game_id in ids:
            try:
                yield self._game(game_id)
            except CompanionError as error:
                if error.code == "damaged":
                    self.left_out.append(game_id)
                elif error.code != "not-found":
                    raise

    def _game(self, game_id: str) -> _Rows:
        try:
            with self._database.transaction(salvage=True) as db:
                head = db.execute("SELECT * FROM games WHERE id = ?", [game_id]).fetchone()
                steps = db.execute("SELECT * FROM steps WHERE game = ?", [game_id]).fetchall()
            if head or steps or self._database.is_damaged():
                return _from_rows(head, steps)
        except CompanionError as error:
            if error.code != "damaged":
                raise
        else:
            raise no_such_game()
        rows = self._step_rows.get(game_id, [])
        with self._database.transaction(salvage=True) as db:
            one = "SELECT * FROM steps WHERE rowid = ? AND game = ?"
            steps = [step for row in rows for step in db.execute(one, [row, game_id])]
        return _from_rows(self._heads.get(game_id), steps)


def _from_rows(head: Any, rows: list[sqlite3.Row]) -> _Rows:
    with reading_rows():
        texts = {row["number"]: row["step"] for row in rows}
        steps = [unsealed(texts[number]) for number in range(head["length"])]
        data = dict(head) | {"setup": json.loads(head["setup"]), "steps": [t for t, _ in steps]}
        read = checked(_Exported, data)
        setup = stored.read_setup(read.setup)
        if not all(is_checked for _, is_checked in steps) or read.cursor >= len(steps):
            whole = _read_game(data | {"steps": [*map(json.loads, read.steps)]}, version=1)
            read.steps = [dump(stored.write_step(step)) for step in whole.steps]
        kept: dict[str, object] = {"id": read.id, "started": read.started, "updated": read.updated}
        kept |= {"cursor": read.cursor, "setup": stored.write_setup(setup)}
        return _Rows(f'{dump(kept)[:-1]},"steps":[{",".join(read.steps)}]}}', int(head["version"]))


def export(database: Database, game_id: str | None = None) -> Iterator[str]:
    """One game or all, piece by piece, so that the file never lies in memory whole."""
    source = _Survivors(database)
    if not game_id:
        return _pieces(source.read(source.ids()), source.left_out)
    if games := list(source.read([game_id])):
        return _pieces(iter(games), [])
    raise database.damaged() if source.left_out else no_such_game()


def _pieces(games: Iterator[_Rows], left_out: list[str]) -> Iterator[str]:
    yield f'{{"format": "{FORMAT}", "version": {VERSION}, "games": ['
    for number, game in enumerate(games):
        yield (",\n" if number else "\n") + game.exported
    # The page reads this last line to tell the player.
    yield f'\n],\n"left_out": {json.dumps(left_out)}}}\n'


def set_aside(database: Database) -> dict[str, Any]:
    """Rename a damaged file, and put a new one with its sound games in its place."""
    with database.writing:
        if not database.is_damaged():
            message = say("The file is sound. Delete just the game that will not open.")
            raise CompanionError("not-damaged", message)
        source, ids = _Survivors(database), []
        try:
            ids = source.ids()
        except CompanionError as error:
            if error.code != "damaged":
                raise
        fresh = Database(database.path.with_name(f"rescued-{time.time_ns()}.sqlite3"))
        try:
            with fresh.transaction(write=True) as db:
                kept = sum(_add(Store(db), rows.whole()) for rows in source.read(ids))
            aside = database.replace_with(fresh.path)
        finally:
            fresh.path.unlink(missing_ok=True)
    return {"moved_to": str(aside), "kept": kept, "left_out": source.left_out}


def restore(
    database: Database, file: object, first: int = 1, *, check_only: bool = False
) -> dict[str, int]:
    """Add a file's games, which are numbered from `first`: all of them or none."""
    if not isinstance(file, dict) or file.get("format") != FORMAT:
        message = say("This file is not an export of saved games. Choose one made by “Export”.")
        raise CompanionError("bad-request", message)
    if (version := checked(_Version, file.get("version"), "version")) > VERSION:
        message = say("These games were saved by a newer Domino Companion. Please update it.")
        raise CompanionError("bad-request", message)
    games = []
    for number, game in enumerate(checked(_Games, file.get("games"), "games"), first):
        try:
            games.append(_read_game(game, version))
        except CompanionError as error:
            message = say(
                "Game {number} of the file is damaged, so nothing was imported. {reason}",
                number=number,
                reason=error.message,
            )
            raise CompanionError("bad-request", message) from error
    if check_only:
        return {"added": 0, "already_here": 0}
    with database.transaction(write=True) as db:
        added = sum(_add(Store(db), whole) for whole in games)
    return {"added": added, "already_here": len(games) - added}


def _add(store: Store, whole: _Whole) -> bool:
    """Save a game unless all of it is here. A game that only went on replaces its earlier self."""
    game, steps, updated = whole
    while (version := store.version(game.id)) is not None:
        with suppress(CompanionError):  # a damaged game is kept, like one that went another way
            own = store.game(game.id)
            own_steps = store.steps(own, 0, own.length - 1)
            is_later = updated > store.updated(game.id)
            if replace(own.setup, aided=()) == replace(game.setup, aided=()):
                goes_on = _begins(own_steps, steps)
                differs = (own_steps, own.cursor) != (steps, game.cursor)
                if goes_on and differs and (is_later or len(steps) > own.length):
                    aided = tuple(dict.fromkeys(own.setup.aided + game.setup.aided))
                    game = _newer(replace(game, setup=replace(own.setup, aided=aided)), version)
                    break
                if goes_on or _begins(steps, own_steps):
                    return False
        game = replace(game, id=hashlib.sha256(game.id.encode()).hexdigest()[:16])
    store.save(game, steps, 0, updated)
    return True


def _begins(start: list[Step], steps: list[Step]) -> bool:
    """Doubts and offers come and go within a step, so they do not count."""

    def played(step: Step) -> object:
        return step.state.round, [(seat.name, seat.position) for seat in step.state.seats]

    return [*map(played, start)] == [*map(played, steps[: len(start)])]


def _newer(game: SavedGame, version: int) -> SavedGame:
    """The same game, such that every page that shows `version` has to look again."""
    touched = (version + 1,) * (1 + len(game.state.seats))
    return replace(game, version=version + 1, touched=touched)


def _read_game(data: object, version: int = VERSION) -> _Whole:
    read = checked(_Exported, data, "games")
    if version == 1:
        add_moves(read.steps)
    setup = stored.read_setup(read.setup)
    steps = [stored.read_step(step, setup) for step in read.steps]
    if len({step.state.seats[0].position.layout for step in steps}) > 1:
        refuse("steps")
    if read.cursor >= len(steps):
        refuse("cursor")
    game = SavedGame(read.id, setup, steps[read.cursor], read.started, read.cursor, len(steps))
    return _Whole(game, steps, read.started if read.updated is None else read.updated)
