"""What may have happened to a square between two views, and the question if that stays open."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from companion.following.square_changes import Change, change_between
from companion.following.square_drawn import Waiting
from companion.following.square_memory import SquareMemory
from companion.reading.results import Choice, Question
from companion.reading.square.evidence import ALONE, Evidence
from companion.reading.square.reader import corner_of
from companion.reading.square.search import Guess, guesses
from companion.rules import Cell, Placement, Rules, Square, say
from companion.rules.messages import joined

_NEW_TILE, _THE_DRAWN_TILE = 2.0, -3.0
_ILLEGAL, _TWO_THINGS_AT_ONCE, _LOST_DIE = 3.0, 3.0, 6.0
_FINALISTS, _MOST_CHOICES = 10, 4
_WORTH_ASKING = 2.5
"""A rival this close is right about one time in thirteen."""


class Story(NamedTuple):
    guess: Guess
    change: Change | None

    @property
    def is_legal(self) -> bool:
        return self.change is None or self.change.event.kind != "illegal"


def loses_die(known: Guess, now: Guess) -> bool:
    return any(state > ALONE >= now.states.get(cell, 0) for cell, state in known.states.items())


def _surprise(known: Guess, now: Guess) -> float:
    """A new tile hides and shades its neighbours far more often than they change with it."""
    altered = any(state and now.states.get(c) != state for c, state in known.states.items())
    added = sum(pair not in known.pairs for pair in now.pairs)
    further = added and added - 1 + altered
    return _TWO_THINGS_AT_ONCE * further + _LOST_DIE * loses_die(known, now)


def stories(
    memory: SquareMemory,
    evidence: Mapping[Cell, Evidence],
    waiting: Waiting | None,
    rules: Rules,
    sets: int,
) -> list[Story]:
    """The likeliest first. `waiting` is the drawn tile, if it has left its place."""
    known = memory.known

    def favour(at: Placement, first: int, second: int) -> float:
        if at in known.pairs:
            return memory.refund(at, first, second)
        return _THE_DRAWN_TILE + float(waiting.costs[first, second]) if waiting else _NEW_TILE

    weighed = {cell: memory.with_prior(cell, seen) for cell, seen in evidence.items()}
    found = [replace(g, cost=g.cost + _surprise(known, g)) for g in guesses(weighed, sets, favour)]
    told = []
    for guess in sorted(found, key=lambda guess: guess.cost)[:_FINALISTS]:
        story = Story(guess, change_between(known, guess, rules, sets) if guess.states else None)
        cost = guess.cost + _ILLEGAL * (not story.is_legal)
        told.append(Story(replace(guess, cost=cost), story.change))
    return sorted(told, key=lambda story: story.guess.cost)


def margin(told: Sequence[Story]) -> float:
    """By how much the first story beats the next that ends otherwise."""
    best, *others = (story.guess for story in told)
    rivals = (g for g in others if g.states != best.states or g.pairs != best.pairs)
    return next((rival.cost - best.cost for rival in rivals), np.inf)


def question_about(square: Square, found: Sequence[Guess]) -> Question | None:
    """About the values that the first guess, which `square` is, leaves open."""
    best = found[0]
    close = [g for g in found if g.cost < best.cost + _WORTH_ASKING and g.pairs == best.pairs]
    close = [guess for guess in close if guess.states.keys() == best.states.keys()]
    cells = [c for c, value in best.values.items() if any(g.values[c] != value for g in close)]
    if not cells:
        return None
    choices = {", ".join(str(best.values[cell]) for cell in cells): square}
    for guess in close:
        label = ", ".join(str(guess.values[cell]) for cell in cells)
        tiles = sorted(guess.tiles, key=lambda laid: best.pairs.index(laid.at))
        choices.setdefault(label, Square.from_cells(guess.values, tiles, square.drawn, square.sets))
    top, left = corner_of(best.states)
    places = (
        say("row {row}, column {column}", row=r - top + 1, column=c - left + 1) for r, c in cells
    )
    message = say("This is hard to see: {places}. What lies there?", places=joined(places, "; "))
    asked = tuple(Choice(*each) for each in choices.items())
    return Question("which-value", message, asked[:_MOST_CHOICES])
