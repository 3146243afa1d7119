"""What the routes of one app share."""

from dataclasses import dataclass
from pathlib import Path

from flask import Flask, current_app

from companion.table import Table
from companion.web.pairing import Pairing
from companion.web.photos import Photos


@dataclass(frozen=True)
class Services:
    folder: Path
    table: Table
    pairing: Pairing | None
    """None when the server is for the laptop alone."""
    photos: Photos


def services(app: Flask = current_app) -> Services:
    found: Services = app.extensions["companion"]
    return found
