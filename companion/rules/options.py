"""The games, and the options that each can be played with."""

from collections.abc import Iterable
from dataclasses import dataclass

from companion.rules.errors import CompanionError
from companion.rules.messages import say

Rules = frozenset[str]
"""The names of the options that are switched on. A game ignores those of other games."""

GAMES = ("domingo", "patience", "buccaneer", "jubilee")
SOLITAIRES = GAMES[1:]
GAME_NAMES = {
    "domingo": say("Domingo"),
    "patience": say("Patience"),
    "buccaneer": say("Buccaneer"),
    "jubilee": say("The Jubilee"),
}


@dataclass(frozen=True)
class Option:
    name: str
    game: str
    title: str
    description: str


OPTIONS = (
    Option(
        "centre",
        "domingo",
        say("Die in the centre"),
        say("The starting die must end as the middle cell of the square."),
    ),
    Option(
        "match",
        "domingo",
        say("Numbers must match"),
        say("A tile must touch the starting die, or have a half beside an equal value."),
    ),
    Option(
        "roll-after",
        "domingo",
        say("Roll after laying"),
        say("A blank's die is rolled once the tile is laid, not when it is drawn."),
    ),
    Option(
        "ordered-straights",
        "domingo",
        say("Straights in order"),
        say("A straight counts only if it rises or falls along its line."),
    ),
    Option(
        "shared-dice",
        "domingo",
        say("Shared dice"),
        say("When everyone lays the same tile, the caller rolls for all."),
    ),
    Option(
        "no-limit",
        "jubilee",
        say("No height limit"),
        say("A column may be more than seven tiles high."),
    ),
)


def options_for(game: str) -> tuple[Option, ...]:
    """
    >>> [option.name for option in options_for("jubilee")]
    ['no-limit']
    """
    return tuple(option for option in OPTIONS if option.game == game)


def checked_rules(names: Iterable[str], game: str | None = None) -> Rules:
    """The named options, if each exists, and belongs to `game` when that is given."""
    rules = frozenset(names)
    owners = {option.name: option.game for option in OPTIONS}
    for name in sorted(rules):
        if name not in owners:
            message = say(
                "There is no option “{name}”. The options are: {options}.",
                name=name[:40],
                options=", ".join(owners),
            )
            raise CompanionError("bad-rule", message)
        if game is not None and owners[name] != game:
            message = say(
                "The option “{name}” belongs to {game} alone. Leave it out.",
                name=name,
                game=GAME_NAMES[owners[name]],
            )
            raise CompanionError("bad-rule", message)
    return rules
