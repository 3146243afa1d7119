import socket
from urllib.request import ProxyHandler, build_opener

import pytest
from click.testing import CliRunner

from companion.cli import companion
from companion.web import pairing, photos, server


@pytest.fixture
def served(monkeypatch):
    """Runs `serve` on loopback until it has answered once, and tells where it meant to listen."""
    seen = {}
    listen = server.Server.__init__

    def on_loopback(self, app, host, *more):
        seen["host"] = host
        listen(self, app, server.LOOPBACK, *more)

    def ask_once(self):
        with build_opener(ProxyHandler({})).open(self.url) as page:
            seen["page"] = page.read().decode()
        raise KeyboardInterrupt

    monkeypatch.setattr(server.Server, "__init__", on_loopback)
    monkeypatch.setattr(server.Server, "wait", ask_once)
    monkeypatch.setattr(photos.Photos, "warm_up", lambda self: None)
    monkeypatch.setattr(pairing, "lan_addresses", lambda: ["192.0.2.1"])

    def run(*words):
        result = CliRunner().invoke(companion, ["serve", "--no-browser", *words])
        return seen | {"output": result.output, "status": result.exit_code}

    return run


def test_without_phone_it_listens_on_loopback_and_says_how_to_add_one(served):
    run = served("--port", "0")
    assert (run["status"], run["host"]) == (0, "127.0.0.1")
    assert "serve --phone" in run["output"]
    assert "Take a photo" in run["page"]


def test_with_phone_it_prints_a_code_that_lasts_until_it_is_reset(served, data_folder):
    run = served("--port", "0", "--phone")
    link = f"/pair/{pairing.Pairing(data_folder).token}"
    assert run["host"] == server.EVERY_INTERFACE
    assert "█" in run["output"]
    assert link in run["output"]
    assert link in run["page"]
    assert link not in served("--port", "0", "--phone", "--reset-pairing")["output"]


def test_a_port_in_use_is_named_with_the_way_out(served):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        run = served("--port", str(port))
    assert run["status"] == 1
    assert f"Port {port} is in use" in run["output"]


def test_a_second_start_changes_nothing_even_where_the_system_would_let_it_bind(
    served, data_folder, monkeypatch
):
    token = pairing.Pairing(data_folder).token
    monkeypatch.setattr(server._Cheroot, "bind_socket", lambda *_: pytest.fail("It went on."))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = served("--port", str(taken.getsockname()[1]), "--phone", "--https", "--reset-pairing")
    assert "is in use" in run["output"]
    assert [(file.name, file.read_text()) for file in data_folder.iterdir()] == [
        ("pairing-token", token)
    ]
