from dataclasses import replace
from pathlib import Path

from companion import samples
from companion.reading import photos
from companion.reading.square.evidence import ALONE
from companion.vision.photo import open_photo


def test_dice_on_its_blanks_tell_a_square_whose_starting_die_the_finder_missed(monkeypatch):
    photo, find = open_photo(Path(samples.__file__).with_name("domingo.jpg")), photos.find_squares
    expected = photos.read(photo, "domingo").position

    def with_the_start_unfound(*arguments):
        square = find(*arguments)[0]
        [start] = [cell for cell, state in square.best.states.items() if state > ALONE]
        unfound = replace(square.evidence[start], die_found=0)
        return [replace(square, evidence={**square.evidence, start: unfound})]

    monkeypatch.setattr(photos, "find_squares", with_the_start_unfound)
    monkeypatch.setattr(photos, "looks_stacked", lambda detections: True)
    assert photos.read(photo).position == expected
