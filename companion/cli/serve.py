"""`companion serve`: the page, for the laptop or for the whole table."""

import os
import sys
import threading
import webbrowser
from contextlib import ExitStack, suppress

import click

from companion.cli.terminal import printable

DEFAULT_PORT = 8766


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    help="The port to listen on; 0 takes any free one.",
)
@click.option("--phone", is_flag=True, help="Let phones on this network in, by a QR code.")
@click.option("--https", is_flag=True, help="With --phone: let a propped-up phone be the camera.")
@click.option(
    "--camera",
    metavar="N",
    type=click.IntRange(0, 99),
    help="Follow games by this machine's camera N (0 is the first), and watch from any phone.",
)
@click.option("--reset-pairing", is_flag=True, help="Turn away the phones paired so far.")
@click.option("--browser/--no-browser", default=True, help="Open the page on this machine.")
def serve(
    port: int, phone: bool, https: bool, camera: int | None, reset_pairing: bool, browser: bool
) -> None:
    """Serve the page: scores, hints and saved games, for this machine or for phones."""
    from companion import advice
    from companion.cli.serve_cameras import open_camera, own_certificate
    from companion.web.addresses import own_names
    from companion.web.app import create_app
    from companion.web.pairing import Pairing
    from companion.web.server import EVERY_INTERFACE, LOOPBACK, Server, check_port
    from companion.web.services import services

    check_port(port)
    app = create_app(phone=phone, names=own_names())
    shared = services(app)
    advice.warm_up()
    with suppress(KeyboardInterrupt), ExitStack() as running:
        certificate = own_certificate(shared.folder) if https else None
        server = Server(app, EVERY_INTERFACE if phone else LOOPBACK, port, certificate)
        running.enter_context(server)
        if reset_pairing:
            Pairing(shared.folder).reset()
        if camera is not None:
            open_camera(app, camera, running)
        click.echo(f"Domino Companion is at {server.url}")
        if shared.pairing:
            _invite(shared.pairing.links(server.scheme, server.port))
        else:
            click.echo("For phones, use 'Bring in a phone' there, or run: serve --phone")
        click.echo(f"Games are saved in {printable(shared.folder)}\nCtrl+C stops it.")
        shared.photos.warm_up()
        if browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.wait()


def _invite(links: list[str]) -> None:
    import segno

    if not links:
        click.echo("This machine is on no network. Join the phones' Wi-Fi, then reload the page.")
        return
    click.echo("Scan this with a phone on the same Wi-Fi:")
    unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    segno.make_qr(links[0]).terminal(sys.stdout, compact=unicode, border=2)
    click.echo("\nor ".join(links))


def _has_screen() -> bool:
    """With none, `webbrowser` would start a text browser that takes over the terminal."""
    named = os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}
    return sys.platform in ("win32", "darwin") or bool(named)
