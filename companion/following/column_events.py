"""What the player is told of a solitaire's story, or asked."""

from collections.abc import Sequence
from itertools import chain

from companion.following.column_stories import Story
from companion.following.sightings import Event, Sighting
from companion.following.tracker import unchanged, unclear
from companion.reading.results import Choice, Question
from companion.rules import FACE_DOWN, Columns, Move, say, solitaire
from companion.rules.messages import joined


def _move_message(position: Columns, move: Move) -> str:
    tile = position.columns[move.source][-1]
    return say(
        "The {tile} went from column {source} to column {target}.",
        tile=tile,
        source=move.source + 1,
        target=move.target + 1,
    )


def event_of(story: Story) -> Event:
    if story.objection:
        source, target = story.moves[0].to_json()
        message: str = say(
            "That move is not allowed. {reason} Put the tile back from column {target} to column "
            "{source}.",
            reason=story.objection,
            source=source,
            target=target,
        )
        return Event("illegal", message)
    if story.taken_back:
        return Event("taken-back", say("The last move was taken back."))
    if not story.moves:
        return unchanged()
    message = _move_message(story.positions[-2], story.moves[-1])
    if len(story.moves) > 1:
        message = say("{count} moves were made. {last}", count=len(story.moves), last=message)
    return Event("moved", message)


def turned_round(before: Columns, seen: set[str]) -> Event | None:
    turned = [entry for entry in chain(*before.columns) if entry[::-1] in seen - {entry}]
    if before.game != "patience" or not turned:
        return None
    message = say("In Patience no tile may be turned round. Turn the {tile} back.", tile=turned[0])
    return Event("illegal", message)


def catching_up(history: Sequence[Columns], table: Columns) -> Event:
    """Of a table to which no short run of moves leads."""
    if table == history[-1]:
        return unchanged()
    if table in history:
        return Event("taken-back", say("The last move was taken back."))
    dealt = solitaire.opening(table.game)
    if table.face_down == dealt.face_down > history[-1].face_down:
        return Event("moved", say("This is a new deal. The game goes on from the table."))
    missed = Event("moved", say("Some moves were missed. The game goes on from the table."))
    return turned_round(history[-1], {*chain(*table.columns)}) or missed


def face_down(story: Story) -> list[int]:
    """The columns whose free tile has not been turned up."""
    return [k for k, column in enumerate(story.end.columns) if column[-1:] == (FACE_DOWN,)]


def waiting_for_turn_up(story: Story, turned: Story | None, last: bool) -> Sighting:
    column = face_down(story)[0]
    event = Event("unclear", say("Turn up the free tile of column {column}.", column=column + 1))
    if turned is None or turned.objection or turned.end.columns[column][-1:] != ("0-0",):
        return Sighting(event, settled=last)
    message = say("Is the free tile of column {column} the 0-0?", column=column + 1)
    question = Question("double-blank", message, (Choice(say("It is the 0-0"), turned.end),))
    return Sighting(event, questions=(question,), settled=last)


def which_move(before: Columns, close: list[Story]) -> Sighting:
    known = {entry for column in before.columns for entry in column}

    def label(story: Story) -> str:
        each = map(_move_message, story.positions, story.moves)
        move = joined(each) or event_of(story).message
        new = {column[-1] for column in story.end.columns if column} - known
        return say("{move} The {tile} was turned up.", move=move, tile=min(new)) if new else move

    choices = tuple(Choice(label(story), story.end) for story in close if not story.objection)
    if len(choices) < 2:
        return unclear(last=True)
    message = say("Two moves would look the same. Which was made?")
    return Sighting(Event("asked", message), questions=(Question("which-move", message, choices),))
