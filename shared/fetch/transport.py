"""Connections that go only where the guard allows, verify certificates, and end by a deadline."""

import contextlib
import http.client
import socket
import ssl
from contextvars import ContextVar
from http.client import HTTPResponse
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import certifi
from urllib3 import (
    BaseHTTPResponse,
    HTTPConnectionPool,
    HTTPSConnectionPool,
    PoolManager,
    ProxyManager,
    Timeout,
    make_headers,
)
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util import parse_url
from urllib3.util.connection import create_connection

from shared.errors import BoleError
from shared.fetch import urls
from shared.fetch.deadlines import Deadlines
from shared.fetch.guard import Guard
from shared.i18n import _

OPEN_HOSTS = 300  # kept-alive connections; well under the usual limit of 1,024 open files
MOST_HEADERS = 500  # some sites send a cookie or a preload for every asset, past the usual 100

_asked_for: ContextVar[str] = ContextVar("address")


def tls_context(ca_file: Path | None) -> ssl.SSLContext:
    """Trusts the system's authorities, certifi's, and those in `ca_file`."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    if ca_file:
        try:
            context.load_verify_locations(ca_file)
        except OSError as error:
            raise BoleError(_("{file} holds no certificate in PEM format.", file=ca_file)) from error
    return context


class Connections:
    def __init__(self, guard: Guard, deadlines: Deadlines, ca_file: Path | None, proxy: str | None) -> None:
        http.client._MAXHEADERS = MOST_HEADERS  # type: ignore[attr-defined]  # it has no public setting
        # One context for all: loading the authorities costs more than a handshake.
        options: dict[str, Any] = {"num_pools": OPEN_HOSTS, "ssl_context": tls_context(ca_file)}
        if proxy:
            options["proxy_headers"] = make_headers(
                proxy_basic_auth=unquote(parse_url(proxy).auth or "") or None
            )
        self._manager = (
            ProxyManager(proxy, maxsize=OPEN_HOSTS, **options) if proxy else PoolManager(**options)
        )
        # The proxy is a setting, so it may be private. The fetcher checks the target instead.
        self._manager.pool_classes_by_scheme = _pools(None if proxy else guard, deadlines)

    def open(self, url: str, headers: dict[str, str], timeout: Timeout) -> BaseHTTPResponse:
        """Ask once. The body is left unread."""
        _asked_for.set(url)
        return self._manager.urlopen(
            "GET", url, headers=headers, timeout=timeout, redirect=False, retries=False, preload_content=False
        )

    def close(self) -> None:
        self._manager.clear()


class _FinalResponse(HTTPResponse):
    def begin(self) -> None:
        """Pass over 103 Early Hints, or the real reply would be taken for the next request's."""
        super().begin()
        while 102 <= self.status < 200:
            self.headers = None  # type: ignore[assignment]
            super().begin()


def _pools(guard: Guard | None, deadlines: Deadlines) -> dict[str, type[HTTPConnectionPool]]:
    class Connection(HTTPConnection):
        response_class = _FinalResponse

        def putrequest(self, method: str, url: str, *rest: Any, **options: Any) -> None:
            # urllib3 has respelt the escapes, and some servers know only their own spelling.
            exact = _asked_for.get()
            target = exact.removeprefix(urls.origin(exact)) if url.startswith("/") else exact
            super().putrequest(method, target, *rest, **options)

        def _new_conn(self) -> socket.socket:
            if guard is None:
                return super()._new_conn()
            # Connect to the very addresses that were checked: a second look-up could answer otherwise.
            *others, last = guard.resolve(self.host.strip("[]"), self.port)
            for address in others:
                with contextlib.suppress(OSError):
                    if not deadlines.current.passed:
                        return self._connect_to(address)
            return self._connect_to(last)

        def _connect_to(self, address: str) -> socket.socket:
            return create_connection((address, self.port), self.timeout, socket_options=self.socket_options)

        def getresponse(self) -> Any:
            deadlines.current.watch(self.sock)
            return super().getresponse()

    class SecureConnection(Connection, HTTPSConnection):
        pass

    class Pool(HTTPConnectionPool):
        ConnectionCls = Connection

    class SecurePool(HTTPSConnectionPool):
        ConnectionCls = SecureConnection

    return {"http": Pool, "https": SecurePool}
