"""Known positions, and a reader that gives what a test tells it to."""

from companion import reading
from companion.reading.results import Reading
from companion.rules import Columns, Square, problems

ARTICLE = b"6 6 6 6 6\n3 2 3 4 2\n3 2 5 1 4\n2 2 1 6 2\n3 3 3 6 2\n"
OPENING = {"game": "domingo", "grid": [[3]], "drawn": {"tile": [2, 5], "values": [2, 5]}}
ONE_MOVE = Columns(
    "patience",
    tuple(
        (*["#"] * backs, free)
        for backs, free in enumerate(["0-1", "0-2", "0-3", "0-4", "0-5", "0-0", "6-6"])
    ),
)
"""Only the 0-0 takes a tile."""


def box(left, top, side=0.1):
    return (left, top), (left + side, top), (left + side, top + side), (left, top + side)


def reading_of(position, **more):
    """Each place is a tenth of the picture across."""
    if isinstance(position, Square):
        places = range(-2, 6)
        outlines = {(r, c): box(0.3 + c / 10, 0.3 + r / 10) for r in places for c in places}
    else:
        outlines = {(k, n): box(0.1 + k / 10, 0.1 + n / 10) for k in range(7) for n in range(8)}
    return Reading(position, problems(position), outlines=outlines, **more)


def use_reader(monkeypatch, answer):
    """Returns the list of the calls made."""
    calls = []

    def fake(photo, *arguments):
        calls.append((photo.pixels(1000).shape, *arguments))
        if isinstance(answer, Exception):
            raise answer
        return answer

    for name in ("see", "read"):
        monkeypatch.setitem(vars(reading), name, fake)
    return calls
