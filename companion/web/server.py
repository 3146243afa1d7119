"""The app on Cheroot, a production server."""

import mimetypes
import re
import threading
from errno import EACCES, EADDRINUSE
from pathlib import Path
from types import TracebackType
from typing import Self

from cheroot import wsgi
from cheroot.ssl.builtin import BuiltinSSLAdapter
from flask import Flask

from companion.rules.errors import CompanionError
from companion.rules.messages import say

LOOPBACK = "127.0.0.1"
EVERY_INTERFACE = "0.0.0.0"
_THREADS = 24
"""Eight phones may each send a photo and ask for news at once."""


class Server:
    """Listens once made. As a context manager, it serves in a thread until the block ends."""

    def __init__(
        self, app: Flask, host: str, port: int, certificate: tuple[Path, Path] | None = None
    ) -> None:
        """Port 0 takes a free one. `certificate` is the files of a certificate and of its key."""
        # The Windows registry may call scripts text/plain, which browsers refuse to run.
        mimetypes.add_type("text/javascript", ".js")
        self._server = wsgi.Server(
            (host, port), app, numthreads=_THREADS, request_queue_size=128, timeout=30
        )
        self._server.max_request_header_size = 64_000
        self._server.keep_alive_conn_limit = 100
        self._server.expiration_interval = 0.1
        self.scheme = "https" if certificate else "http"
        if certificate:
            self._server.ssl_adapter = BuiltinSSLAdapter(*map(str, certificate))
        try:
            self._server.prepare()
        except OSError as error:
            raise _cannot_listen(port, error) from error
        self.port = int(self._server.bind_addr[1])
        self.url = f"{self.scheme}://{LOOPBACK}:{self.port}"
        self._thread = threading.Thread(target=self._server.serve, name="server")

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


def _cannot_listen(port: int, error: OSError) -> CompanionError:
    # Cheroot passes the cause on as text alone.
    number = re.search(r"\[(?:Errno|WinError) (\d+)\]", str(error))
    cause = int(number[1]) if number else None
    if cause in (EADDRINUSE, 10048):
        message = say(
            "Port {port} is in use. If the companion is already running, open "
            "http://127.0.0.1:{port}. Otherwise choose another port with --port.",
            port=port,
        )
    elif cause in (EACCES, 10013):
        message = say("This system keeps port {port} closed. Try --port 8800.", port=port)
    else:
        message = say("Port {port} cannot be opened: {reason}", port=port, reason=str(error))
    return CompanionError("port", message)
