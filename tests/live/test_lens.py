import re
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest

from companion.live.calibration import Calibration
from companion.live.lens import LensSurvey
from companion.live.sheet import PAPERS, board, sheet_pdf, sheet_picture
from companion.rules.errors import CompanionError
from tests.live.helpers import table
from tests.live.sheet_views import SIZE, project, sheet_views


def survey_of(frames):
    survey = LensSurvey()
    for frame in frames:
        survey.add(frame)
    return survey


@cache
def fitted():
    return survey_of(sheet_views()).fit()


def test_the_fitted_lens_bends_rays_as_the_true_one():
    rays = np.stack(np.meshgrid(np.linspace(-0.8, 0.8, 9), np.linspace(-0.4, 0.4, 5)), -1)
    truth = project(np.insert(rays.reshape(-1, 2), 2, 1, axis=1)) + 0.5
    assert np.abs(fitted().bend(rays.reshape(-1, 2)) * SIZE - truth).max() < 4
    assert fitted().error < 0.5


def crookedness(frame):
    """How far the sheet's corners lie from a flat grid in perspective, in pixels."""
    corners, ids, _, _ = cv2.aruco.CharucoDetector(board()).detectBoard(frame)
    grid = np.array(board().getChessboardCorners()).reshape(-1, 3)[ids.ravel(), :2]
    flat = cv2.perspectiveTransform(grid[None], cv2.findHomography(grid, corners)[0])[0]
    return np.linalg.norm(flat - corners.reshape(-1, 2), axis=1).mean()


def test_straight_lines_come_out_straight():
    frame = sheet_views()[1]
    assert crookedness(frame) > 0.8
    assert crookedness(Calibration(lens=fitted()).prepare(frame)) < 0.3


def test_a_mirroring_camera_is_measured_too():
    lens = survey_of(cv2.flip(frame, 1) for frame in sheet_views()).fit()
    assert lens.radial[0] == pytest.approx(fitted().radial[0], abs=0.02)
    assert lens.centre[0] == pytest.approx(SIZE[0] - fitted().centre[0], abs=3)


def test_too_few_views_are_refused_with_the_count():
    first = sheet_views()[4]
    survey = survey_of([table(SIZE), first, first, cv2.resize(sheet_views()[7], (1280, 720))])
    with pytest.raises(CompanionError, match="in 1 different views"):
        survey.fit()


def test_a_bent_sheet_is_refused():
    across, down = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in SIZE))
    waves = across + 4 * np.sin(down / 25), down + 4 * np.sin(across / 25)
    survey = survey_of(cv2.remap(frame, *waves, cv2.INTER_LINEAR) for frame in sheet_views())
    with pytest.raises(CompanionError, match="do not agree"):
        survey.fit()


@pytest.mark.parametrize("paper", PAPERS)
def test_a_sheet_has_the_whole_board_and_the_size_of_its_paper(paper):
    page = np.array(sheet_picture(paper).reduce(4))
    assert len(cv2.aruco.CharucoDetector(board()).detectBoard(page)[1]) == 40
    kept = Path(__file__).parents[2] / "calibration" / f"lens-sheet-{paper}.pdf"
    for pdf in (sheet_pdf(paper), kept.read_bytes()):
        points = re.search(rb"MediaBox \[ 0 0 ([\d.]+) ([\d.]+)", pdf).groups()
        assert [float(side) * 25.4 / 72 for side in points] == pytest.approx(PAPERS[paper])
