"""Measuring a lens from views of the printed sheet."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.live.calibration import Lens, Size, size_of
from companion.live.sheet import board
from companion.rules.errors import CompanionError
from companion.rules.messages import say
from companion.vision.photo import Pixels

LEAST_VIEWS = 10
"""Views of the sheet that are needed to tell distortion from the sheet's own tilt."""
MOST_VIEWS = 40
"""Views after which the lens is fitted, since more would only make the fit slow."""
ZONES = 3
"""The picture is cut into ZONES × ZONES parts, and the sheet must have been seen in each."""
_LEAST_CORNERS = 12
"""Corners of the sheet that make a view: three times the four that fix its pose."""
_CORNERS_A_ZONE = 8
"""Corners that each ninth of the picture must have seen, to be measured and not guessed."""
_LEAST_SHIFT = 0.04
"""Of the frame's width: a view nearer than this to an earlier one adds nothing."""
_WORST_ERROR = 1.5 / 1280
"""The share of the frame's width by which a fit may miss. More means a bent sheet or blur."""


@dataclass(frozen=True)
class _SheetView:
    ids: NDArray[np.int32]
    corners: NDArray[np.float32]

    def shift_from(self, other: "_SheetView") -> float:
        _, mine, theirs = np.intersect1d(self.ids, other.ids, return_indices=True)
        shifts = np.linalg.norm(self.corners[mine] - other.corners[theirs], axis=1)
        return float(shifts.mean()) if shifts.size else np.inf


class LensSurvey:
    """Collects views of the sheet until they cover the picture, and fits the lens to them."""

    def __init__(self) -> None:
        self._board = board()
        self._detector = cv2.aruco.CharucoDetector(self._board)
        self._views: list[_SheetView] = []
        self._size: Size = (0, 0)

    @property
    def views(self) -> int:
        return len(self._views)

    @property
    def covered(self) -> list[bool]:
        """For each zone, row by row, whether the sheet has been seen there."""
        counts = np.zeros((ZONES, ZONES), int)
        for view in self._views:
            column, row = np.clip(view.corners / self._size * ZONES, 0, ZONES - 1).astype(int).T
            np.add.at(counts, (row, column), 1)
        return [bool(count >= _CORNERS_A_ZONE) for count in counts.flat]

    @property
    def enough(self) -> bool:
        return self.views >= LEAST_VIEWS and all(self.covered)

    def add(self, frame: Pixels) -> str:
        """Keep the frame's view of the sheet, if it is a new one. Says what to do next."""
        view = self._find(frame)
        if view is None:
            return say("Show the sheet to the camera, flat and near enough to fill a third of it.")
        if self._views and size_of(frame) != self._size:
            return say("This picture has another size than the first, and was left out.")
        self._size = size_of(frame)
        if any(view.shift_from(seen) < _LEAST_SHIFT * self._size[0] for seen in self._views):
            return say("Move the sheet to another part of the picture, and tilt it another way.")
        before = self.covered
        self._views.append(view)
        if self.views > MOST_VIEWS and self.covered == before:
            self._views.pop()
        if self.views >= LEAST_VIEWS and not self.enough:
            return say("Now take the sheet to the edges and corners of the picture.")
        return say("Good. Move the sheet on, slowly.")

    def fit(self) -> Lens:
        if not self.enough:
            message = say(
                "The sheet was seen in {views} different views, and in {zones} of the picture's 9 "
                "parts. It takes {least} views, which reach every edge and corner.",
                views=self.views,
                zones=sum(self.covered),
                least=LEAST_VIEWS,
            )
            raise CompanionError("bad-calibration", message)
        _, errors = self._fit(self._views)
        # A view that was caught in mid-movement fits far worse than the rest.
        usual = 2.5 * np.median(errors)
        lens, _ = self._fit([v for v, e in zip(self._views, errors, strict=True) if e <= usual])
        if not lens.error <= _WORST_ERROR * max(self._size):
            message = say(
                "The views do not agree with each other. Stick the sheet on something stiff, move "
                "it slowly, and try again."
            )
            raise CompanionError("bad-calibration", message)
        return lens

    def _find(self, frame: Pixels) -> _SheetView | None:
        grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
        # Markers cannot be read in a mirror, and some cameras mirror their picture.
        for mirrored in (False, True):
            found, ids, _, _ = self._detector.detectBoard(cv2.flip(grey, 1) if mirrored else grey)
            if ids is not None and len(ids) >= _LEAST_CORNERS:
                corners = np.array(found, np.float32).reshape(-1, 2)
                if mirrored:
                    corners[:, 0] = grey.shape[1] - 1 - corners[:, 0]
                return _SheetView(np.array(ids, np.int32).ravel(), corners)
        return None

    def _fit(self, views: list[_SheetView]) -> tuple[Lens, NDArray[np.float64]]:
        width, height = self._size
        on_sheet = np.array(self._board.getChessboardCorners(), np.float32).reshape(-1, 3)
        focal = 0.7 * max(width, height)
        guess = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
        error, matrix, distortion, *_, errors = cv2.calibrateCameraExtended(
            [on_sheet[view.ids] for view in views],
            [view.corners for view in views],
            self._size,
            guess,
            np.zeros(5),
            flags=cv2.CALIB_USE_INTRINSIC_GUESS
            | cv2.CALIB_FIX_ASPECT_RATIO
            | cv2.CALIB_ZERO_TANGENT_DIST
            | cv2.CALIB_FIX_K3,
        )
        first, second = np.ravel(distortion)[:2].tolist()
        # OpenCV counts from the middle of the first pixel, and a `Lens` from its corner.
        centre = (float(matrix[0, 2]) + 0.5, float(matrix[1, 2]) + 0.5)
        lens = Lens(self._size, float(matrix[0, 0]), centre, (first, second), float(error))
        return lens, np.asarray(errors, np.float64).ravel()
