"""Adapters as psutil lists them. No socket is opened."""

import socket
from types import SimpleNamespace

import psutil
import pytest

from companion.web.addresses import lan_addresses

REAL = "3C-22-FB-11-22-33"


@pytest.mark.parametrize("own", [("Wi-Fi", "10.0.0.23"), ("Ethernet", "172.20.10.4")])
@pytest.mark.parametrize(
    ("name", "address", "hardware"),
    [
        ("docker0", "172.17.0.1", "02:42:ac:11:00:01"),
        ("Ethernet 2", "192.168.56.10", "0A-00-27-00-00-0C"),
        ("Ethernet 3", "192.168.0.8", "00-05-9A-3C-7A-00"),
        ("vEthernet (WSL)", "172.18.0.5", "00-15-5D-01-02-03"),
        ("Office", "192.168.0.9", None),
        ("utun4", "10.0.0.2", None),
        ("Anything", "100.101.1.2", REAL),
        ("Local Area Connection* 10", "192.168.137.1", REAL),
        ("en5", "169.254.3.4", REAL),
    ],
)
def test_the_phones_network_comes_first(monkeypatch, own, name, address, hardware):
    def adapter(address, hardware):
        found = {socket.AF_INET: address, psutil.AF_LINK: hardware}
        return [SimpleNamespace(family=kind, address=text) for kind, text in found.items() if text]

    adapters = {name: adapter(address, hardware), "lo": adapter("127.0.0.1", None)}
    monkeypatch.setattr(psutil, "net_if_stats", dict)
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: adapters | {own[0]: adapter(own[1], REAL)})
    assert lan_addresses() == [own[1], address]
