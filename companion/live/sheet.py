"""The printable ChArUco sheet that a lens is measured with."""

import io

import cv2
from PIL import Image, ImageDraw, ImageFont

PAPERS = {"a4": (297.0, 210.0), "letter": (279.4, 215.9)}
"""Width and height in millimetres."""
SQUARES = (9, 6)
_SQUARE_MM, _MARKER_MM = 28, 21
_DOTS_A_MM = 10
_CAPTION = "Domino Companion lens sheet. Print it at any size, without stretching. Keep it flat."


def board() -> cv2.aruco.CharucoBoard:
    """The same pattern is on both papers. Sheets that are already printed rely on it."""
    markers = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    return cv2.aruco.CharucoBoard(SQUARES, _SQUARE_MM, _MARKER_MM, markers)


def sheet_picture(paper: str) -> Image.Image:
    width, height = (round(side * _DOTS_A_MM) for side in PAPERS[paper])
    size = [count * _SQUARE_MM * _DOTS_A_MM for count in SQUARES]
    left, top = (width - size[0]) // 2, (height - size[1]) // 2 - 3 * _DOTS_A_MM
    page = Image.new("L", (width, height), 255)
    page.paste(Image.fromarray(board().generateImage(size)), (left, top))
    font = ImageFont.load_default(4 * _DOTS_A_MM)
    ImageDraw.Draw(page).text((left, top + size[1] + 7 * _DOTS_A_MM), _CAPTION, 0, font)
    return page


def sheet_pdf(paper: str) -> bytes:
    file = io.BytesIO()
    page = sheet_picture(paper).convert("1", dither=Image.Dither.NONE)
    undated = {"creationDate": None, "modDate": None}
    page.save(file, "PDF", resolution=25.4 * _DOTS_A_MM, title="Lens sheet", **undated)
    return file.getvalue()
