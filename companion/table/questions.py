"""Questions stay open until they are answered, so their choices must keep up with the game."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from companion.reading.results import Choice, Question
from companion.rules import (
    Columns,
    Layout,
    Mend,
    Position,
    Row,
    Rules,
    Square,
    problems,
    say,
    solitaire_named,
)
from companion.rules.games.piles import P
from companion.table.state import Seat


def worth_asking(asked: Iterable[Question], rules: Rules) -> tuple[Question, ...]:
    """The questions that leave a choice, without their impossible or repeated choices."""
    kept = []
    for question in asked:
        faults = {c.position: len(problems(c.position, rules)) for c in question.choices}
        fewest = min(faults.values(), default=0)
        choices: dict[Position, Choice] = {}
        for choice in question.choices:
            # The guess is what the game holds meanwhile, so it can always be confirmed.
            if faults[choice.position] == fewest or choice is question.choices[0]:
                choices.setdefault(choice.position, choice)
        if len(choices) > 1 or not question.choices:
            kept.append(replace(question, choices=tuple(choices.values())))
    return tuple(kept)


def is_rereading(choice: Choice) -> bool:
    """Whether a choice is another way to read the tiles of a solitaire's first picture."""
    is_afresh = choice.moves == (Mend(choice.position, afresh=True),)
    return is_afresh and choice.position.kind == "piles"


def carried(old: Seat, new: Seat, rules: Rules) -> tuple[Question, ...]:
    """The old seat's questions, with what has happened since done to each choice too."""
    asked = []
    for question in old.questions:
        if any(choice.moves and not is_rereading(choice) for choice in question.choices):
            continue  # its moves began at the old position
        moved = [(choice, _rebased(choice.position, old, new)) for choice in question.choices]
        choices = tuple(
            Choice(choice.label, position, (Mend(position, afresh=True),) * len(choice.moves))
            for choice, position in moved
            if position
        )
        if question.code == "stock" and isinstance(row := new.position, Row):
            message = say("The stock was taken to have {count} tiles. Check that.", count=row.stock)
            asked.append(replace(question, message=message))
        elif choices or not question.choices:
            asked.append(replace(question, choices=choices))
    return worth_asking(asked, rules)


def shifted(position: Columns, by: int) -> Columns | None:
    """The columns moved to the right, if only empty ones drop off the side."""
    columns = position.columns
    if by and any(columns[-by:] if by > 0 else columns[:-by]):
        return None
    return replace(position, columns=columns[-by:] + columns[:-by])


def shift_between(old: Columns, new: Columns) -> int | None:
    """By how many columns one position is the other moved to the right, if it is."""
    shifts = sorted(range(-6, 7), key=abs)
    return next((k for k in shifts if (s := shifted(old, k)) and s.columns == new.columns), None)


def _rebased(choice: Position, old: Seat, new: Seat) -> Position | None:
    if choice == old.position:
        return new.position
    return _REBASERS[choice.layout](choice, old.position, new.position)


def _rebased_columns(choice: Columns, before: Columns, after: Columns) -> Columns | None:
    game = after.game if choice.game == before.game else choice.game
    if (by := shift_between(before, choice)) is not None:
        return shifted(solitaire_named(game).plain(replace(after, game=game)), by)
    if (by := shift_between(before, after)) is not None:
        return shifted(replace(choice, game=game), by)
    columns = []
    for chosen, was, now in zip(choice.columns, before.columns, after.columns, strict=True):
        stayed = max(n for n in range(len(was) + 1) if was[:n] == now[:n])
        gone = was[stayed:]
        if gone and chosen[-len(gone) :] != gone:
            return None
        columns.append(chosen[: len(chosen) - len(gone)] + now[stayed:])
    return Columns(game, tuple(columns))


def _rebased_face_up(choice: P, before: P, after: P) -> P | None:
    """A corrected tile is corrected in the choice too. A move settles what was asked."""
    was, now = before.contents, after.contents
    if was.keys() != now.keys() or sum(was[at] != now[at] for at in was) > 1:
        return None
    corrected = {was[at]: now[at] for at in was}
    for at, entry in choice.contents.items():
        is_same_place = was.get(at) == entry
        choice = choice.with_entry(at, now[at] if is_same_place else corrected.get(entry, entry))
    return choice


def _rebased_row(choice: Row, before: Row, after: Row) -> Row | None:
    """What the player has said of the stock and the removed tiles holds for every choice."""
    rows = (replace(each, removed=()) for each in (choice, before, after))
    rebased = _rebased_face_up(*rows)
    return rebased and replace(after, row=rebased.row)


def _rebased_square(choice: Square, before: Square, after: Square) -> Square | None:
    """Once another tile is laid, the table has settled whatever was asked about a square."""
    was, now = before.cells, after.cells
    if was.keys() != now.keys():
        return None
    drawn = choice.drawn if after.drawn == before.drawn else after.drawn
    if choice.cells == was and choice.tiles == before.tiles:
        return replace(after, drawn=drawn)
    return replace(choice, drawn=drawn) if was == now else None


SHIFTS: dict[Layout, Callable[..., int | None]] = {"columns": shift_between}
"""For the layouts in which an answer can move the whole game sideways."""
_REBASERS: dict[Layout, Callable[..., Position | None]] = {
    "square": _rebased_square,
    "columns": _rebased_columns,
    "sideways": _rebased_face_up,
    "row": _rebased_row,
}
