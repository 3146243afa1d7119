"""Which tile to take from the line of a draft."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from companion.advice.results import PickHint, PickValue
from companion.advice.squares.field import Field
from companion.rules import (
    ALL_TILES,
    CompanionError,
    Rules,
    Square,
    Tile,
    low_first,
    say,
    tile_name,
)
from companion.rules.positions import SIDE

SPREAD = 1.2
"""Tiles differ in their worth to a square by about this many points, as a standard deviation."""
THREAT = 3.0
"""A rival who trails another by this many points is e times less likely to be the one to beat."""


def _worth_of_choice(tiles: int) -> float:
    """Return the points that the best of so many tiles gains over any one, by Blom's formula."""
    return SPREAD * NormalDist().inv_cdf((tiles - 0.375) / (tiles + 0.25))


def pick_hint(
    square: Square,
    line: Sequence[Tile],
    rules: Rules = frozenset(),
    gone: Iterable[Tile] = (),
    taken: Collection[int] = (),
    later: Sequence[Square] = (),
) -> PickHint:
    """Choose the tile that puts a player furthest ahead of the rivals, before any blank is rolled.

    `taken` are the places in the line that have a marker. `later` are the squares of those who pick
    after this player, in order; each is expected to take what suits it best. `gone` are the tiles
    of earlier rounds that are not in this square.
    """
    free = [place for place in range(len(line)) if place not in taken]
    if not free:
        raise CompanionError("no-drawn-tile", say("There is no tile to pick."))
    tiles = [ALL_TILES.index(low_first(line[place])) for place in free]
    turned = Counter(map(low_first, [*gone, *line, *(laid.tile for laid in square.tiles or ())]))

    def worth(player: Square) -> dict[int, float]:
        elsewhere = turned - Counter(low_first(laid.tile) for laid in player.tiles or ())
        field = Field(replace(player, drawn=None), rules, elsewhere.elements())
        return dict(zip(free, field.search.by_tile(field.boards, tiles)[0].tolist(), strict=True))

    own, rivals = worth(square), []
    for other in later[: len(free) - 1]:
        # A rival's square that waits for a die or a correction must not hold up this hint.
        try:
            rivals.append(worth(other))
        except CompanionError:
            rivals.append(dict.fromkeys(free, max(own.values())))
    # Those who have picked are rivals too, but nothing more can be taken from them.
    threats = np.exp([max(rival.values()) / THREAT for rival in rivals])
    threats *= len(rivals) / max(len(rivals) + len(taken), 1) / max(threats.sum(), 1)
    is_last_round = len(square.cells) + 2 >= SIDE * SIDE

    def lead(place: int) -> float:
        picks = [place]
        for rival in rivals:
            picks.append(max((k for k in free if k not in picks), key=rival.__getitem__))
        markers = sorted([*taken, *picks])
        values = [
            player[k] + (not is_last_round) * _worth_of_choice(len(markers) - markers.index(k))
            for player, k in zip([own, *rivals], picks, strict=True)
        ]
        return float(values[0] - threats @ values[1:])

    best, suits = max(free, key=lead), max(free, key=own.__getitem__)
    names = {"tile": tile_name(line[best]), "other": tile_name(line[suits])}
    if own[best] == own[suits]:
        message = say("The {tile} suits this square best.", tile=names["tile"])
    elif best < suits and not is_last_round:
        message = say(
            "The {other} suits you better, but the {tile} lets you pick earlier next round.",
            **names,
        )
    else:
        message = say(
            "The {other} suits you better, but taking the {tile} costs the others more.",
            **names,
        )
    return PickHint(best, tuple(PickValue(line[k], round(own[k], 2)) for k in free), message)
