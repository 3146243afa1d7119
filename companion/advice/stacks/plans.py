"""The plan for a stacked game: the turn-up from which the fewest moves should win."""

from companion.advice.plans import Plan, Planner, forgotten_tiles, win_chance
from companion.advice.stacks.features import BACK, FORGOTTEN
from companion.advice.stacks.network import StackNetwork, network_for
from companion.advice.stacks.search import Allowance, breadth_first, flood, path_to
from companion.advice.stacks.space import Space, State
from companion.rules import Columns, Rules

NEAR_WORK = 25_000
"""`breadth_first` may try this many moves for each second of thinking. More gains little."""
FAR_WORK = 60_000
"""`flood` may try this many moves for each second of thinking."""
LEAST_FAR_WORK = 6000
"""`flood` may always try this many moves, which finds most final solutions of The Jubilee."""


def plan(position: Columns, rules: Rules, think: float) -> Plan:
    space, network = Space(position.game, rules), network_for(position.game, rules)
    start, is_all_known = space.encode(position), not position.face_down + forgotten_tiles(position)
    path, is_complete = _path(space, network, space.key(start), is_all_known, think)
    if not path:
        return Plan(is_hopeless=is_complete)
    chance = win_chance(network.chance_fit, network.values(path[-1:])[0], position.face_down)
    return Plan(space.moves_along(start, path), chance)


def _path(
    space: Space, network: StackNetwork, root: State, is_all_known: bool, think: float
) -> tuple[list[State], bool]:
    """Return the way to the best turn-up nearby, or else to the first that is found further off.

    With it comes whether every position that can be reached was tried.
    """
    near = breadth_first(space, root, Allowance(NEAR_WORK * think))
    if near.win:
        return path_to(near.win, near.parents), False
    if near.turn_ups:
        values = dict(zip(near.turn_ups, network.values(list(near.turn_ups)), strict=True))
        best = min(values, key=lambda end: near.turn_ups[end] + values[end])
        return path_to(best, near.parents), False
    if near.complete:
        return [], True
    far = flood(space, root, network.values, Allowance(max(FAR_WORK * think, LEAST_FAR_WORK)))
    # Getting nearer is advice only once all is face up: before, a plan must end in a turn-up.
    is_useful = far.arrived or (is_all_known and not far.complete)
    return far.path if is_useful else [], far.complete


def worth(position: Columns, rules: Rules) -> float:
    """Return minus the moves that a position should still take."""
    state = Space(position.game, rules).encode(position)
    state = tuple(c[:-1] + bytes([BACK]) if c and c[-1] == FORGOTTEN else c for c in state)
    return -network_for(position.game, rules).values([state])[0]


# A plan that seems less than a whole move longer may well be no longer.
STACKS = Planner(plan, worth, "moves", margin=0.75)
