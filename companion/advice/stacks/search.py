"""Two searches that cannot send a player in a circle, though they remember nothing.

Both are bounded by work, not time, and both have this property: asked again from any state of
their plan, with the same work, they find the rest of that plan or a better one.
"""

import heapq
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from companion.advice.stacks.space import Space, State

_STEP_WORK = 4
"""Valuing a state's children takes about as long as trying this many moves."""


@dataclass
class Allowance:
    """The number of moves that a search may still try."""

    work: float


def path_to(state: State, parents: Mapping[State, State]) -> list[State]:
    """Return the states after the root, which is its own parent, up to `state`."""
    path = []
    while parents[state] != state:
        path.append(state)
        state = parents[state]
    return path[::-1]


@dataclass
class Nearby:
    """`turn_ups` has the number of moves to each. If `complete`, nothing more can be reached."""

    parents: dict[State, State]
    turn_ups: dict[State, int]
    win: State | None = None
    complete: bool = False


def breadth_first(space: Space, root: State, allowance: Allowance) -> Nearby:
    """Search breadth first, up to each turn-up.

    Whatever comes before a state when seen from one move along its path also came before it from
    the root. So the same work finds it again, one move nearer.
    """
    found, queue = Nearby({root: root}, {}), deque([(root, 0)])
    while queue and allowance.work > 0:
        state, depth = queue.popleft()
        children = space.children(state)
        allowance.work -= len(children)
        for child, turns in children.items():
            if child in found.parents:
                continue
            found.parents[child] = state
            if turns:
                found.turn_ups[child] = depth + 1
            elif space.is_won(child):
                found.win = child
                return found
            else:
                queue.append((child, depth + 1))
    found.complete = not queue
    return found


@dataclass(frozen=True)
class Flood:
    """The way to a turn-up or the win if `arrived`, or else to the lowest state that was met."""

    path: list[State]
    arrived: bool
    complete: bool = False


def flood(
    space: Space,
    root: State,
    heights: Callable[[Sequence[State]], list[float]],
    allowance: Allowance,
) -> Flood:
    """Search on from whichever state has the lowest estimate, or height, until a way is found.

    This is Prim's algorithm, a move weighing as much as its higher end. A move that can be part of
    a circle can be taken back, and no two weigh the same. So there is one least spanning tree,
    wherever the search starts, and every plan follows it.
    """
    marks = {root: (heights([root])[0], root)}
    parents: dict[State, State] = {}
    edges = [(marks[root], marks[root], root, root)]
    while edges and allowance.work > 0:
        *_, state, parent = heapq.heappop(edges)
        if state in parents:
            continue
        parents[state] = parent
        children = space.children(state)
        allowance.work -= len(children) + _STEP_WORK
        ends = [child for child, turns in children.items() if turns or space.is_won(child)]
        if ends:
            _, end = min(zip(heights(ends), ends, strict=True))
            return Flood([*_shortened(space, root, path_to(state, parents)), end], arrived=True)
        new = [child for child in children if child not in marks]
        marks.update(zip(new, zip(heights(new), new, strict=True), strict=True))
        for child in children.keys() - parents.keys():
            low, high = sorted((marks[state], marks[child]))
            heapq.heappush(edges, (high, low, child, state))
    path = path_to(min(parents, key=marks.__getitem__), parents) if parents else []
    return Flood(_shortened(space, root, path), arrived=False, complete=not edges)


def _shortened(space: Space, root: State, path: list[State]) -> list[State]:
    """Return the fewest moves that keep to the path's states and to their order."""
    rest: dict[State, list[State]] = {}
    for state in reversed([root, *path]):
        ways = ([child, *rest[child]] for child in space.children(state) if child in rest)
        rest[state] = min(ways, key=len, default=[])
    return rest[root]
