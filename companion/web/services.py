"""What the routes of one app share."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from flask import Flask, current_app

from companion.table import Table
from companion.web.pairing import Pairing
from companion.web.photos import Photos


@dataclass
class Services:
    folder: Path
    table: Table
    pairing: Pairing | None
    """None for as long as the server is for the laptop alone."""
    photos: Photos
    names: Collection[str] = ()
    """Those by which a paired phone may call the laptop."""
    listen: Callable[[], None] = lambda: None
    """Makes the server listen on every network that the laptop is on now."""


def services(app: Flask = current_app) -> Services:
    found: Services = app.extensions["companion"]
    return found
