"""One check for the positions of every game."""

from companion.rules.columns_check import columns_problems
from companion.rules.options import SOLITAIRES, Rules
from companion.rules.positions import Columns, Position, Problem, Square
from companion.rules.square_check import square_problems


def problems(position: Position, rules: Rules = frozenset()) -> tuple[Problem, ...]:
    """Each rule that a position breaks. A legal one, finished or not, has none.

    >>> [problem.message for problem in problems(Square(((3, 0, 5),)))]
    ['Roll a die for row 1, column 2.']
    """
    if isinstance(position, Square):
        return tuple(square_problems(position, rules))
    return tuple(columns_problems(position, rules))


def fitting_games(
    columns: tuple[tuple[str, ...], ...], rules: Rules = frozenset()
) -> tuple[str, ...]:
    """The solitaires in which these columns could come about."""
    return tuple(game for game in SOLITAIRES if not problems(Columns(game, columns), rules))
