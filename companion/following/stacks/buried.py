"""Stacks that are taken as they are seen, with the buried tiles that the record knows."""

from dataclasses import replace

from companion.rules import FACE_DOWN, UNKNOWN, Columns, tile_of


def with_buried(known: Columns, seen: Columns) -> tuple[Columns, bool]:
    """The seen tops on the known piles, and whether enough tops are known for it to be one game."""

    def recognised(piles: tuple[tuple[str, ...], ...]) -> int:
        pairs = zip(known.columns, piles, strict=True)
        return sum(bool(now) and now[-1] in was and bool(tile_of(now[-1])) for was, now in pairs)

    piles = max(seen.columns, seen.columns[::-1], key=recognised)
    tops = {pile[-1] for pile in piles if pile}
    heights = [
        was.index(now[-1]) + 1 if now and now[-1] in was and tile_of(now[-1]) else len(now)
        for was, now in zip(known.columns, piles, strict=True)
    ]
    # What the record knows of a height is exact, so any error is in the other stacks.
    guessed = [k for k, pile in enumerate(piles) if pile and pile[-1] not in known.columns[k]]
    while guessed and (missing := sum(map(len, piles)) - sum(heights)):
        k = (min if missing > 0 else max)(guessed, key=heights.__getitem__)
        if heights[k] == 1 and missing < 0:
            break
        heights[k] += 1 if missing > 0 else -1
    built = []
    for was, now, height in zip(known.columns, piles, heights, strict=True):
        stayed = was[
            : min([height - 1, *(n for n, e in enumerate(was) if e in tops - {FACE_DOWN, UNKNOWN})])
        ]
        built.append((*stayed, *[UNKNOWN] * (height - 1 - len(stayed)), now[-1]) if now else ())
    return replace(known, columns=tuple(built)), recognised(piles) >= 2
