"""Positions from JSON. The form is checked here; whether it could be played is not."""

from collections.abc import Callable
from typing import Any, NoReturn

from companion.rules.errors import CompanionError
from companion.rules.games import GAMES, SOLITAIRES, fitting_games, game_named, owner_of
from companion.rules.messages import say
from companion.rules.options import Rules
from companion.rules.positions import Columns, Drawn, Laid, Layout, Position, Row, Square
from companion.rules.tiles import ALL_TILES, FACE_DOWN, UNKNOWN, tile_name, tile_of

MAX_SIDE = 20
MAX_TILES = 100
MAX_SETS = 8


def refuse(message: str) -> NoReturn:
    raise CompanionError("bad-position", message)


def quoted(found: object) -> str:
    """A piece of the input, short and printable enough to show in a message."""
    text = "[…]" if isinstance(found, list | dict) else str(found)
    text = "".join(letter if letter.isprintable() else "�" for letter in text[:31])
    return text if len(text) <= 30 else text[:29] + "…"


def position_from_json(
    data: object, game: str | None = None, rules: Rules = frozenset()
) -> Position:
    """Read what `to_json` writes, or a whole answer that holds a `position`.

    >>> position_from_json({"game": "domingo", "grid": [[3, 4, 5]]}).grid
    ((3, 4, 5),)
    """
    if isinstance(data, dict) and isinstance(data.get("position"), dict):
        data = data["position"]
    if not isinstance(data, dict) or not data.keys() & {"grid", "columns", "row"}:
        refuse(say("A position in JSON is an object with a “grid”, “columns” or a “row”."))
    named = data.get("game")
    if isinstance(named, str):
        named = named.strip().lower()
    if named is not None and not (isinstance(named, str) and named in GAMES):
        refuse(
            say(
                "There is no game “{name}”. The games are: {games}.",
                name=quoted(named),
                games=", ".join(GAMES),
            )
        )
    game = agreed_game(named, game) or _game_by_keys(data)
    key, read = _READERS[game_named(game or SOLITAIRES[0]).layouts[0]]
    if key not in data:
        title = game_named(game or SOLITAIRES[0]).title
        refuse(say("{game} needs “{key}”, and this position has none.", game=title, key=key))
    return read(data, game, rules)


def _game_by_keys(data: dict[str, Any]) -> str | None:
    """The first game whose positions have just these parts. Several lie in seven columns."""
    parts = data.keys() & {"columns", "row"} | {key for key in ["reserve"] if data.get(key)}
    if "grid" in data:
        return Square.game
    fitting = (name for name, game in GAMES.items() if parts <= game.opening().to_json().keys())
    return None if (name := next(fitting, None)) in SOLITAIRES else name


def agreed_game(named: str | None, asked: str | None) -> str | None:
    if named and asked and named != asked:
        refuse(
            say(
                "This is a position of {found}, not of {game}.",
                found=game_named(named).title,
                game=game_named(asked).title,
            )
        )
    return named or asked


def _whole(value: object, low: int, high: int) -> bool:
    return type(value) is int and low <= value <= high


def _pair(value: object, key: str, low: int, high: int) -> tuple[int, int]:
    if not (
        isinstance(value, list) and len(value) == 2 and all(_whole(n, low, high) for n in value)
    ):
        refuse(
            say(
                "“{key}” needs two whole numbers from {low} to {high}.", key=key, low=low, high=high
            )
        )
    return value[0], value[1]


def _laid(data: object) -> Laid:
    if not (isinstance(data, dict) and isinstance(at := data.get("at"), list) and len(at) == 2):
        refuse(say("Each of “tiles” needs a “tile”, and in “at” the cells of its two halves."))
    first, second = (_pair(cell, "at", 0, MAX_SIDE - 1) for cell in at)
    return Laid(_pair(data.get("tile"), "tile", 0, 6), (first, second))


def _drawn(data: object) -> Drawn:
    if not isinstance(data, dict):
        refuse(say("“drawn” needs a “tile”, and may have its “values”."))
    tile = _pair(data.get("tile"), "tile", 0, 6)
    values = data.get("values")
    return Drawn(tile, tile if values is None else _pair(values, "values", 0, 6))


def _grid(rows: object) -> tuple[tuple[int | None, ...], ...]:
    if not (isinstance(rows, list) and all(isinstance(row, list) for row in rows)):
        refuse(say("“grid” must be a list of rows, each a list of cells."))
    if len(rows) > MAX_SIDE or any(len(row) > MAX_SIDE for row in rows):
        refuse(say("This grid is over {limit} cells across. A square is 5×5.", limit=MAX_SIDE))
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            refuse(
                say(
                    "Row {row} has {count} cells, but row 1 has {first}. "
                    "Give every cell: an empty one is “.” (null in JSON).",
                    row=number,
                    count=len(row),
                    first=len(rows[0]),
                )
            )
        for value in row:
            if value in list("0123456"):
                refuse(say("Row {row} has a number in quotes. Leave them out.", row=number))
            if value is not None and not _whole(value, 0, 6):
                refuse(
                    say(
                        "Row {row} has “{found}”, but a cell is a number from 0 to 6, or empty.",
                        row=number,
                        found=quoted(value),
                    )
                )
    return tuple(map(tuple, rows))


