import numpy as np
import pytest

import companion
from companion import overlay
from companion.overlay import piles
from companion.reading.results import Doubt, Reading
from companion.rules import Square
from companion.vision.photo import Photo, open_photo
from tests.cli.fakes import ONE_MOVE, OPENING, reading_of
from tests.rules.games import luzon, row
from tests.vision.picture_files import STORED, scene, turned


def black():
    return Photo.from_array(np.zeros((1000, 1000, 3), np.uint8))


def inside(pixels, outline):
    (left, top), _, (right, bottom), _ = np.rint(np.array(outline) * 1000).astype(int)
    return pixels[top + 6 : bottom - 6, left + 6 : right - 6]


def has(pixels, colour):
    return (pixels == colour).all(axis=2).any()


def test_sure_doubtful_and_wrong_cells_look_different():
    reading = reading_of(Square(((3, 0, 5),)), doubts=(Doubt("Look.", (0, 2)),))
    pixels = overlay.drawn(reading, black())
    colours = [overlay.SURE, overlay.PROBLEM, overlay.DOUBT]
    for column, colour in enumerate(colours):
        cell = inside(pixels, reading.outlines[0, column])[10:, 10:]
        assert [other for other in colours if has(cell, other)] == [colour]
    assert not inside(pixels, reading.outlines[2, 0]).any()


@pytest.mark.parametrize("orientation", STORED)
def test_it_lines_up_however_the_photo_was_stored(orientation):
    reading = reading_of(Square(((3, 4, 5),)))
    photos = (open_photo(turned(scene(300, 200), "PNG", k)) for k in (1, orientation))
    assert np.array_equal(*(overlay.drawn(reading, photo) for photo in photos))


def test_a_domingo_hint_lights_its_two_cells():
    reading = reading_of(companion.read(OPENING).position)
    hinted = companion.hint(reading, think=0)
    pixels = overlay.drawn(hinted, black())
    lit = {at for at, box in reading.outlines.items() if has(inside(pixels, box), overlay.HINT)}
    assert lit == set(hinted.advice.place)


def test_a_solitaire_hint_is_an_arrow_from_the_free_tile_to_its_new_place():
    reading = reading_of(ONE_MOVE)
    hinted = companion.hint(reading, think=0.01)
    pixels = overlay.drawn(hinted, black())
    source, target = hinted.advice.moves[0]
    for at in ((source, source), (target, target + 1)):
        assert has(inside(pixels, reading.outlines[at]), overlay.HINT)
    assert not has(inside(pixels, reading.outlines[6, 6]), overlay.HINT)


@pytest.mark.parametrize("position", [OPENING, ONE_MOVE])
def test_a_typed_position_gets_a_diagram_with_its_hint(position):
    pixels = overlay.drawn(companion.hint(position, think=0.01), None)
    assert has(pixels, overlay.SURE) and has(pixels, overlay.HINT)


@pytest.mark.parametrize(
    ("position", "diagram", "first"),
    [
        (luzon("6-6 1-2 | 0-0 | | |", "4-5"), piles.columns_diagram, {(0, 1), (5, 0)}),
        (luzon("1-2 4-5 | | | |"), piles.columns_diagram, set()),
        (row("2-6 0-3 1-6 4-6"), piles.row_diagram, {(0, 1)}),
    ],
)
def test_each_removal_is_numbered_on_its_tiles_and_the_first_is_lit(position, diagram, first):
    outlines = diagram(position)
    pixels = overlay.drawn(companion.hint(Reading(position, (), outlines=outlines)), black())
    tiles = {at: inside(pixels, outlines[at]) for at in position.contents}
    assert all(has(tile, overlay.HINT) for tile in tiles.values())
    assert {at for at, tile in tiles.items() if tile.any(axis=2).all()} == first
