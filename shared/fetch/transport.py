"""Adapters for requests, whose connections go only where the guard allows, and end by a deadline."""

import contextlib
import copy
import http.client
import socket
import ssl
import threading
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from http.client import HTTPResponse
from pathlib import Path
from typing import Any

import certifi
from requests import PreparedRequest, Session
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.connection import create_connection

from shared.errors import BoleError
from shared.fetch import urls
from shared.fetch.deadlines import Deadlines
from shared.fetch.guard import Guard
from shared.i18n import _

OPEN_HOSTS = 300  # kept-alive connections; well under the usual limit of 1,024 open files
MOST_HEADERS = 500  # some sites send a cookie or a preload for every asset, past the usual 100

# What Chrome offers below TLS 1.3. Python's own list lacks the last three, on which old servers depend.
_BROWSER_CIPHERS = "ECDHE+AESGCM:ECDHE+CHACHA20:ECDHE+AES:kRSA+AESGCM:kRSA+AES:!AESCCM:!PSK:@SECLEVEL=2"
_CIPHERS = _BROWSER_CIPHERS.replace("!AESCCM", "DHE+aRSA+AES:!AESCCM")  # a few servers have nothing else
_LEGACY_SERVER_CONNECT = 0x4  # `ssl` names it only from Python 3.12
_NO_ISSUER = 20  # OpenSSL's "unable to get local issuer certificate"

_exact_url: ContextVar[str] = ContextVar("address")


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


def _browser_context(ca_file: Path | None, ciphers: str) -> ssl.SSLContext:
    context = tls_context(ca_file)
    context.set_ciphers(ciphers)
    context.options |= _LEGACY_SERVER_CONNECT | ssl.OP_NO_RENEGOTIATION
    # Browsers aren't strict, and a fetched intermediate must never count as a root.
    context.verify_flags &= ~(ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN)
    return context


class UnknownIssuer(Exception):
    """The server's certificate, `leaf`, leads to no authority that we trust."""

    def __init__(self, leaf: bytes) -> None:
        self.leaf = leaf


class Adapter(HTTPAdapter):
    """Verifies by one context: loading the authorities for each connection costs more than its handshake."""

    def __init__(self, context: ssl.SSLContext, **sizes: Any) -> None:
        self.context = context
        super().__init__(**sizes)

    def build_connection_pool_key_attributes(
        self, request: PreparedRequest, verify: Any, cert: Any = None
    ) -> Any:
        host, _options = super().build_connection_pool_key_attributes(request, True)
        return host, {"ssl_context": self.context} if host["scheme"] == "https" else {}

    def cert_verify(self, conn: Any, url: str, verify: Any, cert: Any) -> None:
        """The context requires a certificate, and holds the authorities."""


class GuardedAdapter(Adapter):
    """A proxy is a setting, so it may be private. Behind one, the fetcher checks the target instead."""

    def __init__(self, guard: Guard, deadlines: Deadlines, ca_file: Path | None) -> None:
        http.client._MAXHEADERS = MOST_HEADERS  # type: ignore[attr-defined]  # it has no public setting
        super().__init__(_browser_context(ca_file, _CIPHERS), pool_connections=OPEN_HOSTS, pool_maxsize=1)
        self.poolmanager.pool_classes_by_scheme = _pools(guard, deadlines, self._without_dhe)
        self._proxy_pools = _pools(None, deadlines, self._without_dhe)
        self._pool_maxsize = OPEN_HOSTS  # for a proxy, which all hosts share
        self._lock = threading.Lock()
        self._second_context = cache(lambda: _browser_context(ca_file, _BROWSER_CIPHERS))

    def _without_dhe(self) -> ssl.SSLContext:
        """For a server that would choose DHE with too small a key. It knows the fetched intermediates too."""
        context = self._second_context()
        known = set(context.get_ca_certs(binary_form=True))
        if fetched := set(self.context.get_ca_certs(binary_form=True)) - known:
            context.load_verify_locations(cadata=b"".join(fetched))
        return context

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        with self._lock:
            manager = super().proxy_manager_for(proxy, **options)
            manager.pool_classes_by_scheme = self._proxy_pools
        return manager

    def add_headers(self, request: PreparedRequest, **_options: Any) -> None:
        _exact_url.set(request.url or "")


def session_over(adapter: Adapter, kind: type[Session] = Session) -> Session:
    """It takes no proxy, password or authority from the environment."""
    session = kind()
    session.trust_env = False
    session.adapters.update({"https://": adapter, "http://": adapter})
    return session


class _FinalResponse(HTTPResponse):
    def begin(self) -> None:
        """Pass over 103 Early Hints, or the real reply would be taken for the next request's."""
        super().begin()
        while 102 <= self.status < 200:
            self.headers = None  # type: ignore[assignment]
            super().begin()


def _certificate_shown_to(connection: Any) -> bytes:
    """A failed handshake keeps no certificate, so this one checks none. Nothing is sent over it."""
    context = connection.ssl_context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, connection.cert_reqs = False, ssl.CERT_NONE
    context.set_ciphers(f"{_CIPHERS}:@SECLEVEL=0")
    context.options |= _LEGACY_SERVER_CONNECT
    with contextlib.closing(connection):
        HTTPSConnection.connect(connection)
        return bytes(connection.sock.getpeercert(binary_form=True))


def _pools(
    guard: Guard | None, deadlines: Deadlines, without_dhe: Callable[[], ssl.SSLContext]
) -> dict[str, type[HTTPConnectionPool]]:
    class Connection(HTTPConnection):
        response_class = _FinalResponse

        def putrequest(self, method: str, url: str, *rest: Any, **options: Any) -> None:
            # urllib3 has respelt the escapes, and some servers know only their own spelling.
            exact = _exact_url.get()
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
        def connect(self) -> None:
            onlooker = copy.copy(self)
            try:
                super().connect()
            except ssl.SSLCertVerificationError as error:
                if error.verify_code == _NO_ISSUER:
                    raise UnknownIssuer(_certificate_shown_to(onlooker)) from None
                raise
            except ssl.SSLError as error:
                if error.reason != "DH_KEY_TOO_SMALL":
                    raise
                self.close()
                self.ssl_context = without_dhe()
                super().connect()

    class Pool(HTTPConnectionPool):
        ConnectionCls = Connection

    class SecurePool(HTTPSConnectionPool):
        ConnectionCls = SecureConnection

    return {"http": Pool, "https": SecurePool}
