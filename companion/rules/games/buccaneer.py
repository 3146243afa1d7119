"""Buccaneer: seven stacks of four, to be rebuilt on the seven doubles."""

from companion.rules.games.solitaire import Solitaire
from companion.rules.messages import say
from companion.rules.positions import Columns


class Buccaneer(Solitaire):
    name, title, aliases = "buccaneer", say("Buccaneer"), ("海賊",)
    heights = (4, 4, 4, 4, 4, 4, 4)

    def is_goal(self, position: Columns) -> bool:
        bases = {column[0] for column in position.columns if column}
        return bases == {f"{number}-{number}" for number in range(7)}
