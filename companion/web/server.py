"""The app on Cheroot, a production server."""

import mimetypes
import socket
import threading
from errno import EADDRINUSE
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from flask import Flask

from companion.rules.errors import CompanionError
from companion.rules.messages import say
from companion.web.addresses import lan_addresses
from companion.web.connections import ThreadingServer
from companion.web.memory import share_one_heap
from companion.web.services import services
from companion.web.tls import serve_securely

LOOPBACK = "127.0.0.1"
EVERY_INTERFACE = "0.0.0.0"
_PROBE_SECONDS = 0.3
"""Loopback answers at once, but Windows takes two seconds to say that nobody listens."""


def check_port(port: int) -> None:
    """Ask the port itself: Windows and macOS let a second server bind it on another address."""
    with socket.socket() as probe:
        probe.settimeout(_PROBE_SECONDS)
        if port and probe.connect_ex((LOOPBACK, port)) == 0:
            raise _cannot_listen(port, OSError(EADDRINUSE, ""))


class _Cheroot(ThreadingServer):
    @staticmethod
    def bind_socket(socket_: socket.socket, bind_addr: Any) -> socket.socket:
        """Cheroot's own would leave the socket open, and pass the cause on as text alone."""
        try:
            socket_.bind(bind_addr)
        except OSError as error:
            socket_.close()
            raise _cannot_listen(bind_addr[1], error) from error
        return socket_


class Server:
    """Listens once made. As a context manager, it serves in a thread until the block ends."""

    def __init__(
        self, app: Flask, host: str, port: int, certificate: tuple[Path, Path] | None = None
    ) -> None:
        """Port 0 takes a free one. `certificate` is the files of a certificate and of its key."""
        # The Windows registry may call scripts text/plain, which browsers refuse to run.
        mimetypes.add_type("text/javascript", ".js")
        # Not left to the workers: Python 3.11 can fail when threads parse source at once.
        for name in app.jinja_env.list_templates():
            app.jinja_env.get_template(name)
        share_one_heap()
        self._app, self._certificate = app, certificate
        self._server = self._bound(host, port)
        self.scheme = "https" if certificate else "http"
        self.port = int(self._server.bind_addr[1])
        self.url = f"{self.scheme}://{LOOPBACK}:{self.port}"
        self._thread = threading.Thread(target=self._server.serve, name="server")
        self._on_networks: dict[str, tuple[_Cheroot, threading.Thread]] = {}
        self._lock = threading.Lock()
        if host == LOOPBACK:
            services(app).listen = self._listen_on_networks

    def _bound(self, host: str, port: int) -> _Cheroot:
        server = _Cheroot((host, port), self._app)
        if self._certificate:
            serve_securely(server, *self._certificate)
        server.prepare()
        return server

    def _listen_on_networks(self) -> None:
        """Each address gets a socket of its own, so that the laptop's pages are not cut off."""
        failure = None
        with self._lock:
            for host in set(lan_addresses()) - self._on_networks.keys():
                try:
                    server = self._bound(host, self.port)
                except CompanionError as error:
                    failure = error
                    continue
                self._on_networks[host] = server, threading.Thread(target=server.serve)
                self._on_networks[host][1].start()
        if failure and not self._on_networks:
            raise failure

    def wait(self) -> None:
        """Until Ctrl+C, which on Windows only gets through between timed waits."""
        while self._thread.is_alive():
            self._thread.join(1)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self._server.stop()
        self._thread.join()
        for server, thread in self._on_networks.values():
            server.stop()
            thread.join()


def _cannot_listen(port: int, error: OSError) -> CompanionError:
    if error.errno == EADDRINUSE:
        message = say(
            "Port {port} is in use. If the companion is already running, open "
            "http://127.0.0.1:{port}. Otherwise choose another port with --port.",
            port=port,
        )
    elif isinstance(error, PermissionError):
        message = say("This system keeps port {port} closed. Try --port 8800.", port=port)
    else:
        message = say("Port {port} cannot be opened: {reason}", port=port, reason=str(error))
    return CompanionError("port", message)
