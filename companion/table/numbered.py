"""In a numbered deal the companion draws, rolls and turns up, within the step that led to it."""

import secrets
from dataclasses import replace

from companion.rules import Draw
from companion.table.edit import GameEdit
from companion.table.kinds import handling_of

_MOST_CHANCES = 28
"""No position waits for more rolls or turn-ups than a set has tiles."""


def any_deal() -> int:
    """Pick a number that is short enough to tell a friend, and is no day's deal."""
    return 1 + secrets.randbelow(999_999)


def settle(edit: GameEdit) -> None:
    """With several players the tiles wait to be called, and only the dice are rolled."""
    if not (deal := edit.deal) or edit.state.ended:
        return
    for index in range(len(edit.state.seats)):
        trial = replace(edit.trial(), index=index)
        for _ in range(_MOST_CHANCES):
            move = deal.chance_move(trial.seat.position, edit.rules)
            if move is None or (type(move) is Draw and edit.setup.mode != "solo"):
                break
            handling_of(trial.seat).make(trial, [move], True)
        edit.accept_as_one(trial)
        if index == edit.index:
            edit.lines = trial.lines
