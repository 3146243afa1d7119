"""What `companion serve` does for --https and --camera."""

from contextlib import ExitStack
from pathlib import Path

import click
from flask import Flask

from companion.live.certificate import certificate_for, fingerprint
from companion.web.addresses import lan_addresses, own_names
from companion.web.live.shared import sessions


def own_certificate(folder: Path) -> tuple[Path, Path]:
    """The files of the certificate and of its key, which are one."""
    path = certificate_for(folder, [*lan_addresses(), *own_names()])
    click.echo(
        "Each browser will warn that the connection is not private, as the certificate is made "
        "here.\nChoose Advanced (or Show Details), and go on. Its SHA-256 fingerprint is\n"
        f"{fingerprint(path)}\n"
    )
    return path, path


def open_camera(app: Flask, number: int, running: ExitStack) -> None:
    """A camera that is not there yet does not stop the server: it is taken up when it comes."""
    camera = running.enter_context(sessions(app).with_laptop_camera(number))
    if trouble := camera.trouble:
        click.echo(trouble.message, err=True)
    click.echo(f"To use camera {number}, choose “Follow with a camera” in a game's menu.")
