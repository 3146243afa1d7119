"""Patience: tiles lie end to end, and the game is won by turning them all up."""

from companion.rules.games.solitaire import Solitaire
from companion.rules.messages import say
from companion.rules.positions import Columns
from companion.rules.tiles import Tile, tile_name


class Patience(Solitaire):
    name, title, aliases = "patience", say("Patience"), ("忍耐",)
    layouts = ("columns",)
    heights = (1, 2, 3, 4, 5, 6, 7)
    end_to_end = True

    def goes_onto(self, tile: Tile, below: Tile | None) -> bool:
        return below is None or tile[0] == below[1]

    def why_no_fit(self, tile: Tile, below: Tile | None) -> str:
        assert below, "an empty column takes any tile"
        return say(
            "The {tile} must go below a {number}, but the {other} ends in {end}.",
            tile=tile_name(tile),
            number=tile[0],
            other=tile_name(below),
            end=below[1],
        )

    def is_goal(self, position: Columns) -> bool:
        return True
