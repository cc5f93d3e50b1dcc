"""Connections that go only where the guard allows, verify certificates, and end by a deadline."""

import contextlib
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from requests.adapters import HTTPAdapter
from requests.utils import DEFAULT_CA_BUNDLE_PATH
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.connection import create_connection

from shared.errors import BoleError
from shared.fetch.guard import Guard
from shared.i18n import _

OPEN_HOSTS = 300  # kept-alive connections; well under the usual limit of 1,024 open files


def tls_context(ca_file: Path | None) -> ssl.SSLContext:
    """Trusts the system's authorities, certifi's, and those in `ca_file`."""
    context = ssl.create_default_context()
    context.load_verify_locations(DEFAULT_CA_BUNDLE_PATH)
    if ca_file:
        try:
            context.load_verify_locations(ca_file)
        except OSError as error:
            raise BoleError(_("{file} holds no certificate in PEM format.", file=ca_file)) from error
    return context


class Deadline(threading.local):
    """Cuts this thread's socket when time is up. A read timeout can't: each dripped byte restarts it."""

    at = 0.0
    _timer: threading.Timer | None = None

    @contextlib.contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        self.at = time.monotonic() + seconds
        try:
            yield
        finally:
            if self._timer:
                self._timer.cancel()

    @property
    def passed(self) -> bool:
        return time.monotonic() >= self.at

    def watch(self, connection: socket.socket) -> None:
        def cut() -> None:
            with contextlib.suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)  # below TLS, which another thread is in

        self._timer = threading.Timer(self.at - time.monotonic(), cut)
        self._timer.daemon = True
        self._timer.start()


def _pools(guard: Guard | None, deadline: Deadline) -> dict[str, type[HTTPConnectionPool]]:
    class Connection(HTTPConnection):
        def _new_conn(self) -> socket.socket:
            if guard is None:
                return super()._new_conn()
            # Connect to the very addresses that were checked: a second look-up could answer otherwise.
            *others, last = guard.resolve(self.host.strip("[]"), self.port)
            for address in others:
                with contextlib.suppress(OSError):
                    if not deadline.passed:
                        return self._connect_to(address)
            return self._connect_to(last)

        def _connect_to(self, address: str) -> socket.socket:
            return create_connection((address, self.port), self.timeout, socket_options=self.socket_options)

        def getresponse(self) -> Any:
            deadline.watch(self.sock)
            return super().getresponse()

    class SecureConnection(Connection, HTTPSConnection):
        pass

    class Pool(HTTPConnectionPool):
        ConnectionCls = Connection

    class SecurePool(HTTPSConnectionPool):
        ConnectionCls = SecureConnection

    return {"http": Pool, "https": SecurePool}


class GuardedAdapter(HTTPAdapter):
    def __init__(self, guard: Guard, deadline: Deadline, ca_file: Path | None) -> None:
        super().__init__(pool_connections=OPEN_HOSTS, pool_maxsize=1)
        self._context = tls_context(ca_file)
        self.poolmanager.pool_classes_by_scheme = _pools(guard, deadline)
        # The proxy is a setting, so it may be private. The fetcher checks the target instead.
        self._proxy_pools = _pools(None, deadline)

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **options)
        manager.pool_classes_by_scheme = self._proxy_pools
        return manager

    def build_connection_pool_key_attributes(self, request: Any, verify: Any, cert: Any = None) -> Any:
        target, options = super().build_connection_pool_key_attributes(request, True)
        return target, options | {"ssl_context": self._context}

    def cert_verify(self, *_: Any, **__: Any) -> None:
        """The shared context verifies. The default would load the CA bundle again for each connection."""
