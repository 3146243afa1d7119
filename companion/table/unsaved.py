"""A game that is followed from the command line, by the same steps as a saved one."""

from companion.following.record import Record
from companion.following.verdict import Verdict
from companion.rules import Mend, Position, Rules, game_named
from companion.table import actions, pictures
from companion.table.edit import GameEdit
from companion.table.square_edit import with_tiles
from companion.table.state import Seat, Setup, State, Step


class UnsavedGame:
    def __init__(self, game: str, rules: Rules = frozenset(), sets: int = 1) -> None:
        opening = State((Seat(game_named(game).opening(sets)),))
        self._edit = GameEdit(Setup(rules=rules, sets=sets), [Step("", opening)])

    def join(self, position: Position) -> None:
        """Go on from a position that was typed."""
        pictures.make(self._edit, [Mend(with_tiles(position), afresh=True)])

    @property
    def seat(self) -> Seat:
        return self._edit.seat

    @property
    def record(self) -> Record:
        return pictures.record_of(self._edit)

    def take(self, verdict: Verdict, is_photo: bool = False) -> None:
        self._edit.lines.clear()
        pictures.take(self._edit, verdict, is_photo)

    def act(self, **action: object) -> None:
        """Do what a tap on the page would."""
        actions.perform(self._edit, action)
