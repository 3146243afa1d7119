"""Positions, moves, scores and notation, in plain Python.

Moves are in the modules `domingo` and `solitaire`.
"""

from companion.rules import domingo, solitaire
from companion.rules.check import fitting_games, problems
from companion.rules.errors import CompanionError
from companion.rules.json_form import MAX_SETS, position_from_json
from companion.rules.messages import Message, say
from companion.rules.notation import MAX_TEXT_BYTES, parse_position, position_text
from companion.rules.options import (
    GAME_NAMES,
    GAMES,
    OPTIONS,
    SOLITAIRES,
    Option,
    Rules,
    checked_rules,
    options_for,
)
from companion.rules.positions import Columns, Drawn, Laid, Placement, Position, Problem, Square
from companion.rules.scoring import (
    HANDS,
    LINES,
    Hand,
    Line,
    Score,
    ScoredLine,
    Standing,
    hand_of,
    score,
    standings,
)
from companion.rules.solitaire import Move
from companion.rules.tiles import (
    ALL_TILES,
    FACE_DOWN,
    UNKNOWN,
    Cell,
    Tile,
    low_first,
    tile_name,
    tile_of,
)

__all__ = [
    "ALL_TILES",
    "FACE_DOWN",
    "GAMES",
    "GAME_NAMES",
    "HANDS",
    "LINES",
    "MAX_SETS",
    "MAX_TEXT_BYTES",
    "OPTIONS",
    "SOLITAIRES",
    "UNKNOWN",
    "Cell",
    "Columns",
    "CompanionError",
    "Drawn",
    "Hand",
    "Laid",
    "Line",
    "Message",
    "Move",
    "Option",
    "Placement",
    "Position",
    "Problem",
    "Rules",
    "Score",
    "ScoredLine",
    "Square",
    "Standing",
    "Tile",
    "checked_rules",
    "domingo",
    "fitting_games",
    "hand_of",
    "low_first",
    "options_for",
    "parse_position",
    "position_from_json",
    "position_text",
    "problems",
    "say",
    "score",
    "solitaire",
    "standings",
    "tile_name",
    "tile_of",
]
