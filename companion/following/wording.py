"""Moves that a picture shows, in the player's words."""

from collections.abc import Iterator, Sequence

from companion.following.hypothesis import Hypothesis
from companion.following.record import Record
from companion.reading.results import Choice
from companion.rules import UNKNOWN, AnyMove, Lay, Mend, Move, Position, TakeBack, TurnUp, say
from companion.rules.messages import joined
from companion.rules.moves import PLAYERS_MOVES, DrawNext, Remove

_MOST_CHOICES = 4
"""Answers to one question. More would not fit a phone's screen."""


def _replayed(record: Record, moves: Sequence[AnyMove]) -> Iterator[tuple[Position, AnyMove]]:
    """Each move with the position in which it was made."""
    position, earlier = record.position, iter(record.earlier)
    for move in moves:
        yield position, move
        if isinstance(move, TakeBack):
            position = next(earlier)
        else:
            position = (
                move.position if isinstance(move, Mend) else record.game.apply(position, move)
            )


def _taken_back(count: int) -> str:
    if count == 1:
        return say("The last move was taken back.")
    return say("The last {count} moves were taken back.", count=count)


def _sentences(record: Record, moves: Sequence[AnyMove]) -> Iterator[str]:
    for (position, move), after in zip(_replayed(record, moves), (*moves[1:], None), strict=False):
        if isinstance(move, DrawNext) and isinstance(after, TurnUp):
            continue  # naming the new tile tells of its draw too
        if isinstance(move, TakeBack):
            if not isinstance(after, TakeBack):
                yield _taken_back(moves.count(move))
        elif isinstance(move, Mend):
            yield say("The record was put right.")
        elif isinstance(move, Lay):
            # The cells as they are numbered once the tile lies there.
            row, column = (min(axis) + 1 for axis in zip(*move.at, strict=True))
            laid = record.game.describe(position, move)
            place = say("row {row}, column {column}", row=max(row, 1), column=max(column, 1))
            way = say("across") if move.at[0][0] == move.at[1][0] else say("down")
            yield say("{laid} ({way} from {place})", laid=laid, way=way, place=place)
        elif isinstance(move, PLAYERS_MOVES) or (
            isinstance(move, TurnUp) and move.entry != UNKNOWN
        ):
            yield record.game.describe(position, move)


def account_of(record: Record, moves: Sequence[AnyMove]) -> str:
    sentences = list(dict.fromkeys(_sentences(record, moves)))
    if not moves:
        return say("Nothing has changed.")
    return joined(sentences[-6:]) if sentences else say("The values in the square were updated.")


def choices_of(record: Record, close: Sequence[Hypothesis]) -> tuple[Choice, ...]:
    """The accounts as answers, no two of which read the same, and last "Neither"."""
    choices: dict[str, Choice] = {}
    for account in close[:_MOST_CHOICES]:
        label = joined(_sentences(record, account.moves)) or say("Nothing has changed.")
        if account.objection:
            label = say("{moves} That breaks a rule.", moves=label)
        if label in choices:
            label = say("{moves} (way {number})", moves=label, number=len(choices) + 1)
        choices[label] = Choice(label, account.end, account.moves)
    return (*choices.values(), Choice(say("None of these"), record.position))


def put_back(record: Record, account: Hypothesis) -> str:
    """What to do to a table that still shows a move which was undone on the page."""
    steps = []
    for position, move in _replayed(record, account.moves):
        if isinstance(move, Move):
            step = say(
                "Put the {tile} back from column {target} to column {source}.",
                tile=position.contents[move.source, _height(position, move.source) - 1],
                target=move.target + 1,
                source=move.source + 1,
            )
            steps.append(step)
        elif isinstance(move, Lay):
            steps.append(say("Lift the last tile off the square."))
        elif isinstance(move, Remove):
            steps.append(say("Put {tiles} back.", tiles=", ".join(move.entries)))
        elif isinstance(move, DrawNext):
            steps.append(say("Put the last tile back into the stock."))
    advice = say("The page has undone this. To keep it after all, play on or press Redo.")
    return joined([*dict.fromkeys(reversed(steps)), advice])


def _height(position: Position, column: int) -> int:
    return sum(place[0] == column for place in position.contents)
