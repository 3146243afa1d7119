"""English or Japanese: by the switch, or else by the browser.

Sentences come from `say(...)` in Python and from `t(...)` in templates and scripts. `jsonify`
translates every `say` message in an answer.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po
from flask import Blueprint, Flask, Response, abort, g, has_request_context, redirect, request
from flask.json.provider import DefaultJSONProvider
from werkzeug import Response as BaseResponse

from companion.rules.messages import Message

LANGUAGES = ("en", "ja")
CATALOGUE = Path(__file__).parent / "translations" / "ja.po"
COOKIE = "companion-language"
A_YEAR = 365 * 24 * 3600

blueprint = Blueprint("language", __name__)


def install(app: Flask) -> None:
    app.json = _TranslatingJSON(app)
    app.jinja_env.globals.update(t=translate, language=language)


def language() -> str:
    """The language of this request. Outside one, it is English."""
    if not has_request_context():
        return "en"
    if "language" not in g:
        g.language = _chosen()
    return str(g.language)


def translate(text: str, /, **values: object) -> str:
    """A `say` message, or a template with its values, in the language of this request."""
    if isinstance(text, Message):
        values, text = text.values, text.template
    if language() == "ja":
        text = _japanese().get(text, text)
    return text.format(**{name: translated(value) for name, value in values.items()})


def translated(data: Any) -> Any:
    """The same data with each message translated. Other text, such as a name, stays as it is."""
    if isinstance(data, Message):
        return translate(data)
    if isinstance(data, dict):
        return {key: translated(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [translated(item) for item in data]
    return data


@blueprint.get("/language/<code>")
def switch(code: str) -> BaseResponse:
    if code not in LANGUAGES:
        abort(404)
    back = request.referrer or ""
    response = redirect(back if back.startswith(request.host_url) else "/")
    response.set_cookie(COOKIE, code, max_age=A_YEAR, samesite="Lax", httponly=True)
    return response


@blueprint.get("/words.js")
def words() -> Response:
    """The scripts' share of the catalogue, as a module."""
    table = _japanese(".js") if language() == "ja" else {}
    text = f"export default {json.dumps(table, ensure_ascii=False)};"
    return Response(text, mimetype="text/javascript")


def read_catalogue() -> Catalog:
    with CATALOGUE.open("rb") as file:
        return read_po(file, locale="ja")


@cache
def _japanese(used_in: str = "") -> dict[str, str]:
    """Read from the .po file itself, so that nothing has to be compiled."""
    return {
        str(entry.id): str(entry.string)
        for entry in read_catalogue()
        if entry.id and entry.string and any(f.endswith(used_in) for f, _ in entry.locations)
    }


def _chosen() -> str:
    switched = request.cookies.get(COOKIE, "")
    if switched in LANGUAGES:
        return switched
    # In the browser's order of liking; "ja-JP" counts as "ja".
    liked = (tag[:2].lower() for tag, quality in request.accept_languages if quality)
    return next((code for code in liked if code in LANGUAGES), "en")


class _TranslatingJSON(DefaultJSONProvider):
    sort_keys = False

    def dumps(self, obj: Any, **kwargs: Any) -> str:
        return super().dumps(translated(obj), **kwargs)
