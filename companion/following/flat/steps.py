"""What a player may do next in a flat layout, legal or not, and how likely each thing is."""

from collections.abc import Iterator
from dataclasses import dataclass

from companion.following.flat.evidence import Evidence
from companion.following.hypothesis import ILLEGAL
from companion.following.record import Record
from companion.rules import AnyMove, Mend, Position, Remove, say

RARE_SLIP = ILLEGAL + 4
"""The cost of a move that nobody would take for legal, such as removing a covered tile."""
_UNDER_WAY = {True: 3.0, False: 5.0}
"""The cost of only some of a removal's tiles having been lifted: for a camera, and in a photo."""


@dataclass(frozen=True)
class Step:
    """It costs `pace` times what a further move does, and `extra`."""

    moves: tuple[AnyMove, ...]
    extra: float = 0.0
    pace: float = 1.0
    objection: str | None = None
    is_under_way: bool = False
    """Whether the moves are only half of a legal one, and so are not to be recorded."""


class Steps:
    """The game's legal moves, and its tiles leaving against the rules. A layout may add more."""

    sizes: tuple[int, ...]
    """How many tiles a removal takes."""

    def __init__(self, record: Record, evidence: Evidence) -> None:
        self.record, self.game, self.evidence = record, record.game, evidence

    def legal(self, position: Position) -> Iterator[Step]:
        return (Step((move,)) for move in self.game.legal_moves(position, self.record.rules))

    def slips(self, position: Position, missing: tuple[str, ...]) -> Iterator[Step]:
        """Yield the illegal moves worth trying, given the tiles that the picture does not show."""
        if not 0 < len(missing) <= max(self.sizes):
            return
        move, legal = Remove(missing), self.game.legal_moves(position, self.record.rules)
        if not (reason := self.game.why_not(position, move, self.record.rules)):
            return
        wholes = (set(each.entries) for each in legal if isinstance(each, Remove))
        if len(missing) not in self.sizes and any(whole.issuperset(missing) for whole in wholes):
            yield Step((move,), _UNDER_WAY[self.evidence.is_placed], is_under_way=True)
            return
        objection = say(
            "That move is not allowed. {reason} Put {tiles} back.",
            reason=reason,
            tiles=", ".join(missing),
        )
        yield Step((move,), self.cost_of_removing(position, missing), objection=objection)

    def cost_of_removing(self, position: Position, entries: tuple[str, ...]) -> float:
        return ILLEGAL if len(entries) in self.sizes else RARE_SLIP

    def untold(self, position: Position) -> float:
        """Return the cost of what lies outside the piles, if this is the position."""
        return 0.0


def against_the_rules(move: AnyMove | Position, reason: str | None, cost: float = ILLEGAL) -> Step:
    """Return an illegal move, or a position to which no move can lead at all."""
    made = Mend(move, afresh=True) if isinstance(move, Position) else move
    return Step((made,), cost, objection=say("That move is not allowed. {reason}", reason=reason))
