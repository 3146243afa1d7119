"""Castle Rock: a row that grows from a stock, and loses a tile between two that match."""

from dataclasses import replace

from companion.rules.games import columns, face_up
from companion.rules.games.base import Status
from companion.rules.messages import say
from companion.rules.moves import AnyMove, DrawNext, Remove, TurnUp
from companion.rules.options import Rules
from companion.rules.positions import Problem, Row
from companion.rules.tiles import ALL_TILES, UNKNOWN, tile_of

FIRST_TILES = 3
"""So many tiles are turned up to begin with."""


class CastleRock(face_up.FaceUpGame[Row]):
    name, title = "castle-rock", say("Castle Rock")
    aliases = ("castle rock", "castle_rock", "castlerock", "キャッスルロック", "キャッスル・ロック")
    layouts = ("row",)
    kinds_of_move = (Remove, DrawNext)

    def opening(self, sets: int = 1) -> Row:
        return Row(self.name, (UNKNOWN,) * FIRST_TILES, len(ALL_TILES) - FIRST_TILES)

    def legal_moves(self, position: Row, rules: Rules = frozenset()) -> tuple[AnyMove, ...]:
        row = position.row
        threes = (row[n : n + 3] for n in range(len(row) - 2))
        removals = [Remove(entries) for three in threes for entries in (three, three[1:2])]
        moves: list[AnyMove] = [*removals, DrawNext()]
        return tuple(move for move in moves if not self.why_not(position, move))

    def why_not(self, position: Row, move: AnyMove, rules: Rules = frozenset()) -> str | None:
        if isinstance(move, TurnUp):
            return columns.why_not_turn_up(position, move)
        if UNKNOWN in position.row:
            return say("First say what each tile marked ? is.")
        if isinstance(move, Remove):
            return _why_not_remove(position.row, move.entries)
        if not isinstance(move, DrawNext):
            return say("Tiles stay in their order. Remove some, or draw the next.")
        return None if position.stock else say("The stock is empty.")

    def apply(self, position: Row, move: AnyMove) -> Row:
        if isinstance(move, TurnUp):
            return columns.turned_up(position, move)
        if isinstance(move, Remove):
            row = face_up.without(replace(position, removed=()), move).row
            gone = (entry for entry in position.row if entry not in row and tile_of(entry))
            return replace(position, row=row, removed=(*position.removed, *gone))
        return replace(position, row=(*position.row, UNKNOWN), stock=max(position.stock - 1, 0))

    def taken_back(self, position: Row, move: AnyMove, turned: bool) -> Row | None:
        if isinstance(move, Remove):
            removed = tuple(entry for entry in position.removed if entry not in move.entries)
            return face_up.put_back(replace(position, removed=removed), move)
        if not (isinstance(move, DrawNext) and position.row):
            return None
        return replace(position, row=position.row[:-1], stock=position.stock + 1)

    def written(self, position: Row, move: AnyMove) -> object:
        return {"remove": list(move.entries)} if isinstance(move, Remove) else {"draw": True}

    def dealt_before(self, position: Row, k: int) -> int:
        return max(len(ALL_TILES) - position.stock - len(position.row), 0)

    def corrected(self, k: int) -> str:
        return say("Corrected the removed tiles.") if k else say("Corrected the row.")

    def describe(self, position: Row, move: AnyMove) -> str:
        if isinstance(move, TurnUp):
            return say("The new tile is the {tile}.", tile=move.entry)
        return face_up.described(move) if isinstance(move, Remove) else say("Drew a tile.")

    def problems(self, position: Row, rules: Rules = frozenset()) -> tuple[Problem, ...]:
        found = list(face_up.tile_problems(position))
        if position.unaccounted < 0:
            message = say(
                "The row, the stock and the removed tiles come to {count}, but a set has 28.",
                count=len(ALL_TILES) - position.unaccounted,
            )
            found.append(Problem("tile-count", message))
        elif position.stock > self.opening().stock:
            found.append(Problem("tile-count", say("Turn up three tiles to begin with.")))
        return tuple(found)

    def status(self, position: Row, rules: Rules = frozenset()) -> Status:
        if not (position.row or position.stock):
            return "won"
        is_known = UNKNOWN not in position.row and not self.problems(position)
        return "lost" if is_known and not self.legal_moves(position) else "playing"


def _shared(*entries: str) -> set[int]:
    return set.intersection(*(set(tile_of(entry) or ()) for entry in entries))


def _why_not_remove(row: tuple[str, ...], entries: tuple[str, ...]) -> str | None:
    places = [n for n, entry in enumerate(row) if entry in entries]
    is_run = len(places) in (1, 3) and places[-1] - places[0] == len(places) - 1
    if not is_run or len(places) != len(entries):
        return say("Take one tile of the row, or three that lie side by side.")
    middle = places[len(places) // 2]
    if middle in (0, len(row) - 1):
        return say("The {tile} is at an end, so it has only one neighbour.", tile=row[middle])
    left, tile, right = row[middle - 1 : middle + 2]
    if not _shared(left, right):
        return say(
            "The {left} and the {right} share no number, so the {tile} between them stays.",
            left=left,
            right=right,
            tile=tile,
        )
    if len(places) == 3 and not _shared(left, tile, right):
        return say(
            "The {tile} lacks the number that its neighbours share, so it can only go alone.",
            tile=tile,
        )
    return None