def _square(data: dict[str, Any], *_: object) -> Square:
    tiles, drawn, sets = data.get("tiles"), data.get("drawn"), data.get("sets", 1)
    if tiles is not None and not (isinstance(tiles, list) and len(tiles) <= MAX_TILES):
        refuse(say("“tiles” must be a list of at most {limit} tiles.", limit=MAX_TILES))
    if not _whole(sets, 1, MAX_SETS):
        refuse(say("“sets” must be a whole number from 1 to {limit}.", limit=MAX_SETS))
    square = Square(
        _grid(data["grid"]),
        None if tiles is None else tuple(map(_laid, tiles)),
        None if drawn is None else _drawn(drawn),
        sets,
    )
    boxed = Square.from_cells(square.cells, square.tiles, square.drawn, sets)
    for laid in boxed.tiles or ():
        if min(min(cell) for cell in laid.at) < 0:
            refuse(say("The {tile} lies outside the grid.", tile=tile_name(laid.tile)))
    return boxed


def _columns(data: dict[str, Any], game: str | None, rules: Rules) -> Columns:
    opening = game_named(game or SOLITAIRES[0]).opening()
    columns, reserve = data["columns"], data.get("reserve", [])
    if not isinstance(reserve, list) or (reserve and opening.reserve is None):
        refuse(say("“reserve” is a list of tiles, in a game that has a reserve."))
    if not (isinstance(columns, list) and all(isinstance(column, list) for column in columns)):
        refuse(say("“columns” must be a list of columns, each a list of tiles."))
    if len(columns) != len(opening.columns):
        for other in GAMES.values() if game is None else ():
            if len(other.opening().to_json().get("columns", ())) == len(columns) > 0:
                message = say(
                    "These are {count} columns, as in {game}. If they are, name the game or give "
                    "its “reserve”. Otherwise give all 7, with “.” for an empty one.",
                    count=len(columns),
                    game=other.title,
                )
                refuse(message)
        if game is None and len(columns) == 1:
            message = say(
                "This is one line of tiles. Begin Castle Rock's row with “row:”. "
                "In another solitaire, type one column a line."
            )
            refuse(message)
        if opening.reserve is not None:
            message = say(
                "{game} has {needed} columns, not {count}. Type one a line, with “.” for an "
                "empty one, and then the reserve like “reserve: 0-5 1-3”.",
                game=game_named(opening.game).title,
                needed=len(opening.columns),
                count=len(columns),
            )
            refuse(message)
        refuse(
            say(
                "A solitaire has {needed} columns, not {count}. "
                "Type one a line, with “.” for an empty one.",
                needed=len(opening.columns),
                count=len(columns),
            )
        )
    named = {say("Column {column}", column=k): column for k, column in enumerate(columns, 1)}
    *entries, apart = _piles(named | {"“reserve”": reserve})
    game = game or _only_game(tuple(entries), rules)
    return Columns(game, tuple(entries), None if opening.reserve is None else apart)


def _row(data: dict[str, Any], game: str, _: Rules) -> Row:
    """Without a `stock`, it is every tile that is neither in the row nor `removed`."""
    row, removed = _piles({"“row”": data["row"], "“removed”": data.get("removed") or []})
    if not all(map(tile_of, removed)):
        refuse(say("“removed” lists only the tiles that are known. Leave the others out."))
    stock = data.get("stock")
    if stock is None:
        stock = max(len(ALL_TILES) - len(row) - len(removed), 0)
    if not _whole(stock, 0, len(ALL_TILES)):
        refuse(say("“stock” is how many tiles lie face down: a whole number from 0 to 28."))
    return Row(game, row, stock, removed)


def _piles(piles: dict[Any, Any]) -> list[tuple[str, ...]]:
    """Check lists of entries, each under the name by which a refusal points at it."""
    for name, pile in piles.items():
        if not isinstance(pile, list):
            refuse(say("{pile} must be a list of tiles.", pile=name))
        for entry in pile:
            if not (isinstance(entry, str) and (entry in (FACE_DOWN, UNKNOWN) or tile_of(entry))):
                refuse(
                    say(
                        "{pile} has “{found}”. Write a tile like 3-4, with numbers from "
                        "0 to 6, # for a face-down one, or ? for one that is not known.",
                        pile=name,
                        found=quoted(entry),
                    )
                )
    if sum(map(len, piles.values())) > MAX_TILES:
        refuse(say("There are over {limit} tiles here. A set has 28.", limit=MAX_TILES))
    return [tuple(pile) for pile in piles.values()]


def _only_game(columns: tuple[tuple[str, ...], ...], rules: Rules) -> str:
    if owners := {owner_of(option).name for option in rules} & set(SOLITAIRES):
        return min(owners)
    fitting = fitting_games(columns)
    if len(fitting) != 1:
        message = say(
            "These columns do not tell which game this is. Choose one: {games}.",
            games=", ".join(fitting or SOLITAIRES),
        )
        raise CompanionError("which-game", message)
    return fitting[0]


_READERS: dict[Layout, tuple[str, Callable[..., Position]]] = {
    "square": ("grid", _square),
    "columns": ("columns", _columns),
    "sideways": ("columns", _columns),
    "row": ("row", _row),
}
"""For each layout, the key that its positions cannot lack, and what reads them."""
