"""Lists and statistics of saved games. None of them opens a game's steps."""

import json
import sqlite3
from contextlib import suppress
from typing import Annotated, Any

from companion.rules import GAMES, CompanionError
from companion.table.database import Database, surviving_rows
from companion.table.forms import checked, text
from companion.table.players import person
from companion.table.store import reading_rows

PAGE = 20
PLOTTED = 50
_MOST_NAMES = 24
_RECENT = 200
"""Games whose players are offered for a new one."""
_Word: Any = Annotated[str, text(32)]


def listing(database: Database, page: int = 0, playing: bool = False) -> dict[str, Any]:
    """A page of games, the latest played first, and under `damaged` what is wrong with the file."""
    try:
        with database.transaction() as db:
            rows = db.execute(
                f"SELECT * FROM games {'WHERE status = :playing' if playing else ''}"
                " ORDER BY updated DESC LIMIT :limit OFFSET :offset",
                {"playing": "playing", "limit": PAGE + 1, "offset": page * PAGE},
            ).fetchall()
    except CompanionError as error:
        if error.code != "damaged":
            raise
        with database.transaction(salvage=True) as db:
            found = surviving_rows(db, "games", "*")
            rows = [row for row in found if not playing or row["status"] == "playing"]
        rows.sort(key=lambda row: row["updated"] if type(row["updated"]) is float else 0)
        rows = rows[::-1][page * PAGE :]
    listed = {"games": [_summary(row) for row in rows[:PAGE]], "more": len(rows) > PAGE}
    return listed | ({"damaged": database.damaged().message} if database.damage_seen else {})


def _summary(row: sqlite3.Row) -> dict[str, Any]:
    try:
        with reading_rows():
            return {
                "id": checked(_Word, row["id"]),
                "game": GAMES[row["game"]].name,
                "mode": json.loads(row["setup"])["mode"],
                "status": checked(_Word, row["status"]),
                "sample": bool(row["sample"]),
                "started": int(row["started"]),
                "players": [
                    {"name": name, "score": score, "place": place}
                    for name, score, place in json.loads(row["players"])
                ],
            }
    except CompanionError:
        unknown = dict.fromkeys(["game", "mode", "started"])
        return unknown | {"id": str(row["id"]), "status": "damaged", "sample": False, "players": []}


def names(db: sqlite3.Connection) -> list[str]:
    """The players of the latest games, the latest first, each as their name was last typed."""
    found: dict[str, str] = {}
    for row in db.execute("SELECT players FROM games ORDER BY updated DESC LIMIT ?", [_RECENT]):
        with suppress(CompanionError), reading_rows():
            for name, *_ in json.loads(row["players"]):
                found.setdefault(person(name), name)
    return [*filter(None, found.values())][:_MOST_NAMES]


def statistics(db: sqlite3.Connection) -> dict[str, Any]:
    def rows(query: str) -> list[dict[str, Any]]:
        return [dict(row) for row in db.execute(query)]

    players: dict[str, dict[str, Any]] = {}
    for name, played, won in db.execute(
        "SELECT name, count(won), total(won) FROM scores GROUP BY name"
        " ORDER BY max(started) DESC, max(rowid) DESC"
    ):
        player = players.setdefault(person(name), {"name": name, "played": 0, "won": 0})
        player.update(played=player["played"] + played, won=player["won"] + int(won))

    def scores(order: str) -> list[dict[str, Any]]:
        found = rows(f"SELECT game AS id, name, score, started FROM scores ORDER BY {order}")
        return [row | {"name": players[person(row["name"])]["name"]} for row in found]

    rivals = [player for player in players.values() if player["played"]]
    return {
        "games": db.execute("SELECT count(*) FROM games").fetchone()[0],
        "best": scores("score DESC LIMIT 5"),
        "latest": scores(f"started DESC LIMIT {PLOTTED}")[::-1],
        "solitaires": rows(
            "SELECT game, count(*) AS played, sum(status = 'won') AS won FROM games"
            " WHERE sample = 0 AND status IN ('won', 'lost') GROUP BY game"
        ),
        "players": sorted(rivals, key=lambda each: (-each["played"], -each["won"]))[:_MOST_NAMES],
    }
