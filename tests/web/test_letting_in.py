"""Phones are let in while the server runs. A second loopback address stands for the network."""

import socket
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

from companion.web.app import create_app
from companion.web.services import services
from tests.web.conftest import LAPTOP

NETWORK = "127.0.0.2"
PHONE = {"base_url": f"http://{LAPTOP}", "environ_base": {"REMOTE_ADDR": "192.0.2.7"}}


@pytest.fixture
def app(data_folder, reader, monkeypatch):
    for module in ("server", "pairing"):
        monkeypatch.setattr(f"companion.web.{module}.lan_addresses", lambda: [NETWORK])
    return create_app(data_folder, names=[LAPTOP], reader=reader)


def test_only_the_laptop_lets_phones_in_and_they_still_need_the_code(app, client):
    assert client.post("/api/pairing", **PHONE).status_code == 400
    assert client.post("/api/pairing", headers={"Origin": "http://other.test"}).status_code == 403
    assert services(app).pairing is None
    assert client.post("/api/pairing").json == {"phone_seen": False}
    assert client.get("/api/games", **PHONE).status_code == 403
    client.get(f"/pair/{services(app).pairing.token}", **PHONE)
    assert client.get("/api/games", **PHONE).status_code == 200
    assert client.post("/api/pairing", **PHONE).status_code == 403


def test_nothing_listens_on_the_network_until_the_button_is_pressed(browser, server):
    try:
        socket.create_server((NETWORK, 0)).close()
    except OSError:
        pytest.skip("This system has one loopback address only.")
    address, opener = f"http://{NETWORK}:{server.port}", build_opener(ProxyHandler({}))
    with browser.new_page(locale="en-GB") as page:
        page.goto(f"{server.url}/phones")
        with pytest.raises(URLError):
            opener.open(address)
        page.get_by_role("button", name="Let phones in").click()
        expect(page.locator(".address")).to_contain_text(f"{address}/pair/")
    with opener.open(address) as answer:
        assert answer.status == 200
