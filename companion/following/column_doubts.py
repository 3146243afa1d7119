"""A tile that was hard to read when it came up: play goes on with a guess, which is asked about."""

from collections.abc import Iterator, Sequence

from companion.following.column_stories import Story
from companion.following.sightings import Event
from companion.reading.results import Choice, Question
from companion.rules import say, tile_of

_WORTH_ASKING = 2.5


def other_name(story: Story, rival: Story) -> tuple[str, str] | None:
    """What each calls one tile, if they differ in nothing else."""
    if rival.moves != story.moves or rival.taken_back or story.taken_back:
        return None
    columns = zip(story.end.columns, rival.end.columns, strict=True)
    names = [(a, b) for pair in columns for a, b in zip(*pair, strict=True) if a != b]
    return names[0] if len(names) == 1 and all(map(tile_of, names[0])) else None


def other_names(story: Story, rivals: Sequence[Story], margin: float) -> Iterator[tuple[str, str]]:
    close = (rival for rival in rivals if rival.cost < story.cost + margin)
    return filter(None, (other_name(story, rival) for rival in close))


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
