"""The guard as a pure function: no connection is made."""

import pytest

from shared.fetch.guard import Guard

PRIVATE = [
    "127.0.0.1", "127.8.8.8", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1",
    "224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1", "fd00::1", "fec0::1",
    "::ffff:127.0.0.1", "::127.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::",
]  # fmt: skip


@pytest.mark.parametrize("address", PRIVATE)
def test_private_addresses_are_refused_in_every_spelling(address):
    assert not Guard().permits("site.example", 80, address)


@pytest.mark.parametrize("address", ["11.22.33.44", "2a00::1", "::ffff:11.22.33.44", "64:ff9b::11.22.33.44"])
def test_public_addresses_are_permitted(address):
    assert Guard().permits("site.example", 80, address)


def test_a_seed_opens_its_own_host_and_port_alone():
    guard = Guard()
    guard.grant(["https://wiki.example/start"])
    asked = [("wiki.example", 443), ("wiki.example", 80), ("a.wiki.example", 443)]
    assert [guard.permits(host, port, "10.0.0.5") for host, port in asked] == [True, False, False]


def test_the_setting_opens_networks_hosts_and_ports():
    guard = Guard(["10.1.0.0/16", "*.Campus.example", "lab.example:8080"])
    assert guard.permits("any.example", 80, "10.1.9.9") and not guard.permits("any.example", 80, "10.2.0.1")
    assert guard.permits("cs.campus.example", 81, "10.2.0.1") and not guard.permits(
        "offcampus.example", 81, "10.2.0.1"
    )
    assert guard.permits("lab.example", 8080, "10.2.0.1") and not guard.permits("lab.example", 80, "10.2.0.1")
