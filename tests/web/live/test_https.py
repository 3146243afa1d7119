import socket
import ssl
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection

import pytest

from companion.cli.serve_cameras import own_certificate
from companion.web.server import LOOPBACK, Server
from tests.live.fake_camera import PATIENCE


@pytest.fixture
def secure(app, data_folder):
    certificate = own_certificate(data_folder)
    with Server(app, LOOPBACK, 0, certificate) as server:
        server._server.timeout = PATIENCE
        server.trusting = ssl.create_default_context(cafile=certificate[0])
        yield server


def ask(connection, method="GET", **headers):
    connection.request(method, "/api/calibration", headers=headers)
    with connection.getresponse() as response:
        return response.status, response.read()


def connect(server):
    return closing(HTTPSConnection(LOOPBACK, server.port, context=server.trusting))


def test_the_page_knows_itself_over_https(secure):
    with connect(secure) as connection:
        assert ask(connection)[0] == 200
        assert ask(connection, "DELETE", Origin=secure.url)[0] == 200


def test_a_phone_that_connects_and_says_nothing_holds_nobody_up(secure):
    with socket.create_connection((LOOPBACK, secure.port)) as silent:
        with connect(secure) as connection:
            assert ask(connection)[0] == 200
        # Had the server waited for it first, it would have given up on it by now.
        with secure.trusting.wrap_socket(silent, server_hostname=LOOPBACK) as late:
            assert late.version()


def test_an_old_http_bookmark_is_told_what_to_do(secure):
    with closing(HTTPConnection(LOOPBACK, secure.port)) as connection:
        status, text = ask(connection)
    assert status == 400 and b"https://" in text


def test_a_browser_that_refuses_the_certificate_does_not_fill_the_terminal(secure, capfd):
    with closing(HTTPSConnection(LOOPBACK, secure.port)) as wary, pytest.raises(ssl.SSLError):
        ask(wary)
    with connect(secure) as connection:
        assert ask(connection)[0] == 200
    assert capfd.readouterr().err == ""
