"""The SQLite file: its schema, its transactions, and what is said when it fails."""

import errno
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path

from companion.rules import CompanionError, say
from companion.table.migration import migrate

SCHEMA_VERSION = 2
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
_DAMAGE = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_CONSTRAINT,
)
_MOST_MISSES = 20_000
"""Failed seeks in a row before a table counts as ended. They span 800,000 rows, in about 0.3 s."""


def surviving_rows(db: sqlite3.Connection, table: str, columns: str) -> Iterator[sqlite3.Row]:
    """Every row that can still be read, with its `rowid`, stepping over damaged pages."""
    # Python's cursor reads one row ahead and drops it on an error, so near damage it takes one.
    query = f"SELECT rowid, {columns} FROM {table} WHERE rowid >= ? ORDER BY rowid LIMIT ?"
    start, misses, batch = 1, 0, 500
    while misses < _MOST_MISSES:
        try:
            rows = db.execute(query, [start, batch]).fetchall()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_CORRUPT:
                raise
            if batch == 1:
                start, misses = start + 1 + misses // 256, misses + 1
            batch = 1
            continue
        if not rows:
            return
        yield from rows
        start, misses = max(start, rows[-1]["rowid"]) + 1, 0


class Database:
    """Each transaction opens the file anew, so a failure leaves nothing behind in the process.

    The rollback journal is used rather than WAL, so that the games can be read on a full disk.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.writing = threading.RLock()
        self.damage_seen = False
        self._can_migrate = True

    @contextmanager
    def transaction(
        self, *, write: bool = False, salvage: bool = False
    ) -> Iterator[sqlite3.Connection]:
        """Committed, and on the disk, when the block ends without an error.

        With `salvage`, a file that is cut short can be read as far as it goes.
        """
        try:
            with self.writing if write else nullcontext(), closing(self.connect()) as db:
                db.execute(f"PRAGMA writable_schema = {salvage}")
                self._check_schema(db, may_migrate=not salvage)
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield db
                db.execute("COMMIT" if write else "ROLLBACK")
        except (sqlite3.Error, OSError, UnicodeError) as error:
            raise self._explained(error) from error

    def connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        return sqlite3.connect(self.path, timeout=30, isolation_level=None)

    def damaged(self) -> CompanionError:
        message = say(
            "Some of the saved games in {path} are damaged. The file has been left as it is. "
            "The History page can set it aside and keep the sound games.",
            path=str(self.path),
        )
        return CompanionError("damaged", message)

    def is_damaged(self) -> bool:
        """Whether SQLite has met damage in the file, or finds any now."""
        try:
            if not self.damage_seen:
                with self.transaction() as db:
                    check = db.execute("PRAGMA integrity_check(1)").fetchone()[0]
                self.damage_seen = check != "ok"
        except CompanionError as error:
            if error.code != "damaged":
                raise
        return self.damage_seen

    def replace_with(self, fresh: Path) -> Path:
        """Rename the file, put `fresh` in its place, and return the old one's new name."""
        aside = self.path.with_name(f"damaged-{time.time_ns()}.sqlite3")
        try:
            self.path.rename(aside)
            with suppress(FileNotFoundError):  # or it would be played back into the new file
                Path(f"{self.path}-journal").rename(f"{aside}-journal")
            fresh.replace(self.path)
        except OSError as error:
            raise self._explained(error) from error
        self.damage_seen = False
        return aside

    def _check_schema(self, db: sqlite3.Connection, may_migrate: bool) -> None:
        db.row_factory = sqlite3.Row
        # A damaged letter then spoils the one value, which no check lets through.
        db.text_factory = lambda data: data.decode(errors="surrogateescape")
        db.execute("PRAGMA fullfsync = ON")  # on macOS, fsync stops at the drive's cache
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
        elif version < SCHEMA_VERSION and may_migrate and self._can_migrate:
            self._migrate(db)

    def _migrate(self, db: sqlite3.Connection) -> None:
        """All or nothing. On a full disk or a damaged file, the games are read as they are."""
        try:
            db.execute("BEGIN IMMEDIATE")
            if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise sqlite3.DatabaseError("A damaged file is left as it is.")
            migrate(db)
            db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
            db.execute("COMMIT")
        except sqlite3.Error:
            self._can_migrate = False
            db.rollback()

    def _explained(self, error: Exception) -> CompanionError:
        cause = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if cause == sqlite3.SQLITE_FULL or getattr(error, "errno", 0) == errno.ENOSPC:
            message = say("The laptop’s disk is full, so this was not saved. Free some space.")
            return CompanionError("disk-full", message)
        if cause in _DAMAGE or isinstance(error, UnicodeError):
            self.damage_seen = True
            return self.damaged()
        message = say(
            "The games in {path} cannot be reached: {reason}. Nothing was changed.",
            path=str(self.path),
            reason=str(error),
        )
        return CompanionError("storage", message)
