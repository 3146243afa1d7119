from dataclasses import replace

import click
import pytest
from click.testing import CliRunner

from calibration import doubts
from companion.reading.doubts import THRESHOLDS
from companion.vision.nets import WEIGHTS
from models.__main__ import main
from models.runs import Run


def test_runs_that_differ_share_no_scenes_or_checkpoints(tmp_path):
    (tmp_path / "oak.jpg").write_bytes(b"oak")
    changes = [{}, {"seed": 1}, {"share": 0.01}, {"start": WEIGHTS}, {"tables": tmp_path}]
    changes.append({"low": True})
    folders = [replace(Run(), **change).folder(tmp_path) for change in changes]
    assert len(set(folders)) == len(changes)
    assert Run().folder(tmp_path) == folders[0]


def test_a_trial_cannot_replace_the_shipped_weights(tmp_path):
    done = CliRunner().invoke(main, ["--share", "0.01", "--install", "1", "--work", str(tmp_path)])
    assert (done.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "not fit to ship" in done.output


def test_a_doubt_threshold_is_the_lowest_that_meets_the_target_or_none():
    def wrong_with_chance(chance):
        return False, chance > THRESHOLDS["square"]

    assert doubts.fit("square", wrong_with_chance, [0.5, 0.987]) == 0.99
    with pytest.raises(click.ClickException, match="1 of them sure"):
        doubts.fit("square", wrong_with_chance, [0.5, 0.9999])


@pytest.mark.parametrize("words", [[], ["--start", str(WEIGHTS), "--install", "5"]])
def test_a_low_run_needs_a_reader_and_one_of_its_own_rounds(words, tmp_path):
    done = CliRunner().invoke(main, ["--low", *words, "--work", str(tmp_path)])
    assert (done.exit_code, list(tmp_path.iterdir())) == (2, [])
