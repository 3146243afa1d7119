"""Lists and statistics of saved games. None of them opens a game's steps."""

import json
import sqlite3
from contextlib import suppress
from typing import Annotated, Any

from companion.rules import GAMES, OPTIONS, CompanionError
from companion.table.database import Database, surviving_rows
from companion.table.forms import checked, text
from companion.table.players import person
from companion.table.state import SavedGame
from companion.table.store import reading_rows

PAGE = 20
PLOTTED = 50
"""Each player's plot shows at most this many games."""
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
            setup = json.loads(row["setup"])
            return {
                "id": checked(_Word, row["id"]),
                "game": GAMES[row["game"]].name,
                "mode": setup["mode"],
                "deal": None if setup.get("retry") else setup.get("deal"),
                "aided": bool(setup.get("aided") or setup.get("retry")),
                "status": checked(_Word, row["status"]),
                "sample": bool(row["sample"]),
                "started": int(row["started"]),
                "players": [
                    {"name": name, "score": score, "place": place}
                    for name, score, place, *_ in json.loads(row["players"])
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


def keep_cost(database: Database, game: SavedGame, seat: int, cost: float | None) -> None:
    """Keep what a player's turns cost beside their score, until the game next changes."""
    with suppress(CompanionError), database.transaction(write=True) as db:
        db.execute(
            "UPDATE games SET players = json_set(players, :seat || '[3]',"
            " coalesce(json_extract(players, :seat || '[3]'), 0), :seat || '[4]', :cost)"
            " WHERE id = :id AND version = :version",
            {"seat": f"$[{seat}]", "cost": cost, "id": game.id, "version": game.version},
        )


_SCORES = """
SELECT id, seat, name, score, scores.started, json_extract(setup, '$.rules') AS rules,
    json_extract(setup, '$.mode') = 'draft' AS drafted,
    coalesce(json_extract(players, '$[' || seat || '][3]'), 0) AS aided,
    json_extract(players, '$[' || seat || '][4]') AS cost,
    json_type(players, '$[' || seat || '][4]') IS NOT NULL AS reviewed
FROM scores JOIN games ON id = scores.game WHERE json_valid(setup) AND json_valid(players)
"""
_SOLITAIRES = """
SELECT game, json_extract(setup, '$.rules') AS rules, count(*) AS played, sum(status = 'won') AS won
FROM games WHERE sample = 0 AND status IN ('won', 'lost') AND json_valid(setup)
    AND json_type(setup, '$.aided') IS NULL AND json_type(setup, '$.retry') IS NULL
GROUP BY game, rules
"""


def statistics(db: sqlite3.Connection) -> dict[str, Any]:
    def rows(query: str) -> list[dict[str, Any]]:
        found = [dict(row) for row in db.execute(query)]
        for row in found:
            if rules := json.loads(row.pop("rules") or "[]"):
                row["options"] = [option.title for option in OPTIONS if option.name in rules]
        return found

    players: dict[str, dict[str, Any]] = {}
    for name, played, won in db.execute(
        "SELECT name, count(won), total(won) FROM scores GROUP BY name"
        " ORDER BY max(started) DESC, max(rowid) DESC"
    ):
        player = players.setdefault(person(name), {"name": name, "played": 0, "won": 0})
        player.update(played=player["played"] + played, won=player["won"] + int(won))

    def scores(query: str) -> list[dict[str, Any]]:
        return [row | {"name": players[person(row["name"])]["name"]} for row in rows(query)]

    rank = "row_number() OVER (PARTITION BY rules, drafted ORDER BY score DESC, started) AS rank"
    ranked = f"SELECT *, {rank} FROM ({_SCORES}) WHERE NOT aided"
    latest = scores(f"{_SCORES} ORDER BY scores.started DESC, games.rowid DESC LIMIT {8 * PLOTTED}")
    plots: dict[str, list[dict[str, Any]]] = {}
    for row in latest:
        plots.setdefault(row["name"], []).append(row)
    rivals = [player for player in players.values() if player["played"]]
    return {
        "games": db.execute("SELECT count(*) FROM games").fetchone()[0],
        "best": scores(f"SELECT * FROM ({ranked}) WHERE rank <= 5 ORDER BY score DESC, started"),
        "latest": latest[:PLOTTED][::-1],
        "plots": [games[:PLOTTED][::-1] for games in plots.values()][:_MOST_NAMES],
        "solitaires": rows(_SOLITAIRES),
        "players": sorted(rivals, key=lambda each: (-each["played"], -each["won"]))[:_MOST_NAMES],
    }
