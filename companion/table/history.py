"""Lists and statistics of saved games. None of them opens a game's steps."""

import json
import sqlite3
from typing import Any

from companion.table.store import reading_rows

PAGE = 20
PLOTTED = 50


def listing(db: sqlite3.Connection, page: int = 0, playing: bool = False) -> dict[str, Any]:
    """A page of games, the latest played first."""
    rows = db.execute(
        f"SELECT * FROM games {'WHERE status = :playing' if playing else ''}"
        " ORDER BY updated DESC LIMIT :limit OFFSET :offset",
        {"playing": "playing", "limit": PAGE + 1, "offset": page * PAGE},
    ).fetchall()
    with reading_rows():
        return {"games": [_summary(row) for row in rows[:PAGE]], "more": len(rows) > PAGE}


def _summary(row: sqlite3.Row) -> dict[str, Any]:
    players = json.loads(row["players"])
    return {
        "id": row["id"],
        "game": row["game"],
        "mode": json.loads(row["setup"])["mode"],
        "status": row["status"],
        "sample": bool(row["sample"]),
        "started": row["started"],
        "players": [{"name": name, "score": score, "place": at} for name, score, at in players],
    }


def statistics(db: sqlite3.Connection) -> dict[str, Any]:
    def rows(query: str) -> list[dict[str, Any]]:
        return [dict(row) for row in db.execute(query)]

    scores = "SELECT game AS id, name, score, started FROM scores ORDER BY"
    return {
        "games": db.execute("SELECT count(*) FROM games").fetchone()[0],
        "best": rows(f"{scores} score DESC LIMIT 5"),
        "latest": rows(f"{scores} started DESC LIMIT {PLOTTED}")[::-1],
        "solitaires": rows(
            "SELECT game, count(*) AS played, sum(status = 'won') AS won FROM games"
            " WHERE sample = 0 AND status IN ('won', 'lost') GROUP BY game"
        ),
        "players": rows(
            "SELECT name, count(*) AS played, sum(won) AS won FROM scores WHERE won IS NOT NULL"
            " GROUP BY name ORDER BY played DESC, won DESC LIMIT 12"
        ),
    }
