import re
import socket

import pytest

from companion.web import guard, pairing
from companion.web.app import create_app
from companion.web.services import services
from tests.web.helpers import Phone

# The test client opens no socket: these only fill in what a request claims.
PHONE = {"base_url": "http://192.0.2.1:8766", "environ_base": {"REMOTE_ADDR": "192.0.2.7"}}


def test_nobody_unpaired_reads_or_changes_anything(app, client):
    game_id = Phone(client).view["id"]
    values = {"game_id": game_id, "seat": "0", "game": "domingo", "page": "replay"}
    tried = 0
    for rule in app.url_map.iter_rules():
        if rule.endpoint in ("static", "language.switch", "language.words"):
            continue
        path = re.sub(r"<(?:[^>]*:)?(\w+)>", lambda found: values.get(found[1], "1"), rule.rule)
        for method in rule.methods - {"OPTIONS"}:
            assert client.open(path, method=method, **PHONE).status_code == 403, (method, path)
            tried += 1
    assert tried > 40


def test_a_phone_cannot_pose_as_the_laptop(client):
    posing = PHONE | {"base_url": "http://localhost", "headers": {"X-Forwarded-For": "127.0.0.1"}}
    assert client.get("/api/games", **posing).json["error"]["code"] == "unpaired"


def test_pairing_survives_a_restart_until_it_is_reset(app, client, data_folder):
    token = services(app).pairing.token
    assert client.get("/api/pairing").json == {"phone_seen": False}
    cookie = client.get(f"/pair/{token}", **PHONE).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert token not in client.get("/phones", **PHONE).text
    assert client.get("/api/pairing").json == {"phone_seen": True}
    assert client.delete("/api/pairing", **PHONE).status_code == 403
    assert pairing.Pairing(data_folder).token == token
    assert client.get("/api/games", **PHONE).status_code == 200
    client.delete("/api/pairing")
    assert client.get("/api/games", **PHONE).status_code == 403
    assert pairing.Pairing(data_folder).token != token


def test_the_laptop_shows_the_code_and_what_to_check(app, client, monkeypatch):
    monkeypatch.setattr(pairing, "lan_addresses", lambda: ["192.0.2.1"])
    page = client.get("/", base_url="http://127.0.0.1:8766").text
    assert f"http://192.0.2.1:8766/pair/{services(app).pairing.token}" in page
    assert all(word in page for word in ("data:image/svg", "Wi-Fi", "guest network", "firewall"))


def test_without_phone_the_page_says_how_to_bring_one_in(data_folder):
    client = create_app(data_folder).test_client()
    assert "Let phones in" in client.get("/phones").text
    assert client.get("/", **PHONE).status_code == 400


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Host": "rebound.example"}, "bad-host"),
        ({"Host": "localhost.example:8766"}, "bad-host"),
        ({"Host": "[::1"}, "bad-host"),
        ({"Origin": "http://other.example"}, "bad-origin"),
        ({"Origin": "http://localhost:1"}, "bad-origin"),
        ({"Origin": "null"}, "bad-origin"),
        ({"Sec-Fetch-Site": "cross-site"}, "bad-origin"),
    ],
)
def test_other_sites_are_refused(client, headers, code):
    response = client.post("/api/games", json={"game": "domingo"}, headers=headers)
    assert response.json["error"]["code"] == code
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]
    assert client.get("/api/games").json["games"] == []


@pytest.mark.parametrize(("path", "size"), [("/api/score", 10**9), ("/api/games", 10**6)])
def test_an_over_large_upload_gets_413_before_any_of_it_is_sent(server, path, size):
    with socket.create_connection(("127.0.0.1", server.port), timeout=90) as line:
        line.sendall(
            f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\n\r\n".encode()
        )
        assert line.recv(100).startswith(b"HTTP/1.1 413")


def test_a_device_that_asks_too_often_waits_for_the_next_minute(app, client):
    now = [0.0]
    app.extensions["rate"] = guard.RateLimit(3, clock=lambda: now[0])
    assert [client.get("/api/games").status_code for _ in range(4)] == [200, 200, 200, 429]
    assert client.get("/api/games", **PHONE).status_code == 403
    now[0] = 60
    assert client.get("/api/games").status_code == 200


def test_a_reset_by_another_start_turns_phones_away_at_once(app, client, data_folder):
    client.get(f"/pair/{services(app).pairing.token}", **PHONE)
    pairing.Pairing(data_folder).reset()
    assert client.get("/api/games", **PHONE).status_code == 403


@pytest.mark.parametrize("paired_by", ["http", "https"])
def test_under_https_a_phone_keeps_no_cookie_that_it_would_send_in_the_clear(
    app, client, paired_by
):
    secure = PHONE | {"base_url": "https://192.0.2.1:8766"}
    client.get(f"/pair/{services(app).pairing.token}", **secure if paired_by == "https" else PHONE)
    assert [client.get("/api/games", **secure).status_code for _ in range(2)] == [200, 200]
    assert client.get_cookie(pairing.SECURE_COOKIE, "192.0.2.1").secure
    assert client.get_cookie(pairing.COOKIE, "192.0.2.1") is None
