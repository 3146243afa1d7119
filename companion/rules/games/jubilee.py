"""The Jubilee: the whole set is to be sorted, each column by the lower number of its tiles."""

from companion.rules.games.solitaire import Solitaire
from companion.rules.messages import say
from companion.rules.options import Option, Rules
from companion.rules.positions import Columns

_GOAL = tuple(tuple(f"{low}-{high}" for high in range(low, 7)) for low in range(6, -1, -1))


class Jubilee(Solitaire):
    name, title, aliases = "jubilee", say("The Jubilee"), ("祝祭",)
    heights = (1, 2, 3, 4, 5, 6, 7)
    options = (
        Option(
            "no-limit", say("No height limit"), say("A column may be more than seven tiles high.")
        ),
    )

    def height_limit(self, rules: Rules = frozenset()) -> int:
        return super().height_limit(rules) if "no-limit" in rules else 7

    def is_goal(self, position: Columns) -> bool:
        return self.plain(position).columns == _GOAL
