"""What the routes for following and for calibrating both need."""

import threading

from flask import Flask, current_app, request

from companion.live.recordings import as_frame
from companion.live.saved import CalibrationFile
from companion.live.sessions import Sessions
from companion.vision.photo import Pixels, open_photo
from companion.web.services import services

MAX_FRAME_BYTES = 8_000_000
_making = threading.Lock()


def sessions(app: Flask = current_app) -> Sessions:
    with _making:
        if "live" not in app.extensions:
            shared = services(app)
            app.extensions["live"] = Sessions(shared.table, CalibrationFile(shared.folder))
    found: Sessions = app.extensions["live"]
    return found


def posted_frame() -> Pixels:
    request.max_content_length = MAX_FRAME_BYTES
    return as_frame(open_photo(request.get_data()))
