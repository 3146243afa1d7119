import dataclasses
import doctest
import inspect
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import companion
from companion.rules import Columns, CompanionError, Row, Square
from tests.cli.fakes import ARTICLE, ONE_MOVE, OPENING, reading_of, use_reader
from tests.vision.picture_files import saved, scene

# What is promised: a later version may add to these, and may take nothing away.
FUNCTIONS = {
    "see": "source * highest",
    "read": "source game * rules sets",
    "score": "source * rules sets",
    "hint": "source game * rules sets think drawn rolls",
}
TYPES = {
    "Pieces": "pieces sure retake tiles dice face_down pips left_out",
    "Reading": "position sure problems doubts questions retake outlines",
    "Scored": "reading total lines",
    "Hinted": "reading advice",
    "SquareHint": "place expected_score message options",
    "ColumnsHint": "status moves win_chance message steps options",
    "Square": "game grid tiles drawn sets",
    "Columns": "game columns reserve",
    "Row": "game row stock removed",
}


def test_the_public_names_are_these():
    assert set(companion.__all__) == {*FUNCTIONS, *TYPES, "Position", "CompanionError"}
    assert companion.Position == Square | Columns | Row
    assert companion.CompanionError is CompanionError
    assert not hasattr(companion, "photo_or_position")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_keeps_its_parameters(name):
    parameters = inspect.signature(getattr(companion, name)).parameters.values()
    by_place, _, by_name = (part.split() for part in FUNCTIONS[name].partition("*"))
    assert [p.name for p in parameters if p.kind != p.KEYWORD_ONLY] == by_place
    assert {p.name for p in parameters} >= set(by_name)


@pytest.mark.parametrize("name", TYPES)
def test_a_type_keeps_its_attributes(name):
    kind = getattr(companion, name)
    attributes = {*dir(kind), *(field.name for field in dataclasses.fields(kind))}
    assert attributes >= {*TYPES[name].split(), "to_json"}


def test_importing_the_package_switches_telemetry_off():
    program = "import os, companion; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment).strip() == b"1"


def test_a_position_may_come_in_any_form(tmp_path):
    path = tmp_path / "grid"
    path.write_bytes(ARTICLE)
    reading = companion.read(ARTICLE)
    as_json = reading.position.to_json()
    forms = [path, str(path), reading, reading.position, as_json, json.dumps(as_json).encode()]
    assert [companion.score(form).total for form in forms] == [26] * 6
    assert companion.score(path, rules="ordered-straights").total == 16


def test_a_photo_may_be_a_file_its_bytes_or_a_frame(tmp_path, monkeypatch):
    calls = use_reader(monkeypatch, reading_of(ONE_MOVE))
    path = tmp_path / "photo"
    path.write_bytes(saved(scene(), "PNG"))
    for form in (path, str(path), path.read_bytes(), np.zeros((64, 96, 3), np.uint8)):
        companion.see(form)
        assert companion.read(form).position == ONE_MOVE
    assert [call[0] for call in calls] == [(64, 96, 3)] * 8


def test_more_sets_allow_a_tile_twice():
    tiles = [{"tile": [1, 2], "at": [[row, 1], [row, 2]]} for row in (0, 1)]
    twice = {"game": "domingo", "grid": [[3, 1, 2], [None, 1, 2]], "tiles": tiles}
    assert companion.read(twice).problems
    assert not companion.read(twice, sets=2).problems
    assert not companion.read(twice | {"sets": 2}).problems


@pytest.mark.parametrize("source", [ONE_MOVE, reading_of(ONE_MOVE), Square(((9,),))])
def test_a_position_built_in_code_is_checked(source):
    with pytest.raises(CompanionError) as caught:
        companion.score(source)
    assert caught.value.code == "bad-position"


@pytest.mark.parametrize("wrong", [{"game": "chess"}, {"sets": 0}, {"think": float("nan")}])
def test_a_wrong_argument_is_a_value_error(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        companion.hint(OPENING, **wrong)


def test_what_is_no_source_is_a_type_error():
    with pytest.raises(TypeError, match="list"):
        companion.read([[1, 2, 3]])


def test_the_examples_in_the_manual_hold():
    page = Path(__file__).parent.parent / "docs/api.md"
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed
