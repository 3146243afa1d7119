"""A stacked game as a graph to be searched."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product

from companion.advice.stacks.features import BACK, FORGOTTEN, GAME_CODES, JUBILEE, least_moves
from companion.rules import FACE_DOWN, Columns, Move, Rules, low_first, solitaire_named, tile_of

State = tuple[bytes, ...]


@cache
def fits(game: str) -> tuple[tuple[bool, ...], ...]:
    """Tell whether a tile goes onto another, by their codes, or lastly into an empty column."""
    tiles = [(first, second) for first, second in product(range(7), repeat=2)]
    return tuple(
        tuple(solitaire_named(game).goes_onto(tile, below) for below in (*tiles, None))
        for tile in tiles
    )


class Space:
    def __init__(self, game: str, rules: Rules) -> None:
        self.game = GAME_CODES[game]
        self._fits = fits(game)
        self._limit = solitaire_named(game).height_limit(rules)

    def encode(self, position: Columns) -> State:
        def code(entry: str) -> int:
            if (tile := tile_of(entry)) is None:
                return BACK if entry == FACE_DOWN else FORGOTTEN
            first, second = low_first(tile)
            return 7 * first + second

        return tuple(bytes(map(code, column)) for column in position.columns)

    def key(self, columns: Iterable[bytes]) -> State:
        """Return one state for all orders of the columns, where their order is of no account."""
        return tuple(columns if self.game == JUBILEE else sorted(columns))

    def _steps(self, state: State) -> Iterator[tuple[int, int, list[bytes], bool]]:
        targets = [
            (target, column[-1] if column else -1)
            for target, column in enumerate(state)
            if len(column) < self._limit
        ]
        for source, column in enumerate(state):
            if not column:
                continue
            goes_onto, rest, tile = self._fits[column[-1]], column[:-1], column[-1:]
            turns = bool(rest) and rest[-1] >= BACK
            for target, below in targets:
                if goes_onto[below] and target != source:
                    after = list(state)
                    after[source] = rest
                    after[target] += tile
                    yield source, target, after, turns

    def children(self, state: State) -> dict[State, bool]:
        """Return the states one move on, each with whether its move uncovers an unknown tile."""
        return {self.key(after): turns for _, _, after, turns in self._steps(state)}

    def is_won(self, state: State) -> bool:
        """Tell whether a state is won, given that no tile in it is being turned up."""
        return not any(least_moves(self.game, k, column) for k, column in enumerate(state))

    def moves_along(self, start: State, path: Iterable[State]) -> tuple[Move, ...]:
        """Return the moves that take the columns, in their real order, through the states."""
        moves = []
        for wanted in path:
            source, target, after, _ = next(
                step for step in self._steps(start) if self.key(step[2]) == wanted
            )
            moves.append(Move(source, target))
            start = tuple(after)
        return tuple(moves)
