"""Games as rows: read and written inside one transaction."""

import json
import sqlite3
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from companion.rules import CompanionError, say
from companion.table import outcome, stored
from companion.table.state import News, Played, SavedGame, Setup, Step
from companion.table.stored_words import read_words, write_words


def dump(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _sealed(text: str) -> str:
    """A step's JSON with its checksum as the first key, which vouches that it has been checked."""
    checksum = zlib.crc32(text.encode(errors="replace"))
    return f'{{"crc":"{checksum:08x}",{text[1:]}'


def unsealed(row: str) -> tuple[str, bool]:
    """A row's JSON, and whether a checksum vouches for it. Rows from format 1 have none."""
    if not row.startswith('{"crc":"'):
        return row, False
    text = "{" + row.partition(",")[2]
    if _sealed(text) != row:
        raise ValueError("The checksum does not match.")
    return text, True


def _read_step(row: str, setup: Setup) -> Step:
    return stored.read_step(json.loads(unsealed(row)[0]), setup)


def no_such_game() -> CompanionError:
    return CompanionError("not-found", say("There is no such game. It may have been deleted."))


@contextmanager
def reading_rows() -> Iterator[None]:
    try:
        yield
    except (CompanionError, ValueError, TypeError, LookupError, AttributeError) as error:
        message = say("This saved game is damaged. It can be deleted on the History page.")
        raise CompanionError("damaged", message) from error


class Store:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def version(self, game_id: str) -> int | None:
        row = self._db.execute("SELECT version FROM games WHERE id = ?", [game_id]).fetchone()
        return row[0] if row else None

    def updated(self, game_id: str) -> float:
        row = self._db.execute("SELECT updated FROM games WHERE id = ?", [game_id]).fetchone()
        return float(row[0])

    def game(self, game_id: str) -> SavedGame:
        row = self._db.execute(
            "SELECT games.*, step FROM games LEFT JOIN steps ON steps.game = id AND number = cursor"
            " WHERE id = ?",
            [game_id],
        ).fetchone()
        if row is None:
            raise no_such_game()
        with reading_rows():
            setup = stored.read_setup(json.loads(row["setup"]))
            tone, *lines = json.loads(row["news"])
            return SavedGame(
                game_id,
                setup,
                _read_step(row["step"], setup),
                row["started"],
                row["cursor"],
                row["length"],
                row["version"],
                tuple(json.loads(row["touched"])),
                News(tuple(read_words(line) for line in lines), tone),
            )

    def steps(self, game: SavedGame, first: int, last: int) -> list[Step]:
        rows = self._db.execute(
            "SELECT step FROM steps WHERE game = ? AND number BETWEEN ? AND ? ORDER BY number",
            [game.id, first, last],
        ).fetchall()
        with reading_rows():
            texts = [rows[n][0] for n in range(last - first + 1)]
            return [_read_step(text, game.setup) for text in texts]

    def moves(self, game: SavedGame) -> tuple[Played, ...]:
        """The moves of the steps before the current one."""
        rows = self._db.execute(
            "SELECT json_extract(step, '$.moves') FROM steps"
            " WHERE game = ? AND number < ? AND json_valid(step) ORDER BY number",
            [game.id, game.cursor],
        ).fetchall()
        with reading_rows():
            texts = (json.loads(row[0]) for row in rows if row[0])
            return tuple(played for text in texts for played in stored.read_played(text))

    def is_repeat(self, game_id: str, request: str) -> bool:
        """Notes the request, and says whether it had been noted before."""
        added = self._db.execute("INSERT OR IGNORE INTO requests VALUES (?, ?)", [game_id, request])
        return not added.rowcount

    def save(
        self, game: SavedGame, steps: Sequence[Step], first: int, updated: float | None = None
    ) -> None:
        """Write a game, and `steps` from number `first` on."""
        texts = [dump(stored.write_step(step)) for step in steps]
        for text in texts:
            # What is past the format's limits is refused now, or the game would never open again.
            stored.read_step(json.loads(text), game.setup)
        for line in game.news.lines:
            read_words(write_words(line))
        status = outcome.status(game.setup, game.state)
        results = outcome.results(game.setup, game.state)
        row = {
            "id": game.id,
            "setup": dump(stored.write_setup(game.setup)),
            "started": game.started,
            "updated": time.time() if updated is None else updated,
            "cursor": game.cursor,
            "length": game.length,
            "version": game.version,
            "touched": dump(game.touched),
            "news": dump([game.news.tone, *map(write_words, game.news.lines)]),
            "game": game.state.game,
            "status": status,
            "sample": game.setup.sample,
            "players": dump(
                [
                    [each.name, each.score, each.place, game.setup.is_aided(seat)]
                    for each, seat in zip(results, game.state.seats, strict=False)
                ]
            ),
        }
        changes = ", ".join(f"{column} = excluded.{column}" for column in row if column != "id")
        self._db.execute(
            f"INSERT INTO games ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
            f" ON CONFLICT (id) DO UPDATE SET {changes}",
            list(row.values()),
        )
        self._db.execute("DELETE FROM steps WHERE game = ? AND number >= ?", [game.id, game.length])
        self._db.executemany(
            "INSERT OR REPLACE INTO steps VALUES (?, ?, ?)",
            [(game.id, number, _sealed(text)) for number, text in enumerate(texts, first)],
        )
        self._db.execute("DELETE FROM scores WHERE game = ?", [game.id])
        if status == "finished" and not game.setup.sample:
            self._db.executemany(
                "INSERT INTO scores VALUES (?, ?, ?, ?, ?, ?)",
                [
                    (game.id, k, game.started, r.name, r.score, r.won)
                    for k, r in enumerate(results)
                    if r.counts
                ],
            )

    def delete(self, game_id: str) -> None:
        self._db.execute("DELETE FROM games WHERE id = ?", [game_id])
