"""Cheroot, changed so that no connection can hold up the others or end the server.

Cheroot lends a worker from a fixed pool to each connection at once, and browsers open spare ones
on which they send nothing. It also takes most errors in closing a socket as fatal.
"""

import socket
import threading
import time
from collections import Counter
from contextlib import suppress
from typing import Any

from cheroot import wsgi
from cheroot.server import HTTPConnection

MOST_ACTIVE = 120
"""With those that are kept alive, this stays under the 256 open files that macOS allows."""
_STOP_SECONDS = 5
"""How long an answer that is under way may take to finish when the server stops."""


class Connection(HTTPConnection):
    def communicate(self) -> bool:
        """Answer one request, and tell whether the connection stays open."""
        try:
            return bool(HTTPConnection.communicate(self))
        except OSError:
            return False

    def close(self) -> None:
        with suppress(OSError):
            super().close()
        self.socket.close()

    def stop_reading(self) -> None:
        """Wake the thread that waits on this connection. The plain method goes beneath TLS."""
        with suppress(OSError):
            socket.socket.shutdown(self.socket, socket.SHUT_RD)


class _Gateway(wsgi.Gateway_10):
    def get_environ(self) -> Any:
        """Werkzeug checks a body against its stated length only where this key is absent."""
        environ = wsgi.Gateway_10.get_environ(self)
        if not environ["wsgi.input_terminated"]:
            del environ["wsgi.input_terminated"]
        return environ


class ThreadingServer(wsgi.Server):
    """Each request has a thread of its own."""

    ConnectionClass = Connection

    def __init__(self, address: tuple[str, int], app: Any) -> None:
        super().__init__(address, app, numthreads=1, request_queue_size=128, timeout=30)
        self.gateway = _Gateway
        self.max_request_header_size = 64_000
        self.keep_alive_conn_limit = 60
        self.expiration_interval = 0.1
        self._active: dict[Connection, threading.Thread] = {}
        self._lock = threading.Lock()

    def process_conn(self, conn: Any) -> None:
        thread = threading.Thread(target=self._answer, args=[conn], daemon=True)
        with self._lock:
            if len(self._active) >= MOST_ACTIVE:
                [(greediest, _)] = Counter(c.remote_addr for c in self._active).most_common(1)
                oldest = next(c for c in self._active if c.remote_addr == greediest)
                del self._active[oldest]
                oldest.stop_reading()
            self._active[conn] = thread
            thread.start()

    def stop(self) -> None:
        super().stop()
        with self._lock:
            active = dict(self._active)
        for connection in active:
            connection.stop_reading()
        deadline = time.monotonic() + _STOP_SECONDS
        for thread in active.values():
            thread.join(max(deadline - time.monotonic(), 0))

    def _answer(self, connection: Connection) -> None:
        keep_open = False
        try:
            keep_open = connection.communicate()
        finally:
            with self._lock:
                self._active.pop(connection, None)
            if keep_open:
                self.put_conn(connection)
            else:
                connection.close()
