"""The SQLite file: its schema, its transactions, and what is said when it fails."""

import errno
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from companion.rules import CompanionError, say

SCHEMA_VERSION = 1
_SCHEMA = """
CREATE TABLE games (
    id TEXT PRIMARY KEY, setup TEXT NOT NULL, started INTEGER NOT NULL, updated REAL NOT NULL,
    cursor INTEGER NOT NULL, length INTEGER NOT NULL, version INTEGER NOT NULL,
    touched TEXT NOT NULL, news TEXT NOT NULL,
    game TEXT NOT NULL, status TEXT NOT NULL, sample INTEGER NOT NULL, players TEXT NOT NULL
);
CREATE INDEX games_by_time ON games (updated);
CREATE INDEX games_by_status ON games (status, updated);
CREATE INDEX games_by_outcome ON games (sample, game, status);
CREATE TABLE steps (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, number INTEGER NOT NULL,
    step TEXT NOT NULL, PRIMARY KEY (game, number)
);
CREATE TABLE requests (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, request TEXT NOT NULL,
    PRIMARY KEY (game, request)
) WITHOUT ROWID;
CREATE TABLE scores (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, seat INTEGER NOT NULL,
    started INTEGER NOT NULL, name TEXT NOT NULL, score INTEGER NOT NULL, won INTEGER,
    PRIMARY KEY (game, seat)
);
CREATE INDEX scores_by_score ON scores (score);
CREATE INDEX scores_by_time ON scores (started)
"""


class Database:
    """Each transaction opens the file anew, so a failure leaves nothing behind in the process.

    The rollback journal is used rather than WAL: the games are then one file, which can be copied
    as it is, and read on a full disk.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._writing = threading.RLock()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Committed, and on the disk, when the block ends without an error."""
        try:
            with self._writing if write else nullcontext(), closing(self.connect()) as db:
                self._check_schema(db)
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield db
                db.execute("COMMIT")
        except (sqlite3.Error, OSError) as error:
            raise self._explained(error) from error

    def connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        return sqlite3.connect(self.path, timeout=30, isolation_level=None)

    def damaged(self) -> CompanionError:
        message = say(
            "The saved games in {path} are damaged. The file has been left as it is. "
            "Put a copy in its place, or set it aside on the History page.",
            path=str(self.path),
        )
        return CompanionError("damaged", message)

    def set_aside(self) -> Path:
        """Rename a damaged file, so that new games can be saved. A sound one stays."""
        with self._writing:
            try:
                with self.transaction() as db:
                    sound = db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok"
            except CompanionError as error:
                if error.code != "damaged":
                    raise
                sound = False
            if sound:
                message = say("The file is sound. Delete just the game that will not open.")
                raise CompanionError("not-damaged", message)
            aside = self.path.with_name(f"damaged-{time.time_ns()}.sqlite3")
            try:
                return self.path.rename(aside)
            except OSError as error:
                raise self._explained(error) from error

    def _check_schema(self, db: sqlite3.Connection) -> None:
        db.row_factory = sqlite3.Row
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA synchronous = EXTRA")
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > SCHEMA_VERSION:
            message = say("These games were saved by a newer Domino Companion. Please update it.")
            raise CompanionError("newer-format", message)
        if not version:
            db.execute("BEGIN IMMEDIATE")
            if not db.execute("PRAGMA user_version").fetchone()[0]:
                for statement in _SCHEMA.split(";"):
                    db.execute(statement)
                db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
            db.execute("COMMIT")

    def _explained(self, error: Exception) -> CompanionError:
        cause = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if cause == sqlite3.SQLITE_FULL or getattr(error, "errno", 0) == errno.ENOSPC:
            message = say("The laptop’s disk is full, so this was not saved. Free some space.")
            return CompanionError("disk-full", message)
        if cause in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            return self.damaged()
        message = say(
            "The games in {path} cannot be reached: {reason}. Nothing was changed.",
            path=str(self.path),
            reason=str(error),
        )
        return CompanionError("storage", message)
