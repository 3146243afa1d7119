"""A solitaire's positions so far, and what else its doubtful tiles may be."""

from collections.abc import Iterator

from companion.following.column_doubts import OtherName, names_between
from companion.following.column_stories import renamed
from companion.rules import Columns

_OVERRULING = 6.0
"""The margin for going back on a player's correction, which may have been a slip of the finger."""


class History:
    def __init__(self) -> None:
        self.positions: list[Columns] = []
        self.other_names: dict[str, OtherName] = {}

    def return_to(self, position: Columns) -> bool:
        """Whether the game has been there. What led to it can then still be taken back."""
        if position not in self.positions:
            return False
        while self.positions[-1] != position:
            self.positions.pop()
        return True

    def adopt(self, position: Columns) -> None:
        if self.return_to(position):
            return
        if self.positions and (names := names_between(self.positions[-1], position)):
            self.rename(*names)
            self.other_names[names[1]] = OtherName(names[0], _OVERRULING)
        else:
            self.other_names.clear()
        if not self.return_to(position):
            self.positions = [position]

    def with_names(self, names: dict[str, str]) -> list[Columns]:
        return [renamed(position, names) for position in self.positions]

    def rename(self, guess: str, name: str) -> None:
        self.positions = self.with_names({guess: name})
        self.other_names.pop(guess, None)

    def alternatives(self) -> Iterator[tuple[str, OtherName, list[Columns]]]:
        """Each doubtful tile, and the game as it would have gone by its other name."""
        for guess, other in self.other_names.items():
            if (positions := self.with_names({guess: other.name}))[-1] != self.positions[-1]:
                yield guess, other, positions
