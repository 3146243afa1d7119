"""Every refusal as a sentence: JSON under /api/, and a page elsewhere."""

from flask import Flask, Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import ClientDisconnected, HTTPException

from companion import libraries
from companion.rules.errors import CompanionError
from companion.rules.messages import say

_STATUSES = {
    "bad-request": 400,
    "bad-host": 400,
    "bad-origin": 403,
    "laptop-only": 403,
    "unpaired": 403,
    "not-found": 404,
    "conflict": 409,
    "too-large": 413,
    "too-often": 429,
    "damaged": 503,
    "missing-library": 503,
    "newer-format": 503,
    "storage": 503,
    "disk-full": 507,
}


def install(app: Flask) -> None:
    app.register_error_handler(CompanionError, _refused)
    app.register_error_handler(ImportError, lambda error: _refused(libraries.explained(error)))
    app.register_error_handler(HTTPException, _not_served)


def _refused(error: CompanionError) -> Response:
    response = _answer(error.code, error.message, _STATUSES.get(error.code, 422))
    if error.code == "too-often":
        response.headers["Retry-After"] = "60"
    return response


def _not_served(error: HTTPException) -> Response:
    status = error.code or 500
    if status == 404:
        return _answer("not-found", say("There is no such page."), status)
    if isinstance(error, ClientDisconnected):
        return _answer("bad-request", say("This did not arrive whole. Send it again."), status)
    if status == 413:
        return _answer("too-large", say("This is too large to be taken in."), status)
    if status >= 500:
        message = say("Something went wrong on the laptop. Its terminal shows what.")
        return _answer("internal", message, status)
    return _answer("bad-request", say("The request was not understood."), status)


def _answer(code: str, message: str, status: int) -> Response:
    if request.path.startswith("/api/"):
        return make_response(jsonify(error={"code": code, "message": message}), status)
    return make_response(render_template("error.html", code=code, message=message), status)
