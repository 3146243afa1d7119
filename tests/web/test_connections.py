"""Connections that stall, break off or fail to close, on a server of the test's own."""

import errno
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from companion.web import connections
from companion.web.server import LOOPBACK

GRID = b"6 6 6 6 6\n1 2 3 4 5\n"
POST = b"POST /api/score HTTP/1.1\r\nHost: 127.0.0.1\r\n"
FORM = b'--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n' + GRID


def status(server, **headers):
    with closing(HTTPConnection(LOOPBACK, server.port, timeout=90)) as connection:
        connection.request("GET", "/api/games", headers=headers)
        return connection.getresponse().status


@pytest.mark.parametrize("sent", [b"", b"GET / HT", POST + b"Content-Length: 9\r\n\r\n1"])
def test_stalled_connections_hold_nobody_up(server, monkeypatch, sent):
    monkeypatch.setattr(connections, "MOST_ACTIVE", 30)
    server._server.timeout = 1000
    with ExitStack() as held:
        for _ in range(60):
            held.enter_context(socket.create_connection((LOOPBACK, server.port))).sendall(sent)
        assert status(server) == 200
        assert len(server._server._active) <= 30


def test_an_error_in_closing_ends_only_that_connection(server, monkeypatch):
    def fail(*_):
        raise OSError(errno.EINVAL, "An invalid argument was supplied")

    monkeypatch.setattr(socket.socket, "shutdown", fail)
    assert [status(server, Connection="close") for _ in range(5)] == [200] * 5


@pytest.mark.parametrize(
    "sent",
    [
        b"Content-Length: 20\r\n\r\n" + GRID[:10],
        b"Transfer-Encoding: chunked\r\n\r\n14\r\n" + GRID[:10],
        b"Transfer-Encoding: chunked\r\n\r\na\r\n" + GRID[:10] + b"\r\n",
        b"Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 200\r\n\r\n" + FORM,
    ],
)
def test_a_body_that_breaks_off_is_refused(server, sent):
    with socket.create_connection((LOOPBACK, server.port), timeout=90) as line:
        line.sendall(POST + sent)
        line.shutdown(socket.SHUT_WR)
        with line.makefile("rb") as answer:
            assert answer.readline().split()[1] == b"400"
