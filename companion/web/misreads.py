"""A misread photo and its correction, kept on request as a case to measure the reader by."""

import json
from pathlib import Path
from typing import Any

from companion.rules import FACE_DOWN, CompanionError, problems, say, score, tile_of
from companion.table import Seat, Setup
from companion.table.folder import replace_file
from companion.table.square_edit import SquareEdit
from companion.web.photos import Shot, as_jpeg


def save(data_folder: Path, shot: Shot, seat: Seat, setup: Setup) -> Path:
    """Write a folder with `photo.jpg`, as pixels alone, and its `truth.json`."""
    from companion.vision.photo import CLOSE_LOOK, open_photo

    if seat.offer or seat.moves != shot.moves:
        message = say("The game no longer stands as in the photo. Take a new one, and correct it.")
        raise CompanionError("conflict", message)
    folder = data_folder / "misreads" / f"{seat.position.game}-{shot.serial}"
    truth = json.dumps({"photo.jpg": _truth(seat, setup)})
    try:
        replace_file(folder / "photo.jpg", as_jpeg(open_photo(shot.source), CLOSE_LOOK, 95))
        replace_file(folder / "truth.json", truth.encode())
    except OSError as error:
        message = say("The photo cannot be saved: {reason}.", reason=error.strerror)
        raise CompanionError("storage", message) from error
    return folder


def _truth(seat: Seat, setup: Setup) -> dict[str, Any]:
    position = seat.position
    tags = ["misread", *sorted(setup.rules)]
    truth: dict[str, Any] = {"game": position.game, "labelled_by": "player", "tags": tags}
    if broken := problems(position, setup.rules):
        truth["problem"] = broken[0].code
    return truth | _PIECES[position.kind](seat, tags)


def _piles(seat: Seat, _: list[str]) -> dict[str, Any]:
    entries = seat.piles.tiles_in_play
    tiles = sorted(sorted(tile) for tile in map(tile_of, entries) if tile)
    pieces = {"tiles": tiles, "dice": [], "face_down": entries.count(FACE_DOWN)}
    return seat.position.to_json() | pieces


def _square(seat: Seat, tags: list[str]) -> dict[str, Any]:
    position, truth = seat.square, dict[str, Any]()
    board = SquareEdit.of(seat)
    if position.drawn:
        truth["drawn"] = sorted(position.drawn.tile)
    if any(fix.seen == 0 for fix in seat.fixes):
        # The photo may show no die where the grid has a value.
        tags.append("value-tapped-in")
    return truth | {
        "grid": position.grid,
        "score": score(position).total,
        "sets": position.sets,
        "tiles": sorted(sorted(laid.tile) for laid in board.tiles),
        "dice": sorted(n for cell, n in board.cells.items() if n and board.takes_die(cell)),
        "face_down": 0,
    }


_PIECES = {"square": _square, "piles": _piles}
