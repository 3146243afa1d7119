"""From format 1 to format 2, whose steps also store their moves.

It works on plain JSON, so that thousands of games take seconds. A step that it cannot follow is
left as it is, for the reader of the format to judge.
"""

import json
import sqlite3
from contextlib import suppress
from itertools import pairwise
from typing import Any

Json = dict[str, Any]
_NOT_A_STEP = (AttributeError, LookupError, TypeError, ValueError)


def add_moves(steps: list[Json]) -> None:
    """Give each step the moves that lead to it from the one before."""
    for before, step in pairwise(steps):
        with suppress(*_NOT_A_STEP):
            seats = enumerate(zip(before["seats"], step["seats"], strict=False))
            if moves := [[k, move] for k, (old, new) in seats for move in _moves(old, new)]:
                step.setdefault("moves", moves)


def migrate(db: sqlite3.Connection) -> None:
    """Rewrite a database's steps, within the caller's transaction."""
    ids = [row[0] for row in db.execute("SELECT id FROM games")]
    for game_id in ids:
        query = "SELECT number, step FROM steps WHERE game = ? ORDER BY number"
        rows = db.execute(query, [game_id]).fetchall()
        with suppress(*_NOT_A_STEP):
            add_moves(steps := [json.loads(row["step"]) for row in rows])
            texts = [json.dumps(step, separators=(",", ":")) for step in steps]
            db.executemany(
                "UPDATE steps SET step = ? WHERE game = ? AND number = ?",
                [(text, game_id, row["number"]) for text, row in zip(texts, rows, strict=True)],
            )


def _moves(old: Json, new: Json) -> list[Json]:
    was, now = old["position"], new["position"]
    if was == now:
        return []
    has_moved = new.get("moves", 0) == old.get("moves", 0) + 1
    origins = zip(old.get("origin", (0, 0)), new.get("origin", (0, 0)), strict=True)
    shift = [after - before for before, after in origins]
    if "columns" in now:
        growth = [len(b) - len(a) for a, b in zip(was["columns"], now["columns"], strict=True)]
        if has_moved and sorted(filter(None, growth)) == [-1, 1]:
            return _carried(was["columns"], now["columns"], growth.index(-1), growth.index(1))
        return [{"type": "mend", "position": now, "shift": shift, "afresh": any(growth)}]
    if has_moved and len(now["tiles"]) == len(was["tiles"]) + 1:
        at = [[row + shift[0], column + shift[1]] for row, column in now["tiles"][-1]["at"]]
        drew = [] if "drawn" in was else [{"type": "draw", "tile": now["tiles"][-1]["tile"]}]
        return [*drew, {"type": "lay", "at": at}]
    if "drawn" in now and (was["grid"], was["tiles"]) == (now["grid"], now["tiles"]):
        return _drawn(was.get("drawn"), now["drawn"])
    return [{"type": "mend", "position": now, "shift": shift, "afresh": not new.get("moves")}]


def _carried(was: list[list[str]], now: list[list[str]], source: int, target: int) -> list[Json]:
    moves: list[Json] = [{"type": "move", "source": source, "target": target}]
    if was[source][-2:-1] == ["#"]:
        moves.append(
            {"type": "turn-up", "column": source, "entry": now[source][-1].replace("#", "?")}
        )
    return moves


def _drawn(was: Json | None, now: Json) -> list[Json]:
    is_new = was is None or was["tile"] != now["tile"]
    had = now["tile"] if is_new or was is None else was["values"]
    rolls = [
        {"type": "roll-half", "half": half, "value": value}
        for half, value in enumerate(now["values"])
        if value and value != had[half]
    ]
    return [{"type": "draw", "tile": now["tile"]}] * is_new + rolls
