"""The Flask app factory."""

from collections.abc import Collection
from pathlib import Path

from flask import Flask

from companion.rules import GAMES, HANDS
from companion.table import Table
from companion.table.folder import data_folder
from companion.web import errors, games, guard, history, language, live, pages, phones
from companion.web.pairing import Pairing
from companion.web.photos import PhotoReader, Photos
from companion.web.services import Services

BLUEPRINTS = [
    language.blueprint,
    pages.blueprint,
    phones.blueprint,
    games.blueprint,
    history.blueprint,
    live.blueprint,
]


def create_app(
    folder: Path | None = None,
    *,
    phone: bool = False,
    names: Collection[str] = (),
    reader: PhotoReader | None = None,
) -> Flask:
    """The app of one table, keeping its games in `folder`.

    With `phone`, paired devices may come in by an IP address or by one of `names`.
    """
    folder = folder or data_folder()
    app = Flask("companion.web")
    app.config.update(MAX_CONTENT_LENGTH=guard.MAX_REQUEST_BYTES, MAX_FORM_PARTS=20)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    photos = Photos(folder, reader)
    app.extensions["companion"] = Services(
        folder=folder,
        table=Table(folder),
        pairing=Pairing(folder, names) if phone else None,
        photos=photos,
        names=names,
    )
    app.jinja_env.globals.update(GAMES=GAMES, HANDS=HANDS, outdated_set=photos.outdated_set)
    language.install(app)
    guard.install(app)
    errors.install(app)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    return app
