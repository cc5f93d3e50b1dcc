"""Keeps the spider off private networks, except where an admin sent it."""

import socket
from collections.abc import Iterable
from fnmatch import fnmatchcase
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from shared.fetch.failure import FetchFailure
from shared.fetch.urls import host_and_port

_NAT64 = IPv6Network("64:ff9b::/96")


def _unwrapped(address: str) -> IPv4Address | IPv6Address:
    """The IPv4 address that an IPv6 one only carries, or else the address itself."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        return IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour or ip
    return ip


def is_public(address: str) -> bool:
    ip = _unwrapped(address)
    site_local = isinstance(ip, IPv6Address) and ip.is_site_local
    return ip.is_global and not (ip.is_multicast or ip.is_reserved or site_local)


class Guard:
    """`allowed` holds networks (10.0.0.0/8), hosts (*.campus.example) and hosts with a port."""

    def __init__(self, allowed: Iterable[str] = ()) -> None:
        self._networks: list[IPv4Network | IPv6Network] = []
        self._patterns: list[str] = []
        self._seeds: frozenset[tuple[str, int]] = frozenset()
        for entry in allowed:
            try:
                self._networks.append(ip_network(entry, strict=False))
            except ValueError:
                self._patterns.append(entry.lower().split("://")[-1].rstrip("/"))

    def grant(self, urls: Iterable[str]) -> None:
        """Set the addresses that an admin named. Each opens its own host and port, and nothing else."""
        self._seeds = frozenset(map(host_and_port, urls))

    def names(self, host: str, port: int) -> bool:
        spellings = (host, f"{host}:{port}")
        return (host, port) in self._seeds or any(
            fnmatchcase(spelling, pattern) for pattern in self._patterns for spelling in spellings
        )

    def permits(self, host: str, port: int, address: str) -> bool:
        """Whether to connect to `address`, which `host` resolved to."""
        return (
            is_public(address)
            or self.names(host, port)
            or any(_unwrapped(address) in network for network in self._networks)
        )

    def is_public(self, url: str) -> bool:
        return all(map(is_public, self.resolve(*host_and_port(url))))

    def resolve(self, host: str, port: int) -> list[str]:
        """The host's addresses, if each of them may be connected to."""
        try:
            found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        except (socket.gaierror, UnicodeError):
            raise FetchFailure("unknown_host", host) from None
        addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
        if not all(self.permits(host, port, address) for address in addresses):
            raise FetchFailure("private_address", f"{host}:{port}")
        return addresses
