"""https on Cheroot, with each handshake in the thread of its request.

Cheroot itself shakes hands in the one thread that accepts connections, so a phone that connects
and then says nothing would freeze the page for everyone.
"""

import socket
import ssl
from pathlib import Path

from cheroot.errors import FatalSSLAlert
from cheroot.server import HTTPServer
from cheroot.ssl.builtin import BuiltinSSLAdapter

from companion.web.connections import Connection

_TLS_HANDSHAKE = b"\x16"
_USE_HTTPS = (
    b"HTTP/1.1 400 Bad Request\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n"
    b"The companion was started with --https. Put https:// before this address.\n"
)


def serve_securely(server: HTTPServer, certificate: Path, key: Path) -> None:
    server.ssl_adapter = _Adapter(str(certificate), str(key))
    server.ConnectionClass = _Connection


class _Adapter(BuiltinSSLAdapter):
    def wrap(self, sock: socket.socket) -> tuple[ssl.SSLSocket, dict[str, str]]:
        try:
            wrapped = self.context.wrap_socket(sock, True, do_handshake_on_connect=False)
        except OSError as error:
            raise FatalSSLAlert(*error.args) from error
        return wrapped, {"wsgi.url_scheme": "https", "HTTPS": "on"}


class _Connection(Connection):
    _is_secured = False

    def communicate(self) -> bool:
        if not self._is_secured:
            try:
                # The plain socket's methods go beneath the encryption.
                if socket.socket.recv(self.socket, 1, socket.MSG_PEEK) != _TLS_HANDSHAKE:
                    socket.socket.recv(self.socket, 65536)
                    socket.socket.sendall(self.socket, _USE_HTTPS)
                    return False
                self.socket.do_handshake()
            except OSError:
                return False  # as a browser does until its user has accepted the certificate
            self._is_secured = True
        return super().communicate()
