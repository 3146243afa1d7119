"""The one registry of games. A game that is named here appears in every command and menu."""

from collections.abc import Iterable
from typing import Any

from companion.rules.errors import CompanionError
from companion.rules.games.base import Game
from companion.rules.games.buccaneer import Buccaneer
from companion.rules.games.castle_rock import CastleRock
from companion.rules.games.domingo import Domingo
from companion.rules.games.jubilee import Jubilee
from companion.rules.games.luzon import Luzon
from companion.rules.games.patience import Patience
from companion.rules.games.piles import PileGame
from companion.rules.games.solitaire import Solitaire
from companion.rules.messages import say
from companion.rules.options import Rules
from companion.rules.positions import Columns, Position, Problem

AnyGame = Game[Any, Any]

_EVERY_GAME: tuple[AnyGame, ...] = (
    Domingo(),
    Patience(),
    Buccaneer(),
    Jubilee(),
    Luzon(),
    CastleRock(),
)
GAMES = {game.name: game for game in _EVERY_GAME}
SOLITAIRES = tuple(name for name, game in GAMES.items() if isinstance(game, Solitaire))
"""The names of the games in which one tile at a time moves between seven columns."""
OPTIONS = tuple(option for game in GAMES.values() for option in game.options)
_OWNERS = {option.name: game for game in GAMES.values() for option in game.options}


def game_named(name: str) -> AnyGame:
    """The registered game of this name. No other game stands in for an unknown one."""
    if name not in GAMES:
        message = say(
            "There is no game “{name}”. The games are: {games}.",
            name=name[:40],
            games=", ".join(GAMES),
        )
        raise CompanionError("bad-position", message)
    return GAMES[name]


def solitaire_named(name: str) -> Solitaire:
    if not isinstance(game := game_named(name), Solitaire):
        message = say("{game} is not played in seven columns.", game=game.title)
        raise CompanionError("bad-position", message)
    return game


def game_of(position: Position) -> AnyGame:
    return game_named(position.game)


def pile_game(position: Position) -> PileGame[Any, Any]:
    """For the code of solitaires, which is only ever handed a position of one."""
    game = game_of(position)
    assert isinstance(game, PileGame)
    return game


def problems(position: Position, rules: Rules = frozenset()) -> tuple[Problem, ...]:
    """Each rule that a position breaks. A legal one, finished or not, has none.

    >>> from companion.rules import Square
    >>> [problem.message for problem in problems(Square(((3, 0, 5),)))]
    ['Roll a die for row 1, column 2.']
    """
    return game_of(position).problems(position, rules)


def fitting_games(
    columns: tuple[tuple[str, ...], ...], rules: Rules = frozenset()
) -> tuple[str, ...]:
    """The names of the solitaires in which these columns could come about."""
    return tuple(name for name in SOLITAIRES if not problems(Columns(name, columns), rules))


def owner_of(option: str) -> AnyGame:
    """The game to which an option belongs."""
    return _OWNERS[option]


def checked_rules(names: Iterable[str], game: str | None = None) -> Rules:
    """The named options, if each exists, and belongs to `game` when that is given."""
    rules = frozenset(names)
    for name in sorted(rules):
        if name not in _OWNERS:
            message = say(
                "There is no option “{name}”. The options are: {options}.",
                name=name[:40],
                options=", ".join(_OWNERS),
            )
            raise CompanionError("bad-rule", message)
        if game is not None and owner_of(name) is not game_named(game):
            message = say(
                "The option “{name}” belongs to {game} alone. Leave it out.",
                name=name,
                game=owner_of(name).title,
            )
            raise CompanionError("bad-rule", message)
    return rules
