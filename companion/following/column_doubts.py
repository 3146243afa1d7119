"""A tile that was hard to read when it came up: play goes on with a guess, which is asked about."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from companion.following.column_stories import Story
from companion.following.sightings import Event
from companion.following.tracker import CLEAR
from companion.reading.results import Choice, Question
from companion.rules import Columns, say, tile_of

_WORTH_ASKING, _WORTH_KEEPING = 2.5, 6.0


class OtherName(NamedTuple):
    """What else a tile may be, and by how much that must explain a view better. "?" is any tile."""

    name: str
    margin: float = CLEAR


def names_between(one: Columns, other: Columns) -> tuple[str, str] | None:
    """What each calls one tile, if they differ in nothing else."""
    if [*map(len, one.columns)] != [*map(len, other.columns)]:
        return None
    entries = zip(chain(*one.columns), chain(*other.columns), strict=True)
    names = [(a, b) for a, b in entries if a != b]
    return names[0] if len(names) == 1 and all(map(tile_of, names[0])) else None


def other_name(story: Story, rival: Story) -> tuple[str, str] | None:
    same_moves = rival.moves == story.moves and not (rival.taken_back or story.taken_back)
    return names_between(story.end, rival.end) if same_moves else None


def other_names(story: Story, rivals: Sequence[Story]) -> dict[str, OtherName]:
    close = (rival for rival in reversed(rivals) if rival.cost < story.cost + _WORTH_KEEPING)
    return {
        guess: OtherName(name)
        for guess, name in filter(None, (other_name(story, r) for r in close))
    }


def name_in(story: Story, guess: str, known: Columns) -> str | None:
    """The other name that a story gives a tile which it was free to name."""
    if story.taken_back:
        return None
    names = names_between(known, story.positions[0])
    return names[1] if names and names[0] == guess else None


def which_tile(story: Story, rivals: Sequence[Story]) -> tuple[Question, ...]:
    for rival in rivals:
        if rival.cost < story.cost + _WORTH_ASKING and (names := other_name(story, rival)):
            column = next(k for k, tiles in enumerate(story.end.columns) if names[0] in tiles)
            message = say(
                "The tile that came up in column {column} is hard to see. Which is it?",
                column=column + 1,
            )
            choices = (Choice(names[0], story.end), Choice(names[1], rival.end))
            return (Question("which-tile", message, choices),)
    return ()


def renaming(names: dict[str, str]) -> Event:
    old, new = ", ".join(names), ", ".join(names.values())
    return Event("moved", say("The {old} turns out to be the {new}.", old=old, new=new))
