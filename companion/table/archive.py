"""Saved games as one JSON file, to keep or to take to another laptop."""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from companion.rules import CompanionError, say
from companion.table import stored
from companion.table.database import Database
from companion.table.fields import Field
from companion.table.state import MAX_STEPS, Game, Step
from companion.table.store import Store

FORMAT = "domino-companion-games"
VERSION = 1
MAX_GAMES = 100_000
_LAST_DATE = 32_000_000_000


def export(database: Database, game_id: str | None = None) -> Iterator[str]:
    """One game or all, piece by piece, so that the file never lies in memory whole."""
    with database.transaction() as db:
        if game_id:
            Store(db).game(game_id)
        ids = [game_id] if game_id else [row[0] for row in db.execute("SELECT id FROM games")]
    return _pieces(database, ids)


def _pieces(database: Database, ids: list[str]) -> Iterator[str]:
    yield f'{{"format": "{FORMAT}", "version": {VERSION}, "games": ['
    separator = "\n"
    for first in range(0, len(ids), 50):
        batch = ids[first : first + 50]
        with database.transaction() as db:
            rows = db.execute(
                "SELECT id, setup, started, updated, cursor, (SELECT group_concat(step) FROM"
                " (SELECT step FROM steps WHERE game = id ORDER BY number)) AS steps"
                f" FROM games WHERE id IN ({', '.join('?' * len(batch))})",
                batch,
            ).fetchall()
        for row in filter(_is_whole, rows):
            head = json.dumps({key: row[key] for key in ("id", "started", "updated", "cursor")})
            yield f'{separator}{head[:-1]}, "setup": {row["setup"]}, "steps": [{row["steps"]}]}}'
            separator = ",\n"
    yield "\n]}\n"


def _is_whole(row: sqlite3.Row) -> bool:
    """A damaged game is left out, so that the others can still be imported."""
    try:
        return bool(json.loads(f"[{row['setup']}, {row['steps']}]"))
    except ValueError:
        return False


def restore(database: Database, file: Field) -> dict[str, int]:
    """Add a file's games: all of them or none. No saved game is overwritten."""
    if not isinstance(file.value, dict) or file["format"].value != FORMAT:
        message = say("This file is not an export of saved games. Choose one made by “Export”.")
        raise CompanionError("bad-request", message)
    if file["version"].whole(1, 10**6) > VERSION:
        message = say("These games were saved by a newer Domino Companion. Please update it.")
        raise CompanionError("bad-request", message)
    games = [_read_game(field, n) for n, field in enumerate(file["games"].items(MAX_GAMES), 1)]
    added = 0
    with database.transaction(write=True) as db:
        store = Store(db)
        for game, steps, updated in games:
            if store.version(game.id):
                own = store.game(game.id)
                if store.steps(own, 0, own.length - 1)[: len(steps)] == steps:
                    continue
                # The two have gone different ways, so both are kept.
                content: list[Any] = [game.id, *map(stored.write_step, steps)]
                game = replace(
                    game, id=hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]
                )
            if not store.version(game.id):
                store.save(game, steps, 0, updated)
                added += 1
    return {"added": added, "already_here": len(games) - added}


def _read_game(field: Field, number: int) -> tuple[Game, list[Step], float]:
    try:
        game_id = field["id"].text(32)
        if not re.fullmatch("[0-9a-z]+", game_id):
            field["id"].refuse()
        setup = stored.read_setup(field["setup"])
        steps = [stored.read_step(step, setup) for step in field["steps"].items(MAX_STEPS, 1)]
        if len({type(step.state.seats[0].position) for step in steps}) > 1:
            field["steps"].refuse()
        cursor = field["cursor"].whole(0, len(steps) - 1)
        started = field["started"].whole(0, _LAST_DATE)
        updated = field["updated"].otherwise(started).value
        if not isinstance(updated, int | float) or not 0 <= updated <= _LAST_DATE:
            field["updated"].refuse()
    except CompanionError as error:
        message = say(
            "Game {number} of the file is damaged, so nothing was imported. {reason}",
            number=number,
            reason=error.message,
        )
        raise CompanionError("bad-request", message) from error
    return Game(game_id, setup, steps[cursor], started, cursor, len(steps)), steps, updated
